//! How two hulls meet: along one normal, at up to two points.
//!
//! The separating axis test picks a *reference* face, and the other hull's nearest side is clipped to it, as in Box2D.
//! Rounded hulls may instead be nearest at two corners.

use super::hull::Hull;
use clawfin_core::math;
use glam::Vec2;

/// Of the slop. The first hull's face is the reference unless the second's is better by this, so it does not flicker.
pub(super) const PREFERENCE: f32 = 0.1;

/// How two hulls stand to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Manifold {
    /// From the first hull toward the second.
    pub(crate) normal: Vec2,
    /// Between the two along that normal. It is negative where they overlap.
    pub(crate) distance: f32,
    pub(crate) feature: Feature,
    /// In order along the normal's `perp`.
    pub(super) points: [Point; 2],
    pub(super) len: usize,
    /// How far the second hull can slide against and along that direction, and still be in front of the face.
    pub(crate) room: [f32; 2],
}

/// What a normal comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Feature {
    FirstFace(u8),
    SecondFace(u8),
    Corners,
}

/// One place where two hulls touch, or would.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Point {
    pub(crate) on_second: Vec2,
    pub(crate) distance: f32,
    /// At an end of the reference face, how far the other hull goes on beyond it.
    pub(crate) overhang: f32,
}

impl Point {
    #[inline(always)]
    pub(crate) fn on_first(&self, normal: Vec2) -> Vec2 {
        self.on_second - normal * self.distance
    }
}

impl Manifold {
    /// It has the points that are within `reach`. Sharp corners that overlap by less than `slop` slide past each other.
    #[inline(always)]
    pub(crate) fn between(first: &Hull, second: &Hull, reach: f32, slop: f32) -> Self {
        let mut manifold = if second.is_circle() {
            Self::with_circle(first, second.centre, second.radius)
        } else if first.is_circle() {
            Self::with_circle(second, first.centre, first.radius).flipped()
        } else {
            Self::of_faces(first, second, reach, slop)
        };
        manifold.retain(|point| point.distance <= reach);
        manifold
    }

    /// The same with every point, for code that is not hot enough to have a copy of its own.
    #[inline(never)]
    pub(crate) fn whole(first: &Hull, second: &Hull, slop: f32) -> Self {
        Self::between(first, second, f32::INFINITY, slop)
    }

    #[inline(always)]
    fn of_faces(first: &Hull, second: &Hull, reach: f32, slop: f32) -> Self {
        let radii = first.radius + second.radius;
        let (first_face, first_gap) = first.farthest_face(second);
        if first_gap - radii > reach {
            return Self::apart(first, first_face, first_gap - radii);
        }
        let (second_face, second_gap) = second.farthest_face(first);
        if second_gap - radii > reach {
            return Self::apart(second, second_face, second_gap - radii).flipped();
        }
        let least_overlap = if radii == 0.0 { slop } else { 0.0 };
        let mut manifold = if second_gap > first_gap + PREFERENCE * slop {
            Self::clipped(second, second_face, first, least_overlap).flipped()
        } else {
            Self::clipped(first, first_face, second, least_overlap)
        };

        // Unless clipping has cut off the place where they are nearest, that is all.
        let is_cut_off =
            |by: f32| manifold.points().iter().all(|point| point.distance > manifold.distance + by);
        if radii > 0.0 && math::max(first_gap, second_gap) > -slop && is_cut_off(PREFERENCE * slop)
        {
            let corners = Self::of_corners(first, second);
            if corners.distance > manifold.distance {
                return corners;
            }
        }
        if manifold.len == 0 && manifold.distance < -slop {
            let on_second = manifold.nearest(first, second).on_second;
            manifold.points[0] = Point { on_second, distance: manifold.distance, overhang: 0.0 };
            manifold.len = 1;
        }
        manifold
    }

    #[inline(always)]
    fn apart(hull: &Hull, face: usize, distance: f32) -> Self {
        Self {
            normal: hull.normal(face),
            distance,
            feature: Feature::FirstFace(face as u8),
            points: Default::default(),
            len: 0,
            room: [0.0; 2],
        }
    }

    /// One point, which is on a circle.
    #[inline(always)]
    pub(crate) fn at(normal: Vec2, distance: f32, on_second: Vec2, feature: Feature) -> Self {
        let point = Point { on_second, distance, overhang: 0.0 };
        Self { normal, distance, feature, points: [point; 2], len: 1, room: [0.0; 2] }
    }

