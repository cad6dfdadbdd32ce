//! Continuous collision: what the solver's contacts cannot foresee, and every bounce.
//!
//! The solver gives each body a straight path through the step. Only a body that goes farther than its
//! contacts vouch for is *swept* along it. Impacts are then taken in order of time, as in event-driven
//! molecular dynamics: each is one impulse between two things, which bends their paths, and those are
//! swept again. So a bounce keeps its energy, loses no time, and passes down a Newton's cradle.
//!
//! `stage` runs the queue of impacts. `search` finds the next one, and `resolve` bends the `paths`.

mod impact;
mod manifold;
mod overlap;
mod paths;
mod resolve;
mod scene;
mod search;
mod stage;
mod toi;
mod velocity;

pub(super) use paths::Struck;
pub(super) use scene::Scene;
pub(super) use stage::Continuous;
