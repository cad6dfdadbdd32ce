//! Turns eight records of four fields into four vectors, and back.

use crate::basics::*;
#[cfg(target_arch = "x86_64")]
use crate::columns::load;
use crate::extremes::fast_min;

/// The eight `records` that `rows` name, as four vectors: one for each field.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: &[[f32; 4]], rows: &[u32; LANES]) -> [f32x8<S>; 4] {
    let record = |lane: usize| f32x4::from_slice(simd, &records[rows[lane] as usize]);
    transposed([
        record(0).combine(record(4)),
        record(1).combine(record(5)),
        record(2).combine(record(6)),
        record(3).combine(record(7)),
    ])
}

/// Like [`gather`], for records that are parts of larger things.
#[inline(always)]
pub fn gather_with<S: Simd>(simd: S, record: impl Fn(usize) -> [f32; 4]) -> [f32x8<S>; 4] {
    let records: [[f32; 4]; LANES] = std::array::from_fn(record);
    gather(simd, &records, &[0, 1, 2, 3, 4, 5, 6, 7])
}

/// Undoes [`gather_with`]: the record of each lane.
#[inline(always)]
pub fn of_lanes<S: Simd>(fields: [f32x8<S>; 4]) -> [[f32; 4]; LANES] {
    let mut records = [[0.0; 4]; LANES];
    scatter(&mut records, &[0, 1, 2, 3, 4, 5, 6, 7], fields);
    records
}

/// Undoes [`gather`].
#[inline(always)]
pub fn scatter<S: Simd>(records: &mut [[f32; 4]], rows: &[u32; LANES], fields: [f32x8<S>; 4]) {
    for (lane, two) in transposed(fields).into_iter().enumerate() {
        let (low, high) = two.split();
        records[rows[lane] as usize] = low.to_array();
        records[rows[lane + 4] as usize] = high.to_array();
    }
}

/// The least lane of each of four vectors, by [`fast_min`].
#[inline(always)]
pub fn least_of_each<S: Simd>(vectors: [f32x8<S>; 4]) -> f32x4<S> {
    let [a, b, c, d] = transposed(vectors);
    let two = fast_min(fast_min(a, b), fast_min(c, d));
    let (low, high) = two.split();
    fast_min(two, high.combine(low)).split().0
}

/// Transposes the low halves as one 4 × 4 matrix, and the high halves as another.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ([ac_low, ac_high], [bd_low, bd_high]) = (zip_halves(a, c), zip_halves(b, d));
    let ([first, second], [third, fourth]) =
        (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    // The compiler does not see that this is two instructions here.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = a.simd.level().as_avx2() {
        use std::arch::x86_64::{__m256, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(avx2: Avx2, a: __m256, b: __m256) -> [__m256; 2] {
                [_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b)]
            }
        );
        let [low, high] =
            unpack(avx2, load(avx2, a.as_slice(), 0).into(), load(avx2, b.as_slice(), 0).into());
        let [low, high]: [f32x8<_>; 2] = [low.simd_into(avx2), high.simd_into(avx2)];
        return [load(a.simd, low.as_slice(), 0), load(a.simd, high.as_slice(), 0)];
    }
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    [
        a_low.zip_low(b_low).combine(a_high.zip_low(b_high)),
        a_low.zip_high(b_low).combine(a_high.zip_high(b_high)),
    ]
}
