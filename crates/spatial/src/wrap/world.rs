//! The box of a world that wraps, and points and offsets in it.

use crate::{Error, MAX_COORDINATE, Rect};
use clawfin_core::BadValue;
use clawfin_core::lanes::{Simd, Vectors};
use std::ops::{Add, Mul, Sub};

/// Adding this and taking it off again rounds to a whole number, in the same way in lanes and out of them.
const ROUNDER: f32 = (3 << 22) as f32;

/// How a world wraps: what leaves by one edge comes in by the opposite one. See [`Index::set_wrap`](crate::Index::set_wrap).
///
/// ```
/// # use clawfin_spatial::{Rect, Wrap};
/// let torus = Wrap::new(Rect::new([0.0, 0.0], [100.0, 50.0]))?;
/// assert_eq!(torus.point([103.0, -1.0]), [3.0, 49.0]);
/// assert_eq!(torus.offset([98.0, 10.0], [1.0, 14.0]), [3.0, 4.0]);
/// # Ok::<(), clawfin_spatial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wrap {
    /// It is infinite along an axis that does not wrap, where the rest are 0.
    pub(crate) bounds: Rect,
    pub(crate) period: [f32; 2],
    inverse: [f32; 2],
    /// More than rounding can move an image.
    pub(crate) slack: [f32; 2],
}

/// An `f32`, or a vector of them.
pub(crate) trait Number:
    Copy + Sub<Output = Self> + Add<f32, Output = Self> + Mul<f32, Output = Self>
{
}
impl<T: Copy + Sub<Output = T> + Add<f32, Output = T> + Mul<f32, Output = T>> Number for T {}

impl Wrap {
    const NEITHER: Self = Self {
        bounds: Rect { min: [f32::NEG_INFINITY; 2], max: [f32::INFINITY; 2] },
        period: [0.0; 2],
        inverse: [0.0; 2],
        slack: [0.0; 2],
    };

    /// Both ways, at the edges of `bounds`: a torus.
    pub fn new(bounds: Rect) -> Result<Self, Error> {
        Self::x(bounds.min[0], bounds.max[0])?.along(1, bounds.min[1], bounds.max[1])
    }

    /// Along x alone, between these two values.
    pub fn x(min: f32, max: f32) -> Result<Self, Error> {
        Self::NEITHER.along(0, min, max)
    }

    /// Along y alone.
    pub fn y(min: f32, max: f32) -> Result<Self, Error> {
        Self::NEITHER.along(1, min, max)
    }

    fn along(mut self, axis: usize, min: f32, max: f32) -> Result<Self, Error> {
        let (period, slack) = (max - min, 8.0 * f32::EPSILON * (min.abs() + max.abs()));
        let is_roomy = period >= (16.0 * slack).max(1.0 / MAX_COORDINATE);
        if !(is_roomy && min >= -MAX_COORDINATE && max <= MAX_COORDINATE) {
            let expected = format!(
                "a min and a max within ±{MAX_COORDINATE:e}, with room in `f32` for a world from the one up to the other"
            );
            return Err(BadValue::new(["wrap.x", "wrap.y"][axis], [min, max], expected).into());
        }
        (self.bounds.min[axis], self.bounds.max[axis]) = (min, max);
        (self.period[axis], self.inverse[axis], self.slack[axis]) = (period, 1.0 / period, slack);
        Ok(self)
    }

    /// The world's box. It is infinite along an axis that does not wrap.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The same place, inside the box. One on the upper edge goes to the lower.
    #[inline]
    pub fn point(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let [x, y] = point.into();
        [self.coordinate(0, x), self.coordinate(1, y)]
    }

    /// The shortest way from one place to another, as the index measures it.
    #[inline]
    pub fn offset(&self, from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> [f32; 2] {
        let (from, to) = (self.viewpoint(from.into()), self.viewpoint(to.into()));
        self.fold([to[0] - from[0], to[1] - from[1]])
    }

    /// The shortest way to where each of `offsets` leads, for a kernel that takes the difference of two positions itself.
    #[inline(always)]
    pub fn shortest<S: Simd>(&self, offsets: Vectors<S>) -> Vectors<S> {
        let [x, y] = self.fold([offsets.x, offsets.y]);
        Vectors::new(x, y)
    }

    /// Like [`point`](Self::point), for a place to measure from. Rounding can leave the centre of a shape a hair outside
    /// the box. This leaves it there, so that a query from it agrees with a pass.
    #[inline]
    pub(crate) fn viewpoint(&self, point: [f32; 2]) -> [f32; 2] {
        let along = |axis: usize| {
            let near =
                self.bounds.min[axis] - self.slack[axis]..=self.bounds.max[axis] + self.slack[axis];
            if near.contains(&point[axis]) {
                point[axis]
            } else {
                self.coordinate(axis, point[axis])
            }
        };
        [along(0), along(1)]
    }

    #[inline]
    pub(crate) fn coordinate(&self, axis: usize, value: f32) -> f32 {
        let (min, max) = (self.bounds.min[axis], self.bounds.max[axis]);
        if (min..max).contains(&value) || !value.is_finite() {
            return value;
        }
        let past = (f64::from(value) - f64::from(min)).rem_euclid(self.period[axis].into());
        Some((f64::from(min) + past) as f32).filter(|&inside| inside < max).unwrap_or(min)
    }

    /// The whole number of periods that is nearest to an offset along one axis.
    #[inline(always)]
    pub(crate) fn laps<T: Number>(&self, axis: usize, offset: T) -> T {
        offset * self.inverse[axis] + ROUNDER + -ROUNDER
    }

    /// Takes those off an offset. Opposite offsets stay opposite, so two items agree on their distance.
    #[inline(always)]
    pub(crate) fn fold<T: Number>(&self, [x, y]: [T; 2]) -> [T; 2] {
        [x - self.laps(0, x) * self.period[0], y - self.laps(1, y) * self.period[1]]
    }
}
