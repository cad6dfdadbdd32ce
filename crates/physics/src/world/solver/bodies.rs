//! The bodies as the solver sees them, and the integration of their motion.

use crate::world::detect::{Proxy, Slot};
use crate::world::geometry::rotation;
use crate::world::settings::{MAX_PLACE, MAX_SPEED, MAX_TURN, Settings};
use crate::world::state::{Build, Material, State, Thing};
use clawfin_core::math;
use clawfin_simd::dispatch;
use glam::Vec2;

/// A velocity or a move of one body: along x, along y, and around its rim. A velocity has the body's inverse mass
/// in fourth place, so that one load gives a constraint all that it needs.
pub(crate) type BodyVector = [f32; 4];

/// What a step does to a body, unless it is struck on the way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub(crate) velocity: Vec2,
    pub(crate) spin: f32,
    pub(crate) travel: Vec2,
    pub(crate) turn: f32,
}

/// Each column has a row for each body of one strip, and then one for the *ground*, which stands for every wall and
/// every sleeper.
#[derive(Debug, Default)]
pub(crate) struct SolverBodies {
    pub(super) strip: usize,
    pub(super) velocities: Vec<BodyVector>,
    /// What gravity and forces add to a velocity in one substep.
    velocity_increments: Vec<BodyVector>,
    /// The share of a velocity that damping leaves after one substep.
    damping_factors: Vec<BodyVector>,
    /// Minus the velocity that a body would have without its constraints in this substep. Adding the real velocity
    /// gives the effect of all their impulses, which is the next substep's warm start.
    warm_start_offsets: Vec<BodyVector>,
    /// How far each body moved in the last substep.
    pub(super) substep_moves: Vec<BodyVector>,
    /// How far each body has moved since the step began.
    pub(super) moves: Vec<BodyVector>,
    /// The x, the y, the radius and the inverse of the rim.
    pub(super) circles: Vec<[f32; 4]>,
    /// Friction, rolling resistance and restitution.
    pub(super) materials: Vec<[f32; 4]>,
    /// Only those of bodies with joints mean anything.
    rotations: Vec<Vec2>,
}

impl SolverBodies {
    /// Copies the bodies in. Their slots have this `strip`.
    pub(super) fn prepare(&mut self, state: &State, strip: usize, proxies: &[Proxy], substep: f32) {
        self.strip = strip;
        let rows = proxies.len() + 1;
        let columns = [
            &mut self.velocities,
            &mut self.velocity_increments,
            &mut self.damping_factors,
            &mut self.warm_start_offsets,
            &mut self.circles,
            &mut self.materials,
        ];
        let [velocities, increments, factors, offsets, circles, materials] =
            columns.map(|column| {
                column.resize(rows, [0.0; 4]);
                column[rows - 1] = [0.0; 4];
                &mut column[..proxies.len()]
            });
        self.rotations.resize(rows, Vec2::X);
        let dynamics = &state.dynamics;
        for (nth, proxy) in proxies.iter().enumerate() {
            let row = proxy.thing.place();
            let build = &dynamics.build[row];
            let Vec2 { x, y } = proxy.velocity;
            let velocity =
                [x, y, rim_speed(proxy.spin, build, &state.settings), build.inverse_mass()];
            velocities[nth] = velocity;
            // No constraint has acted yet.
            offsets[nth] = velocity.map(|part| -part);
            (increments[nth], factors[nth]) = match build.is_dynamic() {
                true => (
                    velocity_increment(dynamics.load[row], build, state.settings.gravity, substep),
                    damping_factors(build, substep),
                ),
                false => ([0.0; 4], [1.0; 4]),
            };
            circles[nth] = [proxy.position.x, proxy.position.y, proxy.radius, build.inverse_rim()];
            let Material { friction, rolling_resistance, restitution } = proxy.material;
            materials[nth] = [friction, rolling_resistance, restitution, 0.0];
            if proxy.role.attachment.is_some() {
                self.rotations[nth] = rotation(dynamics.angle[row]);
            }
        }
        self.moves.clear();
        self.moves.resize(rows, [0.0; 4]);
        self.substep_moves.resize(rows, [0.0; 4]);
    }

    #[inline(always)]
    pub(super) fn ground(&self) -> u32 {
        self.velocities.len() as u32 - 1
    }

    /// The rows of two bodies, unless either is in another strip.
    #[inline(always)]
    pub(super) fn rows(&self, ends: [Slot; 2]) -> Option<[u32; 2]> {
        let is_outside = ends[0].is_outside(self.strip) | ends[1].is_outside(self.strip);
        (!is_outside).then(|| ends.map(|slot| (slot.nth() as u32).min(self.ground())))
    }

