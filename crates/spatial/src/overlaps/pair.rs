//! One entry of a list of overlaps.

use crate::Item;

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
    /// In place of a partner: the owner is now in the common list.
    pub(super) const MOVED: u32 = u32::MAX - 1;

    #[inline(always)]
    pub(super) fn of(a: Item<'_>, b: Item<'_>) -> Self {
        let [first, second] = [a.slot() as u32, b.slot() as u32];
        let owner = std::hint::select_unpredictable(a.key() < b.key(), first, second);
        Self { key: a.key().min(b.key()), owner, partner: first ^ second ^ owner }
    }

    pub(super) fn searching(owner: Item<'_>) -> Self {
        Self { key: owner.key(), owner: owner.slot() as u32, partner: Self::SEARCH }
    }
}
