//! The maps of the Moving AI Lab's benchmarks: a few lines of header, and a letter for each tile.

use super::rows::lines;
use crate::table::fields::quoted;
use anyhow::{Context, Result, bail};
use clawfin::crowd::{MAX_SIDE, MAX_TILES, Tile, TileMap};
use clawfin_host::written::encoding_advice;

const KEYS: [&str; 4] = ["type", "height", "width", "map"];

/// A line of the header, as its place in [`KEYS`] and its value.
fn entry(line: &str) -> Option<(usize, &str)> {
    let mut words = line.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
    let key = words.next()?;
    Some((
        KEYS.iter().position(|known| known.eq_ignore_ascii_case(key))?,
        words.next().unwrap_or(""),
    ))
}

pub(super) fn is_one(text: &str) -> bool {
    lines(text).next().is_some_and(|(_, line)| entry(line).is_some())
}

pub(super) fn parse(text: &str) -> Result<TileMap> {
    let mut lines = lines(text);
    let ([width, height], mut last) = header(&mut lines)?;
    let mut tiles = Vec::new();
    for y in 0..height {
        let Some((number, row)) = lines.next() else {
            bail!("line {last}: the map ends after {y} rows, but its height is {height}");
        };
        // A spreadsheet pads each line to the header's fields.
        let row = row.trim_end_matches([' ', '\t', ',', ';']).trim_matches('"');
        for (column, letter) in (1..).zip(row.chars()) {
            tiles.push(match letter {
                '.' | 'G' | 'S' => Tile::OPEN,
                '@' | 'O' | 'T' | 'W' => Tile::WALL,
                _ => bail!(
                    "line {number}, column {column}: unknown tile {letter:?}; expected one of . G S for ground, or @ O T W for a wall{}",
                    encoding_advice(&letter.to_string())
                ),
            });
        }
        if row.len() != width as usize {
            bail!(
                "line {number}: expected {width} tiles, as the map's width says, but found {}",
                row.len()
            );
        }
        last = number;
    }
    if let Some((number, _)) = lines.next() {
        bail!("line {number}: the map goes on past its height of {height} rows");
    }
    Ok(TileMap::from_fn(width, height, |[x, y]| tiles[(y * width + x) as usize])?)
}

/// The width and the height, and the number of the header's last line.
fn header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<([u32; 2], usize)> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let expected = || {
            format!(
                "line {number}: expected `type`, `height`, `width` or `map`, but found {}",
                quoted(line)
            )
        };
        let (key, value) = entry(line).with_context(expected)?;
        let side = || {
            let side = value.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
            side.with_context(|| {
                format!(
                    "line {number}: expected a {} from 1 to {MAX_SIDE}, but found {}",
                    KEYS[key],
                    quoted(value)
                )
            })
        };
        match (KEYS[key], width.zip(height)) {
            ("height", _) => height = Some(side()?),
            ("width", _) => width = Some(side()?),
            ("map", None) => bail!("line {number}: expected a `height` and a `width` before `map`"),
            ("map", Some((width, height)))
                if u64::from(width) * u64::from(height) > MAX_TILES.into() =>
            {
                bail!(
                    "line {number}: {width} × {height} is more than the limit of {MAX_TILES} tiles"
                )
            }
            ("map", Some(size)) => return Ok((size.into(), number)),
            _ => {}
        }
    }
    bail!("the file ends before the line `map`")
}
