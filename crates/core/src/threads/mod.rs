//! Fork and join over columns, in the caller's rayon pool. Without the `parallel` feature, and
//! for small jobs, everything runs on the calling thread.

mod columns;
mod fork;
mod split;

pub use columns::{STREAM_GRAIN, copy, gather, map_rows};
pub use fork::{Threads, WORTH_SHARING, alone};
pub use split::{KeepsRows, Rows, Split};
