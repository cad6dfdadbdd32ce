//! Overlapping pairs in order of (lower key, higher key), in memory that is linear in the items.
//!
//! An item's *partners* are the items that it overlaps and that have higher keys, and it is the *owner* of those pairs.
//!
//! The order matters only between pairs that share an item. So each `band` of slots lists, sorts and visits its own
//! pairs, on any thread. Pairs that cross between bands go to a `common` list, and take along whatever must come before
//! them. One thread visits that list first.
//!
//! A crowd on one spot has quadratically many pairs, so the lists hold only about one and a half for each item. An owner
//! with a pair that did not fit searches the index for its partners when it is visited.

mod band;
mod common;
mod ordered;
mod pair;
mod partners;
mod wanted;

pub use ordered::Overlaps;
pub use partners::Partners;
