//! Everything that decides a world's future, and nothing that can be worked out again.

use super::Settings;
use super::arm::Arm;
use super::blueprint::MAX_CAPSULES;
use super::contact::ContactPoint;
use super::dynamics::Dynamics;
use super::joint::JointState;
use super::surface::Surface;
use crate::{Bodies, Body, Error};
use clawfin_core::BadValue;
use clawfin_core::hash::{self, pack};
use clawfin_spatial::{Index, Items, Shape};
use clawfin_table::Table;
use glam::Vec2;

/// Of bodies, walls and capsules together, so that one index holds them all.
pub(super) const MAX_SHAPES: usize = 1 << 24;

/// A world at one moment, to [restore](crate::World::restore) it to.
#[derive(Clone, Debug)]
pub struct Snapshot(pub(super) State);

/// The lists are by id. So are the rows of the tables, at least during a step.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) settings: Settings,
    pub(super) steps: u64,
    /// Two tables with the same ids in the same rows. `bodies` hands out the ids, those of walls and joints too.
    pub(super) bodies: Bodies,
    pub(super) dynamics: Table<Dynamics>,
    pub(super) arms: Vec<Arm>,
    pub(super) walls: Vec<WallState>,
    pub(super) joints: Vec<JointState>,
    /// The last step's contacts between two solid discs, and all its others.
    pub(super) pairs: Vec<ContactPoint>,
    pub(super) points: Vec<ContactPoint>,
    /// The ids of things that overlap and only raise events, lower first.
    pub(super) overlaps: Vec<[u64; 2]>,
}

/// A wall in a world.
#[derive(Clone, Copy, Debug)]
pub(super) struct WallState {
    pub(super) id: u64,
    pub(super) shape: Shape,
    pub(super) surface: Surface,
    pub(super) tag: u64,
}

impl State {
    #[inline]
    pub(super) fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.bodies.xs()[row], self.bodies.ys()[row])
    }

    /// An arm counts as the most capsules that it could have.
    pub(super) fn shape_count(&self) -> usize {
        self.bodies.len() + self.walls.len() + MAX_CAPSULES * self.arms.len()
    }

    pub(super) fn wall(&self, id: u64) -> Option<usize> {
        self.walls.binary_search_by_key(&id, |wall| wall.id).ok()
    }

    pub(super) fn joint(&self, id: u64) -> Option<usize> {
        self.joints.binary_search_by_key(&id, |joint| joint.id).ok()
    }

    pub(super) fn arm(&self, id: u64) -> Option<usize> {
        self.arms.binary_search_by_key(&id, |arm| arm.id).ok()
    }

    pub(super) fn row(&self, id: u64) -> Result<usize, Error> {
        self.bodies.row_of(id).ok_or_else(|| self.id_error(id, "a body"))
    }

    /// The row of a body, while the rows are by id.
    pub(super) fn sorted_row(&self, id: u64) -> Option<usize> {
        self.bodies.ids().binary_search(&id).ok()
    }

    /// The error for an id that does not name what was `expected`.
    pub(super) fn id_error(&self, id: u64, expected: &'static str) -> Error {
        if self.has(id) { Error::WrongKind { id, expected } } else { Error::UnknownId(id) }
    }

    /// A disc's circle, or an arm's capsules.
    pub(super) fn shapes(&self, row: usize) -> impl Iterator<Item = Shape> {
        let position = self.position(row);
        let is_arm = self.dynamics.properties[row].is_arm;
        let arm = is_arm.then(|| self.arm(self.bodies.ids()[row])).flatten();
        let capsules = arm.map(|arm| self.arms[arm].placed(position, self.dynamics.angle[row]));
        let disc = (!is_arm).then(|| Shape::circle(position, self.bodies.radii()[row]));
        disc.into_iter().chain(capsules.into_iter().flatten().map(|capsule| capsule.shape()))
    }

    /// The walls, keyed by their place in the list.
    pub(super) fn index_walls(&self) -> Index {
        let shapes = self.walls.iter().map(|wall| wall.shape);
        let mut index = Index::default();
        index.rebuild(Items::shapes(&shapes.collect::<Vec<_>>())).expect("the walls were checked");
        index
    }

    /// Whether a body, a wall or a joint has this id.
    pub(super) fn has(&self, id: u64) -> bool {
        self.bodies.row_of(id).or(self.wall(id)).or(self.joint(id)).is_some()
    }

    /// A copy of one row of both tables.
    pub(super) fn body_at(&self, row: usize) -> Option<(Body, Dynamics)> {
        self.bodies.at(row).zip(self.dynamics.at(row))
    }

    /// Adds a body under the next id, and returns that. The caller has checked its circle, and that there is room.
    pub(super) fn spawn_body(
        &mut self,
        position: [f32; 2],
        radius: f32,
        tag: u64,
        dynamics: Dynamics,
    ) -> Result<u64, BadValue> {
        // This fails if the ids have run out, so it goes first.
        self.dynamics.insert(self.bodies.next_id(), dynamics.placed_at(position))?;
        Ok(self.bodies.spawn(position, radius, tag).expect("the body was checked"))
    }

    /// Puts back a body that was removed, under its old id.
    pub(super) fn insert_body(&mut self, body: Body, dynamics: Dynamics) -> Result<(), Error> {
        self.bodies.insert(body)?;
        let dynamics = dynamics.placed_at(body.position);
        self.dynamics.insert(body.id, dynamics).expect("the two tables take the same ids");
        Ok(())
    }

    pub(super) fn remove_body(&mut self, row: usize) {
        if let Some(arm) = self.arm(self.bodies.ids()[row]) {
            self.arms.remove(arm);
        }
        self.bodies.despawn_row(row);
        self.dynamics.despawn_row(row);
    }

    /// Makes every previous position and angle the present one.
    pub(super) fn reset_previous_poses(&mut self) {
        let columns = self.dynamics.columns_mut();
        let positions = self.bodies.xs().iter().zip(self.bodies.ys());
        for (previous, (&x, &y)) in columns.previous_position.iter_mut().zip(positions) {
            *previous = [x, y];
        }
        columns.previous_angle.copy_from_slice(&columns.angle);
    }

    /// Puts the rows back in order of id, after removals.
    pub(super) fn sort_rows(&mut self) {
        debug_assert_eq!(self.bodies.ids(), self.dynamics.ids());
        if !self.bodies.ids().is_sorted() {
            self.bodies.sort_by_id();
            self.dynamics.sort_by_id();
        }
    }

    pub(super) fn hash(&self) -> u64 {
        let motion = |(id, body): (u64, Dynamics)| {
            let [force_x, force_y, torque] = body.load;
            let floats = [
                body.velocity,
                [body.angle, body.spin],
                [force_x, force_y],
                [torque, body.sleep.seconds],
            ];
            hash::of_words(floats.map(pack).into_iter().chain([id, body.sleep.asleep.into()]))
        };
        hash::of_words([
            self.steps,
            self.bodies.hash(),
            self.dynamics.iter().map(motion).fold(0, u64::wrapping_add),
            hash::of_words(self.walls.iter().map(|wall| wall.id)),
            hash::of_words(self.joints.iter().map(JointState::hash)),
            hash::of_words(self.pairs.iter().chain(&self.points).map(ContactPoint::hash)),
            hash::of_words(self.overlaps.iter().flatten().copied()),
        ])
    }
}
