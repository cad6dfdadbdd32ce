//! How large things may be.

/// The most tiles of a map, in any shape: 4,096 × 4,096. With that, the cost of any way fits in 32 bits.
pub const MAX_TILES: u32 = 1 << 24;
/// The most tiles along one side of a map.
pub const MAX_SIDE: u32 = 1 << 16;
/// The largest radius of an agent, in tiles.
pub const MAX_RADIUS: f32 = 64.0;

/// In tiles. Farther from zero than this, an `f32` is too coarse for a step.
pub(crate) const FARTHEST_TILE: f32 = (1 << 17) as f32;
/// Of places off the map, speeds and ranges.
pub(crate) const HUGE: f32 = 1e12;
