//! What either game gives the report.

use super::frame::Frame;
use anyhow::Error;
use clawfin::claw::Snapshot;

/// How some tries went.
#[derive(Default)]
pub(super) struct Outcome {
    /// For each try, in the order that they ended.
    pub(super) targets: Vec<Option<u64>>,
    pub(super) wins: u64,
    pub(super) prizes: u64,
    pub(super) select_ms: f64,
    pub(super) ticks: u64,
    pub(super) hash: u64,
    pub(super) frames: Vec<Frame>,
    pub(super) snapshot: Option<Snapshot>,
    /// Why there were fewer tries than there should have been.
    pub(super) failure: Option<Error>,
}
