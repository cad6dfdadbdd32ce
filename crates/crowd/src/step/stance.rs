//! What an agent that has a target does about it: chase, flee, or face it.

use super::aim::{Aims, Orders, Run};
use super::targets::NONE;
use crate::limits::HUGE;
use crate::state::{Stance, Status};

impl Orders<'_> {
    /// Replaces the aims of those that chase or flee.
    pub(super) fn mind_targets(&self, run: &mut Run<'_>, aims: &mut Aims) {
        let targets =
            self.target_rows.get(run.first..run.first + run.groups.len()).unwrap_or_default();
        // In most runs nobody has one, which this tells without a branch for each.
        if targets.iter().fold(false, |any, &other| any | (other != NONE)) {
            for (nth, &other) in targets.iter().enumerate().filter(|&(_, &other)| other != NONE) {
                self.mind_target(run, nth, other as usize, aims);
            }
        }
    }

    /// An agent that is wider than a tile may see through a gap that it does not fit. It then keeps to its field, if it has one.
    pub(super) fn is_chasing(&self, row: usize) -> bool {
        let target = self
            .target_rows
            .get(row)
            .filter(|&&other| other != NONE && self.stances[row] == Stance::Chase);
        let Some(other) = target.map(|&other| other as usize) else { return false };
        let (from, radius) = (self.position(row), self.radii[row]);
        radius <= 0.5 * self.map.tile_size() || self.destinations[row] == 0 || {
            let offset = self.position(other) - from;
            let gap = (offset.length() - radius - self.radii[other]).max(0.0);
            let [start, end] =
                [from, from + offset.clamp_length_max(gap)].map(|at| self.map.frame.to_tiles(at));
            self.map
                .sweep(start, end - start, 0.99 * self.map.frame.length_in_tiles(radius))
                .is_none()
        }
    }

    fn mind_target(&self, run: &mut Run<'_>, nth: usize, other: usize, aims: &mut Aims) {
        let row = run.first + nth;
        let offset = self.position(other) - self.position(row);
        match self.stances[row] {
            Stance::Chase if !self.is_chasing(row) => return,
            Stance::Chase => {
                if run.statuses[nth] == Status::Arrived {
                    run.statuses[nth] = Status::Walking;
                }
                (run.are_settled[nth], run.memories[nth], run.groups[nth]) = (false, 0.0, 0);
                aims.set(nth, (offset, offset.length() - self.radii[row] - self.radii[other]));
            }
            Stance::Flee => aims.set(nth, (-offset, HUGE)),
            Stance::Ignore if self.destinations[row] != 0 && !run.are_settled[nth] => return,
            Stance::Ignore => {}
        }
        aims.facings.push((nth, offset));
    }
}
