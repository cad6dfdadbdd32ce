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
                    let packed = crate::pack_avx2::pack(avx2, self.bitcast::<u32x8<S>>().as_slice(), keep.to_bitmask() as u8);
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
