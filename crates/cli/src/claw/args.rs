//! The flags of `clawfin claw`.

use crate::config::{Files, Preset};
use crate::engine::Engine;
use crate::flags;
use clawfin::claw::{MAX_CLAWS, classic};
use clawfin::spatial::Backend;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// The rules to play by: classic has no physics, and always wins [default: default]
    #[arg(long, visible_alias = "preset", value_enum)]
    pub(super) rules: Option<Preset>,

    /// Random dolls to start with: up to 100,000, or ten million under the classic rules
    /// [default: 36 for each claw, or the classic five]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=classic::MAX_DOLLS as u64), conflicts_with = "load")]
    pub(super) dolls: Option<u64>,

    /// Start from a CSV with the columns x, y, radius, weight and optionally name
    #[arg(long, value_name = "FILE", conflicts_with = "dolls")]
    pub(super) scene: Option<PathBuf>,

    /// Claws on the rail [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::whole(1..=MAX_CLAWS as u64), conflicts_with = "load")]
    pub(super) claws: Option<u64>,

    /// Tries to play, by all claws together [default: 10, or 1 under the classic rules]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=10_000_000))]
    pub(super) tries: Option<u64>,

    /// Decides everything that is random [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::whole(0..=u64::MAX))]
    pub(super) seed: Option<u64>,

    /// Multiplies the default torque with which the arms close [default: 1]
    #[arg(long, value_name = "X", value_parser = flags::number(0.0..=100.0), conflicts_with = "load")]
    pub(super) grip: Option<f32>,

    /// The share of the dolls that are boxes, from 0 to 1 [default: 0]
    #[arg(long, value_name = "SHARE", value_parser = flags::number(0.0..=1.0), conflicts_with = "load")]
    pub(super) boxes: Option<f32>,

    /// Who plays [default: greedy, or whoever played the snapshot]
    #[arg(long, value_enum)]
    pub(super) policy: Option<PolicyName>,

    /// Weights for `--policy dqn`, from `clawfin train claw` [default: those built in]
    #[arg(long, value_name = "FILE")]
    pub(super) weights: Option<PathBuf>,

    /// Start every try from a new pile
    #[arg(long, conflicts_with_all = ["scene", "load", "save"])]
    pub(super) fresh: bool,

    #[command(flatten)]
    pub(super) files: Files,

    /// Draw frames from one try: the first that wins, or else the first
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

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum PolicyName {
    Greedy,
    Random,
    Dqn,
}
