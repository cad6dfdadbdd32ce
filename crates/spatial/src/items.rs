//! The caller's arrays, as an index is built from them.

use crate::error::check_length;
use crate::shape::{is_coordinate, is_radius};
use crate::{Error, MAX_ITEMS, Shape};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::{all, dispatch};
use std::ops::Range;

/// The layers of an item that was given none: the first alone.
pub const DEFAULT_LAYER: u32 = 1;

/// Borrowed columns to [`rebuild`](crate::Index::rebuild) an index from, one row an item.
#[derive(Clone, Copy, Debug)]
pub struct Items<'a> {
    pub(crate) geometry: Geometry<'a>,
    pub(crate) keys: Option<&'a [u64]>,
    pub(crate) layers: Option<&'a [u32]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Geometry<'a> {
    Circles { xs: &'a [f32], ys: &'a [f32], radii: Option<&'a [f32]> },
    Shapes(&'a [Shape]),
}

impl<'a> Items<'a> {
    /// Points.
    pub fn points(xs: &'a [f32], ys: &'a [f32]) -> Self {
        Self::of(Geometry::Circles { xs, ys, radii: None })
    }

    /// Circles.
    pub fn circles(xs: &'a [f32], ys: &'a [f32], radii: &'a [f32]) -> Self {
        Self::of(Geometry::Circles { xs, ys, radii: Some(radii) })
    }

    /// Any mix of points, circles, boxes and segments.
    pub fn shapes(shapes: &'a [Shape]) -> Self {
        Self::of(Geometry::Shapes(shapes))
    }

    /// Names each item by a key of yours instead of its row number.
    ///
    /// Keys must differ. That is not checked, as it would cost more than the rebuild. Queries report
    /// every item that shares a key, but nothing is promised of ties among them, or of `get` and edits by that key.
    #[must_use]
    pub fn keys(self, keys: &'a [u64]) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// Puts each item in layers, one a bit, instead of [`DEFAULT_LAYER`].
    #[must_use]
    pub fn layers(self, layers: &'a [u32]) -> Self {
        Self { layers: Some(layers), ..self }
    }

    fn of(geometry: Geometry<'a>) -> Self {
        Self { geometry, keys: None, layers: None }
    }

    pub(crate) fn len(&self) -> usize {
        match self.geometry {
            Geometry::Circles { xs, .. } => xs.len(),
            Geometry::Shapes(shapes) => shapes.len(),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let len = self.len();
        if len > MAX_ITEMS {
            return Err(Error::TooMany(len));
        }
        check_length("keys", self.keys.map_or(len, <[_]>::len), len)?;
        check_length("layers", self.layers.map_or(len, <[_]>::len), len)?;
        if let Geometry::Circles { xs, ys, radii } = self.geometry {
            check_length("ys", ys.len(), len)?;
            check_length("radii", radii.map_or(len, <[_]>::len), len)?;
            let are_sound = |rows: Range<usize>| {
                let radii = radii.map_or(&[][..], |radii| &radii[rows.clone()]);
                let (xs, ys) = (&xs[rows.clone()], &ys[rows]);
                dispatch!(_ => all(xs, is_coordinate) & all(ys, is_coordinate) & all(radii, is_radius))
            };
            if Threads::for_rows(len).reduce(0..len, 4 * STREAM_GRAIN, &are_sound, &|a, b| a & b) {
                return Ok(());
            }
        }
        (0..len).try_for_each(|row| {
            self.shape(row).check().map_err(|flaw| Error::BadItem { key: self.key(row), flaw })
        })
    }

    pub(crate) fn key(&self, row: usize) -> u64 {
        self.keys.map_or(row as u64, |keys| keys[row])
    }

    fn shape(&self, row: usize) -> Shape {
        match self.geometry {
            Geometry::Circles { xs, ys, radii } => {
                Shape::circle([xs[row], ys[row]], radii.map_or(0.0, |radii| radii[row]))
            }
            Geometry::Shapes(shapes) => shapes[row],
        }
    }
}
