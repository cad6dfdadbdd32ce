//! Finds a step's contacts, in an order that is the same on every backend.
//!
//! A contact is *speculative*: it is listed while there is still a gap, if the gap could close within
//! the step. The solver takes it for a flat face, and lets it close and no more. A contact that will
//! bounce, or whose bodies pass too fast for a flat face to serve, is left to
//! [continuous collision](super::continuous).

mod contacts;
mod crush;
mod pairs;
mod points;
mod probes;
mod proxies;

pub(super) use contacts::Contacts;
pub(super) use crush::is_ground_of;
pub(super) use points::ManifoldPoint;
