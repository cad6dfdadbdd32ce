//! The index's `Sum` for eight lanes at once, with the same bits, for terms within ±2.
//!
//! Lanes of 64-bit integers would halve the speed. So a batch adds its terms twice: as 32-bit
//! integers, which wrap but are exact, and as floats, which are rough but show how often they
//! wrapped. The floats also carry a NaN or an infinity through to the total.

use clawfin_simd::*;

/// The resolution of a term: 2⁻³⁰.
pub const STEP: f32 = 1.0 / (1 << 30) as f32;
const WRAP: f32 = (1_u64 << 32) as f32;

/// Each lane is `high × 2³² + low` steps.
#[derive(Clone, Copy, Default)]
pub struct LaneSum {
    high: [f32; LANES],
    low: [i32; LANES],
}

/// At most a few thousand terms a lane, on their way into a [`LaneSum`].
pub struct Batch<S: Simd> {
    wrapped: i32x8<S>,
    rough: f32x8<S>,
}

impl<S: Simd> Batch<S> {
    /// Adds terms that are already in units of [`STEP`].
    #[inline(always)]
    pub fn add(&mut self, steps: f32x8<S>) {
        self.wrapped += steps.to_int::<i32x8<S>>();
        self.rough += steps;
    }
}

impl LaneSum {
    /// Opens a batch of terms.
    #[inline(always)]
    pub fn begin<S: Simd>(&self, simd: S) -> Batch<S> {
        let wrapped = i32x8::from_slice(simd, &self.low);
        Batch { wrapped, rough: wrapped.to_float() }
    }

    /// Takes a batch in.
    #[inline(always)]
    pub fn end<S: Simd>(&mut self, simd: S, batch: Batch<S>) {
        let wraps =
            ((batch.rough - batch.wrapped.to_float::<f32x8<S>>()) * (1.0 / WRAP)).round_ties_even();
        self.high = (load(simd, &self.high, 0) + wraps).to_array();
        self.low = batch.wrapped.to_array();
    }

    /// The totals.
    #[inline(always)]
    pub fn values(&self) -> [f32; LANES] {
        let mut values = [0.0; LANES];
        for ((value, high), low) in values.iter_mut().zip(self.high).zip(self.low) {
            *value = (f64::from(high * WRAP) + f64::from(low)) as f32 * STEP;
        }
        values
    }
}
