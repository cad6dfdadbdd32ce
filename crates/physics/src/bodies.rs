//! Round bodies, stored as one column for each field.

use crate::Error;
use clawfin_internal::hash;
use clawfin_internal::lookup::Lookup;
use clawfin_internal::parallel::{Spare, copy};
use clawfin_internal::value::check;
use clawfin_spatial::{Index, Items, MAX_ITEMS, Shape};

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

/// Round bodies as structure-of-arrays columns.
///
/// Ids count up from 1 and are never reused. The order of the rows is not promised: it changes
/// when a body is removed, and when the bodies are [sorted](Self::sort_into).
#[derive(Clone, Debug, Default)]
pub struct Bodies {
    xs: Vec<f32>,
    ys: Vec<f32>,
    radii: Vec<f32>,
    ids: Vec<u64>,
    tags: Vec<u64>,
    last_id: u64,
    lookup: Lookup,
    /// Whether any tag has been other than 0.
    has_tags: bool,
    spare_tags: Spare<u64>,
}

impl Bodies {
    /// Adds a body, and returns its id.
    #[inline]
    pub fn spawn(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<u64, Error> {
        let [x, y] = position.into();
        Shape::circle([x, y], radius).check()?;
        if self.len() == MAX_ITEMS {
            return Err(clawfin_spatial::Error::TooMany(MAX_ITEMS + 1).into());
        }
        self.last_id += 1;
        self.push(Body { id: self.last_id, position: [x, y], radius, tag });
        Ok(self.last_id)
    }

    /// Adds a checked body, whose id was given out here and is in no row.
    #[inline]
    pub(crate) fn push(&mut self, Body { id, position: [x, y], radius, tag }: Body) {
        self.lookup.set(id, Some(self.len()));
        self.xs.push(x);
        self.ys.push(y);
        self.radii.push(radius);
        self.ids.push(id);
        self.tags.push(tag);
        self.has_tags |= tag != 0;
    }

    /// Makes room for so many more, as far as there can be.
    pub fn reserve(&mut self, more: usize) {
        let more = more.min(MAX_ITEMS - self.len());
        [&mut self.xs, &mut self.ys, &mut self.radii]
            .into_iter()
            .for_each(|column| column.reserve(more));
        [&mut self.ids, &mut self.tags].into_iter().for_each(|column| column.reserve(more));
    }

    /// Removes a body, and returns it.
    pub fn despawn(&mut self, id: u64) -> Result<Body, Error> {
        let row = self.row_of(id).ok_or(Error::UnknownId(id))?;
        self.despawn_row(row).ok_or(Error::UnknownId(id))
    }

    /// Removes the body in this row, and returns it. The last row takes its place.
    #[inline]
    pub fn despawn_row(&mut self, row: usize) -> Option<Body> {
        let body = self.at(row)?;
        self.lookup.set(self.ids.swap_remove(row), None);
        self.xs.swap_remove(row);
        self.ys.swap_remove(row);
        self.radii.swap_remove(row);
        self.tags.swap_remove(row);
        if let Some(&moved) = self.ids.get(row) {
            self.lookup.set(moved, Some(row));
        }
        Some(body)
    }

    /// Rebuilds `index` from the bodies, with their ids for keys, and puts the rows in its order:
    /// row `n` is then slot `n`. Staying in that order makes the next rebuild nearly sequential.
    ///
    /// `follow` gets the old row of each new one, to put columns of your own in the same order.
    pub fn sort_into(
        &mut self,
        index: &mut Index,
        follow: impl FnOnce(&[u32]),
    ) -> Result<(), Error> {
        let order =
            index.rebuild(Items::circles(&self.xs, &self.ys, &self.radii).keys(&self.ids))?;
        if self.has_tags {
            self.spare_tags.reorder(&mut self.tags, order);
        }
        follow(order);
        copy(&mut self.xs, index.xs());
        copy(&mut self.ys, index.ys());
        copy(&mut self.radii, index.radii());
        copy(&mut self.ids, index.keys());
        self.lookup.reset();
        Ok(())
    }

    /// Puts row `order[n]` in row `n`.
    pub(crate) fn reorder(&mut self, order: &[u32]) {
        for column in [&mut self.xs, &mut self.ys, &mut self.radii] {
            reorder(column, order);
        }
        reorder(&mut self.ids, order);
        reorder(&mut self.tags, order);
        self.lookup.reset();
    }

    /// An id for something that is not a body.
    pub(crate) fn take_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// The number of bodies.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no bodies.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The id that the next body will get.
    pub fn next_id(&self) -> u64 {
        self.last_id + 1
    }

    /// Makes `id` the next id, to load bodies that were saved by rising id. It must not have been
    /// handed out yet, and must be below 2⁶².
    pub fn skip_to(&mut self, id: u64) -> Result<(), Error> {
        self.last_id = check("id", id, self.next_id()..=(1 << 62) - 1)? - 1;
        Ok(())
    }

    /// The body with this id.
    pub fn get(&self, id: u64) -> Option<Body> {
        self.row_of(id).map(|row| self.body(row))
    }

    /// The present row of the body with this id.
    pub fn row_of(&self, id: u64) -> Option<usize> {
        self.lookup.find(id, &self.ids, |_| true)
    }

    /// The body in this row.
    #[inline]
    pub fn at(&self, row: usize) -> Option<Body> {
        (row < self.len()).then(|| self.body(row))
    }

    /// Every body, in the order of the rows.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Body> {
        (0..self.len()).map(|row| self.body(row))
    }

    #[inline]
    fn body(&self, row: usize) -> Body {
        let position = [self.xs[row], self.ys[row]];
        Body { id: self.ids[row], position, radius: self.radii[row], tag: self.tags[row] }
    }

    /// The x of each centre.
    #[inline]
    pub fn xs(&self) -> &[f32] {
        &self.xs
    }

    /// The y of each centre.
    #[inline]
    pub fn ys(&self) -> &[f32] {
        &self.ys
    }

    /// Each radius.
    #[inline]
    pub fn radii(&self) -> &[f32] {
        &self.radii
    }

    /// Each id.
    #[inline]
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    /// Each tag.
    #[inline]
    pub fn tags(&self) -> &[u64] {
        &self.tags
    }

    /// The x, y and radius columns, to change in place. The next [`sort_into`](Self::sort_into)
    /// checks them.
    #[inline]
    pub fn columns_mut(&mut self) -> [&mut [f32]; 3] {
        [&mut self.xs, &mut self.ys, &mut self.radii]
    }

    /// A hash of every body's id, position, radius and tag, and of the next id. It does not depend
    /// on the order of the rows.
    pub fn hash(&self) -> u64 {
        let of_body = |body: Body| {
            hash::of_words([
                body.id,
                hash::pack(body.position),
                body.radius.to_bits().into(),
                body.tag,
            ])
        };
        hash::of_words([self.last_id, self.iter().map(of_body).fold(0, u64::wrapping_add)])
    }
}

pub(crate) fn reorder<T: Copy>(column: &mut Vec<T>, order: &[u32]) {
    *column = order.iter().map(|&row| column[row as usize]).collect();
}
