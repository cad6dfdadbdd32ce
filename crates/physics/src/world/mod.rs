//! Rigid discs and jointed arms among walls.
//!
//! `step` is the place to start reading. It works on the data in `state`. `simulation` wraps both as the
//! public `World`, and `edit`, `joining` and `shelf` are the calls that change one.

mod arm;
mod blueprint;
mod contact;
mod continuous;
mod detect;
mod dynamics;
mod edit;
mod event;
mod file;
mod filter;
mod gap;
mod joining;
mod joint;
mod seams;
mod settings;
mod shelf;
mod simulation;
mod sleep;
mod solver;
mod state;
mod step;
mod surface;
mod tolerances;
mod vector;
mod view;

pub use blueprint::Blueprint;
pub use event::Event;
pub use joint::Joint;
pub use settings::Settings;
pub use shelf::Shelf;
pub use simulation::{Motion, Wall, World};
pub use state::Snapshot;
