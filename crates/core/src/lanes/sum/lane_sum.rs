//! The public sum, which picks a partial one for the processor.

use super::long::LongSum;
use super::overflow::{self, Exact, Sums};
use super::short::ShortSum;
use crate::lanes::floats::Floats;
use crate::lanes::level::Simd;
use crate::lanes::mask::Mask;
use crate::lanes::operand::Operand;
use crate::lanes::term::{Term, by_parts};
use clawfin_simd::{has_longs, unlikely};

/// A sum in each lane that does not depend on the order of its terms. It has the same bits as a [`Sum`](crate::Sum) of them,
/// whatever their size. Without AVX-512, it is fastest for terms within ±2.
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
pub struct LaneSum<S: Simd, T: Term<S>> {
    simd: S,
    /// Only one of these two is used, and the compiler knows which.
    long: LongSum<S, T>,
    short: ShortSum<S, T>,
    overflow: Option<Sums<S, T>>,
}

impl<S: Simd, T: Term<S>> LaneSum<S, T> {
    /// Zero.
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { simd, long: LongSum::new(simd), short: ShortSum::new(simd), overflow: None }
    }

    /// Adds `term` in these `lanes`. In the others it may be anything.
    #[inline(always)]
    pub fn add(&mut self, lanes: Mask<S>, term: impl Operand<S, Lanes = T>) {
        let term = term.to_lanes(self.simd);
        let term = by_parts!(T::from_fn, |nth| lanes.select(term.part(nth), 0.0));
        let fits = if const { has_longs::<S>() } {
            self.long.try_add(term)
        } else {
            self.short.try_add(term)
        };
        if !fits {
            unlikely();
            let term = by_parts!(T::each, |nth| term.part(nth).to_array());
            self.overflow = Some(overflow::add::<S, T>(self.overflow, self.exact(), term));
            (self.long, self.short) = (LongSum::new(self.simd), ShortSum::new(self.simd));
        }
    }

    /// The total.
    #[inline(always)]
    pub fn value(&self) -> T {
        match self.overflow {
            None if const { has_longs::<S>() } => self.long.value(),
            None => self.short.value(),
            Some(sums) => {
                let values = overflow::values::<S, T>(sums, self.exact());
                by_parts!(T::from_fn, |nth| Floats::new(self.simd, T::nth(values, nth)))
            }
        }
    }

    #[inline(always)]
    fn exact(&self) -> T::Each<Exact> {
        if const { has_longs::<S>() } { self.long.exact() } else { self.short.exact() }
    }
}

impl<S: Simd, T: Term<S> + std::fmt::Debug> std::fmt::Debug for LaneSum<S, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LaneSum").field(&self.value()).finish()
    }
}
