//! Points and vectors in `f64`, in which differences and cross products of nearby `f32` values lose next to nothing.

pub(crate) type Point = [f64; 2];

#[inline]
pub(crate) fn wide([x, y]: [f32; 2]) -> Point {
    [x.into(), y.into()]
}

/// The nearest in `f32`, with 0 for −0.
#[inline]
pub(crate) fn narrow([x, y]: Point) -> [f32; 2] {
    [x as f32 + 0.0, y as f32 + 0.0]
}

#[inline]
pub(crate) fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

/// `from`, moved by a multiple of `way`.
#[inline]
pub(crate) fn step(from: Point, way: Point, times: f64) -> Point {
    [from[0] + way[0] * times, from[1] + way[1] * times]
}

#[inline]
pub(crate) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline]
pub(crate) fn cross(a: Point, b: Point) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}

/// The square of the distance from `point` to a segment.
#[inline]
pub(crate) fn segment_gap_squared(from: Point, to: Point, point: Point) -> f64 {
    let along = sub(to, from);
    let (past_start, past_end) = (sub(point, from), sub(point, to));
    if dot(past_start, along) <= 0.0 {
        dot(past_start, past_start)
    } else if dot(past_end, along) >= 0.0 {
        dot(past_end, past_end)
    } else {
        let side = cross(along, past_start);
        side * side / dot(along, along)
    }
}
