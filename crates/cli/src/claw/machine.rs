//! The default game: tries on one continuing pile, or each on a fresh one.

use super::args::Args;
use super::frame::Film;
use super::outcome::Outcome;
use super::start::{FARTHEST, Start};
use crate::config::Config;
use crate::interrupt;
use crate::text::{counted, grouped, progress, rounded};
use anyhow::{Error, Result, anyhow};
use clawfin::claw::{Event, Machine, Phase, Settings};
use clawfin::hash;
use clawfin::spatial::Index;
use clawfin_learn::AnyPolicy;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::io::Write;
use std::time::Instant;

/// With no try ending in this many ticks, none will: there is no doll in reach.
const IDLE_TICKS: u64 = 60 * 600;

pub(super) fn play(args: &Args, config: &Config, text: &mut (dyn Write + Send)) -> Result<Outcome> {
    let (start, tries) = (Start::new(args, config)?, args.tries.unwrap_or(10));
    let (settings, progress) = (&start.settings, progress(tries, "tries")?);
    if args.files.save.is_some() || args.png.is_some() {
        interrupt::catch()?;
    }
    let mut outcome = if args.fresh {
        on_fresh_piles(args, &start, tries, &progress)?
    } else {
        play_on(args, start.machine()?, start.player.clone(), tries, &progress)
    };
    progress.finish_and_clear();
    outcome.snapshot = outcome.snapshot.map(|snapshot| start.placed(snapshot));

    let (tries, seconds) = (outcome.targets.len() as u64, outcome.ticks as f64 / 60.0);
    let piles = if args.fresh { "on fresh piles" } else { "on one pile" };
    writeln!(
        text,
        "{} and {}, {piles}",
        counted(settings.claws as u64, "claw"),
        counted(settings.dolls as u64, "doll")
    )?;
    let share = 100.0 * outcome.wins as f64 / tries.max(1) as f64;
    writeln!(text, "  won      {} of {} ({share:.1}%)", grouped(outcome.wins), grouped(tries))?;
    let rate = outcome.prizes as f64 * 60.0 / seconds.max(1.0);
    writeln!(text, "  prizes   {}, or {} a minute", grouped(outcome.prizes), rounded(rate))?;
    writeln!(text, "  played   {} simulated seconds", rounded(seconds))?;
    if tries > 0 {
        writeln!(text, "  chose    the first target in {} ms", rounded(outcome.select_ms))?;
    }
    writeln!(text, "  hash     {:016x}", outcome.hash)?;
    Ok(outcome)
}

/// Each machine gives one try to each claw, which has a bin to itself.
fn on_fresh_piles(
    args: &Args,
    Start { settings, player, .. }: &Start,
    tries: u64,
    progress: &ProgressBar,
) -> Result<Outcome> {
    let claws = settings.claws as u64;
    let play = |nth: u64| {
        let mut settings = settings.clone();
        settings.seed = hash::of_words([settings.seed, nth]);
        Ok(play_on(
            args,
            Machine::new(settings)?,
            player.clone(),
            claws.min(tries - nth * claws),
            progress,
        ))
    };
    // Hashes are added, so that how the machines were shared out cannot matter.
    let merge = |mut first: Outcome, mut next: Outcome| {
        if first.targets.is_empty() {
            first.select_ms = next.select_ms;
        }
        if first.frames.is_empty() || (first.wins == 0 && next.wins > 0) {
            first.frames = next.frames;
        }
        first.failure = first.failure.or(next.failure);
        first.targets.append(&mut next.targets);
        (first.wins, first.prizes) = (first.wins + next.wins, first.prizes + next.prizes);
        (first.ticks, first.hash) = (first.ticks + next.ticks, first.hash.wrapping_add(next.hash));
        Ok(first)
    };
    let machines = (0..tries.div_ceil(claws)).into_par_iter().filter(|_| !interrupt::is_raised());
    machines.map(play).try_reduce(Outcome::default, merge)
}

fn play_on(
    args: &Args,
    mut machine: Machine,
    mut player: AnyPolicy,
    tries: u64,
    progress: &ProgressBar,
) -> Outcome {
    machine.set_index(Index::new(args.backend));
    player.set_index(Index::new(args.backend));
    let start = Instant::now();
    player.drive(&mut machine);
    let mut outcome =
        Outcome { select_ms: start.elapsed().as_secs_f64() * 1e3, ..Outcome::default() };
    let (mut film, mut last_try) = (args.png.as_ref().map(|_| Film::default()), machine.ticks());
    let first_tick = machine.ticks();
    while (outcome.targets.len() as u64) < tries
        && machine.ticks() - last_try < IDLE_TICKS
        && !interrupt::is_raised()
    {
        machine.step();
        film.iter_mut().for_each(|film| film.watch(&machine, &player));
        for event in machine.events() {
            if let Event::Finished { claw, prizes, .. } = *event
                && (outcome.targets.len() as u64) < tries
            {
                outcome.targets.push(player.target(claw));
                (outcome.wins, outcome.prizes) =
                    (outcome.wins + u64::from(prizes > 0), outcome.prizes + u64::from(prizes));
                last_try = machine.ticks();
                progress.inc(1);
                if args.fresh {
                    player = player.without_claw(claw);
                }
            }
        }
        player.drive(&mut machine);
        if machine.dolls().is_empty()
            && machine.settings().dolls == 0
            && machine.claws().iter().all(|claw| claw.phase() == Phase::Aim)
        {
            break;
        }
    }
    let is_stuck = machine.ticks() - last_try >= IDLE_TICKS && !machine.dolls().is_empty();
    Outcome {
        failure: is_stuck.then(|| stuck(machine.settings())),
        ticks: machine.ticks() - first_tick,
        snapshot: args.files.save.as_ref().map(|_| player.snapshot(&machine)),
        hash: machine.hash(),
        frames: film.map(Film::frames).unwrap_or_default(),
        ..outcome
    }
}

/// Why play ended with dolls left.
fn stuck(settings: &Settings) -> Error {
    let cabinet = settings.cabinet();
    let farthest = cabinet.min.into_iter().chain(cabinet.max).map(f32::abs).fold(0.0, f32::max);
    let travel = settings.rules.rail_speed * (IDLE_TICKS / 60) as f32;
    let cause = if settings.bin.size()[0] > travel {
        format!(
            "its bin is {} units wide, too far to travel in that time",
            rounded(settings.bin.size()[0].into())
        )
    } else if f64::from(farthest) > FARTHEST {
        format!(
            "the machine reaches {} units from its origin, where 32-bit coordinates may be too coarse for the claw's moves",
            rounded(farthest.into())
        )
    } else {
        "no doll is in its reach".into()
    };
    anyhow!("the claw gave up, as no try ended in {} simulated minutes: {cause}", IDLE_TICKS / 3600)
}
