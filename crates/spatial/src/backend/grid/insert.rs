//! Finds the chain for an item that arrives between builds.

use super::hierarchy::Hierarchy;
use crate::broadphase::{Boxes, HALF_GROW};

impl Hierarchy {
    /// Returns whether some chain had room.
    pub(super) fn hang(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        self.chains.cover(self.starts.len());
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
            // The outermost cells would take all that is beyond them, and every search out there would walk their chains.
            if id == 0 && !level.cells.is_near(centre) {
                break;
            }
            let Some([column, row]) = level.cells.admit(centre) else { break };
            let level = &self.levels[id];
            match self.finer_id(level, self.slots(level, row, column..column + 1)) {
                Some(finer) => id = finer,
                None => {
                    return self.chains.add(level.cells_of(row, column..column + 1).start, slot);
                }
            }
        }
        false
    }
}
