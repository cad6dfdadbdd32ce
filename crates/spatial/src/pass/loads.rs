//! The slots that a backend offers a batch of blocks, cut into *loads*: neighbouring slots that fit a register.

use super::packed::Candidates;
use super::reach::Plan;
use crate::Rect;
use crate::broadphase::{Run, Runs};
use clawfin_simd::*;

/// The most slots in the loads of a batch. Its candidates fit in the first-level cache.
pub(super) const MAX_SLOTS: usize = 4 * Candidates::MAX;
/// The narrowest registers have four lanes.
pub(super) const MAX_LOADS: usize = MAX_SLOTS / 4;

/// The loads of a batch, as columns. Each column has room for a vector store past the last load.
pub(super) struct Loads {
    /// The load's first slot.
    pub(super) starts: [i32; MAX_LOADS + LANES],
    /// The end of the run that the load is part of. Slots from there on are not candidates.
    pub(super) run_ends: [i32; MAX_LOADS + LANES],
    /// The block whose box the load is tested against.
    pub(super) blocks: [i32; MAX_LOADS + LANES],
}

impl Loads {
    pub(super) const EMPTY: Self = Self { starts: [0; _], run_ends: [0; _], blocks: [0; _] };
}

/// One block's part of the [`Loads`], while it is being written. Its methods return `None` if the block
/// has too many candidates.
pub(super) struct BlockLoads<'a, S> {
    pub(super) simd: S,
    pub(super) loads: &'a mut Loads,
    pub(super) block: usize,
    pub(super) start: usize,
    pub(super) end: usize,
}

impl<S: Simd> BlockLoads<'_, S> {
    /// The slots in eight loads.
    pub(super) const SHORT_RUN: u32 = (LANES * native::width::<S>()) as u32;

    /// Adds the loads that cover a run of up to [`SHORT_RUN`](Self::SHORT_RUN).
    #[inline(always)]
    pub(super) fn push_short(&mut self, run: Run) -> Option<()> {
        let width = native::width::<S>();
        // Eight loads are written at once, needed or not. The minimum changes nothing, and saves the bounds checks.
        let room = self.end.min(MAX_LOADS)..self.end.min(MAX_LOADS) + LANES;
        let starts = counting_from(self.simd, 0) * width as i32 + run.start as i32;
        starts.store_slice(&mut self.loads.starts[room.clone()]);
        self.loads.run_ends[room.clone()].fill(run.end as i32);
        self.loads.blocks[room].fill(self.block as i32);
        self.end += (run.end - run.start + width as u32 - 1) as usize / width;
        (self.end <= self.start + Candidates::MAX / width).then_some(())
    }

    /// Adds the loads that cover any run.
    #[inline(always)]
    fn push(&mut self, run: Run) -> Option<()> {
        for start in (run.start..run.end).step_by(Self::SHORT_RUN as usize) {
            self.push_short(Run { start, end: run.end.min(start + Self::SHORT_RUN) })?;
        }
        Some(())
    }

    /// Replaces the block's loads with the backend's answer for `area`. `runs` is a buffer for that answer.
    #[inline(always)]
    pub(super) fn refill_by_query(
        &mut self,
        plan: &Plan<'_>,
        area: &Rect,
        first_slot: u32,
        runs: &mut Runs<'_>,
    ) -> Option<()> {
        runs.begin(Run::default());
        // The box is empty if none of the block's items searches.
        if area.min[0] <= area.max[0] {
            plan.among.ask(&plan.among.query(area, plan.centres_only(), first_slot), runs);
        }
        self.end = self.start;
        for &run in runs.pending() {
            self.push(run)?;
        }
        (!runs.is_done()).then_some(())
    }
}
