//! Where a map's tiles are in the game's coordinates.

use crate::limits::{FARTHEST_TILE, MAX_SIDE, MAX_TILES};
use clawfin_core::{BadValue, check};
use glam::{DVec2, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    /// In tiles.
    pub(crate) size: [u32; 2],
    pub(crate) origin: Vec2,
    pub(crate) tile_size: f32,
    /// In tiles: more than any place on the map is rounded by.
    pub(crate) skin: f32,
}

impl Frame {
    pub(super) fn new(size: [u32; 2], origin: [f32; 2], tile_size: f32) -> Result<Self, BadValue> {
        let [width, height] = size;
        check("width", width, 1..=MAX_SIDE)?;
        check("height", height, 1..=MAX_SIDE)?;
        check("width × height", u64::from(width) * u64::from(height), 1..=MAX_TILES.into())?;
        check("tile_size", tile_size, 1e-4..=1e6)?;
        let first = Vec2::from(origin) / tile_size;
        let last = first + Vec2::new(width as f32, height as f32);
        let farthest = first.abs().max(last.abs()).max_element();
        if !(first.is_finite() && farthest <= FARTHEST_TILE) {
            let expected = format!("such that the whole map is within {FARTHEST_TILE} tiles of 0");
            return Err(BadValue::new("origin", origin, expected));
        }
        let skin = 2.0 * f32::EPSILON * farthest.max(64.0);
        Ok(Self { size, origin: Vec2::from(origin) + 0.0, tile_size, skin })
    }

    /// A place in tiles from the origin.
    #[inline]
    pub(crate) fn to_tiles(self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.origin.as_dvec2()) / f64::from(self.tile_size)
    }

    #[inline]
    pub(crate) fn to_point(self, tiles: DVec2) -> Vec2 {
        (self.origin.as_dvec2() + tiles * f64::from(self.tile_size)).as_vec2()
    }

    #[inline]
    pub(crate) fn length_in_tiles(self, length: f32) -> f64 {
        f64::from(length) / f64::from(self.tile_size)
    }

    pub(crate) fn on_map(self, tile: [i32; 2]) -> Option<[u32; 2]> {
        Some(tile.map(i32::cast_unsigned)).filter(|&[x, y]| x < self.size[0] && y < self.size[1])
    }

    /// The far corner, in tiles.
    #[inline]
    pub(crate) fn extent(self) -> DVec2 {
        self.size.map(f64::from).into()
    }
}

/// The tile that holds a place in tiles. Unlike `floor`, this needs no call on a plain x86-64.
#[inline(always)]
pub(crate) fn tile_of(place: DVec2) -> [i32; 2] {
    place.to_array().map(|at| (at as i32).saturating_sub(i32::from(f64::from(at as i32) > at)))
}
