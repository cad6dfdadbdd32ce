//! The flags of `clawfin crowd`.

use crate::engine::Engine;
use crate::flags;
use clawfin::crowd::MAX_RADIUS;
use clawfin::spatial::Backend;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// A Moving AI map, or a CSV grid where 0 and -1 are free [default: a town to fit the count]
    #[arg(long, value_name = "FILE")]
    pub(super) map: Option<PathBuf>,

    /// Agents, at random free places from which they can reach the goal
    #[arg(long, value_name = "N", default_value = "100000", value_parser = flags::whole(0..=10_000_000))]
    pub(super) count: u64,

    /// Where they go. Tile (0, 0) reaches from 0,0 to 1,1 [default: near the middle]
    #[arg(long, value_name = "X,Y", value_parser = flags::point, allow_hyphen_values = true)]
    pub(super) goal: Option<[f32; 2]>,

    /// Instead, walk each trip of a Moving AI scenario with an agent that meets no other
    #[arg(long, value_name = "FILE", requires = "map", conflicts_with_all = ["count", "goal"])]
    pub(super) trips: Option<PathBuf>,

    /// Of each agent, in tiles
    #[arg(long, value_name = "R", default_value = "0.4", value_parser = flags::number(0.001..=MAX_RADIUS))]
    pub(super) radius: f32,

    /// In tiles a second
    #[arg(long, value_name = "X", default_value = "5", value_parser = flags::number(0.1..=30.0))]
    pub(super) speed: f32,

    /// Ticks to run, 60 to a second [default: 600, or until all trips are over]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=1_000_000_000))]
    pub(super) ticks: Option<u64>,

    /// Decides everything that is random
    #[arg(long, value_name = "N", default_value = "1", value_parser = flags::whole(0..=u64::MAX))]
    pub(super) seed: u64,

    /// Go on from a snapshot, with its map and its agents
    #[arg(long, value_name = "FILE", conflicts_with_all = ["map", "count", "goal", "trips", "radius", "speed", "seed"])]
    pub(super) load: Option<PathBuf>,

    /// Write a snapshot at the end, or on Ctrl-C
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,

    /// Write the final agents as CSV: id, x, y, radius and the length walked
    #[arg(long, value_name = "FILE")]
    pub(super) dump: Option<PathBuf>,

    /// Draw the map and the final agents
    #[arg(long, value_name = "FILE")]
    pub(super) png: Option<PathBuf>,

    /// Report as one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// The spatial index to use
    #[arg(long, default_value = "grid", value_parser = flags::backend())]
    pub(super) backend: Backend,

    #[command(flatten)]
    pub(super) engine: Engine,
}
