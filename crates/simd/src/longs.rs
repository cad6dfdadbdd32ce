//! Between floats and 64-bit integers, which only AVX-512 does in one instruction.

use crate::basics::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256, __m512i, _mm512_cvtepi64_ps, _mm512_cvttps_epi64};

/// Whether this level has those instructions.
#[inline(always)]
pub const fn has_longs<S: Simd>() -> bool {
    cfg!(target_arch = "x86_64") && crate::native::width::<S>() > LANES
}

/// Each lane, cut toward zero. One that does not fit, or is NaN, gives `i64::MIN`. It needs [`has_longs`].
#[inline(always)]
pub fn to_longs<S: Simd>(_floats: f32x8<S>) -> i64x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = _floats.simd.level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn convert(avx512: Avx512, floats: __m256) -> __m512i {
                _mm512_cvttps_epi64(floats)
            }
        );
        let longs = convert(avx512, f32x8::from_slice(avx512, _floats.as_slice()).into());
        return i64x8::from_slice(_floats.simd, i64x8::simd_from(avx512, longs).as_slice());
    }
    unreachable!("this level has no 64-bit conversions")
}

/// The nearest float to each lane. It needs [`has_longs`].
#[inline(always)]
pub fn from_longs<S: Simd>(_longs: i64x8<S>) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = _longs.simd.level().as_avx512() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn convert(avx512: Avx512, longs: __m512i) -> __m256 {
                _mm512_cvtepi64_ps(longs)
            }
        );
        let floats = convert(avx512, i64x8::from_slice(avx512, _longs.as_slice()).into());
        return f32x8::from_slice(_longs.simd, f32x8::simd_from(avx512, floats).as_slice());
    }
    unreachable!("this level has no 64-bit conversions")
}
