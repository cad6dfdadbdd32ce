//! A grid of numbers, as Tiled and spreadsheets export it.

use super::rows::{lines, separator, split, whole};
use crate::table::fields::quoted;
use anyhow::{Context, Result, bail};
use clawfin::crowd::{MAX_SIDE, MAX_TILES, Tile, TileMap};
use clawfin_host::written::encoding_advice;

pub(super) fn parse(text: &str) -> Result<TileMap> {
    let (first, line) = lines(text).next().context("expected a map, but the file is empty")?;
    let separator = separator(line);
    let (width, mut tiles) = (split(line, separator).count(), Vec::new());
    for (number, line) in lines(text) {
        let start = tiles.len();
        for (column, field) in (1..).zip(split(line, separator)) {
            let Some(code) = whole(field) else {
                let (found, advice) = (quoted(field), encoding_advice(field));
                bail!(
                    "line {number}, column {column}: expected a tile as a whole number, but found {found}{advice}"
                );
            };
            tiles.push(if code == 0.0 || code == -1.0 { Tile::OPEN } else { Tile::WALL });
        }
        if tiles.len() - start != width {
            bail!(
                "line {number}: expected {width} tiles, as in line {first}, but found {}",
                tiles.len() - start
            );
        }
        if tiles.len() > MAX_TILES as usize || width.max(tiles.len() / width) > MAX_SIDE as usize {
            bail!("line {number}: expected at most {MAX_TILES} tiles, and {MAX_SIDE} along a side");
        }
    }
    let tile = |[x, y]: [u32; 2]| tiles[y as usize * width + x as usize];
    Ok(TileMap::from_fn(width as u32, (tiles.len() / width) as u32, tile)?)
}
