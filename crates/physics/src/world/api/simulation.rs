//! The world as a game holds it: its step, and what can be read from it.

use super::view::{View, plain_shape};
use crate::Bodies;
use crate::world::event::Event;
use crate::world::geometry::Part;
use crate::world::geometry::clamp_vector;
use crate::world::projection::project;
use crate::world::settings::MAX_PLACE;
use crate::world::settings::Settings;
use crate::world::state::{Snapshot, State, WallState};
use crate::world::step::Stepper;
use clawfin_spatial::{Index, Shape};

/// A world of rigid bodies. Bodies, walls and joints get ids from one counter, which never repeats
/// unless a snapshot is restored.
///
/// Lengths are in any unit, times in seconds, and angles in radians from +x toward +y.
#[derive(Debug, Default)]
pub struct World {
    pub(super) state: State,
    pub(super) view: View,
    pub(super) stepper: Stepper,
    events: Vec<Event>,
}

/// A copy of one wall's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its id.
    pub id: u64,
    /// The number that its owner gave it.
    pub tag: u64,
    /// Its shape, where it stands. For a polygon or a compound, it is the box around its [parts](World::parts).
    pub shape: Shape,
}

impl Wall {
    fn of(wall: &WallState) -> Self {
        Self { id: wall.id, tag: wall.tag, shape: wall.shape }
    }
}

impl World {
    /// Advances by [`step_seconds`](crate::Settings::step_seconds). It cannot fail: motion stops at the
    /// limits of place and speed.
    ///
    /// # Contacts
    ///
    /// - A body that passes through a sensor within one step raises `Began` in that step, and `Ended` in the next.
    /// - Two immovable things, such as a kinematic body and a wall, pass through each other. They raise events with an
    ///   impulse of 0.
    /// - Events name the piece of a wall that a body touches. A body inside a wall of many pieces leaves by the nearest
    ///   side.
    /// - A body rebounds at its restitution times the impact speed, also under gravity. A bounce passes along a row of
    ///   touching bodies, as in Newton's cradle.
    /// - A solid body that overlaps more than 24 others is *crowded*, as when many are spawned on one spot. It keeps 24
    ///   contacts with other crowded bodies, so that memory stays linear. No other contact is ever dropped.
    ///
    /// # Limits
    ///
    /// - A dynamic polygon that hits another dynamic body may penetrate it by up to half its thickness, until the next
    ///   steps separate them. This keeps debris cheap. All bounces, and impacts with walls and kinematic bodies, are
    ///   resolved at the time of impact.
    /// - A body handles at most 24 impacts in a step, not counting those with much lighter bodies. It then waits for
    ///   the next step, and keeps its velocity.
    /// - A fast hit on a hinged body takes effect in the next step.
    /// - A dynamic body that is not a disc rotates by at most about 45° in a step.
    ///
    /// # Cost
    ///
    /// A body that moves farther than its thickness in a step costs one extra query, and each bounce costs two. A step
    /// uses several threads once about 1,500 bodies are awake.
    pub fn step(&mut self) {
        for (body, position, angle) in project(&mut self.state) {
            let row = self.reshape(body).expect("it is on a joint");
            self.state.teleport(row, clamp_vector(position, MAX_PLACE).into());
            self.state.turn(row, angle);
        }
        self.stepper.step(&mut self.state, self.view.stale(), &mut self.events);
    }

    /// Switches to another backend, at any time. No result changes.
    pub fn set_index(&mut self, mut index: Index) {
        index.clear();
        index.clear_wrap();
        self.stepper.set_backend(&index);
        self.view = View::on(index);
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The bodies: columns to draw from, and lookup by id. A body's position is its centre of mass, and its radius that
    /// of the circle around it. A despawn gives its row to the last body, and nothing else moves rows.
    pub fn bodies(&self) -> &Bodies {
        &self.state.bodies
    }

    /// The velocity in each row of [`bodies`](Self::bodies).
    pub fn velocities(&self) -> &[[f32; 2]] {
        &self.state.dynamics.velocity
    }

    /// The angle in each row of [`bodies`](Self::bodies).
    pub fn angles(&self) -> &[f32] {
        &self.state.dynamics.angle
    }

    /// The centre in each row of [`bodies`](Self::bodies) before the last step, to draw between steps. A
    /// body that has been spawned, put somewhere or restored since then has its present one.
    pub fn previous_positions(&self) -> &[[f32; 2]] {
        &self.state.dynamics.previous_position
    }

    /// The same for [`angles`](Self::angles). Both wrap at ±π, so blend them the short way round.
    pub fn previous_angles(&self) -> &[f32] {
        &self.state.dynamics.previous_angle
    }

    /// The convex parts of a body or a wall, where they now stand. Nothing for any other id.
    pub fn parts(&self, id: u64) -> impl Iterator<Item = Part> {
        let hulls =
            self.state.thing(id).into_iter().flat_map(|thing| self.state.placed_parts(thing));
        hulls.map(|hull| Part::of(&hull))
    }

    /// The same as shapes. A polygon gives each of its sides: a segment, or a capsule if it is rounded.
    pub fn shapes(&self, id: u64) -> impl Iterator<Item = Shape> {
        let plain = self.state.thing(id).and_then(|thing| plain_shape(&self.state, thing));
        let parts = plain.is_none().then(|| self.parts(id).flat_map(Part::shapes));
        plain.into_iter().chain(parts.into_iter().flatten())
    }

    /// Every wall, by id.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = Wall> {
        self.state.walls.sorted().map(Wall::of)
    }

    /// The wall with this id.
    pub fn wall(&self, id: u64) -> Option<Wall> {
        self.state.walls.with_id(id).map(Wall::of)
    }

    /// The bodies and walls as they are now, with their layers, for queries by place. Its keys are their ids, and a
    /// compound is one item. It is built when first asked for, and then catches up only with what has moved.
    pub fn index(&self) -> &Index {
        self.view.of(&self.state)
    }

    /// What began and ended in the last step, in order of the two ids.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The number of steps so far.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// A hash of the state: the steps, the next id, each body's place, radius, tag, motion, pending
    /// forces and rest, the walls' ids, and the drives and impulses of joints and contacts. It leaves
    /// out settings, materials and shapes, which show as soon as they matter.
    pub fn hash(&self) -> u64 {
        self.state.hash()
    }

    /// Copies the whole state, settings included.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.state.clone())
    }

    /// Becomes the world of `snapshot`, which then goes on with the same bits. The backend stays.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.adopt(snapshot.0.clone());
    }

    fn adopt(&mut self, mut state: State) {
        (0..state.bodies.len()).for_each(|row| state.reset_previous_pose(row));
        self.state = state;
        self.events.clear();
        self.view.stale().invalidate();
        self.stepper.resting.walls.invalidate();
        self.stepper.resting.sleepers.invalidate();
    }
}

impl From<Snapshot> for World {
    /// The world of a snapshot, on the grid.
    fn from(Snapshot(state): Snapshot) -> Self {
        let mut world = Self::default();
        world.adopt(state);
        world
    }
}
