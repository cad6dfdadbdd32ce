//! An entry in the queue of impacts.

use super::toi::Gap;
use crate::world::state::Thing;
use std::cmp::Ordering;

/// Two things that will meet, unless either path changes first.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// As a share of the step.
    pub(super) time: f64,
    /// The first and the second of `gap`. The second is a body.
    pub(super) things: [Thing; 2],
    pub(super) ids: [u64; 2],
    pub(super) gap: Gap,
    /// The number of each path's leg.
    pub(super) legs: [u32; 2],
    /// The side of a body whose later impacts were not queued, so that it must be swept again after this one.
    pub(super) resumes: Option<usize>,
}

/// The earliest is the greatest, and no two that differ tie.
impl Ord for Impact {
    fn cmp(&self, other: &Self) -> Ordering {
        let rest = |impact: &Self| (impact.ids, impact.legs, impact.resumes);
        other.time.total_cmp(&self.time).then_with(|| rest(other).cmp(&rest(self)))
    }
}

impl PartialOrd for Impact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Impact {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Impact {}
