//! Items that arrive between builds. Each joins a chain that hangs from its cell. The few that
//! are too large, too crowded or too far out for that join a *loose* chain, which every query sees.

/// A chain this long takes no more.
const LONGEST: usize = 8;
const END: u32 = u32::MAX;

#[derive(Clone, Default)]
pub(super) struct Chains {
    /// For each entry of `Hierarchy::starts`, and then for the loose chain, its newest slot. Empty until
    /// an item is offered.
    heads: Vec<u32>,
    /// For each slot from `first_slot` on.
    links: Vec<Link>,
    first_slot: u32,
}

#[derive(Clone, Copy)]
struct Link {
    cell: u32,
    older: u32,
}

impl Chains {
    /// Starts again, after a build of this many slots.
    pub(super) fn reset(&mut self, first_slot: u32) {
        self.heads.clear();
        self.links.clear();
        self.first_slot = first_slot;
    }

    /// Gives each of so many cells a chain, and adds the loose one.
    pub(super) fn cover(&mut self, cells: usize) {
        self.heads.resize(cells + 1, END);
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// The slots that hang from a cell, newest first. There must be some chain.
    #[inline(always)]
    pub(super) fn of(&self, cell: usize) -> impl Iterator<Item = u32> {
        let mut next = self.heads[cell];
        std::iter::from_fn(move || {
            let older = self.link(next)?.older;
            Some(std::mem::replace(&mut next, older))
        })
    }

    #[inline(always)]
    pub(super) fn loose(&self) -> impl Iterator<Item = u32> {
        self.heads.len().checked_sub(1).into_iter().flat_map(|last| self.of(last))
    }

    #[inline(always)]
    fn link(&self, slot: u32) -> Option<Link> {
        self.links.get(slot.wrapping_sub(self.first_slot) as usize).copied()
    }

    /// Returns whether the chain had room.
    pub(super) fn add(&mut self, cell: usize, slot: u32) -> bool {
        let has_room = self.of(cell).count() < LONGEST;
        if has_room {
            let older = std::mem::replace(&mut self.heads[cell], slot);
            self.links.push(Link { cell: cell as u32, older });
        }
        has_room
    }

    pub(super) fn remove(&mut self, slot: u32) {
        let Some(Link { cell, older }) = self.link(slot) else { return };
        match self.of(cell as usize).take_while(|&newer| newer != slot).last() {
            Some(newer) => self.links[(newer - self.first_slot) as usize].older = older,
            None => self.heads[cell as usize] = older,
        }
    }
}
