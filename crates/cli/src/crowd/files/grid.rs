//! A grid of numbers, as Tiled and spreadsheets export it.

use super::rows::{lines, separator, split, whole};
use crate::table::fields::quoted;
use anyhow::{Context, Result, bail};
use clawfin::crowd::{MAX_SIDE, MAX_TILES, Tile, TileMap};
use clawfin_host::written::encoding_advice;

pub(super) fn parse(text: &str) -> Result<TileMap> {
    // Only above a grid that is too wide for it can a short line of words be told from a bad row.
    let titles = lines(text).take_while(|(_, line)| is_title(line)).count();
    let is_wide =
        lines(text).nth(titles).is_some_and(|(_, line)| split(line, separator(line)).count() > 2);
    let rows = lines(text).skip(if is_wide { titles } else { 0 });
    let (first, line) = rows.clone().next().context("expected a map, but the file is empty")?;
    let separator = separator(line);
    let header = rows.clone().nth(1).and_then(|(_, next)| header(line, next, separator));
    let (width, index) = header.unwrap_or((split(line, separator).count(), 0));
    let rows = rows.skip(usize::from(header.is_some()));
    let mut tiles = Vec::new();
    for (number, line) in rows {
        let start = tiles.len();
        for (column, field) in (1..).zip(split(line, separator)).skip(index) {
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

/// If `line` is the header `0,1,2,…` that pandas writes, the width of the map, and the number of columns before
/// the tiles: 1 if it numbers the rows too.
fn header(line: &str, next: &str, separator: char) -> Option<(usize, usize)> {
    let fields = split(line, separator);
    let has_corner = fields.clone().next()?.is_empty();
    let mut names = fields.skip(usize::from(has_corner)).map(str::parse::<u32>);
    let count = names.clone().count();
    // Among spaces, the empty corner shows only in that the rows are longer.
    let is_indexed =
        has_corner || (separator == ' ' && split(next, separator).count() == count + 1);
    let is_header = match has_corner {
        true => count > 0 && names.all(|name| name.is_ok()),
        false => count > 2 && names.zip(0..).all(|(name, nth)| name == Ok(nth)),
    };
    is_header.then_some((count, usize::from(is_indexed)))
}

/// Such as `Level 1`, or `Author,me`.
fn is_title(line: &str) -> bool {
    let fields = line.split([',', ';', '\t', '|']).filter(|field| !field.trim().is_empty());
    let numbers = line.split_whitespace().filter(|word| whole(word).is_some());
    line.trim_start_matches([' ', '"', '#']).starts_with(char::is_alphabetic)
        && fields.count() <= 2
        && numbers.count() < 2
}
