//! How stiffly a pass holds its constraints.

use crate::world::settings::{MAX_SPEED, Settings};
use clawfin_core::math;
use std::f32::consts::TAU;

/// A spring and damper, as the three numbers that an implicit step of it needs. They are Box2D's `b2Softness`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// The speed of correction for each unit of error.
    pub(super) bias_rate: f32,
    pub(super) mass_scale: f32,
    pub(super) impulse_scale: f32,
}

impl Softness {
    pub(super) const RIGID: Self = Self { bias_rate: 0.0, mass_scale: 1.0, impulse_scale: 0.0 };

    /// A spring that swings `cycles` times in a substep.
    fn new(cycles: f32, damping_ratio: f32, substep: f32) -> Self {
        let angle = TAU * cycles;
        let stiffness = angle * (2.0 * damping_ratio + angle);
        Self {
            bias_rate: angle / (2.0 * damping_ratio + angle) / substep,
            mass_scale: stiffness / (1.0 + stiffness),
            impulse_scale: 1.0 / (1.0 + stiffness),
        }
    }
}

/// One pass over some constraints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    /// In seconds.
    pub(super) substep: f32,
    pub(super) softness: Softness,
    /// The greatest speed at which it corrects an error.
    pub(super) push_speed: f32,
}

impl Pass {
    /// The new impulse of a constraint that keeps `gap` from going below 0, and opens at `velocity`. `mass` is
    /// its effective mass.
    #[inline(always)]
    pub(super) fn solve_inequality(&self, gap: f32, velocity: f32, mass: f32, impulse: f32) -> f32 {
        let Softness { bias_rate, mass_scale, impulse_scale } = self.softness;
        let change = if gap > 0.0 {
            mass * (velocity + gap / self.substep)
        } else {
            mass * mass_scale * (velocity + math::max(bias_rate * gap, -self.push_speed))
                + impulse_scale * impulse
        };
        math::max(impulse - change, 0.0)
    }

    /// The new impulse of a constraint that keeps `error` at 0.
    #[inline(always)]
    pub(super) fn solve_equality(&self, error: f32, velocity: f32, mass: f32, impulse: f32) -> f32 {
        let Softness { bias_rate, mass_scale, .. } = self.softness;
        mass_scale * (impulse - mass * (velocity + bias_rate * error))
    }
}

/// The passes of a substep. The first three are soft.
pub(super) struct Passes {
    /// In seconds.
    pub(super) substep: f32,
    /// For contacts between two dynamic bodies. Any stiffer, and a tall stack would ring for many seconds.
    pub(super) bodies: Pass,
    /// For contacts with what does not give way, which bear a whole pile.
    pub(super) walls: Pass,
    pub(super) joints: Pass,
    pub(super) relax: Pass,
}

impl Passes {
    pub(super) fn new(settings: &Settings) -> Self {
        let substep = settings.step_seconds / settings.substeps as f32;
        let spring = |cycles, damping_ratio| Softness::new(cycles, damping_ratio, substep);
        let rigid = Pass { substep, softness: Softness::RIGID, push_speed: settings.push_speed };
        Self {
            substep,
            bodies: Pass { softness: spring(0.17, 10.0), ..rigid },
            walls: Pass { softness: spring(0.25, 10.0), ..rigid },
            joints: Pass { softness: spring(0.25, 2.0), push_speed: MAX_SPEED, ..rigid },
            relax: rigid,
        }
    }
}
