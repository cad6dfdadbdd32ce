//! What the sweep reads: the world, its contacts and the solver's moves.

use super::toi::{Leg, Sweep, come_within};
use crate::world::detect::Contacts;
use crate::world::gap::{Core, rounding};
use crate::world::solver::{Outcome, Solver};
use crate::world::state::State;
use crate::world::vector::rotation;
use clawfin_core::math;
use clawfin_spatial::{Index, Shape};
use glam::Vec2;

/// A step as the solver leaves it. The bodies are still where they began.
#[derive(Clone, Copy)]
pub(in crate::world) struct Scene<'a> {
    pub(in crate::world) state: &'a State,
    pub(in crate::world) contacts: &'a Contacts,
    pub(in crate::world) solver: &'a Solver,
    /// Each body's proxy, keyed by row.
    pub(in crate::world) broadphase: &'a Index,
    /// Keyed by their place in the list.
    pub(in crate::world) walls: &'a Index,
}

impl Scene<'_> {
    /// What the solver would have a body do.
    #[inline(always)]
    pub(super) fn outcome(&self, row: usize) -> Outcome {
        self.solver.bodies().outcome(row, self.state.dynamics.properties[row].rim)
    }

    /// A wall's shape, or a body's parts around its centre.
    #[inline]
    pub(super) fn parts(&self, thing: u32) -> impl Iterator<Item = Shape> + Clone {
        let state = self.state;
        let row = thing as usize;
        let is_arm = self.contacts.filter.role(thing).is_arm;
        let arm = is_arm.then(|| state.arm(state.bodies.ids()[row])).flatten();
        let only = (!is_arm).then(|| match state.as_wall(thing) {
            Some(wall) => wall.shape,
            None => Shape::circle([0.0; 2], state.bodies.radii()[row]),
        });
        let capsules = arm.map_or(&[][..], |arm| &state.arms[arm].capsules);
        only.into_iter().chain(capsules.iter().map(|capsule| capsule.shape()))
    }

    /// Two things, lower first, in the order of their `Gap`: a wall or a kinematic body is first.
    #[inline]
    pub(super) fn ordered(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        let is_dynamic = |thing| self.contacts.filter.role(thing).is_dynamic;
        if self.state.as_wall(b).is_some() || (is_dynamic(a) && !is_dynamic(b)) {
            [b, a]
        } else {
            [a, b]
        }
    }

    /// Visits at least every two parts of two ordered things that come near each other on these legs.
    #[inline]
    pub(super) fn for_each_sweep(
        &self,
        things: [u32; 2],
        legs: [Leg; 2],
        mut visit: impl FnMut(&Sweep),
    ) {
        let has_arm = things.iter().any(|&thing| self.contacts.filter.role(thing).is_arm);
        let start = legs[0].start.max(legs[1].start);
        let turns = legs.map(|leg| if has_arm { rotation(leg.angle_at(start)) } else { Vec2::X });
        // A circle that holds a part however it turns, and only moves along the leg.
        let around = |side: usize, part: &Shape| {
            let middle = Vec2::from(part.centre());
            let leg = legs[side];
            let swing = middle.length() * math::min(leg.turn.abs(), 2.0);
            let radius = 0.51 * Vec2::from(part.bounds().size()).length() + swing;
            let centre = leg.position_at(start) + turns[side].rotate(middle).as_dvec2();
            (centre, radius + rounding(centre.as_vec2()))
        };
        let travel = (legs[1].travel - legs[0].travel).as_dvec2() * (1.0 - start);
        for second in self.parts(things[1]) {
            let circle = has_arm.then(|| around(1, &second));
            for first in self.parts(things[0]) {
                let is_near = circle.is_none_or(|(centre, radius)| {
                    let (other, more) = around(0, &first);
                    come_within(centre - other, travel, (radius + more).into())
                });
                if is_near {
                    visit(&Sweep { shapes: [first, second], legs });
                }
            }
        }
    }

    /// The radius that tolerances between two parts scale with. A wall's does not count.
    pub(super) fn smaller_radius(&self, things: [u32; 2], sweep: &Sweep) -> f32 {
        let [first, second] = sweep.shapes.each_ref().map(|shape| Core::of(shape).radius);
        if self.state.as_wall(things[0]).is_some() { second } else { math::min(first, second) }
    }
}
