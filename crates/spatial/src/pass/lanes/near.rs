//! The neighbours of eight agents, as a loop.
//!
//! It is an iterator and not a visitor, so the loop's body needs no attribute to be inlined. Rare cases, such as ties,
//! are inlined too and marked unlikely, as a call in the loop would push every vector out of its register.

use super::best::LaneBest;
use super::neighbour::Neighbour;
use super::others::Others;
use super::screen::{Conditions, SCREENED, Screen, spread};
use super::seekers::Seekers;
use crate::cone::Cone;
use crate::pass::packed::Window;
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Operand, Simd, Term, Vectors};
use clawfin_simd::{SimdBase, load, set_bits, unlikely};
use std::fmt;

/// Up to this many agents choose faster one after another than side by side.
const FEW_LANES: u32 = 3;

/// The neighbours of eight [`Agents`](crate::Agents). Narrow them down, and then loop over them with `for`.
///
/// Each condition is part of a cheap screen, so the loop's body runs only for items that may meet all of them in some
/// lane. They come in no promised order: add with a [`LaneSum`](clawfin_core::lanes::LaneSum), count in whole
/// numbers, and choose with a [`LaneBest`](crate::LaneBest).
#[derive(Clone, Copy)]
#[must_use]
pub struct Near<'a, S: Simd> {
    seekers: Seekers<'a, S>,
    conditions: Conditions<S>,
}

impl<'a, S: Simd> Near<'a, S> {
    #[inline(always)]
    pub(super) fn new(seekers: Seekers<'a, S>) -> Self {
        let conditions = Conditions {
            lanes: None,
            within: None,
            is_strict: false,
            core: None,
            least_core: 0.0,
            larger_than: None,
            smaller_than: None,
            cone: None,
        };
        Self { seekers, conditions }
    }

    /// Those of these lanes alone. The fewer they are, the faster it is.
    #[inline(always)]
    pub fn only(mut self, lanes: Mask<S>) -> Self {
        self.conditions.lanes = Some(match self.conditions.lanes {
            Some(before) => before & lanes,
            None => lanes,
        });
        self
    }

    /// Those at this [distance](Neighbour::distance) or less, in place of any range so far. It never finds more than the
    /// pass does, so give the pass the longest range that its kernel needs.
    #[inline(always)]
    pub fn within(mut self, range: impl Operand<S, Lanes = Floats<S>>) -> Self {
        self.conditions.within = Some(range.to_lanes(self.simd()));
        self.conditions.is_strict = false;
        self
    }

    /// Like [`within`](Self::within), without those at exactly that distance.
    #[inline(always)]
    pub fn nearer_than(mut self, range: impl Operand<S, Lanes = Floats<S>>) -> Self {
        self = self.within(range);
        self.conditions.is_strict = true;
        self
    }

    /// Leaves the part of each radius beyond `core` out of the distance. With 0, that is the gap between two edges. So
    /// that large neighbours are found, use a pass that looks for edges, such as
    /// [`neighbours_touching_by_slot`](crate::Index::neighbours_touching_by_slot).
    #[inline(always)]
    pub fn between_rims(mut self, core: impl Operand<S, Lanes = Floats<S>>) -> Self {
        let core = core.to_lanes(self.simd());
        let core = core.gt(0.0).select(core, 0.0);
        let of_lookers = self.seekers.reach.ge(0.0).select(core, f32::MAX).to_array();
        self.conditions.core = Some(core);
        self.conditions.least_core = load(self.simd(), &of_lookers, 0).reduce_min();
        self
    }

    /// Those whose radius is above this.
    #[inline(always)]
    pub fn larger_than(mut self, radius: impl Operand<S, Lanes = Floats<S>>) -> Self {
        let radius = radius.to_lanes(self.simd());
        self.conditions.larger_than = Some(match self.conditions.larger_than {
            Some(before) => radius.at_least(before),
            None => radius,
        });
        self
    }

    /// Those whose radius is below this.
    #[inline(always)]
    pub fn smaller_than(mut self, radius: impl Operand<S, Lanes = Floats<S>>) -> Self {
        let radius = radius.to_lanes(self.simd());
        self.conditions.smaller_than = Some(match self.conditions.smaller_than {
            Some(before) => radius.at_most(before),
            None => radius,
        });
        self
    }

    /// Those whose centre is in each lane's [cone](crate::Search::cone), in place of any cone so far. A lane whose angle is
    /// negative or NaN has none.
    #[inline(always)]
    pub fn in_cone(
        mut self,
        heading: impl Operand<S, Lanes = Vectors<S>>,
        angle: impl Operand<S, Lanes = Floats<S>>,
    ) -> Self {
        let simd = self.simd();
        self.conditions.cone = Some(Cone::in_lanes(heading.to_lanes(simd), angle.to_lanes(simd)));
        self
    }

