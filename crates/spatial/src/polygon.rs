//! Convex polygons, and rotated boxes as four-cornered ones.

use crate::distance::rounded_up;
use crate::hull::Hull;
use crate::limits::MAX_CORNERS;
use crate::point::{Point, cross, dot, narrow, step, sub, wide};
use crate::shape::{check_point, check_radius};
use crate::{Flaw, Rect, Shape};
use clawfin_core::math;
use std::fmt;

/// A filled convex polygon of up to [`MAX_CORNERS`] corners, edge included.
///
/// ```
/// # use clawfin_spatial::{Flaw, Polygon, Shape};
/// let ramp = Polygon::new(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]])?;
/// assert!(ramp.touches(&Shape::point([3.0, 1.0])));
///
/// let arrow = Polygon::new(&[[0.0, 0.0], [4.0, 2.0], [0.0, 4.0], [1.0, 2.0]]);
/// assert_eq!(arrow, Err(Flaw::NotConvex([1.0, 2.0])));
/// # Ok::<(), Flaw>(())
/// ```
#[derive(Clone, Copy)]
pub struct Polygon {
    corners: [[f32; 2]; MAX_CORNERS],
    len: u8,
}

impl Polygon {
    /// From its corners in order, either way round. One that repeats the last, or that closes the outline, is dropped.
    pub fn new(corners: &[[f32; 2]]) -> Result<Self, Flaw> {
        corners.iter().copied().try_for_each(check_point)?;
        let steps = corners.iter().zip(corners.iter().cycle().skip(1));
        let distinct = steps.filter(|(corner, next)| corner != next).map(|(&corner, _)| corner);
        let len = distinct.clone().count();
        if !(3..=MAX_CORNERS).contains(&len) {
            return Err(match len {
                ..3 if corners.len() >= 3 => Flaw::NoArea,
                ..3 => Flaw::Corners(corners.len()),
                _ => Flaw::Corners(len),
            });
        }
        let mut polygon = Self { corners: [[0.0; 2]; _], len: len as u8 };
        polygon.corners.iter_mut().zip(distinct).for_each(|(place, corner)| *place = corner);
        if polygon.twice_area() < 0.0 {
            polygon.corners[1..len].reverse();
        }
        polygon.check_convex().map(|()| polygon)
    }

    /// A box that reaches `half` from `centre` along its own axes, turned by `angle` radians from x toward y.
    pub fn rotated_box(
        centre: impl Into<[f32; 2]>,
        half: impl Into<[f32; 2]>,
        angle: f32,
    ) -> Result<Self, Flaw> {
        let (centre, [along, across]) = (wide(centre.into()), half_sides(half.into(), angle)?);
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        Self::new(&signs.map(|[a, b]| narrow(step(step(centre, along, a), across, b))))
    }

    /// Its corners, which turn from x toward y.
    #[inline]
    pub fn corners(&self) -> &[[f32; 2]] {
        &self.corners[..self.len.into()]
    }

    /// Each side, as a segment.
    pub fn sides(&self) -> impl Iterator<Item = Shape> + Clone {
        let ends = self.corners().iter().zip(self.corners().iter().cycle().skip(1));
        ends.map(|(&from, &to)| Shape::segment(from, to))
    }

    /// The least box around it.
    #[inline]
    pub fn bounds(&self) -> Rect {
        self.corners().iter().fold(Rect::EMPTY, |bounds, &at| bounds.union(&Rect::new(at, at)))
    }

    /// The same polygon somewhere else.
    #[must_use]
    pub fn moved(&self, by: impl Into<[f32; 2]>) -> Self {
        let [dx, dy] = by.into();
        self.with_points(|[x, y]| [x + dx, y + dy])
    }

    /// Whether it shares a point with `shape`. Every query of the index agrees with this.
    pub fn touches(&self, shape: &Shape) -> bool {
        let bounds = self.bounds();
        bounds.touches(&shape.bounds())
            && match *shape {
                Shape::Circle { centre, radius } => {
                    self.hull().gap_squared(wide(centre)) <= f64::from(radius) * f64::from(radius)
                }
                // The far corners of a huge box would round the test.
                Shape::Rect(rect) => {
                    self.hull().touches(&Hull::of(&rect.intersection(&bounds).into()))
                }
                _ => self.hull().touches(&Hull::of(shape)),
            }
    }

    /// Whether the two share a point.
    pub fn touches_polygon(&self, other: &Self) -> bool {
        self.bounds().touches(&other.bounds()) && self.hull().touches(&other.hull())
    }

    /// Like [`Shape::distance_to`].
    pub fn distance_to(&self, point: impl Into<[f32; 2]>) -> f32 {
        let point = point.into();
        rounded_up(point, self.hull().gap_squared(wide(point)), 0.0, Some(self.bounds()))
    }

    pub(crate) fn with_points(&self, moved: impl Fn([f32; 2]) -> [f32; 2]) -> Self {
        Self { corners: self.corners.map(moved), ..*self }
    }

    #[inline]
    pub(crate) fn hull(&self) -> Hull {
        Hull::new(self.corners().iter().copied().map(wide), 0.0)
    }

    /// It is negative if the corners turn from y toward x.
    fn twice_area(&self) -> f64 {
        let first = wide(self.corners[0]);
        self.hull().sides().map(|[from, to]| cross(sub(from, first), sub(to, first))).sum()
    }

    /// Every corner must be inside every side, or as near to that as rounding leaves one on a straight edge.
    fn check_convex(&self) -> Result<(), Flaw> {
        let (hull, Rect { min, max }) = (self.hull(), self.bounds());
        let largest = [min, max].as_flattened().iter().fold(0.0, |far, at| at.abs().max(far));
        let rounding = f64::from(2.0 * f32::EPSILON * largest);
        let is_outside = |[from, to]: [Point; 2], corner: Point| {
            let side = sub(to, from);
            cross(side, sub(corner, from)) < -rounding * dot(side, side).sqrt()
        };
        let mut bends = hull.sides().zip(hull.sides().cycle().skip(1));
        let dent = bends.find(|&(side, [_, next])| is_outside(side, next)).map(|([_, at], _)| at);
        let crossed = || {
            let mut corners = hull.corners().iter().copied();
            let is_repeated =
                |corner| hull.corners().iter().filter(|&&other| other == corner).count() > 1;
            corners.find(|&corner| {
                is_repeated(corner) || hull.sides().any(|side| is_outside(side, corner))
            })
        };
        match dent.or_else(crossed) {
            Some(corner) => Err(Flaw::NotConvex(narrow(corner))),
            None if self.twice_area() <= 0.0 => Err(Flaw::NoArea),
            None => Ok(()),
        }
    }
}

/// From the middle of a rotated box to the middles of two of its sides.
pub(crate) fn half_sides(half: [f32; 2], angle: f32) -> Result<[Point; 2], Flaw> {
    half.into_iter().try_for_each(check_radius).map_err(|_| Flaw::HalfSize(half))?;
    if !angle.is_finite() {
        return Err(Flaw::Angle(angle));
    }
    let ([cos, sin], [along, across]) = (wide(math::unit_vector(angle)), wide(half));
    Ok([[cos * along, sin * along], [-sin * across, cos * across]])
}

impl PartialEq for Polygon {
    fn eq(&self, other: &Self) -> bool {
        self.corners() == other.corners()
    }
}

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Polygon").field(&self.corners()).finish()
    }
}
