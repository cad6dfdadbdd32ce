//! How the learned players do on seeds that no training or tuning has used, with 95% intervals.
//!
//! `-- claw` judges the shipped weights, or those of the files that follow it. `-- fish` evolves a species first.

use clawfin::claw::Policy;
use clawfin_learn::{AnyPolicy, Dqn, Evolution, EvolutionSettings, Genes, Weights};
use clawfin_tests::tries::wins;
use rayon::prelude::*;
use std::error::Error;
use std::ops::Range;
use std::path::PathBuf;

const PILES: Range<u64> = 1_000_000..1_002_000;
/// Each of these is played for a hundred tries.
const WORN_PILES: Range<u64> = 2_000_000..2_000_040;
const OCEANS: Range<u64> = 1_000_000..1_000_500;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    match words.split_first() {
        Some((game, files)) if game == "claw" => claw(files),
        Some((game, [])) if game == "fish" => fish(),
        _ => Err("give `-- claw [WEIGHTS]...` or `-- fish`".into()),
    }
}

fn claw(files: &[String]) -> Result<(), Box<dyn Error>> {
    let mut players = Vec::new();
    for opening in [0.45, 0.55, 0.65, 0.75] {
        players.push((
            format!("greedy, opening {opening}"),
            AnyPolicy::from(Policy::greedy().with_opening(opening)?),
        ));
    }
    let greedy = players.len();
    // Cargo runs benchmarks in their package's folder, but paths are meant from the shell's.
    let shell_folder = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    for file in files {
        let weights = Weights::from_bytes(&std::fs::read(shell_folder.join(file))?)?;
        players.push((format!("DQN, {file}"), Dqn::new(weights).into()));
    }
    players.extend(files.is_empty().then(|| ("DQN".into(), Dqn::default().into())));
    let columns = [(PILES, 1), (WORN_PILES, 100)].map(|(seeds, tries)| {
        let all: Vec<_> =
            players.iter().map(|(_, player)| wins(seeds.clone(), tries, 1.0, player)).collect();
        let total = |nth: &usize| all[*nth].iter().sum::<f64>();
        let best = (0..greedy).max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
        let cells = |own: &Vec<f64>| {
            let [share, margin] = ratio(own, &vec![0.01; own.len()]);
            format!("{share:.1}% ± {margin:.1} | {}", times(own, &all[best]))
        };
        all.iter().map(cells).collect::<Vec<_>>()
    });
    println!(
        "| player | fresh piles | over the best greedy | continuing piles | over the best greedy |"
    );
    for (nth, (name, _)) in players.iter().enumerate() {
        println!("| {name} | {} | {} |", columns[0][nth], columns[1][nth]);
    }
    Ok(())
}

fn fish() -> Result<(), Box<dyn Error>> {
    let usual = EvolutionSettings::default();
    // A first generation is random, so its winner is the best of so many random species.
    let mut lottery = usual;
    (lottery.seed, lottery.population, lottery.generations, lottery.oceans) = (50, 50, 1, 40);
    let play = |genes: Genes| -> Result<(Vec<_>, Vec<_>), clawfin_learn::Error> {
        OCEANS
            .into_par_iter()
            .map(|seed| usual.arena.fitness(genes, seed).map(|both| (both.own, both.default)))
            .collect()
    };
    let (random, evolved) = (winner(lottery)?, winner(usual)?);
    let species =
        [("default", Genes::default()), ("best of 50 random", random), ("evolved", evolved)];
    let played = species.iter().map(|&(_, genes)| play(genes)).collect::<Result<Vec<_>, _>>()?;

    println!(
        "| species | gain, distance, risk, flight | fitness | over the default | over the best random |"
    );
    for ((name, genes), (own, default)) in species.iter().zip(&played) {
        let genes =
            [genes.gain, genes.distance, genes.risk, genes.flight].map(|gene| format!("{gene:.2}"));
        let [fitness, margin] = ratio(own, &vec![1.0; own.len()]);
        let (over_default, over_random) = (times(own, default), times(own, &played[1].0));
        println!(
            "| {name} | {} | {fitness:.0} ± {margin:.0} | {over_default} | {over_random} |",
            genes.join(", ")
        );
    }
    Ok(())
}

fn winner(settings: EvolutionSettings) -> Result<Genes, Box<dyn Error>> {
    let mut evolution = Evolution::new(settings)?;
    while evolution.advance()?.is_some() {}
    Ok(evolution.winner().ok_or("no generation")?)
}

/// The ratio of two sums whose terms are paired, and half of its 95% interval by the delta method.
fn ratio(tops: &[f64], bottoms: &[f64]) -> [f64; 2] {
    let (count, bottom) = (tops.len() as f64, bottoms.iter().sum::<f64>());
    let ratio = tops.iter().sum::<f64>() / bottom;
    let squares: f64 =
        tops.iter().zip(bottoms).map(|(top, bottom)| (top - ratio * bottom).powi(2)).sum();
    [ratio, 1.96 * (squares * count / (count - 1.0)).sqrt() / bottom]
}

fn times(tops: &[f64], bottoms: &[f64]) -> String {
    let [ratio, margin] = ratio(tops, bottoms);
    format!("{ratio:.2}× ± {margin:.2}")
}
