//! The items that a backend would not take in between builds, such as those outside a grid's bounds.
//!
//! They are kept by Bentley and Saxe's logarithmic method: a few grids over runs of slots, each several times as large
//! as the next, and then a handful of loose slots. When those mount up they are sorted, along with the smallest grids.

use super::grid::Grid;
use crate::broadphase::Boxes;
use std::ops::Range;

/// The most slots that are searched one by one.
const LOOSE: u32 = 32;
/// A tier is sorted again with what follows it, unless it is this many times as large.
const RATIO: u32 = 4;

#[derive(Clone, Default)]
pub(crate) struct Tail {
    /// The slots of each tier, oldest first.
    tiers: Vec<Range<u32>>,
    /// One for each tier, and then those of earlier ones, for their memory.
    grids: Vec<Grid>,
}

impl Tail {
    pub(crate) fn clear(&mut self) {
        self.tiers.clear();
    }

    #[inline]
    pub(crate) fn grids(&self) -> &[Grid] {
        &self.grids[..self.tiers.len()]
    }

    /// Those of the tail's `slots` that are in no grid.
    #[inline]
    pub(crate) fn loose(&self, slots: Range<u32>) -> Range<u32> {
        self.tiers.last().map_or(slots.start, |tier| tier.end)..slots.end
    }

    /// If it is time to sort, gives up the tiers to sort again, and returns the first slot of the new one.
    pub(crate) fn reopen(&mut self, slots: Range<u32>) -> Option<u32> {
        let Range { start: mut first, end } = self.loose(slots);
        if end - first < LOOSE {
            return None;
        }
        while let Some(tier) =
            self.tiers.pop_if(|tier| tier.end - tier.start < RATIO * (end - first))
        {
            first = tier.start;
        }
        Some(first)
    }

    /// Adds a tier for `boxes` in the slots from `first` on, and writes their `order`.
    pub(crate) fn add(&mut self, first: u32, boxes: Boxes<'_>, order: &mut [u32]) {
        if self.grids.len() == self.tiers.len() {
            self.grids.push(Grid::default());
        }
        self.grids[self.tiers.len()].build_from(first, boxes, order);
        self.tiers.push(first..first + order.len() as u32);
    }
}
