//! The public face of a crowd. Only this knows the game's own columns, so the rest is compiled once, here.

mod agents;
mod commands;
mod draw;
mod simulation;
mod snapshot;

pub use simulation::Crowd;
pub use snapshot::Snapshot;
