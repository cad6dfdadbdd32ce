use clawfin_spatial::Flaw;
use std::ops::RangeInclusive;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A weight or a length is NaN or out of its range.
    #[error("`{name}` is {value:?}, but must be from {:?} to {:?}", allowed.start(), allowed.end())]
    #[non_exhaustive]
    Weight {
        /// The argument's name.
        name: &'static str,
        /// What it was given.
        value: f32,
        /// What it may be.
        allowed: RangeInclusive<f32>,
    },
    /// An agent's position or radius is impossible.
    #[error(transparent)]
    Agent(#[from] Flaw),
    /// An assignment would have to weigh too many pairs.
    #[error("{0} agents and {1} targets are too many to assign: their product may be 16,777,216")]
    TooMany(usize, usize),
    /// The index refused a query.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}
