//! Vectors as wide as the processor's registers, for code that goes through many items and keeps some.
//!
//! What such code finds does not depend on the width, so it need not have [`LANES`] lanes.

use crate::basics::*;

/// The most lanes at any level.
pub const MAX_WIDTH: usize = 16;

/// The lanes at this level.
#[inline(always)]
pub const fn width<S: Simd>() -> usize {
    S::f32s::LEN
}

/// The values of `column` from `at` on.
#[inline(always)]
pub fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[at..at + width::<S>()])
}

/// `first`, `first + 1`, and so on.
#[inline(always)]
pub fn counting_from<S: Simd>(simd: S, first: usize) -> S::i32s {
    const COUNT: [i32; MAX_WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    S::i32s::from_slice(simd, &COUNT[..width::<S>()]) + first as i32
}

/// Each lane, or 0 if it is negative, like [`positive_part`](crate::positive_part).
#[inline(always)]
pub fn positive_part<S: Simd>(value: S::f32s) -> S::f32s {
    value.bitcast::<S::i32s>().max(0).bitcast()
}

/// Writes the lanes to `keep` into `column` from `at` on, and arbitrary values in the rest of a [`width`].
#[inline(always)]
pub fn pack<S: Simd, V: SimdBase<S, Mask = S::mask32s, ByteVector = S::u8s>>(
    values: V,
    keep: S::mask32s,
    column: &mut [V::Element],
    at: usize,
) {
    let room = &mut column[at..at + V::LEN];
    #[cfg(target_arch = "x86_64")]
    if const { V::LEN == LANES }
        && let Some(avx2) = values.token().level().as_avx2()
    {
        let words = values.bitcast::<S::u32s>();
        let packed = crate::pack_avx2::pack(avx2, words.as_slice(), keep.to_bitmask() as u8);
        let words = S::u32s::from_slice(values.token(), packed.as_slice());
        return words.bitcast::<V>().store_slice(room);
    }
    values.compress(keep).store_slice(room);
}

/// The number of lanes that are true.
#[inline(always)]
pub fn count<S: Simd>(mask: S::mask32s) -> usize {
    mask.to_bitmask().count_ones() as usize
}
