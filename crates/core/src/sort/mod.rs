//! Sorts by whole numbers, in linear time.

mod radix;

pub use radix::sort_by_key;
