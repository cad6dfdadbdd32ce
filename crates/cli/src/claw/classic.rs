//! The classic game, and why it chose as it did.

use super::args::{Args, PolicyName};
use super::frame::Frame;
use super::outcome::Outcome;
use super::scene::Scene;
use super::start::{KEYS, scoring_field};
use crate::config::{self, Config, Preset};
use crate::interrupt;
use crate::scene::{FARTHEST, Origin, origin_for_walls};
use crate::text::{counted, progress};
use anyhow::{Result, bail};
use clawfin::claw::classic::{Game, MAX_DOLLS, Play, Rules};
use clawfin::claw::{Score, Scoring};
use clawfin::settings::{Field, Setting, Value};
use clawfin::spatial::Index;
use std::io::{self, Write};
use std::time::Instant;

/// The most dolls and tries that the text lists.
const LISTED: usize = 10;

/// About how far random dolls lie from the pivot, and how large they are.
const PILE: f64 = 64.0;
const DOLL_RADIUS: f32 = 4.0;

/// Of the five dolls of the default game, by id.
const NAMES: [&str; 5] = ["little bear", "big bear", "rabbit", "dog", "cat"];

/// What the flags and the file say.
struct Start {
    rules: Rules,
    /// Of the claw, with all its digits.
    pivot: [f64; 2],
    scoring: Scoring,
    dolls: Option<usize>,
    seed: u64,
}

fn start(args: &Args, config: &Config) -> Result<Start> {
    let physical = [
        ("--claws", args.claws.is_some_and(|claws| claws > 1)),
        ("--grip", args.grip.is_some()),
        ("--boxes", args.boxes.is_some()),
        ("--policy random", args.policy == Some(PolicyName::Random)),
        ("--policy dqn", args.policy == Some(PolicyName::Dqn)),
        ("--weights", args.weights.is_some()),
        ("--fresh", args.fresh),
        ("--save", args.files.save.is_some()),
    ];
    if let Some((flag, _)) = physical.iter().find(|(_, given)| *given) {
        bail!("{flag} needs --rules default: the classic game has one greedy claw, and no physics");
    }
    config.allow(if config.is_overruled() {
        KEYS
    } else {
        &["preset", "dolls", "seed", "rules", "scoring"]
    })?;
    let rules = config.get("rules", Rules::default(), ())?.unwrap_or_default();
    let dolls = args.dolls.map(|dolls| dolls as usize).or(config.get("dolls", 0, 0..=MAX_DOLLS)?);
    Ok(Start {
        pivot: config.place("rules.claw.pivot", rules.claw.pivot),
        rules,
        scoring: config.get("scoring", Scoring::default(), ())?.unwrap_or_default(),
        dolls,
        seed: args.seed.or(config.get("seed", 0, 0..=u64::MAX)?).unwrap_or(1),
    })
}

pub(super) fn print_config(args: &Args, config: &Config) -> Result<()> {
    let Start { rules, pivot, scoring, dolls, seed } = start(args, config)?;
    let mut table = rules.value();
    if pivot != Origin::default().user(rules.claw.pivot) && pivot != rules.claw.pivot.map(f64::from)
    {
        config::replace(
            &mut table,
            &["claw", "pivot"],
            &Value::List(pivot.map(Value::Double).into()),
        );
    }
    let field =
        |name: &str, help: &'static str, value: Value| Field { help, ..Field::new(name, value) };
    let count =
        field("dolls", "Random dolls, instead of the classic five.", dolls.unwrap_or(5).value());
    let fields = [
        Preset::Classic.field(),
        config::optional(dolls.is_none(), count),
        field("seed", "Decides the random dolls.", seed.value()),
        field("rules", "How the game is played.", table),
        scoring_field(scoring),
    ];
    Ok(config::print("claw", &fields)?)
}

