use crate::arguments::{Number, up_to};
use crate::thrown::Result;
use crate::values::mistyped;
use clawfin::check;
use clawfin_host::table::elapsed;
use wasm_bindgen::prelude::*;

/// Turns the time that frames take into whole steps.
#[wasm_bindgen]
pub struct FixedStep(clawfin::FixedStep);

#[wasm_bindgen]
impl FixedStep {
    /// A clock of `rate` steps a second, which is 60 for an ocean. It never asks for more than `maxSteps`
    /// in a frame, or else 8: a game that falls farther behind slows down.
    #[wasm_bindgen(constructor)]
    pub fn new(
        rate: &Number,
        #[wasm_bindgen(js_name = maxSteps)] max_steps: Option<Number>,
    ) -> Result<Self> {
        let positive = |name, given| {
            Result::Ok(check(name, up_to(name, given, u32::MAX.into())? as u32, 1..=u32::MAX)?)
        };
        let clock = clawfin::FixedStep::new(positive("rate", rate)?);
        Ok(Self(match &max_steps {
            Some(most) => clock.max_steps(positive("maxSteps", most)?),
            None => clock,
        }))
    }

    /// Adds a frame's time, and returns the number of steps to take. A time below zero counts as none.
    pub fn advance(&mut self, seconds: &Number) -> Result<u32> {
        let seconds = seconds.as_f64().ok_or_else(|| mistyped("seconds", seconds, "a number"))?;
        Ok(self.0.advance(elapsed(seconds)?))
    }

    /// Draw at `previous + (present - previous) * blend`.
    #[wasm_bindgen(getter)]
    pub fn blend(&self) -> f32 {
        self.0.blend()
    }
}
