//! A scene file: one doll a row.

use crate::table::{self, Column};
use anyhow::Result;
use std::path::Path;

/// The dolls of a file, in its order.
pub(super) struct Scene {
    columns: [Vec<f32>; 4],
    /// Empty if the file has none.
    pub(super) names: Vec<String>,
}

impl Scene {
    pub(super) fn read(path: &Path, most: usize) -> Result<Self> {
        let place = |name| Column { name, allowed: -1e8..=1e8 };
        let size = |name| Column { name, allowed: 0.0..=1e6 };
        let wanted = [place("x"), place("y"), size("radius"), size("weight")];
        let (columns, names) = table::read(path, &wanted, Some("name"), most)?;
        Ok(Self { columns, names })
    }

    /// Each position, radius and weight.
    pub(super) fn dolls(&self) -> impl ExactSizeIterator<Item = ([f32; 2], f32, f32)> {
        let [xs, ys, radii, weights] = &self.columns;
        (0..xs.len()).map(|row| ([xs[row], ys[row]], radii[row], weights[row]))
    }
}
