//! Packs eight lanes with AVX2. Unlike `compress`, it spends nothing on clearing the lanes that are left over.

use crate::basics::*;
use fearless_simd::Avx2;
use std::arch::x86_64::{__m256i, _mm256_permutevar8x32_epi32};

#[repr(align(32))]
struct Orders([[u32; LANES]; 256]);

/// For each mask, its set lanes.
static ORDERS: Orders = {
    let (mut orders, mut bit) = ([[0; LANES]; 256], 0);
    while bit < 256 * LANES {
        let (mask, lane) = (bit / LANES, bit % LANES);
        orders[mask][(mask & ((1 << lane) - 1)).count_ones() as usize] = lane as u32;
        bit += 1;
    }
    Orders(orders)
};

#[inline(always)]
pub(crate) fn pack(avx2: Avx2, lanes: &[u32], keep: u8) -> u32x8<Avx2> {
    fearless_simd::kernel!(
        #[inline(always)]
        fn permute(avx2: Avx2, lanes: __m256i, order: __m256i) -> __m256i {
            _mm256_permutevar8x32_epi32(lanes, order)
        }
    );
    let order = u32x8::from_slice(avx2, &ORDERS.0[usize::from(keep)]);
    permute(avx2, u32x8::from_slice(avx2, lanes).into(), order.into()).simd_into(avx2)
}
