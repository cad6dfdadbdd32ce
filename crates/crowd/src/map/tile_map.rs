//! The tiles of a map, and changes to them.

use super::frame::{Frame, tile_of};
use super::tile::{Cell, Tile};
use crate::Error;
use clawfin_core::{BadValue, hash};
use clawfin_spatial::Rect;
use glam::DVec2;
use std::fmt;
use std::sync::Arc;

/// A grid of square tiles, each a wall or ground with a cost. All around it is wall.
///
/// ```
/// use clawfin_crowd::{Tile, TileMap};
///
/// let mut map = TileMap::new(8, 4)?.placed([-64.0, 0.0], 16.0)?;
/// map.fill([4, 0], [4, 2], Tile::WALL)?;
/// assert_eq!(map.tile_at([5.0, 20.0]), Some([4, 1]));
/// assert!(!map.sees([-30.0, 20.0], [30.0, 20.0]) && map.sees([-30.0, 56.0], [30.0, 56.0]));
/// # Ok::<(), clawfin_crowd::Error>(())
/// ```
///
/// A clone takes constant time: the two share each row until one of them changes it.
#[derive(Clone)]
pub struct TileMap {
    pub(crate) frame: Frame,
    pub(super) rows: Arc<[Arc<[Cell]>]>,
    pub(crate) totals: Totals,
}

/// Sums over all tiles, which a change keeps up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Totals {
    pub(crate) open: u32,
    pub(crate) cost: u32,
    hash: u64,
}

impl Totals {
    /// Adds a tile, or with a `sign` of −1 takes it out.
    #[inline]
    fn count(&mut self, [x, y]: [u32; 2], tile: Tile, sign: i32) {
        self.open = self.open.wrapping_add_signed(sign * i32::from(!tile.is_wall()));
        self.cost = self.cost.wrapping_add_signed(sign * i32::from(tile.cost()));
        let word = hash::mix(u64::from(x) << 40 | u64::from(y) << 8 | u64::from(tile.cost()));
        self.hash = self.hash.wrapping_add(word.wrapping_mul(i64::from(sign).cast_unsigned()));
    }
}

impl TileMap {
    /// A map of open ground. Its tiles are 1 wide, and tile (0, 0) reaches from (0, 0) to (1, 1).
    pub fn new(width: u32, height: u32) -> Result<Self, Error> {
        Self::from_fn(width, height, |_| Tile::OPEN)
    }

