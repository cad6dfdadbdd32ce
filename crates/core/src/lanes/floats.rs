//! Eight numbers.

use super::level::Simd;
use super::mask::{Mask, Select};
use super::operand::{Operand, comparisons, lane_type, operators};
use clawfin_simd::{
    LANES, Select as _, SimdBase, SimdFloat, at_least, at_most, f32x8, store_up_to,
};

/// An `f32` in each lane. `+ − × ÷` and [`sqrt`](Self::sqrt) give the same bits as they do on one `f32`.
#[derive(Clone, Copy)]
pub struct Floats<S: Simd>(pub(crate) f32x8<S>);

impl<S: Simd> Floats<S> {
    /// These values.
    #[inline(always)]
    pub fn new(simd: S, values: [f32; LANES]) -> Self {
        Self(f32x8::from_slice(simd, &values))
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self(f32x8::splat(simd, value))
    }

    /// The first eight values of `column`. Past its end they are 0.
    #[inline(always)]
    pub fn load(simd: S, column: &[f32]) -> Self {
        #[cold]
        fn padded(column: &[f32]) -> [f32; LANES] {
            std::array::from_fn(|lane| column.get(lane).copied().unwrap_or(0.0))
        }
        match column.first_chunk() {
            Some(&whole) => Self::new(simd, whole),
            None => Self::new(simd, padded(column)),
        }
    }

    /// Writes as many lanes as fit at the start of `column`.
    #[inline(always)]
    pub fn store(self, column: &mut [f32]) {
        store_up_to(column, self.to_array());
    }

    /// Each lane.
    #[inline(always)]
    pub fn to_array(self) -> [f32; LANES] {
        self.0.to_array()
    }

    /// The instructions that it was made with.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.simd
    }

    comparisons!();

    /// The lanes that are NaN.
    #[inline(always)]
    pub fn is_nan(self) -> Mask<S> {
        self.ne(self)
    }

    /// The greater, where a zero is always +0. So the greatest of some terms does not depend on their order. If either is
    /// NaN, it is `self`.
    #[inline(always)]
    pub fn max(self, other: impl Operand<S, Lanes = Self>) -> Self {
        self.at_least(other) + 0.0
    }

    /// The lesser, like [`max`](Self::max).
    #[inline(always)]
    pub fn min(self, other: impl Operand<S, Lanes = Self>) -> Self {
        self.at_most(other) + 0.0
    }

    /// `low` where this is less. It is a little faster than [`max`](Self::max), as of two zeros it keeps `self`.
    #[inline(always)]
    pub fn at_least(self, low: impl Operand<S, Lanes = Self>) -> Self {
        Self(at_least(self.0, low.to_lanes(self.simd()).0))
    }

    /// `high` where this is greater, like [`at_least`](Self::at_least).
    #[inline(always)]
    pub fn at_most(self, high: impl Operand<S, Lanes = Self>) -> Self {
        Self(at_most(self.0, high.to_lanes(self.simd()).0))
    }

    /// Kept between `low` and `high`. If those cross, it is `low`.
    #[inline(always)]
    pub fn clamp(
        self,
        low: impl Operand<S, Lanes = Self>,
        high: impl Operand<S, Lanes = Self>,
    ) -> Self {
        self.at_most(high).at_least(low)
    }

    /// Without its sign.
    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// The square root. It costs about as much as a division, or ten other operations.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    /// Rounded down to a whole number.
    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// Rounded up to a whole number.
    #[inline(always)]
    pub fn ceil(self) -> Self {
        Self(self.0.ceil())
    }

    /// Rounded to the nearest whole number, and from half way to the even one.
    #[inline(always)]
    pub fn round_ties_even(self) -> Self {
        Self(self.0.round_ties_even())
    }

    /// Applies a plain function, such as one from [`math`](crate::math), to one lane after another.
    #[inline(always)]
    pub fn map(self, function: impl FnMut(f32) -> f32) -> Self {
        Self::new(self.simd(), self.to_array().map(function))
    }
}

impl<S: Simd> Select<S> for Floats<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }
}

impl<S: Simd> Operand<S> for f32 {
    type Lanes = Floats<S>;

    #[inline(always)]
    fn to_lanes(self, simd: S) -> Floats<S> {
        Floats::splat(simd, self)
    }
}

lane_type!(Floats);

operators! {
    Floats, Floats:
    Add add AddAssign add_assign |a, b| Self(a.0 + b.0);
    Sub sub SubAssign sub_assign |a, b| Self(a.0 - b.0);
    Div div DivAssign div_assign |a, b| Self(a.0 / b.0);
}

/// What [`Floats`] can multiply: other floats, and vectors.
pub trait Scale<S: Simd> {
    /// `factor × self`.
    fn scaled(self, factor: Floats<S>) -> Self;
}

impl<S: Simd> Scale<S> for Floats<S> {
    #[inline(always)]
    fn scaled(self, factor: Self) -> Self {
        Self(factor.0 * self.0)
    }
}

impl<S: Simd, T: Operand<S, Lanes: Scale<S>>> std::ops::Mul<T> for Floats<S> {
    type Output = T::Lanes;

    #[inline(always)]
    fn mul(self, other: T) -> T::Lanes {
        other.to_lanes(self.simd()).scaled(self)
    }
}

impl<S: Simd, T: Operand<S, Lanes = Self>> std::ops::MulAssign<T> for Floats<S> {
    #[inline(always)]
    fn mul_assign(&mut self, other: T) {
        *self = *self * other;
    }
}

macro_rules! number_on_the_left {
    ($($Trait:ident $method:ident),*) => {$(
        impl<S: Simd> std::ops::$Trait<Floats<S>> for f32 {
            type Output = Floats<S>;

            #[inline(always)]
            fn $method(self, other: Floats<S>) -> Floats<S> {
                std::ops::$Trait::$method(Floats::splat(other.simd(), self), other)
            }
        }
    )*};
}
number_on_the_left!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> std::ops::Neg for Floats<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}
