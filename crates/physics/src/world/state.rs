//! Everything that decides a world's future, and nothing that can be worked out again.

use super::Settings;
use super::arm::Arm;
use super::blueprint::{MAX_CAPSULES, Surface};
use super::joint::Link;
use super::memory::Touch;
use crate::{Bodies, Error};
use clawfin_core::hash::{self, pack};
use clawfin_spatial::{Index, Items, Shape};
use glam::Vec2;

/// Of bodies, walls and capsules together, so that one index holds them all.
pub(super) const MAX_SHAPES: usize = 1 << 24;

/// A world at one moment, to [restore](crate::World::restore) it to.
#[derive(Clone, Debug)]
pub struct Snapshot(pub(super) State);

/// The lists are by id. So are the rows of the columns, at least during a step.
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) settings: Settings,
    pub(super) steps: u64,
    pub(super) bodies: Bodies,
    pub(super) velocities: Vec<[f32; 2]>,
    pub(super) angles: Vec<f32>,
    pub(super) spins: Vec<f32>,
    /// From before the last step. Only for drawing.
    pub(super) previous_positions: Vec<[f32; 2]>,
    pub(super) previous_angles: Vec<f32>,
    /// The force and the torque for the next step.
    pub(super) loads: Vec<[f32; 3]>,
    pub(super) rests: Vec<Rest>,
    pub(super) builds: Vec<Build>,
    pub(super) arms: Vec<Arm>,
    pub(super) walls: Vec<Wall>,
    pub(super) joints: Vec<Link>,
    /// The last step's contacts between two solid discs, and all its others.
    pub(super) pairs: Vec<Touch>,
    pub(super) points: Vec<Touch>,
    /// The ids of things that overlap and only raise events, lower first.
    pub(super) overlaps: Vec<[u64; 2]>,
}

/// What a body is made of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Build {
    /// 0 for a kinematic body.
    pub(super) inverse_mass: f32,
    /// The radius of the disc that has this body's mass and inertia.
    pub(super) rim: f32,
    pub(super) damping: [f32; 2],
    pub(super) surface: Surface,
    pub(super) is_arm: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rest {
    pub(super) seconds: f32,
    pub(super) asleep: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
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
        self.bodies.row_of(id).ok_or_else(|| self.not(id, "a body"))
    }

    /// The row of a body, while the rows are by id.
    pub(super) fn sorted_row(&self, id: u64) -> Option<usize> {
        self.bodies.ids().binary_search(&id).ok()
    }

    /// The error for an id that does not name what was `expected`.
    pub(super) fn not(&self, id: u64, expected: &'static str) -> Error {
        match self.bodies.row_of(id).or(self.wall(id)).or(self.joint(id)) {
            Some(_) => Error::WrongKind { id, expected },
            None => Error::UnknownId(id),
        }
    }

    /// A disc's circle, or an arm's capsules.
    pub(super) fn shapes(&self, row: usize) -> impl Iterator<Item = Shape> {
        let (position, is_arm) = (self.position(row), self.builds[row].is_arm);
        let arm = is_arm.then(|| self.arm(self.bodies.ids()[row])).flatten();
        let capsules = arm.map(|arm| self.arms[arm].placed(position, self.angles[row]));
        let disc = (!is_arm).then(|| Shape::circle(position, self.bodies.radii()[row]));
        disc.into_iter().chain(capsules.into_iter().flatten().map(|capsule| capsule.shape()))
    }

    /// The walls, keyed by their place in the list.
    pub(super) fn index_walls(&self) -> Index {
        let (shapes, mut index) = (self.walls.iter().map(|wall| wall.shape), Index::default());
        index.rebuild(Items::shapes(&shapes.collect::<Vec<_>>())).expect("the walls were checked");
        index
    }

    pub(super) fn remove_row(&mut self, row: usize) {
        if let Some(arm) = self.arm(self.bodies.ids()[row]) {
            self.arms.remove(arm);
        }
        self.bodies.despawn_row(row);
        self.velocities.swap_remove(row);
        self.angles.swap_remove(row);
        self.spins.swap_remove(row);
        self.previous_positions.swap_remove(row);
        self.previous_angles.swap_remove(row);
        self.loads.swap_remove(row);
        self.rests.swap_remove(row);
        self.builds.swap_remove(row);
    }

    /// Makes every previous position and angle the present one.
    pub(super) fn forget_moves(&mut self) {
        let positions = self.bodies.xs().iter().zip(self.bodies.ys());
        self.previous_positions.clear();
        self.previous_positions.extend(positions.map(|(&x, &y)| [x, y]));
        self.previous_angles.clone_from(&self.angles);
    }

    /// Puts the rows back in order after removals, all but the previous positions and angles.
    pub(super) fn sort_rows(&mut self) {
        let ids = self.bodies.ids();
        if ids.is_sorted() {
            return;
        }
        let mut order: Vec<u32> = (0..ids.len() as u32).collect();
        order.sort_by_key(|&row| ids[row as usize]);
        self.bodies.sort_by_id();
        reorder(&mut self.velocities, &order);
        reorder(&mut self.angles, &order);
        reorder(&mut self.spins, &order);
        reorder(&mut self.loads, &order);
        reorder(&mut self.rests, &order);
        reorder(&mut self.builds, &order);
    }

    pub(super) fn hash(&self) -> u64 {
        let motion = |(row, &id): (usize, &u64)| {
            let ([force_x, force_y, torque], rest) = (self.loads[row], self.rests[row]);
            let floats = [
                self.velocities[row],
                [self.angles[row], self.spins[row]],
                [force_x, force_y],
                [torque, rest.seconds],
            ];
            hash::of_words(floats.map(pack).into_iter().chain([id, rest.asleep.into()]))
        };
        hash::of_words([
            self.steps,
            self.bodies.hash(),
            self.bodies.ids().iter().enumerate().map(motion).fold(0, u64::wrapping_add),
            hash::of_words(self.walls.iter().map(|wall| wall.id)),
            hash::of_words(self.joints.iter().map(Link::hash)),
            hash::of_words(self.pairs.iter().chain(&self.points).map(Touch::hash)),
            hash::of_words(self.overlaps.iter().flatten().copied()),
        ])
    }
}

fn reorder<T: Copy>(column: &mut Vec<T>, order: &[u32]) {
    *column = order.iter().map(|&row| column[row as usize]).collect();
}
