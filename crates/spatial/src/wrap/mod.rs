//! Worlds that wrap.
//!
//! Items are stored once, inside the world's box, and backends know nothing of wrapping. A search that stays clear of
//! the box's edges, the *seam*, is a plain one. Any other asks the backend about each piece of its area, and *folds*
//! every offset by whole periods to the shortest.

mod areas;
mod images;
mod world;

pub(crate) use world::Number;
pub use world::Wrap;
