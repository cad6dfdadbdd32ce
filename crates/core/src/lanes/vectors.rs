//! Eight vectors.

use super::floats::{Floats, Scale};
use super::level::Simd;
use super::mask::{Mask, Select};
use super::operand::{Operand, lane_type, operators};
use clawfin_simd::{LANES, load_pairs, store_pairs};

/// A vector shorter than the root of this shows no direction.
const NO_DIRECTION_SQUARED: f32 = 1e-30;

/// A 2D vector in each lane. Add and subtract vectors, and multiply and divide by numbers.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    /// The x of each.
    pub x: Floats<S>,
    /// The y of each.
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    /// From their parts.
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>) -> Self {
        Self { x, y }
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: impl Into<[f32; 2]>) -> Self {
        let [x, y] = value.into();
        Self::new(Floats::splat(simd, x), Floats::splat(simd, y))
    }

    /// The first eight vectors of `column`. Past its end they are zero.
    #[inline(always)]
    pub fn load(simd: S, column: &[[f32; 2]]) -> Self {
        let [x, y] = load_pairs(simd, column);
        Self::new(Floats(x), Floats(y))
    }

    /// Writes as many lanes as fit at the start of `column`.
    #[inline(always)]
    pub fn store(self, column: &mut [[f32; 2]]) {
        store_pairs(column, [self.x.0, self.y.0]);
    }

    /// Each lane.
    #[inline(always)]
    pub fn to_array(self) -> [[f32; 2]; LANES] {
        let mut vectors = [[0.0; 2]; LANES];
        self.store(&mut vectors);
        vectors
    }

    /// From the x parts, and then the y parts.
    #[inline(always)]
    pub fn from_parts(simd: S, [xs, ys]: [[f32; LANES]; 2]) -> Self {
        Self::new(Floats::new(simd, xs), Floats::new(simd, ys))
    }

    /// The x parts, and then the y parts.
    #[inline(always)]
    pub fn to_parts(self) -> [[f32; LANES]; 2] {
        [self.x.to_array(), self.y.to_array()]
    }

    /// The instructions that it was made with.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.x.simd()
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: impl Operand<S, Lanes = Self>) -> Floats<S> {
        let other = other.to_lanes(self.simd());
        self.x * other.x + self.y * other.y
    }

    /// Turned a quarter, from +x toward +y.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// Turned by the angle of `other`, and scaled by its length.
    #[inline(always)]
    pub fn rotate(self, other: impl Operand<S, Lanes = Self>) -> Self {
        let other = other.to_lanes(self.simd());
        Self::new(self.x * other.x - self.y * other.y, self.x * other.y + self.y * other.x)
    }

    /// The square of the length.
    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.length_squared().sqrt()
    }

    /// The lanes that are longer than 10⁻¹⁵, and so show a direction.
    #[inline(always)]
    pub fn has_direction(self) -> Mask<S> {
        self.length_squared().gt(NO_DIRECTION_SQUARED)
    }

    /// Scaled to a length of 1, or else `fallback` where it [has no direction](Self::has_direction).
    #[inline(always)]
    pub fn normalize_or(self, fallback: impl Operand<S, Lanes = Self>) -> Self {
        self.has_direction().select(self / self.length(), fallback)
    }

    /// Scaled to a length of 1, or else zero. It takes one division for the two of [`normalize_or`](Self::normalize_or),
    /// and may differ from that in the last bit.
    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        self * self.has_direction().select(1.0 / self.length(), 0.0)
    }

    /// Shortened to `max` where it is longer.
    #[inline(always)]
    pub fn clamp_length_max(self, max: impl Operand<S, Lanes = Floats<S>>) -> Self {
        let (length, max) = (self.length(), max.to_lanes(self.simd()));
        length.gt(max).select(self * (max / length), self)
    }
}

impl<S: Simd> Select<S> for Vectors<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y))
    }
}

impl<S: Simd> Operand<S> for [f32; 2] {
    type Lanes = Vectors<S>;

    #[inline(always)]
    fn to_lanes(self, simd: S) -> Vectors<S> {
        Vectors::splat(simd, self)
    }
}

lane_type!(Vectors);

operators! {
    Vectors, Vectors:
    Add add AddAssign add_assign |a, b| Self::new(a.x + b.x, a.y + b.y);
    Sub sub SubAssign sub_assign |a, b| Self::new(a.x - b.x, a.y - b.y);
}

operators! {
    Vectors, Floats:
    Mul mul MulAssign mul_assign |a, b| Self::new(a.x * b, a.y * b);
    Div div DivAssign div_assign |a, b| Self::new(a.x / b, a.y / b);
}

impl<S: Simd> Scale<S> for Vectors<S> {
    #[inline(always)]
    fn scaled(self, factor: Floats<S>) -> Self {
        self * factor
    }
}

impl<S: Simd> std::ops::Mul<Vectors<S>> for f32 {
    type Output = Vectors<S>;

    #[inline(always)]
    fn mul(self, vectors: Vectors<S>) -> Vectors<S> {
        vectors * self
    }
}

impl<S: Simd> std::ops::Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
