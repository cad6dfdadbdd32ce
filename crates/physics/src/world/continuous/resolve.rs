//! What one impact does to two things.

use super::impact::Impact;
use super::paths::{PathMode, Paths};
use super::scene::Scene;
use super::toi::Gap;
use crate::world::event::Meeting;
use crate::world::geometry::clamp_vector;
use crate::world::joint::Attachment;
use crate::world::settings::{MAX_PLACE, MAX_SPEED, MAX_TURN};
use crate::world::solver::{BodyVector, Jacobian};
use crate::world::state::{Build, Material, Role, Thing};
use crate::world::tolerances::MAX_DEPTH;
use clawfin_core::math;
use glam::Vec2;

/// In a step, a body's path bounces at most this often. Then it slides along what it meets, and after
/// the last impact it stops until the next step. Its velocity takes every impact all the same.
const MAX_BOUNCES: u32 = 16;
const MAX_IMPACTS: u32 = 24;
/// A jointed body stops, too, where an impact would knock it off its joint by this share of its radius.
const MAX_STRETCH: f32 = 0.25;
/// A body this many times heavier ploughs through another: that costs it no impact, and does not stop it.
const PLOUGHS: f32 = 16.0;

impl Paths {
    /// Whether an impact could keep two things apart. A body that is squeezed between a kinematic one and
    /// a wall gives way to the wall.
    pub(super) fn can_separate(&self, scene: &Scene<'_>, things: [Thing; 2]) -> bool {
        let [a, b] = things.map(|thing| (self.mode(scene, thing), thing));
        match if a.0 <= b.0 { [a, b] } else { [b, a] } {
            [(PathMode::Carried, body), (PathMode::Kinematic, _)] => {
                self.mover(body).is_some_and(|mover| mover.impacts < 2 * MAX_IMPACTS)
            }
            [(PathMode::Free | PathMode::Stopped, _), _]
            | [(PathMode::Carried, _), (PathMode::Pinned, _)] => true,
            _ => false,
        }
    }

    /// Whether two things that touch at this time would bounce.
    pub(super) fn bounces(
        &self,
        scene: &Scene<'_>,
        things: [Thing; 2],
        (time, gap): (f64, Gap),
    ) -> bool {
        let may_bounce =
            |&thing: &Thing| self.mover(thing).is_none_or(|mover| mover.impacts < MAX_BOUNCES);
        scene.material(things).restitution > 0.0 && things.iter().all(may_bounce) && {
            let velocities = things.map(|thing| self.velocity_at(scene, thing, time));
            let normal = Jacobian::at(gap.normal, self.levers(scene, things, time, &gap));
            -normal.velocity(&velocities) > scene.state.settings.bounce_speed
        }
    }

