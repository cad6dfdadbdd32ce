//! `clawfin compare`: times each backend on the user's own data.

pub mod jobs;

use crate::engine::Engine;
use crate::flags;
use crate::scene::{Purpose, Scene};
use crate::text::{counted, grouped, rounded};
use anyhow::{Result, bail};
use clawfin::spatial::{Backend, Error, Index, Items, MAX_COORDINATE, Rect, Wrap};
use jobs::Tally;
use serde_json::{Map, Value, json};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Brute force is quadratic, so above this it runs only when asked for.
const BRUTE_UP_TO: usize = 5_000;
/// Runs go on until both of these are reached, or the limit on their number.
const LEAST_RUNS: usize = 3;
const LEAST_TIME: Duration = Duration::from_millis(300);
const MOST_RUNS: usize = 101;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// A CSV with the columns x, y and radius
    file: PathBuf,

    /// How far to look for neighbours
    #[arg(long, value_name = "R", default_value = "200", value_parser = flags::number(0.0..=MAX_COORDINATE))]
    radius: f32,

    /// Make the world wrap, at the edges of the box from (0, 0) to (W, H)
    #[arg(long, value_name = "WxH", value_parser = torus)]
    wrap: Option<Wrap>,

    /// Time only this backend; repeat for several [default: all, but brute only up to 5,000 bodies]
    #[arg(long, value_name = "B", value_parser = flags::backend(), value_delimiter = ',')]
    backend: Vec<Backend>,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    engine: Engine,
}

fn torus(text: &str) -> Result<Wrap, String> {
    let too_small =
        |_| format!("expected a width and a height of at least {:e}", 1.0 / MAX_COORDINATE);
    Wrap::new(Rect::new([0.0; 2], flags::size(text)?)).map_err(too_small)
}

struct Outcome {
    backend: Backend,
    pairs: Timed,
    neighbours: Timed,
}

struct Timed {
    found: Tally,
    median_ms: f64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let scene =
        Scene::read_for(Purpose::Search { reach: args.radius, wrap: args.wrap }, &args.file)?;
    let (bodies, items) = (scene.xs.len(), Items::circles(&scene.xs, &scene.ys, &scene.radii));
    let wanted = |backend: &&Backend| match args.backend[..] {
        [] => **backend != Backend::Brute || bodies <= BRUTE_UP_TO,
        _ => args.backend.contains(backend),
    };
    args.engine.run(|| {
        let mut outcomes = Vec::new();
        for &backend in Backend::ALL.iter().filter(wanted) {
            let mut index = Index::new(backend);
            args.wrap.map_or(Ok(()), |wrap| index.set_wrap(wrap))?;
            let pairs = time(|| jobs::pairs(&mut index, items))?;
            let neighbours = time(|| jobs::neighbours(&mut index, items, args.radius))?;
            outcomes.push(Outcome { backend, pairs, neighbours });
        }
        check_agreement(&outcomes)?;
        let [pairs, near] = scene.exact_pairs;
        for outcome in &mut outcomes {
            outcome.pairs.found.hits = pairs.unwrap_or(outcome.pairs.found.hits);
            outcome.neighbours.found.hits =
                near.map_or(outcome.neighbours.found.hits, |near| 2 * near);
        }
        if args.json {
            writeln!(io::stdout(), "{}", json(bodies, &outcomes))?;
        } else {
            summary(bodies, args.radius, &outcomes, &mut io::stdout())?;
        }
        Ok(())
    })
}

fn time(mut job: impl FnMut() -> Result<Tally, Error>) -> Result<Timed> {
    let (mut times, mut found, began) = (Vec::new(), Tally::default(), Instant::now());
    while times.len() < LEAST_RUNS || (began.elapsed() < LEAST_TIME && times.len() < MOST_RUNS) {
        let start = Instant::now();
        found = std::hint::black_box(job()?);
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(Timed { found, median_ms: times[times.len() / 2].as_nanos() as f64 / 1e6 })
}

fn check_agreement(outcomes: &[Outcome]) -> Result<()> {
    for (a, b) in outcomes.iter().zip(outcomes.iter().skip(1)) {
        let [found_a, found_b] =
            [a, b].map(|outcome| [outcome.pairs.found, outcome.neighbours.found]);
        if found_a != found_b {
            bail!(
                "{} and {} disagree, which is a bug in Clawfin: {found_a:?} against {found_b:?}",
                a.backend,
                b.backend
            );
        }
    }
    Ok(())
}

/// The fastest at both jobs together.
fn recommended(outcomes: &[Outcome]) -> Backend {
    let total = |outcome: &Outcome| outcome.pairs.median_ms + outcome.neighbours.median_ms;
    outcomes
        .iter()
        .min_by(|a, b| total(a).total_cmp(&total(b)))
        .map(|best| best.backend)
        .unwrap_or_default()
}

fn json(bodies: usize, outcomes: &[Outcome]) -> Value {
    let entry = |Outcome { backend, pairs, neighbours }: &Outcome| {
        let figures = json!({
            "pairs": pairs.found.hits,
            "pairs_ms": pairs.median_ms,
            "neighbours": neighbours.found.hits,
            "neighbours_ms": neighbours.median_ms,
        });
        (backend.to_string(), figures)
    };
    let backends: Map<String, Value> = outcomes.iter().map(entry).collect();
    json!({ "bodies": bodies, "backends": backends, "recommended": recommended(outcomes).name() })
}

fn summary(
    bodies: usize,
    radius: f32,
    outcomes: &[Outcome],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some(first) = outcomes.first() else { return Ok(()) };
    let (pairs, neighbours) = (
        counted(first.pairs.found.hits, "overlapping pair"),
        counted(first.neighbours.found.hits, "neighbour"),
    );
    let is_empty = bodies == 0;
    let bodies = if bodies == 1 {
        "1 body".to_owned()
    } else {
        format!("{} bodies", grouped(bodies as u64))
    };
    writeln!(out, "{bodies}: {pairs}, and {neighbours} within {radius}")?;
    writeln!(
        out,
        "Median times on {}, index build included:\n",
        counted(rayon::current_num_threads() as u64, "thread")
    )?;
    writeln!(out, "{:8}{:>14}{:>14}", "backend", "pairs", "neighbours")?;
    for Outcome { backend, pairs, neighbours } in outcomes {
        writeln!(
            out,
            "{backend:8}{:>11} ms{:>11} ms",
            rounded(pairs.median_ms),
            rounded(neighbours.median_ms)
        )?;
    }
    if outcomes.len() > 1 && !is_empty {
        writeln!(
            out,
            "\nThe backends agree. Use {}: it is the fastest at the two jobs together.",
            recommended(outcomes)
        )?;
    }
    Ok(())
}
