//! Follows a ray through the grid, row by row in the order that it crosses them.

use super::hierarchy::{Hierarchy, Piece};
use super::level::Level;
use crate::broadphase::Path;
use std::ops::Range;

/// A row is taken this many cells at a time, so that a ray along it can stop early.
const STRIDE: usize = 12;

impl Hierarchy {
    pub(super) fn follow(&self, path: &mut Path<'_>) {
        self.chains.loose().for_each(|slot| path.push(slot..slot + 1));
        if let Some(outermost) = self.levels.first() {
            self.follow_level(outermost, path);
        }
    }

    fn follow_level(&self, level: &Level, path: &mut Path<'_>) {
        if let Some(coarser) = level.coarser {
            self.follow_level(&self.levels[coarser], path);
        }
        let Some([enter, leave]) = crossing(level, path) else { return };
        let Some([_, rows]) = level.cells.under(&path.piece([enter, leave]).widened(level.margin))
        else {
            return;
        };
        for nth in 0..rows.len() {
            let row = if path.descends(1) { rows.end - 1 - nth } else { rows.start + nth };
            let [from, to] = path.between(1, level.cells.row_span(row, level.margin));
            if from > path.length() {
                return;
            }
            self.follow_row(level, row, [from.max(enter), to.min(leave)], path);
        }
    }

    /// Follows the part of the path between two distances through one row.
    #[inline(always)]
    fn follow_row(&self, level: &Level, row: usize, [from, to]: [f64; 2], path: &mut Path<'_>) {
        let reached = |path: &Path<'_>| {
            let piece = path.piece([from, to.min(path.length())]).widened(level.margin);
            level.cells.under(&piece).map_or(0..0, |[columns, _]| columns)
        };
        let mut left = reached(path);
        while left.len() > STRIDE {
            let length = path.length();
            let cut = if path.descends(0) { left.end - STRIDE } else { left.start + STRIDE };
            let (low, high) = (left.start..cut, cut..left.end);
            let (next, rest) = if path.descends(0) { (high, low) } else { (low, high) };
            self.follow_cells(level, row, next, path);
            let still = if path.length() < length { reached(path) } else { rest.clone() };
            left = rest.start.max(still.start)..rest.end.min(still.end);
        }
        if !left.is_empty() {
            self.follow_cells(level, row, left, path);
        }
    }

    #[inline(always)]
    fn follow_cells(&self, level: &Level, row: usize, columns: Range<usize>, path: &mut Path<'_>) {
        self.pieces(level, row, columns, |piece| match piece {
            Piece::Slots(slots) => path.push(slots),
            Piece::Finer(finer) => self.follow_level(finer, path),
        });
    }
}

/// The distances between which `path` could meet an item of `level`.
#[inline(always)]
fn crossing(level: &Level, path: &Path<'_>) -> Option<[f64; 2]> {
    let [enter, leave] = path.inside(&level.cells.bounds().widened(level.margin))?;
    let Some(strip) = level.cells.strip() else { return Some([enter, leave]) };
    let [from, to] = path.across(strip.widened(level.margin.into()));
    Some([enter.max(from), leave.min(to)]).filter(|[enter, leave]| enter <= leave)
}
