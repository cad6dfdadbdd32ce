//! Chooses the cells of a grid from its items, and maps places to them.
//!
//! A cell holds about two items, and eight in a row fill a roughly square patch, which is the cheapest shape to search
//! around at any radius. Bounds come from a trimmed sample, so strays cannot stretch the cells. If most items turn out
//! to be in crowded cells, the grid counts again with four times as many.

use super::sample::trimmed_span;
use crate::Rect;
use crate::broadphase::Strip;
use crate::limits::GROW;
use clawfin_simd::*;
use std::ops::Range;

/// How finely a level is divided.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// The items in a cell, were they spread evenly.
    items: f64,
    /// A cell's height over its width.
    aspect: f64,
}

impl Grain {
    /// Eight items in a row fill a roughly square patch, which is the cheapest shape to search
    /// around, whatever the reach.
    pub(super) const EVEN: Self = Self { items: 2.0, aspect: 2.0 };
    /// For items in many crowds. Any finer, and the empty cells cost more than the full ones save.
    pub(super) const CROWDED: Self = Self { items: 0.5, aspect: 4.0 };
}

/// Keeps a cell's number exact in an `f32`, and a row within cache.
const MAX_PER_SIDE: f64 = (1 << 22) as f64;
/// Adding this leaves the nearest whole number in a float's low bits: cheaper than a cast.
const ROUNDER: f32 = (1 << 23) as f32;

/// A lattice of cells. The outermost ones also hold whatever lies beyond them.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    /// Around every centre.
    bounds: Rect,
    /// Around every centre too, if they lie along a slanted line.
    strip: Option<Strip>,
    /// The middle of the first cell.
    origin: [f32; 2],
    per_unit: [f32; 2],
    /// Of one cell.
    size: [f64; 2],
    /// The last column and the last row.
    last: [f32; 2],
    counts: [u32; 2],
}

impl Default for Cells {
    fn default() -> Self {
        Self::single(Rect::EMPTY)
    }
}

impl Cells {
    pub(super) fn single(bounds: Rect) -> Self {
        Self {
            bounds,
            strip: None,
            origin: [0.0; 2],
            per_unit: [0.0; 2],
            size: [0.0; 2],
            last: [0.0; 2],
            counts: [1; 2],
        }
    }

    /// Cells for items with these centres, which `bounds` and `strip` hold.
    pub(super) fn fit(
        centres: [&[f32]; 2],
        bounds: Rect,
        strip: Option<Strip>,
        grain: Grain,
    ) -> Self {
        let shorter = usize::from(bounds.size()[1] <= bounds.size()[0]);
        let spans = [0, 1].map(|axis| match strip {
            Some(_) if axis == shorter => [bounds.min[axis]; 2],
            _ => trimmed_span(centres[axis], [bounds.min[axis], bounds.max[axis]]),
        });
        let [width, height] = spans.map(|[low, high]| f64::from(high - low));
        let budget = (centres[0].len() as f64 / grain.items).max(1.0);
        let max_per_side = budget.min(MAX_PER_SIDE);
        let rows = if height > 0.0 {
            (budget * height / (width * grain.aspect)).sqrt().clamp(1.0, max_per_side)
        } else {
            1.0
        };
        let columns =
            if width > 0.0 { (budget / rows.floor()).clamp(1.0, max_per_side) } else { 1.0 };
        let counts = [columns as u32, rows as u32];
        // The cap keeps a span of next to nothing from making the scale infinite.
        let per_unit = |count: u32, span: f64| (f64::from(count) / span).min(1e20) as f32;
        let per_unit = [per_unit(counts[0], width), per_unit(counts[1], height)];
        Self {
            bounds,
            strip,
            origin: [0, 1].map(|axis| {
                spans[axis][0] + (spans[axis][1] - spans[axis][0]) / (2 * counts[axis]) as f32
            }),
            per_unit,
            size: per_unit.map(|scale| 1.0 / f64::from(scale)),
            last: counts.map(|count| (count - 1) as f32),
            counts,
        }
    }

    #[inline(always)]
    pub(super) fn columns(&self) -> usize {
        self.counts[0] as usize
    }

