//! Lists the overlapping pairs, on all threads and within a limit.

use crate::{Index, Item};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

/// A thread adds this many pairs to the list at a time.
const BATCH: usize = 128;
/// The list has room for this many pairs more than there are items.
const SPARE_ROOM: usize = 4096;

/// Two slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    /// The owner's, to sort by.
    pub(super) key: u64,
    pub(super) owner: u32,
    pub(super) partner: u32,
}

impl Pair {
    /// In place of a partner: this is the owner's only entry, and it has to search.
    pub(super) const SEARCH: u32 = u32::MAX;

    #[inline(always)]
    fn of(a: Item<'_>, b: Item<'_>) -> Self {
        let [first, second] = [a.slot() as u32, b.slot() as u32];
        let owner = std::hint::select_unpredictable(a.key() < b.key(), first, second);
        Self { key: a.key().min(b.key()), owner, partner: first ^ second ^ owner }
    }

    fn searching(owner: Item<'_>) -> Self {
        Self { key: owner.key(), owner: owner.slot() as u32, partner: Self::SEARCH }
    }
}

#[derive(Debug, Default)]
pub(super) struct PairList {
    pub(super) pairs: Vec<Pair>,
    /// For each slot, whether it owns a pair that did not fit. It is empty if all did.
    is_cut: Vec<bool>,
}

impl PairList {
    /// Lists the pairs of `index`, in any order.
    pub(super) fn build(&mut self, index: &Index) {
        self.pairs.clear();
        self.is_cut.clear();
        if is_crush(index) {
            // Hardly any would fit, so the pass over all pairs would be wasted.
            return self.pairs.extend(index.iter().map(Pair::searching));
        }
        self.collect(index);
        if !self.is_cut.is_empty() {
            self.pairs.retain(|pair| !self.is_cut[pair.owner as usize]);
            let cut = index.iter().filter(|item| self.is_cut[item.slot()]);
            self.pairs.extend(cut.map(Pair::searching));
        }
    }

    fn collect(&mut self, index: &Index) {
        let list = Mutex::new(self);
        let add = |pairs: &[Pair]| {
            list.lock().unwrap_or_else(PoisonError::into_inner).add(pairs, index.keys().len());
        };
        let (last, len) = index.pairs().fold(
            || ([Pair::default(); BATCH], 0),
            |(batch, len), a, b| {
                batch[*len % BATCH] = Pair::of(a, b);
                *len += 1;
                if *len == BATCH {
                    add(&batch[..std::mem::take(len)]);
                }
            },
            |(batch, len), other| {
                add(&batch[..len]);
                other
            },
        );
        add(&last[..len]);
    }

    fn add(&mut self, pairs: &[Pair], slots: usize) {
        if self.pairs.len() + pairs.len() <= slots + SPARE_ROOM {
            return self.pairs.extend_from_slice(pairs);
        }
        self.is_cut.resize(slots, false);
        pairs.iter().for_each(|pair| self.is_cut[pair.owner as usize] = true);
    }
}

/// Whether most items of a small sample each touch hundreds of others.
fn is_crush(index: &Index) -> bool {
    const SAMPLE: usize = 8;
    const MANY: usize = 256;
    let touches_many = |item: &Item<'_>| {
        let mut count = 0;
        let count_to_many = |_| {
            count += 1;
            if count > MANY { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        index.touching(item.shape()).is_ok_and(|found| found.try_for_each(count_to_many).is_break())
    };
    let sample = (0..SAMPLE).filter_map(|nth| index.at(nth * index.len() / SAMPLE));
    index.len() > MANY && sample.filter(touches_many).count() > SAMPLE / 2
}
