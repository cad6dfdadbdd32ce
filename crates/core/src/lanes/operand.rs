//! What can stand beside an operator.

use super::level::Simd;

/// A value in lanes, or a plain one that is then the same in every lane: `f32` for `Floats`, `[f32; 2]` for `Vectors`,
/// `bool` for `Mask`, and whole numbers of up to 32 bits for `Ints`.
pub trait Operand<S: Simd>: Copy {
    /// Its type in lanes.
    type Lanes;

    /// The value in lanes.
    fn to_lanes(self, simd: S) -> Self::Lanes;
}

impl<S: Simd, A: Operand<S>, B: Operand<S>> Operand<S> for (A, B) {
    type Lanes = (A::Lanes, B::Lanes);

    #[inline(always)]
    fn to_lanes(self, simd: S) -> Self::Lanes {
        (self.0.to_lanes(simd), self.1.to_lanes(simd))
    }
}

/// Implements operators, and their assigning forms, with any operand of the same kind on the right.
macro_rules! operators {
    ($type:ident, $operand:ident: $($Trait:ident $method:ident $Assign:ident $assign:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl<S: Simd, T: Operand<S, Lanes = $operand<S>>> std::ops::$Trait<T> for $type<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: T) -> Self {
                let ($a, $b) = (self, other.to_lanes(self.simd()));
                $result
            }
        }

        impl<S: Simd, T: Operand<S, Lanes = $operand<S>>> std::ops::$Assign<T> for $type<S> {
            #[inline(always)]
            fn $assign(&mut self, other: T) {
                *self = std::ops::$Trait::$method(*self, other);
            }
        }
    )*};
}

/// Declares the comparisons of a type in lanes.
macro_rules! comparisons {
    () => {
        comparisons! {
            lt simd_lt "less than",
            le simd_le "less than or equal to",
            gt simd_gt "greater than",
            ge simd_ge "greater than or equal to",
            eq simd_eq "equal to"
        }

        /// The lanes that are not [equal](Self::eq) to `other`.
        #[inline(always)]
        pub fn ne(self, other: impl Operand<S, Lanes = Self>) -> Mask<S> {
            !self.eq(other)
        }
    };
    ($($name:ident $raw:ident $words:literal),*) => {$(
        #[doc = concat!("The lanes that are ", $words, " `other`.")]
        #[inline(always)]
        pub fn $name(self, other: impl Operand<S, Lanes = Self>) -> Mask<S> {
            Mask(self.0.$raw(other.to_lanes(self.simd()).0))
        }
    )*};
}

/// Makes a type in lanes its own operand, and prints it as an array.
macro_rules! lane_type {
    ($type:ident) => {
        impl<S: Simd> Operand<S> for $type<S> {
            type Lanes = Self;

            #[inline(always)]
            fn to_lanes(self, _: S) -> Self {
                self
            }
        }

        impl<S: Simd> std::fmt::Debug for $type<S> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.to_array().fmt(f)
            }
        }
    };
}

pub(super) use {comparisons, lane_type, operators};
