//! The geometry of one wall, in `f64`, so that a long wall is as straight as a short one.

use clawfin_spatial::{Item, Polygon, Shape};
use glam::DVec2;

/// Newton's method needs one step for a flat side, and a few dozen to graze a round one.
const NEWTON_STEPS: usize = 48;

/// A box between two corners, a polygon inside such a box, or a capsule between two ends. It is convex.
#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    from: DVec2,
    to: DVec2,
    radius: f64,
    is_box: bool,
    polygon: Option<Polygon>,
}

/// How a point stands to a wall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    /// To the wall's edge. It is negative inside.
    pub(super) distance: f64,
    /// The unit direction in which that grows.
    pub(super) normal: DVec2,
}

pub(super) fn wide(point: [f32; 2]) -> DVec2 {
    point.map(f64::from).into()
}

pub(super) fn narrow(point: DVec2) -> [f32; 2] {
    point.as_vec2().into()
}

impl From<Shape> for Wall {
    fn from(shape: Shape) -> Self {
        let (from, to, radius, is_box) = match shape {
            Shape::Circle { centre, radius } => (centre, centre, radius, false),
            Shape::Segment { from, to } => (from, to, 0.0, false),
            Shape::Capsule { from, to, radius } => (from, to, radius, false),
            _ => (shape.bounds().min, shape.bounds().max, 0.0, true),
        };
        Self { from: wide(from), to: wide(to), radius: radius.into(), is_box, polygon: None }
    }
}

impl From<Item<'_>> for Wall {
    fn from(item: Item<'_>) -> Self {
        Self { polygon: item.polygon().copied(), ..item.shape().into() }
    }
}

impl Wall {
    pub(super) fn gap(&self, point: DVec2) -> Gap {
        match &self.polygon {
            Some(polygon) => polygon_gap(polygon, point),
            None if self.is_box => self.box_gap(point),
            None => self.capsule_gap(point),
        }
    }

    fn box_gap(&self, point: DVec2) -> Gap {
        let outside = point - point.max(self.from).min(self.to);
        let distance = outside.length();
        if distance > 0.0 {
            return Gap { distance, normal: outside / distance };
        }
        let (below, above) = (self.from - point, point - self.to);
        [(above.y, DVec2::Y), (below.y, DVec2::NEG_Y), (above.x, DVec2::X), (below.x, DVec2::NEG_X)]
            .map(|(distance, normal)| Gap { distance, normal })
            .into_iter()
            .fold(Gap { distance: f64::MIN, normal: DVec2::Y }, |nearest, side| {
                if side.distance > nearest.distance { side } else { nearest }
            })
    }

    fn capsule_gap(&self, point: DVec2) -> Gap {
        let along = self.share_along(point);
        let outside = point - self.from.lerp(self.to, along);
        let (distance, square) = if 0.0 < along && along < 1.0 {
            // Beside the segment the normal is square to it, however near the point is.
            let square = self.axis().perp();
            let aside = outside.dot(square);
            (aside.abs(), Some(if aside < 0.0 { -square } else { square }))
        } else {
            (outside.length(), None)
        };
        let normal =
            square.or_else(|| outside.try_normalize()).unwrap_or_else(|| self.axis().perp());
        Gap { distance: distance - self.radius, normal }
    }

    fn axis(&self) -> DVec2 {
        (self.to - self.from).normalize_or(DVec2::X)
    }

    /// Where a capsule's segment is nearest to `point`, from 0 to 1.
    fn share_along(&self, point: DVec2) -> f64 {
        let run = self.to - self.from;
        share((point - self.from).dot(run), run.length_squared())
    }

    /// The share of `motion` after which a point first comes within `clearance`, if it does so while
    /// it approaches. The distance to a convex shape is convex, so no step passes that place.
    pub(super) fn time_of_impact(&self, from: DVec2, motion: DVec2, clearance: f64) -> Option<f64> {
        let (mut time, length) = (0.0, motion.abs().max_element());
        for _ in 0..NEWTON_STEPS {
            let gap = self.gap(from + motion * time);
            let (room, approach) = (gap.distance - clearance, -gap.normal.dot(motion));
            if approach <= 1e-12 * length || room > approach * (1.0 - time) {
                return None;
            }
            if room <= 1e-9 * clearance + 1e-13 * length * time {
                break;
            }
            time += room / approach;
        }
        Some(time)
    }

    /// How far a point in the wall must go in a unit direction to be `clearance` outside it.
    pub(super) fn exit(&self, from: DVec2, direction: DVec2, clearance: f64) -> f64 {
        let beyond = self.from.distance(self.to) + 2.0 * (self.radius + 2.0 * clearance);
        let back = self.time_of_impact(from + direction * beyond, -direction * beyond, clearance);
        back.map_or(0.0, |time| beyond * (1.0 - time))
    }

    pub(super) fn has_no_thickness(&self) -> bool {
        if self.is_box { (self.to - self.from).min_element() == 0.0 } else { self.radius == 0.0 }
    }

    /// Whether this can turn into `other` by moving its two points.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.is_box == other.is_box
    }

    /// The wall on its way to being `other`.
    pub(super) fn lerp(&self, other: &Self, time: f64) -> Self {
        Self {
            from: self.from.lerp(other.from, time),
            to: self.to.lerp(other.to, time),
            radius: self.radius + (other.radius - self.radius) * time,
            ..*self
        }
    }

    /// No part of the wall moves farther than this on its way to being `other`.
    pub(super) fn travel(&self, other: &Self) -> f64 {
        let longest = (other.from - self.from).abs().max((other.to - self.to).abs());
        longest.length() + (other.radius - self.radius).abs()
    }

    /// Where a point outside ends, if it sticks to the wall as that turns into `other`.
    pub(super) fn carry(&self, other: &Self, point: DVec2) -> DVec2 {
        if self.is_box {
            let (offset, size) = (point - self.from, self.to - self.from);
            let shares = DVec2::new(share(offset.x, size.x), share(offset.y, size.y));
            return other.from + (other.to - other.from) * shares + (offset - size * shares);
        }
        let (gap, axis) = (self.gap(point), self.axis());
        let normal =
            other.axis().rotate(DVec2::new(axis.dot(gap.normal), axis.perp_dot(gap.normal)));
        other.from.lerp(other.to, self.share_along(point)) + normal * (gap.distance + other.radius)
    }
}

fn polygon_gap(polygon: &Polygon, point: DVec2) -> Gap {
    let mut deepest = Gap { distance: f64::MIN, normal: DVec2::Y };
    let mut nearest = Gap { distance: f64::MAX, normal: DVec2::Y };
    for side in polygon.sides().map(Wall::from) {
        let (normal, gap) = (-side.axis().perp(), side.capsule_gap(point));
        let distance = (point - side.from).dot(normal);
        if distance > deepest.distance {
            deepest = Gap { distance, normal };
        }
        if distance > 0.0 && gap.distance < nearest.distance {
            nearest = gap;
        }
    }
    if deepest.distance > 0.0 { nearest } else { deepest }
}

/// `part / whole`, clamped to be from 0 to 1.
fn share(part: f64, whole: f64) -> f64 {
    if part <= 0.0 {
        0.0
    } else if part >= whole {
        1.0
    } else {
        part / whole
    }
}
