//! Distances that find their item again.
//!
//! A root rounded to the nearest `f32` may square to less than it came from, and a search with it
//! as the radius would then miss. So every distance is rounded up until [`Shape::touches`] accepts
//! it. The searches themselves pay nothing for this.

use crate::point::wide;
use crate::{Rect, Shape};
use clawfin_simd::*;

impl Shape {
    /// The distance from `point` to the shape's edge, or 0 from inside it. It is rounded so that a
    /// circle of that radius around `point` [`touches`](Self::touches) the shape.
    #[inline]
    pub fn distance_to(&self, point: impl Into<[f32; 2]>) -> f32 {
        let point = point.into();
        let Self::Circle { centre, radius } = *self else { return self.outline_distance(point) };
        gap(length([centre[0] - point[0], centre[1] - point[1]]), radius)
    }

    #[inline]
    fn outline_distance(&self, point: [f32; 2]) -> f32 {
        let bounds = (!matches!(self, Self::Rect(_))).then(|| self.bounds());
        rounded_up(point, self.gap_squared(wide(point)), self.core().1, bounds)
    }
}

/// The distance from `point` to a shape that reaches `radius` beyond its core, from the square of that to the core.
/// A circle of that radius also touches the shape's `bounds`, if its test asks for that.
#[inline]
pub(crate) fn rounded_up(point: [f32; 2], squared: f64, radius: f32, bounds: Option<Rect>) -> f32 {
    let radius = f64::from(radius);
    // What `touches` asks of a circle or a capsule at `point`.
    let is_short = |distance: f32| {
        let reach = f64::from(distance) + radius;
        reach * reach < squared
    };
    let misses_box = |distance: f32| {
        bounds.is_some_and(|bounds| !bounds.touches(&Rect::around(point, [distance; 2])))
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

/// [`Shape::distance_to`] for a point, from its offset.
#[inline]
pub(crate) fn length([dx, dy]: [f32; 2]) -> f32 {
    let squared = dx * dx + dy * dy;
    let root = squared.sqrt();
    if root * root < squared { root.next_up() } else { root }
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
pub(crate) fn roots<S: Simd, V: SimdFloat<S, Element = f32>>(squared: V) -> V {
    let root = squared.sqrt();
    next_up_where((root * root).simd_lt(squared), root)
}

/// [`gap`] for a vector of circles.
#[inline(always)]
pub(crate) fn gaps<S: Simd>(distance: S::f32s, radius: S::f32s) -> S::f32s {
    let gap = distance - radius;
    let gap = next_up_where((radius + gap).simd_lt(distance), gap);
    gap.simd_lt(0.0).select(S::f32s::splat(gap.token(), 0.0), gap)
}

/// The next float after a positive one has the next bits.
#[inline(always)]
fn next_up_where<S: Simd, V: SimdFloat<S, Element = f32>>(short: V::Mask, value: V) -> V {
    short.select(V::from_bits(value.to_bits() + 1), value)
}