    /// Like [`new`](Self::new), with what `tile` gives for each column and row. It is asked row by row.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut tile: impl FnMut([u32; 2]) -> Tile,
    ) -> Result<Self, Error> {
        let (frame, mut totals) = (Frame::new([width, height], [0.0; 2], 1.0)?, Totals::default());
        let mut padded_row = |y: u32| {
            let mut row = vec![Tile::WALL; width as usize + 2];
            for x in (0..width).take_while(|_| y < height) {
                row[x as usize + 1] = tile([x, y]);
                totals.count([x, y], row[x as usize + 1], 1);
            }
            row
        };
        let mut near = [padded_row(height), padded_row(height), padded_row(0)];
        let rows = (0..height).map(|y| {
            near.rotate_left(1);
            near[2] = padded_row(y + 1);
            let cell = |x: usize| {
                let is_wall =
                    |[dx, dy]: [i32; 2]| near[(dy + 1) as usize][x + (dx + 1) as usize].is_wall();
                let bits = Cell::AROUND.map(|offset| u8::from(is_wall(offset)) * Cell::bit(offset));
                Cell { tile: near[1][x + 1], walls: bits.iter().sum() }
            };
            (0..width as usize).map(cell).collect()
        });
        Ok(Self { frame, rows: rows.collect(), totals })
    }

    /// The same tiles, each `tile_size` wide, with the low corner of tile (0, 0) at `origin`.
    pub fn placed(self, origin: impl Into<[f32; 2]>, tile_size: f32) -> Result<Self, Error> {
        Ok(Self { frame: Frame::new(self.frame.size, origin.into(), tile_size)?, ..self })
    }

    /// The number of columns, and of rows.
    pub fn size(&self) -> [u32; 2] {
        self.frame.size
    }

    /// The width of a tile.
    pub fn tile_size(&self) -> f32 {
        self.frame.tile_size
    }

    /// All that it covers.
    pub fn bounds(&self) -> Rect {
        Rect::new(self.frame.origin, self.frame.to_point(self.frame.extent()))
    }

    /// What one tile covers.
    pub fn bounds_of(&self, tile: [u32; 2]) -> Rect {
        let low = DVec2::from(tile.map(f64::from));
        Rect::new(self.frame.to_point(low), self.frame.to_point(low + 1.0))
    }

    /// The column and row of the tile under a point, if that is on the map.
    pub fn tile_at(&self, point: impl Into<[f32; 2]>) -> Option<[u32; 2]> {
        let place = self.frame.to_tiles(point.into().into());
        let is_on_map = place.cmpge(DVec2::ZERO).all() && place.cmplt(self.frame.extent()).all();
        is_on_map.then(|| tile_of(place).map(i32::cast_unsigned))
    }

    /// The tile in this column and row. Off the map, it is a wall.
    #[inline]
    pub fn get(&self, tile: [u32; 2]) -> Tile {
        self.cell(tile.map(u32::cast_signed)).tile
    }

    /// Whether a point is in a wall, or off the map.
    pub fn is_wall_at(&self, point: impl Into<[f32; 2]>) -> bool {
        self.tile_at(point).is_none_or(|tile| self.get(tile).is_wall())
    }

    /// Changes one tile, in constant time unless a clone shares its row.
    pub fn set(&mut self, at: [u32; 2], tile: Tile) -> Result<(), Error> {
        self.fill(at, at, tile)
    }

    /// Changes each tile from column and row `first` to `last`, both included.
    pub fn fill(&mut self, first: [u32; 2], last: [u32; 2], tile: Tile) -> Result<(), Error> {
        let [width, height] = self.frame.size;
        if let Some(off) = [first, last].into_iter().find(|&[x, y]| x >= width || y >= height) {
            return Err(
                BadValue::new("tile", off, format!("on the map of {width} × {height}")).into()
            );
        }
        if first[0] > last[0] || first[1] > last[1] {
            return Err(BadValue::new("last", last, format!("at or after {first:?}")).into());
        }
        for y in first[1]..=last[1] {
            (first[0]..=last[0]).for_each(|x| self.replace([x, y], tile));
        }
        Ok(())
    }

    /// A hash of its tiles and its place. It takes constant time, and is the same on every target.
    pub fn hash(&self) -> u64 {
        let Frame { size: [width, height], origin, tile_size, .. } = self.frame;
        let place = [hash::pack(origin.into()), tile_size.to_bits().into()];
        hash::of_words([width.into(), height.into(), self.totals.hash].into_iter().chain(place))
    }

    pub(super) fn replace(&mut self, at: [u32; 2], tile: Tile) {
        let old = self.get(at);
        if old == tile {
            return;
        }
        self.totals.count(at, old, -1);
        self.totals.count(at, tile, 1);
        let (rows, [x, y]) = (Arc::make_mut(&mut self.rows), at.map(|part| part as usize));
        Arc::make_mut(&mut rows[y])[x].tile = tile;
        for [dx, dy] in Cell::AROUND.into_iter().filter(|_| old.is_wall() != tile.is_wall()) {
            let row = rows.get_mut(y.wrapping_add_signed(dy as isize)).map(Arc::make_mut);
            if let Some(cell) = row.and_then(|row| row.get_mut(x.wrapping_add_signed(dx as isize)))
            {
                cell.walls ^= Cell::bit([-dx, -dy]);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn cell(&self, [x, y]: [i32; 2]) -> Cell {
        self.row(y).get(x as usize).copied().unwrap_or(Cell::OUTSIDE)
    }

    /// It is empty off the map.
    #[inline(always)]
    pub(crate) fn row(&self, y: i32) -> &[Cell] {
        self.rows.get(y as usize).map_or(&[], |row| row)
    }

    /// Whether any ground costs more than 1.
    pub(crate) fn has_costs(&self) -> bool {
        self.totals.cost != self.totals.open
    }
}

impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        self.frame == other.frame && self.totals == other.totals && self.rows == other.rows
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_struct("TileMap");
        map.field("size", &self.size()).field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
