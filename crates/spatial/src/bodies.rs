//! A ready-made table of circles.

use crate::error::{Error, Flaw};
use crate::index::Index;
use crate::items::Items;
use crate::limits::MAX_ITEMS;
use crate::shape::Shape;
use clawfin_core::{BadValue, hash};
use clawfin_table::{Table, columns};

/// A copy of one body's fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its id, which no other body has had or will have.
    pub id: u64,
    /// Its centre.
    pub position: [f32; 2],
    /// Its radius.
    pub radius: f32,
    /// The number that its owner gave it.
    pub tag: u64,
}

columns! {
    #[derive(Clone, Copy, Default)]
    struct Circle {
        x: f32,
        y: f32,
        radius: f32,
        tag: u64,
    }
}

impl Circle {
    #[inline]
    fn checked([x, y]: [f32; 2], radius: f32, tag: u64) -> Result<Self, Flaw> {
        Shape::circle([x, y], radius).check().map(|()| Self { x, y, radius, tag })
    }

    #[inline]
    fn with_id(self, id: u64) -> Body {
        Body { id, position: [self.x, self.y], radius: self.radius, tag: self.tag }
    }
}

/// A [`Table`] of circles, each with a tag, as a physics world keeps them. For more columns, declare a table of
/// your own.
#[derive(Clone, Debug, Default)]
pub struct Bodies(Table<Circle>);

impl Bodies {
    /// Adds a body, and returns its id.
    #[inline]
    pub fn spawn(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<u64, Error> {
        let circle = self.admit(self.next_id(), position.into(), radius, tag)?;
        Ok(self.0.spawn(circle))
    }

    /// Puts back a body that was removed, with its id.
    pub fn insert(&mut self, body: Body) -> Result<(), Error> {
        let circle = self.admit(body.id, body.position, body.radius, body.tag)?;
        Ok(self.0.insert(body.id, circle)?)
    }

    #[inline]
    fn admit(&self, id: u64, position: [f32; 2], radius: f32, tag: u64) -> Result<Circle, Error> {
        if self.len() == MAX_ITEMS {
            return Err(Error::TooMany(MAX_ITEMS + 1));
        }
        Circle::checked(position, radius, tag).map_err(|flaw| Error::BadItem { key: id, flaw })
    }

    /// Makes room for so many more, as far as there can be.
    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more.min(MAX_ITEMS - self.len()));
    }

    /// Removes a body, and returns it.
    pub fn despawn(&mut self, id: u64) -> Result<Body, Error> {
        self.0.despawn(id).map(|circle| circle.with_id(id)).ok_or(Error::UnknownKey(id))
    }

    /// Removes the body in this row, and returns it. The last row takes its place.
    #[inline]
    pub fn despawn_row(&mut self, row: usize) -> Option<Body> {
        let id = *self.ids().get(row)?;
        self.0.despawn_row(row).map(|circle| circle.with_id(id))
    }

    /// Rebuilds `index` from the bodies, with their ids for keys, and puts the rows in its order:
    /// row `n` is then slot `n`. Passes take columns by key.
    ///
    /// `follow` gets the old row of each new one, to put columns of your own in the same order.
    pub fn sort_into(
        &mut self,
        index: &mut Index,
        follow: impl FnOnce(&[u32]),
    ) -> Result<(), Error> {
        index.sort_table(&mut self.0, |all| Items::circles(&all.x, &all.y, &all.radius))?;
        index.use_keys_as_rows();
        follow(&index.order);
        Ok(())
    }

    /// Puts the rows in order of id.
    pub fn sort_by_id(&mut self) {
        self.0.sort_by_id();
    }

    /// The number of bodies.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The id that the next body will get.
    pub fn next_id(&self) -> u64 {
        self.0.next_id()
    }

    /// See [`Table::take_id`].
    pub fn take_id(&mut self) -> u64 {
        self.0.take_id()
    }

    /// See [`Table::skip_to`].
    pub fn skip_to(&mut self, id: u64) -> Result<(), BadValue> {
        self.0.skip_to(id)
    }

    /// The body with this id.
    pub fn get(&self, id: u64) -> Option<Body> {
        self.0.get(id).map(|circle| circle.with_id(id))
    }

    /// The present row of the body with this id.
    pub fn row_of(&self, id: u64) -> Option<usize> {
        self.0.row_of(id)
    }

    /// The body in this row.
    #[inline]
    pub fn at(&self, row: usize) -> Option<Body> {
        self.0.at(row).map(|circle| circle.with_id(self.ids()[row]))
    }

    /// Every body, in the order of the rows.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Body> {
        self.0.iter().map(|(id, circle)| circle.with_id(id))
    }

    /// The x of each centre.
    #[inline]
    pub fn xs(&self) -> &[f32] {
        &self.0.x
    }

    /// The y of each centre.
    #[inline]
    pub fn ys(&self) -> &[f32] {
        &self.0.y
    }

    /// Each radius.
    #[inline]
    pub fn radii(&self) -> &[f32] {
        &self.0.radius
    }

    /// Each id.
    #[inline]
    pub fn ids(&self) -> &[u64] {
        self.0.ids()
    }

    /// Each tag.
    #[inline]
    pub fn tags(&self) -> &[u64] {
        &self.0.tag
    }

    /// The x, y and radius columns, to change in place. The next [`sort_into`](Self::sort_into)
    /// checks them.
    #[inline]
    pub fn columns_mut(&mut self) -> [&mut [f32]; 3] {
        let columns = self.0.columns_mut();
        [&mut columns.x, &mut columns.y, &mut columns.radius]
    }

    /// A hash of every body's id, position, radius and tag, and of the next id. It does not depend
    /// on the order of the rows.
    pub fn hash(&self) -> u64 {
        let of_body = |Body { id, position, radius, tag }| {
            hash::of_words([id, hash::pack(position), radius.to_bits().into(), tag])
        };
        hash::of_words([self.next_id() - 1, self.iter().map(of_body).fold(0, u64::wrapping_add)])
    }
}
