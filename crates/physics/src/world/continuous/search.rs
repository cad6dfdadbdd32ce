//! Finds when two things first need an impact.

use super::impact::Impact;
use super::paths::Paths;
use super::scene::Scene;
use super::toi::{Gap, Moment, Sweep};
use crate::world::detect::is_ground_of;
use crate::world::geometry::seams::Seam;
use crate::world::geometry::{Feature, Hull, rounding};
use crate::world::state::{Response, Thing};
use crate::world::tolerances::{
    DEBRIS_DEPTH, MAX_DEPTH, ONE_WAY_COSINE, SINKING, SLOP, allowed_depth, sinking_depth,
};
use clawfin_spatial::Rect;

impl Paths {
    /// Whether two bodies are left to the solver, as equals in one crush. Crushes that meet fast are not one.
    #[inline]
    pub(super) fn are_crushed(&self, scene: &Scene<'_>, [a, b]: [Thing; 2]) -> bool {
        let state = scene.state;
        scene.detector.crush.contains_both([a, b])
            && !is_ground_of(state, a, b)
            && !is_ground_of(state, b, a)
            && {
                let reach = state.bodies.radii()[a.place()] + state.bodies.radii()[b.place()];
                state.position(a.place()).distance_squared(state.position(b.place()))
                    <= reach * reach
                    || self.leg(scene, a).travel.distance_squared(self.leg(scene, b).travel)
                        <= reach * reach / 4.0
            }
    }

    /// The first impact on the last legs of two things, if it is no later than `until`.
    pub(super) fn first_impact(
        &self,
        scene: &Scene<'_>,
        pair: [Thing; 2],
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
        let (time, gap) = first?;
        let ids = things.map(|thing| scene.state.id_of(thing));
        Some(Impact {
            time,
            things,
            ids,
            gap,
            legs: things.map(|thing| self.leg_number(thing)),
            resumes: None,
        })
    }

    fn impact_of_parts(
        &self,
        scene: &Scene<'_>,
        things: [Thing; 2],
        sweep: &Sweep<'_>,
        until: f64,
    ) -> Option<(f64, Gap)> {
        let scale = sweep.scale;
        let first = scene.role(things[0]);
        let is_debris = first.is_dynamic() && sweep.shapes.iter().any(|shape| shape.is_polygon());
        // A character has found its way round what hardly moves, and its straight path only cuts the corner of a step.
        let is_slow = sweep.legs[1].travel.length() <= SINKING * scale;
        if is_slow && scene.state.is_sliding(things[0]) && scene.role(things[1]).is_dynamic() {
            return None;
        }
        let is_dull = scene.material(things).restitution == 0.0;
        let longest = sweep.legs[0].travel.distance(sweep.legs[1].travel) + sweep.turning();
        if is_debris && is_dull && longest * (1.0 - sweep.start() as f32) <= DEBRIS_DEPTH * scale {
            return None;
        }
        let from = sweep.at(sweep.start());
        let distance = from.gap.distance;
        let is_held = distance <= SLOP * scale && !from.manifold.points().is_empty();
        if is_debris
            && is_dull
            && is_held
            && things.iter().all(|&thing| self.leg_number(thing) == 0)
        {
            return None;
        }
        let touch = sweep.time_of_impact(&from, until, 0.0)?;
        if first.is_one_way && !first.is_dynamic() {
            let is_above = touch.gap.normal.dot(scene.state.solid_side(things[0])) > ONE_WAY_COSINE;
            if !is_above || distance <= -SINKING * scale {
                return None;
            }
        }
        // What begins far inside something is the solver's to push out, by any way.
        let is_buried = || {
            let part = sweep.shapes[1];
            let middle = match part.is_polygon() {
                true => sweep.legs[1].place(part, from.time).centre,
                false => from.gap.point + from.gap.normal * part.radius,
            };
            scene.is_in_wall(things[1], middle)
        };
        let is_lost = if things[0].is_wall() {
            distance < -SINKING * scale && is_buried()
        } else {
            distance < -scale
        };
        if is_lost {
            return None;
        }
        let reaches = |depth| sweep.time_of_impact(&touch, 1.0, depth);
        let real = |moment: &Moment| {
            Some((moment.time, self.without_ghost(scene, things, sweep, moment)?))
        };

        // A corner can pass right through another, and never overlap it by much.
        let allowed = allowed_depth(distance, scale, is_debris);
        let goes_through = is_debris
            && sweep.closing(&touch.gap, touch.time) * (1.0 - touch.time) as f32 > allowed;
        if !goes_through && !self.bounces(scene, things, (touch.time, touch.gap)) {
            reaches(allowed)?;
        }
        // A piece that is first met at a seam may still rise in the way, as a ramp does from a floor.
        // Whatever the seams, a centre that is outside the walls stays there.
        real(&touch).or_else(|| real(&reaches(sinking_depth(distance, scale))?)).or_else(|| {
            let deepest = reaches(MAX_DEPTH * scale)?;
            real(&deepest).or_else(|| (!is_buried()).then_some((deepest.time, deepest.gap)))
        })
    }

