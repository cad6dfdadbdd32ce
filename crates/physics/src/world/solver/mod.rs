//! Soft contacts in substeps, warm-started, each followed by a pass that takes back the push-out.
//!
//! The solver sees spin as the speed of a body's *rim*: the edge of the disc with the same mass and
//! inertia. Mass alone then says how any impulse moves it, so a body is four floats, and one load.

mod axis;
mod bodies;
mod discs;
mod joints;
mod pass;
mod points;
mod soft_step;

pub(super) use axis::Axis;
pub(super) use bodies::Record;
pub(super) use soft_step::{Outcome, Solver};
