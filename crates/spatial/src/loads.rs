//! The slots that a backend offers a batch of searches, cut into *loads*: neighbouring slots that fit a register.

use crate::Index;
use crate::broadphase::{Query, Run, Runs};
use clawfin_simd::*;

/// The most slots in the loads of one block, or of one leg of a ray.
pub(crate) const MAX_SLOTS_A_BLOCK: usize = 512;
/// The most slots in the loads of a batch. Its candidates fit in the first-level cache.
pub(crate) const MAX_SLOTS: usize = 4 * MAX_SLOTS_A_BLOCK;
/// The narrowest registers have four lanes.
pub(crate) const MAX_LOADS: usize = MAX_SLOTS / 4;

/// The loads of a batch, as columns. Each column has room for a vector store past the last load.
pub(crate) struct Loads {
    /// The load's first slot.
    pub(crate) starts: [i32; MAX_LOADS + LANES],
    /// The end of the run that the load is part of. Slots from there on are not candidates.
    pub(crate) run_ends: [i32; MAX_LOADS + LANES],
    /// The block or the ray that the load is tested against.
    pub(crate) blocks: [i32; MAX_LOADS + LANES],
}

impl Loads {
    pub(crate) const EMPTY: Self = Self { starts: [0; _], run_ends: [0; _], blocks: [0; _] };
}

/// One block's part of the [`Loads`], while it is being written. Its methods return `None` if the block
/// has too many candidates.
pub(crate) struct BlockLoads<'a, S> {
    pub(crate) simd: S,
    pub(crate) loads: &'a mut Loads,
    pub(crate) block: usize,
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl<S: Simd> BlockLoads<'_, S> {
    /// The slots in eight loads.
    pub(crate) const SHORT_RUN: u32 = (LANES * native::width::<S>()) as u32;

    /// Adds the loads that cover a run of up to [`SHORT_RUN`](Self::SHORT_RUN).
    #[inline(always)]
    pub(crate) fn push_short(&mut self, run: Run) -> Option<()> {
        let width = native::width::<S>();
        // Eight loads are written at once, needed or not. The minimum changes nothing, and saves the bounds checks.
        let room = self.end.min(MAX_LOADS)..self.end.min(MAX_LOADS) + LANES;
        let starts = counting_from(self.simd, 0) * width as i32 + run.start as i32;
        starts.store_slice(&mut self.loads.starts[room.clone()]);
        self.loads.run_ends[room.clone()].fill(run.end as i32);
        self.loads.blocks[room].fill(self.block as i32);
        self.end += (run.end - run.start + width as u32 - 1) as usize / width;
        (self.end <= self.start + MAX_SLOTS_A_BLOCK / width).then_some(())
    }

    /// Adds the loads that cover any run.
    #[inline(always)]
    fn push(&mut self, run: Run) -> Option<()> {
        for start in (run.start..run.end).step_by(Self::SHORT_RUN as usize) {
            self.push_short(Run { start, end: run.end.min(start + Self::SHORT_RUN) })?;
        }
        Some(())
    }

    /// Replaces the block's loads with the index's answer to `query`. `runs` is a buffer for that answer.
    #[inline(always)]
    pub(crate) fn refill_by_query(
        &mut self,
        index: &Index,
        query: &Query,
        runs: &mut Runs<'_>,
    ) -> Option<()> {
        runs.begin(Run::default());
        // The box is empty if none of the block's items searches.
        if query.area.min[0] <= query.area.max[0] {
            index.ask(query, runs);
        }
        self.end = self.start;
        for &run in runs.pending() {
            self.push(run)?;
        }
        (!runs.is_done()).then_some(())
    }
}
