//! Tile maps, and what moves among their walls.

mod cast;
mod file;
mod frame;
mod scatter;
mod shadow;
mod slide;
mod sweep;
mod tile;
mod tile_map;
mod world;

pub use cast::TileHit;
pub(crate) use file::{MapReader, MapWriter};
pub(crate) use frame::{Frame, tile_of};
pub(crate) use shadow::Shadow;
pub(crate) use tile::Cell;
pub use tile::Tile;
pub use tile_map::TileMap;
