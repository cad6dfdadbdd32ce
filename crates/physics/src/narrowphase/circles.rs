//! Exact tests of one shape against columns of circles, eight at a time.

use super::contact::{Contact, ON_CORE_SQUARED, direction_and_length};
use crate::Error;
use clawfin_core::check;
use clawfin_simd::*;
use clawfin_spatial::{Index, Rect, Shape};
use std::ops::Range;

/// The circle test cannot tell a distance below this from zero, so the box test must not either.
const SQUARES_TO_ZERO: f32 = 1e-18;

/// Borrowed columns of circles to test against.
#[derive(Clone, Copy, Debug)]
pub struct Circles<'a> {
    xs: &'a [f32],
    ys: &'a [f32],
    radii: &'a [f32],
}

impl<'a> Circles<'a> {
    /// Circles from three columns of one length.
    pub fn new(xs: &'a [f32], ys: &'a [f32], radii: &'a [f32]) -> Result<Self, Error> {
        check("ys.len()", ys.len(), xs.len()..=xs.len())?;
        check("radii.len()", radii.len(), xs.len()..=xs.len())?;
        Ok(Self { xs, ys, radii })
    }

    /// The circles of an index, by slot: the runs of [`Index::candidates`] are rows of these. `None`
    /// if it holds other shapes.
    pub fn of(index: &'a Index) -> Option<Self> {
        index.has_only_circles().then(|| Self {
            xs: index.xs(),
            ys: index.ys(),
            radii: index.radii(),
        })
    }

    /// Visits, in order, those of `rows` that overlap or touch the given circle. Boxes are compared
    /// first, and circles only where boxes meet.
    #[inline]
    pub fn touching(
        &self,
        rows: Range<usize>,
        centre: impl Into<[f32; 2]>,
        radius: f32,
        mut visit: impl FnMut(usize),
    ) {
        let (centre, end) = (centre.into(), rows.end.min(self.xs.len()));
        for first in (rows.start..end).step_by(u64::BITS as usize) {
            let rows = first..end.min(first + u64::BITS as usize);
            let hits = dispatch!(simd => self.touching_bits(simd, rows, centre, radius));
            set_bits(hits).for_each(|nth| visit(first + nth));
        }
    }

    /// Visits, in order, those of `rows` that overlap or touch `shape`, with normal and depth.
    #[inline]
    pub fn contacts(
        &self,
        rows: Range<usize>,
        shape: &Shape,
        mut visit: impl FnMut(usize, Contact),
    ) {
        let end = rows.end.min(self.xs.len());
        dispatch!(simd => for row in (rows.start..end).step_by(LANES) {
            let (x, y) = (load_repeating(simd, self.xs, row), load_repeating(simd, self.ys, row));
            let [xs, ys, depths] = collide(shape, x, y, load_repeating(simd, self.radii, row));
            let touch = depths.simd_ge(splat(simd, 0.0)) & x.simd_eq(x);
            for lane in set_bits(touch.to_bitmask()).take_while(|lane| row + lane < end) {
                visit(row + lane, Contact { normal: [xs[lane], ys[lane]], depth: depths[lane] });
            }
        });
    }

    /// One bit for each of 1 to 64 rows.
    #[inline(always)]
    fn touching_bits<S: Simd>(
        &self,
        simd: S,
        rows: Range<usize>,
        [x, y]: [f32; 2],
        radius: f32,
    ) -> u64 {
        let mut hits = 0;
        for row in rows.clone().step_by(LANES) {
            let (dx, dy) =
                (load_repeating(simd, self.xs, row) - x, load_repeating(simd, self.ys, row) - y);
            let reach = load_repeating(simd, self.radii, row) + radius;
            let boxes_meet = fast_max(dx.abs(), dy.abs()).simd_le(reach + SQUARES_TO_ZERO);
            if boxes_meet.any_true() {
                let circles_meet = boxes_meet & (dx * dx + dy * dy).simd_le(reach * reach);
                hits |= circles_meet.to_bitmask() << (row - rows.start);
            }
        }
        hits & (u64::MAX >> (u64::BITS as usize - rows.len()))
    }
}

