//! The narrowphase between a shape and a part of a body, which is a circle or a capsule.

use crate::Contact;
use clawfin_spatial::{Rect, Shape};
use glam::Vec2;
use std::ops::Range;

/// The feature of two shapes whose cores cross.
const CROSSING: u32 = 7;

/// How two shapes stand to each other at one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// From the first shape toward the second.
    pub(super) normal: Vec2,
    /// Between the two surfaces. It is negative where they overlap.
    pub(super) distance: f32,
    /// The second shape is a circle of this centre and radius here.
    pub(super) centre: Vec2,
    pub(super) radius: f32,
}

impl Gap {
    /// The features of the first shape's corners, against the second's side.
    pub(super) const CORNERS: Range<u32> = 2..6;

    #[inline]
    pub(super) fn to_circle(first: &Shape, centre: Vec2, radius: f32) -> Self {
        let Contact { normal, depth } = Contact::between(first, centre, radius);
        Self { normal: normal.into(), distance: -depth, centre, radius }
    }

    /// The place where two shapes are nearest, or overlap most.
    #[inline]
    pub(super) fn nearest(first: &Shape, second: &Shape) -> Self {
        let Core { corners, count, radius } = Core::of(second);
        let mut nearest = Self::to_circle(first, corners[0], radius);
        if count > 1 {
            let mut is_first = true;
            Self::for_each(first, second, |_, gap| {
                if std::mem::take(&mut is_first) || gap.distance < nearest.distance {
                    nearest = gap;
                }
            });
        }
        nearest
    }

    /// Visits each place where two shapes could be nearest, with a number below 8 for its feature.
    /// The second's own corners are 0 and 1.
    pub(super) fn for_each(first: &Shape, second: &Shape, mut visit: impl FnMut(u32, Self)) {
        let cores = [Core::of(first), Core::of(second)];
        let radius = cores[1].radius;
        // Cores that do not cross are nearest at a corner of one of them.
        let crossing = Self::of_crossing(&cores);
        let mut offer = |feature, gap: Self| {
            if crossing.is_none_or(|crossing| crossing.normal.dot(gap.normal) > 0.9) {
                visit(feature, gap);
            }
        };
        for (end, &centre) in cores[1].corners().iter().enumerate() {
            let gap = Self::to_circle(first, centre, radius);
            let shaft = cores[1].corners[1 - end] - centre;
            // A corner that lies beside the shaft cannot meet this end, and would trip it.
            if cores[0].is_face(gap.normal) || shaft.dot(gap.normal) >= -1e-3 * shaft.length() {
                offer(end as u32, gap);
            }
        }
        for (feature, &corner) in
            Self::CORNERS.zip(cores[0].corners()).filter(|_| cores[1].count > 1)
        {
            let gap = Self::to_circle(second, corner, cores[0].radius);
            if cores[1].is_face(gap.normal) {
                offer(feature, gap.flipped(radius));
            }
        }
        if let Some(crossing) = crossing {
            visit(CROSSING, crossing);
        }
    }

    /// The shortest way to part two cores that cross, by the separating axis test.
    fn of_crossing([first, second]: &[Core; 2]) -> Option<Self> {
        let [across_first, across_second] = [first.across()?, second.across()?];
        let along_first = (first.count == 4).then(|| across_first.perp());
        let axes = [Some((across_first, true)), Some((across_second, false))];
        let mut best: Option<Self> = None;
        for (axis, is_first) in
            axes.into_iter().chain([along_first.map(|axis| (axis, true))]).flatten()
        {
            for normal in [axis, -axis] {
                let [front, back] = [first.support(normal), second.support(-normal)];
                let apart = (back - front).dot(normal);
                if apart >= 0.0 {
                    return None;
                }
                let distance = apart - first.radius - second.radius;
                if best.is_none_or(|best| distance > best.distance) {
                    let centre = if is_first { back } else { front + normal * apart };
                    best = Some(Self { normal, distance, centre, radius: second.radius });
                }
            }
        }
        best
    }

    /// The same place with the shapes swapped. `radius` rounds the one that was first.
    pub(super) fn flipped(self, radius: f32) -> Self {
        let centre = self.on_first() - self.normal * radius;
        Self { normal: -self.normal, centre, radius, ..self }
    }

    pub(super) fn on_first(&self) -> Vec2 {
        self.centre - self.normal * (self.radius + self.distance)
    }

    pub(super) fn on_second(&self) -> Vec2 {
        self.centre - self.normal * self.radius
    }
}

/// A point, a segment or a box, and the radius that grows it to a shape.
pub(super) struct Core {
    corners: [Vec2; 4],
    count: usize,
    pub(super) radius: f32,
}

impl Core {
    #[inline]
    pub(super) fn of(shape: &Shape) -> Self {
        let (corners, count, radius) = match *shape {
            Shape::Circle { centre, radius } => ([centre; 4], 1, radius),
            Shape::Segment { from, to } => ([from, to, from, to], 2, 0.0),
            Shape::Capsule { from, to, radius } => ([from, to, from, to], 2, radius),
            _ => {
                let Rect { min, max } = shape.bounds();
                ([min, [max[0], min[1]], max, [min[0], max[1]]], 4, 0.0)
            }
        };
        Self { corners: corners.map(Vec2::from), count, radius }
    }

    /// Whether a contact with this normal is on a flat side, and not on a corner or a curve.
    pub(super) fn is_face(&self, normal: Vec2) -> bool {
        match self.count {
            4 => normal.x == 0.0 || normal.y == 0.0,
            _ => self.across().is_some_and(|across| across.perp_dot(normal).abs() < 1e-5),
        }
    }

    pub(super) fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    /// The normal of a side. A point has none.
    fn across(&self) -> Option<Vec2> {
        match self.count {
            4 => Some(Vec2::Y),
            _ => (self.corners[1] - self.corners[0]).perp().try_normalize(),
        }
    }

    /// The corner that is farthest along `direction`.
    pub(super) fn support(&self, direction: Vec2) -> Vec2 {
        let farther = |a: Vec2, &b: &Vec2| if (b - a).dot(direction) > 0.0 { b } else { a };
        self.corners().iter().fold(self.corners[0], farther)
    }
}

/// A few units in the last place of a point's coordinates.
#[inline]
pub(super) fn rounding(at: Vec2) -> f32 {
    (at.x.abs() + at.y.abs()) * (2.0 * f32::EPSILON)
}
