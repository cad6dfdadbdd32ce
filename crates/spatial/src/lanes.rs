//! Eight items at a time, for the vector filters.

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

/// The items in eight neighbouring slots, one a lane.
pub(crate) struct ItemLanes<S: Simd> {
    pub(crate) slots: i32x8<S>,
    pub(crate) x: f32x8<S>,
    pub(crate) y: f32x8<S>,
    pub(crate) radius: f32x8<S>,
    min: [f32x8<S>; 2],
    max: [f32x8<S>; 2],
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
        let (x, y, radius) =
            (load(simd, self.xs, at), load(simd, self.ys, at), load(simd, self.radii, at));
        let slots = counting_from(simd, at);
        if centres_only {
            return ItemLanes { slots, x, y, radius, min: [x, y], max: [x, y] };
        }
        let half_width = load(simd, self.halves[0], at) * GROW;
        let half_height = load(simd, self.halves[1], at) * GROW;
        let (min, max) = ([x - half_width, y - half_height], [x + half_width, y + half_height]);
        ItemLanes { slots, x, y, radius, min, max }
    }
}

impl<S: Simd> ItemLanes<S> {
    /// The items in slots before `end`.
    #[inline(always)]
    pub(crate) fn before(&self, end: i32) -> mask32x8<S> {
        self.slots.simd_lt(i32x8::splat(self.x.simd, end))
    }

    /// The items whose box touches `area`. Vacant slots never do.
    #[inline(always)]
    pub(crate) fn touch(&self, area: &Rect) -> mask32x8<S> {
        let simd = self.x.simd;
        self.max[0].simd_ge(splat(simd, area.min[0]))
            & self.min[0].simd_le(splat(simd, area.max[0]))
            & self.max[1].simd_ge(splat(simd, area.min[1]))
            & self.min[1].simd_le(splat(simd, area.max[1]))
    }
}

impl Columns {
    /// Which of the eight items from slot `at` on are in any of `layers`.
    #[inline(always)]
    pub(crate) fn in_layers<S: Simd>(&self, simd: S, at: usize, layers: u32) -> mask32x8<S> {
        let own = match &self.layers {
            Some(column) => u32x8::from_slice(simd, &column[at..at + LANES]),
            None => u32x8::splat(simd, DEFAULT_LAYER),
        };
        !(own & layers).simd_eq(u32x8::splat(simd, 0))
    }
}
