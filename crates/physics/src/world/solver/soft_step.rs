//! The order of the solver's passes.

use super::bodies::Record;
use super::pass::{Pass, Softness};
use super::{discs, joints, points};
use crate::world::detect::Contacts;
use crate::world::memory::Event;
use crate::world::settings::{MAX_PLACE, MAX_SPEED, MAX_TURN, limited};
use crate::world::state::State;
use clawfin_core::math;
use clawfin_simd::dispatch;
use glam::Vec2;

/// A bounce and the joints that bear it take turns at most this often.
const BOUNCE_PASSES: usize = 32;

/// What a step does to a body, unless it is struck on the way.
pub(in crate::world) struct Outcome {
    pub(in crate::world) velocity: Vec2,
    pub(in crate::world) spin: f32,
    pub(in crate::world) travel: Vec2,
    pub(in crate::world) turn: f32,
}

/// Every column has one more row than there are bodies: the ground, which is every wall.
#[derive(Debug, Default)]
pub(in crate::world) struct Solver {
    velocities: Vec<Record>,
    /// What a substep adds to the velocity of a free body, and the share that damping then leaves.
    gains: Vec<Record>,
    keeps: Vec<Record>,
    /// Added to a velocity, what contacts have done to it since the substep began. That is the next
    /// substep's warm start, which so costs a sum a body instead of a pass over the contacts.
    warmths: Vec<Record>,
    /// In the last substep, and in the step.
    strides: Vec<Record>,
    moves: Vec<Record>,
    discs: discs::Discs,
    points: points::Rows,
    joints: joints::Joints,
}

impl Solver {
    /// Solves the step, and leaves the impulses in `state`. The bodies' [outcomes](Self::outcome) stay here.
    pub(in crate::world) fn run(
        &mut self,
        state: &mut State,
        contacts: &Contacts,
        events: &mut Vec<Event>,
    ) {
        let settings = state.settings;
        let substep = settings.step_seconds / settings.substeps as f32;
        let soft = |cycles, damping_ratio| Pass {
            substep,
            softness: Softness::new(cycles, damping_ratio, substep),
            push_speed: settings.push_speed,
        };
        let (between_discs, at_points, relax) = (
            soft(0.17, 10.0),
            soft(0.25, 10.0),
            Pass { softness: Softness::RIGID, ..soft(1.0, 1.0) },
        );
        let in_joints = Pass { push_speed: MAX_SPEED, ..soft(0.25, 2.0) };

        self.load(state, substep);
        self.discs.prepare(state, contacts.pairs.rows(), &self.velocities);
        self.points.prepare(state, contacts.points.all(), &self.velocities);
        self.joints.prepare(state);
        for nth in 0..settings.substeps {
            dispatch!(_ => self.accelerate());
            if nth == 0 {
                self.discs.warm_start(&mut self.velocities);
                self.points.warm_start(&mut self.velocities);
            }
            self.joints.warm_start(&mut self.velocities, &mut self.warmths);
            self.joints.solve(in_joints, &mut self.velocities, &mut self.warmths);
            self.discs.push(between_discs, &mut self.velocities);
            self.points.push(at_points, &mut self.velocities);

            dispatch!(_ => self.travel(substep));
            self.joints.follow(substep, &self.moves);
            self.joints.solve(relax, &mut self.velocities, &mut self.warmths);
            self.discs.relax(relax, &self.strides, &mut self.velocities);
            self.points.relax(relax, &self.strides, &mut self.velocities);
        }
        self.discs.finish(&mut state.pairs, events);
        // A bounce is no steady load, so it is kept out of the joints' warm start.
        self.joints.finish(state);
        for _ in 0..BOUNCE_PASSES {
            if !self.points.bounce(&mut self.velocities) {
                break;
            }
            self.joints.solve(relax, &mut self.velocities, &mut self.warmths);
        }
        self.points.finish(&mut state.points);
    }

