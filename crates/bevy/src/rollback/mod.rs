//! Saves, restores and compares all that the plugin simulates.

mod hash;
mod saved;
mod snapshot;

pub use hash::hash;
pub use snapshot::{Snapshot, restore, snapshot};