pub(super) fn play(args: &Args, config: &Config, text: &mut (dyn Write + Send)) -> Result<Outcome> {
    let Start { rules, pivot, scoring, dolls, seed } = start(args, config)?;
    let mut origin = Origin::default();
    let (game, names) = match (&args.scene, dolls) {
        (Some(path), _) => {
            let scene = Scene::read(path, MAX_DOLLS, FARTHEST, !args.json)?;
            origin = scene.origin;
            let rules = on_map(rules, pivot, origin);
            check_pivot(&rules, origin, scene.dolls().map(|doll| doll.0))?;
            (Game::with_dolls(rules, scene.dolls())?, scene.names)
        }
        (None, Some(count)) => {
            // Random dolls lie below the pivot.
            let around = [-PILE, PILE].map(|offset| pivot.map(|part| part + offset));
            origin = origin_for_walls(around, DOLL_RADIUS, FARTHEST);
            (Game::new(on_map(rules, pivot, origin), count, seed)?, Vec::new())
        }
        (None, None) => {
            let five = Game::default();
            check_pivot(&rules, origin, five.dolls().iter().map(|doll| doll.position))?;
            let dolls = five.dolls().iter().map(|doll| (doll.position, doll.radius, doll.weight));
            (Game::with_dolls(rules, dolls)?, NAMES.map(String::from).into())
        }
    };
    let mut game = game.with_scoring(scoring)?;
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
        explain(game.scores(), scoring, &name, text)?;
    }
    let (tries, first_dolls) =
        (args.tries.unwrap_or(1), args.png.as_ref().map(|_| game.dolls().clone()));
    let progress = progress(tries, "tries")?;
    if args.png.is_some() {
        interrupt::catch()?;
    }
    let next = || if interrupt::is_raised() { None } else { game.play() };
    for play in std::iter::from_fn(next).take(tries as usize) {
        if let Some(dolls) = first_dolls.as_ref().filter(|_| outcome.targets.is_empty()) {
            outcome.frames = Frame::of_play(&play, dolls);
        }
        outcome.targets.push(Some(play.target.doll));
        outcome.wins += u64::from(play.grabbed);
        if outcome.targets.len() <= LISTED {
            describe(outcome.targets.len(), &play, &name(play.target.doll), origin, text)?;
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

/// The rules, with the pivot measured from `origin`.
fn on_map(mut rules: Rules, pivot: [f64; 2], origin: Origin) -> Rules {
    if !origin.is_zero() {
        rules.claw.pivot = origin.local(pivot);
    }
    rules
}

/// Refuses a pivot that is far from every doll.
fn check_pivot(rules: &Rules, origin: Origin, dolls: impl Iterator<Item = [f32; 2]>) -> Result<()> {
    let pivot = rules.claw.pivot;
    let is_far =
        |doll: [f32; 2]| (0..2).any(|axis| f64::from(doll[axis] - pivot[axis]).abs() > FARTHEST);
    let mut dolls = dolls.peekable();
    if let Some(&first) = dolls.peek()
        && dolls.all(is_far)
    {
        bail!(
            "the dolls lie around {:?}, so far from the claw's pivot that 32-bit scores would be rounded too much to rank them; set `rules.claw.pivot` near them, in a file for --config",
            origin.user(first)
        );
    }
    Ok(())
}

fn explain(
    mut scores: Vec<Score>,
    scoring: Scoring,
    name: &dyn Fn(u64) -> String,
    text: &mut dyn Write,
) -> io::Result<()> {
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

fn describe(
    number: usize,
    play: &Play,
    name: &str,
    origin: Origin,
    text: &mut dyn Write,
) -> io::Result<()> {
    let [_, [x, above], [_, lowered], _] = play.claws.map(|claw| origin.user(claw.pivot));
    let end = if play.grabbed { "grabs it" } else { "misses" };
    writeln!(
        text,
        "Try {number}: {name} scores best ({:.4}). The pivot goes to ({x}, {above}), then ({x}, {lowered}); the claw closes and {end}.",
        play.target.score
    )
}
