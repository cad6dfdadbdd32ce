//! The scalar arithmetic that joints, points and impacts share.

use super::bodies::Record;
use glam::Vec2;

/// One direction in which a constraint resists: how each body's velocity opens it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Axis {
    /// For the second body. The first has the opposite.
    pub(super) along: Vec2,
    pub(super) rims: [f32; 2],
}

impl Axis {
    /// Along `along`, at a point that is `levers` from the bodies, in rims.
    #[inline(always)]
    pub(in crate::world) fn at(along: Vec2, levers: [Vec2; 2]) -> Self {
        Self { along, rims: [-levers[0].perp_dot(along), levers[1].perp_dot(along)] }
    }

    #[inline(always)]
    pub(in crate::world) fn speed(&self, [a, b]: &[Record; 2]) -> f32 {
        self.along.x * (b[0] - a[0])
            + self.along.y * (b[1] - a[1])
            + (self.rims[0] * a[2] + self.rims[1] * b[2])
    }

    /// How much a unit impulse along `other` opens this.
    #[inline(always)]
    pub(super) fn response(&self, other: &Self, [a, b]: &[Record; 2]) -> f32 {
        let along = self.along.dot(other.along);
        a[3] * (along + 2.0 * self.rims[0] * other.rims[0])
            + b[3] * (along + 2.0 * self.rims[1] * other.rims[1])
    }

    #[inline(always)]
    pub(in crate::world) fn mass(&self, bodies: &[Record; 2]) -> f32 {
        let response = self.response(self, bodies);
        if response > 1e-30 { 1.0 / response } else { 0.0 }
    }

    #[inline(always)]
    pub(in crate::world) fn apply(&self, impulse: f32, [a, b]: &mut [Record; 2]) {
        for (body, sign, rim) in [(a, -1.0, self.rims[0]), (b, 1.0, self.rims[1])] {
            let change = impulse * body[3];
            let by = [sign * self.along.x, sign * self.along.y, 2.0 * rim, 0.0];
            *body = std::array::from_fn(|nth| body[nth] + change * by[nth]);
        }
    }

    /// Makes `impulse` into `new`, and applies the difference.
    #[inline(always)]
    pub(super) fn adjust(&self, impulse: &mut f32, new: f32, bodies: &mut [Record; 2]) {
        self.apply(new - std::mem::replace(impulse, new), bodies);
    }
}

/// Runs `job` on copies of two records, and stores them back.
#[inline(always)]
pub(super) fn on_pair(records: &mut [Record], rows: [u32; 2], job: impl FnOnce(&mut [Record; 2])) {
    let mut pair = rows.map(|row| records[row as usize]);
    job(&mut pair);
    [records[rows[0] as usize], records[rows[1] as usize]] = pair;
}
