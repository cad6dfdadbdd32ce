//! Moves a circle so that it slides along walls, and never passes one.
//!
//! A wall deflects a move only if the move would sink into it by more than a thin skin. So the seams
//! of a wall in pieces are not felt, and a corridor may be exactly as wide as the circle.

use super::mover::Mover;
use super::obstacles::{Obstacle, Obstacles};
use glam::DVec2;

/// What is left of a move after this many walls is dropped.
const DEFLECTIONS: usize = 8;
/// The skin as a share of the radius, before rounding is allowed for.
const SKIN: f64 = 1e-4;
/// The share of its move with which a circle goes round an immovable agent that it meets head-on.
const SIDESTEP: f64 = 0.25;

/// Where a circle that is bound from one place for another ends. It first leaves any walls that it
/// starts in.
pub(super) fn slide(
    obstacles: Obstacles<'_>,
    radius: f32,
    [from, to]: [DVec2; 2],
    carried_to: DVec2,
    near: &mut Vec<Obstacle>,
) -> DVec2 {
    let mut go = |extent: f64| {
        // Even a point keeps far enough from a wall that its rounding to `f32` cannot cross it.
        let rounding = f64::from(f32::EPSILON) * extent;
        let radius = f64::from(radius).max(4.0 * rounding);
        let mut mover = Mover { obstacles, radius, skin: SKIN * radius + 1.5 * rounding, near };
        let (freed, radius) = mover.free(carried_to);
        // A wall that shoves it the way that it was going does not add to its speed.
        let (stride, shove) = (to - from, freed - from);
        let way = shove.normalize_or_zero();
        mover.advance(freed, stride - way * stride.dot(way).max(0.0).min(shove.length()), radius)
    };
    let extent = |place: DVec2| place.abs().max_element() + f64::from(radius) + 1e-6;
    let end = go(extent(carried_to));
    if extent(end) > 2.0 * extent(carried_to) { go(extent(end)) } else { end }
}

impl Mover<'_> {
    /// `radius` is the part of the circle that is clear of walls at the start.
    fn advance(&mut self, mut at: DVec2, mut wish: DVec2, radius: f64) -> DVec2 {
        let (mut motion, mut last) = (wish, None::<Obstacle>);
        let inner = (radius - self.skin).max(0.5 * radius);
        for _ in 0..DEFLECTIONS {
            if motion == DVec2::ZERO {
                break;
            }
            let Some((time, hit)) = self.first_hit(at, motion, [inner, radius]) else {
                return at + motion;
            };
            (at, wish) = (at + motion * time, wish * (1.0 - time));
            let normal = hit.wall.gap(at).normal;
            let mut along = wish.dot(normal.perp());
            let min_sidestep = SIDESTEP * wish.length().min(radius);
            if hit.id.is_agent && along.abs() < min_sidestep && wish.dot(normal) < 0.0 {
                along = if along > 0.0 { min_sidestep } else { -min_sidestep };
            }
            motion = normal.perp() * along;
            let other = last.replace(hit).map(|last| last.wall.gap(at));
            if let Some(other) = other.filter(|other| {
                other.distance <= radius + self.skin && other.normal.dot(motion) < 0.0
            }) {
                // Between two walls, the one way on is down the middle. In a corner that is blocked too.
                let middle = (normal - other.normal).perp().normalize_or_zero();
                motion = middle * wish.dot(middle);
                let is_blocked = self.first_hit(at, motion, [inner, radius]).is_some();
                return if is_blocked { at } else { at + motion };
            }
        }
        at
    }

    /// Of the walls that would come within the `inner` radius, the first that the circle touches.
    fn first_hit(
        &mut self,
        from: DVec2,
        motion: DVec2,
        [inner, radius]: [f64; 2],
    ) -> Option<(f64, Obstacle)> {
        self.obstacles.near([from, from + motion], radius, self.near);
        let hits = self.near.iter().filter_map(|&obstacle| {
            obstacle.wall.time_of_impact(from, motion, inner)?;
            let time = obstacle.wall.time_of_impact(from, motion, radius)?;
            // At a seam, the piece that it is deeper in gives the true normal.
            Some(((time, obstacle.wall.gap(from + motion * time).distance), obstacle))
        });
        let first = hits.reduce(|first, next| if next.0 < first.0 { next } else { first });
        first.map(|((time, _), obstacle)| (time, obstacle))
    }
}
