//! Bodies as columns, and the exact tests between them.

mod bodies;
mod error;
mod narrowphase;
mod overlaps;

pub use bodies::{Bodies, Body};
pub use error::Error;
pub use narrowphase::Circles;
pub use overlaps::{Overlaps, Partners};
