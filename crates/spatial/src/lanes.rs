//! A register's width of items at a time, for the vector filters.

use crate::Rect;
use crate::columns::Columns;
use crate::items::DEFAULT_LAYER;
use crate::limits::GROW;
use clawfin_simd::*;

/// The padded columns, cut to one length so that one bounds check serves them all.
#[derive(Clone, Copy)]
pub(crate) struct PaddedColumns<'a> {
    xs: &'a [f32],
    ys: &'a [f32],
    radii: &'a [f32],
    halves: [&'a [f32]; 2],
}

/// The items in neighbouring slots, one a lane.
pub(crate) struct ItemLanes<S: Simd> {
    pub(crate) slots: S::i32s,
    pub(crate) x: S::f32s,
    pub(crate) y: S::f32s,
    pub(crate) radius: S::f32s,
    min: [S::f32s; 2],
    max: [S::f32s; 2],
}

impl<'a> PaddedColumns<'a> {
    #[inline(always)]
    pub(crate) fn of(columns: &'a Columns) -> Self {
        let (len, [widths, heights]) = (columns.xs.len(), columns.halves());
        let halves = [&widths[..len], &heights[..len]];
        Self { xs: &columns.xs, ys: &columns.ys[..len], radii: &columns.radii[..len], halves }
    }

    /// The items from slot `at` on. With `centres_only`, their boxes shrink to points.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, at: usize, centres_only: bool) -> ItemLanes<S> {
        let (x, y, radius) = (
            native::load(simd, self.xs, at),
            native::load(simd, self.ys, at),
            native::load(simd, self.radii, at),
        );
        let slots = native::counting_from(simd, at);
        if centres_only {
            return ItemLanes { slots, x, y, radius, min: [x, y], max: [x, y] };
        }
        let half_width = native::load(simd, self.halves[0], at) * GROW;
        let half_height = native::load(simd, self.halves[1], at) * GROW;
        let (min, max) = ([x - half_width, y - half_height], [x + half_width, y + half_height]);
        ItemLanes { slots, x, y, radius, min, max }
    }
}

impl<S: Simd> ItemLanes<S> {
    /// The items in slots before `end`.
    #[inline(always)]
    pub(crate) fn before(&self, end: i32) -> S::mask32s {
        self.slots.simd_lt(end)
    }

    /// The items whose box touches `area`. Vacant slots never do.
    #[inline(always)]
    pub(crate) fn touch(&self, area: &Rect) -> S::mask32s {
        self.max[0].simd_ge(area.min[0])
            & self.min[0].simd_le(area.max[0])
            & self.max[1].simd_ge(area.min[1])
            & self.min[1].simd_le(area.max[1])
    }
}

impl Columns {
    /// Which of the items from slot `at` on, one for each lane of `V`, are in any of `layers`.
    #[inline(always)]
    pub(crate) fn in_layers<S: Simd, V: SimdInt<S, Element = u32>>(
        &self,
        simd: S,
        at: usize,
        layers: u32,
    ) -> V::Mask {
        let own = match &self.layers {
            Some(column) => V::from_slice(simd, &column[at..at + V::LEN]),
            None => V::splat(simd, DEFAULT_LAYER),
        };
        (own & layers).simd_ne(0)
    }
}
