//! Sorts by whole numbers, in linear time.

mod counting;
mod radix;

pub use counting::CountingSort;
pub use radix::sort_by_key;
