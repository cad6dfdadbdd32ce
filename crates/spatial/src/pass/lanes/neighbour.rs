//! One item, as eight agents see it.

use super::others::Others;
use crate::columns::Columns;
use clawfin_core::lanes::{Floats, Mask, Simd, Vectors};
use std::fmt;

/// An item that is a neighbour of some of eight [`Agents`](crate::Agents). Its [`mask`](Self::mask) says of which.
#[derive(Clone, Copy)]
pub struct Neighbour<'a, S: Simd> {
    pub(super) mask: Mask<S>,
    pub(super) others: Others<S>,
    pub(super) position: [f32; 2],
    pub(super) radius: f32,
    pub(super) slot: u32,
    pub(super) columns: &'a Columns,
}

impl<S: Simd> Neighbour<'_, S> {
    /// The lanes whose neighbour it is. Count it only in these: the rest differ between backends.
    #[inline(always)]
    pub fn mask(&self) -> Mask<S> {
        self.mask
    }

    /// The same item, as a neighbour of fewer lanes.
    #[inline(always)]
    #[must_use]
    pub fn only(self, lanes: Mask<S>) -> Self {
        Self { mask: self.mask & lanes, ..self }
    }

    /// From each lane's centre to its own: the shortest way, if the index [wraps](crate::Wrap).
    #[inline(always)]
    pub fn offset(&self) -> Vectors<S> {
        self.others.offset
    }

    /// The square of the length of the [`offset`](Self::offset).
    #[inline(always)]
    pub fn distance_squared(&self) -> Floats<S> {
        self.others.distance_squared
    }

    /// The length of the [`offset`](Self::offset), less any part of the radii that the search
    /// [does not count](crate::Near::between_rims).
    #[inline(always)]
    pub fn distance(&self) -> Floats<S> {
        self.others.distance()
    }

    /// The item in every lane, for a rule that also serves [`Near::best`](crate::Near::best).
    #[inline(always)]
    pub fn in_lanes(&self) -> Others<S> {
        self.others
    }

    /// Its centre.
    #[inline(always)]
    pub fn position(&self) -> [f32; 2] {
        self.position
    }

    /// Its radius.
    #[inline(always)]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Its [row](crate::Item::row) in your columns.
    #[inline(always)]
    pub fn row(&self) -> usize {
        self.columns.row(self.slot())
    }

    /// Its slot in the index.
    #[inline(always)]
    pub fn slot(&self) -> usize {
        self.slot as usize
    }

    /// Its key, which in a sorted table is its id.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.columns.keys[self.slot()]
    }
}

impl<S: Simd> fmt::Debug for Neighbour<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Neighbour")
            .field("key", &self.key())
            .field("mask", &self.mask)
            .finish_non_exhaustive()
    }
}
