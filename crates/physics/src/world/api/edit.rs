//! Adds, removes and moves things between steps. Each change wakes what it disturbs.

use super::blueprint::{Blueprint, Built};
use super::simulation::World;
use crate::Error;
use crate::world::geometry::{check_radius, check_shape};
use crate::world::joint::JointState;
use crate::world::projection::mark_teleport;
use crate::world::settings::{MAX_PLACE, Settings};
use crate::world::state::{BodyState, BodyType, Build, Dynamics, Sleep, Surface, Thing, WallState};
use clawfin_core::{check, check_vector, math};
use clawfin_spatial::Shape;
use clawfin_store::settings::check_fields;

impl World {
    /// An empty world.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let mut world = Self::default();
        world.set_settings(settings).map(|()| world)
    }

    /// Adds a body or a wall, and returns its id.
    pub fn spawn(&mut self, blueprint: Blueprint) -> Result<u64, Error> {
        match blueprint.build(self.state.bodies.next_id())? {
            Built::Body(body) => {
                self.state.check_room(body.parts.as_ref())?;
                let id = self.state.spawn_body(body)?;
                self.view.stale().note([id]);
                Ok(id)
            }
            Built::Wall(wall) => {
                self.state.check_room(wall.parts.as_ref())?;
                self.add_wall(wall);
                Ok(self.state.bodies.take_id())
            }
        }
    }

    /// Removes a body or a wall, with its joints, or one joint. The next step reports the contacts
    /// that this ends.
    pub fn despawn(&mut self, id: u64) -> Result<(), Error> {
        if self.state.remove_joint(id).is_some() {
            return Ok(());
        }
        let thing = self.state.thing(id).ok_or(Error::UnknownId(id))?;
        let joints: Vec<u64> = self.state.joints.of(id).map(|joint| joint.id).collect();
        joints.into_iter().for_each(|joint| _ = self.state.remove_joint(joint));
        // The overlaps of a sensor end by themselves.
        if !self.state.surface(thing).sensor {
            self.disturb(thing);
        }
        match thing.row() {
            Some(row) => {
                self.state.remove_body(row);
                self.stepper.resting.sleepers.note([id]);
            }
            None => {
                self.state.remove_wall(id);
                self.stepper.resting.walls.note([id]);
            }
        }
        self.view.stale().note([id]);
        Ok(())
    }

    /// Changes the settings, and wakes everything.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        check_fields(&settings)?;
        if std::mem::replace(&mut self.state.settings, settings) != settings {
            (0..self.state.bodies.len()).for_each(|row| self.state.wake(row));
        }
        Ok(())
    }

    /// Teleports a body, through any walls. It keeps its velocity.
    ///
    /// After a move that is shorter than the joined bodies are thick, its joints pull on them as usual. After a longer one,
    /// the next step first teleports them along, through any walls too, and they keep their velocities. If a wall holds
    /// them back, they and this body give way until the joints are met. A body that is only on a spring stays.
    pub fn set_position(&mut self, body: u64, position: impl Into<[f32; 2]>) -> Result<(), Error> {
        let position = check_vector("position", position.into(), MAX_PLACE)?;
        let row = self.reshape(body)?;
        mark_teleport(&mut self.state, body, 0.0);
        self.state.teleport(row, position);
        Ok(())
    }

    /// Turns a body at once. Its joints are mended as after [`set_position`](Self::set_position).
    pub fn set_angle(&mut self, body: u64, angle: f32) -> Result<(), Error> {
        let angle = check("angle", angle, -MAX_PLACE..=MAX_PLACE)?;
        let row = self.reshape(body)?;
        let turn = math::wrap_angle(angle) - self.state.dynamics.angle[row];
        mark_teleport(&mut self.state, body, turn);
        self.state.turn(row, angle);
        Ok(())
    }

    /// Resizes a disc. Its mass stays.
    pub fn set_radius(&mut self, disc: u64, radius: f32) -> Result<(), Error> {
        check_radius(radius)?;
        if !self.state.dynamics.build[self.state.row(disc)?].is_disc {
            return Err(self.state.id_error(disc, "a disc"));
        }
        let row = self.reshape(disc)?;
        let [.., radii] = self.state.bodies.columns_mut();
        radii[row] = radius;
        let build = &mut self.state.dynamics.build[row];
        *build = Build { rim: radius, thickness: radius, ..*build };
        Ok(())
    }

    /// Moves a wall at once, or gives it another shape. Its joints stay where they are, until you
    /// [move them](Self::move_anchors).
    pub fn set_wall_shape(&mut self, wall: u64, shape: Shape) -> Result<(), Error> {
        check_shape(&shape)?;
        let place =
            self.state.walls.place_of(wall).ok_or_else(|| self.state.id_error(wall, "a wall"))?;
        let old = &self.state.walls[place];
        if old.shape != shape || old.parts.is_some() {
            let new = WallState { shape, parts: None, ..*old };
            self.disturb(Thing::wall(place));
            self.state.remove_wall(wall);
            self.add_wall(new);
        }
        Ok(())
    }

    /// Gives a wall or a body the shape of a blueprint of its own kind, where that has it. A body takes its mass too. All
    /// else stays: its id, its motion, its material and its joints, whose anchors keep to a body's centre of mass.
    pub fn set_shape(&mut self, id: u64, blueprint: Blueprint) -> Result<(), Error> {
        let state = &self.state;
        let thing = state.thing(id).ok_or_else(|| state.id_error(id, "a body or a wall"))?;
        let kept = *state.surface(thing);
        let surface = |new: Surface| Surface { one_way: new.one_way, ..kept };
        match (blueprint.build(id)?, thing.row()) {
            (Built::Wall(new), None) => {
                state.check_room(new.parts.as_ref())?;
                let tag = state.walls[thing.place()].tag;
                self.disturb(thing);
                self.state.remove_wall(id);
                self.add_wall(WallState { surface: surface(new.surface), tag, ..new });
            }
            (Built::Body(new), Some(row)) => {
                state.check_room(new.parts.as_ref())?;
                let (old, mut circle) =
                    (state.body_at(row), state.bodies.at(row).expect("it is there"));
                (circle.position, circle.radius) = (new.position, new.radius);
                let Dynamics { angle, build: Build { mass, rim, surface: side, .. }, .. } =
                    new.dynamics;
                let build = Build { mass, rim, surface: surface(side), ..old.dynamics.build };
                let dynamics = Dynamics { angle, build, sleep: Sleep::default(), ..old.dynamics };
                let body = BodyState::new(old.tag, new.position, new.radius, dynamics, new.parts);
                mark_teleport(&mut self.state, id, angle - old.dynamics.angle);
                let joints: Vec<JointState> = self.state.joints.of(id).copied().collect();
                // Its contacts name its old parts, so it leaves and comes back.
                self.despawn(id)?;
                self.state.insert_body(circle, body)?;
                joints.into_iter().for_each(|joint| self.state.insert_joint(joint));
                self.reshape(id)?;
            }
            (Built::Wall(_), _) => return Err(state.id_error(id, "a wall")),
            (Built::Body(_), _) => return Err(state.id_error(id, "a body")),
        }
        Ok(())
    }

    /// Puts a body in other [layers](Blueprint::layers), and says which it [meets](Blueprint::meets).
    pub fn set_layers(&mut self, body: u64, layers: u32, meets: u32) -> Result<(), Error> {
        let row = self.reshape(body)?;
        let surface = &mut self.state.dynamics.build[row].surface;
        (surface.layers, surface.meets) = (layers, meets);
        Ok(())
    }

    pub(super) fn add_wall(&mut self, wall: WallState) {
        let id = wall.id;
        self.state.insert_wall(wall);
        self.stepper.resting.walls.note([id]);
        self.view.stale().note([id]);
        self.disturb(Thing::wall(self.state.walls.len() - 1));
    }

    /// Readies a body for a change that queries see, and returns its row.
    pub(super) fn reshape(&mut self, body: u64) -> Result<usize, Error> {
        let row = self.state.row(body)?;
        self.disturb(Thing::body(row));
        self.view.stale().note([body]);
        Ok(row)
    }

    /// Wakes a thing that is about to change, and whatever rests on it. For a dynamic body, that is its island.
    pub(super) fn disturb(&mut self, thing: Thing) {
        let Self { state, stepper, .. } = self;
        let (shape, margin) = match thing.row() {
            Some(row) => {
                state.wake(row);
                let (build, radius) = (&state.dynamics.build[row], state.bodies.radii()[row]);
                if build.is_dynamic() {
                    return;
                }
                (Shape::circle(state.position(row), radius), build.still_margin(radius))
            }
            None => (state.walls[thing.place()].shape, 0.0),
        };
        // A sleeper's last contacts were found while both things could still creep.
        let area =
            shape.widened(margin + 4.0 * state.settings.sleep_speed * state.settings.step_seconds);
        let role = state.role(thing);
        let mut sleepers = Vec::new();
        stepper.resting.refresh_sleepers(state);
        stepper.resting.for_each_sleeper(state, area, |sleeper| {
            let theirs = state.role(sleeper);
            let meet = role.layers & theirs.meets != 0 && theirs.layers & role.meets != 0;
            // Another body finds its own overlaps with sleepers. A wall needs them awake.
            if meet
                && (theirs.is_dynamic()
                    || (thing.is_wall() && theirs.body_type == BodyType::Kinematic))
            {
                sleepers.push(sleeper.place());
            }
        });
        sleepers.into_iter().for_each(|row| state.wake(row));
    }
}
