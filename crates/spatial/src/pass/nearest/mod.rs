//! The nearest few neighbours of every item.
//!
//! Three stages each take what the last left unsettled:
//!
//! 1. `near` guesses how far each block must look, and ranks what a plain pass finds there. That settles nearly every
//!    item that is among those that it seeks.
//! 2. `far` serves the items that are a long way from any, as when two armies have yet to meet.
//! 3. `alone` makes a single query for each of the few that remain.

mod alone;
mod far;
mod found;
mod near;
mod rank;
mod sites;
mod task;
mod territory;

pub(super) use alone::Alone;
pub(super) use found::Found;
