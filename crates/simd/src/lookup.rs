//! Reads a short table at a place of its own in each lane.

use crate::basics::*;
use crate::columns::load;

/// The length of a table for [`look_up`].
pub const TABLE: usize = 32;

/// `table[places % TABLE]` in each lane.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[f32; TABLE], places: u32x8<S>) -> f32x8<S> {
    let simd = places.simd;
    #[cfg(target_arch = "x86_64")]
    if const { crate::native::width::<S>() >= LANES } {
        return load(simd, &x86::look_up(simd, table, places.to_array()), 0);
    }
    let mut values = [0.0; LANES];
    for (value, place) in values.iter_mut().zip(places.to_array()) {
        *value = table[place as usize % TABLE];
    }
    load(simd, &values, 0)
}

/// The place of the lowest set bit in each lane, and an arbitrary one where there is none.
#[inline(always)]
pub fn lowest_bit<S: Simd>(bits: u32x8<S>) -> u32x8<S> {
    // That bit alone is a power of two, so as a float its exponent is the place.
    let lowest = (bits & !(bits - 1)).cast_signed().to_float::<f32x8<S>>();
    ((lowest.to_bits() >> 23) - 127) & (TABLE as u32 - 1)
}

/// Shuffles do it in one instruction with AVX-512, and in seven with AVX2.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::*;
    use std::arch::x86_64::*;

    #[inline(always)]
    pub(super) fn look_up<S: Simd>(
        simd: S,
        table: &[f32; TABLE],
        places: [u32; LANES],
    ) -> [f32; LANES] {
        fearless_simd::kernel!(
            #[inline(always)]
            fn of_two(avx512: Avx512, low: __m512, high: __m512, places: __m256i) -> __m256 {
                _mm512_castps512_ps256(_mm512_permutex2var_ps(
                    low,
                    _mm512_castsi256_si512(places),
                    high,
                ))
            }
        );
        fearless_simd::kernel!(
            #[inline(always)]
            fn of_four(avx2: Avx2, parts: [__m256; 4], places: __m256i) -> __m256 {
                // A blend goes by the highest bit.
                let is_odd = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(places));
                let is_high = _mm256_castsi256_ps(_mm256_slli_epi32::<27>(places));
                let [a, b, c, d] = parts;
                let low = _mm256_blendv_ps(
                    _mm256_permutevar8x32_ps(a, places),
                    _mm256_permutevar8x32_ps(b, places),
                    is_odd,
                );
                let high = _mm256_blendv_ps(
                    _mm256_permutevar8x32_ps(c, places),
                    _mm256_permutevar8x32_ps(d, places),
                    is_odd,
                );
                _mm256_blendv_ps(low, high, is_high)
            }
        );
        if let Some(avx512) = simd.level().as_avx512() {
            let (low, high) = (
                f32x16::from_slice(avx512, &table[..16]),
                f32x16::from_slice(avx512, &table[16..]),
            );
            let found =
                of_two(avx512, low.into(), high.into(), u32x8::from_slice(avx512, &places).into());
            return f32x8::simd_from(avx512, found).to_array();
        }
        let avx2 = simd.level().as_avx2().expect("no other level has eight lanes");
        let parts = [
            load(avx2, table, 0).into(),
            load(avx2, table, 8).into(),
            load(avx2, table, 16).into(),
            load(avx2, table, 24).into(),
        ];
        f32x8::simd_from(avx2, of_four(avx2, parts, u32x8::from_slice(avx2, &places).into()))
            .to_array()
    }
}
