//! A short cut for passes, which ask about every block. It finds the cells under a box with vector code,
//! apart from the loop over their rows, so that loop's length is known long before it runs.

use super::hierarchy::Hierarchy;
use super::level::{Level, OVERFULL};
use crate::Rect;
use crate::broadphase::Run;
use clawfin_simd::*;

/// The most levels in a [`Lattice`].
pub(crate) const LEVELS: usize = 3;

/// The first column and row under a box, and then those after the last.
pub(crate) type Corners = [u32; 4];

/// A grid with no edits, as its outermost level and the coarser ones.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<'a> {
    starts: &'a [u32],
    levels: [&'a Level; LEVELS],
    len: usize,
}

impl<'a> Lattice<'a> {
    /// `None` if the grid is empty, has had items inserted, or has too many levels.
    pub(super) fn of(grid: &'a Hierarchy) -> Option<Self> {
        let outermost = grid.levels.first().filter(|_| grid.chains.is_empty())?;
        let mut lattice = Self { starts: &grid.starts, levels: [outermost; LEVELS], len: 1 };
        while let Some(coarser) = lattice.levels[lattice.len - 1].coarser {
            *lattice.levels.get_mut(lattice.len)? = &grid.levels[coarser];
            lattice.len += 1;
        }
        Some(lattice)
    }

    /// Finds the cells under each of `areas`, once it is widened by `drift`.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(
        &self,
        simd: S,
        areas: &[Rect],
        drift: f32,
        centres_only: bool,
        corners: &mut [[Corners; LEVELS]],
    ) {
        for (nth, level) in self.levels.iter().enumerate().take(self.len) {
            let margin = if centres_only { drift } else { drift + level.margin };
            let locator = level.cells.locator(simd, margin);
            for (area, corners) in areas.iter().zip(&mut *corners) {
                corners[nth] = locator.under(area);
            }
        }
    }

    /// Visits the slots of those cells, row by row, from `first_slot` on. It stops with `None` where `visit`
    /// does, or where a finer level would leave out many.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        corners: &[Corners; LEVELS],
        first_slot: u32,
        mut visit: impl FnMut(Run) -> Option<()>,
    ) -> Option<()> {
        for (level, corners) in self.levels.iter().zip(corners).take(self.len) {
            let [left, top, right, bottom] = corners.map(|corner| corner as usize);
            let longest = if level.finer.is_some() { OVERFULL } else { u32::MAX };
            let columns = level.cells.columns();
            let mut first = level.first_of(top);
            for _ in top..bottom {
                let end = self.starts[first + right];
                let start = self.starts[first + left].max(first_slot).min(end);
                if end - start > longest {
                    return None;
                }
                visit(Run { start, end })?;
                first += columns;
            }
        }
        Some(())
    }
}
