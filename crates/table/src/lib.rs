//! A game's things as columns, with ids, hashes, snapshots, files and recordings.
//!
//! ```
//! use clawfin_table::{Table, columns};
//!
//! columns! {
//!     #[derive(Clone, Copy, Default)]
//!     struct Unit {
//!         x: f32,
//!         health: u32,
//!     }
//! }
//!
//! let mut units = Table::<Unit>::new();
//! let id = units.spawn(Unit { x: 2.0, health: 10 });
//! let before = units.snapshot();
//!
//! units.x.iter_mut().for_each(|x| *x += 1.0);
//! assert_eq!(units.get(id).map(|unit| unit.x), Some(3.0));
//!
//! units.restore(&before);
//! assert_eq!(Table::<Unit>::from_bytes(&units.to_bytes())?.hash(), before.hash());
//! # Ok::<(), clawfin_store::file::BadFile>(())
//! ```

mod column;
mod erased;
mod file;
mod lookup;
mod order;
mod plain;
mod recording;
mod row;
mod snapshot;
mod table;

pub use clawfin_store::file::{BadFile, Reader, Stored, Writer};
pub use column::Column;
pub use erased::{ColumnMut, ColumnRef};
pub use lookup::Lookup;
pub use order::RowOrder;
pub use plain::{Plain, type_code};
pub use recording::{Diverged, RecordedTick, Recording};
pub use row::{Field, Row};
pub use snapshot::Snapshot;
pub use table::Table;
