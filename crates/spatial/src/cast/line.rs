use crate::point::{Point, cross, dot, sub};

/// A checked ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) origin: Point,
    /// The direction as it was given. Unlike the unit one it is exact, so a ray that is aimed
    /// straight at a point or a corner meets it.
    pub(super) offset: Point,
    pub(super) direction: Point,
    /// One over the length of `offset`.
    pub(super) unit: f64,
    /// How far away its end is. A hit there may report a distance that is rounded up past this.
    pub(super) span: f32,
    pub(super) max_distance: f32,
    pub(super) radius: f32,
    /// The half sides of the box that it sweeps, if any.
    pub(super) sides: Option<[Point; 2]>,
    /// The radius of a circle around all that it sweeps.
    pub(super) width: f32,
    /// How far moving it across the seam of a world that wraps may have rounded its origin.
    pub(super) slack: f32,
}

impl Line {
    #[inline]
    pub(super) fn length(&self) -> f32 {
        self.span.min(self.max_distance)
    }

    #[inline]
    pub(super) fn start(&self) -> [f32; 2] {
        [self.origin[0] as f32, self.origin[1] as f32]
    }

    #[inline]
    pub(super) fn backward(&self) -> Point {
        self.direction.map(|part| 0.0 - part)
    }

    /// How far `point` is to one side of the line, and how far along it.
    #[inline]
    pub(super) fn aside_and_ahead(&self, point: Point) -> (f64, f64) {
        let to_point = sub(point, self.origin);
        (cross(self.offset, to_point) * self.unit, dot(self.direction, to_point))
    }
}
