//! Scalar arithmetic that gives the same bits on every target.

use std::f32::consts::{PI, TAU};

pub use glam::{DVec2, Vec2};

/// The greater. Unlike `f32::max`, it picks the same zero everywhere.
#[inline(always)]
pub fn most(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The lesser. Unlike `f32::min`, it picks the same zero everywhere.
#[inline(always)]
pub fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `value`, kept between `low` and `high`. NaN becomes `low`, and nothing panics.
#[inline(always)]
pub fn held(value: f32, low: f32, high: f32) -> f32 {
    least(most(value, low), high)
}

/// The unit vector at `angle` from +x toward +y. [`Vec2::rotate`] turns another by that angle.
#[inline]
pub fn turn(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The same direction, as an angle within ±π.
#[inline]
pub fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { libm::remainderf(angle, TAU) }
}
