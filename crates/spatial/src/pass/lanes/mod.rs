//! Passes that a game writes in plain arithmetic.
//!
//! A [`kernel!`](crate::kernel) gets eight `agents`, one in each lane. It loops over those `near` them, one
//! `neighbour` at a time, after a `screen` has dropped the candidates that matter to no lane. It adds or picks the
//! `best`, and what it returns goes into the caller's `results`.
//!
//! `kernel!` is a macro because a closure cannot be generic: it pastes its body once for each set of instructions.

mod agents;
mod best;
mod map;
mod near;
mod neighbour;
mod others;
mod results;
mod screen;
mod seekers;

pub use agents::Agents;
pub use best::LaneBest;
pub use near::{Near, NearIter, Screened};
pub use neighbour::Neighbour;
pub use others::Others;
pub use results::Results;
