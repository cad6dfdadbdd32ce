//! Exact overlap tests between two shapes.
//!
//! Two circles are compared in `f32`, exactly as the vector kernels compare them. The rest use `f64`.

use crate::point::{Point, cross, dot, segment_gap_squared, sub, wide};
use crate::{Rect, Shape};

impl Shape {
    /// Whether the two shapes share a point. Every query of the index agrees with this.
    #[inline(always)]
    pub fn touches(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Circle { centre: a, radius: r }, Self::Circle { centre: b, radius: s }) => {
                let (dx, dy, reach) = (b[0] - a[0], b[1] - a[1], r + s);
                dx * dx + dy * dy <= reach * reach
            }
            (Self::Rect(a), Self::Rect(b)) => a.touches(&b),
            _ => self.outline_touches(other),
        }
    }

    fn outline_touches(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Circle { centre, radius }, Self::Rect(rect))
            | (Self::Rect(rect), Self::Circle { centre, radius }) => {
                rect_gap_squared(rect, wide(centre)) <= f64::from(radius) * f64::from(radius)
            }
            (Self::Circle { centre, radius }, Self::Segment { from, to })
            | (Self::Segment { from, to }, Self::Circle { centre, radius }) => {
                // The box test keeps the rounding of a very long segment from reaching outside it.
                self.bounds().touches(&other.bounds())
                    && segment_gap_squared(wide(from), wide(to), wide(centre))
                        <= f64::from(radius) * f64::from(radius)
            }
            (Self::Segment { from, to }, Self::Rect(rect))
            | (Self::Rect(rect), Self::Segment { from, to }) => {
                let corners = Self::Rect(rect).corners();
                self.bounds().touches(&other.bounds()) && line_meets(from, to, &corners)
            }
            (Self::Segment { from: a, to: b }, Self::Segment { from: c, to: d }) => {
                self.bounds().touches(&other.bounds())
                    && line_meets(a, b, &[c, d])
                    && line_meets(c, d, &[a, b])
            }
            // One of the two is a capsule.
            _ => {
                let [(a, r), (b, s)] = [self.core(), other.core()];
                let reach = f64::from(r) + f64::from(s);
                let is_near = |from: &Self, to: &Self| {
                    from.corners()
                        .iter()
                        .any(|&corner| to.gap_squared(wide(corner)) <= reach * reach)
                };
                // Where two cores do not cross, they are nearest at a corner of one of them.
                let cores_are_near = self.bounds().touches(&other.bounds())
                    && (a.touches(&b) || is_near(&a, &b) || is_near(&b, &a));
                cores_are_near || self.end_touches(other) || other.end_touches(self)
            }
        }
    }

    /// A capsule holds the discs at its ends, so it touches every circle that they touch in `f32`.
    fn end_touches(&self, other: &Self) -> bool {
        let (&Self::Capsule { from, to, radius }, Self::Circle { .. }) = (self, other) else {
            return false;
        };
        [from, to].iter().any(|&end| Self::circle(end, radius).touches(other))
    }

    /// A box or a segment, and the radius that grows it to this shape.
    #[inline]
    pub(crate) fn core(&self) -> (Self, f32) {
        match *self {
            Self::Circle { centre, radius } => (Self::Segment { from: centre, to: centre }, radius),
            Self::Capsule { from, to, radius } => (Self::Segment { from, to }, radius),
            _ => (*self, 0.0),
        }
    }

    /// The corners of the core, in order. Some may repeat.
    #[inline]
    pub(crate) fn corners(&self) -> [[f32; 2]; 4] {
        match *self {
            Self::Circle { centre, .. } => [centre; 4],
            Self::Segment { from, to } | Self::Capsule { from, to, .. } => [from, to, to, from],
            Self::Rect(Rect { min, max }) => [min, [max[0], min[1]], max, [min[0], max[1]]],
        }
    }

    /// From `point` to the core.
    #[inline]
    pub(crate) fn gap_squared(&self, point: Point) -> f64 {
        match *self {
            Self::Rect(rect) => rect_gap_squared(rect, point),
            _ => segment_gap_squared(wide(self.corners()[0]), wide(self.corners()[1]), point),
        }
    }
}

fn rect_gap_squared(Rect { min, max }: Rect, point: Point) -> f64 {
    let (below, above) = (sub(wide(min), point), sub(point, wide(max)));
    let gap = [0, 1].map(|axis| below[axis].max(above[axis]).max(0.0));
    dot(gap, gap)
}

/// Whether the endless line through `from` and `to` has `points` on both sides, or on it.
fn line_meets(from: [f32; 2], to: [f32; 2], points: &[[f32; 2]]) -> bool {
    let along = sub(wide(to), wide(from));
    let sides = points.iter().map(|&point| cross(along, sub(wide(point), wide(from))));
    sides.clone().any(|side| side >= 0.0) && sides.clone().any(|side| side <= 0.0)
}
