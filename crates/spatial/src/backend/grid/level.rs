//! One grid of the hierarchy.

use super::cells::Cells;
use crate::broadphase::Query;
use std::ops::Range;

/// A cell with more items than this gets a grid of its own.
pub(super) const OVERFULL: u32 = 64;

/// One grid, over one run of slots.
#[derive(Clone, Default)]
pub(super) struct Level {
    pub(super) slots: Range<u32>,
    pub(super) depth: u32,
    pub(super) cells: Cells,
    /// How far an item in the cells can reach from its centre.
    pub(super) margin: f32,
    /// Where this level's part of `Hierarchy::starts` begins.
    pub(super) starts: usize,
    /// Where this level's part of `Hierarchy::finer` begins.
    pub(super) finer: Option<usize>,
    /// The level of the items that are too large for these cells.
    pub(super) coarser: Option<usize>,
}

impl Level {
    /// The columns and rows that a query reaches.
    #[inline(always)]
    pub(super) fn under(&self, query: &Query) -> Option<[Range<usize>; 2]> {
        let Query { area, centres_only, .. } = query;
        self.cells.under(&if *centres_only { *area } else { area.widened(self.margin) })
    }

    /// Where some cells of a row are in `Hierarchy::starts`.
    #[inline(always)]
    pub(super) fn cells_of(&self, row: usize, columns: Range<usize>) -> Range<usize> {
        let count = self.cells.columns();
        let backward = count - columns.end..count - columns.start;
        let Range { start, end } = std::hint::select_unpredictable(row % 2 == 1, backward, columns);
        let first = self.starts + row * count;
        first + start..first + end
    }

    /// Overfull cells start more than [`OVERFULL`] slots apart, so a short table tells them apart.
    pub(super) fn finer_entry(&self, cell_start: u32) -> usize {
        ((cell_start - self.slots.start) / OVERFULL) as usize
    }
}
