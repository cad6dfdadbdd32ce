//! The two bodies of each of eight constraints, in lanes.
//!
//! Processors differ in which zero `min` and `max` pick, so whatever leaves the solver has 0 added.

use super::bodies::BodyVector;
use clawfin_simd::*;

/// Lanes in memory.
pub(super) type Floats = [f32; LANES];
pub(super) type Rows = [[u32; LANES]; 2];

/// The four fields of each first body, and of each second.
pub(super) struct WideBodies<S: Simd> {
    pub(super) a: [f32x8<S>; 4],
    pub(super) b: [f32x8<S>; 4],
}

impl<S: Simd> WideBodies<S> {
    #[inline(always)]
    pub(super) fn gather(simd: S, vectors: &[BodyVector], rows: &Rows) -> Self {
        Self {
            a: records::gather(simd, vectors, &rows[0]),
            b: records::gather(simd, vectors, &rows[1]),
        }
    }

    #[inline(always)]
    pub(super) fn scatter(self, vectors: &mut [BodyVector], rows: &Rows) {
        records::scatter(vectors, &rows[0], self.a);
        records::scatter(vectors, &rows[1], self.b);
    }

    /// The second's centre against the first's, along a direction.
    #[inline(always)]
    pub(super) fn along(&self, [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
        (self.b[0] - self.a[0]) * x + (self.b[1] - self.a[1]) * y
    }

    /// The same across it.
    #[inline(always)]
    pub(super) fn across(&self, [x, y]: [f32x8<S>; 2]) -> f32x8<S> {
        (self.b[1] - self.a[1]) * x - (self.b[0] - self.a[0]) * y
    }

    /// What turning adds to that, with these lever arms in rims.
    #[inline(always)]
    pub(super) fn around(&self, [a, b]: [f32x8<S>; 2]) -> f32x8<S> {
        self.b[2] * b - self.a[2] * a
    }

    /// Pushes the second by an impulse, and the first by its opposite.
    #[inline(always)]
    pub(super) fn push(&mut self, x: f32x8<S>, y: f32x8<S>) {
        self.a[0] -= x * self.a[3];
        self.a[1] -= y * self.a[3];
        self.b[0] += x * self.b[3];
        self.b[1] += y * self.b[3];
    }

    /// Likewise for the moments of an impulse about each, in rims. A rim has half the mass of its body.
    #[inline(always)]
    pub(super) fn twist(&mut self, a: f32x8<S>, b: f32x8<S>) {
        self.a[2] -= (a + a) * self.a[3];
        self.b[2] += (b + b) * self.b[3];
    }
}

#[inline(always)]
pub(super) fn one<S: Simd>(simd: S, floats: &Floats) -> f32x8<S> {
    f32x8::from_slice(simd, floats)
}

#[inline(always)]
pub(super) fn two<S: Simd>(simd: S, [first, second]: &[Floats; 2]) -> [f32x8<S>; 2] {
    [one(simd, first), one(simd, second)]
}

#[inline(always)]
pub(super) fn stored<S: Simd>([first, second]: [f32x8<S>; 2]) -> [Floats; 2] {
    [first.to_array(), second.to_array()]
}

/// Stores a new impulse, and returns the change.
#[inline(always)]
pub(super) fn set_impulse<S: Simd>(impulse: &mut Floats, new: f32x8<S>) -> f32x8<S> {
    new - one(new.simd, &std::mem::replace(impulse, new.to_array()))
}

#[inline(always)]
pub(super) fn within<S: Simd>(value: f32x8<S>, limit: f32x8<S>) -> f32x8<S> {
    fast_min(fast_max(value, -limit), limit)
}

/// The effective mass, or 0 if no impulse can change the velocity.
#[inline(always)]
pub(super) fn inverse<S: Simd>(inverse_mass: f32x8<S>) -> f32x8<S> {
    let simd = inverse_mass.simd;
    inverse_mass
        .simd_gt(splat(simd, 1e-30))
        .select(splat(simd, 1.0) / inverse_mass, splat(simd, 0.0))
}

/// Whether each lane touches after a step, one bit each, if it did not before and if it did. Once touching, it goes on
/// until the gap passes the slop, so that a resting contact does not flicker.
#[inline(always)]
pub(super) fn touching<S: Simd>(impulse: f32x8<S>, gap: f32x8<S>, slop: f32x8<S>) -> [u64; 2] {
    let zero = splat(gap.simd, 0.0);
    let begins = impulse.simd_gt(zero) | gap.simd_le(zero);
    [begins.to_bitmask(), (begins | gap.simd_le(slop)).to_bitmask()]
}
