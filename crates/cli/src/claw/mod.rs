//! `clawfin claw`: plays a claw machine and reports how it went.

mod args;
mod classic;
mod frame;
mod machine;
mod picture;

pub(crate) use args::Args;

use crate::output::Output;
use anyhow::{Result, bail};
use args::Preset;
use frame::Frame;
use serde_json::json;
use std::io::{self, Write};

/// How some tries went.
#[derive(Default)]
struct Outcome {
    /// For each try, in the order that they ended.
    targets: Vec<Option<u64>>,
    wins: u64,
    prizes: u64,
    select_ms: f64,
    ticks: u64,
    hash: u64,
    frames: Vec<Frame>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let png = args.png.as_deref().map(Output::new).transpose()?;
    let stdout_taken = png.as_ref().is_some_and(Output::is_stdout);
    if stdout_taken && args.json {
        bail!("--json uses standard output, so --png must name a file");
    }
    let mut text = Vec::new();
    let outcome = args.engine.run(|| match args.rules {
        Preset::Classic => classic::play(args, &mut text),
        Preset::Default => machine::play(args, &mut text),
    })?;
    if let Some(png) = png {
        let picture = picture::draw(&outcome.frames)?;
        png.write(|file| file.write_all(&picture))?;
    }
    if args.json {
        let report = json!({
            "tries": outcome.targets.len(),
            "wins": outcome.wins,
            "prizes": outcome.prizes,
            "targets": outcome.targets,
            "select_ms": outcome.select_ms,
            "seconds_simulated": outcome.ticks as f64 / 60.0,
            "hash": format!("{:016x}", outcome.hash),
        });
        writeln!(io::stdout(), "{report}")?;
    } else if stdout_taken {
        io::stderr().write_all(&text)?;
    } else {
        io::stdout().write_all(&text)?;
    }
    Ok(())
}
