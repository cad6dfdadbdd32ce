//! What the sweep reads: the world, its contacts and the solver's moves.

use super::toi::{Leg, Sweep, come_within};
use crate::world::detect::{Detector, Proxy, Slot};
use crate::world::geometry::{Hull, Manifold, rotation, rounding};
use crate::world::solver::{Outcome, Solver};
use crate::world::state::{Material, Response, Resting, Role, State, Thing};
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;

/// A step as the solver leaves it. The bodies are still where they began.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) state: &'a State,
    pub(crate) resting: &'a Resting,
    pub(crate) detector: &'a Detector,
    pub(crate) solver: &'a Solver,
}

impl Scene<'_> {
    #[inline(always)]
    pub(super) fn slot(&self, thing: Thing) -> Slot {
        self.detector.strips.slot(self.state, thing)
    }

    #[inline(always)]
    pub(super) fn role(&self, thing: Thing) -> Role {
        match self.slot(thing) {
            Slot::GROUND => self.state.role(thing),
            slot => self.detector.strips.proxy(slot).role,
        }
    }

    /// For a sleeper, it is the circle that it has among the sleepers.
    #[inline]
    pub(super) fn proxy(&self, body: Thing) -> Proxy {
        match self.slot(body) {
            Slot::GROUND => {
                let proxy = Proxy::of(self.state, body);
                Proxy { margin: proxy.still, ..proxy }
            }
            slot => *self.detector.strips.proxy(slot),
        }
    }

    #[inline(always)]
    pub(super) fn response(&self, [a, b]: [Thing; 2]) -> Response {
        self.state.response(&self.role(a), &self.role(b))
    }

    #[inline]
    pub(super) fn material(&self, [a, b]: [Thing; 2]) -> Material {
        self.state.surface(a).material.mixed(&self.state.surface(b).material)
    }

    /// What the solver would have a thing do.
    #[inline(always)]
    pub(super) fn outcome(&self, thing: Thing) -> Outcome {
        self.solver.outcome(self.slot(thing))
    }

    /// Two things in the order of their `Gap`: a wall is first, then a body that is not dynamic, and then the older.
    #[inline]
    pub(super) fn ordered(&self, [a, b]: [Thing; 2]) -> [Thing; 2] {
        let rank = |thing: Thing| {
            let role = self.role(thing);
            (!thing.is_wall(), role.is_dynamic(), role.id)
        };
        if rank(a) < rank(b) { [a, b] } else { [b, a] }
    }

    /// Visits at least every two parts of two ordered things that come near each other on these legs.
    #[inline]
    pub(super) fn for_each_sweep(
        &self,
        things: [Thing; 2],
        legs: [Leg; 2],
        mut visit: impl FnMut(&Sweep<'_>),
    ) {
        let [pieces, parts] = things.map(|thing| self.state.parts(thing));
        let mut visit = |piece: &Hull, part: &Hull| {
            let scale =
                if things[0].is_wall() { part.inner } else { math::min(piece.inner, part.inner) };
            visit(&Sweep { shapes: [piece, part], legs, scale });
        };
        if let ([piece], [part]) = (&*pieces, &*parts) {
            return visit(piece, part);
        }

        let start = legs[0].start.max(legs[1].start);
        let turns = legs.map(|leg| rotation(leg.angle_at(start)));
        // A circle that holds a part however it turns, and only moves along the leg.
        let around = |side: usize, part: &Hull| {
            let swing = part.centre.length() * math::min(legs[side].turn.abs(), 2.0);
            let centre = legs[side].position_at(start) + turns[side].rotate(part.centre).as_dvec2();
            (centre, 1.02 * part.outer + swing + rounding(centre.as_vec2()))
        };
        let travel = (legs[1].travel - legs[0].travel).as_dvec2() * (1.0 - start);
        for part in parts.iter() {
            let (centre, radius) = around(1, part);
            for piece in pieces.iter() {
                let (other, more) = around(0, piece);
                if come_within(centre - other, travel, (radius + more).into()) {
                    visit(piece, part);
                }
            }
        }
    }

    /// Whether a point is inside a wall that is solid to a body.
    pub(super) fn is_in_wall(&self, body: Thing, point: Vec2) -> bool {
        let mut is_inside = false;
        self.resting.for_each_wall(self.state, Shape::point(point), |wall| {
            let holds = |piece: &Hull| Manifold::with_circle(piece, point, 0.0).distance <= 0.0;
            is_inside |= !self.role(wall).is_one_way
                && self.response([wall, body]) == Response::Collide
                && self.state.parts(wall).iter().any(holds);
        });
        is_inside
    }
}
