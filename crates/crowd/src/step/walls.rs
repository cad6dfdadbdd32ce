//! Takes each agent from where it was toward where it would go, as far as the walls let it.
//!
//! One that is no wider than a tile, and moves less than its radius, can only touch the walls around the tile where it
//! ends. Those are done in lanes. Any other is swept.

use super::surroundings::{Ground, RUN, Surroundings};
use crate::map::{Frame, TileMap};
use crate::state::State;
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_core::math;
use clawfin_core::threads::{Split, Threads};
use glam::Vec2;

const GRAIN: usize = 2048;

/// The x and y to be corrected, velocities, lengths walked with their errors, starts and radii.
type Rows<'a> = (
    &'a mut [f32],
    &'a mut [f32],
    &'a mut [[f32; 2]],
    (&'a mut [f32], &'a mut [f32]),
    &'a [[f32; 2]],
    &'a [f32],
);

/// Returns the length of the longest move.
pub(super) fn run(state: &mut State) -> f32 {
    let (map, all) = (&state.map, state.agents.columns_mut());
    let threads = Threads::for_rows(all.x.len());
    let rows: Rows<'_> = (
        &mut all.x,
        &mut all.y,
        &mut all.velocity,
        (&mut all.walked, &mut all.walked_error),
        &all.previous,
        &all.radius,
    );
    let job = |mut rows: Rows<'_>| {
        let (mut ground, mut longest) = (Ground::EMPTY, 0.0);
        while rows.rows() > 0 {
            let len = rows.rows().min(RUN);
            let (run, rest) = rows.split(len);
            (longest, rows) = (
                math::max(longest, dispatch!(simd => finish_moves(simd, map, &mut ground, run))),
                rest,
            );
        }
        longest
    };
    threads.reduce(rows, GRAIN, &job, &math::max)
}

#[inline(always)]
fn finish_moves<S: Simd>(
    simd: S,
    map: &TileMap,
    ground: &mut Ground,
    (xs, ys, velocities, (walked, errors), starts, radii): Rows<'_>,
) -> f32 {
    let (has_walls, per_tile) = (ground.survey(simd, map, xs, ys), map.tile_size().recip());
    let mut longest = Floats::splat(simd, 0.0);
    for at in (0..xs.len()).step_by(LANES) {
        let live = Mask::from_bits(simd, u8::MAX >> LANES.saturating_sub(xs.len() - at));
        let (from, radius) = (Vectors::load(simd, &starts[at..]), Floats::load(simd, &radii[at..]));
        let to = Vectors::new(Floats::load(simd, &xs[at..]), Floats::load(simd, &ys[at..]));
        let (near, size, moved) =
            (ground.around(map, at, to), radius * per_tile, (to - from).length() * per_tile);
        let (mut end, mut normal) = (to, Vectors::splat(simd, [0.0; 2]));
        if has_walls {
            (end, normal) = push_out(map.frame, &near, to, size);
        }
        let is_easy = (size.le(0.5) & moved.lt(size * 0.9) & !near.is_in_wall())
            | (near.is_clear() & (moved + size).lt(0.99));
        let is_hard = live & (!is_easy | end.x.is_nan());
        if is_hard.any() {
            let (mut ends, mut normals) = (end.to_array(), normal.to_array());
            for lane in is_hard.lanes() {
                let row = at + lane;
                (ends[lane], normals[lane]) =
                    sweep(map, starts[row].into(), Vec2::new(xs[row], ys[row]), radii[row]);
            }
            (end, normal) = (Vectors::load(simd, &ends), Vectors::load(simd, &normals));
        }
        end.x.store(&mut xs[at..]);
        end.y.store(&mut ys[at..]);
        let velocity = Vectors::load(simd, &velocities[at..]);
        let into_wall = velocity.dot(normal);
        into_wall
            .lt(0.0)
            .select(velocity - normal * (into_wall / normal.length_squared()), velocity)
            .store(&mut velocities[at..]);
        let length = live.select::<Floats<S>>((end - from).length(), 0.0);
        longest = longest.at_least(length);
        let (before, more) =
            (Floats::load(simd, &walked[at..]), length + Floats::load(simd, &errors[at..]));
        let after = before + more;
        after.store(&mut walked[at..]);
        (more - (after - before)).store(&mut errors[at..]);
    }
    longest.to_array().into_iter().fold(0.0, math::max)
}

/// Where each agent ends, and the way that the walls push it. It is NaN for one whose centre is on a wall's corner.
#[inline(always)]
fn push_out<S: Simd>(
    frame: Frame,
    near: &Surroundings<S>,
    position: Vectors<S>,
    size: Floats<S>,
) -> (Vectors<S>, Vectors<S>) {
    let (low, within) = ((size + frame.skin).at_most(0.5), near.within);
    let high = 1.0 - low;
    let clamped = Vectors::new(
        within.x.clamp(
            near.has_wall_at([-1, 0]).select::<Floats<S>>(low, 0.0),
            near.has_wall_at([1, 0]).select::<Floats<S>>(high, 1.0),
        ),
        within.y.clamp(
            near.has_wall_at([0, -1]).select::<Floats<S>>(low, 0.0),
            near.has_wall_at([0, 1]).select::<Floats<S>>(high, 1.0),
        ),
    );
    let (to_corner, juts) = near.corner(clamped);
    let gap = to_corner.length();
    let freed = (juts & gap.lt(low)).select(clamped - to_corner * ((low - gap) / gap), clamped);
    // Less than the skin is only rounding, and an agent at rest must stay so.
    let is_free = (freed - within).length_squared().le(0.25 * frame.skin * frame.skin);
    let end = (near.tile + freed) * frame.tile_size + frame.origin.to_array();
    (is_free.select(position, end), is_free.select([0.0; 2], freed - within))
}

#[inline(never)]
fn sweep(map: &TileMap, from: Vec2, to: Vec2, radius: f32) -> ([f32; 2], [f32; 2]) {
    let (frame, wanted) = (map.frame, map.frame.to_tiles(to));
    let (end, normal) = map.slide(frame.to_tiles(from), wanted, frame.length_in_tiles(radius));
    let is_free = end.distance(wanted) <= 0.5 * f64::from(frame.skin);
    (if is_free { to } else { frame.to_point(end) }.into(), normal.as_vec2().into())
}
