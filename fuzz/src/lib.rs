//! What each fuzz target does with its bytes. Each panics on a fault, and returns whether its input got past
//! the checks to something that ran.

mod crowd;
mod draw;
mod files;
mod games;
mod index;
mod reopen;
mod texts;
mod world;

pub use crowd::crowd;
pub use files::{replay, snapshot, weights};
pub use games::{machine, ocean};
pub use index::index;
pub use texts::{map, messages, scene, settings};
pub use world::world;
