//! Candidates, packed into contiguous columns.

use crate::lanes::ItemLanes;
use crate::loads::MAX_SLOTS_A_BLOCK;
use crate::scope::Scope;
use clawfin_simd::*;
use std::ops::Range;

/// Vector code may read or write this far past the last candidate.
pub(super) const PADDING: usize = u64::BITS as usize;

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

    /// Gives the first `len` candidates the slots that they have in the owner of `scope`.
    #[inline(always)]
    pub(super) fn translate(&mut self, len: usize, scope: &Scope<'_>) {
        scope.translate(&mut self.slots[..len]);
    }

    #[inline(always)]
    pub(super) fn near(&self, span: Range<usize>) -> Candidates<'_> {
        let Self { xs, ys, radii, slots } = self;
        Candidates { xs, ys, radii, slots }.part(span)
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
    pub const MAX: usize = MAX_SLOTS_A_BLOCK;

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
        [self.xs, self.ys, self.radii].map(|column| &column[..self.len() + LANES])
    }

    #[inline(always)]
    pub(super) fn part(self, span: Range<usize>) -> Self {
        let (Self { xs, ys, radii, slots }, padded) =
            (self.of_one_length(), span.start..span.end + PADDING);
        let (xs, ys, radii) = (&xs[padded.clone()], &ys[padded.clone()], &radii[padded.clone()]);
        Self { xs, ys, radii, slots: &slots[padded] }
    }

    /// The candidates from `first` on.
    #[inline(always)]
    pub(super) fn window(self, first: usize) -> Window<'a> {
        #[inline(always)]
        fn cut<T>(column: &[T], first: usize) -> &[T; PADDING] {
            column[first..].first_chunk().expect("the columns are padded")
        }
        let Self { xs, ys, radii, slots } = self;
        let (xs, ys, radii) = (cut(xs, first), cut(ys, first), cut(radii, first));
        Window { xs, ys, radii, slots: cut(slots, first) }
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

    /// The slots, with the same arbitrary values after them as [`padded`](Self::padded) has.
    #[inline(always)]
    pub fn padded_slots(self) -> &'a [u32] {
        &self.slots[..self.len() + LANES]
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.slots.len() - PADDING
    }
}

/// Some candidates and what follows them, one for each bit of a `u64`, so that no bounds need checking.
#[derive(Clone, Copy)]
pub(super) struct Window<'a> {
    pub(super) xs: &'a [f32; PADDING],
    pub(super) ys: &'a [f32; PADDING],
    pub(super) radii: &'a [f32; PADDING],
    pub(super) slots: &'a [u32; PADDING],
}
