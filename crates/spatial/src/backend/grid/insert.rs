//! Items that arrive between builds. Each joins a chain that hangs from its cell. The few that
//! are too large or too crowded for that join a *loose* chain, which every query sees.

use super::Grid;
use crate::broadphase::{Boxes, HALF_GROW};

/// A chain this long takes no more.
const LONGEST: usize = 32;
const END: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Chains {
    /// For each entry of [`Grid::starts`], and then for the loose chain, its newest slot. Empty until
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

    fn add(&mut self, cell: usize, slot: u32) -> bool {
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

impl Grid {
    /// Returns whether some chain had room.
    pub(super) fn hang(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        self.chains.heads.resize(self.starts.len() + 1, END);
        self.hang_from_cell(slot, boxes) || self.chains.add(self.starts.len(), slot)
    }

    /// Hangs an item from its cell in the innermost level that suits it, if there is one.
    fn hang_from_cell(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        let centre = boxes.centres.map(|column| column[slot as usize]);
        let [width, height] = boxes.halves.map(|column| column[slot as usize]);
        let half = width.max(height) * HALF_GROW;
        let mut id = 0;
        while let Some(level) = self.levels.get_mut(id) {
            if half > level.margin {
                if let Some(coarser) = level.coarser {
                    id = coarser;
                    continue;
                }
                if half > level.cells.side().max(2.0 * level.margin) {
                    break;
                }
                level.margin = half;
            }
            let [column, row] = level.cells.admit(centre);
            let level = &self.levels[id];
            match self.finer_id(level, self.slots(level, row, column..column + 1)) {
                Some(finer) => id = finer,
                None => return self.chains.add(level.first_of(row) + column, slot),
            }
        }
        false
    }
}
