//! One item's partners, from its list or else from a search of the index.

use super::adjacency::{AdjacencyLists, END};
use crate::Index;
use crate::broadphase::Run;

/// A slot with its item's key, to sort by. Padding would make it a third larger.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(4))]
pub(super) struct KeyedSlot {
    pub(super) key: u64,
    pub(super) slot: u32,
}

impl KeyedSlot {
    #[inline(always)]
    pub(super) fn new(keys: &[u64], slot: u32) -> Self {
        Self { key: keys[slot as usize], slot }
    }
}

/// The circles with higher keys that one circle overlaps. They cost nothing until asked for.
#[derive(Debug)]
pub struct Partners<'a> {
    index: &'a Index,
    lists: &'a AdjacencyLists,
    owner: KeyedSlot,
    /// The head of the owner's list, or [`END`] once the partners are in `found`.
    unread: u32,
    found: &'a mut Vec<KeyedSlot>,
}

impl<'a> Partners<'a> {
    #[inline]
    pub(super) fn new(
        index: &'a Index,
        lists: &'a AdjacencyLists,
        owner: KeyedSlot,
        found: &'a mut Vec<KeyedSlot>,
    ) -> Self {
        found.clear();
        Self { index, lists, owner, unread: lists.head(owner.slot as usize), found }
    }

    /// Their slots, in no promised order.
    #[inline]
    pub fn unordered(&mut self) -> impl Iterator<Item = usize> {
        self.find();
        self.found.iter().map(|partner| partner.slot as usize)
    }

    /// Their slots, by rising key.
    #[inline]
    pub fn by_key(mut self) -> impl Iterator<Item = usize> + 'a {
        self.find();
        self.found.sort_unstable_by_key(|partner| partner.key);
        self.found.iter().map(|partner| partner.slot as usize)
    }

    /// Fills `found`. A second call does nothing.
    #[inline]
    fn find(&mut self) {
        let keys = self.index.keys();
        let head = std::mem::replace(&mut self.unread, END);
        let is_complete = self.lists.walk(head, |slot| self.found.push(KeyedSlot::new(keys, slot)));
        if !is_complete {
            self.search();
        }
    }

    /// Replaces `found` with what a search of the index finds.
    fn search(&mut self) {
        let keys = self.index.keys();
        let own_key = self.owner.key;
        let own = self.index.item(self.owner.slot as usize);
        // In a crowd, half of the candidates have lower keys. They tend to come first in a run, and
        // skipping them is cheaper than testing them.
        let skip_lower_keys = |run: Run| {
            let lower = keys[run.slots()].iter().take_while(|&&key| key <= own_key).count();
            Run { start: run.start + lower as u32, end: run.end }
        };
        let found = &mut *self.found;
        found.clear();
        let search =
            self.index.touching(own.shape()).expect("an item's own shape is a valid query");
        search.run_trimmed(skip_lower_keys, |slots| {
            let others = slots.iter().map(|&slot| KeyedSlot::new(keys, slot));
            found.extend(others.filter(|other| other.key > own_key));
        });
        // A compound's shape is only the box around its parts.
        if own.parts().nth(1).is_some() {
            found.retain(|other| own.touches_item(self.index.item(other.slot as usize)));
        }
    }
}
