//! Continuous collision: what the solver's contacts cannot foresee, and every bounce.
//!
//! The solver gives each body a straight path through the step. Only a body that leaves its proxy
//! is *swept* along it, and only a pair that closes by more than its contacts vouch for is looked at again.
//! Impacts are then taken in order of time, as in event-driven
//! molecular dynamics: each is one impulse between two things, which bends their paths, and those are
//! swept again. So a bounce keeps its energy, loses no time, and passes down a Newton's cradle.
//!
//! `review` lists those. `stage` runs the queue of impacts. `search` finds the next one, and `resolve` bends the `paths`.

mod impact;
mod manifold;
mod overlap;
mod paths;
mod resolve;
mod review;
mod scene;
mod search;
mod stage;
mod toi;
mod velocity;

pub(crate) use paths::Struck;
pub(crate) use review::Review;
pub(crate) use scene::Scene;
pub(crate) use stage::Continuous;
