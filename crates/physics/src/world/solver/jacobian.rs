//! The scalar arithmetic that joints, bounces and impacts share.

use super::bodies::BodyVector;
use glam::Vec2;

/// One direction in which a constraint resists: how each body's velocity opens it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Jacobian {
    /// For the second body. The first has the opposite.
    pub(super) linear: Vec2,
    /// For the speed of each body's rim.
    pub(super) angular: [f32; 2],
}

impl Jacobian {
    /// Along `linear`, at a point that is `levers` from the bodies, in rims.
    #[inline(always)]
    pub(crate) fn at(linear: Vec2, levers: [Vec2; 2]) -> Self {
        Self { linear, angular: [-levers[0].perp_dot(linear), levers[1].perp_dot(linear)] }
    }

    /// How fast two bodies open the constraint.
    #[inline(always)]
    pub(crate) fn velocity(&self, [a, b]: &[BodyVector; 2]) -> f32 {
        self.linear.x * (b[0] - a[0])
            + self.linear.y * (b[1] - a[1])
            + (self.angular[0] * a[2] + self.angular[1] * b[2])
    }

    /// How much a unit impulse along `other` opens this.
    #[inline(always)]
    pub(crate) fn inverse_mass_with(&self, other: &Self, [a, b]: &[BodyVector; 2]) -> f32 {
        let linear = self.linear.dot(other.linear);
        a[3] * (linear + 2.0 * self.angular[0] * other.angular[0])
            + b[3] * (linear + 2.0 * self.angular[1] * other.angular[1])
    }

    /// The impulse that changes that velocity by 1, or 0 if none can.
    #[inline(always)]
    pub(crate) fn effective_mass(&self, bodies: &[BodyVector; 2]) -> f32 {
        let inverse_mass = self.inverse_mass_with(self, bodies);
        if inverse_mass > 1e-30 { 1.0 / inverse_mass } else { 0.0 }
    }

    #[inline(always)]
    pub(crate) fn apply(&self, impulse: f32, [a, b]: &mut [BodyVector; 2]) {
        for (body, sign, rim) in [(a, -1.0, self.angular[0]), (b, 1.0, self.angular[1])] {
            let change = impulse * body[3];
            let by = [sign * self.linear.x, sign * self.linear.y, 2.0 * rim, 0.0];
            *body = std::array::from_fn(|nth| body[nth] + change * by[nth]);
        }
    }

    /// Makes `impulse` into `new`, and applies the difference.
    #[inline(always)]
    pub(super) fn set_impulse(&self, impulse: &mut f32, new: f32, bodies: &mut [BodyVector; 2]) {
        self.apply(new - std::mem::replace(impulse, new), bodies);
    }
}

/// Runs `job` on copies of the vectors of two bodies, and stores them back.
#[inline(always)]
pub(super) fn on_pair(
    vectors: &mut [BodyVector],
    rows: [u32; 2],
    job: impl FnOnce(&mut [BodyVector; 2]),
) {
    let mut pair = rows.map(|row| vectors[row as usize]);
    job(&mut pair);
    [vectors[rows[0] as usize], vectors[rows[1] as usize]] = pair;
}
