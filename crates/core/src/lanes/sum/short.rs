//! A partial sum in lanes of 32 bits.
//!
//! The fractions are added twice: as integers, which are exact but wrap, and as floats, which are rough but show how
//! often they wrapped. Whole parts are added apart, and only once a term has one to speak of.

use super::overflow::Exact;
use crate::fold::Sum;
use crate::lanes::floats::Floats;
use crate::lanes::ints::Ints;
use crate::lanes::level::Simd;
use crate::lanes::mask::Mask;
use crate::lanes::term::{Term, by_parts};
use clawfin_simd::{Bytes, LANES, SimdFloat, unlikely};

/// The integers wrap at this, which is 2³² steps.
const WRAP: f32 = 4.0;
/// After more terms than this, the rough sum could be out by half a wrap.
const MAX_TERMS: u32 = 2048;
/// Whole parts are added exactly below this.
const MAX_WHOLE: f32 = (1 << 22) as f32;

pub(super) struct ShortSum<S: Simd, T: Term<S>> {
    simd: S,
    parts: T::Each<Part<S>>,
    /// How many more terms the rough sums have room for.
    room: u32,
    /// Whether a term has been outside ±2. It stays set, so that the processor can predict it.
    has_whole_parts: bool,
}

impl<S: Simd, T: Term<S>> ShortSum<S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        let zero = Floats::splat(simd, 0.0);
        let parts =
            by_parts!(T::each, |_| Part { steps: Ints::splat(simd, 0), rough: zero, whole: zero });
        Self { simd, parts, room: MAX_TERMS, has_whole_parts: false }
    }

    /// Adds `term`, or else returns `false` and keeps its total.
    #[inline(always)]
    pub(super) fn try_add(&mut self, mut term: T) -> bool {
        if self.room == 0 {
            return false;
        }
        self.room -= 1;
        let mut all_bits = Ints::splat(self.simd, 0);
        by_parts!(T::each, |nth| all_bits |= Ints(term.part(nth).0.bitcast()));
        // The second highest bit of a float is set unless it is within ±2.
        if self.has_whole_parts || (all_bits + all_bits).lt(0).any() {
            unlikely();
            self.has_whole_parts = true;
            let mut fits = Mask::splat(self.simd, true);
            let whole = by_parts!(T::from_fn, |nth| {
                fits &= (self.part(nth).whole + term.part(nth)).abs().lt(MAX_WHOLE);
                Floats(term.part(nth).0.trunc())
            });
            if !fits.all() {
                return false;
            }
            self.parts = by_parts!(T::each, |nth| Part {
                whole: self.part(nth).whole + whole.part(nth),
                ..self.part(nth)
            });
            term = by_parts!(T::from_fn, |nth| term.part(nth) - whole.part(nth));
        }
        self.parts = by_parts!(T::each, |nth| self.part(nth).plus(term.part(nth)));
        true
    }

    #[inline(always)]
    pub(super) fn value(&self) -> T {
        if self.has_whole_parts {
            by_parts!(T::from_fn, |nth| self.part(nth).value())
        } else {
            by_parts!(T::from_fn, |nth| self.part(nth).small_value())
        }
    }

    #[inline(always)]
    pub(super) fn exact(&self) -> T::Each<Exact> {
        by_parts!(T::each, |nth| {
            let part = self.part(nth);
            Exact {
                whole: (part.whole + part.wrapped()).to_array(),
                steps: part.steps.to_array().map(i64::from),
            }
        })
    }

    #[inline(always)]
    fn part(&self, nth: usize) -> Part<S> {
        T::nth(self.parts, nth)
    }
}

/// The sum of one number of the terms.
#[derive(Clone, Copy)]
struct Part<S: Simd> {
    steps: Ints<S>,
    rough: Floats<S>,
    whole: Floats<S>,
}

impl<S: Simd> Part<S> {
    /// `term` is within ±2.
    #[inline(always)]
    fn plus(self, term: Floats<S>) -> Self {
        let steps = Ints((term * (1.0 / Sum::STEP)).0.to_int());
        Self { steps: self.steps + steps, rough: self.rough + term, ..self }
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
    fn value(self) -> Floats<S> {
        let (wholes, mut values) = ((self.whole + self.wrapped()).to_array(), [0.0; LANES]);
        for ((value, whole), steps) in values.iter_mut().zip(wholes).zip(self.steps.to_array()) {
            *value = (f64::from(whole / Sum::STEP) + f64::from(steps)) as f32 * Sum::STEP;
        }
        Floats::new(self.whole.simd(), values)
    }
}
