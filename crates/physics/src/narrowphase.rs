//! Exact tests of one shape against columns of circles, eight at a time.

use crate::Error;
use clawfin_internal::dispatch;
use clawfin_internal::simd::*;
use clawfin_spatial::Index;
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
        if xs.len() != ys.len() || xs.len() != radii.len() {
            return Err(Error::Lengths([xs.len(), ys.len(), radii.len()]));
        }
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
            let boxes_meet = dx.abs().max(dy.abs()).simd_le(reach + SQUARES_TO_ZERO);
            if boxes_meet.any_true() {
                let circles_meet = boxes_meet & (dx * dx + dy * dy).simd_le(reach * reach);
                hits |= circles_meet.to_bitmask() << (row - rows.start);
            }
        }
        hits & (u64::MAX >> (u64::BITS as usize - rows.len()))
    }
}
