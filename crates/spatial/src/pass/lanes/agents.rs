//! Eight items, in the lanes of a kernel.

use super::best::LaneBest;
use super::near::Near;
use super::seekers::Seekers;
use crate::columns::Columns;
use crate::pass::block::Block;
use crate::pass::reach::{Plan, Reach};
use clawfin_core::lanes::{
    Floats, Ints, LANES, LaneSum, Mask, Output, Scalar, Simd, Term, Vectors,
};
use std::fmt;

/// Eight items that are near each other, one in each lane, as a [`kernel!`](crate::kernel) gets them.
///
/// A lane may be empty, as at the end of the index. It has no neighbours, and what you return for it is dropped.
#[derive(Clone, Copy)]
pub struct Agents<'a, S: Simd> {
    seekers: Seekers<'a, S>,
    own: &'a Columns,
    first_slot: usize,
}

impl<'a> Block<'a> {
    /// The block's items in lanes, with all their candidates. [`kernel!`](crate::kernel) calls this for you.
    #[inline(always)]
    pub fn agents<S: Simd>(&mut self, simd: S) -> Agents<'_, S> {
        self.agents_of(simd, None)
    }

    /// Like [`agents`](Self::agents), in a pass over the centres within `radius`. It is slower if that is larger than
    /// this pass's.
    #[inline(always)]
    pub fn agents_within<S: Simd>(&mut self, simd: S, radius: f32) -> Agents<'_, S> {
        self.agents_of(simd, Some(radius))
    }

    #[inline(always)]
    fn agents_of<S: Simd>(&mut self, simd: S, within: Option<f32>) -> Agents<'_, S> {
        let Plan { seekers: own, among, .. } = self.plan;
        let first_slot = self.slots().start;
        let position = Vectors::from_parts(simd, [*self.xs(), *self.ys()]);
        let radius = Floats::new(simd, *self.radii());
        let (reach, is_to_edges) = match within {
            Some(radius) => (Floats::splat(simd, radius), false),
            None if matches!(self.plan.reach, Reach::Touching) => (radius, true),
            None => (Floats::new(simd, self.reaches()), !self.plan.centres_only()),
        };
        // In another index, a lane's own slot means nothing.
        let own_first = if std::ptr::eq(own, among) { first_slot as i32 } else { i32::MIN };
        let seekers = Seekers {
            position,
            radius,
            reach: position.x.is_nan().select(f32::NAN, reach),
            edge_share: if is_to_edges { 1.0 } else { 0.0 },
            own_slots: Ints::new(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + own_first,
            candidates: self.all_candidates(within).of_one_length(),
            among: &among.columns,
        };
        Agents { seekers, own: &own.columns, first_slot }
    }
}

impl<'a, S: Simd> Agents<'a, S> {
    /// Each centre.
    #[inline(always)]
    pub fn position(&self) -> Vectors<S> {
        self.seekers.position
    }

    /// Each radius.
    #[inline(always)]
    pub fn radius(&self) -> Floats<S> {
        self.seekers.radius
    }

    /// The lanes that have an item.
    #[inline(always)]
    pub fn mask(&self) -> Mask<S> {
        !self.seekers.position.x.is_nan()
    }

    /// Each key, which in a sorted table is its id. [`Dice`](clawfin_core::Dice) takes these.
    #[inline(always)]
    pub fn keys(&self) -> &'a [u64] {
        let keys = &self.own.keys[self.first_slot..];
        &keys[..keys.len().min(LANES)]
    }

    /// The [row](crate::Item::row) of the item in one lane, unless that is empty.
    #[inline(always)]
    pub fn row(&self, lane: usize) -> Option<usize> {
        let slot = self.first_slot + lane % LANES;
        (lane < LANES && self.own.is_live(slot)).then(|| self.own.row(slot))
    }

    /// Puts a value of yours in each lane, from its item's [row](crate::Item::row): `me.each(|row| speeds[row])`.
    /// Numbers, vectors and `bool`s go in as their [types in lanes](Scalar).
    #[inline(always)]
    pub fn each<T: Scalar>(&self, mut value: impl FnMut(usize) -> T) -> T::Lanes<S> {
        let mut values = [T::default(); LANES];
        if self.own.rows_are_slots && self.mask().all() {
            for (lane, place) in values.iter_mut().enumerate() {
                *place = value(self.first_slot + lane);
            }
        } else {
            for (lane, place) in values.iter_mut().enumerate() {
                *place = self.row(lane).map(&mut value).unwrap_or_default();
            }
        }
        T::collect(self.simd(), values)
    }

    /// The neighbours that the pass finds for each lane. No item is its own.
    #[inline(always)]
    pub fn neighbours(&self) -> Near<'a, S> {
        Near::new(self.seekers)
    }

    /// A sum of zero, to add neighbours' terms to.
    #[inline(always)]
    pub fn sum<T: Term<S>>(&self) -> LaneSum<S, T> {
        LaneSum::new(self.simd())
    }

    /// No choice yet, to offer neighbours to.
    #[inline(always)]
    pub fn best(&self) -> LaneBest<'a, S> {
        LaneBest::new(self.simd(), self.seekers.among)
    }

    /// A plain value in every lane.
    #[inline(always)]
    pub fn splat<T: Scalar>(&self, value: T) -> T::Lanes<S> {
        T::collect(self.simd(), [value; LANES])
    }

    /// Runs a kernel's body, and takes what it returns out of its lanes.
    #[inline(always)]
    pub fn run<T: Output>(self, body: impl FnOnce(Self) -> T) -> T::Arrays {
        body(self).into_arrays()
    }

    /// The instructions that the kernel runs with.
    #[inline(always)]
    pub fn simd(&self) -> S {
        self.seekers.radius.simd()
    }
}

impl<S: Simd> fmt::Debug for Agents<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agents").field("keys", &self.keys()).finish_non_exhaustive()
    }
}
