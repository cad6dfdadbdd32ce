//! What one impact does to two things.

use super::paths::{Hold, Paths};
use super::toi::tolerance;
use super::{Impact, Scene};
use crate::world::detect::MAX_DEPTH;
use crate::world::filter::Tie;
use crate::world::gap::Gap;
use crate::world::settings::{MAX_PLACE, MAX_SPEED, MAX_TURN, limited};
use crate::world::solver::{Axis, Outcome, Record};
use clawfin_internal::vector::{Vec2, held, most};

/// A body's path bends at most this often in a step. Then it stops until the next, and keeps its velocity.
const MAX_IMPACTS: u32 = 16;
/// A jointed body stops, too, where an impact would knock it off its joint by this share of its radius.
const MAX_STRETCH: f32 = 0.5;

impl Paths {
    /// Whether an impact could keep two things apart. A body that is squeezed between a kinematic one and
    /// a wall gives way to the wall.
    pub(super) fn can_part(&self, scene: &Scene<'_>, things: [u32; 2]) -> bool {
        let [a, b] = things.map(|thing| (self.hold(scene, thing), thing));
        match [a.min(b), a.max(b)] {
            [(Hold::Carried, row), (Hold::Kinematic, _)] => {
                self.mover(row).is_some_and(|mover| mover.impacts < 2 * MAX_IMPACTS)
            }
            [(Hold::Free | Hold::Stopped, _), _] | [(Hold::Carried, _), (Hold::Pinned, _)] => true,
            _ => false,
        }
    }

    /// Whether two things that touch at this time would bounce.
    pub(super) fn bounces(
        &self,
        scene: &Scene<'_>,
        things: [u32; 2],
        (time, gap): (f64, Gap),
    ) -> bool {
        scene.state.material(things)[2] > 0.0 && {
            let velocities = things.map(|thing| self.velocity_at(scene, thing, time));
            let normal = Axis::at(gap.normal, self.levers(scene, things, time, &gap));
            -normal.speed(&velocities) > scene.state.settings.bounce_speed
        }
    }

    /// Changes the velocities and the paths of two things, and returns the impulse along the normal.
    pub(super) fn resolve(&mut self, scene: &Scene<'_>, impact: &Impact) -> f32 {
        let Impact { time, things, gap, .. } = *impact;
        let levers = self.levers(scene, things, time, &gap);
        let [normal, tangent] =
            [gap.normal, gap.normal.perp()].map(|along| Axis::at(along, levers));
        let [friction, _, restitution] = scene.state.material(things);

        let before = things.map(|thing| self.velocity_at(scene, thing, time));
        let (mut after, approach) = (before, most(-normal.speed(&before), 0.0));
        let rebound = if approach > scene.state.settings.bounce_speed { restitution } else { 0.0 };
        let impulse = normal.mass(&before) * approach * (1.0 + rebound);
        normal.apply(impulse, &mut after);
        let grip = friction * impulse;
        tangent.apply(held(-tangent.mass(&after) * tangent.speed(&after), -grip, grip), &mut after);

        let kicks =
            [0, 1].map(|side| std::array::from_fn(|nth| after[side][nth] - before[side][nth]));
        let paths = [0, 1].map(|side| self.kick(scene, things[side], time, kicks[side]));
        self.part(scene, impact, &normal, paths);
        impulse
    }

    /// Bends two paths so that they part whatever the velocities do, and by a hair, so that rounding
    /// cannot creep.
    fn part(&mut self, scene: &Scene<'_>, impact: &Impact, normal: &Axis, mut paths: [Record; 2]) {
        let Impact { time, things, gap, .. } = *impact;
        let travels = paths.map(|[x, y, ..]| x.abs() + y.abs());
        let hair = 2.0 * tolerance(&gap) + 4.0 * f32::EPSILON * (travels[0] + travels[1]);
        // Turning can still creep, so they also take back what they have sunk beyond the limit.
        let hair = hair + 2.0 * most(-gap.distance - MAX_DEPTH * gap.radius, 0.0);
        let is_free = things.map(|thing| self.hold(scene, thing) == Hold::Free);
        if is_free == [false; 2] {
            return self.give_way(scene, impact, hair);
        }
        let builds = things.map(|thing| scene.state.builds.get(thing as usize));
        let part = |axis: &Axis, paths: &mut [Record; 2]| {
            axis.apply(axis.mass(paths) * most(hair - normal.speed(paths), 0.0), paths);
        };
        part(normal, &mut paths);
        // What an arm may not turn, it makes up by moving.
        for side in (0..2).filter(|&side| is_free[side]) {
            let limit = builds[side]
                .map_or(0.0, |build| build.rim * if build.is_arm { MAX_TURN } else { MAX_SPEED });
            paths[side][2] = held(paths[side][2], -limit, limit);
        }
        part(&Axis::at(gap.normal, [Vec2::ZERO; 2]), &mut paths);
        for (side, [x, y, rim, _]) in paths.into_iter().enumerate() {
            if let Some(build) = builds[side].filter(|_| is_free[side]) {
                self.bend(
                    scene,
                    things[side],
                    time,
                    limited(Vec2::new(x, y), MAX_PLACE),
                    rim / build.rim,
                );
            }
        }
    }

