//! A short cut for passes, which ask about every block. It finds the cells under a box with vector code,
//! apart from the loop over their rows, so that loop's length is known long before it runs.

use super::hierarchy::Hierarchy;
use super::level::{Level, OVERFULL};
use crate::Rect;
use crate::broadphase::Run;
use clawfin_simd::*;
use std::ops::Range;

/// The most levels in a [`Lattice`].
pub(crate) const LEVELS: usize = 4;

/// The cells of one level that are under each of eight boxes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patches {
    /// Those of the first row, as a range of `Hierarchy::starts`.
    start: [i32; LANES],
    end: [i32; LANES],
    /// Twice the first cell of the second row. Each row mirrors the last about its first cell.
    mirror: [i32; LANES],
    rows: [i32; LANES],
}

/// The levels of a grid with no edits that matter around one place: those that it is in, and their coarser ones.
#[derive(Clone, Copy)]
pub(crate) struct Lattice<'a> {
    starts: &'a [u32],
    /// Each with the slots of its finer level that is here too.
    levels: [(&'a Level, Option<Run>); LEVELS],
    len: usize,
}

impl<'a> Lattice<'a> {
    /// `None` if the grid is empty, has had items inserted, or has too many levels there. With no `place`, it has no finer level.
    #[inline]
    pub(super) fn around(grid: &'a Hierarchy, place: Option<[f32; 2]>) -> Option<Self> {
        let outermost = grid.levels.first().filter(|_| grid.chains.is_empty())?;
        let mut lattice = Self { starts: &grid.starts, levels: [(outermost, None); _], len: 0 };
        let mut next = Some(outermost);
        while let Some(level) = next {
            let mut large = level;
            while let Some(coarser) = large.coarser {
                large = &grid.levels[coarser];
                lattice.push(large, None)?;
            }
            next = level.finer.and(place).and_then(|place| {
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

    /// The longer side of a cell of its innermost level. It is 0 if that has only one.
    pub(crate) fn cell_side(&self) -> f32 {
        self.levels[self.len - 1].0.cells.side()
    }

    /// A box around every item.
    pub(crate) fn bounds(&self) -> Rect {
        let each = self.levels[..self.len]
            .iter()
            .map(|(level, _)| level.cells.bounds().widened(level.margin));
        each.fold(Rect::EMPTY, |all, one| all.union(&one))
    }

    /// Finds the cells under each of `areas`, once it is widened by `drift`. Returns the row after the last that they
    /// reach in the innermost level.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(
        &self,
        simd: S,
        areas: &[[f32; 4]],
        drift: f32,
        centres_only: bool,
        patches: &mut [[Patches; LEVELS]],
    ) -> usize {
        let mut farthest = i32x8::splat(simd, 0);
        for (areas, patches) in areas.as_chunks::<LANES>().0.iter().zip(patches) {
            let sides = records::gather(simd, areas, &[0, 1, 2, 3, 4, 5, 6, 7]);
            for (nth, ((level, _), patches)) in
                self.levels.iter().zip(patches).enumerate().take(self.len)
            {
                let margin = if centres_only { drift } else { drift + level.margin };
                let [left, top, right, bottom] = level.cells.under_each(sides, margin);
                let columns = level.cells.columns() as i32;
                let first = top * columns + level.starts as i32;
                let (next, is_backward) = (first + columns, (top & 1).simd_eq(1));
                let [start, end, rows] = match columns {
                    1 => [first, bottom + level.starts as i32, bottom.min(1)],
                    _ => [
                        is_backward.select(next - right, first + left),
                        is_backward.select(next - left, first + right),
                        bottom - top,
                    ],
                };
                let (start, end, mirror, rows) =
                    (start.to_array(), end.to_array(), (next + next).to_array(), rows.to_array());
                *patches = Patches { start, end, mirror, rows };
                if nth + 1 == self.len {
                    farthest = farthest.max(bottom);
                }
            }
        }
        farthest.reduce_max() as usize
    }

    /// Brings into the cache the first rows of scattered `patches`, side by side, so that [`runs`](Self::runs) need not
    /// wait for each in turn.
    #[inline]
    pub(crate) fn read_ahead(&self, patches: &[[Patches; LEVELS]]) {
        let mut read = 0;
        for Patches { start, end, mirror, .. } in
            patches.iter().map(|levels| &levels[(self.len - 1) % LEVELS])
        {
            for lane in 0..LANES {
                let rows = [start[lane], mirror[lane] - end[lane]];
                read ^= rows.iter().fold(0, |read, &cell| {
                    read ^ self.starts[(cell as usize).min(self.starts.len() - 1)]
                });
            }
        }
        std::hint::black_box(read);
    }

    /// Where the cells of some rows of the innermost level start, and then where they end.
    #[inline]
    pub(crate) fn starts_of(&self, rows: Range<usize>) -> &[u32] {
        let level = self.levels[self.len - 1].0;
        let [start, end] =
            [rows.start, rows.end].map(|row| level.starts + row * level.cells.columns());
        &self.starts[start..=end]
    }

    /// Visits the slots of the cells in one `lane`, row by row. It stops with `None` where `visit` does, at a run of more
    /// than `longest`, or where a finer level would leave out many.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        patches: &[Patches; LEVELS],
        lane: usize,
        longest: u32,
        mut visit: impl FnMut(Run) -> Option<()>,
    ) -> Option<()> {
        for (&(level, hole), patches) in self.levels.iter().zip(patches).take(self.len) {
            let longest = if level.finer.is_some() { longest.min(OVERFULL) } else { longest };
            let Patches { start, end, mirror, rows } = patches;
            let [start, end, mut mirror, rows] =
                [start, end, mirror, rows].map(|lanes| lanes[lane % LANES] as u32 as usize);
            let (mut cells, columns) = (start..end, level.cells.columns());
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
                // After the last row of a single column, this may wrap.
                cells = mirror.wrapping_sub(cells.end)..mirror.wrapping_sub(cells.start);
                mirror += 2 * columns;
            }
        }
        Some(())
    }
}
