//! Finds when two things first need an impact.

use super::impact::Impact;
use super::paths::Paths;
use super::scene::Scene;
use super::toi::Sweep;
use crate::world::detect::is_ground_of;
use crate::world::filter::Response;
use crate::world::gap::Gap;
use crate::world::seams::Seam;
use crate::world::tolerances::{MAX_DEPTH, SLOP};
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;

/// Things that already touch are the solver's, unless they sink by this share of the smaller radius.
const SINKING: f32 = 0.25;

impl Paths {
    /// Whether two bodies are left to the solver, as equals in one crush. Crushes that meet fast are not one.
    #[inline]
    pub(super) fn are_crushed(&self, scene: &Scene<'_>, [a, b]: [u32; 2]) -> bool {
        let state = scene.state;
        scene.contacts.crush.contains_both([a, b])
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
        let things = scene.ordered(pair);
        let mut first = None::<(f64, Gap)>;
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
        let from = sweep.gap_at(start);
        let radius = scene.smaller_radius(things, sweep);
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

        let allowed = if from.distance > SLOP * radius { SLOP * radius } else { sunk };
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
            let area = Seam::surroundings(&piece, gap).bounds();
            let layers = filter.role(things[1]).meets;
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
    let mut is_inside = false;
    let bodies = scene.state.bodies.len() as u32;
    if let Ok(walls) = scene.walls.touching(Shape::point(point)) {
        walls.for_each(|wall| {
            is_inside |=
                scene.contacts.filter.response(bodies + wall.key() as u32, row) == Response::Collide
        });
    }
    is_inside
}
