//! Any convex shape, as its corners and a radius that rounds them.

use crate::Shape;
use crate::limits::MAX_CORNERS;
use crate::point::{Point, cross, dot, segment_gap_squared, step, sub, wide};

/// A polygon that a box is swept against gains that box's corners.
const ROOM: usize = MAX_CORNERS + 4;

/// The points within `radius` of a convex *core*, which may be as thin as a segment or a point.
#[derive(Clone, Copy)]
pub(crate) struct Hull {
    /// They turn from x toward y.
    corners: [Point; ROOM],
    len: usize,
    pub(crate) radius: f64,
}

impl Hull {
    #[inline]
    pub(crate) fn new(corners: impl IntoIterator<Item = Point>, radius: f64) -> Self {
        let mut hull = Self { corners: [[0.0; 2]; ROOM], len: 0, radius };
        for (place, corner) in hull.corners.iter_mut().zip(corners) {
            *place = corner;
            hull.len += 1;
        }
        hull
    }

    #[inline]
    pub(crate) fn of(shape: &Shape) -> Self {
        let len = match shape {
            Shape::Circle { .. } => 1,
            Shape::Segment { .. } | Shape::Capsule { .. } => 2,
            Shape::Rect(_) => 4,
        };
        Self { len, ..Self::new(shape.corners().map(wide), shape.core().1.into()) }
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[Point] {
        &self.corners[..self.len]
    }

    /// The ends of each side. A segment has one each way.
    #[inline]
    pub(crate) fn sides(&self) -> impl Iterator<Item = [Point; 2]> + Clone {
        let corners = self.corners();
        let next = move |nth: usize| corners.get(nth + 1).unwrap_or(&corners[0]);
        corners.iter().enumerate().map(move |(nth, &from)| [from, *next(nth)])
    }

    fn core_holds(&self, point: Point) -> bool {
        let mut turns = self.sides().map(|[from, to]| cross(sub(to, from), sub(point, from)));
        self.len > 2 && turns.clone().all(|turn| turn >= 0.0) && turns.any(|turn| turn > 0.0)
    }

    /// From `point` to the core.
    pub(crate) fn gap_squared(&self, point: Point) -> f64 {
        if self.core_holds(point) {
            return 0.0;
        }
        let gaps = self.sides().map(|[from, to]| segment_gap_squared(from, to, point));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// From the nearest point of the core to `point`.
    pub(crate) fn way_out(&self, point: Point) -> Point {
        let from_side = |[from, to]: [Point; 2]| {
            let (side, past) = (sub(to, from), sub(point, from));
            let share = dot(past, side) / dot(side, side);
            step(past, side, if share > 0.0 { -share.min(1.0) } else { 0.0 })
        };
        let ways = self.sides().map(from_side).filter(|_| !self.core_holds(point));
        ways.min_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b))).unwrap_or_default()
    }

    /// Whether the two share a point, given that their boxes do. This is the separating axis test, and for what is
    /// round, the distance from each corner.
    pub(crate) fn touches(&self, other: &Self) -> bool {
        let reach = self.radius + other.radius;
        let parts = |own: &Self, other: &Self| {
            own.sides().any(|[from, to]| {
                other.corners().iter().all(|&corner| cross(sub(to, from), sub(corner, from)) < 0.0)
            })
        };
        let is_near = |own: &Self, other: &Self| {
            own.corners().iter().any(|&corner| other.gap_squared(corner) <= reach * reach)
        };
        !(parts(self, other) || parts(other, self))
            || (reach > 0.0 && (is_near(self, other) || is_near(other, self)))
    }

    /// All that it covers as it moves from `-half` to `half`: its Minkowski sum with that segment.
    pub(crate) fn smeared(&self, half: Point) -> Self {
        if half == [0.0; 2] {
            return *self;
        }
        let rank = |nth: usize| (cross(half, self.corners[nth]), dot(half, self.corners[nth]));
        let low = (0..self.len).fold(0, |low, nth| if rank(nth) < rank(low) { nth } else { low });
        let high =
            (0..self.len).fold(low, |high, nth| if rank(nth) > rank(high) { nth } else { high });
        // The outline parts at those two corners, and each half moves its own way.
        let half_outline = |from: usize, to: usize, way: f64| {
            let nths = from..=from + (to + self.len - from) % self.len;
            nths.map(move |nth| step(self.corners[nth % self.len], half, way))
        };
        Self::new(half_outline(low, high, 1.0).chain(half_outline(high, low, -1.0)), self.radius)
    }
}
