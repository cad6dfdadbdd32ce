//! Finds a step's contacts, in an order that is the same on every backend and for any number of threads.
//!
//! A contact is *speculative*: it is listed while there is still a gap, if the gap could close within
//! the step. The solver takes it for a flat face, and lets it close and no more. A contact that will
//! bounce, or whose bodies pass too fast for a flat face to serve, is left to
//! [continuous collision](super::continuous).
//!
//! | file | job |
//! | --- | --- |
//! | `proxy` | how far a body looks |
//! | `waking` | wakes the sleepers that awake bodies meet |
//! | `strips` | cuts the awake bodies into strips, which threads take |
//! | `broadphase` | finds a strip's `pairs` |
//! | `crush` | thins the pairs where very many overlap |
//! | `listing` | makes a strip's contacts of its pairs |
//! | `simple`, `narrowphase` | the manifolds of those pairs: with no seams, and with them |
//! | `owner` | decides which manifolds are contacts |
//! | `cache` | gives contacts the impulses that they had |
//! | `fuse` | pairs up the points on one plane |
//! | `detector` | the order of all that |

mod broadphase;
mod cache;
mod crush;
mod detector;
mod fuse;
mod links;
mod listing;
mod narrowphase;
mod owner;
mod pairs;
mod proxy;
mod simple;
mod strips;
mod waking;

pub(crate) use crush::is_ground_of;
pub(crate) use detector::Detector;
pub(crate) use links::{JointLink, Link, Links, Watch};
pub(crate) use listing::Listing;
pub(crate) use owner::Scene;
pub(crate) use proxy::Proxy;
pub(crate) use strips::{Slot, Strips, for_each_strip, strip_count, update};
