//! Takes each agent from where it was toward where it would go, as far as the walls let it.
//!
//! One that is no wider than a tile, and moves less than its radius, can only touch the walls around the tile where it
//! ends. Those are done in lanes. Any other is swept.

use super::surroundings::Surroundings;
use crate::map::TileMap;
use crate::state::State;
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_core::math;
use clawfin_core::threads::Threads;
use glam::Vec2;

const GRAIN: usize = 2048;

/// Returns the length of the longest move.
pub(super) fn run(state: &mut State) -> f32 {
    let (map, all) = (&state.map, state.agents.columns_mut());
    let threads = Threads::for_rows(all.x.len());
    let rows = (
        &mut all.x[..],
        &mut all.y[..],
        &mut all.velocity[..],
        &mut all.walked[..],
        &all.previous[..],
        &all.radius[..],
    );
    threads.reduce(rows, GRAIN, &|(xs, ys, velocities, walked, previous, radii)| {
        dispatch!(simd => {
            let mut longest = Floats::splat(simd, 0.0);
            for at in (0..xs.len()).step_by(LANES) {
                let live = Mask::from_bits(simd, u8::MAX >> LANES.saturating_sub(xs.len() - at));
                let from = Vectors::load(simd, &previous[at..]);
                let to = Vectors::new(Floats::load(simd, &xs[at..]), Floats::load(simd, &ys[at..]));
                let (end, normal) = resolve(map, [from, to], Floats::load(simd, &radii[at..]), live);
                end.x.store(&mut xs[at..]);
                end.y.store(&mut ys[at..]);
                let velocity = Vectors::load(simd, &velocities[at..]);
                let into_wall = velocity.dot(normal);
                into_wall.lt(0.0).select(velocity - normal * into_wall, velocity).store(&mut velocities[at..]);
                let length = (end - from).length();
                longest = longest.max(length);
                walked[at..].iter_mut().zip(length.to_array()).for_each(|(sum, one)| *sum += f64::from(one));
            }
            longest.to_array().into_iter().fold(0.0, math::max)
        })
    }, &math::max)
}

/// Where each agent ends, and the normal of the walls that it meets, or zero.
#[inline(always)]
fn resolve<S: Simd>(
    map: &TileMap,
    [from, to]: [Vectors<S>; 2],
    radius: Floats<S>,
    live: Mask<S>,
) -> (Vectors<S>, Vectors<S>) {
    let (frame, simd) = (map.frame, radius.simd());
    let (per_tile, zero) = (frame.tile_size.recip(), Vectors::splat(simd, [0.0; 2]));
    let (size, moved) = (radius * per_tile, (to - from).length() * per_tile);
    let (mut end, mut normal, mut is_easy) = (to, zero, size.le(0.5));
    let is_short = moved.lt(size * 0.9);
    if let Some(near) = Surroundings::of(map, to) {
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
        let touches = juts & gap.lt(low);
        let freed = touches.select(clamped - to_corner * ((low - gap) / gap), clamped);
        let push = freed - within;
        // Less than the skin is only rounding, and an agent at rest must stay so.
        let is_pushed = push.length_squared().gt(0.25 * frame.skin * frame.skin);
        end = is_pushed.select((near.tile + freed) * frame.tile_size + frame.origin.to_array(), to);
        normal = is_pushed.select(push.normalize_or_zero(), zero);
        is_easy &= !near.is_in_wall()
            & !(touches & gap.lt(0.05 * low))
            & (is_short | (near.is_clear() & (moved + size).lt(0.99)));
    } else {
        is_easy &= is_short | (moved + size).lt(0.99);
    }
    let is_hard = live & !is_easy;
    if is_hard.any() {
        let (mut ends, mut normals) = (end.to_array(), normal.to_array());
        let (from, to, radii) = (from.to_array(), to.to_array(), radius.to_array());
        for lane in is_hard.lanes() {
            (ends[lane], normals[lane]) =
                sweep(map, from[lane].into(), to[lane].into(), radii[lane]);
        }
        (end, normal) = (Vectors::load(simd, &ends), Vectors::load(simd, &normals));
    }
    (live.select(end, from), normal)
}

#[inline(never)]
fn sweep(map: &TileMap, from: Vec2, to: Vec2, radius: f32) -> ([f32; 2], [f32; 2]) {
    let (frame, wanted) = (map.frame, map.frame.to_tiles(to));
    let (end, normal) = map.slide(frame.to_tiles(from), wanted, frame.length_in_tiles(radius));
    let is_free = end.distance(wanted) <= 0.5 * f64::from(frame.skin);
    (if is_free { to } else { frame.to_point(end) }.into(), normal.as_vec2().into())
}
