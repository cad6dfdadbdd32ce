//! Finds out whether items lie along a slanted line, as on a road or a front. Most cells of a lattice around them would
//! be empty, and the rest overfull.

use super::sample::trimmed_span;
use crate::Rect;
use crate::broadphase::Strip;
use clawfin_simd::*;

/// A strip may be as thick as this many items are long. In a thicker one, a single row of cells would make blocks too tall.
const MAX_THICKNESS: f32 = 128.0;

/// The strip along a diagonal of `bounds` that holds all the `centres`, if it is thin.
pub(super) fn thin_strip(centres: [&[f32]; 2], bounds: Rect) -> Option<Strip> {
    let ([width, height], count) = (bounds.size(), centres[0].len());
    let length = f64::from(width).hypot(height.into()) as f32;
    let thickest = length * MAX_THICKNESS / count as f32;
    let limit = thickest.min(width.min(height) / 4.0);
    // For the rounding of the offsets.
    let slack = (width + height) * (8.0 * f32::EPSILON);
    [width, -width].into_iter().filter(|_| limit > slack.max(1e-15)).find_map(|run| {
        let normal = [-height / length, run / length];
        let span_of = |step: usize| {
            let [low, high] = dispatch!(simd => span(simd, centres, step, bounds.min, normal));
            Some([low - slack, high + slack]).filter(|[low, high]| high - low < limit)
        };
        // A few items are enough to turn down nearly any scene.
        let span = span_of(LANES.max(count / 4)).and_then(|_| span_of(LANES))?.map(f64::from);
        // A crowd and one far stray lie on a line too, but fill next to none of its length.
        let axis = usize::from(height > width);
        let [from, to] = trimmed_span(centres[axis], [bounds.min[axis], bounds.max[axis]]);
        let is_thin = ((span[1] - span[0]) as f32) < thickest * ((to - from) / width.max(height));
        is_thin.then(|| Strip {
            anchor: bounds.min.map(f64::from),
            normal: normal.map(f64::from),
            span,
        })
    })
}

/// The least and the greatest offset from `anchor` along `normal`, of eight centres in every `step`.
#[inline(always)]
fn span<S: Simd>(
    simd: S,
    [xs, ys]: [&[f32]; 2],
    step: usize,
    anchor: [f32; 2],
    normal: [f32; 2],
) -> [f32; 2] {
    let (mut low, mut high) = (splat(simd, f32::INFINITY), splat(simd, f32::NEG_INFINITY));
    for row in (0..xs.len()).step_by(step) {
        let (x, y) = (load_repeating(simd, xs, row), load_repeating(simd, ys, row));
        let offset = (x - anchor[0]) * normal[0] + (y - anchor[1]) * normal[1];
        (low, high) = (fast_min(low, offset), fast_max(high, offset));
    }
    [low.reduce_min(), high.reduce_max()]
}
