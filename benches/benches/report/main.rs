//! Measures everything in `docs/performance.md`, and rewrites its tables and plots.
//!
//! Arguments name the sections to measure: `-- pairs neighbours`. If they also name scenes, the tables
//! are only printed: `-- pairs open`.

mod crowds;
mod index;
mod ocean;
mod physics;
mod plot;
mod table;
mod units;
mod world;

use clawfin_benches::{Job, Workload};
use clawfin_tests::scenes::{AWKWARD, USUAL};
use std::error::Error;
use std::fs;
use std::path::Path;
use std::time::Instant;
use table::Table;

const BODIES: usize = 100_000;

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let named = |name: &str| words.iter().any(|word| word == name);
    let generated = USUAL.iter().chain(&AWKWARD).map(|name| Workload::named(name, BODIES));
    let mut works: Vec<Workload> = generated.chain(Workload::from_environment()).collect();
    let prints_only = works.iter().any(|work| named(&work.scene.name));
    if prints_only {
        works.retain(|work| named(&work.scene.name));
    }

    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let plots = (!prints_only).then_some(docs.as_path());
    type Section<'a> = (&'a str, &'a dyn Fn() -> Result<Table, Box<dyn Error>>);
    let sections: [Section<'_>; _] = [
        ("tick", &|| Ok(ocean::beside_peers())),
        ("own", &|| Ok(ocean::own_tick())),
        ("ocean", &|| Ok(ocean::large_and_late())),
        ("default", &|| Ok(ocean::default_rules())),
        ("long", &|| Ok(ocean::long_game())),
        ("difficulty", &|| Ok(ocean::difficulty())),
        ("pairs", &|| index::passes(Job::Pairs, &works, plots)),
        ("neighbours", &|| index::passes(Job::Neighbours, &works, plots)),
        ("queries", &|| Ok(index::queries(&works))),
        ("nearest", &|| Ok(units::nearest())),
        ("enemies", &|| Ok(units::enemies())),
        ("layers", &|| Ok(units::rare_layer())),
        ("casts", &|| Ok(units::casts())),
        ("cones", &|| Ok(units::cones())),
        ("wrapping", &|| Ok(units::wrapping())),
        ("edits", &|| Ok(index::edits())),
        ("outside", &|| Ok(units::edits_outside())),
        ("scaling", &|| index::scaling(plots)),
        ("trips", &crowds::trips),
        ("fields", &crowds::fields),
        ("crowd", &crowds::one_goal),
        ("avoidance", &crowds::avoidance),
        ("horde", &crowds::horde),
        ("levels", &|| Ok(world::levels())),
        ("motion", &|| Ok(world::cost_of_motion())),
        ("threads", &|| Ok(world::threads())),
        ("push", &|| Ok(physics::push_apart())),
        ("choices", &|| Ok(physics::choices())),
        ("claw", &|| Ok(physics::claw())),
    ];
    let mut page = fs::read_to_string(docs.join("performance.md"))?;
    for (name, measure) in sections.into_iter().filter(|(name, _)| words.is_empty() || named(name))
    {
        let table = measure()?;
        println!("{name}\n{table}");
        let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
        let (start, end) =
            page.find(&open).zip(page.find(&close)).ok_or(format!("the page has no {open}"))?;
        page.replace_range(start + open.len()..end, &table.to_string());
        if !prints_only {
            fs::write(docs.join("performance.md"), &page)?;
        }
    }
    Ok(())
}

/// The median time of each job, in ms. The jobs take turns, so that a slow spell of the machine
/// falls on all alike. A turn is one run to warm the caches, if runs are short, and then one timed.
/// A long job that is a hundred times slower than the best gets one turn.
fn medians<F: FnMut()>(rounds: usize, jobs: &mut [F]) -> Vec<f64> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..rounds {
        let best = times.iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let is_hopeless =
            |times: &[f64]| times.first().is_some_and(|&time| time > 500.0 && time > 100.0 * best);
        for (job, times) in jobs.iter_mut().zip(&mut times).filter(|(_, times)| !is_hopeless(times))
        {
            let first = milliseconds(&mut *job);
            times.push(if first < 50.0 { milliseconds(job) } else { first });
        }
    }
    times
        .iter_mut()
        .map(|times| {
            times.sort_by(f64::total_cmp);
            times[times.len() / 2]
        })
        .collect()
}

fn milliseconds(job: impl FnOnce()) -> f64 {
    let start = Instant::now();
    job();
    start.elapsed().as_secs_f64() * 1e3
}
