//! Sines and angles from `+ − × ÷` alone, so that they are the same everywhere.

use super::floats::Floats;
use super::level::Simd;
use super::vectors::Vectors;
use crate::math;
use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

/// π/2 in three parts, of which the first two are short enough to be multiplied exactly (Cody and Waite).
const QUARTER_TURN: [f32; 3] = {
    let (whole, high) = (std::f64::consts::FRAC_PI_2, 201.0 / 128.0);
    let middle = ((whole - high) * (1 << 22) as f64) as i64 as f64 / (1 << 22) as f64;
    [high as f32, middle as f32, (whole - high - middle) as f32]
};
/// Beyond this those products round, and the lanes go one by one.
const LARGEST_ANGLE: f32 = 8192.0;

// Taylor series, in the square of the argument.
const SINE: [f32; 4] = [-1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0];
const COSINE: [f32; 5] = [-0.5, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];
const ARCTANGENT: [f32; 7] =
    [-1.0 / 3.0, 0.2, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0];

impl<S: Simd> Vectors<S> {
    /// The unit vector at `angle` radians from +x toward +y: its cosine and its sine, each to within 2 × 10⁻⁷.
    ///
    /// Here and in the other functions of angles, the last bits may differ from those of [`math`](crate::math).
    #[inline(always)]
    pub fn from_angle(angle: Floats<S>) -> Self {
        let quarters = (angle * FRAC_2_PI).round_ties_even();
        let [high, middle, low] = QUARTER_TURN;
        let rest = angle - quarters * high - quarters * middle - quarters * low;
        let square = rest * rest;
        let near_x = Self::new(1.0 + series(square, COSINE), rest + rest * series(square, SINE));

        let quarters = quarters.to_ints();
        let turned = (quarters & 1).eq(0).select(near_x, near_x.perp());
        let vector = (quarters & 2).eq(0).select(turned, -turned);
        let is_large = angle.abs().gt(LARGEST_ANGLE);
        if is_large.any() {
            return is_large.select(Self::new(angle.map(math::cos), angle.map(math::sin)), vector);
        }
        vector
    }

    /// The angle from +x toward +y, within ±π and to within 5 × 10⁻⁷. That of a zero vector is 0.
    #[inline(always)]
    pub fn to_angle(self) -> Floats<S> {
        let (x, y) = (self.x.abs(), self.y.abs());
        let is_steep = y.gt(x);
        let slope = is_steep.select(x, y) / is_steep.select(y, x);
        // Both are zero, or both infinite.
        let slope = x.eq(y).select(x.min(1.0).ceil(), slope);
        // The series is short up to tan(π/8). Beyond that, the angle is measured from the diagonal.
        let is_near_diagonal = slope.gt(SQRT_2 - 1.0);
        let slope = is_near_diagonal.select((slope - 1.0) / (slope + 1.0), slope);
        let angle = slope + slope * series(slope * slope, ARCTANGENT);

        let angle = is_near_diagonal.select(angle + FRAC_PI_4, angle);
        let angle = is_steep.select(FRAC_PI_2 - angle, angle);
        let angle = self.x.lt(0.0).select(PI - angle, angle);
        self.y.lt(0.0).select(-angle, angle)
    }
}

impl<S: Simd> Floats<S> {
    /// The sine. [`Vectors::from_angle`] gives the cosine too, for the same cost.
    #[inline(always)]
    pub fn sin(self) -> Self {
        Vectors::from_angle(self).y
    }

    /// The cosine.
    #[inline(always)]
    pub fn cos(self) -> Self {
        Vectors::from_angle(self).x
    }
}

/// `a × square + b × square² + …`, by Horner's rule.
#[inline(always)]
fn series<S: Simd, const N: usize>(square: Floats<S>, factors: [f32; N]) -> Floats<S> {
    let mut sum = square * factors[N - 1];
    for nth in (0..N - 1).rev() {
        sum = (sum + factors[nth]) * square;
    }
    sum
}
