//! Overlapping pairs in order of (lower key, higher key), in memory that is linear in the items.
//!
//! An item's *partners* are the items that it overlaps and that have higher keys. One parallel pass
//! gives each item an adjacency list of its partners. The items are then visited by rising key.
//!
//! A crowd on one spot has quadratically many pairs, so all lists draw on one pool of about a node an
//! item. A list that finds the pool empty is marked as *incomplete*, and its item searches the index
//! for its partners when it is visited.

mod adjacency;
mod ordered;
mod partners;

pub use ordered::Overlaps;
pub use partners::Partners;
