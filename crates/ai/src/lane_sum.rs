//! [`Sum`](clawfin_spatial::Sum) for eight lanes at once, with the same bits, for terms within ±2.
//!
//! Lanes of 64-bit integers would halve the speed. So a batch adds its terms twice: as 32-bit
//! integers, which wrap but are exact, and as floats, which are rough but show how often they
//! wrapped.

use clawfin_internal::simd::*;
use clawfin_spatial::Sum;

/// The sums of one batch of at most a few hundred terms a lane.
pub(crate) struct BatchSum<S: Simd> {
    wrapped: i32x8<S>,
    rough: f32x8<S>,
}

impl<S: Simd> BatchSum<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { wrapped: i32x8::splat(simd, 0), rough: splat(simd, 0.0) }
    }

    /// Adds terms that are already in units of [`Sum::STEP`].
    #[inline(always)]
    pub(crate) fn add(&mut self, steps: f32x8<S>) {
        self.wrapped += steps.to_int::<i32x8<S>>();
        self.rough += steps;
    }
}

/// The sums of any number of batches.
#[derive(Clone, Copy, Default)]
pub(crate) struct LaneSum([i64; LANES]);

impl LaneSum {
    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, batch: BatchSum<S>) {
        let lost = batch.rough - batch.wrapped.to_float::<f32x8<S>>();
        let wraps =
            (lost * (1.0 / (1_u64 << 32) as f32)).round_ties_even().to_int::<i32x8<S>>().to_array();
        for ((total, wrapped), wraps) in self.0.iter_mut().zip(batch.wrapped.to_array()).zip(wraps)
        {
            *total += i64::from(wrapped) + (i64::from(wraps) << 32);
        }
    }

    #[inline(always)]
    pub(crate) fn values(self) -> [f32; LANES] {
        self.0.map(|steps| steps as f32 * Sum::STEP)
    }
}
