//! Distances that find their item again.
//!
//! A root rounded to the nearest `f32` may square to less than it came from, and a search with it
//! as the radius would then miss. So every distance is rounded up until [`Shape::touches`] accepts
//! it. The searches themselves pay nothing for this.

use crate::overlap::wide;
use crate::{Rect, Shape};
use clawfin_simd::*;

impl Shape {
    /// The distance from `point` to the shape's edge, or 0 from inside it. It is rounded so that a
    /// circle of that radius around `point` [`touches`](Self::touches) the shape.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; 2]>) -> f32 {
        let point = point.into();
        let Self::Circle { centre, radius } = *self else { return self.outline_distance(point) };
        let (dx, dy) = (centre[0] - point[0], centre[1] - point[1]);
        let squared = dx * dx + dy * dy;
        let root = squared.sqrt();
        gap(if root * root < squared { root.next_up() } else { root }, radius)
    }

    #[inline]
    fn outline_distance(&self, point: [f32; 2]) -> f32 {
        let (squared, radius) = (self.gap_squared(wide(point)), f64::from(self.core().1));
        // What `touches` asks of a circle or a capsule at `point`.
        let is_short = |distance: f32| {
            let reach = f64::from(distance) + radius;
            reach * reach < squared
        };
        let misses_box = |distance: f32| {
            !matches!(self, Self::Rect(_))
                && !self.bounds().touches(&Rect::around(point, [distance; 2]))
        };
        let nearest = (squared.sqrt() - radius).max(0.0) as f32;
        let mut distance = f32::from_bits(nearest.to_bits() + u32::from(is_short(nearest)));
        // Beside a huge shape, `f64` itself may round by more than that one step.
        let mut step = f32::EPSILON * distance + f32::MIN_POSITIVE;
        while distance.is_finite() && (is_short(distance) || misses_box(distance)) {
            distance += step;
            step *= 2.0;
        }
        distance
    }
}

/// What must be added to `radius` to reach `distance`, or 0.
#[inline]
pub(crate) fn gap(distance: f32, radius: f32) -> f32 {
    let gap = distance - radius;
    if gap < 0.0 {
        0.0
    } else if radius + gap < distance {
        gap.next_up()
    } else {
        gap
    }
}

/// [`Shape::distance_to`] for a vector of points, from their squared distances.
#[inline(always)]
pub(crate) fn roots<S: Simd>(squared: S::f32s) -> S::f32s {
    let root = squared.sqrt();
    next_up_where::<S>((root * root).simd_lt(squared), root)
}

/// [`gap`] for a vector of circles.
#[inline(always)]
pub(crate) fn gaps<S: Simd>(distance: S::f32s, radius: S::f32s) -> S::f32s {
    let gap = distance - radius;
    let gap = next_up_where::<S>((radius + gap).simd_lt(distance), gap);
    gap.simd_lt(0.0).select(S::f32s::splat(gap.token(), 0.0), gap)
}

/// A set lane of a mask is −1, and the next float after a positive one has the next bits.
#[inline(always)]
fn next_up_where<S: Simd>(short: S::mask32s, value: S::f32s) -> S::f32s {
    (value.bitcast::<S::i32s>() - short.to_vector()).bitcast()
}
