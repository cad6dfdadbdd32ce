//! Eight conditions.

use super::level::Simd;
use super::operand::{Operand, lane_type, operators};
use clawfin_simd::{ExtractToken, LANES, Select as _, SimdMask, mask32x8, set_bits};

/// A `bool` in each lane. Combine masks with `&`, `|`, `^` and `!`.
#[derive(Clone, Copy)]
pub struct Mask<S: Simd>(pub(crate) mask32x8<S>);

impl<S: Simd> Mask<S> {
    /// `value` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, value: bool) -> Self {
        Self(mask32x8::splat(simd, value))
    }

    /// Lane `n` is bit `n`.
    #[inline(always)]
    pub fn from_bits(simd: S, bits: u8) -> Self {
        Self(mask32x8::from_bitmask(simd, bits.into()))
    }

    /// Bit `n` is lane `n`.
    #[inline(always)]
    pub fn to_bits(self) -> u8 {
        self.0.to_bitmask() as u8
    }

    /// Each lane.
    #[inline(always)]
    pub fn to_array(self) -> [bool; LANES] {
        let bits = self.to_bits();
        std::array::from_fn(|lane| bits >> lane & 1 == 1)
    }

    /// The instructions that it was made with.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0.token()
    }

    /// `yes` in the lanes that are true, and `no` in the rest. Both are worked out, and what is not chosen may be NaN.
    #[inline(always)]
    pub fn select<T: Select<S>>(
        self,
        yes: impl Operand<S, Lanes = T>,
        no: impl Operand<S, Lanes = T>,
    ) -> T {
        T::select(self, yes.to_lanes(self.simd()), no.to_lanes(self.simd()))
    }

    /// Whether any lane is true.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0.any_true()
    }

    /// Whether every lane is true.
    #[inline(always)]
    pub fn all(self) -> bool {
        self.0.all_true()
    }

    /// The numbers of the lanes that are true, lowest first, for work that few lanes need.
    #[inline(always)]
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        set_bits(self.to_bits().into())
    }
}

/// A type in lanes that a [`Mask`] can [select](Mask::select) from.
pub trait Select<S: Simd>: Copy {
    /// See [`Mask::select`].
    fn select(mask: Mask<S>, yes: Self, no: Self) -> Self;
}

impl<S: Simd> Select<S> for Mask<S> {
    #[inline(always)]
    fn select(mask: Self, yes: Self, no: Self) -> Self {
        Self(mask.0.select(yes.0, no.0))
    }
}

impl<S: Simd> Operand<S> for bool {
    type Lanes = Mask<S>;

    #[inline(always)]
    fn to_lanes(self, simd: S) -> Mask<S> {
        Mask::splat(simd, self)
    }
}

lane_type!(Mask);

operators! {
    Mask, Mask:
    BitAnd bitand BitAndAssign bitand_assign |a, b| Self(a.0 & b.0);
    BitOr bitor BitOrAssign bitor_assign |a, b| Self(a.0 | b.0);
    BitXor bitxor BitXorAssign bitxor_assign |a, b| Self(a.0 ^ b.0);
}

impl<S: Simd> std::ops::Not for Mask<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