    pub(super) fn len(&self) -> usize {
        self.columns() * self.counts[1] as usize
    }

    /// Visits the bounds, then each row and each cell that `area` touches, as deep as `visit` asks.
    pub(super) fn regions(&self, area: &Rect, visit: &mut dyn FnMut(Rect, u32) -> bool) {
        let Some([columns, rows]) = self.under(area).filter(|_| visit(self.bounds, 0)) else {
            return;
        };
        let edge = |axis: usize, nth: usize| match nth {
            0 => self.bounds.min[axis],
            _ if nth == self.counts[axis] as usize => self.bounds.max[axis],
            _ => self.origin[axis] + ((nth as f64 - 0.5) * self.size[axis]) as f32,
        };
        let span = |columns: Range<usize>, row: usize| {
            Rect::new(
                [edge(0, columns.start), edge(1, row)],
                [edge(0, columns.end), edge(1, row + 1)],
            )
        };
        for row in rows {
            if visit(span(0..self.columns(), row), 1) {
                columns.clone().for_each(|column| _ = visit(span(column..column + 1, row), 2));
            }
        }
    }

    /// The longer side of a cell.
    pub(super) fn side(&self) -> f32 {
        self.size[0].max(self.size[1]) as f32
    }

    /// The columns and rows whose items may have their centre in `area`.
    #[inline(always)]
    pub(super) fn under(&self, area: &Rect) -> Option<[Range<usize>; 2]> {
        let [left, top, right, bottom] = self.of_corners(area);
        area.touches(&self.bounds).then_some([left..right + 1, top..bottom + 1])
    }

    /// Like [`under`](Self::under), for eight boxes that are each widened by `margin`. Both they and the answer are left,
    /// top, right and bottom. A box that misses has no rows.
    #[inline(always)]
    pub(super) fn under_each<S: Simd>(
        &self,
        [left, top, right, bottom]: [f32x8<S>; 4],
        margin: f32,
    ) -> [i32x8<S>; 4] {
        #[inline(always)]
        fn pad<S: Simd>(side: f32x8<S>, margin: f32) -> f32x8<S> {
            (side.abs() + margin) * (GROW - 1.0) + margin
        }
        // For an empty box these are NaN, which touches nothing.
        let [left, top] = [left - pad(left, margin), top - pad(top, margin)];
        let [right, bottom] = [right + pad(right, margin), bottom + pad(bottom, margin)];
        let (simd, Rect { min, max }) = (left.simd, self.bounds);
        let touches = left.simd_le(max[0])
            & top.simd_le(max[1])
            & right.simd_ge(min[0])
            & bottom.simd_ge(min[1]);
        let kept = touches.to_vector();
        [
            self.along(simd, 0, left) & kept,
            self.along(simd, 1, top) & kept,
            (self.along(simd, 0, right) + 1) & kept,
            (self.along(simd, 1, bottom) + 1) & kept,
        ]
    }

    #[inline(always)]
    fn of_corners(&self, area: &Rect) -> [usize; 4] {
        let edges = [area.min[0], area.min[1], area.max[0], area.max[1]];
        std::array::from_fn(|nth| {
            let cell = (edges[nth] - self.origin[nth % 2]) * self.per_unit[nth % 2];
            let cell = if cell > 0.0 { cell } else { 0.0 };
            let cell = if cell < self.last[nth % 2] { cell } else { self.last[nth % 2] };
            ((cell + ROUNDER).to_bits() - ROUNDER.to_bits()) as usize
        })
    }

    #[inline(always)]
    pub(super) fn bounds(&self) -> Rect {
        self.bounds
    }

    #[inline(always)]
    pub(super) fn strip(&self) -> Option<Strip> {
        self.strip
    }

    /// Stretches the bounds to a new centre, and returns its column and row. A strip is not stretched.
    pub(super) fn admit(&mut self, centre: [f32; 2]) -> Option<[usize; 2]> {
        if self.strip.is_some_and(|strip| strip.gap_to(centre.map(f64::from)) > 0.0) {
            return None;
        }
        self.bounds = self.bounds.union(&Rect::new(centre, centre));
        Some(self.nearest_to(centre))
    }

