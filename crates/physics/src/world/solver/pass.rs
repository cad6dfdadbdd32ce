//! How stiffly a pass holds its constraints.

use clawfin_core::math;
use std::f32::consts::TAU;

/// A spring and damper, as the three numbers that an implicit step of it needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The speed of correction for each unit of error.
    pub(super) rate: f32,
    pub(super) mass_scale: f32,
    pub(super) impulse_scale: f32,
}

impl Softness {
    pub(super) const RIGID: Self = Self { rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// A spring that swings `cycles` times in a substep.
    pub(super) fn new(cycles: f32, damping_ratio: f32, substep: f32) -> Self {
        let angle = TAU * cycles;
        let stiffness = angle * (2.0 * damping_ratio + angle);
        Self {
            rate: angle / (2.0 * damping_ratio + angle) / substep,
            mass_scale: stiffness / (1.0 + stiffness),
            impulse_scale: 1.0 / (1.0 + stiffness),
        }
    }
}

/// One pass over some constraints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub(super) substep: f32,
    pub(super) softness: Softness,
    pub(super) push_speed: f32,
}

impl Pass {
    /// The new impulse of a constraint that keeps `gap` from going below 0, and opens at `speed`.
    #[inline(always)]
    pub(super) fn keep_apart(&self, gap: f32, speed: f32, mass: f32, impulse: f32) -> f32 {
        let Softness { rate, mass_scale, impulse_scale } = self.softness;
        let change = if gap > 0.0 {
            mass * (speed + gap / self.substep)
        } else {
            mass * mass_scale * (speed + math::max(rate * gap, -self.push_speed))
                + impulse_scale * impulse
        };
        math::max(impulse - change, 0.0)
    }
}
