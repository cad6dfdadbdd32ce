//! From eight plain values to lanes, and back.

use super::floats::Floats;
use super::ints::Ints;
use super::level::Simd;
use super::mask::Mask;
use super::vectors::Vectors;
use clawfin_simd::LANES;

/// A plain value that lanes can hold.
pub trait Scalar: Copy + Default {
    /// Its type in lanes.
    type Lanes<S: Simd>;

    /// One in each lane.
    fn collect<S: Simd>(simd: S, values: [Self; LANES]) -> Self::Lanes<S>;
}

macro_rules! scalars {
    ($($($type:ty),+ => $lanes:ident: |$simd:ident, $values:ident| $collect:expr;)*) => {$($(
        impl Scalar for $type {
            type Lanes<S: Simd> = $lanes<S>;

            #[inline(always)]
            fn collect<S: Simd>($simd: S, $values: [Self; LANES]) -> $lanes<S> {
                $collect
            }
        }
    )+)*};
}

scalars! {
    f32 => Floats: |simd, values| Floats::new(simd, values);
    [f32; 2] => Vectors: |simd, values| Vectors::load(simd, &values);
    bool => Mask: |simd, values| Ints::new(simd, values.map(i32::from)).gt(0);
    i32 => Ints: |simd, values| Ints::new(simd, values);
    u32 => Ints: |simd, values| Ints::new(simd, values.map(u32::cast_signed));
    i8, i16, u8, u16 => Ints: |simd, values| Ints::new(simd, values.map(i32::from));
}

/// What a kernel can return: a value in lanes, an array of eight of anything, or a tuple of up to six of those.
pub trait Output {
    /// An array of eight for each value.
    type Arrays;

    /// Takes the values out of their lanes.
    fn into_arrays(self) -> Self::Arrays;
}

macro_rules! outputs {
    ($($lanes:ident => $type:ty),*) => {$(
        impl<S: Simd> Output for $lanes<S> {
            type Arrays = [$type; LANES];

            #[inline(always)]
            fn into_arrays(self) -> Self::Arrays {
                self.to_array()
            }
        }
    )*};
}
outputs!(Floats => f32, Vectors => [f32; 2], Mask => bool, Ints => i32);

impl<T> Output for [T; LANES] {
    type Arrays = Self;

    #[inline(always)]
    fn into_arrays(self) -> Self {
        self
    }
}

macro_rules! tuple_outputs {
    ($(($($type:ident $nth:tt),*))*) => {$(
        impl<$($type: Output),*> Output for ($($type,)*) {
            type Arrays = ($($type::Arrays,)*);

            #[inline(always)]
            fn into_arrays(self) -> Self::Arrays {
                ($(self.$nth.into_arrays(),)*)
            }
        }
    )*};
}

tuple_outputs! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}
