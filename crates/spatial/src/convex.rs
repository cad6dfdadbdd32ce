//! A shape or a polygon, for code that takes either.

use crate::hull::Hull;
use crate::point::{Point, narrow, step, wide};
use crate::shape::check_point;
use crate::{Flaw, Polygon, Rect, Shape};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex {
    Shape(Shape),
    Polygon(Polygon),
}

impl Convex {
    /// The shape itself, or the box around a polygon.
    #[inline]
    pub(crate) fn shape(&self) -> Shape {
        match self {
            Self::Shape(shape) => *shape,
            Self::Polygon(polygon) => polygon.bounds().into(),
        }
    }

    #[inline]
    pub(crate) fn polygon(&self) -> Option<&Polygon> {
        if let Self::Polygon(polygon) = self { Some(polygon) } else { None }
    }

    /// The shape itself, or the sides of a polygon.
    #[inline]
    pub(crate) fn outline(&self) -> impl Iterator<Item = Shape> + Clone {
        let shape = self.polygon().is_none().then(|| self.shape());
        shape.into_iter().chain(self.polygon().into_iter().flat_map(Polygon::sides))
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        self.shape().bounds()
    }

    #[inline]
    pub(crate) fn hull(&self) -> Hull {
        match self {
            Self::Shape(shape) => Hull::of(shape),
            Self::Polygon(polygon) => polygon.hull(),
        }
    }

    /// A polygon was checked when it was made, but may have been moved since.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Flaw> {
        match self {
            Self::Shape(shape) => shape.check(),
            Self::Polygon(polygon) => polygon.corners().iter().copied().try_for_each(check_point),
        }
    }

    /// Moved, with one rounding.
    pub(crate) fn shifted(&self, by: Point) -> Self {
        let moved = |point: [f32; 2]| narrow(step(wide(point), by, 1.0));
        match self {
            _ if by == [0.0; 2] => *self,
            Self::Shape(shape) => Self::Shape(shape.with_points(moved)),
            Self::Polygon(polygon) => Self::Polygon(polygon.with_points(moved)),
        }
    }

    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(a), Self::Shape(b)) => a.touches(b),
            (Self::Polygon(a), Self::Polygon(b)) => a.touches_polygon(b),
            (Self::Polygon(polygon), Self::Shape(shape))
            | (Self::Shape(shape), Self::Polygon(polygon)) => polygon.touches(shape),
        }
    }

    #[inline]
    pub(crate) fn distance_to(&self, point: [f32; 2]) -> f32 {
        match self {
            Self::Shape(shape) => shape.distance_to(point),
            Self::Polygon(polygon) => polygon.distance_to(point),
        }
    }
}

impl From<Shape> for Convex {
    #[inline]
    fn from(shape: Shape) -> Self {
        Self::Shape(shape)
    }
}
