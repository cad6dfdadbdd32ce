//! A map's walls in a physics world, as a few large boxes.

use super::frame::tile_of;
use super::tile_map::TileMap;
use crate::Error;
use clawfin_core::hash::pack;
use clawfin_physics::{Blueprint, World};
use clawfin_spatial::{Rect, Shape};
use glam::DVec2;
use std::collections::BTreeMap;

/// No box crosses between squares of this many tiles, so a change of one tile touches only the boxes of its square.
const CHUNK: i32 = 32;

impl TileMap {
    /// The tag of the walls that a map puts in a [`World`]. By that it finds them again, also after a restore.
    pub const WALL_TAG: u64 = u64::MAX;

    /// Makes the walls of `world` that have the [`WALL_TAG`](Self::WALL_TAG) those of this map, with its edge. `wall` gives
    /// each its friction and layers, and may be just [`Blueprint::wall`]. Boxes that are already there are kept.
    pub fn sync_walls(
        &self,
        world: &mut World,
        wall: impl Fn(Shape) -> Blueprint,
    ) -> Result<(), Error> {
        let [columns, rows] = self.frame.size.map(|side| side.cast_signed() / CHUNK);
        let chunks = (-1..=rows).flat_map(|y| (-1..=columns).map(move |x| [x, y]));
        replace(world, |_| true, chunks.flat_map(|chunk| self.boxes(chunk)).collect(), wall)
    }

    /// Like [`sync_walls`](Self::sync_walls), for the walls near one tile that has changed.
    pub fn sync_walls_at(
        &self,
        tile: [u32; 2],
        world: &mut World,
        wall: impl Fn(Shape) -> Blueprint,
    ) -> Result<(), Error> {
        let chunk = tile.map(|at| (at / CHUNK.cast_unsigned()).cast_signed());
        let is_in_chunk = |bounds: &Rect| {
            let middle = self.frame.to_tiles(bounds.centre().into()) / f64::from(CHUNK);
            tile_of(middle) == chunk
        };
        replace(world, is_in_chunk, self.boxes(chunk), wall)
    }

    /// Covers the walls of one square, and one tile of the map's edge, greedily.
    fn boxes(&self, chunk: [i32; 2]) -> Vec<Rect> {
        let [width, height] = self.frame.size.map(i64::from);
        let [left, top] = chunk.map(|at| i64::from(at) * i64::from(CHUNK));
        let mut rows = [0_u32; CHUNK as usize];
        for (y, bits) in (top..=height).zip(&mut rows).filter(|&(y, _)| y >= -1) {
            for (x, bit) in (left..=width).zip(0..CHUNK).filter(|&(x, _)| x >= -1) {
                *bits |= u32::from(self.cell([x as i32, y as i32]).tile.is_wall()) << bit;
            }
        }
        let corner = |x: u32, y: usize| {
            self.frame.to_point(DVec2::new(left as f64 + f64::from(x), top as f64 + y as f64))
        };
        let mut boxes = Vec::new();
        for y in 0..rows.len() {
            while rows[y] != 0 {
                let x = rows[y].trailing_zeros();
                let run = (rows[y] >> x).trailing_ones();
                let mask = (u32::MAX >> (u32::BITS - run)) << x;
                let depth = rows[y..].iter().take_while(|&&bits| bits & mask == mask).count();
                rows[y..y + depth].iter_mut().for_each(|bits| *bits &= !mask);
                boxes.push(Rect::new(corner(x, y), corner(x + run, y + depth)));
            }
        }
        boxes
    }
}

/// Makes `wanted` the only tagged walls in some region.
fn replace(
    world: &mut World,
    is_in_region: impl Fn(&Rect) -> bool,
    wanted: Vec<Rect>,
    wall: impl Fn(Shape) -> Blueprint,
) -> Result<(), Error> {
    let key = |bounds: Rect| [pack(bounds.min), pack(bounds.max)];
    let tagged = world.walls().filter(|wall| wall.tag == TileMap::WALL_TAG);
    let near = tagged.filter(|wall| is_in_region(&wall.shape.bounds()));
    let mut stale: BTreeMap<_, _> = near.map(|wall| (key(wall.shape.bounds()), wall.id)).collect();
    let mut spawned = Vec::new();
    for bounds in wanted.into_iter().filter(|&bounds| stale.remove(&key(bounds)).is_none()) {
        match world.spawn(wall(bounds.into()).tag(TileMap::WALL_TAG)) {
            Ok(id) => spawned.push(id),
            Err(refusal) => {
                spawned.into_iter().rev().try_for_each(|id| world.despawn(id))?;
                return Err(refusal.into());
            }
        }
    }
    Ok(stale.into_values().try_for_each(|id| world.despawn(id))?)
}