    /// The gap at an impact, unless it is on a seam: between pieces that cannot be pushed, or between one body's parts.
    fn without_ghost(
        &self,
        scene: &Scene<'_>,
        things: [Thing; 2],
        sweep: &Sweep<'_>,
        moment: &Moment,
    ) -> Option<Gap> {
        let Moment { time, manifold: whole, gap } = *moment;
        let first = scene.role(things[0]);
        if first.is_dynamic() && things.iter().all(|&thing| scene.state.parts(thing).len() == 1) {
            return Some(gap);
        }
        let [piece, part] = &sweep.shapes_at(time);
        let reach = gap.distance.abs() + 2.0 * sweep.scale + rounding(gap.point);
        let add_near = |thing: Thing, but: &Hull, near: &mut Vec<Hull>| {
            let leg = self.leg(scene, thing);
            let parts = scene.state.parts(thing);
            let placed = parts.iter().map(|other| leg.place(other, time));
            near.extend(placed.filter(|other| {
                other != but
                    && other.centre.distance(part.centre) <= other.outer + part.outer + reach
            }));
        };
        let mut others = Vec::new();
        add_near(things[0], piece, &mut others);
        if !first.is_dynamic() {
            let area = Rect::around(
                part.centre,
                [part.outer + SLOP * sweep.scale + gap.distance.abs(); 2],
            );
            self.for_each_near(scene, area, scene.role(things[1]).meets, |other| {
                let role = scene.role(other);
                let is_same_wall = other != things[0]
                    && !role.is_dynamic()
                    && (first.is_one_way || !role.is_one_way);
                if is_same_wall && scene.response([other, things[1]]) == Response::Collide {
                    add_near(other, piece, &mut others);
                }
            });
        }
        let slop = SLOP * sweep.scale;
        let seam = Seam::new(piece, part, others.iter(), sweep.scale);
        let mut manifold = seam.correct(whole, f32::INFINITY);
        let with_joins = manifold.points().len();
        seam.drop_joins(&mut manifold, slop);
        let had_joins = manifold.points().len() < with_joins;
        if !matches!(manifold.feature, Feature::FirstFace(_)) {
            others.clear();
            add_near(things[1], part, &mut others);
            manifold = Seam::new(part, piece, others.iter(), sweep.scale)
                .correct(manifold.flipped(), f32::INFINITY)
                .flipped();
        }

        let nearest = manifold.points().iter().min_by(|a, b| a.distance.total_cmp(&b.distance))?;
        let is_kept = manifold.points().len() == whole.points().len()
            || (!had_joins && nearest.distance <= gap.distance + gap.tolerance());
        if manifold.normal == whole.normal && is_kept {
            return Some(gap);
        }
        // Another face stands in only if the part is really coming down on it.
        let gap = sweep.gap(manifold.normal, nearest);
        (gap.distance <= slop && sweep.closing(&gap, time) * (1.0 - time) as f32 > 2.0 * slop)
            .then_some(gap)
    }
}
