//! Where a line first meets one shape, in `f64`.
//!
//! A swept circle is a thin ray against the shape grown by its radius: discs at the corners, and
//! the sides pushed outward.

use super::hit::RayHit;
use super::line::Line;
use crate::distance::gap;
use crate::limits::GROW;
use crate::overlap::{Point, cross, dot, sub, wide};
use crate::{Rect, Shape};

#[derive(Clone, Copy)]
struct Impact {
    distance: f64,
    normal: Point,
}

impl Line {
    /// The first contact, unless it is beyond the line's end or its limit.
    pub(super) fn hit(&self, key: u64, shape: &Shape) -> Option<RayHit> {
        let (radius, start) = (f64::from(self.radius), self.origin.map(|at| at as f32));
        if shape.touches(&Shape::circle(start, self.radius)) {
            return Some(RayHit {
                key,
                distance: 0.0,
                point: start,
                normal: self.backward().map(|part| part as f32),
            });
        }
        let Impact { distance, normal } = match *shape {
            Shape::Circle { centre, radius: own } => {
                self.meet_disc(wide(centre), f64::from(own) + radius)
            }
            Shape::Segment { from, to } => self.meet_outline(&[from, to], radius),
            Shape::Capsule { from, to, radius: own } => {
                self.meet_outline(&[from, to], f64::from(own) + radius)
            }
            Shape::Rect(Rect { min, max }) => {
                self.meet_outline(&[min, [max[0], min[1]], max, [min[0], max[1]]], radius)
            }
        }?;
        let point = [0, 1].map(|axis| {
            self.origin[axis] + self.direction[axis] * distance - normal[axis] * radius
        });
        // Adding zero turns −0 into 0.
        let narrow = |value: f64| value as f32 + 0.0;
        if narrow(distance) > self.span {
            return None;
        }
        let distance = self.agreeing(narrow(distance), shape);
        (distance <= self.max_distance).then(|| RayHit {
            key,
            distance,
            point: point.map(narrow),
            normal: normal.map(narrow),
        })
    }

    /// A ray that goes straight at a shape reports [`Shape::distance_to`], to the bit, and no ray
    /// reports less. So the distance from either query finds the shape in the other.
    fn agreeing(&self, distance: f32, shape: &Shape) -> f32 {
        let origin = self.origin.map(|at| at as f32);
        let (to_edge, rounding) = if let Shape::Circle { radius, .. } = *shape {
            let to_edge = shape.distance_to(origin);
            (to_edge, 3.0 * f32::EPSILON * (to_edge + radius))
        } else {
            // Most rays come at a slant, and need no root.
            let reach = f64::from((distance + self.radius) / GROW) + f64::from(shape.core().1);
            if shape.gap_squared(self.origin) < reach * reach {
                return distance;
            }
            (shape.distance_to(origin), 0.0)
        };
        let shortest = gap(to_edge, self.radius);
        if distance - shortest <= rounding { shortest } else { distance }
    }

    fn backward(&self) -> Point {
        self.direction.map(|part| 0.0 - part)
    }

    /// How far `point` is to one side of the line, and how far along it.
    fn aside_and_ahead(&self, point: Point) -> (f64, f64) {
        let to_point = sub(point, self.origin);
        let unit = dot(self.direction, self.direction) / dot(self.offset, self.direction);
        (cross(self.offset, to_point) * unit, dot(self.direction, to_point))
    }

    fn meet_disc(&self, centre: Point, radius: f64) -> Option<Impact> {
        let (aside, ahead) = self.aside_and_ahead(centre);
        if ahead < 0.0 || aside.abs() > radius {
            return None;
        }
        let half_chord = ((radius - aside) * (radius + aside)).sqrt();
        let [x, y] = self.direction;
        let outward = [aside * y - half_chord * x, -aside * x - half_chord * y];
        let normal = if radius > 0.0 { outward.map(|part| part / radius) } else { self.backward() };
        Some(Impact { distance: (ahead - half_chord).max(0.0), normal })
    }

    fn meet_side(&self, from: Point, to: Point, radius: f64) -> Option<Impact> {
        let side = sub(to, from);
        let crossing = cross(self.offset, side);
        if crossing == 0.0 {
            return None;
        }
        let scale = dot(side, side).sqrt().copysign(crossing);
        let normal = [-side[1] / scale, side[0] / scale];
        let [(aside_from, ahead_from), (aside_to, ahead_to)] = [from, to].map(|end| {
            self.aside_and_ahead([end[0] + normal[0] * radius, end[1] + normal[1] * radius])
        });
        let share = aside_from / (aside_from - aside_to);
        let distance = ahead_from + (ahead_to - ahead_from) * share;
        ((0.0..=1.0).contains(&share) && distance >= 0.0).then_some(Impact { distance, normal })
    }

    fn meet_outline(&self, corners: &[[f32; 2]], radius: f64) -> Option<Impact> {
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let sides = sides.filter_map(|(&from, &to)| self.meet_side(wide(from), wide(to), radius));
        let corners = corners.iter().filter_map(|&corner| self.meet_disc(wide(corner), radius));
        sides
            .chain(corners)
            .reduce(|first, next| if next.distance < first.distance { next } else { first })
    }
}
