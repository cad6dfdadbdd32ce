//! Each call that the hosts have, described once.
//!
//! `clawfin-bind` reads these files and writes each host's methods, with their types and these doc comments. A file is a
//! class. A function's first parameter is the object, unless the function makes one. `Option` and `Changes` parameters may be
//! left out, and the host supplies the `pool`. A function that gives a `Lent` or a `Column` is one of the object's columns.

pub mod crowd;
pub mod crowd_snapshot;
pub mod flow_field;
pub mod index;
pub mod options;
pub mod records;
pub mod tile_map;
pub mod world;
pub mod world_snapshot;

/// Every type that the calls name, for the code that is made from them.
pub mod types {
    pub use super::options::*;
    pub use super::records::*;
    pub use crate::argument::{Bytes, Cell, Changes, Filter, Id, Mask, Tiles, Vector};
    pub use crate::indexed_crowd::IndexedCrowd as Crowd;
    pub use crate::lists::NearestLists;
    pub use crate::origin::{Editing, Point, Precise, Scene};
    pub use crate::output::{Columns, Current, Hash, List};
    pub use clawfin::crowd::{FlowField, Goal, Order, Snapshot as CrowdSnapshot, TileMap};
    pub use clawfin::physics::{Part, Snapshot as WorldSnapshot, World};
    pub use clawfin::spatial::Rect;
}
