//! What `f32` has too, but with the same bits on every target.
//!
//! `+ − × ÷`, `sqrt`, `abs` and rounding are portable as they are. The standard library's sines, powers and
//! logarithms come from the system, and its `min` and `max` may pick either zero.

use std::f32::consts::{PI, TAU};

/// The greater. If either is NaN, it is `b`.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The lesser. If either is NaN, it is `b`.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// `value`, kept between `low` and `high`. NaN becomes `low`, and nothing panics.
#[inline(always)]
pub fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// The sine of an angle in radians.
#[inline]
pub fn sin(angle: f32) -> f32 {
    libm::sinf(angle)
}

/// The cosine of an angle in radians.
#[inline]
pub fn cos(angle: f32) -> f32 {
    libm::cosf(angle)
}

/// The tangent of an angle in radians.
#[inline]
pub fn tan(angle: f32) -> f32 {
    libm::tanf(angle)
}

/// The angle within ±π/2 that has this sine.
#[inline]
pub fn asin(sine: f32) -> f32 {
    libm::asinf(sine)
}

/// The angle from 0 to π that has this cosine.
#[inline]
pub fn acos(cosine: f32) -> f32 {
    libm::acosf(cosine)
}

/// The angle of the vector (`x`, `y`), within ±π.
#[inline]
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// The unit vector at `angle` from +x toward +y: its cosine, then its sine.
#[inline]
pub fn unit_vector(angle: f32) -> [f32; 2] {
    let (sin, cos) = libm::sincosf(angle);
    [cos, sin]
}

/// The same direction, as an angle within ±π.
#[inline]
pub fn wrap_angle(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { libm::remainderf(angle, TAU) }
}

/// e to this power.
#[inline]
pub fn exp(power: f32) -> f32 {
    libm::expf(power)
}

/// The natural logarithm.
#[inline]
pub fn ln(value: f32) -> f32 {
    libm::logf(value)
}

/// `base` to this power.
#[inline]
pub fn pow(base: f32, power: f32) -> f32 {
    libm::powf(base, power)
}