    /// Changes the velocities and the paths of two things, and returns how they met.
    pub(super) fn resolve(&mut self, scene: &Scene<'_>, impact: &Impact) -> Meeting {
        let impact = &Impact { gap: self.centre_of_impact(scene, impact), ..*impact };
        let Impact { time, things, gap, .. } = *impact;
        let levers = self.levers(scene, things, time, &gap);
        let [normal, tangent] =
            [gap.normal, gap.normal.perp()].map(|along| Jacobian::at(along, levers));
        let Material { friction, restitution, .. } = scene.material(things);

        let before = things.map(|thing| self.velocity_at(scene, thing, time));
        let mut after = before;
        let approach = math::max(-normal.velocity(&before), 0.0);
        let rebound = if approach > scene.state.settings.bounce_speed { restitution } else { 0.0 };
        let impulse = normal.effective_mass(&before) * approach * (1.0 + rebound);
        let meeting =
            Meeting { point: gap.point, normal: gap.normal, approach_speed: approach, impulse };
        normal.apply(impulse, &mut after);
        let max_friction = friction * impulse;
        tangent.apply(
            math::clamp(
                -tangent.effective_mass(&after) * tangent.velocity(&after),
                -max_friction,
                max_friction,
            ),
            &mut after,
        );

        let changes: [BodyVector; 2] =
            [0, 1].map(|side| std::array::from_fn(|nth| after[side][nth] - before[side][nth]));
        let roles = things.map(|thing| scene.role(thing));
        let is_torn = [0, 1].map(|side| {
            let [x, y, ..] = changes[side];
            let stretch =
                Vec2::new(x, y).length() * scene.state.settings.step_seconds * (1.0 - time) as f32;
            roles[side].attachment >= Some(Attachment::Cable)
                && build(scene, things[side]).is_some_and(|build| stretch > MAX_STRETCH * build.rim)
        });
        let is_manifold = !roles.iter().all(|role| role.is_plain_disc);
        if is_manifold
            && roles.iter().any(Role::is_hinged)
            && (rebound > 0.0 || is_torn != [false; 2])
        {
            self.leave_to_solver(scene, impact);
            return meeting;
        }

        let modes = things.map(|thing| self.mode(scene, thing));
        let plough = (0..2).find(|&side| {
            modes[side] == PathMode::Free
                && modes[1 - side] <= PathMode::Stopped
                && before[1 - side][3] >= PLOUGHS * before[side][3]
        });
        let mut paths = [0, 1].map(|side| {
            if roles[side].is_dynamic() {
                self.count_impact(scene, things[side], time, plough != Some(side), is_torn[side]);
            }
            self.add_velocity(scene, things[side], changes[side])
        });
        match plough.filter(|&side| self.mode(scene, things[1 - side]) == PathMode::Stopped) {
            Some(side) => {
                paths[side][3] = 0.0;
                self.separate(scene, impact, &normal, paths);
                self.carry(scene, impact, 1 - side);
            }
            None => self.separate(scene, impact, &normal, paths),
        }
        meeting
    }

    /// Only brings two things to touch. The next step's solver, which knows what their hinges bear, does
    /// the rest. A hinged body goes on meanwhile if it can, so as to stay on its hinge.
    fn leave_to_solver(&mut self, scene: &Scene<'_>, impact: &Impact) {
        let roles = impact.things.map(|thing| scene.role(thing));
        let is_free = impact.things.map(|thing| self.mode(scene, thing) == PathMode::Free);
        for (side, thing) in
            impact.things.into_iter().enumerate().filter(|&(side, _)| roles[side].is_dynamic())
        {
            let leads = is_free == [true; 2] && !roles[1 - side].is_hinged();
            self.count_impact(scene, thing, impact.time, true, !leads);
            if leads && self.mode(scene, thing) == PathMode::Free {
                self.mover_mut(scene, thing).mode = PathMode::Carried;
            }
        }
        self.give_way(scene, impact);
    }

    /// Notes an impact on a dynamic body, and stops it if that was its last.
    fn count_impact(
        &mut self,
        scene: &Scene<'_>,
        body: Thing,
        time: f64,
        counts: bool,
        stops: bool,
    ) {
        let mover = self.mover_mut(scene, body);
        mover.impacts += u32::from(counts);
        if mover.mode == PathMode::Free && (stops || mover.impacts > MAX_IMPACTS) {
            mover.mode = PathMode::Stopped;
            self.bend(scene, body, time, Vec2::ZERO, 0.0);
        }
    }

    /// Bends two paths so that they part whatever the velocities do.
    fn separate(
        &mut self,
        scene: &Scene<'_>,
        impact: &Impact,
        normal: &Jacobian,
        mut paths: [BodyVector; 2],
    ) {
        let Impact { time, things, gap, .. } = *impact;
        let min_separation = min_separation(&gap, paths.map(|[x, y, ..]| Vec2::new(x, y)));
        let is_free = things.map(|thing| self.mode(scene, thing) == PathMode::Free);
        if is_free == [false; 2] {
            return self.give_way(scene, impact);
        }
        let builds = things.map(|thing| build(scene, thing));
        let separate = |jacobian: &Jacobian, paths: &mut [BodyVector; 2]| {
            jacobian.apply(
                jacobian.effective_mass(paths)
                    * math::max(min_separation - normal.velocity(paths), 0.0),
                paths,
            );
        };
        separate(normal, &mut paths);
        // What a body may not turn, it makes up by moving.
        for side in (0..2).filter(|&side| is_free[side]) {
            let limit = builds[side]
                .map_or(0.0, |build| build.rim * if build.is_disc { MAX_SPEED } else { MAX_TURN });
            paths[side][2] = math::clamp(paths[side][2], -limit, limit);
        }
        separate(&Jacobian::at(gap.normal, [Vec2::ZERO; 2]), &mut paths);
        for (side, [x, y, rim, _]) in paths.into_iter().enumerate() {
            if let Some(build) = builds[side].filter(|_| is_free[side]) {
                self.bend(
                    scene,
                    things[side],
                    time,
                    clamp_vector(Vec2::new(x, y), MAX_PLACE),
                    rim * build.inverse_rim(),
                );
            }
        }
    }

