//! The nearest items to a point.

mod probe;
mod search;

pub use search::{Nearest, NearestHit};
