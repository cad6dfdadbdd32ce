use clawfin_spatial::{Flaw, Index, MAX_COORDINATE, Search, Shape};
use std::ops::RangeInclusive;

/// Why a call was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A weight is NaN or out of its range.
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
    /// The index refused a query.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}

/// Lengths that are divided by.
pub(crate) const LENGTH: RangeInclusive<f32> = 1e-3..=MAX_COORDINATE;
pub(crate) const FACTOR: RangeInclusive<f32> = 0.0..=1e6;

pub(crate) fn weight(
    name: &'static str,
    value: f32,
    allowed: RangeInclusive<f32>,
) -> Result<f32, Error> {
    if allowed.contains(&value) { Ok(value) } else { Err(Error::Weight { name, value, allowed }) }
}

/// Checks an agent, and searches for the centres within `range` of it.
pub(crate) fn around(
    index: &Index,
    centre: [f32; 2],
    radius: f32,
    range: f32,
) -> Result<Search<'_>, Error> {
    Shape::circle(centre, radius).check()?;
    Ok(index.centred_in(Shape::circle(centre, range))?)
}
