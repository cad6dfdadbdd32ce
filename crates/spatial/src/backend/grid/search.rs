//! Finds the runs of slots under a box.

use super::hierarchy::{Hierarchy, Piece};
use super::level::Level;
use crate::broadphase::{Query, Runs};

impl Hierarchy {
    #[inline(always)]
    pub(super) fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        match &self.levels[..] {
            [only] if self.chains.is_empty() => self.search_plain(only, query, runs),
            _ => self.search_all(query, runs),
        }
    }

    /// Searches a level that has no finer levels and no chains: the usual case, kept short.
    #[inline(always)]
    fn search_plain(&self, level: &Level, query: &Query, runs: &mut Runs<'_>) {
        let Some([columns, rows]) = level.under(query) else { return };
        if level.cells.columns() == 1 {
            return runs.push(self.slots_in(level.starts + rows.start..level.starts + rows.end));
        }
        rows.for_each(|row| runs.push(self.slots(level, row, columns.clone())));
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
}
