//! The map that every horde starts on.

use clawfin::Random;
use clawfin::crowd::{Error, Tile, TileMap};
use std::sync::LazyLock;

/// In tiles.
pub(super) const SIZE: [u32; 2] = [640, 360];
/// The side of the plot that one building stands on.
const PLOT: u32 = 40;

/// Drawn once. Each horde's copy shares the tiles until it changes one.
static TOWN: LazyLock<Result<TileMap, Error>> = LazyLock::new(|| {
    TileMap::from_fn(SIZE[0], SIZE[1], |tile| if is_built(tile) { Tile::WALL } else { Tile::OPEN })
});

/// Towers, houses and walled yards, around a square.
pub(super) fn map() -> Result<TileMap, Error> {
    TOWN.clone()
}

fn is_built(tile: [u32; 2]) -> bool {
    let plot = tile.map(|at| at / PLOT);
    let is_central = |axis: usize| (plot[axis] * PLOT + PLOT / 2).abs_diff(SIZE[axis] / 2) < PLOT;
    if is_central(0) && is_central(1) {
        return false;
    }
    let mut random = Random::new(1, plot[1].into(), plot[0].into());
    let [x, y] = tile.map(|at| (at % PLOT) as f32 - random.between(16.0, 23.0));
    let [wide, high] = [(); 2].map(|()| random.between(7.0, 14.0));
    let is_within = |inset: f32| x.abs() < wide - inset && y.abs() < high - inset;
    match random.below(5) {
        0 => x.hypot(y) < wide,
        1 => is_within(0.0) && !is_within(3.0) && x.abs() > 3.0,
        _ => is_within(0.0),
    }
}
