//! Arithmetic and passes in lanes, against plain code, at every vector level.

mod arithmetic;
mod passes;
mod stages;

use clawfin::lanes::Level;
use std::sync::{Mutex, PoisonError};

/// The level belongs to the whole process, so tests take turns.
fn on_every_level(mut check: impl FnMut()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    for level in Level::available() {
        level.select();
        check();
    }
}

/// All NaNs count as one.
fn bits(value: f32) -> u32 {
    if value.is_nan() { u32::MAX } else { value.to_bits() }
}
