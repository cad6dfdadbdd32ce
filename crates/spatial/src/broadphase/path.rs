use super::runs::Run;
use super::strip::Strip;
use crate::Rect;
use crate::limits::{GROW, TINY};
use crate::point::Point;
use std::fmt;
use std::ops::Range;

/// A ray, as a backend [follows](crate::broadphase::Broadphase::follow) it. It gets shorter as hits are found.
pub struct Path<'a> {
    origin: Point,
    direction: Point,
    inverse: Point,
    /// How far to each side the path reaches, with room for rounding.
    half_width: f64,
    length: f64,
    known_slots: u32,
    test: &'a mut dyn FnMut(Run) -> f32,
}

impl<'a> Path<'a> {
    /// `direction` is a unit vector.
    #[inline]
    pub(crate) fn new(
        [origin, direction]: [Point; 2],
        radius: f32,
        length: f32,
        drift: f32,
        known_slots: u32,
        test: &'a mut dyn FnMut(Run) -> f32,
    ) -> Self {
        let half_width =
            f64::from((radius + drift) * GROW + TINY) + (origin[0].abs() + origin[1].abs()) * 1e-13;
        Self {
            origin,
            direction,
            inverse: direction.map(inverse),
            half_width,
            length: (length * GROW).into(),
            known_slots,
            test,
        }
    }

    /// Tests a run of slots at once, which may shorten the path.
    #[inline]
    pub fn push(&mut self, slots: Range<u32>) {
        let run = Run { start: slots.start, end: slots.end.min(self.known_slots) };
        if run.start < run.end {
            self.length = ((self.test)(run) * GROW).into();
        }
    }

    /// Takes the slots before `end` from now on, for those that the backend does not know.
    pub(crate) fn admit(&mut self, end: u32) {
        self.known_slots = end;
    }

    /// How far along the path it first touches `area`, if what is left of it does.
    #[inline]
    pub fn enters(&self, area: &Rect) -> Option<f32> {
        self.inside(&area.widened(0.0)).map(|[enter, _]| enter as f32)
    }

    /// The distances between which the path is in `area`.
    #[inline(always)]
    pub(crate) fn inside(&self, area: &Rect) -> Option<[f64; 2]> {
        let [x, y] =
            [0, 1].map(|axis| self.between(axis, [area.min[axis].into(), area.max[axis].into()]));
        let (enter, leave) = (max(max(x[0], y[0]), 0.0), min(min(x[1], y[1]), self.length));
        (enter <= leave && area.min[0] <= area.max[0]).then_some([enter, leave])
    }

    /// The distances between which the endless line is between two values of one coordinate.
    #[inline(always)]
    pub(crate) fn between(&self, axis: usize, [low, high]: [f64; 2]) -> [f64; 2] {
        let a = (low - self.half_width - self.origin[axis]) * self.inverse[axis];
        let b = (high + self.half_width - self.origin[axis]) * self.inverse[axis];
        [min(a, b), max(a, b)]
    }

    /// The distances between which the endless line is in `strip`.
    #[inline(always)]
    pub(crate) fn across(&self, strip: Strip) -> [f64; 2] {
        let Strip { normal, span, .. } = strip.widened(self.half_width);
        let rate = self.direction[0] * normal[0] + self.direction[1] * normal[1];
        let [a, b] = span.map(|side| (side - strip.offset(self.origin)) * inverse(rate));
        [min(a, b), max(a, b)]
    }

    /// The box around the part of the path between two distances, before rounding is allowed for.
    #[inline(always)]
    pub(crate) fn piece(&self, [from, to]: [f64; 2]) -> Rect {
        let [x, y] = [0, 1].map(|axis| {
            let [a, b] =
                [from, to].map(|distance| self.origin[axis] + self.direction[axis] * distance);
            [(min(a, b) - self.half_width) as f32, (max(a, b) + self.half_width) as f32]
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }

    pub(crate) fn bounds(&self) -> Rect {
        self.piece([0.0, self.length])
    }

    #[inline(always)]
    pub(crate) fn length(&self) -> f64 {
        self.length
    }

    /// Whether the path runs toward lower values of a coordinate.
    #[inline(always)]
    pub(crate) fn descends(&self, axis: usize) -> bool {
        self.direction[axis] < 0.0
    }
}

/// It is huge but finite for 0, which keeps a path along an axis from making NaN.
#[inline(always)]
fn inverse(rate: f64) -> f64 {
    if rate == 0.0 { 1e200 } else { 1.0 / rate }
}

// One instruction each, unlike `f64::min` and `max`, which also handle NaN.
#[inline(always)]
fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl fmt::Debug for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { origin, direction, length, .. } = self;
        let mut fields = f.debug_struct("Path");
        fields
            .field("origin", origin)
            .field("direction", direction)
            .field("length", length)
            .finish_non_exhaustive()
    }
}
