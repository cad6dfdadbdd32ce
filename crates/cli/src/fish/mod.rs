//! `clawfin fish`: runs an ocean and reports how it went.

mod args;
mod picture;
mod report;
mod stats;
mod timing;

pub(crate) use args::Args;

use crate::interrupt;
use crate::output::{for_people, keep, outputs};
use crate::text::progress;
use anyhow::Result;
use clawfin::fish::Ocean;
use indicatif::ProgressBar;
use stats::Stats;
use std::io::{self, Write};
use timing::Timing;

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
    let mut people = for_people(stdout_taken || args.json);

    args.ocean.engine.run(|| {
        let mut ocean = args.ocean.ocean(args.player)?;
        if save.or(record).or(plot).or(csv).is_some() {
            interrupt::catch()?;
        }
        if record.is_some() {
            ocean.start_recording()?;
        }
        let mut stats = plot.or(csv).map(|_| Stats::new(csv)).transpose()?;
        let has_files = save.or(record).or(dump).or(png).or(plot).is_some();
        let timing = simulate(&mut ocean, args, stats.as_mut(), &mut people, has_files)?;

        let mut summary = Vec::new();
        if args.json {
            writeln!(summary, "{}", report::json(&ocean, &timing))?;
        } else {
            report::summary(&ocean, &timing, &mut summary)?;
        }

        // Each is tried, so that one that fails does not cost the others.
        let written = [
            dump.map(|file| file.write(|file| write_csv(&ocean, file))),
            png.map(|file| file.put(&picture::draw(&ocean)?)),
            plot.zip(stats.as_ref()).map(|(file, stats)| file.put(&stats.plot()?)),
            stats.as_mut().map(Stats::flush),
        ];
        // A failure to save is told first, so that a closed pipe cannot hide it.
        keep(ocean, save, record).and(written.into_iter().flatten().collect::<Result<()>>())?;
        if args.json { io::stdout().write_all(&summary) } else { people.write_all(&summary) }?;
        interrupt::outcome()
    })
}

fn simulate(
    ocean: &mut Ocean,
    args: &Args,
    mut stats: Option<&mut Stats<'_>>,
    trace: &mut dyn Write,
    has_files: bool,
) -> Result<Timing> {
    let progress = if args.trace { ProgressBar::hidden() } else { progress(args.ticks, "ticks")? };
    let mut timing = Timing::default();
    for _ in (0..args.ticks).take_while(|_| !interrupt::is_raised()) {
        let tick_ms = timing.step(ocean);
        progress.inc(1);
        let mut told = stats.as_mut().map_or(Ok(()), |stats| stats.add(ocean, tick_ms));
        if args.trace {
            told = told.and(writeln!(trace, "{}", report::trace(ocean)).map_err(Into::into));
        }
        match told {
            // The reader has left, but there are still files to write.
            Err(error) if has_files && crate::is_closed_pipe(&error) => {}
            told => told?,
        }
    }
    progress.finish_and_clear();
    Ok(timing)
}

/// Floats are written in full, so the file loads as a scene with the same bits.
fn write_csv(ocean: &Ocean, file: &mut dyn Write) -> io::Result<()> {
    writeln!(file, "id,x,y,radius")?;
    for fish in ocean.fish().by_id() {
        writeln!(file, "{},{},{},{}", fish.id, fish.position[0], fish.position[1], fish.radius)?;
    }
    Ok(())
}
