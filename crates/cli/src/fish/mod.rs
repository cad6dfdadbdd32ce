//! `clawfin fish`: runs an ocean and reports how it went.

mod args;
mod picture;
mod report;
mod timing;

pub(crate) use args::Args;

use crate::output::Output;
use crate::text::progress;
use anyhow::{Result, bail};
use clawfin::fish::Ocean;
use indicatif::ProgressBar;
use std::io::{self, Write};
use timing::Timing;

pub(crate) fn run(args: &Args) -> Result<()> {
    let dump = args.dump.as_deref().map(Output::new).transpose()?;
    let png = args.png.as_deref().map(Output::new).transpose()?;
    if dump.as_ref().zip(png.as_ref()).is_some_and(|(dump, png)| dump.collides_with(png)) {
        bail!("--dump and --png name the same file");
    }
    let stdout_taken = dump.iter().chain(&png).any(Output::is_stdout);
    if stdout_taken && args.json {
        bail!("--json uses standard output, so --dump and --png must name a file");
    }
    // Text for people steps aside when standard output is for a program.
    let mut people: Box<dyn Write + Send> =
        if stdout_taken || args.json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };

    args.engine.run(|| {
        let (mut ocean, player) = args.ocean()?;
        let timing = simulate(&mut ocean, args, player, &mut people)?;
        if let Some(dump) = &dump {
            dump.write(|file| write_csv(&ocean, file))?;
        }
        if let Some(png) = &png {
            let picture = picture::draw(&ocean)?;
            png.write(|file| file.write_all(&picture))?;
        }
        if args.json {
            writeln!(io::stdout(), "{}", report::json(&ocean, player, &timing))?;
        } else {
            report::summary(&ocean, player, &timing, &mut people)?;
        }
        Ok(())
    })
}

fn simulate(
    ocean: &mut Ocean,
    args: &Args,
    player: Option<u64>,
    trace: &mut dyn Write,
) -> Result<Timing> {
    let progress = if args.trace { ProgressBar::hidden() } else { progress(args.ticks, "ticks")? };
    let mut timing = Timing::default();
    for _ in 0..args.ticks {
        timing.step(ocean);
        progress.inc(1);
        if args.trace {
            match writeln!(trace, "{}", report::trace(ocean, player)) {
                // The trace's reader has left, but there are still files to write.
                Err(error)
                    if error.kind() == io::ErrorKind::BrokenPipe
                        && (args.dump.is_some() || args.png.is_some()) => {}
                written => written?,
            }
        }
    }
    progress.finish_and_clear();
    Ok(timing)
}

/// Floats are written in full, so the file loads as a scene with the same bits.
fn write_csv(ocean: &Ocean, file: &mut dyn Write) -> io::Result<()> {
    let fish = ocean.fish();
    let mut rows: Vec<u32> = (0..fish.len() as u32).collect();
    rows.sort_unstable_by_key(|&row| fish.ids()[row as usize]);
    writeln!(file, "id,x,y,radius")?;
    for fish in rows.into_iter().filter_map(|row| fish.at(row as usize)) {
        writeln!(file, "{},{},{},{}", fish.id, fish.position[0], fish.position[1], fish.radius)?;
    }
    Ok(())
}