    /// Those that pass a cheap `test` of your own, such as being on another team. It runs ahead of the loop, and
    /// without branches, so it is faster than a `continue` that the processor cannot predict.
    #[inline(always)]
    pub fn screen<F: Fn(&Neighbour<'a, S>) -> Mask<S>>(self, test: F) -> Screened<'a, S, F> {
        Screened { near: self.into_iter(), test }
    }

    /// Each lane's neighbour with the highest `score`. Where few lanes look among many neighbours, it is several times
    /// faster than [offering](LaneBest::offer) them in a loop.
    ///
    /// That is because it may put one agent in all the lanes, beside eight of its neighbours. It cannot do that to what a
    /// closure has captured, so a `score` that captures anything takes the plain loop. For speed, pass all that it needs
    /// as `own`, and mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn best<T: Term<S>>(
        self,
        own: T,
        score: impl Fn(T, Others<S>) -> Floats<S>,
    ) -> LaneBest<'a, S> {
        let (each, mut best) = (self.into_iter(), LaneBest::new(&self.seekers));
        let (screen, simd) = (each.screen, self.simd());
        let captures = size_of_val(&score) > 0;
        if captures || each.len <= SCREENED || screen.lanes().to_bits().count_ones() > FEW_LANES {
            for other in each {
                best.offer(&other, score(own, other.others));
            }
            return best;
        }
        let (candidates, count) = (self.seekers.candidates, each.len);
        let ([xs, ys, radii], slots) = (candidates.padded(), candidates.padded_slots());
        for lane in screen.lanes().lanes() {
            let (screen, own, mut parts) =
                (screen.for_one(lane), spread(own, lane), LaneBest::new(&self.seekers));
            let mut left =
                Ints::splat(simd, count as i32) - Ints::new(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
            let [xs, ys, radii] =
                [xs, ys, radii].map(|column| &column.as_chunks().0[..count.div_ceil(LANES)]);
            for (((&xs, &ys), &radii), slots) in
                xs.iter().zip(ys).zip(radii).zip(slots.as_chunks::<LANES>().0)
            {
                let slots = Ints::new(simd, slots.map(u32::cast_signed));
                let (mask, others) = screen.test(
                    Vectors::from_parts(simd, [xs, ys]),
                    Floats::new(simd, radii),
                    slots,
                );
                let scores = (mask & left.gt(0)).select(score(own, others), f32::NAN);
                parts.offer_each(scores, slots, others.position);
                left -= LANES as i32;
            }
            best.adopt(lane, &parts);
        }
        best
    }

    /// How many each lane has.
    #[inline(always)]
    pub fn count(self) -> Ints<S> {
        let mut count = Ints::splat(self.simd(), 0);
        for neighbour in self {
            count += neighbour.mask().select::<Ints<S>>(1, 0);
        }
        count
    }

    #[inline(always)]
    fn simd(&self) -> S {
        self.seekers.radius.simd()
    }
}

impl<'a, S: Simd> IntoIterator for Near<'a, S> {
    type Item = Neighbour<'a, S>;
    type IntoIter = NearIter<'a, S>;

    #[inline(always)]
    fn into_iter(self) -> NearIter<'a, S> {
        let screen = Screen::new(self.seekers, self.conditions);
        NearIter { screen, len: screen.len(), window: screen.window(0), next: 0, survivors: 0 }
    }
}

/// The loop over [`Near`].
#[derive(Clone)]
pub struct NearIter<'a, S: Simd> {
    screen: Screen<'a, S>,
    len: usize,
    /// The candidates that were last screened.
    window: Window<'a>,
    /// The first of those to screen next.
    next: usize,
    /// A bit for each of those last screened that is still to come.
    survivors: u64,
}

impl<S: Simd> NearIter<'_, S> {
    /// Screens more candidates, unless there are none.
    #[inline(always)]
    fn screen_more(&mut self) -> Option<()> {
        // This keeps the registers for the loop's body.
        unlikely();
        if self.next >= self.len {
            return None;
        }
        self.window = self.screen.window(self.next);
        self.survivors = self.screen.survivors(self.window, SCREENED.min(self.len - self.next));
        self.next += SCREENED;
        Some(())
    }

    /// Takes the next of the survivors, of which there are some.
    #[inline(always)]
    fn take_survivor(&mut self) -> usize {
        let offset = self.survivors.trailing_zeros() as usize;
        self.survivors &= self.survivors.wrapping_sub(1);
        offset
    }
}

impl<'a, S: Simd> Iterator for NearIter<'a, S> {
    type Item = Neighbour<'a, S>;

    #[inline(always)]
    fn next(&mut self) -> Option<Neighbour<'a, S>> {
        while self.survivors == 0 {
            self.screen_more()?;
        }
        let offset = self.take_survivor();
        Some(self.screen.neighbour(self.window, offset))
    }
}

/// The loop over [`Near::screen`].
#[must_use]
pub struct Screened<'a, S: Simd, F> {
    near: NearIter<'a, S>,
    test: F,
}

impl<'a, S: Simd, F: Fn(&Neighbour<'a, S>) -> Mask<S>> Iterator for Screened<'a, S, F> {
    type Item = Neighbour<'a, S>;

    #[inline(always)]
    fn next(&mut self) -> Option<Neighbour<'a, S>> {
        let near = &mut self.near;
        while near.survivors == 0 {
            near.screen_more()?;
            for offset in set_bits(std::mem::take(&mut near.survivors)) {
                let neighbour = near.screen.neighbour(near.window, offset);
                let passes = (neighbour.mask & (self.test)(&neighbour)).any();
                near.survivors |= u64::from(passes) << offset;
            }
        }
        let offset = near.take_survivor();
        let neighbour = near.screen.neighbour(near.window, offset);
        // An array of the masks would keep all of this loop's state out of registers, so it tests again.
        Some(neighbour.only((self.test)(&neighbour)))
    }
}

impl<S: Simd> fmt::Debug for Near<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(*self).finish()
    }
}
