//! Keeps some lanes, with no gaps between them.

use crate::basics::*;

/// Moves some lanes to the front.
pub trait Pack<S: Simd>: SimdBase<S> {
    /// Writes the lanes to `keep` at the start of `room`, which is as long as the vector. The rest is arbitrary.
    fn pack(self, keep: Self::Mask, room: &mut [Self::Element]);
}

macro_rules! packs {
    ($($vector:ident),*) => {$(
        impl<S: Simd> Pack<S> for $vector<S> {
            #[inline(always)]
            fn pack(self, keep: mask32x8<S>, room: &mut [Self::Element]) {
                if const { crate::native::width::<S>() > LANES } {
                    return self.compress(keep).store_slice(room);
                }
                #[cfg(target_arch = "x86_64")]
                if let Some(avx2) = self.simd.level().as_avx2() {
                    let packed = avx2::pack(avx2, self.bitcast::<u32x8<S>>().as_slice(), keep.to_bitmask() as u8);
                    return u32x8::from_slice(self.simd, packed.as_slice()).bitcast::<Self>().store_slice(room);
                }
                // Two stores that overlap are far cheaper than a shuffle across two registers.
                let ((low, high), (keep_low, keep_high)) = (self.split(), self.simd.split_mask32x8(keep));
                let kept = (keep_low.to_bitmask() & 15).count_ones() as usize;
                low.compress(keep_low).store_slice(&mut room[..4]);
                high.compress(keep_high).store_slice(&mut room[kept..kept + 4]);
            }
        }
    )*};
}
packs!(f32x8, i32x8, u32x8);

impl<S: Simd> Pack<S> for u32x16<S> {
    #[inline(always)]
    fn pack(self, keep: Self::Mask, room: &mut [u32]) {
        self.compress(keep).store_slice(room);
    }
}

/// Unlike `compress`, this spends nothing on clearing the lanes that are left over.
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2 {
    use super::*;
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
}
