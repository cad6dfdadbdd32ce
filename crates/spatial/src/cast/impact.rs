//! Where a line first meets one shape, in `f64`.
//!
//! What is swept is a thin ray against the shape grown by it. A circle puts discs at the corners, and pushes the sides
//! outward. A box adds its own sides.

use super::line::Line;
use crate::Shape;
use crate::convex::Convex;
use crate::distance::gap;
use crate::hull::Hull;
use crate::limits::{GROW, TINY};
use crate::point::{Point, cross, dot, step, sub, wide};

/// A start this far inside a surface, as a share of its coordinates, is on it.
const SKIN: f64 = 4.0 * f32::EPSILON as f64;

#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub(super) distance: f64,
    pub(super) normal: Point,
}

/// The distance to report for a contact, if there is one. There is no impact if the line starts in contact.
type Meeting = Option<(f32, Option<Impact>)>;

impl Line {
    /// The first contact, unless it is beyond the line's end or its limit.
    #[inline(always)]
    pub(super) fn meet(&self, piece: &Convex) -> Meeting {
        let start = Shape::circle(self.start(), self.radius);
        let impact = match (piece, self.sides) {
            (&Convex::Shape(Shape::Circle { centre, radius }), None) => {
                if Shape::circle(centre, radius).touches(&start) {
                    return self.stays_on(&Hull::new(
                        [wide(centre)],
                        f64::from(radius) + f64::from(self.radius),
                    ));
                }
                self.meet_disc(wide(centre), f64::from(radius) + f64::from(self.radius))?
            }
            (&Convex::Shape(Shape::Segment { from, to }), None)
                if !Shape::segment(from, to).touches(&start) =>
            {
                self.meet_outline(&[wide(from), wide(to)], self.radius.into())?
            }
            _ => match self.meet_any(piece) {
                Ok(impact) => impact?,
                Err(at_start) => return at_start,
            },
        };
        // Adding zero turns −0 into 0.
        let distance =
            Some(impact.distance as f32 + 0.0).filter(|&distance| distance <= self.span)?;
        let distance = if self.sides.is_some() { distance } else { self.agreeing(distance, piece) };
        (distance <= self.max_distance).then_some((distance, Some(impact)))
    }

    /// The impact with any piece, or else the answer for a line that starts in contact with it.
    #[inline(never)]
    fn meet_any(&self, piece: &Convex) -> Result<Option<Impact>, Meeting> {
        let hull = self.grown(piece);
        if self.passes(&hull) {
            return Ok(None);
        }
        let starts_in_contact = match self.sides {
            Some(_) => hull.gap_squared(self.origin) <= hull.radius * hull.radius,
            None => piece.touches(&Shape::circle(self.start(), self.radius).into()),
        };
        if starts_in_contact {
            Err(self.stays_on(&hull))
        } else {
            Ok(self.meet_outline(hull.corners(), hull.radius))
        }
    }

    /// The answer for a line that starts in contact with `hull`.
    #[inline]
    fn stays_on(&self, hull: &Hull) -> Meeting {
        (!self.leaves(hull)).then_some((0.0, None))
    }

    #[inline]
    fn grown(&self, piece: &Convex) -> Hull {
        let mut hull = piece.hull();
        if let Some([along, across]) = self.sides {
            hull = hull.smeared(along).smeared(across);
        }
        hull.radius += f64::from(self.radius);
        hull
    }

    /// Whether all of `hull` is well to one side of the line.
    #[inline]
    fn passes(&self, hull: &Hull) -> bool {
        let reach = hull.radius * f64::from(GROW) + f64::from(TINY);
        let (mut left, mut right) = (true, true);
        for &corner in hull.corners() {
            let (aside, _) = self.aside_and_ahead(corner);
            (left, right) = (left & (aside > reach), right & (aside < -reach));
        }
        left | right
    }

