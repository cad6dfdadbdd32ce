//! A [`Sum`] in each lane.
//!
//! Lanes of 64-bit integers would halve the speed. So the fractions are added twice: as 32-bit integers, which are
//! exact but wrap, and as floats, which are rough but show how often they wrapped. Whole parts are added apart, and
//! only once a term has one to speak of. What outgrows all that goes into plain sums.

use super::floats::Floats;
use super::ints::Ints;
use super::level::Simd;
use super::mask::Mask;
use super::operand::Operand;
use super::vectors::Vectors;
use crate::fold::Sum;
use clawfin_simd::{Bytes, LANES, SimdFloat, SimdMask, unlikely};
use std::marker::PhantomData;

const MAX_PARTS: usize = 8;
/// The integers wrap at this, which is 2³² steps.
const WRAP: f32 = 4.0;
/// After more terms than this, the rough sum could be out by half a wrap.
const MAX_TERMS: u32 = 2048;
/// Whole parts are added exactly below this.
const MAX_WHOLE: f32 = (1 << 22) as f32;

/// A sum in each lane that does not depend on the order of its terms. It has the same bits as a [`Sum`] of them,
/// whatever their size, and is fastest for terms within ±2.
///
/// ```
/// use clawfin_core::lanes::{Floats, LaneSum, dispatch};
///
/// let totals = dispatch!(simd => {
///     let limits = Floats::load(simd, &[0.0, 1e10]);
///     let mut sum = LaneSum::new(simd);
///     for term in [1e9, 0.25, -1e9] {
///         sum.add(limits.gt(term), term);
///     }
///     sum.value().to_array()
/// });
/// assert_eq!(totals[..2], [-1e9, 0.25]);
/// ```
pub struct LaneSum<S: Simd, T> {
    parts: [Part<S>; MAX_PARTS],
    /// How many more terms the rough sums have room for.
    room: u32,
    /// Whether a term has been outside ±2. It stays set, so that the processor can predict it.
    has_whole_parts: bool,
    overflow: Option<Box<Overflow>>,
    term: PhantomData<T>,
}

#[derive(Clone, Copy)]
struct Part<S: Simd> {
    steps: Ints<S>,
    rough: Floats<S>,
    whole: Floats<S>,
}

type Overflow = [[Sum; LANES]; MAX_PARTS];

impl<S: Simd, T: Term<S>> LaneSum<S, T> {
    /// Zero.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        const { assert!(T::PARTS <= MAX_PARTS, "a term has at most eight numbers") };
        let parts = [Part::zero(simd); MAX_PARTS];
        Self { parts, room: MAX_TERMS, has_whole_parts: false, overflow: None, term: PhantomData }
    }

    /// Adds `term` in these `lanes`. In the others it may be anything.
    #[inline(always)]
    pub fn add(&mut self, lanes: Mask<S>, term: impl Operand<S, Lanes = T>) {
        let term = term.to_lanes(lanes.simd());
        let mut terms = [Floats::splat(lanes.simd(), 0.0); MAX_PARTS];
        let mut all_bits = Ints::splat(lanes.simd(), 0);
        for (nth, part) in terms.iter_mut().enumerate().take(T::PARTS) {
            let bits = Ints(term.part(nth).0.bitcast()) & Ints(lanes.0.to_vector());
            *part = Floats(bits.0.bitcast());
            all_bits |= bits;
        }
        if self.room == 0 {
            return self.add_slowly(terms);
        }
        self.room -= 1;
        // The second highest bit of a float is set unless it is within ±2.
        if self.has_whole_parts || (all_bits + all_bits).lt(0).any() {
            unlikely();
            self.has_whole_parts = true;
            let mut fits = Mask::splat(lanes.simd(), true);
            for (part, term) in self.parts.iter().zip(terms).take(T::PARTS) {
                fits &= (part.whole + term).abs().lt(MAX_WHOLE);
            }
            if !fits.all() {
                return self.add_slowly(terms);
            }
            for (part, term) in self.parts.iter_mut().zip(&mut terms).take(T::PARTS) {
                let whole = Floats(term.0.trunc());
                part.whole += whole;
                *term -= whole;
            }
        }
        for (part, term) in self.parts.iter_mut().zip(terms).take(T::PARTS) {
            part.steps += Ints((term * (1.0 / Sum::STEP)).0.to_int());
            part.rough += term;
        }
    }

    /// Moves all so far to the plain sums, with one more term.
    #[inline(always)]
    fn add_slowly(&mut self, terms: [Floats<S>; MAX_PARTS]) {
        for (nth, (part, term)) in self.parts.iter_mut().zip(terms).enumerate().take(T::PARTS) {
            let overflow = self.overflow.take();
            self.overflow = Some(spill(overflow, nth, part.exact(), term.to_array()));
            *part = Part::zero(term.simd());
        }
        self.room = MAX_TERMS;
    }

    /// The total.
    #[inline(always)]
    pub fn value(&self) -> T {
        let simd = self.parts[0].rough.simd();
        let mut totals = [Floats::splat(simd, 0.0); MAX_PARTS];
        for (nth, (total, part)) in totals.iter_mut().zip(&self.parts).enumerate().take(T::PARTS) {
            *total = match &self.overflow {
                None if !self.has_whole_parts => part.small_value(),
                None => Floats::new(simd, part.exact().values()),
                Some(overflow) => Floats::new(simd, part.exact().values_with(&overflow[nth])),
            };
        }
        T::from_parts(&totals)
    }
}

