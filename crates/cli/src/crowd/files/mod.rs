//! Maps and trips, as people and their tools save them.
//!
//! Contents tell the formats apart, whatever a file's name. Commas, semicolons, tabs or spaces separate the fields, and a
//! grid may have a title.

mod grid;
mod moving_ai;
mod rows;
mod trips;

pub use trips::{Trip, parse_trips};

use crate::input;
use anyhow::Result;
use clawfin::crowd::TileMap;
use std::path::Path;

const MAX_BYTES: u64 = 1 << 28;

/// Reads a Moving AI map or a grid of numbers. `-` is standard input.
pub fn read_map(path: &Path) -> Result<TileMap> {
    input::text(path, MAX_BYTES, parse_map)
}

/// Reads a Moving AI scenario for this map.
pub fn read_trips(path: &Path, map: &TileMap) -> Result<Vec<Trip>> {
    input::text(path, MAX_BYTES, |text| parse_trips(text, map))
}

/// Like [`read_map`], from text.
pub fn parse_map(text: &str) -> Result<TileMap> {
    if rows::lines(text).next().is_some_and(|(_, line)| line.starts_with("version")) {
        anyhow::bail!("expected a map, but this is a scenario, which goes after --trips");
    }
    if moving_ai::is_one(text) { moving_ai::parse(text) } else { grid::parse(text) }
}
