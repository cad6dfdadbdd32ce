//! Eight whole numbers.

use super::floats::Floats;
use super::level::Simd;
use super::mask::{Mask, Select};
use super::operand::{Operand, comparisons, lane_type, operators};
use clawfin_simd::{LANES, Select as _, SimdBase, SimdFloat, SimdInt, i32x8};

/// An `i32` in each lane, for counts, teams and flags. Arithmetic wraps. A `u32` goes in as its bits, so one of 2³¹
/// or more is negative here.
#[derive(Clone, Copy)]
pub struct Ints<S: Simd>(pub(crate) i32x8<S>);

impl<S: Simd> Ints<S> {
    /// These values.
    #[inline(always)]
    pub fn new(simd: S, values: [i32; LANES]) -> Self {
        Self(i32x8::from_slice(simd, &values))
    }

    /// The first eight values of `column`, as their bits. Past its end they are 0.
    #[inline(always)]
    pub fn load(simd: S, column: &[u32]) -> Self {
        #[cold]
        fn padded(column: &[u32]) -> [u32; LANES] {
            std::array::from_fn(|lane| column.get(lane).copied().unwrap_or(0))
        }
        let values = column.first_chunk().copied().unwrap_or_else(|| padded(column));
        Self::new(simd, values.map(u32::cast_signed))
    }

    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: i32) -> Self {
        Self(i32x8::splat(simd, value))
    }

    /// Each lane.
    #[inline(always)]
    pub fn to_array(self) -> [i32; LANES] {
        self.0.to_array()
    }

    /// Each lane `as u32`, for a column of those.
    #[inline(always)]
    pub fn to_unsigned(self) -> [u32; LANES] {
        self.to_array().map(i32::cast_unsigned)
    }

    /// Each lane `as f32`.
    #[inline(always)]
    pub fn to_floats(self) -> Floats<S> {
        Floats(self.0.to_float())
    }

    /// The instructions that it was made with.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.simd
    }

    comparisons!();

    /// The greater.
    #[inline(always)]
    pub fn max(self, other: impl Operand<S, Lanes = Self>) -> Self {
        Self(self.0.max(other.to_lanes(self.simd()).0))
    }

    /// The lesser.
    #[inline(always)]
    pub fn min(self, other: impl Operand<S, Lanes = Self>) -> Self {
        Self(self.0.min(other.to_lanes(self.simd()).0))
    }
}

impl<S: Simd> Floats<S> {
    /// Each lane `as i32`: cut toward zero, and to the limits of that type. NaN is 0.
    #[inline(always)]
    pub fn to_ints(self) -> Ints<S> {
        Ints(self.0.to_int_precise())
    }

    /// The bits of each lane. Processors differ in those of a NaN.
    #[inline(always)]
    pub fn to_bits(self) -> Ints<S> {
        Ints(clawfin_simd::Bytes::bitcast(self.0))
    }
}

impl<S: Simd> Select<S> for Ints<S> {
    #[inline(always)]
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }
}

macro_rules! whole_operands {
    ($($type:ty),*) => {$(
        impl<S: Simd> Operand<S> for $type {
            type Lanes = Ints<S>;

            #[inline(always)]
            fn to_lanes(self, simd: S) -> Ints<S> {
                Ints::splat(simd, self as i32)
            }
        }
    )*};
}
whole_operands!(i8, i16, i32, u8, u16, u32);

lane_type!(Ints);

operators! {
    Ints, Ints:
    Add add AddAssign add_assign |a, b| Self(a.0 + b.0);
    Sub sub SubAssign sub_assign |a, b| Self(a.0 - b.0);
    Mul mul MulAssign mul_assign |a, b| Self(a.0 * b.0);
    BitAnd bitand BitAndAssign bitand_assign |a, b| Self(a.0 & b.0);
    BitOr bitor BitOrAssign bitor_assign |a, b| Self(a.0 | b.0);
    BitXor bitxor BitXorAssign bitxor_assign |a, b| Self(a.0 ^ b.0);
}