    #[inline(always)]
    pub(in crate::world) fn outcome(&self, row: usize, rim: f32) -> Outcome {
        let [[x, y, spin, _], [along_x, along_y, turn, _]] =
            [self.velocities[row], self.moves[row]].map(|record| record.map(|part| part + 0.0));
        let angular = |at_rim: f32| math::clamp(at_rim / rim, -MAX_SPEED, MAX_SPEED);
        Outcome {
            velocity: limited(Vec2::new(x, y), MAX_SPEED),
            spin: angular(spin),
            travel: limited(Vec2::new(along_x, along_y), MAX_PLACE),
            turn: angular(turn),
        }
    }

    /// Each body's move in the step, along x and y and at its rim.
    pub(in crate::world) fn moves(&self) -> &[Record] {
        &self.moves
    }

    /// The speed that gravity and forces add to a body in the step, if nothing holds it.
    pub(in crate::world) fn free_gain(&self, state: &State, row: usize) -> f32 {
        let [x, y, ..] = self.gains[row];
        Vec2::new(x, y).length() * state.settings.substeps as f32
    }

    /// The rows of the discs whose contacts it left alone, as they bounce or pass too fast.
    pub(in crate::world) fn left_to_sweep(&self) -> &[[u32; 2]] {
        &self.discs.left_to_sweep
    }

    /// A sleeper is as fixed as the ground.
    fn load(&mut self, state: &State, substep: f32) {
        let (rows, [down_x, down_y]) = (state.bodies.len() + 1, state.settings.gravity);
        for (column, fixed) in [
            (&mut self.velocities, 0.0),
            (&mut self.gains, 0.0),
            (&mut self.keeps, 1.0),
            (&mut self.moves, 0.0),
        ] {
            column.clear();
            column.resize(rows, [fixed; 4]);
        }
        for (row, properties) in state
            .dynamics
            .properties
            .iter()
            .enumerate()
            .filter(|&(row, _)| !state.dynamics.sleep[row].asleep)
        {
            let ([x, y], mobility) = (state.dynamics.velocity[row], properties.inverse_mass);
            let is_capped = properties.is_arm && mobility > 0.0;
            let max_spin =
                if is_capped { MAX_TURN / state.settings.step_seconds } else { MAX_SPEED };
            self.velocities[row] = [
                x,
                y,
                math::clamp(state.dynamics.spin[row], -max_spin, max_spin) * properties.rim,
                mobility,
            ];
            if mobility > 0.0 {
                let [force_x, force_y, torque] =
                    state.dynamics.load[row].map(|load| load * mobility);
                let pulls =
                    [down_x + force_x, down_y + force_y, 2.0 * torque / properties.rim, 0.0];
                let [linear, angular] = properties.damping;
                self.gains[row] =
                    pulls.map(|pull| math::clamp(pull * substep, -MAX_SPEED, MAX_SPEED));
                self.keeps[row] =
                    [linear, linear, angular, 0.0].map(|drag| 1.0 / (1.0 + substep * drag));
            }
        }
        self.warmths.clear();
        self.warmths.extend(self.velocities.iter().map(|velocity| velocity.map(|part| -part)));
        self.strides.resize(rows, [0.0; 4]);
    }

    #[inline(always)]
    fn accelerate(&mut self) {
        let parts =
            self.velocities.as_flattened_mut().iter_mut().zip(self.warmths.as_flattened_mut());
        let drives = self.gains.as_flattened().iter().zip(self.keeps.as_flattened());
        for ((velocity, warmth), (gain, keep)) in parts.zip(drives) {
            let free = (*velocity + gain) * keep;
            (*velocity, *warmth) = (free + (*warmth + *velocity), -free);
        }
    }

    #[inline(always)]
    fn travel(&mut self, substep: f32) {
        let strides = self.strides.as_flattened_mut().iter_mut().zip(self.moves.as_flattened_mut());
        for ((stride, moved), velocity) in strides.zip(self.velocities.as_flattened()) {
            *stride = velocity * substep;
            *moved += *stride;
        }
    }
}
