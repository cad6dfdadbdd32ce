//! The caller's arrays, as an index is built from them.

use crate::broadphase::Extent;
use crate::convex::Convex;
use crate::error::check_length;
use crate::shape::{is_coordinate, is_radius};
use crate::{Error, MAX_ITEMS, Polygon, Shape, Wrap};

/// The layers of an item that was given none: the first alone.
pub const DEFAULT_LAYER: u32 = 1;

/// Borrowed columns to [`rebuild`](crate::Index::rebuild) an index from, one row an item.
#[derive(Clone, Copy, Debug)]
pub struct Items<'a> {
    pub(crate) geometry: Geometry<'a>,
    /// The rows after those of the geometry.
    pub(crate) polygons: &'a [Polygon],
    pub(crate) keys: Option<&'a [u64]>,
    pub(crate) layers: Option<&'a [u32]>,
    /// What checking them found out, so that a build need not read them again for it.
    pub(crate) extent: Option<Extent>,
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

    /// Polygons.
    pub fn polygons(polygons: &'a [Polygon]) -> Self {
        Self::shapes(&[]).and_polygons(polygons)
    }

    /// Has these polygons too, in the rows after the other items'. Keys and layers cover both.
    #[must_use]
    pub fn and_polygons(self, polygons: &'a [Polygon]) -> Self {
        Self { polygons, ..self }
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
        Self { geometry, polygons: &[], keys: None, layers: None, extent: None }
    }

    pub(crate) fn len(&self) -> usize {
        self.first_polygon() + self.polygons.len()
    }

    fn first_polygon(&self) -> usize {
        match self.geometry {
            Geometry::Circles { xs, .. } => xs.len(),
            Geometry::Shapes(shapes) => shapes.len(),
        }
    }

    pub(crate) fn checked(self, wrap: Option<Wrap>) -> Result<Self, Error> {
        let len = self.len();
        if len > MAX_ITEMS {
            return Err(Error::TooMany(len));
        }
        check_length("keys", self.keys.map_or(len, <[_]>::len), len)?;
        check_length("layers", self.layers.map_or(len, <[_]>::len), len)?;
        if let Geometry::Circles { xs, ys, radii } = self.geometry {
            check_length("ys", ys.len(), xs.len())?;
            check_length("radii", radii.unwrap_or(xs).len(), xs.len())?;
            let extent = Extent::of([xs, ys], radii.map(|radii| [radii; 2]));
            let Extent { bounds, largest, is_sound } = extent;
            let are_places = [bounds.min, bounds.max].into_iter().flatten().all(is_coordinate);
            if is_sound && are_places && is_radius(largest) && self.polygons.is_empty() {
                return Ok(Self { extent: Some(extent), ..self });
            }
        }
        for row in 0..len {
            self.piece(row)
                .check_in(wrap.as_ref())
                .map_err(|flaw| Error::BadItem { key: self.key(row), flaw })?;
        }
        Ok(self)
    }

    pub(crate) fn key(&self, row: usize) -> u64 {
        self.keys.map_or(row as u64, |keys| keys[row])
    }

    #[inline]
    pub(crate) fn piece(&self, row: usize) -> Convex {
        match (row.checked_sub(self.first_polygon()), self.geometry) {
            (Some(nth), _) => Convex::Polygon(self.polygons[nth]),
            (None, Geometry::Circles { xs, ys, radii }) => {
                Shape::circle([xs[row], ys[row]], radii.map_or(0.0, |radii| radii[row])).into()
            }
            (None, Geometry::Shapes(shapes)) => shapes[row].into(),
        }
    }
}
