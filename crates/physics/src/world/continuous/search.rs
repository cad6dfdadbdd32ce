//! Finds when two things first need an impact.

use super::paths::Paths;
use super::toi::{Leg, Sweep, come_within};
use super::{Impact, Scene};
use crate::world::detect::{MAX_DEPTH, SLACK, is_ground_of};
use crate::world::filter::Response;
use crate::world::gap::{Core, Gap, rounding};
use crate::world::seams::Seam;
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;

/// Things that already touch are the solver's, unless they sink by this share of the smaller radius.
const SINKING: f32 = 0.25;

impl Scene<'_> {
    /// A wall's shape, or a body's parts around its centre.
    #[inline]
    fn parts(&self, thing: u32) -> impl Iterator<Item = Shape> + Clone {
        let (state, row) = (self.state, thing as usize);
        let is_arm = self.contacts.filter.role(thing).is_arm;
        let arm = is_arm.then(|| state.arm(state.bodies.ids()[row])).flatten();
        let only = (!is_arm).then(|| match state.as_wall(thing) {
            Some(wall) => wall.shape,
            None => Shape::circle([0.0; 2], state.bodies.radii()[row]),
        });
        let capsules = arm.map_or(&[][..], |arm| &state.arms[arm].capsules);
        only.into_iter().chain(capsules.iter().map(|capsule| capsule.shape()))
    }

    /// Two things, lower first, in the order of their [`Gap`]: a wall or a kinematic body is first.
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
        let turns = legs.map(|leg| {
            if has_arm { Vec2::from(math::unit_vector(leg.angle_at(start))) } else { Vec2::X }
        });
        // A circle that holds a part however it turns, and only moves along the leg.
        let around = |side: usize, part: &Shape| {
            let (middle, leg) = (Vec2::from(part.centre()), legs[side]);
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

impl Paths {
    /// Whether two bodies are left to the solver, as equals in one crush. Crushes that meet fast are not one.
    #[inline]
    pub(super) fn are_crushed(&self, scene: &Scene<'_>, [a, b]: [u32; 2]) -> bool {
        let state = scene.state;
        scene.contacts.crush.holds([a, b])
            && !is_ground_of(state, a, b)
            && !is_ground_of(state, b, a)
            && {
                let reach = state.bodies.radii()[a as usize] + state.bodies.radii()[b as usize];
                state.position(a as usize).distance_squared(state.position(b as usize))
                    <= reach * reach
                    || self.leg(scene, a).travel.distance_squared(self.leg(scene, b).travel)
                        <= reach * reach / 4.0
            }
    }

    /// The first impact on the last legs of two things, lower first, if it is no later than `until`.
    pub(super) fn first_impact(
        &self,
        scene: &Scene<'_>,
        pair: [u32; 2],
        until: f64,
    ) -> Option<Impact> {
        let (things, mut first) = (scene.ordered(pair), None::<(f64, Gap)>);
        scene.for_each_sweep(things, things.map(|thing| self.leg(scene, thing)), |sweep| {
            let until = first.map_or(until, |first| first.0);
            let found =
                self.impact_of_parts(scene, things, sweep, until).filter(|found| found.0 <= until);
            if found.is_some_and(|found| first.is_none_or(|first| found.0 < first.0)) {
                first = found;
            }
        });
        let legs = things.map(|thing| self.leg_number(thing));
        first.map(|(time, gap)| Impact { time, things, gap, legs, resumes: None })
    }

    fn impact_of_parts(
        &self,
        scene: &Scene<'_>,
        things: [u32; 2],
        sweep: &Sweep,
        until: f64,
    ) -> Option<(f64, Gap)> {
        let start = sweep.legs[0].start.max(sweep.legs[1].start);
        let (from, radius) = (sweep.gap_at(start), scene.smaller_radius(things, sweep));
        let touch = sweep.time_of_impact((start, from), until, 0.0)?;
        // What begins far inside something is the solver's to push out, by any way.
        let is_buried = || is_in_wall(scene, things[1], from.centre);
        let is_lost = match scene.state.as_wall(things[0]) {
            Some(_) => from.distance < -SINKING * radius && is_buried(),
            None => from.distance < -radius,
        };
        if is_lost {
            return None;
        }
        let deepest = MAX_DEPTH * radius;
        let sunk = math::min(math::max(-from.distance, 0.0) + SINKING * radius, deepest);
        let reaches = |depth| sweep.time_of_impact(touch, 1.0, depth);
        let is_real = |&(time, gap): &(f64, Gap)| !self.is_ghost(scene, things, sweep, time, &gap);

        let allowed = if from.distance > SLACK * radius { SLACK * radius } else { sunk };
        if !self.bounces(scene, things, touch) && reaches(allowed).is_none() {
            return None;
        }
        // A piece that is first met at a seam may still rise in the way, as a ramp does from a floor.
        // Whatever the seams, a centre that is outside the walls stays there.
        Some(touch)
            .filter(is_real)
            .or_else(|| reaches(sunk).filter(is_real))
            .or_else(|| reaches(deepest).filter(|hit| !is_buried() || is_real(hit)))
    }

    /// Whether an impact is on a seam: between pieces that cannot be pushed, or between one arm's capsules.
    fn is_ghost(
        &self,
        scene: &Scene<'_>,
        things: [u32; 2],
        sweep: &Sweep,
        time: f64,
        gap: &Gap,
    ) -> bool {
        let filter = &scene.contacts.filter;
        let is_fixed = |thing| !filter.role(thing).is_dynamic;
        if !is_fixed(things[0]) && things.iter().all(|&thing| !filter.role(thing).is_arm) {
            return false;
        }
        let [piece, part] = sweep.shapes_at(time);
        let placed = |thing| {
            let leg = self.leg(scene, thing);
            scene.parts(thing).map(move |part| leg.place(&part, time))
        };
        let is_ghost_of =
            |thing| Seam::is_hidden(&piece, gap, placed(thing).filter(|other| *other != piece));
        let mut is_ghost =
            is_ghost_of(things[0]) || Seam::is_on_arm([&piece, &part], gap, placed(things[1]));
        if is_fixed(things[0]) {
            let (area, layers) =
                (Seam::surroundings(&piece, gap).bounds(), filter.role(things[1]).meets);
            self.for_each_near(scene, area, layers, |other| {
                let is_same_wall = other != things[0]
                    && is_fixed(other)
                    && filter.response(other, things[1]) == Response::Collide;
                is_ghost = is_ghost || (is_same_wall && is_ghost_of(other));
            });
        }
        is_ghost
    }
}

fn is_in_wall(scene: &Scene<'_>, row: u32, point: Vec2) -> bool {
    let (mut is_inside, bodies) = (false, scene.state.bodies.len() as u32);
    if let Ok(walls) = scene.walls.touching(Shape::point(point)) {
        walls.for_each(|wall| {
            is_inside |=
                scene.contacts.filter.response(bodies + wall.key() as u32, row) == Response::Collide
        });
    }
    is_inside
}
