use clawfin_core::lanes::{Floats, Ints, Simd};

/// A sum of terms within ±2 that is the same in any order, as each is rounded to a whole number of steps. That is coarser than a
/// `LaneSum`, and takes a quarter of the instructions. It wraps under a thousand deep overlaps, which does no harm.
#[derive(Clone, Copy)]
pub(super) struct RoundedSum<S: Simd> {
    bits: Ints<S>,
    count: i32,
}

impl<S: Simd> RoundedSum<S> {
    /// Adding this leaves a number of steps in the low bits of a float.
    const SHIFT: f32 = 12.0;
    const STEP: f32 = 1.0 / (1 << 20) as f32;

    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self { bits: Ints::splat(simd, 0), count: 0 }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, term: Floats<S>) {
        self.bits += (term + Self::SHIFT).to_bits();
        self.count += 1;
    }

    #[inline(always)]
    pub(super) fn value(&self) -> Floats<S> {
        let shifts = Self::SHIFT.to_bits().cast_signed().wrapping_mul(self.count);
        (self.bits - shifts).to_floats() * Self::STEP
    }
}
