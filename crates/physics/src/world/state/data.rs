//! The state itself, and the changes that keep its parts in step with each other.

use super::awake::Awake;
use super::by_id::ById;
use super::contacts::{Contact, DiscContact, Record};
use super::dynamics::{Dynamics, Sleep};
use super::joints::Joints;
use super::overlaps::Overlaps;
use super::pages::Pages;
use super::surface::Surface;
use crate::world::event::lower_first;
use crate::world::geometry::Hull;
use crate::world::joint::JointState;
use crate::world::settings::Settings;
use crate::{Bodies, Body, Error};
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, math};
use clawfin_spatial::{Rect, Shape};
use clawfin_table::Table;
use glam::Vec2;
use std::sync::Arc;

/// Of the parts of all bodies and walls together.
const MAX_SHAPES: usize = 1 << 24;

/// A world at one moment, to [restore](crate::World::restore) it to.
#[derive(Clone, Debug)]
pub struct Snapshot(pub(crate) State);

/// No result depends on the order of the rows, the walls or the joints, which removals change and files do not keep.
#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) steps: u64,
    /// Three lists with the same bodies in the same rows. `bodies` hands out the ids, those of walls and joints too.
    pub(crate) bodies: Bodies,
    pub(crate) dynamics: Table<Dynamics>,
    /// About the centre of mass, at an angle of 0. A disc has none.
    pub(crate) parts: Vec<Option<Arc<[Hull]>>>,
    pub(crate) walls: ById<WallState>,
    pub(crate) joints: Joints,
    pub(crate) awake: Awake,
    pub(crate) pages: Pages,
    pub(crate) overlaps: Overlaps,
    /// Things that touched in the last step, and have no contact to show it: they met in an impact, or the owner is
    /// gone. Each has the lower id first.
    pub(crate) parting: Vec<[u64; 2]>,
    shape_count: usize,
}

/// A copy of all that a world knows of one body, but for its contacts and joints.
#[derive(Clone, Debug)]
pub(crate) struct BodyState {
    pub(crate) tag: u64,
    pub(crate) position: [f32; 2],
    pub(crate) radius: f32,
    pub(crate) dynamics: Dynamics,
    pub(crate) parts: Option<Arc<[Hull]>>,
}

/// A wall in a world.
#[derive(Clone, Debug)]
pub(crate) struct WallState {
    pub(crate) id: u64,
    /// If it has `parts`, the box around them.
    pub(crate) shape: Shape,
    pub(crate) parts: Option<Arc<[Hull]>>,
    pub(crate) surface: Surface,
    pub(crate) tag: u64,
}

impl BodyState {
    /// It works out what in its build follows from its parts.
    pub(crate) fn new(
        tag: u64,
        position: [f32; 2],
        radius: f32,
        mut dynamics: Dynamics,
        parts: Option<Arc<[Hull]>>,
    ) -> Self {
        let thickest =
            |parts: &Arc<[Hull]>| parts.iter().map(|part| part.inner).fold(0.0, math::max);
        dynamics.build.thickness = parts.as_ref().map_or(radius, thickest);
        dynamics.build.is_disc = parts.is_none();
        Self { tag, position, radius, dynamics, parts }
    }
}

impl WallState {
    pub(crate) fn of_parts(id: u64, parts: Arc<[Hull]>, surface: Surface, tag: u64) -> Self {
        let bounds = parts.iter().fold(Rect::EMPTY, |bounds, part| bounds.union(&part.bounds()));
        Self { id, shape: bounds.into(), parts: Some(parts), surface, tag }
    }
}

fn shape_count(parts: Option<&Arc<[Hull]>>) -> usize {
    parts.map_or(1, |parts| parts.len())
}

