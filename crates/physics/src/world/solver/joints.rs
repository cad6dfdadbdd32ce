//! Solves hinges and cables, one at a time. Their Jacobians turn with the bodies at every substep.

use super::bodies::{BodyVector, SolverBodies};
use super::jacobian::{Jacobian, on_pair};
use super::pass::{Pass, Softness};
use crate::world::joint::{JointKind, JointState};
use crate::world::settings::MAX_PLACE;
use crate::world::state::State;
use crate::world::vector::rotation;
use clawfin_core::math;
use glam::Vec2;

/// Places in [`JointState::impulses`].
const PULL: usize = 0;
const MOTOR: usize = 2;
const LOWER_LIMIT: usize = 3;
const UPPER_LIMIT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct JointConstraints(Vec<JointConstraint>);

#[derive(Clone, Copy, Debug)]
struct JointConstraint {
    /// Its place in [`State::joints`].
    nth: usize,
    stored: JointState,
    rows: [u32; 2],
    /// At the start of the step: the second position less the first, and the two angles.
    offset: Vec2,
    angles: [f32; 2],
    /// One over each rim, or 0 for a wall.
    inverse_rims: [f32; 2],
    /// Now: the second anchor less the first, the levers to them in rims, and the relative angle.
    separation: Vec2,
    levers: [Vec2; 2],
    relative_angle: f32,
}

impl JointConstraints {
    pub(super) fn prepare(&mut self, state: &State) {
        self.0.clear();
        for (nth, &stored) in state.joints.iter().enumerate() {
            let rows = stored.ends.map(|id| state.sorted_row(id));
            if rows.iter().flatten().all(|&row| state.dynamics.sleep[row].asleep) {
                continue;
            }
            let [from, to] = rows.map(|row| row.map_or(Vec2::ZERO, |row| state.position(row)));
            let mut joint = JointConstraint {
                nth,
                stored,
                rows: rows.map(|row| row.unwrap_or(state.bodies.len()) as u32),
                offset: to - from,
                angles: rows.map(|row| row.map_or(0.0, |row| state.dynamics.angle[row])),
                inverse_rims: rows
                    .map(|row| row.map_or(0.0, |row| 1.0 / state.dynamics.properties[row].rim)),
                separation: Vec2::ZERO,
                levers: [Vec2::ZERO; 2],
                relative_angle: 0.0,
            };
            joint.update([[0.0; 4]; 2]);
            self.0.push(joint);
        }
    }

    /// Catches up with the bodies' moves, and with a substep of each winch.
    pub(super) fn update_anchors(&mut self, substep: f32, moves: &[BodyVector]) {
        for joint in &mut self.0 {
            joint.update(joint.rows.map(|row| moves[row as usize]));
            if let JointKind::Cable { length, speed } = &mut joint.stored.kind {
                *length = math::clamp(*length + *speed * substep, 0.0, MAX_PLACE);
            }
        }
    }

    pub(super) fn warm_start(&mut self, all: &mut SolverBodies) {
        self.for_each(all, |joint, bodies| {
            let [x, y, motor, lower, upper] = joint.stored.impulses;
            match joint.stored.kind {
                JointKind::Hinge { .. } => {
                    let [along_x, along_y] = joint.point_jacobians();
                    along_x.apply(x, bodies);
                    along_y.apply(y, bodies);
                    joint.angle_jacobian(1.0).apply(motor + lower - upper, bodies);
                }
                JointKind::Cable { .. } => joint.cable_jacobian().apply(x, bodies),
            }
        });
    }

    pub(super) fn solve(&mut self, pass: Pass, all: &mut SolverBodies) {
        self.for_each(all, |joint, bodies| match joint.stored.kind {
            JointKind::Hinge { start, limits, speed, max_torque } => {
                joint.solve_motor(speed, max_torque * pass.substep, bodies);
                if let Some([lower, upper]) = limits {
                    let angle = math::wrap_angle(joint.relative_angle - start);
                    let [raising, lowering] = [1.0, -1.0].map(|sign| joint.angle_jacobian(sign));
                    joint.solve_limit(pass, LOWER_LIMIT, raising, angle - lower, 0.0, bodies);
                    joint.solve_limit(pass, UPPER_LIMIT, lowering, upper - angle, 0.0, bodies);
                }
                joint.solve_point(pass.softness, bodies);
            }
            JointKind::Cable { length, speed } => {
                let speed = if length > 0.0 { speed } else { 0.0 };
                let slack = length - joint.separation.length();
                joint.solve_limit(pass, PULL, joint.cable_jacobian(), slack, speed, bodies);
            }
        });
    }

