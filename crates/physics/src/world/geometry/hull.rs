//! The one kind of shape that the narrowphase knows.

use clawfin_core::math;
use clawfin_spatial::{MAX_CORNERS, Rect, Shape};
use glam::Vec2;

/// A corner that turns by less than this many radians is part of a straight side.
const STRAIGHT: f32 = 1e-4;

/// A value for each corner. The first fills the places after the last, so that loops have a fixed length.
type Corners = [f32; MAX_CORNERS];

/// All that is within a radius of a convex *core*: a point, a segment or a polygon. So a circle has one corner, and a
/// capsule two. Corners turn from x toward y, and face `n` runs from corner `n` to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hull {
    pub(super) xs: Corners,
    pub(super) ys: Corners,
    pub(super) normal_xs: Corners,
    pub(super) normal_ys: Corners,
    len: u32,
    pub(crate) radius: f32,
    /// A point well inside, and the radii of the circles about it that fit in the hull, and around it.
    pub(crate) centre: Vec2,
    pub(crate) inner: f32,
    pub(crate) outer: f32,
}

impl Hull {
    #[inline(always)]
    pub(crate) const fn circle(centre: Vec2, radius: f32) -> Self {
        Self {
            xs: [centre.x; _],
            ys: [centre.y; _],
            normal_xs: [0.0; _],
            normal_ys: [1.0; _],
            len: 1,
            radius,
            centre,
            inner: radius,
            outer: radius,
        }
    }

