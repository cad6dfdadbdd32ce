//! Portable arithmetic on glam's vectors.

use clawfin_core::math;
use glam::Vec2;

/// The cosine and sine of `angle`, to [rotate](Vec2::rotate) by. glam's own would differ between targets.
#[inline]
pub(crate) fn rotation(angle: f32) -> Vec2 {
    math::unit_vector(angle).into()
}

/// `vector`, within ±`limit` along each axis.
#[inline(always)]
pub(crate) fn clamp_vector(vector: Vec2, limit: f32) -> Vec2 {
    vector.map(|part| math::clamp(part, -limit, limit))
}

/// A few units in the last place of a point's coordinates.
#[inline]
pub(crate) fn rounding(at: Vec2) -> f32 {
    (at.x.abs() + at.y.abs()) * (2.0 * f32::EPSILON)
}
