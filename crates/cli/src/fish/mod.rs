//! `clawfin fish`: runs an ocean and reports how it went.

mod args;
mod picture;
mod report;
mod stats;
mod timing;

pub(crate) use args::Args;

use crate::interrupt;
use crate::output::{self, Failures, for_people, outputs};
use crate::recorder::Recorder;
use crate::scene::Origin;
use crate::text::progress;
use anyhow::{Context, Result};
use clawfin::fish::{Fish, Ocean, Snapshot};
use indicatif::ProgressBar;
use stats::Stats;
use std::io::{self, Write};
use timing::Timing;

const TRACE_FAILURE: &str = "cannot write the trace";

pub(crate) fn run(args: &Args) -> Result<()> {
    if args.ocean.files.print_config {
        return args.ocean.print_config();
    }
    let flags = [
        ("--save", &args.ocean.files.save),
        ("--record", &args.ocean.record),
        ("--dump", &args.dump),
        ("--png", &args.png),
        ("--plot", &args.plot),
        ("--stats", &args.stats),
    ];
    let ([save, record, dump, png, plot, csv], stdout_taken) =
        outputs(flags, &args.ocean.files.inputs(&args.ocean.scene), args.json)?;
    let has_final_files = save.or(dump).or(png).or(plot).is_some();
    // A run that is only for its logs, as with `--trace | head`, ends with the last of them.
    let is_for_logs = !has_final_files && !args.json && (args.trace || record.or(csv).is_some());
    let is_wanted = |logs: &Logs<'_>| !is_for_logs || logs.is_writing();

    args.ocean.engine.run(|| {
        let mut ocean = args.ocean.ocean(args.player)?;
        if has_final_files || record.or(csv).is_some() {
            interrupt::catch()?;
        }
        let mut failures = Failures::default();
        let mut logs = Logs {
            recorder: Recorder::start(&mut ocean, record, &mut failures)?,
            stats: plot.or(csv).map(|_| Stats::new(csv, &mut failures)),
            trace: args.trace.then(|| for_people(stdout_taken || args.json)),
        };
        let timing = simulate(&mut ocean, args, &mut logs, is_wanted, &mut failures)?;

        let mut summary = Vec::new();
        if args.json {
            writeln!(summary, "{}", report::json(&ocean, &timing))?;
        } else if is_wanted(&logs) {
            report::summary(&ocean, &timing, &mut summary)?;
        }

        // What cannot be made again comes first, in case the process is killed for taking too long.
        failures.note(logs.recorder.finish(&mut ocean));
        let ocean = match save {
            Some(file) => {
                // The ocean is freed here, and the file's bytes take its place in memory.
                let snapshot = Snapshot::from(ocean);
                failures.note(file.put(&snapshot.to_bytes()));
                dump.or(png).map(|_| Ocean::from(snapshot))
            }
            None => Some(ocean),
        };
        logs.stats.iter_mut().for_each(|stats| stats.flush(&mut failures));
        if let Some((file, ocean)) = dump.zip(ocean.as_ref()) {
            failures.note(file.write(|file| write_csv(ocean, file)));
        }
        if let Some((file, ocean)) = png.zip(ocean.as_ref()) {
            failures.note(picture::draw(ocean).and_then(|picture| file.put(&picture)));
        }
        if let Some((file, stats)) = plot.zip(logs.stats) {
            failures.note(stats.plot().and_then(|picture| file.put(&picture)));
        }
        if let Some(mut trace) = logs.trace {
            failures.note(trace.flush().context(TRACE_FAILURE));
        }
        failures.note(output::report(&summary, stdout_taken));
        failures.outcome().and(interrupt::outcome())
    })
}

/// What is written as the run goes. One that fails is dropped, and the others go on.
struct Logs<'a> {
    recorder: Recorder<'a>,
    stats: Option<Stats<'a>>,
    trace: Option<Box<dyn Write + Send>>,
}

impl Logs<'_> {
    fn follow(&mut self, ocean: &mut Ocean, tick_ms: f32, failures: &mut Failures) {
        self.recorder.follow(ocean, failures);
        self.stats.iter_mut().for_each(|stats| stats.add(ocean, tick_ms, failures));
        self.trace.take_if(|trace| {
            let written = trace.write_all((report::trace(ocean) + "\n").as_bytes());
            failures.note(written.context(TRACE_FAILURE)).is_none()
        });
    }

    fn is_writing(&self) -> bool {
        self.recorder.is_writing()
            || self.stats.as_ref().is_some_and(Stats::is_writing)
            || self.trace.is_some()
    }
}

fn simulate(
    ocean: &mut Ocean,
    args: &Args,
    logs: &mut Logs<'_>,
    is_wanted: impl Fn(&Logs<'_>) -> bool,
    failures: &mut Failures,
) -> Result<Timing> {
    let progress = if args.trace { ProgressBar::hidden() } else { progress(args.ticks, "ticks")? };
    let mut timing = Timing::default();
    for _ in 0..args.ticks {
        if interrupt::is_raised() || !is_wanted(logs) {
            break;
        }
        let tick_ms = timing.step(ocean);
        progress.inc(1);
        logs.follow(ocean, tick_ms, failures);
    }
    progress.finish_and_clear();
    Ok(timing)
}

/// Floats are written in full, so the file loads as a scene of the same circles.
fn write_csv(ocean: &Ocean, file: &mut dyn Write) -> io::Result<()> {
    let origin = Origin(ocean.origin());
    writeln!(file, "id,x,y,radius")?;
    for Fish { id, position: [x, y], radius, .. } in ocean.fish().by_id() {
        if origin.is_zero() {
            writeln!(file, "{id},{x},{y},{radius}")?;
        } else {
            let [x, y] = origin.user([x, y]);
            writeln!(file, "{id},{x},{y},{radius}")?;
        }
    }
    Ok(())
}
