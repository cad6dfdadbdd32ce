//! `clawfin replay`: plays a recorded ocean again, and checks each of its hashes.

use crate::engine::Engine;
use crate::text::{counted, grouped, progress};
use crate::{flags, input};
use anyhow::{Result, anyhow};
use clawfin::fish::Ocean;
use clawfin::spatial::{Backend, Index};
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A replay, as from `clawfin fish --record`
    file: PathBuf,

    /// Report as one JSON object
    #[arg(long)]
    json: bool,

    /// The spatial index to use
    #[arg(long, default_value = "grid", value_parser = flags::backend())]
    backend: Backend,

    #[command(flatten)]
    engine: Engine,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (replay, name) = (input::replay(&args.file)?, input::name(&args.file));
    let ocean = args.engine.run(|| {
        let (mut ocean, mut playback) = (Ocean::from(replay.start().clone()), replay.playback());
        ocean.set_index(Index::new(args.backend));
        let progress = progress(replay.ticks(), "ticks")?;
        let hint = if replay.has_own_behaviour() {
            ". Its game had a heading rule or an eating rule of its own, so only that game can play it"
        } else {
            ""
        };
        while playback.step(&mut ocean).map_err(|error| anyhow!("{name}: {error}{hint}"))? {
            progress.inc(1);
        }
        progress.finish_and_clear();
        Ok(ocean)
    })?;
    let hash = format!("{:016x}", ocean.hash());
    if args.json {
        let report = json!({ "fish": ocean.fish().len(), "ticks": ocean.ticks(), "meals": ocean.meals(), "hash": hash, "complete": replay.is_complete() });
        writeln!(io::stdout(), "{report}")?;
    } else {
        let (played, last) = (counted(replay.ticks(), "tick"), grouped(ocean.ticks()));
        let cut = if replay.is_complete() {
            ""
        } else {
            ". That is its last checkpoint: the recording was cut short, or is still being written"
        };
        writeln!(
            io::stdout(),
            "{name} verified: {played} played, to tick {last} and the hash {hash}{cut}"
        )?;
    }
    Ok(())
}
