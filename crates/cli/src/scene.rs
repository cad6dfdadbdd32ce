//! A scene file: one circle a row.

use crate::input;
use crate::table::{self, Column};
use anyhow::Result;
use clawfin::fish::MAX_FISH;
use clawfin::spatial::{MAX_COORDINATE, Rect};
use std::path::Path;

const COLUMNS: [Column; 3] = [
    Column { name: "x", allowed: -MAX_COORDINATE..=MAX_COORDINATE },
    Column { name: "y", allowed: -MAX_COORDINATE..=MAX_COORDINATE },
    Column { name: "radius", allowed: 0.0..=MAX_COORDINATE },
];

/// The circles of a file, in its order.
pub struct Scene {
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    pub(crate) radii: Vec<f32>,
}

impl Scene {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let ([xs, ys, radii], _) = table::read(path, &COLUMNS, None, MAX_FISH)?;
        Ok(Self { xs, ys, radii })
    }

    /// Reads the contents of a file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let text = input::decoded(bytes);
        let ([xs, ys, radii], _) = table::parse(text.as_bytes(), &COLUMNS, None, MAX_FISH)?;
        Ok(Self { xs, ys, radii })
    }

    /// Each centre and radius.
    pub fn circles(&self) -> impl ExactSizeIterator<Item = ([f32; 2], f32)> {
        (0..self.xs.len()).map(|row| ([self.xs[row], self.ys[row]], self.radii[row]))
    }

    /// The box around every circle, as far as coordinates go. `None` if there are none.
    pub fn bounds(&self) -> Option<Rect> {
        let boxes = self.circles().map(|(centre, radius)| Rect::around(centre, [radius; 2]));
        let legal =
            |corner: [f32; 2]| corner.map(|edge| edge.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        boxes
            .reduce(|a, b| a.union(&b))
            .map(|bounds| Rect::new(legal(bounds.min), legal(bounds.max)))
    }
}
