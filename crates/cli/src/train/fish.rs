use super::shared::Shared;
use super::trainer::Trainer;
use crate::text::counted;
use crate::{flags, interrupt};
use anyhow::{Context, Result};
use clawfin::settings::{Setting, Value};
use clawfin_learn::{Error, Evolution, EvolutionSettings, Fitness};
use rayon::prelude::*;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Generations to breed
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=100_000), default_value_t = usual().generations as u64)]
    generations: u64,

    /// Genomes in a generation
    #[arg(long, value_name = "N", value_parser = flags::whole(4..=10_000), default_value_t = usual().population as u64)]
    population: u64,

    /// Oceans that each genome plays
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=1000), default_value_t = usual().oceans as u64)]
    oceans: u64,

    /// Fish of each species in an ocean
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=1_000_000), default_value_t = usual().arena.count as u64)]
    count: u64,

    /// Multiplies the density of each species, of 15 fish in 800x600
    #[arg(long, value_name = "X", value_parser = flags::number(0.01..=100.0), default_value_t = usual().arena.crowding)]
    crowding: f32,

    /// Ticks that an ocean runs
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=10_000_000), default_value_t = usual().arena.ticks)]
    ticks: u64,

    /// Decides the first genes, the breeding and the oceans
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=u64::MAX), default_value_t = usual().seed)]
    seed: u64,

    #[command(flatten)]
    shared: Shared,
}

fn usual() -> EvolutionSettings {
    EvolutionSettings::default()
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut settings = usual();
    (settings.generations, settings.population) =
        (args.generations as usize, args.population as usize);
    (settings.oceans, settings.seed) = (args.oceans as usize, args.seed);
    (settings.arena.count, settings.arena.crowding, settings.arena.ticks) =
        (args.count as usize, args.crowding, args.ticks);
    args.shared.train(Evolution::new(settings)?)
}

impl Trainer for Evolution {
    const COLUMNS: &[&str] =
        &["generations", "best_score", "mean_score", "gain", "distance", "risk", "flight"];
    const CHARTS: &[&[usize]] = &[&[1, 2], &[3], &[4], &[5], &[6]];

    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes(bytes)
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes()
    }

    fn settings(&self) -> Value {
        self.settings().value()
    }

    fn progress(&self) -> [u64; 2] {
        [self.generations().len(), self.settings().generations].map(|count| count as u64)
    }

    fn advance(&mut self) -> Result<()> {
        match self.advance_until(interrupt::is_raised) {
            Err(Error::Stopped) => Ok(()),
            other => Ok(other.map(drop)?),
        }
    }

    fn curve(&self) -> Vec<Vec<f64>> {
        let rows = (1..).zip(self.generations()).map(|(nth, own)| {
            let genes =
                [own.best.gain, own.best.distance, own.best.risk, own.best.flight].map(f64::from);
            [f64::from(nth), own.best_score, own.mean_score].into_iter().chain(genes).collect()
        });
        rows.collect()
    }

    fn result(&self) -> Result<(Vec<u8>, String)> {
        let (winner, EvolutionSettings { arena, oceans, .. }) =
            (self.winner().context("no generation has been played")?, self.settings());
        // Its score in the last generation was the luckiest of many. Training never uses small seeds.
        let play = |seed| arena.fitness_until(winner, seed, interrupt::is_raised);
        let results: Vec<_> = (1..=4 * *oceans as u64).into_par_iter().flat_map(play).collect();
        let oceans = counted(results.len() as u64, "new ocean");
        let line = match Fitness::score(&results) {
            Some(score) => {
                format!("the winner has {score:.2} times the default species' fitness, in {oceans}")
            }
            None => {
                format!("the default species ate nothing in {oceans}, so the winner has no score")
            }
        };
        Ok((arena.to_toml(winner).into_bytes(), line))
    }
}
