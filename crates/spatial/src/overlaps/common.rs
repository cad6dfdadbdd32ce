//! The pairs that belong to no one band, which one thread visits.

use super::pair::Pair;
use super::wanted::Wanted;
use crate::Index;
use clawfin_core::sort::sort_by_key;

/// The list has room for this many pairs more than there are items.
const SPARE_ROOM: usize = 4096;

#[derive(Debug, Default)]
pub(super) struct Common {
    pub(super) pairs: Vec<Pair>,
    /// Memory to sort through, and then for an owner's search.
    pub(super) spare: Vec<Pair>,
    /// For each slot, whether it owns a pair that did not fit. It is empty if all did.
    is_cut: Vec<bool>,
}

impl Common {
    /// Empties it, with room to spare, so that a somewhat busier tick does not allocate.
    pub(super) fn reset(&mut self, slots: usize) {
        self.is_cut.clear();
        self.pairs.clear();
        for list in [&mut self.pairs, &mut self.spare] {
            list.reserve((1024 + slots.min(1 << 20) / 8).saturating_sub(list.len()));
        }
    }

    /// Adds `pairs`, or else notes that their owners must search.
    pub(super) fn add(&mut self, pairs: &[Pair], slots: usize) {
        if self.pairs.len() + pairs.len() <= slots + SPARE_ROOM {
            return self.pairs.extend_from_slice(pairs);
        }
        self.is_cut.resize(slots, false);
        pairs.iter().for_each(|pair| self.is_cut[pair.owner as usize] = true);
    }

    /// Whether every pair has fitted.
    pub(super) fn is_whole(&self) -> bool {
        self.is_cut.is_empty()
    }

    /// Puts the owners in order. One that lacks a pair gets a single entry, to search by.
    pub(super) fn sort(&mut self, index: &Index, wanted: Wanted<'_>) {
        if !self.is_whole() {
            self.pairs.retain(|pair| !self.is_cut[pair.owner as usize]);
            let cut = index
                .iter()
                .filter(|item| self.is_cut[item.slot()] && wanted.has_any_of(index, *item));
            self.pairs.extend(cut.map(Pair::searching));
        }
        sort_by_key(&mut self.pairs, &mut self.spare, |pair| pair.key);
    }

    /// Makes every item search, as if no pair had fitted.
    pub(super) fn cut_all(&mut self, slots: usize) {
        self.is_cut.resize(slots, true);
    }
}
