//! A scene file: one circle a row.

mod origin;
mod rounding;

pub(crate) use origin::Origin;
pub(crate) use rounding::{FARTHEST, Purpose, Rounded, median, origin_for_walls, round};

use crate::input;
use crate::table::{self, Column};
use anyhow::{Context, Result};
use clawfin::fish::MAX_FISH;
use clawfin::spatial::{MAX_COORDINATE, Rect};
use std::path::Path;

const OCEAN: Purpose = Purpose::Game { farthest: FARTHEST };

const COLUMNS: [Column; 3] = [
    Column { name: "x", allowed: -MAX_COORDINATE..=MAX_COORDINATE },
    Column { name: "y", allowed: -MAX_COORDINATE..=MAX_COORDINATE },
    Column { name: "radius", allowed: 0.0..=MAX_COORDINATE },
];

/// The circles of a file, in its order. Those of a map are measured from an origin among them.
pub struct Scene {
    pub(crate) origin: Origin,
    pub(crate) xs: Vec<f32>,
    pub(crate) ys: Vec<f32>,
    pub(crate) radii: Vec<f32>,
    /// As in [`Rounded`].
    pub(crate) exact_pairs: [Option<u64>; 2],
}

impl Scene {
    /// Reads a file for an ocean, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_for(OCEAN, path)
    }

    pub(crate) fn read_for(purpose: Purpose, path: &Path) -> Result<Self> {
        let (columns, _) = table::read(path, &COLUMNS, None, MAX_FISH)?;
        Self::of(columns, purpose).with_context(|| input::name(path))
    }

    /// Reads the contents of a file for an ocean.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let text = input::decoded(bytes);
        Self::of(table::parse(text.as_bytes(), &COLUMNS, None, MAX_FISH)?.0, OCEAN)
    }

    fn of([xs, ys, radii]: [Vec<f64>; 3], purpose: Purpose) -> Result<Self> {
        let radii = table::narrowed(radii);
        let Rounded { origin, xs, ys, exact_pairs } = round([&xs, &ys], &radii, purpose)?;
        Ok(Self { origin, xs, ys, radii, exact_pairs })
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
