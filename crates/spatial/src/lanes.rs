//! A register's width of items at a time, for the vector filters.

use crate::columns::Columns;
use crate::items::DEFAULT_LAYER;
use crate::limits::GROW;
use crate::{Rect, Wrap};
use clawfin_core::lanes::Vectors;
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

/// A box to test items against, which may cross the seam of a world that wraps.
#[derive(Clone, Copy)]
pub(crate) struct Area<'a> {
    pub(crate) rect: Rect,
    pub(crate) seam: Option<&'a Wrap>,
}

impl<'a> Area<'a> {
    #[inline(always)]
    pub(crate) fn new(rect: Rect, seam: Option<&'a Wrap>) -> Self {
        Self { rect: seam.map_or(rect, |wrap| wrap.padded(&rect)), seam }
    }

    /// What to ask the index for, to be offered every item that [reaches](ItemLanes::reach) this.
    #[inline(always)]
    pub(crate) fn to_ask(self) -> Rect {
        Self::new(self.rect, self.seam).rect
    }
}

impl<'a> PaddedColumns<'a> {
    #[inline(always)]
    pub(crate) fn of(columns: &'a Columns) -> Self {
        let (len, [widths, heights]) = (columns.xs.len(), columns.halves());
        let halves = [&widths[..len], &heights[..len]];
        Self { xs: &columns.xs, ys: &columns.ys[..len], radii: &columns.radii[..len], halves }
    }

    /// Half the width and half the height of the items from slot `at` on.
    #[inline(always)]
    pub(crate) fn halves<S: Simd>(&self, simd: S, at: usize) -> [S::f32s; 2] {
        [native::load(simd, self.halves[0], at), native::load(simd, self.halves[1], at)]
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

    /// Like [`touch`](Self::touch), for the image of each item that is nearest to `area`.
    #[inline(always)]
    pub(crate) fn reach(&self, Area { rect, seam }: &Area<'_>) -> S::mask32s {
        let Some(wrap) = seam else { return self.touch(rect) };
        let [x, y] = rect.centre();
        let (dx, dy) =
            (wrap.laps(0, self.x - x) * wrap.period[0], wrap.laps(1, self.y - y) * wrap.period[1]);
        let (min, max) =
            ([self.min[0] - dx, self.min[1] - dy], [self.max[0] - dx, self.max[1] - dy]);
        Self { min, max, ..*self }.touch(rect)
    }

    /// From `point` to each centre.
    #[inline(always)]
    pub(crate) fn offsets_from(&self, [x, y]: [f32; 2], seam: Option<&Wrap>) -> [S::f32s; 2] {
        match seam {
            Some(wrap) => wrap.fold([self.x - x, self.y - y]),
            None => [self.x - x, self.y - y],
        }
    }
}

impl Columns {
    /// `offsets`, taken the shortest way if the world wraps.
    #[inline(always)]
    pub(crate) fn shortest<S: Simd>(&self, offsets: Vectors<S>) -> Vectors<S> {
        match &self.wrap {
            Some(wrap) => {
                unlikely();
                wrap.shortest(offsets)
            }
            None => offsets,
        }
    }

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
