//! Sums and choices that do not depend on the order of their terms.
//!
//! Backends visit neighbours in different orders, and float addition is not associative. A pass
//! that adds with [`Sum`] and chooses with [`Best`] gives the same bits on all of them.

use std::ops::{Add, AddAssign};

/// A sum of floats in fixed point: the same whatever the order of its terms.
///
/// Each term is cut toward zero to a multiple of [`Sum::STEP`], about 1e-9. A term beyond ±2³³
/// (8.6e9), infinity included, counts as that limit, and NaN counts as 0. The sum itself is 128
/// bits wide and cannot overflow in practice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sum(i128);

impl Sum {
    /// The resolution of a term: 2⁻³⁰.
    pub const STEP: f32 = clawfin_internal::lane_sum::STEP;

    /// Adds up vectors, or any `N` things at once, part by part.
    ///
    /// ```
    /// # use clawfin_spatial::Sum;
    /// assert_eq!(Sum::of([[1e9, 1.0], [0.25, 2.0], [-1e9, 3.0]]), [0.25, 6.0]);
    /// ```
    #[inline]
    pub fn of<const N: usize>(terms: impl IntoIterator<Item = impl Into<[f32; N]>>) -> [f32; N] {
        let mut sums = [Self::default(); N];
        for term in terms {
            sums.iter_mut().zip(term.into()).for_each(|(sum, part)| *sum += part);
        }
        sums.map(Self::value)
    }

    /// The total.
    #[inline]
    pub fn value(self) -> f32 {
        // Both conversions round alike; the narrow one is a single instruction.
        i64::try_from(self.0).map_or_else(|_| self.0 as f32, |steps| steps as f32) * Self::STEP
    }
}

impl AddAssign<f32> for Sum {
    #[inline]
    fn add_assign(&mut self, term: f32) {
        self.0 = self.0.wrapping_add(steps(term));
    }
}

/// The cast saturates, and turns NaN into 0.
#[inline]
fn steps(term: f32) -> i128 {
    i128::from((term / Sum::STEP) as i64)
}

impl Add for Sum {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }
}

/// The best of some options: the highest score, and among equals the lowest key.
///
/// An option that scores NaN is never chosen. One that scores minus infinity can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best<T = ()>(Option<(f32, u64, T)>);

impl<T> Default for Best<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Best<T> {
    /// Considers one option, which carries a `value` of yours.
    #[inline]
    pub fn offer(&mut self, score: f32, key: u64, value: T) {
        let wins = match self.0 {
            Some((best, best_key, _)) => score > best || (score == best && key < best_key),
            None => !score.is_nan(),
        };
        if wins {
            self.0 = Some((score, key, value));
        }
    }

    /// The better of two, for joining the shares of a parallel fold.
    #[inline]
    #[must_use]
    pub fn merge(mut self, other: Self) -> Self {
        if let Some((score, key, value)) = other.0 {
            self.offer(score, key, value);
        }
        self
    }

    /// The winner's score.
    #[inline]
    pub fn score(&self) -> Option<f32> {
        self.0.as_ref().map(|best| best.0)
    }

    /// The winner's key.
    #[inline]
    pub fn key(&self) -> Option<u64> {
        self.0.as_ref().map(|best| best.1)
    }

    /// The winner's value.
    #[inline]
    pub fn into_value(self) -> Option<T> {
        self.0.map(|best| best.2)
    }
}
