//! Visits the items that have partners, by rising key.

use super::list::{Pair, PairList};
use super::partners::Partners;
use crate::Index;
use clawfin_core::sort::sort_by_key;

/// Finds overlapping circles in an order that is the same on every backend, for rules where the
/// order matters. Keep one between ticks: it reuses its memory.
#[derive(Debug, Default)]
pub struct Overlaps {
    list: PairList,
    /// Memory to sort the list through, and then for an owner's search.
    spare: Vec<Pair>,
}

impl Overlaps {
    /// Visits, by rising key, the slot of each circle that overlaps one with a higher key, along
    /// with those partners. In a crush of hundreds on each spot, it also visits those that have none.
    pub fn for_each(&mut self, index: &Index, mut visit: impl FnMut(usize, Partners<'_>)) {
        self.sort_pairs(index);
        for pairs in self.list.pairs.chunk_by_mut(|a, b| a.owner == b.owner) {
            visit(pairs[0].owner as usize, Partners::new(index, pairs, &mut self.spare));
        }
    }

    fn sort_pairs(&mut self, index: &Index) {
        // Each buffer has room to spare, so that a somewhat busier tick does not allocate.
        for buffer in [&mut self.list.pairs, &mut self.spare] {
            buffer.reserve((1024 + index.len().min(1 << 20) / 2).saturating_sub(buffer.len()));
        }
        self.list.build(index);
        sort_by_key(&mut self.list.pairs, &mut self.spare, |pair| pair.key);
    }
}
