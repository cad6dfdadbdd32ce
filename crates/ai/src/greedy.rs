//! Choice by a weighted sum, which can say why.

use crate::Error;
use clawfin_core::check;
use clawfin_spatial::Best;

/// Scores each option as a weighted sum of `N` measures of yours, and picks the best.
///
/// ```
/// // Near and weak: measures are distance and health.
/// let greedy = clawfin_ai::Greedy::new([-1.0, -0.5])?;
/// let choice = greedy.choose([(7, [10.0, 100.0]), (9, [30.0, 20.0])]).unwrap();
/// assert_eq!((choice.key, choice.score, choice.terms), (9, -40.0, [-30.0, -10.0]));
/// # Ok::<(), clawfin_ai::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Greedy<const N: usize> {
    weights: [f32; N],
}

/// An option, and how it scored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice<const N: usize> {
    /// The option's key.
    pub key: u64,
    /// The sum of the terms, in their order.
    pub score: f32,
    /// Each measure times its weight.
    pub terms: [f32; N],
}

impl<const N: usize> Greedy<N> {
    /// One weight for each measure: positive for more of it, negative for less.
    pub fn new(weights: [f32; N]) -> Result<Self, Error> {
        weights.iter().try_for_each(|&one| check("weights", one, -1e9..=1e9).map(drop))?;
        Ok(Self { weights })
    }

    /// How one option scores.
    #[inline]
    pub fn score(&self, key: u64, measures: [f32; N]) -> Choice<N> {
        let terms: [f32; N] = std::array::from_fn(|nth| self.weights[nth] * measures[nth]);
        Choice { key, score: terms.iter().fold(0.0, |sum, term| sum + term), terms }
    }

    /// The best of some keys with their measures, in any order. Among equals it is the lowest key, and
    /// it is never one that scores NaN.
    #[inline]
    pub fn choose(&self, options: impl IntoIterator<Item = (u64, [f32; N])>) -> Option<Choice<N>> {
        let mut best = Best::default();
        for choice in options.into_iter().map(|(key, measures)| self.score(key, measures)) {
            best.offer(choice.score, choice.key, choice);
        }
        best.into_value()
    }
}
