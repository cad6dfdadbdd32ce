//! The classic game, and why it chose as it did.

use super::Outcome;
use super::args::{Args, Player, Scene};
use super::frame::Frame;
use crate::text::{counted, progress};
use anyhow::{Result, bail};
use clawfin::claw::Score;
use clawfin::claw::classic::{Game, MAX_DOLLS, NAMES, Play, Rules};
use clawfin::spatial::Index;
use std::io::{self, Write};
use std::time::Instant;

/// The most dolls and tries that the text lists.
const LISTED: usize = 10;

pub(super) fn play(args: &Args, text: &mut (dyn Write + Send)) -> Result<Outcome> {
    let physical = [
        ("--claws", args.claws.is_some_and(|claws| claws > 1)),
        ("--grip", args.grip.is_some()),
        ("--policy random", args.policy == Player::Random),
        ("--fresh", args.fresh),
    ];
    if let Some((flag, _)) = physical.iter().find(|(_, given)| *given) {
        bail!("{flag} needs --rules default: the classic game has one greedy claw, and no physics");
    }
    let (mut game, names) = match (&args.scene, args.dolls) {
        (Some(path), _) => {
            let scene = Scene::read(path, MAX_DOLLS)?;
            (Game::with_dolls(Rules::default(), scene.dolls())?, scene.names)
        }
        (None, Some(count)) => {
            (Game::new(Rules::default(), count as usize, args.seed)?, Vec::new())
        }
        (None, None) => (Game::default(), NAMES.map(String::from).into()),
    };
    game.set_index(Index::new(args.backend));
    let name = |id: u64| match names.get(id as usize - 1).filter(|name| !name.is_empty()) {
        Some(name) => {
            name.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
        }
        None => format!("doll {id}"),
    };

    let start = Instant::now();
    std::hint::black_box(game.choose());
    let mut outcome =
        Outcome { select_ms: start.elapsed().as_secs_f64() * 1e3, ..Outcome::default() };
    if !args.json {
        explain(game.scores(), &name, text)?;
    }
    let (tries, first_dolls) =
        (args.tries.unwrap_or(1), args.png.as_ref().map(|_| game.dolls().clone()));
    let progress = progress(tries, "tries")?;
    for play in std::iter::from_fn(|| game.play()).take(tries as usize) {
        if let Some(dolls) = first_dolls.as_ref().filter(|_| outcome.targets.is_empty()) {
            outcome.frames = Frame::of_play(&play, dolls);
        }
        outcome.targets.push(Some(play.target.doll));
        outcome.wins += u64::from(play.grabbed);
        if outcome.targets.len() <= LISTED {
            describe(outcome.targets.len(), &play, &name(play.target.doll), text)?;
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    (outcome.prizes, outcome.hash) = (outcome.wins, game.hash());
    let left = counted(game.dolls().len() as u64, "doll");
    writeln!(
        text,
        "\nWon {} of {}, with {left} left. Hash {:016x}",
        outcome.wins,
        outcome.targets.len(),
        outcome.hash
    )?;
    Ok(outcome)
}

fn explain(
    mut scores: Vec<Score>,
    name: &dyn Fn(u64) -> String,
    text: &mut dyn Write,
) -> io::Result<()> {
    let scoring = Rules::default().scoring;
    writeln!(
        text,
        "score = −{} × distance − {} × weight − {} × crowding\n",
        scoring.distance, scoring.weight, scoring.crowding
    )?;
    scores.sort_by(|a, b| b.score.total_cmp(&a.score));
    writeln!(
        text,
        "{:16}{:>10}{:>9}{:>10}{:>11}",
        "doll", "distance", "weight", "crowding", "score"
    )?;
    for Score { doll, distance, weight, crowding, score, .. } in scores.iter().take(LISTED) {
        writeln!(
            text,
            "{:16}{distance:>10.4}{weight:>9.2}{crowding:>10.5}{score:>11.4}",
            name(*doll)
        )?;
    }
    if scores.len() > LISTED {
        writeln!(
            text,
            "and {} with lower scores",
            counted((scores.len() - LISTED) as u64, "doll")
        )?;
    }
    writeln!(text)
}

fn describe(number: usize, play: &Play, name: &str, text: &mut dyn Write) -> io::Result<()> {
    let [_, [x, above], [_, lowered], _] = play.claws.map(|claw| claw.pivot);
    let end = if play.grabbed { "grabs it" } else { "misses" };
    writeln!(
        text,
        "Try {number}: {name} scores best ({:.4}). The pivot goes to ({x}, {above}), then ({x}, {lowered}); the claw closes and {end}.",
        play.target.score
    )
}
