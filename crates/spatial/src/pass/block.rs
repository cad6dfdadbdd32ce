//! Eight items in the lanes of a kernel.

use super::packed::{Candidates, Overflow};
use super::prefetch::Prefetch;
use super::reach::Plan;
use super::scan::{Buffer, scan, scan_all};
use crate::{Index, Wrap};
use clawfin_simd::dispatch;
use std::fmt;
use std::ops::{ControlFlow, Range};

/// The number of items in a [`Block`].
pub const LANES: usize = clawfin_simd::LANES;

impl Index {
    /// The number of [`Block`]s that the slots divide into.
    pub fn block_count(&self) -> usize {
        self.columns.len().div_ceil(LANES)
    }
}

/// Eight items in neighbouring slots, one a lane. They are usually close together.
///
/// A lane with no item, past the last slot or in a vacant one, has NaN for its x. So it fails
/// every test of distance.
pub struct Block<'a> {
    pub(super) plan: Plan<'a>,
    /// Its first slot, in units of the plan's width.
    pub(super) nth: usize,
    ahead: Prefetch,
    scanned: Buffer,
    /// For a block with more candidates than one batch holds.
    overflow: Overflow,
}

impl<'a> Block<'a> {
    /// Visits each of `blocks` in turn.
    #[inline(always)]
    pub(super) fn each(
        plan: Plan<'a>,
        blocks: Range<usize>,
        mut visit: impl FnMut(&mut Self) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let plan = plan.pruned();
        let mut block = Self {
            plan,
            nth: 0,
            ahead: Prefetch::new(),
            scanned: Buffer::new(),
            overflow: Overflow::default(),
        };
        for nth in blocks.clone() {
            block.nth = nth;
            block.ahead.ensure(&plan, nth..blocks.end);
            visit(&mut block)?;
        }
        ControlFlow::Continue(())
    }

    /// The index that the candidates are in.
    #[inline(always)]
    pub fn among(&self) -> &'a Index {
        self.plan.among.owner
    }

    /// How the world wraps, if the pass's search from this block crosses its seam. Candidates are where they are
    /// stored, so take each offset the [shortest](Wrap::shortest) way.
    #[inline(always)]
    pub fn seam(&self) -> Option<&'a Wrap> {
        if self.ahead.has(self.nth) { None } else { self.plan.seam(self.nth * self.plan.width) }
    }

    /// The box that its candidates were gathered from, if that is one box: left, top, right and bottom.
    #[inline(always)]
    pub(super) fn area(&self) -> Option<[f32; 4]> {
        self.ahead.has(self.nth).then(|| self.ahead.area(self.nth))
    }

    /// All that [`scan`](Self::scan) visits, in one batch of any length.
    #[inline(always)]
    pub(super) fn all(&mut self) -> Candidates<'_> {
        let Self { plan, ahead, scanned, overflow, nth } = self;
        match ahead.near(*nth) {
            Some(near) => near,
            None => scan_all(plan, *nth * LANES, scanned, overflow),
        }
    }

    /// The block's slots. The last block may have fewer than [`LANES`].
    #[inline(always)]
    pub fn slots(&self) -> Range<usize> {
        self.nth * LANES..((self.nth + 1) * LANES).min(self.plan.seekers.columns.len())
    }

    /// The x of each lane's centre.
    #[inline(always)]
    pub fn xs(&self) -> &'a [f32; LANES] {
        &self.plan.seekers.columns.xs.as_chunks().0[self.nth]
    }

    /// The y of each lane's centre.
    #[inline(always)]
    pub fn ys(&self) -> &'a [f32; LANES] {
        &self.plan.seekers.columns.ys.as_chunks().0[self.nth]
    }

    /// Each lane's radius.
    #[inline(always)]
    pub fn radii(&self) -> &'a [f32; LANES] {
        &self.plan.seekers.columns.radii.as_chunks().0[self.nth]
    }

    /// Each lane's key, or 0 past the last slot.
    #[inline(always)]
    pub fn keys(&self) -> [u64; LANES] {
        let keys = &self.plan.seekers.columns.keys[self.nth * LANES..];
        keys.first_chunk()
            .copied()
            .unwrap_or_else(|| std::array::from_fn(|lane| keys.get(lane).copied().unwrap_or(0)))
    }

    /// Calls `visit` with batches of candidates, in no promised order. Every item whose centre is
    /// within the pass's radius of any lane's, or that touches it, comes up exactly once. So do others, and the block's
    /// own items: test each candidate against each lane.
    #[inline(always)]
    pub fn scan(&mut self, mut visit: impl FnMut(Candidates<'_>)) {
        let _ = self.try_scan(
            #[inline(always)]
            |near| {
                visit(near);
                ControlFlow::Continue(())
            },
        );
    }

    /// Like [`scan`](Self::scan), with another radius. It is slower if that is larger than the
    /// pass's. A radius that is negative or NaN finds nothing.
    #[inline(always)]
    pub fn scan_within(&mut self, radius: f32, mut visit: impl FnMut(Candidates<'_>)) {
        match self.ahead.near(self.nth) {
            Some(near) if self.plan.covers(radius) => visit(near),
            _ => {
                let _ = self.scan_alone(Some(radius), &mut |near| {
                    dispatch!(widest _ => visit(near));
                    ControlFlow::Continue(())
                });
            }
        }
    }

    #[inline(always)]
    pub(super) fn try_scan(
        &mut self,
        mut visit: impl FnMut(Candidates<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match self.ahead.near(self.nth) {
            Some(near) => visit(near),
            None => self.scan_alone(None, &mut |near| dispatch!(widest _ => visit(near))),
        }
    }

    /// Every centre within `radius` of a lane's, and others, in one batch of any length.
    #[inline(always)]
    pub(super) fn all_within(&mut self, radius: f32) -> Candidates<'_> {
        let Self { plan, ahead, scanned, overflow, nth } = self;
        match ahead.near(*nth).filter(|_| plan.covers(radius)) {
            Some(near) => near,
            None => scan_all(&plan.within(radius), *nth * LANES, scanned, overflow),
        }
    }

    #[inline(never)]
    fn scan_alone(
        &mut self,
        radius: Option<f32>,
        visit: &mut dyn FnMut(Candidates<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let plan = radius.map_or(self.plan, |radius| self.plan.within(radius));
        scan(&plan, self.nth * plan.width, &mut self.scanned, visit)
    }
}

impl fmt::Debug for Block<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Block").field("slots", &self.slots()).finish_non_exhaustive()
    }
}
