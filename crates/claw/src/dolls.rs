//! Dolls, as columns.

use crate::Error;
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, check, check_vector};
use clawfin_physics::World;
use clawfin_table::{Table, columns};

/// A copy of one doll's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Doll {
    /// Its id, which no other doll has had or will have.
    pub id: u64,
    /// Its centre.
    pub position: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// Its mass.
    pub weight: f32,
    /// How far it has turned, in radians.
    pub angle: f32,
    /// Whether it is a square with rounded corners, [`BOX_SIDE`](Self::BOX_SIDE) radii across.
    pub is_box: bool,
}

columns! {
    #[derive(Clone, Copy, Default)]
    struct DollRow {
        x: f32,
        y: f32,
        radius: f32,
        weight: f32,
        angle: f32,
        is_box: bool,
    }
}

impl DollRow {
    #[inline]
    fn with_id(self, id: u64) -> Doll {
        let Self { x, y, radius, weight, angle, is_box } = self;
        Doll { id, position: [x, y], radius, weight, angle, is_box }
    }
}

/// Dolls as structure-of-arrays columns, by id.
#[derive(Clone, Debug, Default)]
pub struct Dolls(Table<DollRow>);

impl Dolls {
    /// Checks up to `max_len` dolls, each a position, a radius and a weight, and numbers them from 1.
    pub(crate) fn of<P: Into<[f32; 2]>>(
        given: impl IntoIterator<Item = (P, f32, f32)>,
        max_len: usize,
    ) -> Result<Self, Error> {
        let mut dolls = Self::default();
        for (id, (position, radius, weight)) in (1..).zip(given) {
            check("dolls.len()", dolls.len() + 1, 0..=max_len)?;
            let doll =
                Doll { id, position: position.into(), radius, weight, angle: 0.0, is_box: false };
            doll.check().map_err(|cause| Error::BadDoll { id, cause: Box::new(cause.into()) })?;
            dolls.push(doll)?;
        }
        Ok(dolls)
    }

    /// Adds a doll whose id is higher than any other's, so that the rows stay in order.
    pub(crate) fn push(&mut self, doll: Doll) -> Result<(), BadValue> {
        let Doll { id, position: [x, y], radius, weight, angle, is_box } = doll;
        self.0.insert(id, DollRow { x, y, radius, weight, angle, is_box })
    }

    pub(crate) fn remove(&mut self, ids: impl IntoIterator<Item = u64>) {
        ids.into_iter().for_each(|id| _ = self.0.despawn(id));
        // Last rows have filled the gaps.
        self.0.sort_by_id();
    }

    /// Takes each doll's place and angle from its body.
    pub(crate) fn follow(&mut self, world: &World) {
        let bodies = world.bodies();
        let (ids, columns) = self.0.ids_and_columns_mut();
        for (row, &id) in ids.iter().enumerate() {
            if let Some(body) = bodies.row_of(id) {
                columns.x[row] = bodies.xs()[body];
                columns.y[row] = bodies.ys()[body];
                columns.angle[row] = world.angles()[body];
            }
        }
    }

    /// Notes which dolls have a box for their body.
    pub(crate) fn find_boxes(&mut self, world: &World) {
        let (ids, columns) = self.0.ids_and_columns_mut();
        for (&id, is_box) in ids.iter().zip(&mut columns.is_box) {
            *is_box = world.parts(id).any(|part| part.corners().len() > 1);
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        hash::of_words(
            self.iter()
                .flat_map(|doll| [doll.id, pack(doll.position), pack([doll.radius, doll.weight])]),
        )
    }

    /// The number of dolls.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no dolls.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The doll with this id.
    pub fn get(&self, id: u64) -> Option<Doll> {
        let row = self.ids().binary_search(&id).ok()?;
        self.0.at(row).map(|doll| doll.with_id(id))
    }

    /// Every doll, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Doll> {
        self.0.iter().map(|(id, doll)| doll.with_id(id))
    }

    /// Each id.
    pub fn ids(&self) -> &[u64] {
        self.0.ids()
    }

    /// The x of each centre.
    pub fn xs(&self) -> &[f32] {
        &self.0.x
    }

    /// The y of each centre.
    pub fn ys(&self) -> &[f32] {
        &self.0.y
    }

    /// Each radius.
    pub fn radii(&self) -> &[f32] {
        &self.0.radius
    }

    /// Each weight.
    pub fn weights(&self) -> &[f32] {
        &self.0.weight
    }

    /// Each angle.
    pub fn angles(&self) -> &[f32] {
        &self.0.angle
    }
}

impl Doll {
    /// The side of a box, in radii. It then has about the area of the disc.
    pub const BOX_SIDE: f32 = 1.7;

    fn check(&self) -> Result<(), BadValue> {
        check_vector("position", self.position, MAX_PLACE)?;
        check("radius", self.radius, 0.0..=MAX_SIZE)?;
        check("weight", self.weight, 0.0..=MAX_SIZE).map(drop)
    }
}

pub(crate) const MAX_PLACE: f32 = 1e8;
pub(crate) const MAX_SIZE: f32 = 1e6;
