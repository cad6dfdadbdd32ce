//! The world as a game holds it: its step, and what can be read from it.

use super::contact;
use super::event::Event;
use super::settings::Settings;
use super::state::{Snapshot, State};
use super::step::Scratch;
use super::view::View;
use crate::{Bodies, Error};
use clawfin_spatial::{Index, Shape};

/// A world of rigid bodies. Bodies, walls and joints get ids from one counter, which never repeats
/// unless a snapshot is restored.
///
/// Lengths are in any unit, times in seconds, and angles in radians from +x toward +y.
#[derive(Debug, Default)]
pub struct World {
    pub(super) state: State,
    pub(super) events: Vec<Event>,
    pub(super) view: View,
    /// The walls, keyed by their place in the list. `None` when that has changed.
    pub(super) wall_index: Option<Index>,
    /// Whether the last step moved nothing, and nothing has been changed since.
    pub(super) is_still: bool,
    scratch: Scratch,
}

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
    /// Whether the last step left it out, because it and all that it touches were at rest.
    pub asleep: bool,
}

/// A copy of one wall's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its id.
    pub id: u64,
    /// The number that its owner gave it.
    pub tag: u64,
    /// Its shape, where it stands.
    pub shape: Shape,
}

impl World {
    /// Advances by [`step_seconds`](crate::Settings::step_seconds). It cannot fail: motion stops at the
    /// limits of place and speed.
    pub fn step(&mut self) {
        self.state.steps += 1;
        self.events.clear();
        if self.is_still {
            return;
        }
        let Self { state, scratch, view, wall_index, events, .. } = self;
        let walls = wall_index.get_or_insert_with(|| state.index_walls());
        // Falling asleep can still change the contacts. Only the step after that repeats for ever.
        let was_asleep = state.dynamics.sleep.iter().all(|sleep| sleep.asleep);
        let any_awake = scratch.step(state, view.invalidate(), walls, events);
        self.is_still = was_asleep && !any_awake;
    }

    /// Switches to another backend, at any time. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.view = View::on(index);
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The discs and arms: columns to draw from, and lookup by id. An arm's radius is that of the
    /// circle around it.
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

    /// Where a thing is now: a disc's circle, an arm's capsules or a wall's shape. Nothing for any
    /// other id.
    pub fn shapes(&self, id: u64) -> impl Iterator<Item = Shape> {
        let wall = self.state.wall(id).map(|nth| self.state.walls[nth].shape);
        let body = self.state.bodies.row_of(id).map(|row| self.state.shapes(row));
        wall.into_iter().chain(body.into_iter().flatten())
    }

    /// Every wall, by id.
    pub fn walls(&self) -> impl ExactSizeIterator<Item = Wall> {
        self.state.walls.iter().map(|wall| Wall { id: wall.id, tag: wall.tag, shape: wall.shape })
    }

    /// The bodies and walls as they are now, with their layers, for queries by place. Its keys are
    /// their ids, and an arm is one item whose parts are its capsules. It is built when first asked for after a step.
    pub fn index(&self) -> &Index {
        self.view.of(&self.state)
    }

    /// What began and ended in the last step, in order of the two ids.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The ids of each two things that touched at the end of the last step, or met during it, lower first.
    /// Their order is not promised, but is the same everywhere.
    pub fn touching_pairs(&self) -> impl Iterator<Item = [u64; 2]> {
        contact::touching(&self.state.pairs)
            .chain(contact::touching(&self.state.points))
            .map(|(ids, _)| ids)
            .chain(self.state.overlaps.iter().copied())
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
        self.state.clone_from(&snapshot.0);
        self.state.reset_previous_poses();
        self.events.clear();
        self.view.invalidate();
        self.wall_index = None;
        self.is_still = false;
    }
}

impl From<Snapshot> for World {
    /// The world of a snapshot, on the grid.
    fn from(Snapshot(mut state): Snapshot) -> Self {
        state.reset_previous_poses();
        Self { state, ..Self::default() }
    }
}
