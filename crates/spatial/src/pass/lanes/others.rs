//! An item in each lane, as the agent in that lane sees it.

use clawfin_core::lanes::{Floats, Simd, Vectors};

/// What [`Near::best`](crate::Near::best) scores: in each lane, a neighbour of one agent.
#[derive(Clone, Copy, Debug)]
pub struct Others<S: Simd> {
    pub(super) position: Vectors<S>,
    pub(super) radius: Floats<S>,
    pub(super) offset: Vectors<S>,
    pub(super) distance_squared: Floats<S>,
    /// How much of the way between the centres does not count as distance.
    pub(super) rims: Option<Floats<S>>,
}

impl<S: Simd> Others<S> {
    /// Each neighbour's radius.
    #[inline(always)]
    pub fn radius(&self) -> Floats<S> {
        self.radius
    }

    /// From each agent's centre to its neighbour's.
    #[inline(always)]
    pub fn offset(&self) -> Vectors<S> {
        self.offset
    }

    /// The square of the length of the [`offset`](Self::offset).
    #[inline(always)]
    pub fn distance_squared(&self) -> Floats<S> {
        self.distance_squared
    }

    /// The length of the [`offset`](Self::offset), less any part of the radii that the search
    /// [does not count](crate::Near::between_rims).
    #[inline(always)]
    pub fn distance(&self) -> Floats<S> {
        match self.rims {
            Some(rims) => (self.distance_squared.sqrt() - rims).at_least(0.0),
            None => self.distance_squared.sqrt(),
        }
    }
}
