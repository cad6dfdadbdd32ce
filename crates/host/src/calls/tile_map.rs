//! A grid of square tiles, each a wall or ground. All around it is wall.
//!
//! A tile is its cost: 0 for a wall, 1 for open ground, and up to 255 for ground that agents avoid, such as mud. A cost
//! changes their way, and not their speed. A crowd or a flow field keeps a copy of the map that it is given.

use super::options::{Blueprint, Sweep};
use super::records::TileHit;
use crate::argument::{Cell, Changes, Tiles, Vector, check_len};
use crate::batch::as_bodies;
use crate::output::{Columns, Hash};
use crate::{Pool, Result};
use clawfin::crowd::{self, Tile, TileMap};
use clawfin::physics::World;
use clawfin::spatial::{Rect, Shape};

/// A map of open ground, or of these `tiles`, row by row. Its tiles are 1 wide, and the first starts at (0, 0).
pub fn new(width: u32, height: u32, tiles: Option<Tiles>) -> Result<TileMap> {
    let Some(Tiles { costs, width: row }) = tiles else { return Ok(TileMap::new(width, height)?) };
    row.map_or(Ok(()), |row| check_len("tiles[0]", row, width as usize))?;
    check_len("tiles", costs.len(), (width as usize).saturating_mul(height as usize))?;
    let cost = |[x, y]: Cell| costs[y as usize * width as usize + x as usize];
    Ok(TileMap::from_fn(width, height, |cell| Tile::with_cost(cost(cell)))?)
}

/// A copy whose tiles are `tile_size` wide, and whose first tile has its low corner at `origin`.
pub fn placed(map: &TileMap, origin: Vector, tile_size: f32) -> Result<TileMap> {
    Ok(map.clone().placed(origin, tile_size)?)
}

/// The number of columns, and of rows.
pub fn size(map: &TileMap) -> Cell {
    map.size()
}

/// The width of a tile.
pub fn tile_size(map: &TileMap) -> f32 {
    map.tile_size()
}

/// All that it covers.
pub fn bounds(map: &TileMap) -> Rect {
    map.bounds()
}

/// What one tile covers.
pub fn bounds_of(map: &TileMap, tile: Cell) -> Rect {
    map.bounds_of(tile)
}

/// The column and row of the tile under a point, if that is on the map.
pub fn tile_at(map: &TileMap, point: Vector) -> Option<Cell> {
    map.tile_at(point)
}

/// The cost of the tile in this column and row. Off the map, it is a wall.
pub fn get(map: &TileMap, tile: Cell) -> u8 {
    map.get(tile).cost()
}

/// The cost of every tile, row by row.
pub fn tiles(map: &TileMap) -> Vec<u8> {
    let [width, height] = map.size();
    (0..height).flat_map(|y| (0..width).map(move |x| map.get([x, y]).cost())).collect()
}

/// Changes one tile.
pub fn set(map: &mut TileMap, tile: Cell, cost: u8) -> Result {
    Ok(map.set(tile, Tile::with_cost(cost))?)
}

/// Changes each tile from column and row `first` to `last`, both included.
pub fn fill(map: &mut TileMap, first: Cell, last: Cell, cost: u8) -> Result {
    Ok(map.fill(first, last, Tile::with_cost(cost))?)
}

/// Whether a point is in a wall, or off the map.
pub fn is_wall_at(map: &TileMap, point: Vector) -> bool {
    map.is_wall_at(point)
}

/// Whether the straight line between two points touches no wall.
pub fn sees(map: &TileMap, start: Vector, end: Vector) -> bool {
    map.sees(start, end)
}

/// For each start and its end, whether the straight line between them touches no wall.
pub fn lines_of_sight(
    map: &TileMap,
    pool: &impl Pool,
    starts: Vec<Vector>,
    ends: Vec<Vector>,
) -> Result<Vec<bool>> {
    check_len("ends", ends.len(), starts.len())?;
    let mut seen = vec![false; starts.len()];
    pool.run(as_bodies(starts.len()), || map.lines_of_sight(&starts, &ends, &mut seen))??;
    Ok(seen)
}

/// For each ray, the first wall that it meets. A direction may have any length.
pub fn casts(
    map: &TileMap,
    pool: &impl Pool,
    origins: Vec<Vector>,
    directions: Vec<Vector>,
    sweep: Changes<Sweep>,
) -> Result<Columns<TileHit>> {
    const MISS: TileHit =
        TileHit { tile: None, distance: f32::INFINITY, normal: [0.0; 2], position: [0.0; 2] };
    let rays = sweep.apply(Sweep::default())?.rays(&origins, &directions)?;
    let mut hits = vec![None; rays.len()];
    pool.run(as_bodies(rays.len()), || map.casts(&rays, &mut hits))??;
    let row = |crowd::TileHit { tile, distance, normal, position, .. }| TileHit {
        tile,
        distance,
        normal,
        position,
    };
    Ok(hits.into_iter().map(|hit| hit.map_or(MISS, row)).collect())
}

/// So many random places where circles of this radius overlap no wall and no other: within `area`, or else anywhere.
pub fn scatter(
    map: &TileMap,
    count: usize,
    radius: f32,
    seed: u64,
    area: Option<Rect>,
) -> Result<Vec<Vector>> {
    let area = area.unwrap_or(Rect::ALL);
    Ok(map.scatter(count, radius, seed, |at| area.touches(&Rect::new(at, at)))?)
}

/// Gives a physics world this map's walls and its edge, in place of those that a map gave it before.
pub fn sync_walls(map: &TileMap, world: &mut World, blueprint: Changes<Blueprint>) -> Result {
    Ok(map.sync_walls(world, walls(&blueprint)?)?)
}

/// Like `sync_walls`, for the walls near one tile that has changed.
pub fn sync_walls_at(
    map: &TileMap,
    tile: Cell,
    world: &mut World,
    blueprint: Changes<Blueprint>,
) -> Result {
    Ok(map.sync_walls_at(tile, world, walls(&blueprint)?)?)
}

/// Changes that one shape takes, every shape takes.
fn walls(blueprint: &Changes<Blueprint>) -> Result<impl Fn(Shape) -> Blueprint> {
    _ = blueprint.apply(Blueprint::wall(Shape::point([0.0; 2])))?;
    Ok(|shape| blueprint.apply(Blueprint::wall(shape)).unwrap_or_else(|_| Blueprint::wall(shape)))
}

/// A hash of its tiles and its place, which is the same in every host.
pub fn hash(map: &TileMap) -> Hash {
    Hash(map.hash())
}
