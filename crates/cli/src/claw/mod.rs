//! `clawfin claw`: plays a claw machine and reports how it went.

mod args;
mod classic;
mod frame;
mod machine;
mod outcome;
mod picture;
mod scene;
mod start;

pub(crate) use args::Args;

use crate::config::Preset;
use crate::output::{Failures, outputs, report};
use anyhow::{Result, bail};
use serde_json::json;

pub(crate) fn run(args: &Args) -> Result<()> {
    let ([save, png], stdout_taken) = outputs(
        [("--save", &args.files.save), ("--png", &args.png)],
        &[&args.files.inputs(&args.scene)[..], &[("--weights", &args.weights, "")]].concat(),
        args.json,
    )?;
    let mut config = args.files.config()?;
    let preset = config.preset(args.rules)?;
    if args.files.print_config {
        return match preset {
            Preset::Classic => classic::print_config(args, &config),
            Preset::Default => start::print_config(args, &config),
        };
    }
    if args.tries == Some(0) && png.is_some() && save.is_none() {
        bail!("with --tries 0, there is no try to draw");
    }
    let mut text = Vec::new();
    let outcome = args.engine.run(|| match preset {
        Preset::Classic => classic::play(args, &config, &mut text),
        Preset::Default => machine::play(args, &config, &mut text),
    })?;
    let mut failures = Failures::default();
    if let Some((file, snapshot)) = save.zip(outcome.snapshot) {
        failures.note(file.put(&snapshot.to_bytes()));
    }
    if let Some(file) = png {
        failures.note(picture::draw(&outcome.frames).and_then(|picture| file.put(&picture)));
    }
    if args.json {
        let figures = json!({
            "tries": outcome.targets.len(),
            "wins": outcome.wins,
            "prizes": outcome.prizes,
            "targets": outcome.targets,
            "select_ms": outcome.select_ms,
            "seconds_simulated": outcome.ticks as f64 / 60.0,
            "hash": format!("{:016x}", outcome.hash),
        });
        text = format!("{figures}\n").into();
    }
    failures.note(report(&text, stdout_taken));
    failures.note(outcome.failure.map_or(Ok(()), Err));
    failures.outcome().and(crate::interrupt::outcome())
}
