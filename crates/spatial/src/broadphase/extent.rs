//! How far some items spread.

use crate::Rect;
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::*;
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    /// Around the centres.
    pub(crate) bounds: Rect,
    /// The largest half size.
    pub(crate) largest: f32,
    /// Whether no number is NaN, and no half size negative. If not, the rest means nothing.
    pub(crate) is_sound: bool,
}

impl Extent {
    /// Of boxes with these centres and half sizes, in columns of one length. Points have no half sizes.
    pub(crate) fn of(centres: [&[f32]; 2], halves: Option<[&[f32]; 2]>) -> Self {
        let job =
            |rows: Range<usize>| dispatch!(simd => Self::of_rows(simd, centres, halves, rows));
        let merge = |a: Self, b: Self| Self {
            bounds: a.bounds.union(&b.bounds),
            largest: a.largest.max(b.largest),
            is_sound: a.is_sound & b.is_sound,
        };
        let len = centres[0].len();
        Threads::for_rows(len).reduce(0..len, 4 * STREAM_GRAIN, &job, &merge)
    }

    #[inline(always)]
    fn of_rows<S: Simd>(
        simd: S,
        [xs, ys]: [&[f32]; 2],
        halves: Option<[&[f32]; 2]>,
        rows: Range<usize>,
    ) -> Self {
        let (mut min, mut max) =
            ([splat(simd, f32::INFINITY); 2], [splat(simd, f32::NEG_INFINITY); 2]);
        let (mut largest, mut is_sound) = (splat(simd, 0.0), mask32x8::splat(simd, true));
        let (ys, halves) =
            (&ys[..xs.len()], halves.map(|halves| halves.map(|half| &half[..xs.len()])));
        for row in rows.step_by(LANES) {
            let (x, y) = (load_repeating(simd, xs, row), load_repeating(simd, ys, row));
            min = [fast_min(min[0], x), fast_min(min[1], y)];
            max = [fast_max(max[0], x), fast_max(max[1], y)];
            is_sound &= x.simd_eq(x) & y.simd_eq(y);
            if let Some([widths, heights]) = halves {
                let (width, height) =
                    (load_repeating(simd, widths, row), load_repeating(simd, heights, row));
                largest = fast_max(largest, fast_max(width, height));
                is_sound &= width.simd_ge(0.0) & height.simd_ge(0.0);
            }
        }
        let bounds = Rect {
            min: [min[0].reduce_min(), min[1].reduce_min()],
            max: [max[0].reduce_max(), max[1].reduce_max()],
        };
        Self { bounds, largest: largest.reduce_max(), is_sound: is_sound.all_true() }
    }
}
