//! The bodies as the solver sees them, and the integration of their motion.

use crate::world::dynamics::Properties;
use crate::world::settings::{MAX_PLACE, MAX_SPEED, MAX_TURN, Settings};
use crate::world::state::State;
use crate::world::vector::clamp_vector;
use clawfin_core::math;
use clawfin_simd::dispatch;
use glam::Vec2;

/// A velocity or a move of one body: along x, along y, and around its rim. A velocity has the body's inverse mass
/// in fourth place, so that one load gives a constraint all that it needs.
pub(in crate::world) type BodyVector = [f32; 4];

/// What a step does to a body, unless it is struck on the way.
pub(in crate::world) struct Outcome {
    pub(in crate::world) velocity: Vec2,
    pub(in crate::world) spin: f32,
    pub(in crate::world) travel: Vec2,
    pub(in crate::world) turn: f32,
}

/// Each column has a row for each body, and then one for the *ground*, which stands for every wall.
#[derive(Debug, Default)]
pub(in crate::world) struct SolverBodies {
    pub(super) velocities: Vec<BodyVector>,
    /// What gravity and forces add to a velocity in one substep.
    velocity_increments: Vec<BodyVector>,
    /// The share of a velocity that damping leaves after one substep.
    damping_factors: Vec<BodyVector>,
    /// Minus the velocity that a body would have without its contacts in this substep. Adding the real velocity
    /// gives the effect of all the contacts' impulses, which is the next substep's warm start.
    pub(super) warm_start_offsets: Vec<BodyVector>,
    /// How far each body moved in the last substep.
    pub(super) substep_moves: Vec<BodyVector>,
    /// How far each body has moved since the step began.
    pub(super) moves: Vec<BodyVector>,
}

impl SolverBodies {
    /// Copies in the bodies that are awake. A sleeper stays as fixed as the ground.
    pub(super) fn prepare(&mut self, state: &State, substep: f32) {
        self.fill_with_ground(state.bodies.len() + 1);
        let dynamics = &state.dynamics;
        for (row, (properties, sleep)) in
            dynamics.properties.iter().zip(&dynamics.sleep).enumerate()
        {
            if sleep.asleep {
                continue;
            }
            let [x, y] = dynamics.velocity[row];
            let rim_speed = rim_speed(dynamics.spin[row], properties, &state.settings);
            self.velocities[row] = [x, y, rim_speed, properties.inverse_mass];
            if properties.inverse_mass > 0.0 {
                self.velocity_increments[row] = velocity_increment(
                    dynamics.load[row],
                    properties,
                    state.settings.gravity,
                    substep,
                );
                self.damping_factors[row] = damping_factors(properties, substep);
            }
        }
        // No contact has acted yet.
        self.warm_start_offsets.clear();
        self.warm_start_offsets
            .extend(self.velocities.iter().map(|velocity| velocity.map(|part| -part)));
    }

    /// Makes every row a body that is still, and that nothing can move.
    fn fill_with_ground(&mut self, rows: usize) {
        for (column, value) in [
            (&mut self.velocities, 0.0),
            (&mut self.velocity_increments, 0.0),
            (&mut self.damping_factors, 1.0),
            (&mut self.moves, 0.0),
        ] {
            column.clear();
            column.resize(rows, [value; 4]);
        }
        self.substep_moves.resize(rows, [0.0; 4]);
    }

    /// Applies one substep of gravity, forces and damping. Then it repeats what the contacts did in the last substep,
    /// as their warm start.
    pub(super) fn integrate_velocities(&mut self) {
        let velocities = self.velocities.as_flattened_mut();
        let offsets = self.warm_start_offsets.as_flattened_mut();
        let increments = self.velocity_increments.as_flattened();
        let factors = self.damping_factors.as_flattened();
        dispatch!(_ => {
            let forces = increments.iter().zip(factors);
            for ((velocity, offset), (increment, factor)) in velocities.iter_mut().zip(offsets).zip(forces) {
                let without_contacts = (*velocity + increment) * factor;
                let warm_start = *offset + *velocity;
                *velocity = without_contacts + warm_start;
                *offset = -without_contacts;
            }
        });
    }

    /// Moves each body at its velocity for one substep.
    pub(super) fn integrate_positions(&mut self, substep: f32) {
        let velocities = self.velocities.as_flattened();
        let substep_moves = self.substep_moves.as_flattened_mut();
        let moves = self.moves.as_flattened_mut();
        dispatch!(_ => for ((latest, total), velocity) in substep_moves.iter_mut().zip(moves).zip(velocities) {
            *latest = velocity * substep;
            *total += *latest;
        });
    }

    /// A body's velocity and move in the world's units, and within its limits. `rim` is the radius of its rim.
    #[inline(always)]
    pub(in crate::world) fn outcome(&self, row: usize, rim: f32) -> Outcome {
        // Adding zero turns −0 into 0, on which processors may differ.
        let [velocity_x, velocity_y, rim_speed, _] = self.velocities[row].map(|part| part + 0.0);
        let [move_x, move_y, rim_move, _] = self.moves[row].map(|part| part + 0.0);
        let radians = |at_rim: f32| math::clamp(at_rim / rim, -MAX_SPEED, MAX_SPEED);
        Outcome {
            velocity: clamp_vector(Vec2::new(velocity_x, velocity_y), MAX_SPEED),
            spin: radians(rim_speed),
            travel: clamp_vector(Vec2::new(move_x, move_y), MAX_PLACE),
            turn: radians(rim_move),
        }
    }

    /// Each body's move in the step.
    pub(in crate::world) fn moves(&self) -> &[BodyVector] {
        &self.moves
    }

    /// The speed that gravity and forces add to a body in the step, if nothing holds it.
    pub(in crate::world) fn free_speed_change(&self, state: &State, row: usize) -> f32 {
        let [x, y, ..] = self.velocity_increments[row];
        Vec2::new(x, y).length() * state.settings.substeps as f32
    }
}

/// A dynamic arm may turn by no more than [`MAX_TURN`] in a step.
fn rim_speed(spin: f32, properties: &Properties, settings: &Settings) -> f32 {
    let is_dynamic_arm = properties.is_arm && properties.inverse_mass > 0.0;
    let max_spin = if is_dynamic_arm { MAX_TURN / settings.step_seconds } else { MAX_SPEED };
    math::clamp(spin, -max_spin, max_spin) * properties.rim
}

fn velocity_increment(
    load: [f32; 3],
    properties: &Properties,
    gravity: [f32; 2],
    substep: f32,
) -> BodyVector {
    let [force_x, force_y, torque] = load.map(|part| part * properties.inverse_mass);
    // A disc's inertia is half its mass times the square of its radius.
    let at_rim = 2.0 * torque / properties.rim;
    let acceleration = [gravity[0] + force_x, gravity[1] + force_y, at_rim, 0.0];
    acceleration.map(|part| math::clamp(part * substep, -MAX_SPEED, MAX_SPEED))
}

/// The fourth factor is 1, which keeps the inverse mass.
fn damping_factors(properties: &Properties, substep: f32) -> BodyVector {
    let [linear, angular] = properties.damping;
    [linear, linear, angular, 0.0].map(|damping| 1.0 / (1.0 + substep * damping))
}
