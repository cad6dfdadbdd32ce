//! Where agents are bound, and the fields and routes that lead there.
//!
//! Agents of one size that go to one place share a *destination*. It has a field, unless it is a point that only a few go to.
//! Each of those walks straight if it can, and otherwise has a *route* of its own, which takes far less memory.

mod destination;
mod destinations;
mod file;
mod route;
mod router;

pub(crate) use destination::{Destination, Place, Tally};
pub(crate) use destinations::Navigation;
pub(crate) use route::{Need, Route, Walker, is_still_clear, walks_straight};
