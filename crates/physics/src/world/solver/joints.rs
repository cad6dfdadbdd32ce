//! Solves all of a joint but its [pin](super::pins), one joint at a time: motors, limits, sliders, cables, springs and
//! the angle of a weld. Their Jacobians turn with the bodies at every substep.

use super::bodies::{BodyVector, SolverBodies};
use super::jacobian::{Jacobian, on_pair};
use super::pass::Pass;
use crate::world::detect::JointLink;
use crate::world::geometry::rotation;
use crate::world::joint::{Drive, JointKind, JointState};
use crate::world::settings::MAX_PLACE;
use crate::world::state::State;
use clawfin_core::math;
use glam::Vec2;
use std::f32::consts::TAU;

/// Places in [`JointState::impulses`].
const PULL: usize = 0;
const ACROSS: usize = 0;
const SLIDER_TURN: usize = 1;
const WELD_TURN: usize = 2;
const MOTOR: usize = 2;
const LOWER_LIMIT: usize = 3;
const UPPER_LIMIT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct JointConstraints {
    constraints: Vec<JointConstraint>,
    /// The places of the joints with a body in another strip.
    pub(super) crossing: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct JointConstraint {
    /// Among the world's joints.
    place: usize,
    stored: JointState,
    rows: [u32; 2],
    /// At the start of the step: the second position less the first, and the two angles.
    offset: Vec2,
    angles: [f32; 2],
    inverse_rims: [f32; 2],
    /// Now: the second anchor less the first, the ways to them from the centres, the first rotation, and the relative angle.
    separation: Vec2,
    levers: [Vec2; 2],
    rotation: Vec2,
    relative_angle: f32,
    /// What it has added to the two velocities in this substep.
    applied: [BodyVector; 2],
}

impl JointConstraints {
    pub(super) fn prepare(&mut self, state: &State, links: &[JointLink], bodies: &SolverBodies) {
        self.constraints.clear();
        self.crossing.clear();
        for (nth, link) in (0..).zip(links) {
            let Some(rows) = bodies.rows(link.ends) else {
                self.crossing.push(nth);
                continue;
            };
            let stored = &state.joints.all[link.place as usize];
            if let JointKind::Hinge { drive: Drive { limits: None, max_force: 0.0, .. }, .. } =
                stored.kind
            {
                continue;
            }
            let [(from, first), (to, second)] = link.things.map(|thing| state.pose(thing));
            let mut joint = JointConstraint {
                place: link.place as usize,
                stored: *stored,
                rows,
                offset: to - from,
                angles: [first, second],
                inverse_rims: rows.map(|row| bodies.circles[row as usize][3]),
                separation: Vec2::ZERO,
                levers: [Vec2::ZERO; 2],
                rotation: Vec2::X,
                relative_angle: 0.0,
                applied: Default::default(),
            };
            joint.follow([[0.0; 4]; 2]);
            self.constraints.push(joint);
        }
    }

    /// Catches up with the bodies' moves, and with a substep of each winch.
    pub(super) fn follow(&mut self, substep: f32, moves: &[BodyVector]) {
        for joint in &mut self.constraints {
            joint.follow(joint.rows.map(|row| moves[row as usize]));
            if let JointKind::Cable { length, speed } = &mut joint.stored.kind {
                *length = math::clamp(*length + *speed * substep, 0.0, MAX_PLACE);
            }
        }
    }

    /// The bodies' warm start has repeated what each joint did in the last substep. This takes that back, and applies
    /// the same impulses along the present Jacobians.
    pub(super) fn warm_start(&mut self, velocities: &mut [BodyVector]) {
        for joint in &mut self.constraints {
            on_pair(velocities, joint.rows, |bodies| {
                *bodies = difference(*bodies, std::mem::take(&mut joint.applied));
                joint.noting(bodies, JointConstraint::warm_start);
            });
        }
    }

    pub(super) fn solve(&mut self, pass: Pass, velocities: &mut [BodyVector]) {
        for joint in &mut self.constraints {
            on_pair(velocities, joint.rows, |bodies| {
                joint.noting(bodies, |joint, bodies| joint.solve(pass, bodies))
            });
        }
    }

    /// A pin stores its own two impulses afterward.
    pub(super) fn store_impulses(&self, state: &mut State) {
        for &JointConstraint { place, stored, .. } in &self.constraints {
            state.joints.all[place] =
                JointState { impulses: stored.impulses.map(|impulse| impulse + 0.0), ..stored };
        }
    }
}

#[inline(always)]
fn difference(a: [BodyVector; 2], b: [BodyVector; 2]) -> [BodyVector; 2] {
    [0, 1].map(|side| std::array::from_fn(|nth| a[side][nth] - b[side][nth]))
}

impl JointConstraint {
    /// Runs `job`, and notes what it does to the bodies.
    #[inline(always)]
    fn noting(
        &mut self,
        bodies: &mut [BodyVector; 2],
        job: impl FnOnce(&mut Self, &mut [BodyVector; 2]),
    ) {
        let before = *bodies;
        job(self, bodies);
        self.applied = difference(self.applied, difference(before, *bodies));
    }

    fn follow(&mut self, moves: [BodyVector; 2]) {
        let angles =
            [0, 1].map(|side| self.angles[side] + moves[side][2] * self.inverse_rims[side]);
        self.relative_angle = angles[1] - angles[0];
        if !matches!(self.stored.kind, JointKind::Hinge { .. } | JointKind::Weld { .. }) {
            let rotations = angles.map(rotation);
            let [from, to] = moves.map(|[x, y, ..]| Vec2::new(x, y));
            self.rotation = rotations[0];
            self.levers = [0, 1].map(|side| rotations[side].rotate(self.stored.anchors[side]));
            self.separation = (self.offset + (self.levers[1] - self.levers[0])) + (to - from);
        }
    }

    fn turning(&self) -> Jacobian {
        Jacobian { linear: Vec2::ZERO, angular: [-self.inverse_rims[0], self.inverse_rims[1]] }
    }

    /// Along a direction that turns with the first body, at the second's anchor.
    fn sliding(&self, direction: Vec2) -> Jacobian {
        let levers = [
            (self.levers[0] + self.separation) * self.inverse_rims[0],
            self.levers[1] * self.inverse_rims[1],
        ];
        Jacobian::at(self.rotation.rotate(direction), levers)
    }

    fn shortening(&self) -> Jacobian {
        let levers = [0, 1].map(|side| self.levers[side] * self.inverse_rims[side]);
        Jacobian::at(-self.separation.normalize_or_zero(), levers)
    }

    fn warm_start(&mut self, bodies: &mut [BodyVector; 2]) {
        let impulses = self.stored.impulses;
        let driven = impulses[MOTOR] + impulses[LOWER_LIMIT] - impulses[UPPER_LIMIT];
        match self.stored.kind {
            JointKind::Hinge { .. } => self.turning().apply(driven, bodies),
            JointKind::Slider { axis, .. } => {
                self.sliding(axis).apply(driven, bodies);
                self.sliding(axis.perp()).apply(impulses[ACROSS], bodies);
                self.turning().apply(impulses[SLIDER_TURN], bodies);
            }
            JointKind::Weld { .. } => self.turning().apply(impulses[WELD_TURN], bodies),
            JointKind::Cable { .. } | JointKind::Spring { .. } => {
                self.shortening().apply(impulses[PULL], bodies)
            }
        }
    }

    fn solve(&mut self, pass: Pass, bodies: &mut [BodyVector; 2]) {
        match self.stored.kind {
            JointKind::Hinge { start, drive } => {
                self.solve_drive(
                    pass,
                    drive,
                    self.turning(),
                    math::wrap_angle(self.relative_angle - start),
                    bodies,
                );
            }
            JointKind::Slider { start, axis, drive } => {
                let along = self.sliding(axis);
                self.solve_drive(pass, drive, along, self.separation.dot(along.linear), bodies);
                self.solve_rail(
                    pass,
                    self.sliding(axis.perp()),
                    math::wrap_angle(self.relative_angle - start),
                    bodies,
                );
            }
            JointKind::Weld { start } => {
                let (turning, angle) =
                    (self.turning(), math::wrap_angle(self.relative_angle - start));
                let impulse = &mut self.stored.impulses[WELD_TURN];
                let new = pass.solve_equality(
                    angle,
                    turning.velocity(bodies),
                    turning.effective_mass(bodies),
                    *impulse,
                );
                turning.set_impulse(impulse, new, bodies);
            }
            JointKind::Cable { length, speed } => {
                let speed = if length > 0.0 { speed } else { 0.0 };
                self.solve_limit(
                    pass,
                    PULL,
                    self.shortening(),
                    length - self.separation.length(),
                    speed,
                    bodies,
                );
            }
            // A spring's push is meant to stay as speed, so relaxing leaves it alone.
            JointKind::Spring { .. } if pass.softness.bias_rate == 0.0 => {}
            JointKind::Spring { length, hertz, damping_ratio } => {
                self.solve_spring(
                    pass.substep,
                    length,
                    TAU * hertz * pass.substep,
                    damping_ratio,
                    bodies,
                );
            }
        }
    }

    /// The motor and the limits of the free direction, along which the joint stands at `position`.
    fn solve_drive(
        &mut self,
        pass: Pass,
        drive: Drive,
        along: Jacobian,
        position: f32,
        bodies: &mut [BodyVector; 2],
    ) {
        let max_impulse = drive.max_force * pass.substep;
        let impulse = &mut self.stored.impulses[MOTOR];
        let unclamped =
            *impulse + along.effective_mass(bodies) * (drive.speed - along.velocity(bodies));
        along.set_impulse(impulse, math::clamp(unclamped, -max_impulse, max_impulse), bodies);
        if let Some([lower, upper]) = drive.limits {
            let against =
                Jacobian { linear: -along.linear, angular: along.angular.map(|arm| -arm) };
            self.solve_limit(pass, LOWER_LIMIT, along, position - lower, 0.0, bodies);
            self.solve_limit(pass, UPPER_LIMIT, against, upper - position, 0.0, bodies);
        }
    }

    /// Keeps `gap` from going below 0, while something else opens it at `opening`.
    fn solve_limit(
        &mut self,
        pass: Pass,
        nth: usize,
        jacobian: Jacobian,
        gap: f32,
        opening: f32,
        bodies: &mut [BodyVector; 2],
    ) {
        let impulse = &mut self.stored.impulses[nth];
        let new = pass.solve_inequality(
            gap,
            jacobian.velocity(bodies) + opening,
            jacobian.effective_mass(bodies),
            *impulse,
        );
        jacobian.set_impulse(impulse, new, bodies);
    }

    /// Keeps a slider on its axis and at its angle, both at once.
    fn solve_rail(
        &mut self,
        pass: Pass,
        across: Jacobian,
        angle: f32,
        bodies: &mut [BodyVector; 2],
    ) {
        let turning = self.turning();
        let turning_mass = turning.effective_mass(bodies);
        // A push across that brings this twist with it does not turn one body against the other.
        let twist = -across.inverse_mass_with(&turning, bodies) * turning_mass;
        let plain = Jacobian {
            angular: [0, 1].map(|side| across.angular[side] + twist * turning.angular[side]),
            ..across
        };
        let [push, turn, ..] = &mut self.stored.impulses;
        let error = self.separation.dot(across.linear) + twist * angle;
        let new_push =
            pass.solve_equality(error, plain.velocity(bodies), plain.effective_mass(bodies), *push);
        let new_turn = pass.solve_equality(
            angle,
            turning.velocity(bodies),
            turning_mass,
            *turn - twist * *push,
        );
        across.set_impulse(push, new_push, bodies);
        turning.set_impulse(turn, new_turn + twist * new_push, bodies);
    }

    /// `angle` is how far it swings in a substep, in radians. An implicit step is stable but damps, so a spring that is
    /// slow enough to be stable without it gets less and less of one.
    fn solve_spring(
        &mut self,
        substep: f32,
        length: f32,
        angle: f32,
        damping_ratio: f32,
        bodies: &mut [BodyVector; 2],
    ) {
        let jacobian = self.shortening();
        let damping = angle * (2.0 * damping_ratio + angle * math::min(2.0 * angle, 1.0));
        let pull = angle * angle * (self.separation.length() - length) / substep;
        let impulse = &mut self.stored.impulses[PULL];
        let rigid = jacobian.effective_mass(bodies) * (pull - damping * jacobian.velocity(bodies));
        jacobian.set_impulse(impulse, (damping * *impulse + rigid) / (1.0 + damping), bodies);
    }
}