    /// Adds to a thing's velocity. Returns its path from now on, as a vector whose mass is infinite
    /// unless impulses still decide that path.
    fn add_velocity(
        &mut self,
        scene: &Scene<'_>,
        thing: Thing,
        [x, y, rim, _]: BodyVector,
    ) -> BodyVector {
        let build = build(scene, thing);
        let seconds = scene.state.settings.step_seconds;
        let leg = self.leg(scene, thing);
        let radius = build.map_or(1.0, |build| build.rim);
        let path = [leg.travel.x, leg.travel.y, leg.turn * radius, 0.0];
        let Some(build) = build.filter(|build| build.is_dynamic()) else {
            return path;
        };

        let mover = self.mover_mut(scene, thing);
        mover.velocity = clamp_vector(mover.velocity + Vec2::new(x, y), MAX_SPEED);
        mover.spin = math::clamp(mover.spin + rim * build.inverse_rim(), -MAX_SPEED, MAX_SPEED);
        if mover.mode != PathMode::Free {
            return path;
        }
        let seconds = if mover.impacts > MAX_BOUNCES { 0.0 } else { seconds };
        [
            path[0] + x * seconds,
            path[1] + y * seconds,
            path[2] + rim * seconds,
            build.inverse_mass(),
        ]
    }

    /// Of two things that no impulse can turn, makes the weaker go as the stronger does.
    fn give_way(&mut self, scene: &Scene<'_>, impact: &Impact) {
        let modes = impact.things.map(|thing| self.mode(scene, thing));
        let weak = usize::from(modes[0] >= modes[1]);
        match (modes[weak], modes[1 - weak]) {
            (PathMode::Stopped, PathMode::Carried) | (_, PathMode::Kinematic) => {
                self.carry(scene, impact, weak)
            }
            (PathMode::Carried, _) => {
                self.mover_mut(scene, impact.things[weak]).mode = PathMode::Pinned;
                self.bend(scene, impact.things[weak], impact.time, Vec2::ZERO, 0.0);
            }
            _ => {}
        }
    }

    /// Makes the body on one side of an impact go along with the other.
    fn carry(
        &mut self,
        scene: &Scene<'_>,
        &Impact { time, things, gap, .. }: &Impact,
        side: usize,
    ) {
        let travel = self.leg(scene, things[1 - side]).travel_of(gap.point, time);
        let away =
            if side == 0 { -gap.normal } else { gap.normal } * min_separation(&gap, [travel; 2]);
        self.mover_mut(scene, things[side]).mode = PathMode::Carried;
        self.bend(scene, things[side], time, clamp_vector(travel + away, MAX_PLACE), 0.0);
    }
}

/// How far two paths part in a step, so that rounding cannot creep. Turning still can, so they also take
/// back what they have sunk beyond the limit.
fn min_separation(gap: &Gap, travels: [Vec2; 2]) -> f32 {
    let rounding = 4.0 * f32::EPSILON * (travels[0].abs() + travels[1].abs()).element_sum();
    2.0 * (gap.tolerance() + math::max(-gap.distance - MAX_DEPTH * gap.scale, 0.0)) + rounding
}

fn build<'a>(scene: &Scene<'a>, thing: Thing) -> Option<&'a Build> {
    thing.row().map(|row| &scene.state.dynamics.build[row])
}
