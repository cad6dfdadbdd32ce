//! The built-in backends.

mod any;
mod brute;
pub(crate) mod grid;
mod kind;
mod rtree;

pub(crate) use any::AnyBackend;
pub use kind::Backend;
