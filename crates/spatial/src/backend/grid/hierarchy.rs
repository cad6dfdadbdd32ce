//! The grid's levels, and the slots in their cells.

use super::chains::Chains;
use super::level::{Level, OVERFULL};
use std::ops::Range;

#[derive(Clone, Default)]
pub(super) struct Hierarchy {
    /// The outermost comes first.
    pub(super) levels: Vec<Level>,
    /// For every level, the first slot of each of its cells, and then its end.
    pub(super) starts: Vec<u32>,
    /// For every level that has overfull cells, their levels: see [`Level::finer_entry`].
    pub(super) finer: Vec<u32>,
    pub(super) chains: Chains,
}

impl Hierarchy {
    /// Visits what some cells of one row hold.
    #[inline(always)]
    pub(super) fn pieces<'a>(
        &'a self,
        level: &Level,
        row: usize,
        columns: Range<usize>,
        mut visit: impl FnMut(Piece<'a>),
    ) {
        let cells = level.cells_of(row, columns);
        if !self.chains.is_empty() {
            for slot in cells.clone().flat_map(|cell| self.chains.of(cell)) {
                visit(Piece::Slots(slot..slot + 1));
            }
        }
        let mut rest = self.slots_in(cells.clone());
        if level.finer.is_some() && rest.len() > OVERFULL as usize {
            for cell in cells {
                if let Some(finer) = self.finer(level, self.slots_in(cell..cell + 1)) {
                    visit(Piece::Slots(rest.start..finer.slots.start));
                    visit(Piece::Finer(finer));
                    rest.start = finer.slots.end;
                }
            }
        }
        visit(Piece::Slots(rest));
    }

    #[inline(always)]
    pub(super) fn slots(&self, level: &Level, row: usize, columns: Range<usize>) -> Range<u32> {
        self.slots_in(level.cells_of(row, columns))
    }

    #[inline(always)]
    pub(super) fn slots_in(&self, cells: Range<usize>) -> Range<u32> {
        self.starts[cells.start]..self.starts[cells.end]
    }

    /// The grid of the cell that has these slots, if it is overfull.
    #[inline(always)]
    pub(super) fn finer(&self, level: &Level, cell: Range<u32>) -> Option<&Level> {
        self.finer_id(level, cell).map(|id| &self.levels[id])
    }

    #[inline(always)]
    pub(super) fn finer_id(&self, level: &Level, cell: Range<u32>) -> Option<usize> {
        let table = level.finer.filter(|_| cell.end - cell.start > OVERFULL)?;
        Some(self.finer[table + level.finer_entry(cell.start)] as usize)
    }
}

/// A part of a row of cells.
pub(super) enum Piece<'a> {
    Slots(Range<u32>),
    Finer(&'a Level),
}
