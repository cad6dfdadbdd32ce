//! A short cut for passes, which ask about every block. It finds the cells under a box with vector code,
//! apart from the loop over their rows, so that loop's length is known long before it runs.

use super::hierarchy::Hierarchy;
use super::level::{Level, OVERFULL};
use crate::Rect;
use crate::broadphase::Run;
use clawfin_simd::*;

/// The most levels in a [`Lattice`].
pub(crate) const LEVELS: usize = 4;

/// The first column and row under a box, and then those after the last.
pub(crate) type Corners = [u32; 4];

/// The levels of a grid with no edits that matter around one place: those that it is in, and their coarser ones.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<'a> {
    starts: &'a [u32],
    /// Each with the slots of its finer level that is here too.
    levels: [(&'a Level, Option<Run>); LEVELS],
    len: usize,
}

impl<'a> Lattice<'a> {
    /// `None` if the grid is empty, has had items inserted, or has too many levels there.
    #[inline]
    pub(super) fn around(grid: &'a Hierarchy, place: [f32; 2]) -> Option<Self> {
        let outermost = grid.levels.first().filter(|_| grid.chains.is_empty())?;
        let mut lattice = Self { starts: &grid.starts, levels: [(outermost, None); _], len: 0 };
        let mut next = Some(outermost);
        while let Some(level) = next {
            let mut large = level;
            while let Some(coarser) = large.coarser {
                large = &grid.levels[coarser];
                lattice.push(large, None)?;
            }
            next = level.finer.and_then(|_| {
                let [column, row] = level.cells.nearest_to(place);
                grid.finer(level, grid.slots(level, row, column..column + 1))
            });
            lattice.push(level, next)?;
        }
        Some(lattice)
    }

    fn push(&mut self, level: &'a Level, finer: Option<&Level>) -> Option<()> {
        let hole = finer.map(|Level { slots, .. }| Run { start: slots.start, end: slots.end });
        *self.levels.get_mut(self.len)? = (level, hole);
        self.len += 1;
        Some(())
    }

    /// The slot after those of its innermost level.
    #[inline(always)]
    pub(crate) fn end(&self) -> usize {
        self.levels[self.len - 1].0.slots.end as usize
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
        for (nth, (level, _)) in self.levels.iter().enumerate().take(self.len) {
            let margin = if centres_only { drift } else { drift + level.margin };
            let locator = level.cells.locator(simd, margin);
            for (area, corners) in areas.iter().zip(&mut *corners) {
                corners[nth] = locator.under(area);
            }
        }
    }

    /// Visits the slots of those cells, row by row. It stops with `None` where `visit` does, at a run of more
    /// than `longest`, or where a finer level would leave out many.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        corners: &[Corners; LEVELS],
        longest: u32,
        mut visit: impl FnMut(Run) -> Option<()>,
    ) -> Option<()> {
        for (&(level, hole), corners) in self.levels.iter().zip(corners).take(self.len) {
            let longest = if level.finer.is_some() { longest.min(OVERFULL) } else { longest };
            let [left, top, right, bottom] = corners.map(|corner| corner as usize);
            let columns = level.cells.columns();
            let (mut cells, rows) = match columns {
                1 => (level.starts + top..level.starts + bottom, 1),
                _ => (level.cells_of(top, left..right), bottom - top),
            };
            // Each row mirrors the last about the cell where it starts.
            let mut mirror = 2 * (level.starts + (top + 1) * columns);
            for _ in 0..rows {
                let mut run = Run { start: self.starts[cells.start], end: self.starts[cells.end] };
                if run.end - run.start > longest {
                    unlikely();
                    let hole =
                        hole.filter(|hole| run.start <= hole.start && hole.end <= run.end)?;
                    let before = Run { start: run.start, end: hole.start };
                    run.start = hole.end;
                    if (before.end - before.start).max(run.end - run.start) > longest {
                        return None;
                    }
                    visit(before)?;
                }
                visit(run)?;
                cells = mirror - cells.end..mirror - cells.start;
                mirror += 2 * columns;
            }
        }
        Some(())
    }
}
