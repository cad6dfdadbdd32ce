//! Dolls, as columns.

use crate::Error;
use clawfin_core::hash::{self, pack};
use clawfin_core::{BadValue, check, check_vector};
use clawfin_physics::World;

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
}

/// Dolls as structure-of-arrays columns, by id.
#[derive(Clone, Debug, Default)]
pub struct Dolls {
    ids: Vec<u64>,
    xs: Vec<f32>,
    ys: Vec<f32>,
    radii: Vec<f32>,
    weights: Vec<f32>,
    angles: Vec<f32>,
}

impl Dolls {
    /// Checks up to `most` dolls, each a position, a radius and a weight, and numbers them from 1.
    pub(crate) fn of<P: Into<[f32; 2]>>(
        given: impl IntoIterator<Item = (P, f32, f32)>,
        most: usize,
    ) -> Result<Self, Error> {
        let mut dolls = Self::default();
        for (id, (position, radius, weight)) in (1..).zip(given) {
            check("dolls.len()", dolls.len() + 1, 0..=most)?;
            let doll = Doll { id, position: position.into(), radius, weight, angle: 0.0 };
            doll.check().map_err(|cause| Error::BadDoll { id, cause: Box::new(cause.into()) })?;
            dolls.push(doll);
        }
        Ok(dolls)
    }

    pub(crate) fn push(&mut self, doll: Doll) {
        self.ids.push(doll.id);
        self.xs.push(doll.position[0]);
        self.ys.push(doll.position[1]);
        self.radii.push(doll.radius);
        self.weights.push(doll.weight);
        self.angles.push(doll.angle);
    }

    pub(crate) fn remove(&mut self, id: u64) {
        if let Ok(row) = self.ids.binary_search(&id) {
            self.ids.remove(row);
            for column in
                [&mut self.xs, &mut self.ys, &mut self.radii, &mut self.weights, &mut self.angles]
            {
                column.remove(row);
            }
        }
    }

    /// Takes each doll's place and angle from its body.
    pub(crate) fn follow(&mut self, world: &World) {
        let bodies = world.bodies();
        for (row, body) in
            self.ids.iter().enumerate().filter_map(|(row, &id)| Some((row, bodies.row_of(id)?)))
        {
            (self.xs[row], self.ys[row]) = (bodies.xs()[body], bodies.ys()[body]);
            self.angles[row] = world.angles()[body];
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
        self.ids.len()
    }

    /// Whether there are no dolls.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The doll with this id.
    pub fn get(&self, id: u64) -> Option<Doll> {
        self.ids.binary_search(&id).ok().map(|row| self.doll(row))
    }

    /// Every doll, by id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Doll> {
        (0..self.len()).map(|row| self.doll(row))
    }

    #[inline]
    fn doll(&self, row: usize) -> Doll {
        let (id, position) = (self.ids[row], [self.xs[row], self.ys[row]]);
        Doll {
            id,
            position,
            radius: self.radii[row],
            weight: self.weights[row],
            angle: self.angles[row],
        }
    }

    /// Each id.
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    /// The x of each centre.
    pub fn xs(&self) -> &[f32] {
        &self.xs
    }

    /// The y of each centre.
    pub fn ys(&self) -> &[f32] {
        &self.ys
    }

    /// Each radius.
    pub fn radii(&self) -> &[f32] {
        &self.radii
    }

    /// Each weight.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// Each angle.
    pub fn angles(&self) -> &[f32] {
        &self.angles
    }
}

impl Doll {
    fn check(&self) -> Result<(), BadValue> {
        check_vector("position", self.position, MAX_PLACE)?;
        check("radius", self.radius, 0.0..=MAX_SIZE)?;
        check("weight", self.weight, 0.0..=MAX_SIZE).map(drop)
    }
}

pub(crate) const MAX_PLACE: f32 = 1e8;
pub(crate) const MAX_SIZE: f32 = 1e6;