    /// The position and the rotation of the end of a joint, which has this row.
    #[inline(always)]
    pub(super) fn frame(&self, state: &State, row: u32, thing: Thing) -> (Vec2, Vec2) {
        if row == self.ground() {
            let (position, angle) = state.pose(thing);
            return (position, rotation(angle));
        }
        let [x, y, ..] = self.circles[row as usize];
        (Vec2::new(x, y), self.rotations[row as usize])
    }

    /// Applies one substep of gravity, forces and damping. Then it repeats what the constraints did in the last
    /// substep, as their warm start.
    pub(super) fn integrate_velocities(&mut self) {
        let velocities = self.velocities.as_flattened_mut();
        let offsets = self.warm_start_offsets.as_flattened_mut();
        let increments = self.velocity_increments.as_flattened();
        let factors = self.damping_factors.as_flattened();
        dispatch!(_ => {
            let forces = increments.iter().zip(factors);
            for ((velocity, offset), (increment, factor)) in velocities.iter_mut().zip(offsets).zip(forces) {
                let without_constraints = (*velocity + increment) * factor;
                let warm_start = *offset + *velocity;
                *velocity = without_constraints + warm_start;
                *offset = -without_constraints;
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

    /// A body's velocity and move in the world's units, and within its limits.
    #[inline(always)]
    pub(crate) fn outcome(&self, row: usize) -> Outcome {
        let per_rim = self.circles[row][3];
        // Adding zero turns −0 into 0, on which processors may differ.
        let within = |vector: BodyVector, limits: BodyVector| -> BodyVector {
            std::array::from_fn(|nth| {
                let part = vector[nth] * [1.0, 1.0, per_rim, 0.0][nth];
                // Absurd joints can overflow. Their bodies stop, as a limit would set even a static one moving.
                math::clamp(if part.is_nan() { 0.0 } else { part }, -limits[nth], limits[nth]) + 0.0
            })
        };
        let [velocity_x, velocity_y, spin, _] = within(self.velocities[row], [MAX_SPEED; 4]);
        let [x, y, turn, _] = within(self.moves[row], [MAX_PLACE, MAX_PLACE, MAX_SPEED, MAX_SPEED]);
        Outcome { velocity: Vec2::new(velocity_x, velocity_y), spin, travel: Vec2::new(x, y), turn }
    }

    #[inline(always)]
    pub(crate) fn is_dynamic(&self, row: usize) -> bool {
        self.velocities[row][3] > 0.0
    }

    #[inline(always)]
    pub(crate) fn radius(&self, row: usize) -> f32 {
        self.circles[row][2]
    }

    /// A body's move, and the farthest that its turn moves any point of it.
    #[inline(always)]
    pub(crate) fn travel_and_swing(&self, row: usize) -> (Vec2, f32) {
        let ([x, y, at_rim, _], [.., radius, inverse_rim]) = (self.moves[row], self.circles[row]);
        (Vec2::new(x, y), at_rim.abs() * inverse_rim * radius)
    }

    /// The speed that gravity and forces add to a body in a substep, if nothing holds it.
    pub(crate) fn free_speed_change(&self, row: usize) -> f32 {
        let [x, y, ..] = self.velocity_increments[row];
        Vec2::new(x, y).length()
    }
}

#[inline(always)]
fn rim_speed(spin: f32, build: &Build, settings: &Settings) -> f32 {
    let max_spin = if build.is_dynamic() & !build.is_disc {
        MAX_TURN / settings.step_seconds
    } else {
        MAX_SPEED
    };
    math::clamp(spin, -max_spin, max_spin) * build.rim
}

#[inline(always)]
fn velocity_increment(
    load: [f32; 3],
    build: &Build,
    gravity: [f32; 2],
    substep: f32,
) -> BodyVector {
    let [force_x, force_y, torque] = load.map(|part| part * build.inverse_mass());
    let [down_x, down_y] = gravity.map(|part| part * build.gravity_scale);
    // A disc's inertia is half its mass times the square of its radius.
    let acceleration =
        [down_x + force_x, down_y + force_y, 2.0 * torque * build.inverse_rim(), 0.0];
    acceleration.map(|part| math::clamp(part * substep, -MAX_SPEED, MAX_SPEED))
}

/// The fourth factor is 1, which keeps the inverse mass.
#[inline(always)]
fn damping_factors(build: &Build, substep: f32) -> BodyVector {
    let [linear, angular] = build.damping;
    [linear, linear, angular, 0.0].map(|damping| 1.0 / (1.0 + substep * damping))
}
