//! A scene file: one doll a row.

use crate::input;
use crate::scene::{Origin, Purpose, Rounded, median, round};
use crate::table::{self, Column, narrowed};
use crate::text::rounded;
use anyhow::{Context, Result};
use std::path::Path;

/// The dolls of a file, in its order. Those of a map are measured from an origin among them.
pub(super) struct Scene {
    pub(super) origin: Origin,
    columns: [Vec<f32>; 4],
    /// Empty if the file has none, or the game shows none.
    pub(super) names: Vec<String>,
}

impl Scene {
    /// For a game that `f32` serves up to the coordinate `farthest`, and shows the dolls' names if it `is_named`.
    pub(super) fn read(path: &Path, most: usize, farthest: f64, is_named: bool) -> Result<Self> {
        let place = |name| Column { name, allowed: -1e8..=1e8 };
        let size = |name| Column { name, allowed: 0.0..=1e6 };
        let wanted = [place("x"), place("y"), size("radius"), size("weight")];
        let ([xs, ys, radii, weights], names) =
            table::read(path, &wanted, is_named.then_some("name"), most)?;
        let [radii, weights] = [radii, weights].map(narrowed);
        let Rounded { origin, xs, ys, .. } = round([&xs, &ys], &radii, Purpose::Game { farthest })
            .with_context(|| input::name(path))?;
        Ok(Self { origin, columns: [xs, ys, radii, weights], names })
    }

    /// Says which row makes the scene too large along an axis: the one that reaches farthest from the middle.
    pub(super) fn blame(&self, axis: usize) -> Option<String> {
        let middle = median(self.columns[axis].iter().map(|&place| place.into()))?;
        let reach = |row: usize| {
            (f64::from(self.columns[axis][row]) - middle).abs() + f64::from(self.columns[2][row])
        };
        let row = (0..self.dolls().len()).max_by(|&a, &b| reach(a).total_cmp(&reach(b)))?;
        let [x, y] = self.origin.user([0, 1].map(|axis| self.columns[axis][row]));
        Some(format!(
            "the dolls are spread too far for one bin, as row {} under the header, at ({x}, {y}), reaches {} units from their middle; correct or leave out the far rows",
            row + 1,
            rounded(reach(row))
        ))
    }

    /// Each position, radius and weight.
    pub(super) fn dolls(&self) -> impl ExactSizeIterator<Item = ([f32; 2], f32, f32)> {
        let [xs, ys, radii, weights] = &self.columns;
        (0..xs.len()).map(|row| ([xs[row], ys[row]], radii[row], weights[row]))
    }
}
