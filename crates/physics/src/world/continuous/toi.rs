//! The time of impact of two moving shapes, by conservative advancement.

use crate::world::geometry::{Hull, Manifold, Point, rotation, rounding};
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use glam::{DVec2, Vec2};
use std::ops::ControlFlow;

/// Shapes have met when they are within this share of their scale.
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
    pub(super) fn place(&self, part: &Hull, time: f64) -> Hull {
        let position = self.position_at(time).as_vec2();
        match self.angle_at(time) {
            _ if is_disc(part) => Hull::circle(position, part.radius),
            0.0 => part.moved(position),
            angle => part.placed(position, rotation(angle)),
        }
    }
}

/// Whether turning does not move a part.
#[inline(always)]
fn is_disc(part: &Hull) -> bool {
    part.is_circle() && part.centre == Vec2::ZERO
}

/// How two shapes stand to each other where they are nearest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// From the first shape toward the second.
    pub(super) normal: Vec2,
    /// Between the two surfaces. It is negative where they overlap.
    pub(super) distance: f32,
    /// On the second.
    pub(super) point: Vec2,
    pub(super) scale: f32,
}

impl Gap {
    /// Below this, it is closed.
    #[inline]
    pub(super) fn tolerance(&self) -> f32 {
        TOLERANCE * self.scale + rounding(self.point)
    }
}

/// Two shapes at one time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub(super) time: f64,
    pub(super) manifold: Manifold,
    pub(super) gap: Gap,
}

impl Moment {
    /// Its gap, moved to the middle of two sides that lie flat on each other.
    pub(super) fn middle(&self) -> Gap {
        match self.manifold.points() {
            [low, high] if (low.distance - high.distance).abs() <= SLOP * self.gap.scale => {
                Gap { point: low.on_second.midpoint(high.on_second), ..self.gap }
            }
            _ => self.gap,
        }
    }
}

/// Two shapes on their legs. The second is part of a body.
pub(super) struct Sweep<'a> {
    pub(super) shapes: [&'a Hull; 2],
    pub(super) legs: [Leg; 2],
    pub(super) scale: f32,
}

impl Sweep<'_> {
    /// Since when both are on these legs.
    #[inline]
    pub(super) fn start(&self) -> f64 {
        self.legs[0].start.max(self.legs[1].start)
    }

    #[inline]
    pub(super) fn shapes_at(&self, time: f64) -> [Hull; 2] {
        [self.legs[0].place(self.shapes[0], time), self.legs[1].place(self.shapes[1], time)]
    }

    #[inline(never)]
    pub(super) fn at(&self, time: f64) -> Moment {
        let [first, second] = &self.shapes_at(time);
        let manifold = Manifold::whole(first, second, SLOP * self.scale);
        let point = Point { distance: manifold.distance, ..manifold.nearest(first, second) };
        Moment { time, manifold, gap: self.gap(manifold.normal, &point) }
    }

    #[inline]
    pub(super) fn gap(&self, normal: Vec2, point: &Point) -> Gap {
        Gap { normal, distance: point.distance, point: point.on_second, scale: self.scale }
    }

    /// How far a gap would close in a whole step, at the speeds that its points have at this time.
    #[inline]
    pub(super) fn closing(&self, gap: &Gap, time: f64) -> f32 {
        (self.legs[0].travel_of(gap.point, time) - self.legs[1].travel_of(gap.point, time))
            .dot(gap.normal)
    }

    /// The first moment from `from` on, and up to `until`, at which they overlap by `depth` and are closing.
    pub(super) fn time_of_impact(&self, from: &Moment, until: f64, depth: f32) -> Option<Moment> {
        let mut now = *from;
        let travel = self.legs[0].travel - self.legs[1].travel;
        let turning = self.turning();
        for _ in 0..MAX_ITERATIONS {
            // Both shapes are convex, so they cannot meet before they have closed along this normal.
            let room = now.gap.distance + depth;
            let fastest = travel.dot(now.gap.normal) + turning;
            if fastest <= 0.0 {
                return None;
            }
            let mut wait = f64::from(math::max(room, 0.0)) / f64::from(fastest);
            if turning > 0.0 {
                match self.look_ahead(&now, depth) {
                    ControlFlow::Break(gap) => return Some(Moment { gap, ..now }),
                    ControlFlow::Continue(guess) => wait = wait.max(guess),
                }
            } else if room <= now.gap.tolerance() {
                return Some(now);
            }
            if now.time + wait > until {
                return None;
            }
            now = self.at(now.time + wait);
        }
        None
    }

    /// For shapes that turn: a place where they meet now, or else how soon they could at their present speeds.
    fn look_ahead(&self, now: &Moment, depth: f32) -> ControlFlow<Gap, f64> {
        let turn = f64::from(self.legs[0].turn.abs() + self.legs[1].turn.abs());
        let mut soonest = (SKIPPED_TURN / turn).max(SKIPPED_TIME);
        let mut met = None::<Gap>;
        let points = now.manifold.points().iter().map(|point| self.gap(now.manifold.normal, point));
        for gap in points.chain([now.gap]) {
            let room = gap.distance + depth;
            let closing = self.closing(&gap, now.time);
            if closing > 0.0 {
                soonest = soonest.min(f64::from(room) / f64::from(closing));
                if room <= gap.tolerance() && met.is_none_or(|met| gap.distance < met.distance) {
                    met = Some(gap);
                }
            }
        }
        met.map_or(ControlFlow::Continue(soonest), ControlFlow::Break)
    }

    /// The farthest that turning moves any points of the two cores in a step.
    #[inline]
    pub(super) fn turning(&self) -> f32 {
        let of = |part: &Hull, leg: &Leg| {
            leg.turn.abs() * (part.centre.length() + (part.outer - part.radius))
        };
        of(self.shapes[0], &self.legs[0]) + of(self.shapes[1], &self.legs[1])
    }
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
