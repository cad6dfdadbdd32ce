//! A partial sum in lanes of 64 bits, where one register holds eight.

use super::overflow::Exact;
use crate::fold::Sum;
use crate::lanes::floats::Floats;
use crate::lanes::level::Simd;
use crate::lanes::term::{Term, by_parts};
use clawfin_simd::{LANES, SimdBase, SimdMask, from_longs, i64x8, to_longs};

/// Steps count from here. Then a total that grows too large, or a term that did not convert, makes them negative.
const BIAS: i64 = 1 << 62;

pub(super) struct LongSum<S: Simd, T: Term<S>> {
    simd: S,
    steps: T::Each<i64x8<S>>,
}

impl<S: Simd, T: Term<S>> LongSum<S, T> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { simd, steps: by_parts!(T::each, |_| i64x8::splat(simd, BIAS)) }
    }

    /// Adds `term`, or else returns `false` and changes nothing.
    #[inline(always)]
    pub(super) fn try_add(&mut self, term: T) -> bool {
        let mut all_bits = i64x8::splat(self.simd, 0);
        let steps = by_parts!(T::each, |nth| {
            let steps = T::nth(self.steps, nth) + to_longs((term.part(nth) * (1.0 / Sum::STEP)).0);
            all_bits |= steps;
            steps
        });
        let fits = !all_bits.simd_lt(0).any_true();
        if fits {
            self.steps = steps;
        }
        fits
    }

    #[inline(always)]
    pub(super) fn value(&self) -> T {
        by_parts!(T::from_fn, |nth| Floats(from_longs(self.part(nth))) * Sum::STEP)
    }

    #[inline(always)]
    pub(super) fn exact(&self) -> T::Each<Exact> {
        by_parts!(T::each, |nth| Exact { whole: [0.0; LANES], steps: self.part(nth).to_array() })
    }

    #[inline(always)]
    fn part(&self, nth: usize) -> i64x8<S> {
        T::nth(self.steps, nth) - BIAS
    }
}
