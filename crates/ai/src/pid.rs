//! Steering toward a set point.

use crate::Error;
use clawfin_core::check;
use clawfin_core::math;

/// A proportional, integral and derivative controller, whose output has a limit.
///
/// The derivative is of the measurement, so a jump of the goal gives no kick. The integral stands
/// still while the output is at its limit, so it does not wind up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pid {
    gains: [f32; 3],
    limit: f32,
    /// Already times its gain.
    integral: f32,
    last_measured: Option<f32>,
}

const HUGE: f32 = 1e15;

impl Pid {
    /// A controller with these proportional, integral and derivative gains, and an output within
    /// ±`limit`. To drive an acceleration without overshoot, try `[ω², 0, 2ω]`.
    pub fn new(gains: [f32; 3], limit: f32) -> Result<Self, Error> {
        gains.iter().try_for_each(|&gain| check("gains", gain, 0.0..=1e9).map(drop))?;
        Ok(Self {
            gains,
            limit: check("limit", limit, 0.0..=HUGE)?,
            integral: 0.0,
            last_measured: None,
        })
    }

    /// What it remembers, to save: the integral term, and the last measurement.
    pub fn memory(&self) -> (f32, Option<f32>) {
        (self.integral, self.last_measured)
    }

    /// Goes on from a saved [`memory`](Self::memory).
    pub fn with_memory(self, integral: f32, last_measured: Option<f32>) -> Result<Self, Error> {
        check("integral", integral, f32::MIN..=f32::MAX)?;
        check("last_measured", last_measured.unwrap_or(0.0), -HUGE..=HUGE)?;
        Ok(Self { integral, last_measured, ..self })
    }

    /// The output for the next `seconds`.
    pub fn update(&mut self, goal: f32, measured: f32, seconds: f32) -> Result<f32, Error> {
        let error = check("goal", goal, -HUGE..=HUGE)? - check("measured", measured, -HUGE..=HUGE)?;
        let seconds = check("seconds", seconds, 1e-6..=1e6)?;
        let rate = (measured - self.last_measured.replace(measured).unwrap_or(measured)) / seconds;
        let [proportional, integral, derivative] = self.gains;
        let summed = self.integral + integral * error * seconds;
        let output = proportional * error + summed - derivative * rate;
        if output.abs() <= self.limit {
            self.integral = summed;
        }
        Ok(math::clamp(output, -self.limit, self.limit))
    }
}