impl State {
    #[inline(always)]
    pub(crate) fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.bodies.xs()[row], self.bodies.ys()[row])
    }

    pub(crate) fn row(&self, id: u64) -> Result<usize, Error> {
        self.bodies.row_of(id).ok_or_else(|| self.id_error(id, "a body"))
    }

    /// The error for an id that does not name what was `expected`.
    pub(crate) fn id_error(&self, id: u64, expected: &'static str) -> Error {
        if self.has(id) { Error::WrongKind { id, expected } } else { Error::UnknownId(id) }
    }

    /// Whether a body, a wall or a joint has this id.
    pub(crate) fn has(&self, id: u64) -> bool {
        self.walls
            .place_of(id)
            .or(self.joints.all.place_of(id))
            .or_else(|| self.bodies.row_of(id))
            .is_some()
    }

    pub(crate) fn check_room(&self, parts: Option<&Arc<[Hull]>>) -> Result<(), Error> {
        if self.shape_count + shape_count(parts) > MAX_SHAPES { Err(Error::Full) } else { Ok(()) }
    }

    pub(crate) fn body_at(&self, row: usize) -> BodyState {
        let (Body { tag, position, radius, .. }, dynamics) =
            self.bodies.at(row).zip(self.dynamics.at(row)).expect("the row exists");
        BodyState { tag, position, radius, dynamics, parts: self.parts[row].clone() }
    }

    /// Adds a body under the next id, and returns that. The caller has checked the body, and that there is room.
    pub(crate) fn spawn_body(&mut self, body: BodyState) -> Result<u64, BadValue> {
        // This fails if the ids have run out, so it goes first.
        self.dynamics.insert(self.bodies.next_id(), body.dynamics.placed_at(body.position))?;
        let id =
            self.bodies.spawn(body.position, body.radius, body.tag).expect("the body was checked");
        self.finish_body(id, body);
        Ok(id)
    }

    /// Puts back a body that was removed, under its old id. `circle` is its row of the bodies as it was.
    pub(crate) fn insert_body(&mut self, circle: Body, body: BodyState) -> Result<(), Error> {
        self.bodies.insert(circle)?;
        let dynamics = body.dynamics.placed_at(body.position);
        self.dynamics.insert(circle.id, dynamics).expect("the two tables take the same ids");
        self.finish_body(circle.id, body);
        Ok(())
    }

    fn finish_body(&mut self, id: u64, body: BodyState) {
        self.shape_count += shape_count(body.parts.as_ref());
        self.parts.push(body.parts);
        self.awake.add(id);
    }

    /// Its joints must be gone.
    pub(crate) fn remove_body(&mut self, row: usize) {
        self.wake(row);
        let touching: Vec<[u64; 2]> = self.touching_pairs_of(row).collect();
        self.parting.extend(touching);
        self.overlaps.wake(self.bodies.ids()[row]);
        self.shape_count -= shape_count(self.parts.swap_remove(row).as_ref());
        self.awake.invalidate();
        self.bodies.despawn_row(row);
        self.dynamics.despawn_row(row);
    }

    pub(crate) fn insert_wall(&mut self, wall: WallState) {
        self.shape_count += shape_count(wall.parts.as_ref());
        self.walls.insert(wall.id, wall);
    }

    pub(crate) fn remove_wall(&mut self, id: u64) -> Option<WallState> {
        let wall = self.walls.remove(id)?;
        self.shape_count -= shape_count(wall.parts.as_ref());
        self.overlaps.wake(id);
        Some(wall)
    }

    pub(crate) fn insert_joint(&mut self, joint: JointState) {
        for row in joint.ends.into_iter().filter_map(|end| self.bodies.row_of(end)) {
            self.dynamics.build[row].joints[joint.kind.attachment() as usize] += 1;
        }
        self.joints.insert(joint);
    }

    /// It wakes the two ends.
    pub(crate) fn remove_joint(&mut self, id: u64) -> Option<JointState> {
        let joint = self.joints.remove(id)?;
        for row in joint.ends.into_iter().filter_map(|end| self.bodies.row_of(end)) {
            self.dynamics.build[row].joints[joint.kind.attachment() as usize] -= 1;
        }
        self.wake_ends(&joint);
        Some(joint)
    }

    /// Puts a body at `position`, with no move to draw.
    pub(crate) fn teleport(&mut self, row: usize, position: [f32; 2]) {
        let [xs, ys, _] = self.bodies.columns_mut();
        [xs[row], ys[row]] = position;
        self.dynamics.previous_position[row] = position;
    }

    /// The same for its angle.
    pub(crate) fn turn(&mut self, row: usize, angle: f32) {
        self.dynamics.angle[row] = math::wrap_angle(angle);
        self.dynamics.previous_angle[row] = self.dynamics.angle[row];
    }

    /// Wakes a body now, and the rest of its island as the next step begins.
    #[inline]
    pub(crate) fn wake(&mut self, row: usize) {
        self.dynamics.sleep[row] = Sleep::default();
        self.pages.disturb(self.dynamics.home[row].page);
    }

    pub(crate) fn wake_ends(&mut self, joint: &JointState) {
        for end in joint.ends {
            if let Some(row) = self.bodies.row_of(end) {
                self.wake(row);
            }
        }
    }

    /// The contacts that a body owns.
    pub(crate) fn contacts_of(&self, row: usize) -> (&[DiscContact], &[Contact]) {
        let id = self.bodies.ids()[row];
        let page = self.pages.page(self.dynamics.home[row].page);
        (Record::of_owners(&page.discs, &(id..=id)), Record::of_owners(&page.contacts, &(id..=id)))
    }

    /// Of the contacts that a body owns, each with the lower id first.
    pub(crate) fn touching_pairs_of(&self, row: usize) -> impl Iterator<Item = [u64; 2]> {
        let (discs, contacts) = self.contacts_of(row);
        Record::touching_pairs(discs).chain(Record::touching_pairs(contacts)).map(lower_first)
    }

    /// Every row, by rising id.
    pub(crate) fn rows_by_id(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.bodies.len()).collect();
        rows.sort_by_key(|&row| self.bodies.ids()[row]);
        rows
    }

    /// Makes a body's previous position and angle the present ones.
    pub(crate) fn reset_previous_pose(&mut self, row: usize) {
        self.dynamics.previous_position[row] = self.position(row).into();
        self.dynamics.previous_angle[row] = self.dynamics.angle[row];
    }

    pub(crate) fn hash(&self) -> u64 {
        fn sum(hashes: impl Iterator<Item = u64>) -> u64 {
            hashes.fold(0, u64::wrapping_add)
        }
        let of_body = |(row, (id, body)): (usize, (u64, Dynamics))| {
            let [force_x, force_y, torque] = body.load;
            let floats = [
                body.velocity,
                [body.angle, body.spin],
                [force_x, force_y],
                [torque, body.sleep.seconds],
            ];
            let (discs, contacts) = self.contacts_of(row);
            let contacts =
                discs.iter().map(DiscContact::hash).chain(contacts.iter().map(Contact::hash));
            hash::of_words(floats.map(pack).into_iter().chain([
                id,
                body.sleep.asleep.into(),
                sum(contacts),
            ]))
        };
        hash::of_words([
            self.steps,
            self.bodies.hash(),
            sum(self.dynamics.iter().enumerate().map(of_body)),
            sum(self.walls.iter().map(|wall| hash::of_words([wall.id]))),
            sum(self.joints.all.iter().map(JointState::hash)),
            sum(self.overlaps.all().map(hash::of_words)),
            sum(self.parting.iter().copied().map(hash::of_words)),
        ])
    }
}
