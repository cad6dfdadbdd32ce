//! The shapes that items and queries have.

use crate::limits::{FARTHEST, GROW, MAX_COORDINATE, TINY};
use crate::{Flaw, Rect};
use clawfin_core::math;

/// A filled shape, edge included. A point is a circle of radius 0.
///
/// A [`Polygon`](crate::Polygon) is a type of its own, as its corners would make every shape three times as large.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    Circle {
        /// Its middle.
        centre: [f32; 2],
        /// Its radius, 0 or more.
        radius: f32,
    },
    /// An axis-aligned box.
    Rect(Rect),
    /// The straight line between two points.
    Segment {
        /// One end.
        from: [f32; 2],
        /// The other.
        to: [f32; 2],
    },
    /// Everything within a radius of the straight line between two points.
    Capsule {
        /// One end of its middle line.
        from: [f32; 2],
        /// The other.
        to: [f32; 2],
        /// How far it reaches from that line.
        radius: f32,
    },
}

impl Shape {
    /// A single point.
    #[inline]
    pub fn point(at: impl Into<[f32; 2]>) -> Self {
        Self::circle(at, 0.0)
    }

    /// A disc.
    #[inline]
    pub fn circle(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::Circle { centre: centre.into(), radius }
    }

    /// An axis-aligned box.
    #[inline]
    pub fn rect(min: impl Into<[f32; 2]>, max: impl Into<[f32; 2]>) -> Self {
        Self::Rect(Rect::new(min, max))
    }

    /// The straight line between two points.
    #[inline]
    pub fn segment(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self::Segment { from: from.into(), to: to.into() }
    }

    /// A segment with thickness and round ends.
    #[inline]
    pub fn capsule(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self::Capsule { from: from.into(), to: to.into(), radius }
    }

    /// The same shape somewhere else.
    #[inline]
    #[must_use]
    pub fn moved(&self, by: impl Into<[f32; 2]>) -> Self {
        let [dx, dy] = by.into();
        self.with_points(|[x, y]| [x + dx, y + dy])
    }

    #[inline]
    pub(crate) fn with_points(&self, moved: impl Fn([f32; 2]) -> [f32; 2]) -> Self {
        match *self {
            Self::Circle { centre, radius } => Self::circle(moved(centre), radius),
            Self::Rect(Rect { min, max }) => Self::rect(moved(min), moved(max)),
            Self::Segment { from, to } => Self::segment(moved(from), moved(to)),
            Self::Capsule { from, to, radius } => Self::capsule(moved(from), moved(to), radius),
        }
    }

    /// A shape to search with, which holds at least every point within `margin` of this one.
    #[must_use]
    pub fn widened(&self, margin: f32) -> Self {
        let Rect { min, max } = self.bounds();
        let extent = [min, max].as_flattened().iter().fold(0.0, |far, at| at.abs().max(far));
        // With room for rounding.
        let margin = margin * 1.01 + extent * 1e-6;
        match *self {
            Self::Segment { from, to } if margin <= MAX_COORDINATE => {
                Self::Capsule { from, to, radius: margin }
            }
            _ => Self::rect(min.map(|at| at - margin), max.map(|at| at + margin)),
        }
    }

    /// The middle of the shape.
    #[inline]
    pub fn centre(&self) -> [f32; 2] {
        match *self {
            Self::Circle { centre, .. } => centre,
            _ => self.bounds().centre(),
        }
    }

    /// The least box around the shape.
    #[inline]
    pub fn bounds(&self) -> Rect {
        match *self {
            Self::Circle { centre, radius } => Rect::around(centre, [radius; 2]),
            Self::Rect(rect) => rect,
            Self::Segment { from, to } => Rect::new(from, from).union(&Rect::new(to, to)),
            Self::Capsule { from, to, radius } => {
                Rect::around(from, [radius; 2]).union(&Rect::around(to, [radius; 2]))
            }
        }
    }