    /// The least and greatest y within `margin` of a centre in `row`, with room for rounding.
    #[inline(always)]
    pub(super) fn row_span(&self, row: usize, margin: f32) -> [f64; 2] {
        let (origin, height) = (f64::from(self.origin[1]), self.size[1]);
        let (offset, last_row) = (row as f64 * height, self.counts[1] as usize - 1);
        let reach = height * 0.5 + f64::from(margin) + (offset + height + origin.abs()) * 1e-6;
        let low = if row == 0 { -1e30 } else { origin + offset - reach };
        [low, if row == last_row { 1e30 } else { origin + offset + reach }]
    }

    /// The cell nearest to `point`, and the columns and rows of a few around it. `None` if there is
    /// only one cell, which says nothing of how its items are spread.
    #[inline(always)]
    pub(super) fn patch_around(&self, point: [f32; 2]) -> Option<([usize; 2], [Range<usize>; 2])> {
        let [column, row] = self.nearest_to(point);
        let around = |at: usize, reach: usize, count: u32| {
            at.saturating_sub(reach)..(at + reach + 1).min(count as usize)
        };
        (self.len() > 1).then(|| {
            ([column, row], [around(column, 2, self.counts[0]), around(row, 1, self.counts[1])])
        })
    }

    /// The radius that covers `share` of a patch of so many columns and rows.
    #[inline(always)]
    pub(super) fn radius_holding(&self, patch: [usize; 2], share: f32) -> f32 {
        let [width, height] = [0, 1].map(|axis| patch[axis] as f32 * self.size[axis] as f32);
        let in_plane = (width * height * share * std::f32::consts::FRAC_1_PI).sqrt();
        let slant =
            self.strip.map_or(1.0, |Strip { normal: [a, b], .. }| a.abs().max(b.abs()) as f32);
        match self.counts {
            [1, _] => in_plane.max(height * share * 0.5 / slant),
            [_, 1] => in_plane.max(width * share * 0.5 / slant),
            _ => in_plane,
        }
    }

    /// Whether `point` is within a cell's length of the lattice, leaving strays aside.
    #[inline(always)]
    pub(super) fn is_near(&self, point: [f32; 2]) -> bool {
        let within = |axis: usize| {
            let (offset, span) =
                (point[axis] - self.origin[axis], self.last[axis] * self.size[axis] as f32);
            (-2.0 * self.side()..=span + 2.0 * self.side()).contains(&offset)
        };
        match self.strip {
            Some(strip) => {
                let gap = strip.gap_to(point.map(f64::from)) as f32;
                within(usize::from(self.counts[0] == 1)) && gap <= 2.0 * self.side()
            }
            None => self.len() == 1 || (within(0) && within(1)),
        }
    }

    /// The column and row nearest to `point`.
    #[inline(always)]
    pub(super) fn nearest_to(&self, point: [f32; 2]) -> [usize; 2] {
        let [column, row, ..] = self.of_corners(&Rect::new(point, point));
        [column, row]
    }

    pub(super) fn rows(&self) -> usize {
        self.counts[1] as usize
    }

    /// The cells of eight centres, by the same arithmetic as [`under`](Self::under).
    #[inline(always)]
    pub(super) fn of<S: Simd>(&self, simd: S, x: f32x8<S>, y: f32x8<S>) -> i32x8<S> {
        let (column, row) = (self.along(simd, 0, x), self.along(simd, 1, y));
        // A backward row counts down from the start of the next.
        let is_backward = row & 1;
        (row + is_backward) * self.counts[0] as i32 + (column ^ -is_backward)
    }

    #[inline(always)]
    fn along<S: Simd>(&self, simd: S, axis: usize, values: f32x8<S>) -> i32x8<S> {
        let cells = (values - self.origin[axis]) * self.per_unit[axis];
        let cells = fast_min(fast_max(cells, splat(simd, 0.0)), splat(simd, self.last[axis]));
        (cells + ROUNDER).bitcast::<i32x8<S>>() - ROUNDER.to_bits() as i32
    }
}
