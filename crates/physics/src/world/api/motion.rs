//! The calls that read and change how a body moves.

use super::simulation::World;
use crate::Error;
use crate::world::geometry::clamp_vector;
use crate::world::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use crate::world::state::BodyType;
use clawfin_core::{check, check_vector, math};
use glam::Vec2;

/// How a body is moving.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// In units a second.
    pub velocity: [f32; 2],
    /// Within ±π.
    pub angle: f32,
    /// In radians a second.
    pub spin: f32,
    /// Whether steps leave it out, because it and all that it touches are at rest.
    pub asleep: bool,
}

impl World {
    /// How a body is moving.
    pub fn motion(&self, body: u64) -> Result<Motion, Error> {
        let row = self.state.row(body)?;
        let dynamics = &self.state.dynamics;
        Ok(Motion {
            velocity: dynamics.velocity[row],
            angle: dynamics.angle[row],
            spin: dynamics.spin[row],
            asleep: dynamics.sleep[row].asleep,
        })
    }

    /// In units a second.
    pub fn set_velocity(&mut self, body: u64, velocity: impl Into<[f32; 2]>) -> Result<(), Error> {
        let velocity = check_vector("velocity", velocity.into(), MAX_SPEED)?;
        let row = self.state.row(body)?;
        if self.state.dynamics.build[row].body_type == BodyType::Static && velocity != [0.0; 2] {
            return Err(self.state.id_error(body, "a body that can move: it is static"));
        }
        self.state.dynamics.is_sliding[row] = false;
        if std::mem::replace(&mut self.state.dynamics.velocity[row], velocity) != velocity {
            self.state.wake(row);
        }
        Ok(())
    }

    /// In radians a second.
    pub fn set_spin(&mut self, body: u64, spin: f32) -> Result<(), Error> {
        check("spin", spin, -MAX_SPEED..=MAX_SPEED)?;
        let row = self.state.row(body)?;
        if !self.state.dynamics.build[row].can_turn() && spin != 0.0 {
            return Err(self
                .state
                .id_error(body, "a body that can turn: it is static, or its rotation is fixed"));
        }
        if std::mem::replace(&mut self.state.dynamics.spin[row], spin) != spin {
            self.state.wake(row);
        }
        Ok(())
    }

    /// Pushes on a body's centre of mass throughout the next step. Forces add up.
    pub fn apply_force(&mut self, body: u64, force: impl Into<[f32; 2]>) -> Result<(), Error> {
        let [x, y] = check_vector("force", force.into(), MAX_FORCE)?;
        self.load(body, [x, y, 0.0])
    }

    /// Twists a body throughout the next step. Torques add up.
    pub fn apply_torque(&mut self, body: u64, torque: f32) -> Result<(), Error> {
        self.load(body, [0.0, 0.0, check("torque", torque, -MAX_FORCE..=MAX_FORCE)?])
    }

    /// Kicks a body's centre of mass: its velocity changes at once, by `impulse` over its mass.
    pub fn apply_impulse(&mut self, body: u64, impulse: impl Into<[f32; 2]>) -> Result<(), Error> {
        let centre = self.state.position(self.state.row(body)?);
        self.apply_impulse_at(body, impulse, centre)
    }

    /// Kicks a body at a point in the world, which also spins it.
    pub fn apply_impulse_at(
        &mut self,
        body: u64,
        impulse: impl Into<[f32; 2]>,
        point: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        let impulse = Vec2::from(check_vector("impulse", impulse.into(), MAX_FORCE)?);
        let point = Vec2::from(check_vector("point", point.into(), MAX_PLACE)?);
        let row = self.state.row(body)?;
        let build = self.state.dynamics.build[row];
        if !build.is_dynamic() {
            return Ok(());
        }
        let change = impulse * build.inverse_mass();
        let lever = (point - self.state.position(row)) * build.inverse_rim();
        let spin =
            self.state.dynamics.spin[row] + 2.0 * lever.perp_dot(change) * build.inverse_rim();
        let velocity = Vec2::from(self.state.dynamics.velocity[row]) + change;
        self.set_spin(body, math::clamp(spin, -MAX_SPEED, MAX_SPEED))?;
        self.set_velocity(body, clamp_vector(velocity, MAX_SPEED))
    }

    fn load(&mut self, body: u64, more: [f32; 3]) -> Result<(), Error> {
        let row = self.state.row(body)?;
        if more != [0.0; 3] {
            for (load, more) in self.state.dynamics.load[row].iter_mut().zip(more) {
                *load = math::clamp(*load + more, -MAX_FORCE, MAX_FORCE);
            }
            self.state.wake(row);
        }
        Ok(())
    }
}
