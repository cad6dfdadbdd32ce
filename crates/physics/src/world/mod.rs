//! Rigid bodies among walls. Each folder uses only those above it.
//!
//! | folder | job |
//! | --- | --- |
//! | `geometry` | how two convex shapes meet |
//! | `state` | all that decides the future |
//! | `projection` | mends the joints that a teleport has torn |
//! | `detect` | wakes sleepers, cuts the awake bodies into strips, and lists their contacts |
//! | `solver` | impulses |
//! | `continuous` | impacts along fast moves |
//! | `step` | the order of those stages. Start here |
//! | `file` | snapshots as bytes |
//! | `api` | the public `World` |

mod api;
mod continuous;
mod detect;
mod event;
mod file;
mod geometry;
mod joint;
mod projection;
mod settings;
mod solver;
mod state;
mod step;
mod tolerances;

pub use api::{Blueprint, Character, ContactPoint, Motion, Properties, Shelf, Slide, Wall, World};
pub use event::Event;
pub use geometry::Part;
pub use joint::Joint;
pub use settings::Settings;
pub use state::{BodyType, Snapshot};
