//! The checks that every backend passes. Run them on your own.
//!
//! ```
//! use clawfin_spatial::{Backend, Index, conformance};
//!
//! conformance::check(|| Index::new(Backend::RTree))?;
//! # Ok::<(), conformance::Failure>(())
//! ```
//!
//! They fill an index with seeded scenes, easy and awkward, and compare every kind of query with a test of each item
//! in turn: after a build, after a nudge, after edits, in a clone, and when it is empty again. They do that in a plain
//! world, and in two that wrap.

mod failure;
mod model;
mod passes;
mod queries;
mod scenes;
mod trial;

pub use failure::Failure;
pub use trial::check;