    /// Whether the line starts on the surface of `hull`, and heads out. Being convex, that cannot be met again.
    fn leaves(&self, hull: &Hull) -> bool {
        let skin = SKIN * (self.origin[0].abs().max(self.origin[1].abs()) + hull.radius)
            + f64::from(self.slack);
        if self.length() == 0.0 {
            return false;
        }
        if hull.radius > 0.0 {
            let out = hull.way_out(self.origin);
            let depth = hull.radius - dot(out, out).sqrt();
            return depth <= skin.min(hull.radius / 2.0) && dot(out, self.offset) > 0.0;
        }
        let leaves_by = |[from, to]: [Point; 2]| {
            let side = sub(to, from);
            let depth = |point: Point| cross(side, sub(point, from)) / dot(side, side).sqrt();
            let thickness = hull.corners().iter().copied().map(depth).fold(0.0, f64::max);
            // A segment has no inside, so it is left by either side.
            let is_on =
                hull.corners().len() == 2 || depth(self.origin) <= skin.min(thickness / 4.0);
            is_on && cross(self.offset, side) > 0.0
        };
        let mut aheads = hull.corners().iter().map(|&corner| self.aside_and_ahead(corner).1);
        let is_behind = aheads.clone().all(|ahead| ahead <= 0.0) && aheads.any(|ahead| ahead < 0.0);
        is_behind || hull.sides().any(leaves_by)
    }

    /// A ray that goes straight at a shape reports [`Shape::distance_to`], to the bit, and no ray
    /// reports less. So the distance from either query finds the shape in the other.
    #[inline(always)]
    fn agreeing(&self, distance: f32, piece: &Convex) -> f32 {
        // Most rays come at a slant, and need no root.
        let is_slanted = |gap_squared: f64, radius: f32| {
            let reach = f64::from((distance + self.radius) / GROW) + f64::from(radius);
            gap_squared < reach * reach
        };
        let radius = match piece {
            Convex::Shape(Shape::Circle { radius, .. }) => Some(*radius),
            Convex::Shape(shape) if is_slanted(shape.gap_squared(self.origin), shape.core().1) => {
                return distance;
            }
            Convex::Polygon(polygon)
                if is_slanted(polygon.hull().gap_squared(self.origin), 0.0) =>
            {
                return distance;
            }
            _ => None,
        };
        let to_edge = piece.distance_to(self.start());
        let rounding = radius.map_or(0.0, |radius| 3.0 * f32::EPSILON * (to_edge + radius));
        let shortest = gap(to_edge, self.radius);
        if distance - shortest <= rounding { shortest } else { distance }
    }

    #[inline(always)]
    fn meet_disc(&self, centre: Point, radius: f64) -> Option<Impact> {
        let (aside, ahead) = self.aside_and_ahead(centre);
        if aside.abs() > radius || ahead < 0.0 {
            return None;
        }
        let half_chord = ((radius - aside) * (radius + aside)).sqrt();
        let [x, y] = self.direction;
        let outward = [aside * y - half_chord * x, -aside * x - half_chord * y];
        let normal =
            if radius > 0.0 { [outward[0] / radius, outward[1] / radius] } else { self.backward() };
        Some(Impact { distance: (ahead - half_chord).max(0.0), normal })
    }

    /// Only a side that faces the line can be met first.
    #[inline(always)]
    fn meet_side(&self, [from, to]: [Point; 2], radius: f64) -> Option<Impact> {
        let side = sub(to, from);
        if cross(self.offset, side) >= 0.0 {
            return None;
        }
        let length = dot(side, side).sqrt();
        let normal = [side[1] / length, -side[0] / length];
        let (aside_from, ahead_from) = self.aside_and_ahead(step(from, normal, radius));
        let (aside_to, ahead_to) = self.aside_and_ahead(step(to, normal, radius));
        let share = aside_from / (aside_from - aside_to);
        let distance = ahead_from + (ahead_to - ahead_from) * share;
        // From a hair in front of the side, that distance may round to below 0.
        let is_ahead = distance >= 0.0 || dot(normal, sub(self.origin, from)) > radius;
        ((0.0..=1.0).contains(&share) && is_ahead)
            .then_some(Impact { distance: distance.max(0.0), normal })
    }

    /// The shape is convex, so a side that the line meets from the front is the first that it does.
    #[inline(always)]
    fn meet_outline(&self, corners: &[Point], radius: f64) -> Option<Impact> {
        for (nth, &from) in corners.iter().enumerate() {
            if let Some(impact) =
                self.meet_side([from, *corners.get(nth + 1).unwrap_or(&corners[0])], radius)
            {
                return Some(impact);
            }
        }
        let impacts = corners.iter().filter_map(|&corner| self.meet_disc(corner, radius));
        impacts.reduce(|first, next| if next.distance < first.distance { next } else { first })
    }
}
