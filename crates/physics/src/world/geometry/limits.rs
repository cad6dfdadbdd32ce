//! The shapes that a world takes.

use crate::Error;
use crate::world::settings::MAX_PLACE;
use clawfin_core::{BadValue, check, check_vector};
use clawfin_spatial::Shape;

/// The least and the greatest thickness of a body's part, from its middle to its nearest side.
pub(crate) const THICKNESS: std::ops::RangeInclusive<f32> = 1e-4..=1e6;

pub(crate) fn check_radius(radius: f32) -> Result<f32, BadValue> {
    check("radius", radius, THICKNESS)
}

pub(crate) fn check_shape(shape: &Shape) -> Result<(), Error> {
    shape.check()?;
    check_vector("shape.bounds().min", shape.bounds().min, MAX_PLACE)?;
    check_vector("shape.bounds().max", shape.bounds().max, MAX_PLACE)?;
    Ok(())
}
