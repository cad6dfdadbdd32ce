//! The flags of `clawfin fish`.

use crate::flags;
use crate::ocean::OceanArgs;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// Ticks to run, 60 to a second
    #[arg(long, value_name = "N", default_value = "600", value_parser = flags::whole(0..=1_000_000_000))]
    pub(super) ticks: u64,

    #[command(flatten)]
    pub(super) ocean: OceanArgs,

    /// Add an idle player of radius 10 in the middle, unless there is one
    #[arg(long)]
    pub(super) player: bool,

    /// Print the player's radius and the population at each tick
    #[arg(long)]
    pub(super) trace: bool,

    /// Write the final fish as CSV
    #[arg(long, value_name = "FILE")]
    pub(super) dump: Option<PathBuf>,

    /// Draw the final fish
    #[arg(long, value_name = "FILE")]
    pub(super) png: Option<PathBuf>,

    /// Write the population, meals, sizes and time of each tick as CSV, as the run goes
    #[arg(long, value_name = "FILE")]
    pub(super) stats: Option<PathBuf>,

    /// Draw those figures
    #[arg(long, value_name = "FILE")]
    pub(super) plot: Option<PathBuf>,

    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,
}
