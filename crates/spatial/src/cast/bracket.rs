//! Bounds in `f32` on where rays meet items, eight pairs at a time. They allow for their own rounding.
//!
//! They put a ray's items in order, so that the first exact test is nearly always the only one. Where any hit will do,
//! a sure one needs no exact test at all.

use crate::Shape;
use crate::columns::Columns;
use crate::limits::TINY;
use clawfin_simd::*;

/// Rounding, as a share of the coordinates. It is also deeper than a ray can start in a surface and still leave it.
const ROUNDING: f32 = 2e-6;

/// A ray in each lane.
#[derive(Clone, Copy)]
pub(super) struct Rays<S: Simd> {
    pub(super) origin: [f32x8<S>; 2],
    /// A unit vector.
    pub(super) direction: [f32x8<S>; 2],
    /// The radii of a circle around what it sweeps, and of one inside that.
    pub(super) width: f32x8<S>,
    pub(super) radius: f32x8<S>,
    /// It is within rounding of a distance that the ray reaches.
    pub(super) length: f32x8<S>,
}

pub(super) struct Bracket<S: Simd> {
    /// No contact is nearer than this. It is infinite if there is none.
    pub(super) earliest: f32x8<S>,
    pub(super) is_sure: mask32x8<S>,
}

/// In place of a radius: the item is a box, or is somewhere inside one.
const BOX: f32 = -1.0;
const IN_BOX: f32 = -2.0;

/// An item as a capsule or a box: two corners, and the radius.
#[inline(always)]
pub(super) fn outline(columns: &Columns, slot: usize) -> ([f32; 4], f32) {
    let ([from, to], radius) = match columns.shape(slot) {
        Shape::Circle { centre, radius } => ([centre; 2], radius),
        Shape::Segment { from, to } => ([from, to], 0.0),
        Shape::Capsule { from, to, radius } => ([from, to], radius),
        Shape::Rect(rect) => {
            ([rect.min, rect.max], if columns.are_shapes() { BOX } else { IN_BOX })
        }
    };
    ([from[0], from[1], to[0], to[1]], radius)
}

impl<S: Simd> Rays<S> {
    /// For the item in each lane, as [`outline`] gives it.
    #[inline(always)]
    pub(super) fn bracket(&self, corners: [f32x8<S>; 4], radius: f32x8<S>) -> Bracket<S> {
        let [x, y] = self.origin;
        let (from, to) = ([corners[0] - x, corners[1] - y], [corners[2] - x, corners[3] - y]);
        let sizes = from[0].abs() + from[1].abs() + to[0].abs() + to[1].abs() + x.abs() + y.abs();
        let error = (sizes + self.width + positive_part(radius)) * ROUNDING + TINY;
        let (round, is_box) = (self.at_capsule([from, to], radius, error), radius.simd_lt(0.0));
        if !is_box.any_true() {
            return round;
        }
        let [enter, leave] = self.in_box([from, to], self.width + error);
        let [deep, out] = self.in_box([from, to], -error);
        let is_thick = fast_min(to[0] - from[0], to[1] - from[1]).simd_gt(error * 4.0);
        let is_sure = radius.simd_eq(BOX)
            & is_thick
            & positive_part(deep).simd_lt(fast_min(out, self.sure_length(error)));
        let earliest =
            positive_part(enter).simd_le(leave).select(enter, splat(x.simd, f32::INFINITY));
        Bracket {
            earliest: is_box.select(earliest, round.earliest),
            is_sure: (is_box & is_sure) | (!is_box & round.is_sure),
        }
    }

    #[inline(always)]
    fn at_capsule(
        &self,
        [from, to]: [[f32x8<S>; 2]; 2],
        radius: f32x8<S>,
        error: f32x8<S>,
    ) -> Bracket<S> {
        let ([x, y], simd) = (self.direction, radius.simd);
        let (ahead, aside) = (
            [from[0] * x + from[1] * y, to[0] * x + to[1] * y],
            [from[0] * y - from[1] * x, to[0] * y - to[1] * x],
        );
        let (left, right) = (fast_min(aside[0], aside[1]), fast_max(aside[0], aside[1]));
        let (gap, reach) =
            (positive_part(fast_max(left, -right) - error), radius + self.width + error);

        // The part of the middle line that is within reach of the ray's, as shares of it and then as distances ahead.
        let (zero, one, slant) = (splat(simd, 0.0), splat(simd, 1.0), aside[1] - aside[0]);
        let per_slant = one / slant.abs().simd_gt(1e-30).select(slant, splat(simd, 1e-30));
        let first = fast_min(fast_max((-reach - aside[0]) * per_slant, zero), one);
        let last = fast_min(fast_max((reach - aside[0]) * per_slant, zero), one);
        let (first, last) =
            (ahead[0] + (ahead[1] - ahead[0]) * first, ahead[0] + (ahead[1] - ahead[0]) * last);
        let (near, far) = (fast_min(first, last), fast_max(first, last));

        let half_chord = ((reach - gap) * (reach + gap)).sqrt() + error;
        let earliest =
            (far + half_chord).simd_ge(0.0).select(near - half_chord, splat(simd, f32::INFINITY));
        let is_deep = (left.simd_lt(-error) & right.simd_gt(error))
            | (gap + error * 3.0).simd_lt(radius + self.radius);
        Bracket {
            earliest,
            is_sure: is_deep & near.simd_gt(error) & far.simd_lt(self.sure_length(error)),
        }
    }

    /// The distances between which the endless line is in a box that is grown by `margin`.
    #[inline(always)]
    fn in_box(&self, [min, max]: [[f32x8<S>; 2]; 2], margin: f32x8<S>) -> [f32x8<S>; 2] {
        let simd = margin.simd;
        let (mut enter, mut leave) = (splat(simd, f32::NEG_INFINITY), splat(simd, f32::INFINITY));
        for axis in 0..2 {
            let rate = self.direction[axis];
            let inverse =
                splat(simd, 1.0) / rate.abs().simd_gt(1e-20).select(rate, splat(simd, 1e-20));
            let (low, high) = ((min[axis] - margin) * inverse, (max[axis] + margin) * inverse);
            (enter, leave) =
                (fast_max(enter, fast_min(low, high)), fast_min(leave, fast_max(low, high)));
        }
        [enter, leave]
    }

    #[inline(always)]
    fn sure_length(&self, error: f32x8<S>) -> f32x8<S> {
        self.length * (1.0 - 2.0 * ROUNDING) - error
    }
}
