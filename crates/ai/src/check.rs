//! Checks weights and agents where they enter.

use crate::Error;
use clawfin_spatial::{Index, MAX_COORDINATE, Search, Shape};
use std::ops::RangeInclusive;

/// Lengths that are divided by.
pub(crate) const LENGTH: RangeInclusive<f32> = 1e-3..=MAX_COORDINATE;
pub(crate) const FACTOR: RangeInclusive<f32> = 0.0..=1e6;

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
