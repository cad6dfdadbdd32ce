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
use clawfin_simd::{Bytes, LANES, SimdFloat, unlikely};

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
    simd: S,
    /// The fields of a [`Part`] for each number of a term. In an array they would not stay in registers.
    steps: T,
    rough: T,
    whole: T,
    /// How many more terms the rough sums have room for.
    room: u32,
    /// Whether a term has been outside ±2. It stays set, so that the processor can predict it.
    has_whole_parts: bool,
    overflow: Option<Overflow>,
}

#[derive(Clone, Copy)]
struct Part<S: Simd> {
    steps: Ints<S>,
    rough: Floats<S>,
    whole: Floats<S>,
}

/// Plain sums for each number of a term.
type Overflow = Box<[[Sum; LANES]]>;

/// The term whose `nth` number is this.
macro_rules! each {
    (|$nth:pat_param| $number:expr) => {
        T::from_fn(0, &mut {
            #[inline(always)]
            |$nth| $number
        })
    };
}

impl<S: Simd, T: Term<S>> LaneSum<S, T> {
    /// Zero.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = each!(|_| Floats::splat(simd, 0.0));
        let (steps, rough, whole) = (zero, zero, zero);
        Self { simd, steps, rough, whole, room: MAX_TERMS, has_whole_parts: false, overflow: None }
    }

    /// Adds `term` in these `lanes`. In the others it may be anything.
    #[inline(always)]
    pub fn add(&mut self, lanes: Mask<S>, term: impl Operand<S, Lanes = T>) {
        let term = term.to_lanes(self.simd);
        let mut all_bits = Ints::splat(self.simd, 0);
        let mut term = each!(|nth| {
            let number = lanes.select(term.part(nth), 0.0);
            all_bits |= Ints(number.0.bitcast());
            number
        });
        if self.room == 0 {
            return self.add_slowly(term);
        }
        self.room -= 1;
        // The second highest bit of a float is set unless it is within ±2.
        if self.has_whole_parts || (all_bits + all_bits).lt(0).any() {
            unlikely();
            self.has_whole_parts = true;
            let mut fits = Mask::splat(self.simd, true);
            let whole = each!(|nth| {
                fits &= (self.whole.part(nth) + term.part(nth)).abs().lt(MAX_WHOLE);
                Floats(term.part(nth).0.trunc())
            });
            if !fits.all() {
                return self.add_slowly(term);
            }
            self.whole = each!(|nth| self.whole.part(nth) + whole.part(nth));
            term = each!(|nth| term.part(nth) - whole.part(nth));
        }
        self.steps = each!(|nth| {
            let steps = Ints((term.part(nth) * (1.0 / Sum::STEP)).0.to_int());
            Floats((self.part(nth).steps + steps).0.bitcast())
        });
        self.rough = each!(|nth| self.rough.part(nth) + term.part(nth));
    }

    /// Moves all so far to the plain sums, with one more term.
    #[inline(always)]
    fn add_slowly(&mut self, term: T) {
        let overflow = spill(self.overflow.take(), [self.steps, self.rough, self.whole], term);
        let zero = each!(|_| Floats::splat(self.simd, 0.0));
        (self.steps, self.rough, self.whole) = (zero, zero, zero);
        (self.room, self.overflow) = (MAX_TERMS, Some(overflow));
    }

    /// The total.
    #[inline(always)]
    pub fn value(&self) -> T {
        match &self.overflow {
            None if !self.has_whole_parts => each!(|nth| self.part(nth).small_value()),
            None => each!(|nth| Floats::new(self.simd, self.part(nth).exact().values())),
            Some(sums) => {
                each!(|nth| Floats::new(self.simd, self.part(nth).exact().values_with(&sums[nth])))
            }
        }
    }

    #[inline(always)]
    fn part(&self, nth: usize) -> Part<S> {
        Part::of([self.steps, self.rough, self.whole], nth)
    }
}

impl<S: Simd> Part<S> {
    #[inline(always)]
    fn of<T: Term<S>>([steps, rough, whole]: [T; 3], nth: usize) -> Self {
        Self {
            steps: Ints(steps.part(nth).0.bitcast()),
            rough: rough.part(nth),
            whole: whole.part(nth),
        }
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

/// It takes all by value, in one call, as anything that outlived a call would be kept out of registers.
#[cold]
#[inline(never)]
fn spill<S: Simd, T: Term<S>>(overflow: Option<Overflow>, parts: [T; 3], term: T) -> Overflow {
    let mut overflow = overflow.unwrap_or_else(|| vec![Default::default(); T::PARTS].into());
    for (nth, sums) in overflow.iter_mut().enumerate() {
        let (part, terms) = (Part::of(parts, nth), term.part(nth));
        let exact = terms.simd().enter(
            #[inline(always)]
            || part.exact(),
        );
        for (lane, (sum, term)) in sums.iter_mut().zip(terms.to_array()).enumerate() {
            *sum = *sum + exact.sum(lane);
            *sum += term;
        }
    }
    overflow
}

impl<S: Simd, T: Term<S> + std::fmt::Debug> std::fmt::Debug for LaneSum<S, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LaneSum").field(&self.value()).finish()
    }
}

/// What a [`LaneSum`] adds: [`Floats`], [`Vectors`], or a pair of terms.
pub trait Term<S: Simd>: Copy {
    /// How many numbers it has.
    const PARTS: usize;

    /// One of them.
    fn part(self, nth: usize) -> Floats<S>;

    /// The term whose numbers are `number(first)`, `number(first + 1)`, and so on.
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self;
}

impl<S: Simd> Term<S> for Floats<S> {
    const PARTS: usize = 1;

    #[inline(always)]
    fn part(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        number(first)
    }
}

impl<S: Simd> Term<S> for Vectors<S> {
    const PARTS: usize = 2;

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth == 0 { self.x } else { self.y }
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        Self::new(number(first), number(first + 1))
    }
}

impl<S: Simd, A: Term<S>, B: Term<S>> Term<S> for (A, B) {
    const PARTS: usize = A::PARTS + B::PARTS;

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth < A::PARTS { self.0.part(nth) } else { self.1.part(nth - A::PARTS) }
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        (A::from_fn(first, number), B::from_fn(first + A::PARTS, number))
    }
}
