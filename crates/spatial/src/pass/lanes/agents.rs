//! Eight items, in the lanes of a kernel.

use super::best::LaneBest;
use super::near::Near;
use super::screen::SCREENED;
use super::seekers::Seekers;
use crate::columns::Columns;
use crate::pass::batch::BatchBlock;
use crate::pass::block::Block;
use crate::pass::packed::Candidates;
use crate::pass::reach::{Lookers, Sides};
use clawfin_core::lanes::{
    Floats, Ints, LANES, LaneSum, Mask, Output, Scalar, Simd, Term, Vectors,
};
use clawfin_simd::{Select as _, SimdBase, load, native, splat};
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

impl<'a> BatchBlock<'a> {
    /// The block's items in lanes, with their neighbours. [`kernel!`](crate::kernel) calls this for you.
    #[inline(always)]
    pub fn agents<S: Simd>(&self, simd: S) -> Agents<'a, S> {
        let (sides, lookers, candidates) = self.parts();
        Agents::new(simd, sides, self.first_slot(), lookers, candidates)
    }
}

impl Block<'_> {
    /// The block's items in lanes, with the neighbours whose centres are within `radius`. It is slower if that is
    /// larger than the pass's.
    #[inline(always)]
    pub fn agents_within<S: Simd>(&mut self, simd: S, radius: f32) -> Agents<'_, S> {
        let (plan, first_slot) = (self.plan.within(radius), self.slots().start);
        let lookers = plan.lookers(first_slot, splat(simd, radius));
        let sides = Sides::of(&plan, plan.seam(first_slot));
        Agents::new(simd, sides, first_slot, &lookers, self.all_within(radius))
    }
}

impl<'a, S: Simd> Agents<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        sides: Sides<'a>,
        first_slot: usize,
        lookers: &Lookers,
        candidates: Candidates<'a>,
    ) -> Self {
        let seekers = Seekers {
            position: Vectors::from_parts(simd, lookers.position),
            radius: Floats::new(simd, lookers.radii),
            reach: Floats::new(simd, lookers.reaches),
            edge_share: sides.edge_share,
            own_slots: Ints::new(simd, [0, 1, 2, 3, 4, 5, 6, 7])
                + (first_slot as i32 + sides.slot_bias),
            candidates: candidates.of_one_length(),
            among: sides.among,
            seam: sides.seam,
        };
        Self { seekers, own: sides.own, first_slot }
    }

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

    /// From some places to others: the shortest way, if the index of the neighbours [wraps](crate::Wrap).
    #[inline(always)]
    pub fn offset_between(&self, from: Vectors<S>, to: Vectors<S>) -> Vectors<S> {
        self.seekers.among.shortest(to - from)
    }

    /// No lane's item or neighbour has a larger radius. It differs between backends, so use it only to skip
    /// work that would change nothing.
    #[inline(always)]
    pub fn max_radius(&self) -> f32 {
        let (simd, candidates) = (self.simd(), self.seekers.candidates);
        let own = load(simd, &self.mask().select(self.radius(), 0.0).to_array(), 0);
        let mut largest = S::f32s::splat(simd, own.reduce_max());
        // What follows the candidates is other items' radii or zeros, which can only raise the bound.
        for first in (0..candidates.slots().len()).step_by(SCREENED) {
            let radii = candidates.window(first).radii;
            for at in (0..SCREENED).step_by(native::width::<S>()) {
                let radius = native::load(simd, radii, at);
                largest = radius.simd_gt(largest).select(radius, largest);
            }
        }
        largest.reduce_max()
    }

    /// A sum of zero, to add neighbours' terms to.
    #[inline(always)]
    pub fn sum<T: Term<S>>(&self) -> LaneSum<S, T> {
        LaneSum::new(self.simd())
    }

    /// No choice yet, to offer neighbours to.
    #[inline(always)]
    pub fn best(&self) -> LaneBest<'a, S> {
        LaneBest::new(&self.seekers)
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
