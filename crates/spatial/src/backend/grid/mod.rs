//! A uniform grid that sizes itself.
//!
//! Items are stored cell by cell, row by row, so a query is one run of slots for each row that it
//! crosses. An item belongs to the cell of its centre alone, and queries widen to make up for it.
//!
//! Two things defeat a plain grid, and one remedy serves for both: a grid of their own. Items too
//! large for the cells go into a coarser grid, stored first. The items of an overfull cell go into
//! a finer one, stored in the cell's place. Either kind may have such grids in turn.

mod approach;
mod build;
mod cells;
mod counting;
mod follow;
mod insert;
mod lattice;
mod sample;

pub(crate) use lattice::{Corners, LEVELS, Lattice};

use crate::broadphase::{Ball, Boxes, Broadphase, Path, Query, Runs};
use crate::{Backend, Rect};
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
    chains: insert::Chains,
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
    /// The columns and rows that a query reaches.
    #[inline(always)]
    fn under(&self, query: &Query) -> Option<[Range<usize>; 2]> {
        let Query { area, centres_only, .. } = query;
        self.cells.under(&if *centres_only { *area } else { area.widened(self.margin) })
    }

    /// Where a row's cells begin in [`Grid::starts`].
    #[inline(always)]
    fn first_of(&self, row: usize) -> usize {
        self.starts + row * self.cells.columns()
    }

    /// Overfull cells start more than [`OVERFULL`] slots apart, so a short table tells them apart.
    fn finer_entry(&self, cell_start: u32) -> usize {
        ((cell_start - self.slots.start) / OVERFULL) as usize
    }
}

impl Broadphase for Grid {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        self.chains.reset(order.len() as u32);
        self.sort(boxes, order);
    }

    fn insert(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        self.hang(slot, boxes)
    }

    fn remove(&mut self, slot: u32) {
        self.chains.remove(slot);
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        match &self.levels[..] {
            [only] if self.chains.is_empty() => self.search_plain(only, query, runs),
            _ => self.search_all(query, runs),
        }
    }

    fn follow(&self, path: &mut Path<'_>) -> bool {
        self.chains.loose().for_each(|slot| path.push(slot..slot + 1));
        if let Some(outermost) = self.levels.first() {
            self.follow_level(outermost, path);
        }
        true
    }

    fn approach(&self, ball: &mut Ball<'_>) -> bool {
        self.chains.loose().for_each(|slot| ball.push(slot..slot + 1));
        if let Some(outermost) = self.levels.first() {
            self.approach_level(outermost, ball);
        }
        true
    }

    fn regions(&self, area: &Rect, visit: &mut dyn FnMut(Rect, u32) -> bool) {
        self.levels.iter().for_each(|level| level.cells.regions(area, visit));
    }

    fn radius_holding(&self, point: [f32; 2], count: usize) -> Option<f32> {
        let mut level = self.levels.first()?;
        if !level.cells.is_near(point) {
            return None;
        }
        let mut guess = None;
        loop {
            let Some(([column, row], [columns, rows])) = level.cells.patch_around(point) else {
                return guess;
            };
            let items: usize =
                rows.clone().map(|row| self.slots(level, row, columns.clone()).len()).sum();
            if items == 0 {
                return guess;
            }
            guess =
                Some(level.cells.radius_holding(
                    [columns.len(), rows.len()],
                    count as f32 / (items as f32 + 0.5),
                ));
            match self.finer(level, self.slots(level, row, column..column + 1)) {
                Some(finer) if finer.cells.is_near(point) => level = finer,
                _ => return guess,
            }
        }
    }

    fn lattice(&self) -> Option<Lattice<'_>> {
        self.as_lattice()
    }

    fn name(&self) -> &str {
        Backend::Grid.name()
    }
}

impl Grid {
    /// Searches a level that has no finer levels and no chains: the usual case, kept short.
    #[inline(always)]
    fn search_plain(&self, level: &Level, query: &Query, runs: &mut Runs<'_>) {
        if let Some([columns, rows]) = level.under(query) {
            rows.for_each(|row| runs.push(self.slots(level, row, columns.clone())));
        }
    }

    #[inline(never)]
    fn search_all(&self, query: &Query, runs: &mut Runs<'_>) {
        self.chains.loose().for_each(|slot| runs.push(slot..slot + 1));
        if let Some(outermost) = self.levels.first() {
            self.search(outermost, query, runs);
        }
    }

    fn search(&self, level: &Level, query: &Query, runs: &mut Runs<'_>) {
        let is_wanted =
            |inner: &Level| inner.slots.end > query.first_slot || !self.chains.is_empty();
        if let Some(coarser) = level.coarser.map(|coarser| &self.levels[coarser])
            && is_wanted(coarser)
        {
            self.search(coarser, query, runs);
        }
        if level.finer.is_none() && self.chains.is_empty() {
            return self.search_plain(level, query, runs);
        }
        let Some([columns, rows]) = level.under(query) else { return };
        for row in rows {
            self.pieces(level, row, columns.clone(), |piece| match piece {
                Piece::Slots(slots) => runs.push(slots),
                Piece::Finer(finer) if is_wanted(finer) => self.search(finer, query, runs),
                Piece::Finer(_) => {}
            });
            if runs.is_done() {
                return;
            }
        }
    }

    /// Visits what some cells of one row hold.
    #[inline(always)]
    fn pieces<'a>(
        &'a self,
        level: &Level,
        row: usize,
        columns: Range<usize>,
        mut visit: impl FnMut(Piece<'a>),
    ) {
        if !self.chains.is_empty() {
            for column in columns.clone() {
                for slot in self.chains.of(level.first_of(row) + column) {
                    visit(Piece::Slots(slot..slot + 1));
                }
            }
        }
        let mut rest = self.slots(level, row, columns.clone());
        if level.finer.is_some() && rest.len() > OVERFULL as usize {
            for column in columns {
                if let Some(finer) = self.finer(level, self.slots(level, row, column..column + 1)) {
                    visit(Piece::Slots(rest.start..finer.slots.start));
                    visit(Piece::Finer(finer));
                    rest.start = finer.slots.end;
                }
            }
        }
        visit(Piece::Slots(rest));
    }

    #[inline(always)]
    fn slots(&self, level: &Level, row: usize, columns: Range<usize>) -> Range<u32> {
        let first = level.first_of(row);
        self.starts[first + columns.start]..self.starts[first + columns.end]
    }

    /// The grid of the cell that has these slots, if it is overfull.
    #[inline(always)]
    fn finer(&self, level: &Level, cell: Range<u32>) -> Option<&Level> {
        self.finer_id(level, cell).map(|id| &self.levels[id])
    }

    #[inline(always)]
    fn finer_id(&self, level: &Level, cell: Range<u32>) -> Option<usize> {
        let table = level.finer.filter(|_| cell.end - cell.start > OVERFULL)?;
        Some(self.finer[table + level.finer_entry(cell.start)] as usize)
    }
}

enum Piece<'a> {
    Slots(Range<u32>),
    Finer(&'a Level),
}
