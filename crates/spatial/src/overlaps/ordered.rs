//! Visits the items that have partners, by rising key.

use super::adjacency::AdjacencyLists;
use super::partners::{KeyedSlot, Partners};
use crate::Index;
use clawfin_core::sort::sort_by_key;

/// Finds overlapping circles in an order that is the same on every backend, for rules where the
/// order matters. Keep one between ticks: it reuses its memory.
#[derive(Debug, Default)]
pub struct Overlaps {
    lists: AdjacencyLists,
    /// The items to visit, by rising key.
    owners: Vec<KeyedSlot>,
    /// Memory to sort `owners` through.
    spare: Vec<KeyedSlot>,
    /// The partners of the item that is being visited.
    partners: Vec<KeyedSlot>,
}

impl Overlaps {
    /// Visits, by rising key, the slot of each circle that overlaps one with a higher key, along
    /// with those partners. In a crush of hundreds on each spot, it also visits those that have none.
    pub fn for_each(&mut self, index: &Index, mut visit: impl FnMut(usize, Partners<'_>)) {
        self.lists.build(index);
        self.sort_owners(index.keys());
        for &owner in &self.owners {
            visit(
                owner.slot as usize,
                Partners::new(index, &self.lists, owner, &mut self.partners),
            );
        }
    }

    fn sort_owners(&mut self, keys: &[u64]) {
        // Each buffer has room to spare, so that a somewhat busier tick does not allocate.
        for buffer in [&mut self.owners, &mut self.spare] {
            buffer.clear();
            buffer.reserve(64 + keys.len().min(1 << 20) / 2);
        }
        self.partners.reserve(1024);
        self.lists.for_each_owner(|slot| self.owners.push(KeyedSlot::new(keys, slot as u32)));
        sort_by_key(&mut self.owners, &mut self.spare, |owner| owner.key);
    }
}
