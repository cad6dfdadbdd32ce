//! The scenarios of the Moving AI Lab's benchmarks: a version, and then a trip a line.

use super::rows::{lines, number, separator, split, whole};
use crate::table::fields::quoted;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clawfin::crowd::TileMap;

/// The last fields of a line. Before them are a bucket and the name of the map, which may hold any separator.
const FIELDS: [&str; 6] = ["width", "height", "start x", "start y", "goal x", "goal y"];

/// One line of a scenario.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trip {
    /// The middle of the first tile.
    pub start: [f32; 2],
    /// The middle of the last.
    pub goal: [f32; 2],
    /// The length that the file lists.
    pub length: f64,
}

/// Reads the trips of a scenario, which must be for this map.
pub fn parse_trips(text: &str, map: &TileMap) -> Result<Vec<Trip>> {
    let mut lines = lines(text).peekable();
    lines.next_if(|(_, line)| {
        line.trim_start_matches([' ', '"']).to_lowercase().starts_with("version")
    });
    ensure!(lines.peek().is_some(), "expected at least one trip");
    lines
        .map(|(number, line)| trip(line, map).map_err(|cause| anyhow!("line {number}: {cause}")))
        .collect()
}

fn trip(line: &str, map: &TileMap) -> Result<Trip> {
    let fields: Vec<&str> = split(line, separator(line)).collect();
    let Some([_, _, numbers @ .., length]) = fields.last_chunk::<9>() else {
        bail!(
            "expected 9 fields (bucket, map, {}, length), but found {}",
            FIELDS.join(", "),
            fields.len()
        );
    };
    let mut values = [0.0; FIELDS.len()];
    for ((value, field), name) in values.iter_mut().zip(numbers).zip(FIELDS) {
        *value = whole(field).with_context(|| {
            format!("expected the {name} as a whole number, but found {}", quoted(field))
        })?;
    }
    let ([width, height, start @ .., goal_x, goal_y], [columns, rows]) = (values, map.size());
    if [width, height] != [columns, rows].map(f64::from) {
        bail!(
            "the trip is for a map of {width} × {height}, but this one has {columns} × {rows} tiles"
        );
    }
    let middle = |name: &str, [x, y]: [f64; 2]| {
        let point = [x as f32 + 0.5, y as f32 + 0.5];
        ensure!(map.tile_at(point).is_some(), "the {name} ({x}, {y}) is off the map");
        ensure!(!map.is_wall_at(point), "the {name} ({x}, {y}) is in a wall");
        Ok(point)
    };
    let length = number(length).with_context(|| {
        format!("expected the length as a number, but found {}", quoted(length))
    })?;
    Ok(Trip { start: middle("start", start)?, goal: middle("goal", [goal_x, goal_y])?, length })
}
