//! One step: wake, collide once, solve in substeps of soft contacts, sweep what is fast, move, and fall asleep.
//!
//! `stepper` has the order. No stage visits a wall or a sleeper that is not near an awake body.

mod advance;
mod stepper;
mod touches;

pub(crate) use stepper::Stepper;