    #[inline]
    pub(crate) fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        let length = from.distance(to);
        let mut hull = Self::circle(from, radius);
        if length > 1e-15 {
            let normal = (to - from).perp() / length;
            hull.normal_xs = [normal.x; _];
            hull.normal_ys = [normal.y; _];
            // The first face of two that tie is then the one on the +y side of a segment that runs along +x.
            hull.xs = [to.x; _];
            hull.ys = [to.y; _];
            hull.set(1, from, -normal);
            hull.len = 2;
            hull.centre = from.midpoint(to);
            hull.outer = 0.5 * length + radius;
        }
        hull
    }

    #[inline]
    pub(crate) fn of(shape: &Shape) -> Self {
        match *shape {
            Shape::Circle { centre, radius } => Self::circle(centre.into(), radius),
            Shape::Segment { from, to } => Self::capsule(from.into(), to.into(), 0.0),
            Shape::Capsule { from, to, radius } => Self::capsule(from.into(), to.into(), radius),
            _ => Self::rect(shape.bounds()),
        }
    }

    #[inline]
    fn rect(Rect { min: [left, top], max: [right, bottom] }: Rect) -> Self {
        let half = Vec2::new(right - left, bottom - top) * 0.5;
        Self {
            xs: [left, right, right, left, left, left, left, left],
            ys: [top, top, bottom, bottom, top, top, top, top],
            normal_xs: [0.0, 1.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0],
            normal_ys: [-1.0, 0.0, 1.0, 0.0, -1.0, -1.0, -1.0, -1.0],
            len: 4,
            radius: 0.0,
            centre: Vec2::new(left, top) + half,
            inner: math::min(half.x, half.y),
            outer: half.length(),
        }
    }

    /// From 1 to [`MAX_CORNERS`] corners. Those that do not turn are dropped, so any list makes a sound hull, and
    /// [`corners`](Self::corners) make the same one again.
    pub(crate) fn new(corners: impl Iterator<Item = Vec2>, radius: f32) -> Self {
        let mut corners: Vec<Vec2> = corners.collect();
        while let Some(nth) = (0..corners.len()).find(|&nth| is_needless(&corners, nth)) {
            corners.remove(nth);
        }
        match corners[..] {
            [centre] => Self::circle(centre, radius),
            [from, to] => Self::capsule(from, to, radius),
            _ => Self::polygon(&corners, radius),
        }
    }

    fn polygon(corners: &[Vec2], radius: f32) -> Self {
        let mut hull = Self::circle(corners[0], radius);
        for lane in 0..MAX_CORNERS {
            let nth = if lane < corners.len() { lane } else { 0 };
            let side = corners[(nth + 1) % corners.len()] - corners[nth];
            hull.set(lane, corners[nth], -side.perp() / side.length());
        }
        hull.len = corners.len() as u32;
        // The centroid, from a fan of triangles.
        let fan = corners[1..]
            .windows(2)
            .map(|ends| [0, 1].map(|end| (ends[end] - corners[0]).as_dvec2()));
        let area: f64 = fan.clone().map(|[a, b]| a.perp_dot(b)).sum();
        let moment: glam::DVec2 = fan.map(|[a, b]| (a + b) * a.perp_dot(b)).sum();
        if area > 0.0 {
            hull.centre += (moment / (3.0 * area)).as_vec2();
        }
        hull.inner = radius - hull.farthest_face(&Self::circle(hull.centre, 0.0)).1;
        let distances = corners.iter().map(|corner| corner.distance(hull.centre));
        hull.outer = radius + distances.fold(0.0, math::max);
        hull
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, corner: Vec2, normal: Vec2) {
        [self.xs[lane], self.ys[lane]] = corner.into();
        [self.normal_xs[lane], self.normal_ys[lane]] = normal.into();
    }

    /// Turned about the origin by a [`rotation`](super::rotation), and then moved.
    #[inline(always)]
    pub(crate) fn placed(&self, position: Vec2, rotation: Vec2) -> Self {
        let Vec2 { x: cos, y: sin } = rotation;
        let x_of = |xs: &Corners, ys: &Corners, lane: usize| cos * xs[lane] - sin * ys[lane];
        let y_of = |xs: &Corners, ys: &Corners, lane: usize| sin * xs[lane] + cos * ys[lane];
        Self {
            xs: std::array::from_fn(|lane| position.x + x_of(&self.xs, &self.ys, lane)),
            ys: std::array::from_fn(|lane| position.y + y_of(&self.xs, &self.ys, lane)),
            normal_xs: std::array::from_fn(|lane| x_of(&self.normal_xs, &self.normal_ys, lane)),
            normal_ys: std::array::from_fn(|lane| y_of(&self.normal_xs, &self.normal_ys, lane)),
            centre: position + rotation.rotate(self.centre),
            ..*self
        }
    }

    #[inline(always)]
    pub(crate) fn moved(&self, by: Vec2) -> Self {
        Self {
            xs: self.xs.map(|x| x + by.x),
            ys: self.ys.map(|y| y + by.y),
            centre: self.centre + by,
            ..*self
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub(crate) fn is_circle(&self) -> bool {
        self.len == 1
    }

    #[inline(always)]
    pub(crate) fn is_polygon(&self) -> bool {
        self.len > 2
    }

    /// The corner after the last is the first.
    #[inline(always)]
    pub(crate) fn corner(&self, nth: usize) -> Vec2 {
        Vec2::new(self.xs[nth % MAX_CORNERS], self.ys[nth % MAX_CORNERS])
    }

    #[inline(always)]
    pub(crate) fn normal(&self, face: usize) -> Vec2 {
        Vec2::new(self.normal_xs[face % MAX_CORNERS], self.normal_ys[face % MAX_CORNERS])
    }

    /// In the order that [`new`](Self::new) takes.
    pub(crate) fn corners(&self) -> impl ExactSizeIterator<Item = Vec2> + Clone {
        let first = usize::from(self.len == 2);
        (first..first + self.len()).map(|nth| self.corner(nth))
    }

    pub(crate) fn bounds(&self) -> Rect {
        let around = |corner| Rect::around(corner, [self.radius; 2]);
        self.corners().fold(Rect::EMPTY, |bounds, corner| bounds.union(&around(corner)))
    }

    /// The corner that is farthest along `direction`.
    #[inline]
    pub(crate) fn support(&self, direction: Vec2) -> Vec2 {
        let origin = self.corner(0);
        let heights: Corners =
            std::array::from_fn(|lane| (self.corner(lane) - origin).dot(direction));
        self.corner(greatest(heights).0)
    }

    /// How far the hull reaches past `point`, along `direction`.
    #[inline]
    pub(crate) fn height_over(&self, point: Vec2, direction: Vec2) -> f32 {
        (self.support(direction) - point).dot(direction) + self.radius
    }

    /// The face that the core of `other` is farthest in front of, and how far: half of the separating axis test.
    #[inline(always)]
    pub(crate) fn farthest_face(&self, other: &Self) -> (usize, f32) {
        if self.len <= 4 {
            greatest(self.separations::<4>(other))
        } else {
            greatest(self.separations::<8>(other))
        }
    }

    /// How far the core of `other` is in front of each face.
    #[inline(always)]
    pub(crate) fn separations<const FACES: usize>(&self, other: &Self) -> [f32; FACES] {
        let mut lowest = [f32::INFINITY; FACES];
        for (&x, &y) in other.xs.iter().zip(&other.ys).take(other.len()) {
            for (face, lowest) in lowest.iter_mut().enumerate() {
                let height = self.normal_xs[face] * (x - self.xs[face])
                    + self.normal_ys[face] * (y - self.ys[face]);
                *lowest = math::min(*lowest, height);
            }
        }
        lowest
    }

    /// The face whose normal is nearest to `direction`.
    #[inline(always)]
    pub(crate) fn face_toward(&self, direction: Vec2) -> usize {
        let along = |face| self.normal(face).dot(direction);
        if self.len <= 4 {
            greatest::<4>(std::array::from_fn(along)).0
        } else {
            greatest::<8>(std::array::from_fn(along)).0
        }
    }
}

/// The place and the value of the greatest, or of the first among equals.
#[inline(always)]
fn greatest<const N: usize>(values: [f32; N]) -> (usize, f32) {
    let mut best = (0, values[0]);
    for (nth, value) in values.into_iter().enumerate().skip(1) {
        best = (
            std::hint::select_unpredictable(value > best.1, nth, best.0),
            math::max(value, best.1),
        );
    }
    best
}

/// Whether a corner of a polygon repeats the next, lies on a straight side, or turns the wrong way.
fn is_needless(corners: &[Vec2], nth: usize) -> bool {
    let len = corners.len();
    let before = corners[nth] - corners[(nth + len - 1) % len];
    let after = corners[(nth + 1) % len] - corners[nth];
    let least_turn = if before.dot(after) > 0.0 { STRAIGHT } else { 0.0 };
    len > 2
        && (after.length() <= 1e-15
            || before.perp_dot(after) < least_turn * before.length() * after.length())
}
