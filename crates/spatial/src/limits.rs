//! What an index accepts, and the margins that keep its box tests from losing a hit to rounding.

/// The most items that one index holds.
pub const MAX_ITEMS: usize = 1 << 26;

/// The largest coordinate, in either direction, and the largest radius of an item. Squared
/// distances stay finite within it.
pub const MAX_COORDINATE: f32 = 1e15;

/// The most corners of a [`Polygon`](crate::Polygon).
pub const MAX_CORNERS: usize = 8;

/// How often an endless ray goes round a [wrapping](crate::Wrap) world. A ray whose limit is farther than that is refused.
pub const MAX_LAPS: u32 = 64;

/// A distance that reaches everything from everywhere. Longer reaches are cut to it.
pub(crate) const FARTHEST: f32 = 8.0 * MAX_COORDINATE;

/// An exact test in `f32` can accept a distance a few roundings beyond the true one. Box tests
/// scale their lengths by this, so that they pass whatever the exact test would.
pub(crate) const GROW: f32 = 1.0 + 8.0 * f32::EPSILON;

/// Distances below this square to zero, so the exact tests cannot tell them from zero.
pub(crate) const TINY: f32 = 1e-18;
