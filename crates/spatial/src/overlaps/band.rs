//! The pairs within one range of slots. On the grid, that is a band across the world.

use super::common::Common;
use super::pair::Pair;
use super::wanted::Wanted;
use crate::{Index, Item, LANES};
use clawfin_core::sort::sort_by_key;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// A band hands this many pairs to the common list at a time.
const BATCH: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Band {
    slots: Range<usize>,
    pub(super) pairs: Vec<Pair>,
    pub(super) spare: Vec<Pair>,
    /// For each slot, whether it has a pair in the common list.
    is_shared: Vec<bool>,
}

impl Band {
    /// The slots in each band of an index of so many. Few pairs cross between such bands, and each fits in a cache.
    pub(super) fn size(slots: usize) -> usize {
        (16 * slots.isqrt()).next_power_of_two().max(4096)
    }

    /// Lists the pairs whose first slot is in `slots`. One that leaves the band, or does not fit, goes to `common`.
    /// It shows each to `note`.
    pub(super) fn list(
        &mut self,
        index: &Index,
        slots: Range<usize>,
        common: &Mutex<&mut Common>,
        note: impl Fn(Item<'_>, Item<'_>),
    ) {
        let room = Self::size(index.keys().len()) / 2;
        self.pairs.clear();
        for list in [&mut self.pairs, &mut self.spare] {
            list.reserve(room.saturating_sub(list.len()));
        }
        let hand_over = |pairs: &[Pair]| {
            common.lock().unwrap_or_else(PoisonError::into_inner).add(pairs, index.keys().len());
        };
        let (mut leaving, mut len) = ([Pair::default(); BATCH], 0);
        index.pairs().for_each_from(slots.start / LANES..slots.end.div_ceil(LANES), |a, b| {
            note(a, b);
            if a.slot().max(b.slot()) < slots.end && self.pairs.len() < room {
                return self.pairs.push(Pair {
                    key: 0,
                    owner: a.slot() as u32,
                    partner: b.slot() as u32,
                });
            }
            leaving[len % BATCH] = Pair::of(a, b);
            len += 1;
            if len == BATCH {
                hand_over(&leaving[..std::mem::take(&mut len)]);
            }
        });
        hand_over(&leaving[..len]);
        self.is_shared.clear();
        self.is_shared.resize(slots.len(), false);
        self.slots = slots;
    }

    /// Keeps the pairs that are `wanted`, and finds their owners.
    pub(super) fn narrow(&mut self, index: &Index, wanted: Wanted<'_>) {
        self.pairs.retain(|pair| wanted.has([pair.owner, pair.partner]));
        for pair in &mut self.pairs {
            *pair = Pair::of(index.item(pair.owner as usize), index.item(pair.partner as usize));
        }
    }

    /// Notes that the item in `slot` has a pair in the common list.
    pub(super) fn share(&mut self, slot: u32) {
        self.is_shared[slot as usize - self.slots.start] = true;
    }

    /// Sorts the pairs, and moves to `common` each owner that must come before a pair there. The rest can come after all of those.
    pub(super) fn give_up_shared(&mut self, common: &Mutex<&mut Common>) {
        sort_by_key(&mut self.pairs, &mut self.spare, |pair| pair.key);
        let (first, is_shared) = (self.slots.start as u32, &mut self.is_shared[..]);
        self.spare.clear();
        // From the last, as an owner that moves takes along the earlier ones that have any of its items.
        let mut end = self.pairs.len();
        let rows = |pair: &Pair| [pair.owner, pair.partner].map(|slot| (slot - first) as usize);
        while let Some(found) =
            self.pairs[..end].iter().rposition(|pair| rows(pair).iter().any(|&row| is_shared[row]))
        {
            let owner = self.pairs[found].owner;
            let is_own = |pair: &&Pair| pair.owner == owner;
            let own = found - self.pairs[..found].iter().rev().take_while(is_own).count()
                ..found + self.pairs[found..end].iter().take_while(is_own).count();
            end = own.start;
            for pair in &mut self.pairs[own] {
                rows(pair).into_iter().for_each(|row| is_shared[row] = true);
                self.spare.push(*pair);
                pair.partner = Pair::MOVED;
            }
        }
        common.lock().unwrap_or_else(PoisonError::into_inner).pairs.extend_from_slice(&self.spare);
    }
}
