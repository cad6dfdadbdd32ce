//! The built-in backends.

mod any;
mod brute;
pub(crate) mod grid;
mod kind;
mod rtree;
mod tail;

pub(crate) use any::AnyBackend;
pub use kind::Backend;
pub(crate) use tail::Tail;
