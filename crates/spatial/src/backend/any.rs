//! The backend that an index holds.
//!
//! The built-in ones are an enum, so that the grid's short cuts need be no part of the trait.

use super::brute::Brute;
use super::grid::{Grid, Lattice};
use super::kind::Backend;
use super::rtree::RStarTree;
use crate::broadphase::{Boxes, Broadphase, Query, Runs};
use std::ops::{Deref, DerefMut};

/// Any backend. Queries use it as a [`Broadphase`], and passes can also tell whether it is the grid.
pub(crate) enum AnyBackend {
    Grid(Box<Grid>),
    /// A backend with no short cut for passes.
    Other {
        backend: Box<dyn Broadphase>,
        /// Whether it is from outside the crate, so that its order has to be checked.
        is_foreign: bool,
    },
}

impl AnyBackend {
    pub(crate) fn built_in(kind: Backend) -> Self {
        let backend: Box<dyn Broadphase> = match kind {
            Backend::Grid => return Self::Grid(Box::default()),
            Backend::RTree => Box::<RStarTree>::default(),
            Backend::Brute => Box::new(Brute),
        };
        Self::Other { backend, is_foreign: false }
    }

    pub(crate) fn foreign(backend: impl Broadphase + 'static) -> Self {
        Self::Other { backend: Box::new(backend), is_foreign: true }
    }

    pub(crate) fn try_clone(&self) -> Option<Self> {
        Some(match self {
            Self::Grid(grid) => Self::Grid(grid.clone()),
            Self::Other { backend, is_foreign } => {
                Self::Other { backend: backend.duplicate()?, is_foreign: *is_foreign }
            }
        })
    }

    /// Whether it is brute force, which takes no short cut, so that it can check the others.
    #[inline]
    pub(crate) fn is_oracle(&self) -> bool {
        matches!(self, Self::Other { backend, is_foreign: false } if backend.name() == Backend::Brute.name())
    }

    /// The grid's cells around `place`, or its outer ones, if this is the grid and a pass can read them directly.
    #[inline]
    pub(crate) fn lattice(&self, place: Option<[f32; 2]>) -> Option<Lattice<'_>> {
        match self {
            Self::Grid(grid) => grid.lattice(place),
            Self::Other { .. } => None,
        }
    }

    /// [`Broadphase::candidates`], with no virtual call for the grid. Every search of one place comes here.
    #[inline(always)]
    pub(crate) fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        match self {
            Self::Grid(grid) => grid.candidates(query, runs),
            Self::Other { backend, .. } => backend.candidates(query, runs),
        }
    }

    /// Builds the backend from `boxes`, and writes their `order`. Returns the number of slots that it knows.
    pub(crate) fn sort(&mut self, boxes: Boxes<'_>, order: &mut Vec<u32>) -> usize {
        let unsorted = 0..boxes.len() as u32;
        if let Self::Grid(_) = self {
            // The grid writes every row, so one thread need not do that first.
            order.resize(boxes.len(), 0);
        } else {
            order.clear();
            order.extend(unsorted.clone());
        }
        self.build(boxes, order);
        // An order that would lose items is set aside, and everything is the unsorted tail.
        if matches!(self, Self::Other { is_foreign: true, .. }) && !is_permutation(order) {
            order.splice(.., unsorted);
            return 0;
        }
        order.len()
    }
}

impl Deref for AnyBackend {
    type Target = dyn Broadphase;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        match self {
            Self::Grid(grid) => &**grid,
            Self::Other { backend, .. } => &**backend,
        }
    }
}

impl DerefMut for AnyBackend {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Grid(grid) => &mut **grid,
            Self::Other { backend, .. } => &mut **backend,
        }
    }
}

fn is_permutation(order: &[u32]) -> bool {
    let mut seen = vec![false; order.len()];
    order
        .iter()
        .all(|&row| seen.get_mut(row as usize).is_some_and(|seen| !std::mem::replace(seen, true)))
}
