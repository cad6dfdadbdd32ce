//! Shapes as a host's language gives them.

use super::rounding::{COARSE_FOR_GAME, Point, global, local, rounding, too_coarse};
use crate::Result;
use clawfin::spatial::Shape;

/// A shape whose coordinates are `f64`.
#[derive(Clone, Copy, Debug)]
pub struct Precise {
    /// Gives its kind and its radius.
    form: Shape,
    /// The corners of a box, the ends of a line, or a circle's centre twice.
    ends: [Point; 2],
}

impl Precise {
    /// A shape of the kind and radius of `form`, between these ends.
    pub(crate) fn new(form: Shape, ends: [Point; 2]) -> Self {
        Self { form, ends }
    }

    /// A disc, or a point.
    pub fn circle(centre: Point, radius: f32) -> Self {
        Self::new(Shape::circle([0.0; 2], radius), [centre; 2])
    }

    /// An axis-aligned box.
    pub fn rect(min: Point, max: Point) -> Self {
        Self::new(Shape::rect([0.0; 2], [0.0; 2]), [min, max])
    }

    /// Undoes [`measured_from`](Self::measured_from).
    pub(super) fn of(shape: Shape, origin: Point) -> Self {
        let ends = match shape {
            Shape::Segment { from, to } | Shape::Capsule { from, to, .. } => [from, to],
            Shape::Rect(rect) => [rect.min, rect.max],
            _ => [shape.centre(); 2],
        };
        Self::new(shape, ends.map(|end| global(end, origin)))
    }

    /// The shape for an ocean or a world, which have no origin of their own. It is refused if `f32` cannot hold it.
    pub fn rounded(&self) -> Result<Shape> {
        let (shape, error) = (self.measured_from([0.0; 2]), self.error([0.0; 2]));
        // The game has its own words for an impossible shape.
        if shape.check().is_ok() && self.size() > 0.0 && error > COARSE_FOR_GAME * self.size() {
            let advice = "subtract an origin near the game from every coordinate";
            return Err(too_coarse(self.centre(), error, self.size(), advice));
        }
        Ok(shape)
    }

    /// The centre of a body of this radius, [`rounded`](Self::rounded).
    pub fn place(centre: Point, radius: f32) -> Result<[f32; 2]> {
        Self::circle(centre, radius).rounded().map(|shape| shape.centre())
    }

    /// The corners of a body, which are refused as the box around them would be.
    pub fn corners(corners: &[Point]) -> Result<Vec<[f32; 2]>> {
        Self::around(corners).rounded()?;
        Ok(corners.iter().map(|&corner| local(corner, [0.0; 2])).collect())
    }

    /// The least box around some points.
    pub(super) fn around(points: &[Point]) -> Self {
        let along = |axis: usize| points.iter().map(move |point| point[axis]);
        let bound = |pick| [0, 1].map(|axis| along(axis).reduce(pick).unwrap_or(0.0));
        Self::rect(bound(f64::min as fn(f64, f64) -> f64), bound(f64::max))
    }

    pub(super) fn measured_from(&self, origin: Point) -> Shape {
        let [from, to] = self.ends.map(|end| local(end, origin));
        match self.form {
            Shape::Circle { radius, .. } => Shape::circle(from, radius),
            Shape::Capsule { radius, .. } => Shape::capsule(from, to, radius),
            Shape::Segment { .. } => Shape::segment(from, to),
            _ => Shape::rect(from, to),
        }
    }

    /// How far that moves any coordinate.
    pub(super) fn error(&self, origin: Point) -> f64 {
        let errors = self.ends.map(|end| [0, 1].map(|axis| rounding(end[axis] - origin[axis])));
        errors.into_iter().flatten().fold(0.0, f64::max)
    }

    pub(super) fn centre(&self) -> Point {
        [0, 1].map(|axis| self.ends[0][axis].midpoint(self.ends[1][axis]))
    }

    /// Half its longer side.
    pub(super) fn size(&self) -> f64 {
        let [width, height] = [0, 1].map(|axis| (self.ends[1][axis] - self.ends[0][axis]).abs());
        let radius = match self.form {
            Shape::Circle { radius, .. } | Shape::Capsule { radius, .. } => radius,
            _ => 0.0,
        };
        width.max(height) / 2.0 + f64::from(radius)
    }
}

impl From<Shape> for Precise {
    fn from(shape: Shape) -> Self {
        Self::of(shape, [0.0; 2])
    }
}
