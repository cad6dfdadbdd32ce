//! The calls that read and change what a thing is made of.

use super::simulation::World;
use crate::Error;
use crate::world::state::{BodyType, Build, Material, Thing};

/// What a body or a wall is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Properties {
    /// What decides how it moves. A wall is static.
    pub body_type: BodyType,
    /// It counts only while the body is dynamic. A wall's is infinite.
    pub mass: f32,
    /// About its centre of mass.
    pub inertia: f32,
    /// See [`Blueprint::friction`](crate::Blueprint::friction).
    pub friction: f32,
    /// See [`Blueprint::rolling_resistance`](crate::Blueprint::rolling_resistance).
    pub rolling_resistance: f32,
    /// See [`Blueprint::restitution`](crate::Blueprint::restitution).
    pub restitution: f32,
    /// On its velocity, and on its spin.
    pub damping: [f32; 2],
    /// The share of gravity that pulls on it.
    pub gravity_scale: f32,
    /// Whether nothing can turn it.
    pub fixed_rotation: bool,
    /// Whether it lets everything through.
    pub sensor: bool,
    /// The layers that it is in.
    pub layers: u32,
    /// The layers that it meets.
    pub meets: u32,
}

impl World {
    /// What a body or a wall is made of.
    pub fn properties(&self, id: u64) -> Result<Properties, Error> {
        let thing =
            self.state.thing(id).ok_or_else(|| self.state.id_error(id, "a body or a wall"))?;
        let surface = *self.state.surface(thing);
        let wall = Build {
            body_type: BodyType::Static,
            mass: f32::INFINITY,
            rim: 1.0,
            ..Build::default()
        };
        let Build { body_type, mass, rim, damping, gravity_scale, fixed_rotation, .. } =
            thing.row().map_or(wall, |row| self.state.dynamics.build[row]);
        let Material { friction, rolling_resistance, restitution } = surface.material;
        Ok(Properties {
            body_type,
            mass,
            inertia: 0.5 * mass * rim * rim,
            friction,
            rolling_resistance,
            restitution,
            damping,
            gravity_scale,
            fixed_rotation,
            sensor: surface.sensor,
            layers: surface.layers,
            meets: surface.meets,
        })
    }

    /// Its inertia changes in the same ratio.
    pub fn set_mass(&mut self, body: u64, mass: f32) -> Result<(), Error> {
        self.rebuild(body, |build| build.mass = mass)
    }

    /// Drag on a body's velocity and on its spin, each per second.
    pub fn set_damping(&mut self, body: u64, linear: f32, angular: f32) -> Result<(), Error> {
        self.rebuild(body, |build| build.damping = [linear, angular])
    }

    /// The share of gravity that pulls on a body. With 0 it floats.
    pub fn set_gravity_scale(&mut self, body: u64, scale: f32) -> Result<(), Error> {
        self.rebuild(body, |build| build.gravity_scale = scale)
    }

    /// Whether a body keeps its angle, whatever pushes it. Fixing it stops its spin.
    pub fn set_fixed_rotation(&mut self, body: u64, is_fixed: bool) -> Result<(), Error> {
        self.rebuild(body, |build| build.fixed_rotation = is_fixed)
    }

    /// It keeps its mass, its joints and, unless it becomes static, its velocity and spin.
    pub fn set_body_type(&mut self, body: u64, body_type: BodyType) -> Result<(), Error> {
        self.rebuild(body, |build| build.body_type = body_type)
    }

    /// Of a body or a wall.
    pub fn set_friction(&mut self, id: u64, friction: f32) -> Result<(), Error> {
        self.recoat(id, |material| material.friction = friction)
    }

    /// Of a body or a wall.
    pub fn set_rolling_resistance(&mut self, id: u64, resistance: f32) -> Result<(), Error> {
        self.recoat(id, |material| material.rolling_resistance = resistance)
    }

    /// Of a body or a wall.
    pub fn set_restitution(&mut self, id: u64, restitution: f32) -> Result<(), Error> {
        self.recoat(id, |material| material.restitution = restitution)
    }

    fn recoat(&mut self, id: u64, change: impl FnOnce(&mut Material)) -> Result<(), Error> {
        let thing =
            self.state.thing(id).ok_or_else(|| self.state.id_error(id, "a body or a wall"))?;
        if !thing.is_wall() {
            return self.rebuild(id, |build| change(&mut build.surface.material));
        }
        let mut material = self.state.surface(thing).material;
        change(&mut material);
        material.check()?;
        if std::mem::replace(&mut self.state.walls[thing.place()].surface.material, material)
            != material
        {
            self.disturb(thing);
        }
        Ok(())
    }

    /// A change to the value that it already has wakes nothing.
    fn rebuild(&mut self, body: u64, change: impl FnOnce(&mut Build)) -> Result<(), Error> {
        let row = self.state.row(body)?;
        let mut build = self.state.dynamics.build[row];
        change(&mut build);
        build.check()?;
        if build != self.state.dynamics.build[row] {
            self.disturb(Thing::body(row));
            let columns = self.state.dynamics.columns_mut();
            columns.build[row] = build;
            columns.is_sliding[row] &= build.body_type == BodyType::Kinematic;
            if !build.can_turn() {
                columns.spin[row] = 0.0;
            }
            if build.body_type == BodyType::Static {
                columns.velocity[row] = [0.0; 2];
            }
        }
        Ok(())
    }
}
