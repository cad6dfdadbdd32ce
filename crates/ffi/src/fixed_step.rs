//! Even steps from uneven frames.

use crate::ClawfinFixedStep;
use crate::call::{ClawfinStatus, call};
use crate::pointers::{given, put_new};
use clawfin_host::table::elapsed;
use std::mem::MaybeUninit;

/// Makes a clock of `rate` steps a second, which is 60 for an ocean. It never asks for more than
/// `max_steps` in a frame, such as 8: a game that falls farther behind slows down.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_fixed_step_new(
    rate: u32,
    max_steps: u32,
    clock: Option<&mut MaybeUninit<*mut ClawfinFixedStep>>,
) -> ClawfinStatus {
    call(|| put_new("clock", clock, || Ok(ClawfinFixedStep::new(rate).max_steps(max_steps))))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_fixed_step_free(clock: Option<Box<ClawfinFixedStep>>) {
    drop(clock);
}

/// Adds a frame's time. Take `steps` steps, and draw at `previous + (present - previous) * blend`.
/// A time below zero counts as none.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_fixed_step_advance(
    clock: Option<&mut ClawfinFixedStep>,
    seconds: f64,
    steps: Option<&mut MaybeUninit<u32>>,
    blend: Option<&mut MaybeUninit<f32>>,
) -> ClawfinStatus {
    call(|| {
        let (clock, steps, blend) =
            (given("clock", clock)?, given("steps", steps)?, given("blend", blend)?);
        steps.write(clock.advance(elapsed(seconds)?));
        blend.write(clock.blend());
        Ok(())
    })
}
