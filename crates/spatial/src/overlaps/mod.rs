//! Overlapping pairs in order of (lower key, higher key), in memory that is linear in the items.
//!
//! An item's *partners* are the items that it overlaps and that have higher keys, and it is the *owner* of those pairs.
//! One parallel pass lists the pairs, and a radix sort puts their owners in order.
//!
//! A crowd on one spot has quadratically many pairs, so the list holds about one for each item. An owner with a pair
//! that did not fit searches the index for its partners when it is visited.

mod list;
mod ordered;
mod partners;

pub use ordered::Overlaps;
pub use partners::Partners;
