//! What a game does to a world between steps. Each change wakes what it disturbs.

use super::arm::Arm;
use super::blueprint::{Form, check_radius, check_shape};
use super::dynamics::{Properties, Sleep};
use super::settings::{MAX_FORCE, MAX_PLACE, MAX_SPEED};
use super::simulation::World;
use super::state::{MAX_SHAPES, WallState};
use super::vector::clamp_vector;
use super::{Blueprint, Settings};
use crate::Error;
use clawfin_core::{check, check_vector, math};
use clawfin_spatial::Shape;
use clawfin_store::settings::check_fields;
use glam::Vec2;

impl World {
    /// An empty world.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let mut world = Self::default();
        world.set_settings(settings).map(|()| world)
    }

    /// Adds a disc, an arm or a wall, and returns its id.
    pub fn spawn(&mut self, blueprint: Blueprint) -> Result<u64, Error> {
        blueprint.check()?;
        if self.state.shape_count() >= MAX_SHAPES {
            return Err(Error::Full);
        }
        let surface = blueprint.surface();
        let id = match &blueprint.form {
            &Form::Disc(centre, radius) => {
                let dynamics = blueprint.dynamics(radius);
                let id = self.state.spawn_body(centre, radius, blueprint.tag, dynamics)?;
                let circle = Shape::circle(centre, radius);
                self.view.edit(|index| index.insert_in(id, circle, surface.layers));
                id
            }
            Form::Arm(capsules) => {
                let (arm, mass) = Arm::new(self.state.bodies.next_id(), capsules);
                let dynamics = blueprint.dynamics(mass.rim);
                let id = self.state.spawn_body(
                    mass.centre.into(),
                    mass.radius,
                    blueprint.tag,
                    dynamics,
                )?;
                self.state.arms.push(arm);
                self.view.invalidate();
                id
            }
            &Form::Wall(shape) => {
                let id = self.state.bodies.take_id();
                self.state.walls.push(WallState { id, shape, surface, tag: blueprint.tag });
                self.view.edit(|index| index.insert_in(id, shape, surface.layers));
                self.wall_index = None;
                id
            }
        };
        self.is_still = false;
        Ok(id)
    }

    /// Removes a body or a wall, with its joints, or one joint. The next step reports the contacts
    /// that this ends.
    pub fn despawn(&mut self, id: u64) -> Result<(), Error> {
        let state = &mut self.state;
        if let Some(row) = state.bodies.row_of(id) {
            match state.dynamics.properties[row].is_arm {
                true => _ = self.view.invalidate(),
                false => self.view.edit(|index| index.remove(id)),
            }
            state.remove_body(row);
        } else if let Some(nth) = state.wall(id) {
            state.walls.remove(nth);
            self.view.edit(|index| index.remove(id));
            self.wall_index = None;
        } else if state.joint(id).is_none() {
            return Err(Error::UnknownId(id));
        }
        let cut = state.joints.extract_if(.., |joint| joint.id == id || joint.ends.contains(&id));
        let loose_ends: Vec<u64> = cut.flat_map(|joint| joint.ends).collect();
        self.wake_all(loose_ends);
        Ok(())
    }

    /// Changes the settings, and wakes everything.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        check_fields(&settings)?;
        if std::mem::replace(&mut self.state.settings, settings) != settings {
            self.state.dynamics.sleep.fill(Sleep::default());
            self.is_still = false;
        }
        Ok(())
    }

    /// Puts a body somewhere else at once, through any walls.
    pub fn set_position(&mut self, body: u64, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = check_vector("position", position.into(), MAX_PLACE)?;
        let row = self.wake_body(body)?;
        let [xs, ys, _] = self.state.bodies.columns_mut();
        [xs[row], ys[row]] = position;
        self.state.dynamics.previous_position[row] = position;
        self.update_view(row);
        Ok(())
    }

    /// Turns a body at once.
    pub fn set_angle(&mut self, body: u64, angle: f32) -> Result<(), Error> {
        check("angle", angle, -MAX_PLACE..=MAX_PLACE)?;
        let row = self.wake_body(body)?;
        let angle = math::wrap_angle(angle);
        self.state.dynamics.angle[row] = angle;
        self.state.dynamics.previous_angle[row] = angle;
        self.update_view(row);
        Ok(())
    }

    /// Resizes a disc. Its mass stays.
    pub fn set_radius(&mut self, disc: u64, radius: f32) -> Result<(), Error> {
        check_radius(radius)?;
        if self.state.arm(disc).is_some() {
            return Err(self.state.id_error(disc, "a disc"));
        }
        let row = self.wake_body(disc)?;
        let [.., radii] = self.state.bodies.columns_mut();
        radii[row] = radius;
        self.state.dynamics.properties[row].rim = radius;
        self.update_view(row);
        Ok(())
    }

    /// Moves a wall at once, or gives it another shape. The anchors of its joints stay where they are.
    pub fn set_wall_shape(&mut self, wall: u64, shape: Shape) -> Result<(), Error> {
        check_shape(&shape)?;
        let nth = self.state.wall(wall).ok_or_else(|| self.state.id_error(wall, "a wall"))?;
        if std::mem::replace(&mut self.state.walls[nth].shape, shape) != shape {
            self.view.edit(|index| index.update(wall, shape));
            self.wall_index = None;
            let touching: Vec<_> =
                self.touching_pairs().filter(|ids| ids.contains(&wall)).collect();
            self.wake_all(touching.into_flattened());
        }
        Ok(())
    }

    /// In units a second.
    pub fn set_velocity(&mut self, body: u64, velocity: impl Into<[f32; 2]>) -> Result<(), Error> {
        let velocity = check_vector("velocity", velocity.into(), MAX_SPEED)?;
        let row = self.state.row(body)?;
        if std::mem::replace(&mut self.state.dynamics.velocity[row], velocity) != velocity {
            self.wake(row);
        }
        Ok(())
    }

    /// In radians a second.
    pub fn set_spin(&mut self, body: u64, spin: f32) -> Result<(), Error> {
        check("spin", spin, -MAX_SPEED..=MAX_SPEED)?;
        let row = self.state.row(body)?;
        if std::mem::replace(&mut self.state.dynamics.spin[row], spin) != spin {
            self.wake(row);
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
        let Properties { inverse_mass, rim, .. } = self.state.dynamics.properties[row];
        let change = impulse * inverse_mass;
        let lever = point - self.state.position(row);
        let spin = self.state.dynamics.spin[row] + 2.0 * lever.perp_dot(change) / (rim * rim);
        let velocity = Vec2::from(self.state.dynamics.velocity[row]) + change;
        self.set_spin(body, math::clamp(spin, -MAX_SPEED, MAX_SPEED))?;
        self.set_velocity(body, clamp_vector(velocity, MAX_SPEED))
    }

    /// Puts a body in other [layers](Blueprint::layers), and says which it [meets](Blueprint::meets).
    pub fn set_layers(&mut self, body: u64, layers: u32, meets: u32) -> Result<(), Error> {
        let row = self.wake_body(body)?;
        let surface = &mut self.state.dynamics.properties[row].surface;
        (surface.layers, surface.meets) = (layers, meets);
        self.view.invalidate();
        Ok(())
    }

    fn load(&mut self, body: u64, more: [f32; 3]) -> Result<(), Error> {
        let row = self.state.row(body)?;
        if more != [0.0; 3] {
            for (load, more) in self.state.dynamics.load[row].iter_mut().zip(more) {
                *load = math::clamp(*load + more, -MAX_FORCE, MAX_FORCE);
            }
            self.wake(row);
        }
        Ok(())
    }

    fn wake_body(&mut self, body: u64) -> Result<usize, Error> {
        self.state.row(body).inspect(|&row| self.wake(row))
    }

    fn wake(&mut self, row: usize) {
        self.state.dynamics.sleep[row] = Sleep::default();
        self.is_still = false;
    }

    /// Wakes those of `ids` that are bodies.
    pub(super) fn wake_all(&mut self, ids: impl IntoIterator<Item = u64>) {
        self.is_still = false;
        for id in ids {
            if let Some(row) = self.state.bodies.row_of(id) {
                self.wake(row);
            }
        }
    }

    fn update_view(&mut self, row: usize) {
        match self.state.bodies.at(row).filter(|_| !self.state.dynamics.properties[row].is_arm) {
            Some(disc) => self
                .view
                .edit(|index| index.update(disc.id, Shape::circle(disc.position, disc.radius))),
            None => _ = self.view.invalidate(),
        }
    }
}
