//! A uniform grid that sizes itself.
//!
//! Items are stored cell by cell, row by row, so a query is one run of slots for each row that it
//! crosses. An item belongs to the cell of its centre alone, and queries widen to make up for it.
//!
//! Two things defeat a plain grid, and one remedy serves for both: a grid of their own. Items too
//! large for the cells go into a coarser grid, stored first. The items of an overfull cell go into
//! a finer one, stored in the cell's place. Either kind may have such grids in turn.

mod build;
mod cells;

use crate::{Backend, Boxes, Broadphase, Query, Rect, Runs};
use cells::Cells;
use std::ops::Range;

/// A cell with more items than this gets a grid of its own.
const OVERFULL: u32 = 64;

#[derive(Default)]
pub(super) struct Grid {
    /// The outermost comes first.
    levels: Vec<Level>,
    /// For every level, the first slot of each of its cells, and then its end.
    starts: Vec<u32>,
    /// For every level that has overfull cells, their levels: see [`Level::finer_entry`].
    finer: Vec<u32>,
    scratch: build::Scratch,
}

/// One grid, over one run of slots.
#[derive(Clone, Default)]
struct Level {
    slots: Range<u32>,
    depth: u32,
    cells: Cells,
    /// How far an item in the cells can reach from its centre.
    margin: f32,
    /// Where this level's part of [`Grid::starts`] begins.
    starts: usize,
    /// Where this level's part of [`Grid::finer`] begins.
    finer: Option<usize>,
    /// The level of the items that are too large for these cells.
    coarser: Option<usize>,
}

impl Level {
    /// Overfull cells start more than [`OVERFULL`] slots apart, so a short table tells them apart.
    fn finer_entry(&self, cell_start: u32) -> usize {
        ((cell_start - self.slots.start) / OVERFULL) as usize
    }
}

impl Broadphase for Grid {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        self.sort(boxes, order);
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        if let Some(outermost) = self.levels.first() {
            self.search(outermost, query, runs);
        }
    }

    fn name(&self) -> &str {
        Backend::Grid.name()
    }
}

impl Grid {
    fn search(&self, level: &Level, query: &Query, runs: &mut Runs<'_>) {
        if let Some(coarser) = level.coarser.map(|coarser| &self.levels[coarser])
            && coarser.slots.end > query.first_slot
        {
            self.search(coarser, query, runs);
        }
        let area: Rect =
            if query.centres_only { query.area } else { query.area.widened(level.margin) };
        let Some([columns, rows]) = level.cells.under(&area) else { return };
        let starts = &self.starts[level.starts..];
        for row in rows.clone() {
            let first = row * level.cells.columns();
            let starts = &starts[first + columns.start..=first + columns.end];
            let slots = starts[0]..starts[starts.len() - 1];
            match level.finer {
                Some(table) if slots.len() > OVERFULL as usize && slots.end > query.first_slot => {
                    self.refine(level, table, starts, query, runs);
                }
                _ => runs.push(slots),
            }
            if runs.is_done() {
                return;
            }
        }
    }

    /// Reports the cells between `starts`, looking inside the overfull ones.
    fn refine(
        &self,
        level: &Level,
        table: usize,
        starts: &[u32],
        query: &Query,
        runs: &mut Runs<'_>,
    ) {
        let mut reported = starts[0];
        for cell in starts.windows(2).filter(|cell| cell[1] - cell[0] > OVERFULL) {
            runs.push(reported..cell[0]);
            if cell[1] > query.first_slot {
                let finer = self.finer[table + level.finer_entry(cell[0])];
                self.search(&self.levels[finer as usize], query, runs);
            }
            reported = cell[1];
        }
        runs.push(reported..starts[starts.len() - 1]);
    }
}
