//! The nearest items to a point.

mod probe;
mod search;

pub(crate) use probe::Probe;
pub use search::{Nearest, NearestHit};