/// The x and y of each circle's normal, and its depth.
#[inline(always)]
fn collide<S: Simd>(shape: &Shape, x: f32x8<S>, y: f32x8<S>, radius: f32x8<S>) -> [f32x8<S>; 3] {
    match *shape {
        Shape::Circle { centre, radius: own } => {
            collide_core([x - centre[0], y - centre[1]], radius + own, [0.0, 1.0])
        }
        Shape::Segment { from, to } => collide_segment(from, to, x, y, radius),
        Shape::Capsule { from, to, radius: own } => collide_segment(from, to, x, y, radius + own),
        _ => collide_rect(shape.bounds(), x, y, radius),
    }
}

/// The normal and depth of centres that are `offset` from a core, and should be `reach` from it.
#[inline(always)]
pub(crate) fn collide_core<S: Simd>(
    [dx, dy]: [f32x8<S>; 2],
    reach: f32x8<S>,
    on_core: [f32; 2],
) -> [f32x8<S>; 3] {
    let (simd, squared) = (dx.simd, dx * dx + dy * dy);
    let (apart, distance) = (squared.simd_gt(splat(simd, ON_CORE_SQUARED)), squared.sqrt());
    [
        apart.select(dx / distance, splat(simd, on_core[0])),
        apart.select(dy / distance, splat(simd, on_core[1])),
        reach - distance,
    ]
}

#[inline(always)]
fn collide_segment<S: Simd>(
    from: [f32; 2],
    to: [f32; 2],
    x: f32x8<S>,
    y: f32x8<S>,
    reach: f32x8<S>,
) -> [f32x8<S>; 3] {
    let ([along_x, along_y], length) = direction_and_length(from, to);
    // Measured along and across the segment, so that beside it the normal is exactly square to it.
    let (dx, dy) = (x - from[0], y - from[1]);
    let (ahead, aside) = (dx * along_x + dy * along_y, dy * along_x - dx * along_y);
    let beyond = ahead - at_most(at_least(ahead, splat(x.simd, 0.0)), splat(x.simd, length));
    let [ahead, aside, depth] = collide_core([beyond, aside], reach, [0.0, 1.0]);
    [ahead * along_x - aside * along_y, ahead * along_y + aside * along_x, depth]
}

#[inline(always)]
fn collide_rect<S: Simd>(
    Rect { min, max }: Rect,
    x: f32x8<S>,
    y: f32x8<S>,
    radius: f32x8<S>,
) -> [f32x8<S>; 3] {
    let zero = splat(x.simd, 0.0);
    let ([gap_x, side_x], [gap_y, side_y]) = (gap(x, min[0], max[0]), gap(y, min[1], max[1]));
    let beyond = [at_least(gap_x, zero), at_least(gap_y, zero)];
    let [out_x, out_y, depth] = collide_core(beyond, radius, [0.0; 2]);
    // From inside, the way out is through the nearest side.
    let (inside, sideways) = ((out_x + out_y).simd_eq(zero), gap_x.simd_gt(gap_y));
    [
        inside.select(sideways.select(side_x, zero), out_x * side_x + 0.0),
        inside.select(sideways.select(zero, side_y), out_y * side_y + 0.0),
        inside.select(radius - at_least(gap_x, gap_y), depth),
    ]
}

/// How far outside the nearer edge each value is, and −1 or 1 for which edge that is.
#[inline(always)]
fn gap<S: Simd>(value: f32x8<S>, low: f32, high: f32) -> [f32x8<S>; 2] {
    let (below, above, one) = (-value + low, value - high, splat(value.simd, 1.0));
    [at_least(above, below), below.simd_gt(above).select(-one, one)]
}
