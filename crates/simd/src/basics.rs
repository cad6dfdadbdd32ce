//! The vector types, and what every kernel does with them.

pub use fearless_simd::prelude::*;
pub use fearless_simd::{
    Fallback, f32x4, f32x8, f32x16, i32x8, i64x8, mask32x8, u32x4, u32x8, u32x16,
};

/// Lanes in every kernel, whatever the width of the machine's registers.
pub const LANES: usize = 8;

/// `value` in every lane.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// `first`, `first + 1`, and so on.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: usize) -> i32x8<S> {
    i32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]) + first as i32
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// `Iterator::all` without the early exit, which would keep it from vectorising.
#[inline(always)]
pub fn all(column: &[f32], test: impl Fn(f32) -> bool) -> bool {
    column.iter().fold(0_u32, |failed, &value| failed | u32::from(!test(value))) == 0
}

/// Tells the compiler that a branch is seldom taken. Moving its work into a cold function would do that too, but a
/// call in a loop pushes every vector out of its register.
#[cold]
#[inline(always)]
pub fn unlikely() {}
