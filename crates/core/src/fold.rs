//! Sums and choices that do not depend on the order of their terms.
//!
//! Backends visit neighbours in different orders, and float addition is not associative. A pass
//! that adds with [`Sum`] and chooses with [`Best`] gives the same bits on all of them.

use std::ops::{Add, AddAssign};

/// A sum of floats in fixed point: the same whatever the order of its terms.
///
/// Each term is cut toward zero to a multiple of [`Sum::STEP`], about 1e-9, and then added exactly,
/// however large it is. As with floats, an infinite term makes the total infinite, and NaN or
/// infinities of both signs make it NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sum {
    /// The terms below [`HUGE`], in units of [`Sum::STEP`].
    steps: i128,
    /// The other finite terms, in units of [`HUGE_STEP`].
    huge: i128,
    /// Whether a term was +∞, and whether one was −∞. NaN counts as both.
    infinite: [bool; 2],
}

/// A term below this has few enough steps for an `i64`.
const USUAL: f32 = (1_u64 << 33) as f32;
const HUGE: f32 = (1_u64 << 63) as f32;
/// Every `f32` from [`HUGE`] up is a multiple of this.
const HUGE_STEP: f32 = (1_u64 << 40) as f32;

impl Sum {
    /// The resolution of a term: 2⁻³⁰.
    pub const STEP: f32 = 1.0 / (1 << 30) as f32;

    pub(crate) fn of_steps(steps: i64) -> Self {
        Self { steps: steps.into(), ..Self::default() }
    }

    /// Adds up vectors, or any `N` things at once, part by part.
    ///
    /// ```
    /// # use clawfin_core::Sum;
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
        match (i64::try_from(self.steps), self.huge, self.infinite) {
            // This conversion is a single instruction.
            (Ok(steps), 0, [false, false]) => steps as f32 * Self::STEP,
            _ => Self::unusual_value(self.steps, self.huge, self.infinite),
        }
    }

    #[cold]
    fn unusual_value(steps: i128, huge: i128, infinite: [bool; 2]) -> f32 {
        match infinite {
            [true, true] => f32::NAN,
            [true, false] => f32::INFINITY,
            [false, true] => f32::NEG_INFINITY,
            _ if huge == 0 => steps as f32 * Self::STEP,
            _ => (huge as f64 * f64::from(HUGE_STEP) + steps as f64 * f64::from(Self::STEP)) as f32,
        }
    }

    #[cold]
    fn unusual_term(term: f32) -> Self {
        let zero = Self::default();
        if term.abs() < HUGE {
            Self { steps: (term / Self::STEP) as i128, ..zero }
        } else if term.is_finite() {
            Self { huge: (term / HUGE_STEP) as i128, ..zero }
        } else {
            Self { infinite: [term != f32::NEG_INFINITY, term != f32::INFINITY], ..zero }
        }
    }
}

impl AddAssign<f32> for Sum {
    #[inline]
    fn add_assign(&mut self, term: f32) {
        if term.abs() < USUAL {
            self.steps = self.steps.wrapping_add(i128::from((term / Self::STEP) as i64));
        } else {
            *self = *self + Self::unusual_term(term);
        }
    }
}

impl Add for Sum {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            steps: self.steps.wrapping_add(other.steps),
            huge: self.huge.wrapping_add(other.huge),
            infinite: [0, 1].map(|sign| self.infinite[sign] | other.infinite[sign]),
        }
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
