//! Candidates, packed into contiguous columns.

use crate::lanes::Eight;
use clawfin_simd::*;
use std::ops::Range;

/// Room for `N` candidates, less the [`LANES`] that a vector store may spill into.
pub(super) struct Packed<const N: usize> {
    xs: [f32; N],
    ys: [f32; N],
    radii: [f32; N],
    slots: [u32; N],
}

impl<const N: usize> Packed<N> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { xs: [0.0; N], ys: [0.0; N], radii: [0.0; N], slots: [0; N] }
    }

    /// Appends those of `items` to `keep` after the first `len` candidates. Returns the new length.
    #[inline(always)]
    pub(super) fn append<S: Simd>(
        &mut self,
        len: usize,
        items: &Eight<S>,
        keep: mask32x8<S>,
    ) -> usize {
        let room = len..len + LANES;
        items.x.pack(keep, &mut self.xs[room.clone()]);
        items.y.pack(keep, &mut self.ys[room.clone()]);
        items.radius.pack(keep, &mut self.radii[room.clone()]);
        items.slots.bitcast::<u32x8<S>>().pack(keep, &mut self.slots[room]);
        len + keep.to_bitmask().count_ones() as usize
    }

    #[inline(always)]
    pub(super) fn near(&self, span: Range<usize>) -> Candidates<'_> {
        let padded = span.start..span.end + LANES;
        let (xs, ys, radii) =
            (&self.xs[padded.clone()], &self.ys[padded.clone()], &self.radii[padded.clone()]);
        Candidates { xs, ys, radii, slots: &self.slots[padded] }
    }
}

/// A batch of at most [`Candidates::MAX`] candidates, as contiguous columns.
#[derive(Clone, Copy, Debug)]
pub struct Candidates<'a> {
    xs: &'a [f32],
    ys: &'a [f32],
    radii: &'a [f32],
    slots: &'a [u32],
}

impl<'a> Candidates<'a> {
    /// The most candidates in one batch.
    pub const MAX: usize = 512;

    /// The x of each candidate's centre.
    #[inline(always)]
    pub fn xs(self) -> &'a [f32] {
        &self.xs[..self.len()]
    }

    /// The y of each candidate's centre.
    #[inline(always)]
    pub fn ys(self) -> &'a [f32] {
        &self.ys[..self.len()]
    }

    /// Each candidate's radius.
    #[inline(always)]
    pub fn radii(self) -> &'a [f32] {
        &self.radii[..self.len()]
    }

    /// Each candidate's slot, to look up its key or a column of your own.
    #[inline(always)]
    pub fn slots(self) -> &'a [u32] {
        &self.slots[..self.len()]
    }

    /// The x, y and radius columns with [`LANES`](crate::LANES) arbitrary values after the last
    /// candidate, for a kernel that loads candidates eight at a time and masks off the excess.
    #[inline(always)]
    pub fn padded(self) -> [&'a [f32]; 3] {
        [self.xs, self.ys, self.radii]
    }

    #[inline(always)]
    pub(super) fn padded_slots(self) -> &'a [u32] {
        self.slots
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.slots.len() - LANES
    }
}
