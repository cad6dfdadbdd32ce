//! What a pass for the nearest is asked, and how far it has got with each block.

use crate::limits::FARTHEST;
use crate::pass::criteria::Criteria;
use crate::pass::reach::Plan;
use clawfin_simd::*;

/// The most neighbours that are ranked in lanes.
pub(super) const MAX_COUNT: usize = 16;
/// In place of a slot, where an item has fewer neighbours than were asked for.
pub(super) const NONE: u32 = u32::MAX;

/// The slot of one neighbour for each lane of a block. A block has one of these for each rank.
pub(super) type Rank = [u32; LANES];

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub(super) plan: Plan<'a>,
    /// The layers of the whole pass, which the plan may have traded for a subset.
    pub(super) layers: Option<u32>,
    pub(super) criteria: Criteria<'a>,
    pub(super) count: usize,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    /// The layers that each lane seeks, if the pass has masks.
    pub(super) masks: [u32; LANES],
    /// A bit for each lane that is not settled.
    pub(super) pending: u8,
    /// Those of them that have too few of what they seek anywhere near.
    pub(super) lost: u8,
}

impl Task<'_> {
    /// How far each lane of a block looks. It is NaN where there is no item.
    #[inline(always)]
    pub(super) fn ranges<S: Simd>(&self, simd: S, block: usize) -> f32x8<S> {
        let x = load(simd, &self.plan.seekers.columns.xs, block * LANES);
        let range = at_most(self.plan.reaches(simd, block * LANES)[0], splat(simd, FARTHEST));
        (x.simd_eq(x) & range.simd_ge(0.0)).select(range, splat(simd, f32::NAN))
    }
}

impl Progress {
    /// The lanes that seek exactly these layers.
    #[inline(always)]
    pub(super) fn seeking(&self, mask: u32) -> u8 {
        (0..LANES).fold(0, |lanes, lane| lanes | u8::from(self.masks[lane] == mask) << lane)
    }
}

/// A mask with the lanes whose bit is set.
#[inline(always)]
pub(super) fn lanes_of<S: Simd>(simd: S, bits: u8) -> mask32x8<S> {
    (u32x8::from_slice(simd, &[1, 2, 4, 8, 16, 32, 64, 128]) & u32::from(bits)).simd_ne(0)
}
