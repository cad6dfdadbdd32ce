//! The time of impact of two moving shapes, by conservative advancement.

use crate::world::gap::{Gap, rounding};
use crate::world::vector::rotation;
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::{DVec2, Vec2};
use std::ops::ControlFlow;

/// Shapes have met when they are within this share of the second's radius.
const TOLERANCE: f32 = 1e-4;
/// The bound on how fast turning closes a gap is loose. Where the gap is not closing, the search skips
/// ahead by this angle, or by this share of the step if that is more.
const SKIPPED_TURN: f64 = 1.0 / 16.0;
const SKIPPED_TIME: f64 = 1.0 / 256.0;
const MAX_ITERATIONS: usize = 300;

/// A straight stretch of a path, at a steady spin. Times are shares of the step. They and the place are
/// in `f64`, so that the end of a long flight is as exact as its start.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Leg {
    pub(super) start: f64,
    /// At the start.
    pub(super) position: DVec2,
    pub(super) angle: f32,
    /// In a whole step.
    pub(super) travel: Vec2,
    pub(super) turn: f32,
}

impl Leg {
    #[inline]
    pub(super) fn position_at(&self, time: f64) -> DVec2 {
        self.position + self.travel.as_dvec2() * (time - self.start)
    }

    #[inline]
    pub(super) fn angle_at(&self, time: f64) -> f32 {
        self.angle + self.turn * (time - self.start) as f32
    }

    /// How far the point that is at `point` would go in a whole step.
    #[inline]
    pub(super) fn travel_of(&self, point: Vec2, time: f64) -> Vec2 {
        self.travel + (point - self.position_at(time).as_vec2()).perp() * self.turn
    }

    /// Where a wall, or a part that is given around its body's centre, is.
    #[inline]
    pub(super) fn place(&self, shape: &Shape, time: f64) -> Shape {
        let position = self.position_at(time).as_vec2();
        let angle = self.angle_at(time);
        match *shape {
            Shape::Capsule { from, to, radius } if angle != 0.0 => {
                let turn = rotation(angle);
                let [from, to] = [from, to].map(|end| position + turn.rotate(end.into()));
                Shape::capsule(from, to, radius)
            }
            _ => shape.moved(position),
        }
    }
}

/// Two shapes on their legs. The second is part of a body.
pub(super) struct Sweep {
    pub(super) shapes: [Shape; 2],
    pub(super) legs: [Leg; 2],
}

impl Sweep {
    #[inline]
    pub(super) fn shapes_at(&self, time: f64) -> [Shape; 2] {
        [0, 1].map(|side| self.legs[side].place(&self.shapes[side], time))
    }

    #[inline]
    pub(super) fn gap_at(&self, time: f64) -> Gap {
        let [first, second] = self.shapes_at(time);
        Gap::nearest(&first, &second)
    }

    /// The first time after `from`, and up to `until`, at which they overlap by `depth` and are closing.
    /// `from` has a time and the gap then.
    pub(super) fn time_of_impact(
        &self,
        from: (f64, Gap),
        until: f64,
        depth: f32,
    ) -> Option<(f64, Gap)> {
        let (mut time, mut gap) = from;
        let travel = self.legs[0].travel - self.legs[1].travel;
        let turning = self.turning(0) + self.turning(1);
        for _ in 0..MAX_ITERATIONS {
            // Both shapes are convex, so they cannot meet before they have closed along this normal.
            let room = gap.distance + depth;
            let fastest = travel.dot(gap.normal) + turning;
            if fastest <= 0.0 {
                return None;
            }
            let mut wait = f64::from(math::max(room, 0.0)) / f64::from(fastest);
            if turning > 0.0 {
                match self.look_ahead(time, depth) {
                    ControlFlow::Break(gap) => return Some((time, gap)),
                    ControlFlow::Continue(guess) => wait = wait.max(guess),
                }
            } else if room <= tolerance(&gap) {
                return Some((time, gap));
            }
            time += wait;
            if time > until {
                return None;
            }
            gap = self.gap_at(time);
        }
        None
    }

    /// For shapes that turn: a place where they meet now, or else how soon they could at their present speeds.
    fn look_ahead(&self, time: f64, depth: f32) -> ControlFlow<Gap, f64> {
        let turn = f64::from(self.legs[0].turn.abs() + self.legs[1].turn.abs());
        let mut soonest = (SKIPPED_TURN / turn).max(SKIPPED_TIME);
        let mut met = None::<Gap>;
        let [first, second] = self.shapes_at(time);
        Gap::for_each(&first, &second, |_, gap| {
            let travels = self.legs.map(|leg| leg.travel_of(gap.centre, time));
            let room = gap.distance + depth;
            let closing = (travels[0] - travels[1]).dot(gap.normal);
            if closing > 0.0 {
                soonest = soonest.min(f64::from(room) / f64::from(closing));
                if room <= tolerance(&gap) && met.is_none_or(|met| gap.distance < met.distance) {
                    met = Some(gap);
                }
            }
        });
        met.map_or(ControlFlow::Continue(soonest), ControlFlow::Break)
    }

    /// The farthest that turning moves any point of a core in a step.
    #[inline]
    fn turning(&self, side: usize) -> f32 {
        let Shape::Capsule { from, to, .. } = self.shapes[side] else { return 0.0 };
        let turn = self.legs[side].turn.abs();
        if turn == 0.0 {
            0.0
        } else {
            turn * math::max(Vec2::from(from).length(), Vec2::from(to).length())
        }
    }
}

/// Below this, a gap is closed.
#[inline]
pub(super) fn tolerance(gap: &Gap) -> f32 {
    TOLERANCE * gap.radius + rounding(gap.centre)
}

/// Whether two circles come within `reach` of each other: one starts `offset` from the other, and moves by
/// `travel` against it.
#[inline]
pub(super) fn come_within(offset: DVec2, travel: DVec2, reach: f64) -> bool {
    let ahead = -offset.dot(travel);
    let length_squared = travel.length_squared();
    let share = if ahead <= 0.0 { 0.0 } else { (ahead / length_squared).min(1.0) };
    (offset + travel * share).length_squared() <= reach * reach
}