    /// A box that every shape that [`touches`](Self::touches) this one reaches.
    #[inline]
    pub(crate) fn reach(&self) -> Rect {
        match *self {
            Self::Circle { centre, radius } => Rect::around(centre, [radius * GROW + TINY; 2]),
            Self::Capsule { radius, .. } => self.bounds().widened(radius * (GROW - 1.0) + TINY),
            _ => self.bounds(),
        }
    }

    /// Half the width and height of a box around [`centre`](Self::centre) that holds the shape,
    /// and the radius of a circle that does.
    #[inline(always)]
    pub(crate) fn extent(&self) -> ([f32; 2], f32) {
        if let Self::Circle { radius, .. } = *self {
            return ([radius; 2], radius);
        }
        let (Rect { min, max }, centre) = (self.reach(), self.centre());
        let along = |axis: usize| math::max(max[axis] - centre[axis], centre[axis] - min[axis]);
        let (x, y) = (along(0), along(1));
        ([x, y], (x * x + y * y).sqrt() * GROW + TINY)
    }

    /// Whether an index can store this shape, and if not, why.
    #[inline]
    pub fn check(&self) -> Result<(), Flaw> {
        match *self {
            Self::Circle { centre, radius } => check_point(centre).and(check_radius(radius)),
            Self::Segment { from, to } => check_point(from).and(check_point(to)),
            Self::Capsule { from, to, radius } => {
                check_point(from).and(check_point(to)).and(check_radius(radius))
            }
            Self::Rect(rect) => {
                check_point(rect.min).and(check_point(rect.max)).and(check_order(rect))
            }
        }
    }

    /// Checks a shape to search with, which may be infinite, and makes it finite.
    #[inline]
    pub(crate) fn for_query(self) -> Result<Self, Flaw> {
        match self {
            Self::Circle { centre, radius } => {
                check_point(centre)?;
                Ok(Self::Circle { centre, radius: check_reach(radius)? })
            }
            Self::Rect(rect) => {
                if let Some(&nan) = rect.min.iter().chain(&rect.max).find(|edge| edge.is_nan()) {
                    return Err(Flaw::Coordinate(nan));
                }
                check_order(rect)?;
                let finite = |corner: [f32; 2]| corner.map(|edge| edge.clamp(-FARTHEST, FARTHEST));
                Ok(Self::rect(finite(rect.min), finite(rect.max)))
            }
            Self::Segment { .. } | Self::Capsule { .. } => self.check().map(|()| self),
        }
    }
}

impl From<Rect> for Shape {
    fn from(rect: Rect) -> Self {
        Self::Rect(rect)
    }
}

#[inline(always)]
pub(crate) fn is_coordinate(value: f32) -> bool {
    value.abs() <= MAX_COORDINATE
}

#[inline(always)]
pub(crate) fn is_radius(value: f32) -> bool {
    (0.0..=MAX_COORDINATE).contains(&value)
}

#[inline]
pub(crate) fn check_point(point: [f32; 2]) -> Result<(), Flaw> {
    point
        .into_iter()
        .find(|&value| !is_coordinate(value))
        .map_or(Ok(()), |bad| Err(Flaw::Coordinate(bad)))
}

#[inline]
pub(crate) fn check_radius(radius: f32) -> Result<(), Flaw> {
    if is_radius(radius) { Ok(()) } else { Err(Flaw::Radius(radius)) }
}

/// Checks a distance to search, which may be infinite, and makes it finite.
#[inline]
pub(crate) fn check_reach(reach: f32) -> Result<f32, Flaw> {
    if reach >= 0.0 { Ok(reach.min(FARTHEST)) } else { Err(Flaw::Distance(reach)) }
}

fn check_order(Rect { min, max }: Rect) -> Result<(), Flaw> {
    if min[0] <= max[0] && min[1] <= max[1] { Ok(()) } else { Err(Flaw::Inverted) }
}
