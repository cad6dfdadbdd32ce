//! The space between two parallel lines.

use crate::point::Point;

/// The points whose [`offset`](Self::offset) is within `span`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strip {
    pub(crate) anchor: Point,
    /// A unit vector.
    pub(crate) normal: Point,
    pub(crate) span: [f64; 2],
}

impl Strip {
    /// How far across the strip a point is from the anchor.
    #[inline(always)]
    pub(crate) fn offset(&self, [x, y]: Point) -> f64 {
        (x - self.anchor[0]) * self.normal[0] + (y - self.anchor[1]) * self.normal[1]
    }

    /// How far a point is from the strip.
    #[inline(always)]
    pub(crate) fn gap_to(&self, point: Point) -> f64 {
        let offset = self.offset(point);
        (self.span[0] - offset).max(offset - self.span[1]).max(0.0)
    }

    /// The point on its middle line that is nearest to `point`.
    #[inline(always)]
    pub(crate) fn foot_of(&self, point: Point) -> Point {
        let way = self.span[0].midpoint(self.span[1]) - self.offset(point);
        [0, 1].map(|axis| point[axis] + self.normal[axis] * way)
    }

    /// With room for a square of this half size around each of its points.
    #[inline(always)]
    pub(crate) fn widened(self, half: f64) -> Self {
        Self { span: [self.span[0] - 1.5 * half, self.span[1] + 1.5 * half], ..self }
    }
}
