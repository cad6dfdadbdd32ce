//! The default game: tries on one continuing pile, or each on a fresh one.

use super::Outcome;
use super::args::{Args, Player, Scene};
use super::frame::Film;
use crate::text::{counted, grouped, progress, rounded};
use anyhow::{Context, Result, bail};
use clawfin::claw::{Event, MAX_DOLLS, Machine, Phase, Policy, Settings};
use clawfin::spatial::{Index, Rect};
use clawfin_internal::hash;
use indicatif::ProgressBar;
use rayon::prelude::*;
use std::io::Write;
use std::time::Instant;

/// With no try ending in this many ticks, none will: there is no doll in reach.
const IDLE_TICKS: u64 = 60 * 600;

pub(super) fn play(args: &Args, text: &mut (dyn Write + Send)) -> Result<Outcome> {
    let scene = args.scene.as_deref().map(|path| Scene::read(path, MAX_DOLLS)).transpose()?;
    let (settings, tries) = (settings(args, scene.as_ref())?, args.tries.unwrap_or(10));
    let progress = progress(tries, "tries")?;
    let outcome = if args.fresh {
        on_fresh_piles(args, &settings, tries, &progress)?
    } else {
        let machine = match &scene {
            Some(scene) => Machine::with_dolls(settings.clone(), scene.dolls())
                .context("cannot build a machine around the scene")?,
            None => Machine::new(settings.clone())?,
        };
        play_on(args, machine, tries, false, &progress)
    };
    progress.finish_and_clear();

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

fn settings(args: &Args, scene: Option<&Scene>) -> Result<Settings> {
    let claws = args.claws.unwrap_or(1) as usize;
    let dolls = args.dolls.map_or(Settings::default().dolls * claws, |dolls| dolls as usize);
    if dolls > MAX_DOLLS {
        bail!("--dolls is {dolls}, but may be at most {MAX_DOLLS} unless the rules are classic");
    }
    let mut settings = Settings::new(dolls, claws);
    settings.seed = args.seed;
    settings.rules.grip *= args.grip.unwrap_or(1.0);
    if let Some(scene) = scene {
        let boxes = scene.dolls().map(|(centre, radius, _)| Rect::around(centre, [radius; 2]));
        let usual = Settings::default().bin;
        let around = boxes.reduce(|a, b| a.union(&b)).unwrap_or(usual);
        let [width, depth] = [0, 1].map(|axis| around.size()[axis].max(usual.size()[axis]));
        let ([middle, _], floor) = (around.centre(), around.max[1]);
        settings.bin =
            Rect::new([middle - width / 2.0, floor - depth], [middle + width / 2.0, floor]);
        (settings.dolls, settings.bins) = (scene.dolls().len(), 1);
    }
    Ok(settings)
}

/// Each machine gives one try to each claw, which has a bin to itself.
fn on_fresh_piles(
    args: &Args,
    settings: &Settings,
    tries: u64,
    progress: &ProgressBar,
) -> Result<Outcome> {
    let claws = settings.claws as u64;
    let play = |nth: u64| {
        let mut settings = settings.clone();
        settings.seed = hash::of_words([args.seed, nth]);
        Ok(play_on(args, Machine::new(settings)?, claws.min(tries - nth * claws), true, progress))
    };
    // Hashes are added, so that how the machines were shared out cannot matter.
    let merge = |mut first: Outcome, mut next: Outcome| {
        if first.targets.is_empty() {
            first.select_ms = next.select_ms;
        }
        if first.frames.is_empty() || (first.wins == 0 && next.wins > 0) {
            first.frames = next.frames;
        }
        first.targets.append(&mut next.targets);
        (first.wins, first.prizes) = (first.wins + next.wins, first.prizes + next.prizes);
        (first.ticks, first.hash) = (first.ticks + next.ticks, first.hash.wrapping_add(next.hash));
        Ok(first)
    };
    (0..tries.div_ceil(claws)).into_par_iter().map(play).try_reduce(Outcome::default, merge)
}

fn play_on(
    args: &Args,
    mut machine: Machine,
    tries: u64,
    once_each: bool,
    progress: &ProgressBar,
) -> Outcome {
    let mut policy =
        if args.policy == Player::Greedy { Policy::greedy() } else { Policy::random() };
    machine.set_index(Index::new(args.backend));
    policy.set_index(Index::new(args.backend));
    let start = Instant::now();
    policy.drive(&mut machine);
    let mut outcome =
        Outcome { select_ms: start.elapsed().as_secs_f64() * 1e3, ..Outcome::default() };
    let (mut film, mut last_try) = (args.png.as_ref().map(|_| Film::default()), 0);
    while (outcome.targets.len() as u64) < tries && machine.ticks() - last_try < IDLE_TICKS {
        machine.step();
        film.iter_mut().for_each(|film| film.watch(&machine, &policy));
        for event in machine.events() {
            if let Event::Finished { claw, prizes, .. } = *event
                && (outcome.targets.len() as u64) < tries
            {
                outcome.targets.push(policy.target(claw));
                (outcome.wins, outcome.prizes) =
                    (outcome.wins + u64::from(prizes > 0), outcome.prizes + u64::from(prizes));
                last_try = machine.ticks();
                progress.inc(1);
                if once_each {
                    policy = policy.without_claw(claw);
                }
            }
        }
        policy.drive(&mut machine);
        if machine.dolls().is_empty()
            && machine.settings().dolls == 0
            && machine.claws().iter().all(|claw| claw.phase() == Phase::Aim)
        {
            break;
        }
    }
    Outcome {
        ticks: machine.ticks(),
        hash: machine.hash(),
        frames: film.map(Film::frames).unwrap_or_default(),
        ..outcome
    }
}
