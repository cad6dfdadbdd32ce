//! A scene file: one circle a row.

use crate::table::{self, Column};
use anyhow::Result;
use clawfin::fish::MAX_FISH;
use clawfin::spatial::{MAX_COORDINATE, Rect};
use std::path::Path;

/// The circles of a file, in its order.
pub struct Scene {
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    pub(crate) radii: Vec<f32>,
}

impl Scene {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let coordinate = |name| Column { name, allowed: -MAX_COORDINATE..=MAX_COORDINATE };
        let radius = Column { name: "radius", allowed: 0.0..=MAX_COORDINATE };
        let ([xs, ys, radii], _) =
            table::read(path, &[coordinate("x"), coordinate("y"), radius], None, MAX_FISH)?;
        Ok(Self { xs, ys, radii })
    }

    /// Each centre and radius.
    pub fn circles(&self) -> impl ExactSizeIterator<Item = ([f32; 2], f32)> {
        (0..self.xs.len()).map(|row| ([self.xs[row], self.ys[row]], self.radii[row]))
    }

    /// The box around every circle, as far as coordinates go. `None` if there are none.
    pub(crate) fn bounds(&self) -> Option<Rect> {
        let boxes = self.circles().map(|(centre, radius)| Rect::around(centre, [radius; 2]));
        let legal =
            |corner: [f32; 2]| corner.map(|edge| edge.clamp(-MAX_COORDINATE, MAX_COORDINATE));
        boxes
            .reduce(|a, b| a.union(&b))
            .map(|bounds| Rect::new(legal(bounds.min), legal(bounds.max)))
    }
}
