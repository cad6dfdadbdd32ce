//! A line's contact with one shape. Its details are worked out only if they are asked for.

use super::hit::RayHit;
use super::impact::Impact;
use super::line::Line;
use crate::convex::Convex;
use crate::hull::Hull;
use crate::point::{Point, cross, dot, narrow, step, sub, wide};
use crate::{Item, Rect, Shape, Wrap};
use clawfin_core::math;

/// Takes a contact with an item, and returns the distance beyond which no more are wanted.
pub(super) type Report<'r, 'a> = &'r mut dyn FnMut(Item<'a>, &Contact<'_>) -> f32;

pub(super) struct Contact<'a> {
    line: &'a Line,
    piece: &'a Convex,
    pub(super) distance: f32,
    /// `None` if the line starts in contact.
    impact: Option<Impact>,
}

impl Line {
    #[inline(always)]
    pub(super) fn contact<'a>(&'a self, piece: &'a Convex) -> Option<Contact<'a>> {
        let (distance, impact) = self.meet(piece)?;
        Some(Contact { line: self, piece, distance, impact })
    }

    /// What `report` makes of the first contact with `item`, if there is one.
    #[inline]
    pub(super) fn test<'a>(&self, item: Item<'a>, report: Report<'_, 'a>) -> Option<f32> {
        let piece = item.only_piece().or_else(|| self.first_piece(item))?;
        Some(report(item, &self.contact(&piece)?))
    }

    /// The part of a compound that it meets first.
    #[inline(never)]
    fn first_piece(&self, item: Item<'_>) -> Option<Convex> {
        let met = item.pieces().filter_map(|piece| Some((self.meet(&piece)?.0, piece)));
        met.min_by_key(|(distance, _)| distance.to_bits()).map(|(_, piece)| piece)
    }
}

impl Contact<'_> {
    #[inline]
    pub(super) fn hit(&self, key: u64, wrap: Option<&Wrap>) -> RayHit {
        let (line, distance) = (self.line, self.distance);
        let Some(impact) = self.impact else {
            let point = wrap.map_or(line.start(), |wrap| wrap.point(line.start()));
            let normal = narrow(line.backward());
            return RayHit { key, distance, point, normal, position: point, offset: [0.0; 2] };
        };
        let stop = step(line.origin, line.direction, impact.distance);
        // A ray from beyond the world's edge is first moved into it, which rounds its origin again.
        let outside =
            wrap.filter(|wrap| !wrap.is_clear(&Rect::new(narrow(stop), narrow(stop)), [0.0; 2]));
        let position =
            self.short_of(stop, impact, outside.map_or(0.0, |wrap| wrap.slack[0] + wrap.slack[1]));
        let point = match (self.piece, line.sides) {
            (_, Some(sides)) => narrow(self.under_box(stop, sides, impact.normal)),
            (&Convex::Shape(Shape::Segment { from, to }), None) if line.radius == 0.0 => self
                .on_near_side([from, to], stop)
                .filter(|_| outside.is_none())
                .unwrap_or(position),
            _ => narrow(step(stop, impact.normal, -f64::from(line.radius))),
        };
        let offset = narrow(step([0.0; 2], line.direction, impact.distance));
        RayHit { key, distance, point, normal: narrow(impact.normal), position, offset }
    }

    /// A place on the line just before `stop` that is still outside the surface once it is rounded.
    #[inline]
    fn short_of(&self, stop: Point, Impact { distance, normal }: Impact, slack: f32) -> [f32; 2] {
        let rounding = f64::from(f32::EPSILON) * (stop[0].abs() + stop[1].abs());
        let clearance = rounding + 1e-9 * distance + f64::from(slack + f32::MIN_POSITIVE);
        // A grazing line would have to go far back, so it is lifted off the surface too.
        let steepness = -dot(normal, self.line.direction);
        let back = clearance / steepness.max(0.125);
        let lifted = step(stop, normal, clearance - back * steepness);
        if back < distance {
            narrow(step(lifted, self.line.direction, -back))
        } else {
            self.line.start()
        }
    }

    /// `stop` in `f32`, unless that is behind the segment, where a ricochet would meet it again, or on one of its
    /// ends, from where a ricochet would leave the next segment too.
    #[inline]
    fn on_near_side(&self, [from, to]: [[f32; 2]; 2], stop: Point) -> Option<[f32; 2]> {
        let (bounds, rounded) = (Shape::segment(from, to).bounds(), narrow(stop));
        let point = [
            math::clamp(rounded[0], bounds.min[0], bounds.max[0]) + 0.0,
            math::clamp(rounded[1], bounds.min[1], bounds.max[1]) + 0.0,
        ];
        let side = |point: Point| cross(sub(wide(to), wide(from)), sub(point, wide(from)));
        let is_corner = (point == from || point == to) && side(self.line.origin) != 0.0;
        (side(wide(point)) * side(self.line.origin) >= 0.0 && !is_corner).then_some(point)
    }

    /// The middle of where a box that stops at `stop` touches the piece.
    fn under_box(&self, stop: Point, [along, across]: [Point; 2], normal: Point) -> Point {
        let tangent = [-normal[1], normal[0]];
        // How far the corners reach along the normal or against it, and the stretch of the tangent that the farthest cover.
        let face = |hull: &Hull, from: Point, way: f64| {
            let corners = hull.corners().iter().map(|&corner| sub(corner, from));
            let height = corners.clone().map(|at| way * dot(at, normal)).fold(f64::MIN, f64::max);
            let is_farthest =
                |at: &Point| height - way * dot(*at, normal) <= 1e-9 * (at[0].abs() + at[1].abs());
            let places = corners.clone().filter(is_farthest).map(|at| dot(at, tangent));
            (
                height,
                places.fold([f64::MAX, f64::MIN], |[low, high], at| [low.min(at), high.max(at)]),
            )
        };
        let (piece, swept) =
            (self.piece.hull(), Hull::new([[0.0; 2]], 0.0).smeared(along).smeared(across));
        let ((height, theirs), (_, own)) = (face(&piece, stop, 1.0), face(&swept, [0.0; 2], -1.0));
        let middle = theirs[0].max(own[0]).midpoint(theirs[1].min(own[1]));
        step(step(stop, normal, height + piece.radius), tangent, middle)
    }
}
