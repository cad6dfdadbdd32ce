//! Phase 2: every fish swims along its heading, and stays inside the walls.

use crate::Settings;
use crate::decide::Headings;
use clawfin_internal::dispatch;
use clawfin_internal::parallel::{STREAM_GRAIN, Threads};
use clawfin_internal::simd::*;
use clawfin_physics::Bodies;

pub(crate) fn swim(fish: &mut Bodies, headings: &[Headings], settings: &Settings) {
    let [xs, ys, radii] = fish.columns_mut();
    let rows = (0..xs.len(), (xs, ys));
    Threads::for_bodies(radii.len()).for_each(rows, STREAM_GRAIN, |(rows, (xs, ys))| {
        let (headings, radii) = (&headings[rows.start / LANES..], &radii[rows]);
        dispatch!(simd => swim_rows(simd, [xs, ys], radii, headings, settings));
    });
}

#[inline(always)]
fn swim_rows<S: Simd>(
    simd: S,
    mut positions: [&mut [f32]; 2],
    radii: &[f32],
    headings: &[Headings],
    Settings { rules, bounds, .. }: &Settings,
) {
    let centre = bounds.centre();
    for (row, heading) in (0..radii.len()).step_by(LANES).zip(headings) {
        let radius = load_repeating(simd, radii, row);
        let speed = at_least(
            splat(simd, rules.top_speed) / (radius * rules.drag + 1.0),
            splat(simd, rules.min_speed),
        );
        for (axis, column) in positions.iter_mut().enumerate() {
            let moved = load_repeating(simd, column, row) + load(simd, &heading[axis], 0) * speed;
            let (low, high) = (radius + bounds.min[axis], splat(simd, bounds.max[axis]) - radius);
            let inside = at_least(at_most(moved, high), low);
            store_up_to(
                &mut column[row..],
                low.simd_le(high).select(inside, splat(simd, centre[axis])).to_array(),
            );
        }
    }
}
