//! Candidates, packed into contiguous columns.

use crate::lanes::ItemLanes;
use clawfin_simd::*;
use std::ops::Range;

/// Vector code may read or write this far past the last candidate.
pub(super) const PADDING: usize = 3 * native::MAX_WIDTH;

/// Room for `N` candidates, less the [`PADDING`].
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
        items: &ItemLanes<S>,
        keep: S::mask32s,
    ) -> usize {
        native::pack(items.x, keep, &mut self.xs, len);
        native::pack(items.y, keep, &mut self.ys, len);
        native::pack(items.radius, keep, &mut self.radii, len);
        native::pack(items.slots.cast_unsigned(), keep, &mut self.slots, len);
        len + native::count::<S>(keep)
    }

    #[inline(always)]
    pub(super) fn near(&self, span: Range<usize>) -> Candidates<'_> {
        let padded = span.start..span.end + PADDING;
        let (xs, ys, radii) =
            (&self.xs[padded.clone()], &self.ys[padded.clone()], &self.radii[padded.clone()]);
        Candidates { xs, ys, radii, slots: &self.slots[padded] }
    }
}

/// Several batches of candidates, joined into one.
#[derive(Default)]
pub(super) struct Overflow {
    columns: [Vec<f32>; 3],
    slots: Vec<u32>,
}

impl Overflow {
    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.columns.iter_mut().for_each(Vec::clear);
        self.slots.clear();
    }

    pub(super) fn extend(&mut self, near: Candidates<'_>) {
        for (column, more) in self.columns.iter_mut().zip([near.xs(), near.ys(), near.radii()]) {
            column.extend_from_slice(more);
        }
        self.slots.extend_from_slice(near.slots());
    }

    /// Pads the columns, and lends them out.
    pub(super) fn finish(&mut self) -> Candidates<'_> {
        self.columns.iter_mut().for_each(|column| column.extend([0.0; PADDING]));
        self.slots.extend([0; PADDING]);
        let [xs, ys, radii] = &self.columns;
        Candidates { xs, ys, radii, slots: &self.slots }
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
        self.fully_padded().map(|column| &column[..self.len() + LANES])
    }

    /// The same with all their [`PADDING`].
    #[inline(always)]
    pub(super) fn fully_padded(self) -> [&'a [f32]; 3] {
        [self.xs, self.ys, self.radii]
    }

    /// The centre, radius and slot of one candidate.
    #[inline(always)]
    pub(super) fn get(self, nth: usize) -> ([f32; 2], f32, u32) {
        ([self.xs[nth], self.ys[nth]], self.radii[nth], self.slots[nth])
    }

    /// The same, where the compiler can see that the columns have one length, and so checks bounds once.
    #[inline(always)]
    pub(super) fn of_one_length(self) -> Self {
        let len = self.slots.len();
        Self {
            xs: &self.xs[..len],
            ys: &self.ys[..len],
            radii: &self.radii[..len],
            slots: self.slots,
        }
    }

    #[inline(always)]
    pub(super) fn padded_slots(self) -> &'a [u32] {
        self.slots
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.slots.len() - PADDING
    }
}