    pub(super) fn store_impulses(&self, state: &mut State) {
        for &JointConstraint { nth, stored, .. } in &self.0 {
            state.joints[nth] =
                JointState { impulses: stored.impulses.map(|impulse| impulse + 0.0), ..stored };
        }
    }

    /// Runs `job` on each joint and its two bodies. A joint has a warm start of its own, as its Jacobians turn, so
    /// what `job` does is kept out of the contacts' warm start.
    #[inline(always)]
    fn for_each(
        &mut self,
        all: &mut SolverBodies,
        job: impl Fn(&mut JointConstraint, &mut [BodyVector; 2]),
    ) {
        for joint in &mut self.0 {
            on_pair(&mut all.velocities, joint.rows, |bodies| {
                let before = *bodies;
                job(joint, bodies);
                for side in 0..2 {
                    let offset = &mut all.warm_start_offsets[joint.rows[side] as usize];
                    *offset = std::array::from_fn(|nth| {
                        offset[nth] - (bodies[side][nth] - before[side][nth])
                    });
                }
            });
        }
    }
}

impl JointConstraint {
    fn update(&mut self, moves: [BodyVector; 2]) {
        let angles =
            [0, 1].map(|side| self.angles[side] + moves[side][2] * self.inverse_rims[side]);
        let arms = [0, 1].map(|side| rotation(angles[side]).rotate(self.stored.anchors[side]));
        let [from, to] = moves.map(|[x, y, ..]| Vec2::new(x, y));
        self.separation = (self.offset + (arms[1] - arms[0])) + (to - from);
        self.levers = [0, 1].map(|side| arms[side] * self.inverse_rims[side]);
        self.relative_angle = angles[1] - angles[0];
    }

    fn point_jacobians(&self) -> [Jacobian; 2] {
        [Vec2::X, Vec2::Y].map(|along| Jacobian::at(along, self.levers))
    }

    fn angle_jacobian(&self, sign: f32) -> Jacobian {
        Jacobian {
            linear: Vec2::ZERO,
            angular: [-sign * self.inverse_rims[0], sign * self.inverse_rims[1]],
        }
    }

    fn cable_jacobian(&self) -> Jacobian {
        Jacobian::at(-self.separation.normalize_or_zero(), self.levers)
    }

    fn solve_motor(&mut self, speed: f32, max_impulse: f32, bodies: &mut [BodyVector; 2]) {
        let jacobian = self.angle_jacobian(1.0);
        let impulse = &mut self.stored.impulses[MOTOR];
        let unclamped =
            *impulse + jacobian.effective_mass(bodies) * (speed - jacobian.velocity(bodies));
        jacobian.set_impulse(impulse, math::clamp(unclamped, -max_impulse, max_impulse), bodies);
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

    /// Keeps the two anchors together, along both axes at once.
    fn solve_point(&mut self, softness: Softness, bodies: &mut [BodyVector; 2]) {
        let [x, y] = self.point_jacobians();
        // In `f64`, as a long lever on a small body makes the two axes nearly the same.
        let [xx, xy, yy] =
            [(x, x), (x, y), (y, y)].map(|(a, b)| f64::from(a.inverse_mass_with(&b, bodies)));
        let determinant = xx * yy - xy * xy;
        if determinant <= xx * yy * 1e-6 {
            return;
        }
        let error = Vec2::new(x.velocity(bodies), y.velocity(bodies))
            + self.separation * softness.bias_rate;
        let [along_x, along_y] = error.to_array().map(f64::from);
        let exact = [yy * along_x - xy * along_y, xx * along_y - xy * along_x];
        for ((jacobian, exact), impulse) in [x, y].iter().zip(exact).zip(&mut self.stored.impulses)
        {
            let change = softness.mass_scale * (exact / determinant) as f32
                + softness.impulse_scale * *impulse;
            jacobian.set_impulse(impulse, *impulse - change, bodies);
        }
    }
}
