//! What the hosts in other languages share: the engine's calls in batches over flat buffers, settings by
//! name, and one error. Nothing here is a public API: any release may change it.

pub mod batch;
mod error;
mod events;
mod lists;
pub mod neighbours;
pub mod origin;
pub mod pairs;
pub mod record;
pub mod saved;
pub mod settings;
mod short_sort;
pub mod table;
#[cfg(feature = "toml")]
pub mod toml;
pub mod written;

pub use error::{Error, Kind, Result};
pub use events::Events;
pub use lists::{Lists, Ordered};

/// The most threads that the command or a host starts.
pub const MAX_THREADS: u64 = 256;
