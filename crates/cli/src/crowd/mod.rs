//! `clawfin crowd`: walks agents over a map, and reports how it went.

mod args;
pub mod files;
mod picture;
mod report;
mod start;

pub(crate) use args::Args;

use crate::output::{self, Failures, outputs};
use crate::text::progress;
use crate::{input, interrupt};
use anyhow::Result;
use clawfin::crowd::Crowd;
use std::io::{self, Write};
use std::time::Instant;

const TICKS: u64 = 600;

pub(crate) fn run(args: &Args) -> Result<()> {
    let flags = [("--save", &args.save), ("--dump", &args.dump), ("--png", &args.png)];
    let inputs =
        [("--map", &args.map, ""), ("--trips", &args.trips, ""), ("--load", &args.load, "--save")];
    let ([save, dump, png], stdout_taken) = outputs(flags, &inputs, args.json)?;
    args.engine.run(|| {
        let mut crowd = match &args.load {
            Some(path) => input::saved(path, Crowd::from_bytes)?,
            None => start::crowd(args)?,
        };
        crowd.set_backend(args.backend);
        if save.or(dump).or(png).is_some() {
            interrupt::catch()?;
        }
        let times = simulate(&mut crowd, args.ticks)?;

        // What cannot be made again comes first, in case the process is killed for taking too long.
        let mut failures = Failures::default();
        if let Some(file) = save {
            failures.note(file.put(&crowd.to_bytes()));
        }
        if let Some(file) = dump {
            failures.note(file.write(|file| write_csv(&crowd, file)));
        }
        if let Some(file) = png {
            failures.note(picture::draw(&crowd).and_then(|picture| file.put(&picture)));
        }
        let report = report::Report::of(&mut crowd, &times)?;
        let text = if args.json { format!("{}\n", report.json()) } else { report.to_string() };
        failures.note(output::report(text.as_bytes(), stdout_taken));
        failures.outcome().and(interrupt::outcome())
    })
}

/// Returns the time of each tick, in milliseconds.
fn simulate(crowd: &mut Crowd, ticks: Option<u64>) -> Result<Vec<f32>> {
    let are_trips =
        crowd.agents().layers.iter().all(|&layers| layers == 0) && !crowd.agents().is_empty();
    let (count, is_open_ended) = (crowd.agents().len() as u64, are_trips && ticks.is_none());
    let bar = if is_open_ended {
        progress(count, "trips")?
    } else {
        progress(ticks.unwrap_or(TICKS), "ticks")?
    };
    let (mut times, mut watch) = (Vec::new(), Watch::default());
    while (is_open_ended || (times.len() as u64) < ticks.unwrap_or(TICKS))
        && !interrupt::is_raised()
    {
        let over = || crowd.agents().is_settled.iter().filter(|&&is_over| is_over).count() as u64;
        bar.set_position(if is_open_ended { over() } else { times.len() as u64 });
        if (are_trips && over() == count) || (is_open_ended && watch.is_stuck(crowd)) {
            break;
        }
        let start = Instant::now();
        crowd.step()?;
        times.push(start.elapsed().as_secs_f32() * 1e3);
    }
    bar.finish_and_clear();
    Ok(times)
}

/// Ends trips that will never be over, such as those of a saved game's agents that have no order.
#[derive(Default)]
struct Watch(Vec<[f32; 2]>);

impl Watch {
    fn is_stuck(&mut self, crowd: &Crowd) -> bool {
        const EVERY: u64 = 3600;
        if !crowd.ticks().is_multiple_of(EVERY) {
            return false;
        }
        let now = crowd.agents().by_id().map(|(_, agent)| agent.position()).collect();
        let before = std::mem::replace(&mut self.0, now);
        let mut parts = before.as_flattened().iter().zip(self.0.as_flattened());
        !before.is_empty() && parts.all(|(was, is)| (was - is).abs() < crowd.map().tile_size())
    }
}

fn write_csv(crowd: &Crowd, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "id,x,y,radius,walked")?;
    let mut agents = crowd.agents().by_id();
    agents.try_for_each(|(id, one)| {
        writeln!(file, "{id},{},{},{},{}", one.x, one.y, one.radius, one.walked)
    })
}