    /// Adds to a thing's velocity. Returns its path from now on, as a record whose mass is infinite
    /// unless impulses still decide that path.
    fn kick(&mut self, scene: &Scene<'_>, thing: u32, time: f64, [x, y, rim, _]: Record) -> Record {
        let (state, role) = (scene.state, scene.contacts.filter.role(thing));
        let (build, seconds) = (state.builds.get(thing as usize), state.settings.step_seconds);
        let (leg, radius) = (self.leg(scene, thing), build.map_or(1.0, |build| build.rim));
        let path = [leg.travel.x, leg.travel.y, leg.turn * radius, 0.0];
        let Some(build) = build.filter(|_| role.is_dynamic) else { return path };

        let (mover, kick) = (self.mover_mut(scene, thing), Vec2::new(x, y));
        mover.velocity = limited(mover.velocity + kick, MAX_SPEED);
        mover.spin = held(mover.spin + rim / radius, -MAX_SPEED, MAX_SPEED);
        mover.impacts += 1;
        let stretch = kick.length() * seconds * (1.0 - time) as f32;
        let is_torn = role.tie != Tie::None && stretch > MAX_STRETCH * radius;
        if mover.hold != Hold::Free {
            path
        } else if mover.impacts > MAX_IMPACTS || is_torn {
            mover.hold = Hold::Stopped;
            self.bend(scene, thing, time, Vec2::ZERO, 0.0);
            [0.0; 4]
        } else {
            [
                path[0] + x * seconds,
                path[1] + y * seconds,
                path[2] + rim * seconds,
                build.inverse_mass,
            ]
        }
    }

    /// Of two things that no impulse can turn, makes the weaker go as the stronger does.
    fn give_way(
        &mut self,
        scene: &Scene<'_>,
        &Impact { time, things, gap, .. }: &Impact,
        hair: f32,
    ) {
        let holds = things.map(|thing| self.hold(scene, thing));
        let (weak, away) = if holds[0] < holds[1] { (0, -gap.normal) } else { (1, gap.normal) };
        let (hold, travel) = match (holds[weak], holds[1 - weak]) {
            (Hold::Stopped, Hold::Carried) | (_, Hold::Kinematic) => {
                let travel = self.leg(scene, things[1 - weak]).travel_of(gap.centre, time);
                (Hold::Carried, limited(travel + away * hair, MAX_PLACE))
            }
            (Hold::Carried, _) => (Hold::Pinned, Vec2::ZERO),
            _ => return,
        };
        self.mover_mut(scene, things[weak]).hold = hold;
        self.bend(scene, things[weak], time, travel, 0.0);
    }

    /// From each thing's centre to the point of contact, in rims.
    fn levers(&self, scene: &Scene<'_>, things: [u32; 2], time: f64, gap: &Gap) -> [Vec2; 2] {
        [(things[0], gap.normal), (things[1], -gap.normal)].map(|(thing, outward)| {
            match scene.state.builds.get(thing as usize) {
                Some(build) if build.is_arm => {
                    (gap.on_second() - self.leg(scene, thing).position_at(time).as_vec2())
                        / build.rim
                }
                _ => outward,
            }
        })
    }

    /// A thing's velocity within the step. A bounce from the one at the end would gain or lose energy
    /// under gravity.
    fn velocity_at(&self, scene: &Scene<'_>, thing: u32, time: f64) -> Record {
        let (state, row) = (scene.state, thing as usize);
        let Some(build) = state.builds.get(row) else { return [0.0; 4] };
        let Outcome { velocity: solved, spin, .. } = scene.solver.outcome(state, row);
        let (velocity, spin) =
            self.mover(thing).map_or((solved, spin), |mover| (mover.velocity, mover.spin));
        // What forces added in the step, less what a support took back.
        let gain = (solved - Vec2::from(state.velocities[row]))
            .clamp_length_max(scene.solver.free_gain(state, row));
        // The solver's last velocity is that of the middle of the last substep.
        let to_come = (1.0 - time) as f32 - 0.5 / state.settings.substeps as f32;
        let velocity = velocity - gain * to_come;
        [velocity.x, velocity.y, spin * build.rim, build.inverse_mass]
    }
}