impl<S: Simd> Part<S> {
    #[inline(always)]
    fn zero(simd: S) -> Self {
        let zero = Floats::splat(simd, 0.0);
        Self { steps: Ints::splat(simd, 0), rough: zero, whole: zero }
    }

    /// What the steps have lost by wrapping.
    #[inline(always)]
    fn wrapped(self) -> Floats<S> {
        let wraps = self.rough * (1.0 / WRAP) - self.steps.to_floats() * (Sum::STEP / WRAP);
        wraps.round_ties_even() * WRAP
    }

    /// The total, if there is no whole part. Each half of it fits a float, so only their sum rounds.
    #[inline(always)]
    fn small_value(self) -> Floats<S> {
        const LOW: i32 = (1 << 20) - 1;
        let [high, low] = [self.steps & !LOW, self.steps & LOW];
        (self.wrapped() + high.to_floats() * Sum::STEP) + low.to_floats() * Sum::STEP
    }

    #[inline(always)]
    fn exact(self) -> Exact {
        Exact { whole: (self.whole + self.wrapped()).to_array(), steps: self.steps.to_array() }
    }
}

/// Each lane is `whole + steps × Sum::STEP`.
#[derive(Clone, Copy)]
struct Exact {
    whole: [f32; LANES],
    steps: [i32; LANES],
}

impl Exact {
    #[inline(always)]
    fn values(self) -> [f32; LANES] {
        let mut values = [0.0; LANES];
        for ((value, whole), steps) in values.iter_mut().zip(self.whole).zip(self.steps) {
            *value = (f64::from(whole / Sum::STEP) + f64::from(steps)) as f32 * Sum::STEP;
        }
        values
    }

    #[cold]
    #[inline(never)]
    fn values_with(self, sums: &[Sum; LANES]) -> [f32; LANES] {
        std::array::from_fn(|lane| (sums[lane] + self.sum(lane)).value())
    }

    fn sum(&self, lane: usize) -> Sum {
        let mut sum = Sum::of_steps(self.steps[lane]);
        sum += self.whole[lane];
        sum
    }
}

/// It takes and returns the box, as a reference would keep the whole sum out of registers.
#[cold]
#[inline(never)]
fn spill(
    overflow: Option<Box<Overflow>>,
    nth: usize,
    part: Exact,
    terms: [f32; LANES],
) -> Box<Overflow> {
    let mut overflow = overflow.unwrap_or_default();
    for (lane, sum) in overflow[nth].iter_mut().enumerate() {
        *sum = *sum + part.sum(lane);
        *sum += terms[lane];
    }
    overflow
}

impl<S: Simd, T: Term<S> + std::fmt::Debug> std::fmt::Debug for LaneSum<S, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LaneSum").field(&self.value()).finish()
    }
}

/// What a [`LaneSum`] adds: [`Floats`], [`Vectors`], or a pair of terms, with up to eight numbers in all.
pub trait Term<S: Simd>: Copy {
    /// How many numbers it has.
    const PARTS: usize;

    /// One of them.
    fn part(self, nth: usize) -> Floats<S>;

    /// From its numbers, which come first in `parts`.
    fn from_parts(parts: &[Floats<S>]) -> Self;
}

impl<S: Simd> Term<S> for Floats<S> {
    const PARTS: usize = 1;

    #[inline(always)]
    fn part(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn from_parts(parts: &[Self]) -> Self {
        parts[0]
    }
}

impl<S: Simd> Term<S> for Vectors<S> {
    const PARTS: usize = 2;

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth == 0 { self.x } else { self.y }
    }

    #[inline(always)]
    fn from_parts(parts: &[Floats<S>]) -> Self {
        Self::new(parts[0], parts[1])
    }
}

impl<S: Simd, A: Term<S>, B: Term<S>> Term<S> for (A, B) {
    const PARTS: usize = A::PARTS + B::PARTS;

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth < A::PARTS { self.0.part(nth) } else { self.1.part(nth - A::PARTS) }
    }

    #[inline(always)]
    fn from_parts(parts: &[Floats<S>]) -> Self {
        (A::from_parts(parts), B::from_parts(&parts[A::PARTS..]))
    }
}
