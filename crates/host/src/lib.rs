//! What the hosts in other languages share: each call described once, batches over flat buffers, settings by
//! name, and one error. Nothing here is a public API: any release may change it.
//!
//! The three languages without fixed types implement `Given` for their values, and turn an `Output` into theirs. So
//! every check of an argument is here.

pub mod argument;
pub mod batch;
mod buckets;
pub mod calls;
mod declare;
mod error;
mod events;
mod indexed_crowd;
mod lists;
pub mod neighbours;
pub mod origin;
pub mod output;
pub mod pairs;
mod pool;
pub mod record;
pub mod saved;
pub mod settings;
mod short_sort;
pub mod table;
#[cfg(feature = "toml")]
pub mod toml;
#[cfg(feature = "workers")]
pub mod workers;
pub mod written;

pub use declare::{Named, Usual};
pub use error::{Error, Kind, Result};
pub use events::Events;
pub use lists::{Lists, Ordered};
pub use pool::{Alone, Pool};

/// The most threads that the command or a host starts.
pub const MAX_THREADS: u64 = 256;

/// The most entries in a result, unless the caller offers room for more.
pub const MAX_RESULTS: usize = 1 << 26;
