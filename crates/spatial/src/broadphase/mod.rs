//! What a backend has to do: pick a storage order, and answer boxes with runs of that order.
//!
//! The [`Index`](crate::Index) owns the columns, the exact tests and the ties. So a backend can be
//! slow, but short of leaving out a candidate or repeating one it cannot change an answer.

mod ball;
mod boxes;
mod contract;
mod extent;
mod path;
mod runs;
mod strip;
mod union;

pub use ball::Ball;
pub use boxes::Boxes;
pub use contract::Broadphase;
pub use path::Path;
pub use runs::{Query, Runs};

pub(crate) use boxes::HALF_GROW;
pub(crate) use extent::Extent;
pub(crate) use runs::{BATCH, Run};
pub(crate) use strip::Strip;
pub(crate) use union::Union;