    /// The side of `second` that is turned to a face of `first`, cut to the length of that face.
    #[inline(always)]
    pub(crate) fn clipped(first: &Hull, face: usize, second: &Hull, least_overlap: f32) -> Self {
        let (normal, origin) = (first.normal(face), first.corner(face));
        let tangent = normal.perp();
        let length = (first.corner(face + 1) - origin).dot(tangent);
        let side = second.face_toward(-normal);
        let ends = [second.corner(side + 1), second.corner(side)];
        let [low, high] = ends.map(|end| (end - origin).dot(tangent));
        let heights = ends.map(|end| (end - origin).dot(normal) - (first.radius + second.radius));

        let point = |end: usize, overhang: f32| {
            let overhang = math::max(overhang, 0.0);
            let share = overhang / math::max(high - low, f32::MIN_POSITIVE);
            Point {
                on_second: ends[end] + (ends[1 - end] - ends[end]) * share - normal * second.radius,
                distance: heights[end] + (heights[1 - end] - heights[end]) * share,
                overhang,
            }
        };
        let overlaps = (high >= least_overlap) & (low <= length - least_overlap);
        Self {
            points: [
                point(0, math::min(-low, high - low)),
                point(1, math::min(high - length, high - low)),
            ],
            len: if overlaps { 2 } else { 0 },
            room: [high, length - low],
            ..Self::apart(first, face, math::min(heights[0], heights[1]))
        }
    }

    /// Along the line between the two nearest corners.
    #[inline(never)]
    fn of_corners(first: &Hull, second: &Hull) -> Self {
        let mut shortest = Vec2::INFINITY;
        for from in first.corners() {
            for way in second.corners().map(|to| to - from) {
                if way.length_squared() < shortest.length_squared() {
                    shortest = way;
                }
            }
        }
        let normal = direction(shortest).0;
        let on_second = second.support(-normal) - normal * second.radius;
        Self::at(normal, -first.height_over(on_second, normal), on_second, Feature::Corners)
    }

    #[inline(always)]
    pub(crate) fn with_circle(hull: &Hull, centre: Vec2, radius: f32) -> Self {
        let of_corner = |corner: Vec2| {
            let (normal, length) = direction(centre - corner);
            let distance = length - (hull.radius + radius);
            Self::at(normal, distance, centre - normal * radius, Feature::Corners)
        };
        if hull.is_circle() {
            return of_corner(hull.centre);
        }
        // How far the centre is past the start of a face, and short of its end.
        let room_on = |face: usize| {
            let tangent = hull.normal(face).perp();
            [
                (centre - hull.corner(face)).dot(tangent),
                (hull.corner(face + 1) - centre).dot(tangent),
            ]
        };
        let (mut face, height) = hull.farthest_face(&Hull::circle(centre, 0.0));
        let [past, short] = room_on(face);
        if (past < 0.0 || short < 0.0) && (height > 0.0 || !hull.is_polygon()) {
            // Of two faces that are nearly in line, rounding may have picked the wrong one.
            let (corner, next) = match past < 0.0 {
                true => (face, face.checked_sub(1).unwrap_or(hull.len() - 1)),
                false => (face + 1, if face + 1 < hull.len() { face + 1 } else { 0 }),
            };
            if !hull.is_polygon() || room_on(next)[usize::from(past < 0.0)] <= 0.0 {
                return of_corner(hull.corner(corner));
            }
            face = next;
        }
        let normal = hull.normal(face);
        let distance = (centre - hull.corner(face)).dot(normal) - (hull.radius + radius);
        let feature = Feature::FirstFace(face as u8);
        Self {
            room: room_on(face),
            ..Self::at(normal, distance, centre - normal * radius, feature)
        }
    }

    /// The same with the hulls swapped.
    #[inline(always)]
    pub(crate) fn flipped(self) -> Self {
        let flip = |point: Point| Point { on_second: point.on_first(self.normal), ..point };
        let [low, high] = self.points.map(flip);
        Self {
            normal: -self.normal,
            feature: match self.feature {
                Feature::FirstFace(face) => Feature::SecondFace(face),
                Feature::SecondFace(face) => Feature::FirstFace(face),
                Feature::Corners => Feature::Corners,
            },
            points: if self.len == 2 { [high, low] } else { [low, high] },
            ..self
        }
    }

    #[inline(always)]
    pub(crate) fn points(&self) -> &[Point] {
        &self.points[..self.len]
    }

    /// Both places. With one point, the second is not to be used.
    #[inline(always)]
    pub(crate) fn both_points(&self) -> [Point; 2] {
        self.points
    }

    #[inline(always)]
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&Point) -> bool) {
        let first = self.len > 0 && keep(&self.points[0]);
        let second = self.len > 1 && keep(&self.points[1]);
        if second & !first {
            self.points[0] = self.points[1];
        }
        self.len = usize::from(first) + usize::from(second);
    }

    /// The point where the hulls are nearest. It may be off the face, if the manifold has none.
    #[inline]
    pub(crate) fn nearest(&self, first: &Hull, second: &Hull) -> Point {
        let on_second = match *self.points() {
            [only] => return only,
            [low, high] => return if high.distance < low.distance { high } else { low },
            _ if matches!(self.feature, Feature::SecondFace(_)) => {
                first.support(self.normal) + self.normal * (first.radius + self.distance)
            }
            _ => second.support(-self.normal) - self.normal * second.radius,
        };
        Point { on_second, distance: self.distance, overhang: 0.0 }
    }
}

/// The unit vector along `way`, and its length. One of no length points along +y.
#[inline(always)]
fn direction(way: Vec2) -> (Vec2, f32) {
    let length = way.length();
    (if length > 1e-15 { way / length } else { Vec2::Y }, length)
}
