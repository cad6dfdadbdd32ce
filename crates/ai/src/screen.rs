//! Picks out the candidates that matter to any agent of a block.
//!
//! A root and a division cost four times the rest of a kernel, and most candidates are too far or
//! the wrong size for every lane. So a cheap pass, eight candidates at a time, comes first.

use clawfin_simd::*;
use clawfin_spatial::Candidates;

/// Which neighbours matter to an agent.
#[derive(Clone, Copy)]
pub(crate) struct Screen<'a> {
    pub(crate) centres: [&'a [f32; LANES]; 2],
    /// The lanes to screen for, one a bit.
    pub(crate) lanes: u8,
    pub(crate) range_squared: f32,
    /// For each lane, the radius that a neighbour must be above, or else below.
    pub(crate) radii: &'a [f32; LANES],
    pub(crate) above: bool,
}

impl Screen<'_> {
    /// Visits the position in `near` of each candidate that matters.
    #[inline(always)]
    pub(crate) fn for_each<S: Simd>(
        self,
        simd: S,
        near: Candidates<'_>,
        mut visit: impl FnMut(usize),
    ) {
        const WORD: usize = u64::BITS as usize;
        let len = near.slots().len();
        for first in (0..len).step_by(WORD) {
            let (count, mut passed) = (WORD.min(len - first), 0);
            for offset in (0..count).step_by(LANES) {
                passed |= self.test(simd, near, first + offset) << offset;
            }
            for offset in set_bits(passed & (u64::MAX >> (WORD - count))) {
                visit(first + offset);
            }
        }
    }

    #[inline(always)]
    fn test<S: Simd>(self, simd: S, near: Candidates<'_>, at: usize) -> u64 {
        let [xs, ys, radii] = near.padded();
        let (x, y, radius) = (load(simd, xs, at), load(simd, ys, at), load(simd, radii, at));
        let mut matters = mask32x8::splat(simd, false);
        for lane in set_bits(self.lanes.into()) {
            let (dx, dy) = (x - self.centres[0][lane % LANES], y - self.centres[1][lane % LANES]);
            let threshold = splat(simd, self.radii[lane % LANES]);
            let sized =
                if self.above { radius.simd_gt(threshold) } else { radius.simd_lt(threshold) };
            matters |= sized & (dx * dx + dy * dy).simd_le(splat(simd, self.range_squared));
        }
        matters.to_bitmask()
    }
}
