//! Some blocks in a row, with all their candidates at hand.

use super::packed::{Candidates, Overflow};
use super::prefetch::{MAX_BLOCKS, Prefetch};
use super::reach::{Lookers, Plan, Sides};
use super::scan::{Buffer, scan_all};
use clawfin_simd::LANES;
use std::fmt;
use std::ops::Range;

/// Up to [`MAX`](Self::MAX) blocks of eight items, as [`map_batches`](crate::Neighbours::map_batches) gives them.
pub struct Batch<'a> {
    sides: Sides<'a>,
    blocks: Range<usize>,
    lookers: &'a [Lookers],
    /// Of all the blocks.
    candidates: Candidates<'a>,
    /// Where each block's candidates start, and then where the last one's end.
    starts: [u32; MAX_BLOCKS + 1],
}

impl Batch<'_> {
    /// The most blocks in one.
    pub const MAX: usize = MAX_BLOCKS;

    /// Visits `blocks` in order, a batch at a time.
    pub(super) fn each(
        plan: &Plan<'_>,
        mut blocks: Range<usize>,
        visit: &mut dyn FnMut(&Batch<'_>),
    ) {
        let (mut ahead, mut scanned, mut overflow) =
            (Prefetch::new(), Buffer::new(), Overflow::default());
        let plan = &plan.pruned();
        while !blocks.is_empty() {
            ahead.ensure(plan, blocks.clone());
            let (first, mut starts) = (blocks.start, [0; _]);
            let (len, candidates, seam) = match ahead.fetched_from(first, &mut starts) {
                0 => {
                    let all = scan_all(plan, first * LANES, &mut scanned, &mut overflow);
                    starts[1] = all.slots().len() as u32;
                    (1, all, plan.seam(first * LANES))
                }
                len => (len, ahead.all(), None),
            };
            blocks.start += len;
            let lookers = &ahead.lookers_from(first)[..len];
            visit(&Batch {
                sides: Sides::of(plan, seam),
                blocks: first..first + len,
                lookers,
                candidates,
                starts,
            });
        }
    }

    /// The numbers of its blocks. Block `n` starts at slot `n × LANES`.
    #[inline(always)]
    pub fn blocks(&self) -> Range<usize> {
        self.blocks.clone()
    }

    /// Each of its blocks. Loop over them as often as you like.
    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = BatchBlock<'_>> {
        // A block is only a number, as the adapters of a loop are not always inlined.
        (0..self.lookers.len()).map(move |nth| BatchBlock { batch: self, nth })
    }
}

/// One block of a [`Batch`].
#[derive(Clone, Copy)]
pub struct BatchBlock<'a> {
    batch: &'a Batch<'a>,
    nth: usize,
}

impl<'a> BatchBlock<'a> {
    /// The slot in its first lane.
    #[inline(always)]
    pub fn first_slot(&self) -> usize {
        (self.batch.blocks.start + self.nth) * LANES
    }

    #[inline(always)]
    pub(super) fn parts(&self) -> (Sides<'a>, &'a Lookers, Candidates<'a>) {
        let Batch { sides, lookers, candidates, starts, .. } = self.batch;
        // The remainder changes nothing, and saves the bounds checks.
        let [start, end] = [0, 1].map(|next| starts[self.nth % MAX_BLOCKS + next] as usize);
        (*sides, &lookers[self.nth], candidates.part(start..end))
    }
}

impl fmt::Debug for BatchBlock<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchBlock").field("first_slot", &self.first_slot()).finish_non_exhaustive()
    }
}

impl fmt::Debug for Batch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("blocks", &self.blocks).finish_non_exhaustive()
    }
}
