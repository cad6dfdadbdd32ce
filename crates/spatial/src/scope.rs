//! Lets layers prune a search.
//!
//! A filter on layers still looks at every item nearby, which for a rare layer is nearly all waste. So the items of
//! a mask get an index of their own, once the queries that went without have cost about as much as building it.

use crate::columns::{Order, Source};
use crate::subsets::Subset;
use crate::{Index, Item};
use clawfin_core::threads;
use clawfin_simd::*;

/// An index this small is searched as fast whole.
const SMALLEST: usize = 64;
/// A mask with more than one item in this many prunes too little for a search of one place.
const RARE: usize = 4;
/// A query saves about as much as sorting this many items costs.
const ITEMS_A_QUERY: usize = 32;
/// The subsets of an index hold at most about this many times its items.
const MAX_COPIES: usize = 4;

/// Where a query looks for the items of `owner`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope<'a> {
    pub(crate) owner: &'a Index,
    /// The owner, or one of its subsets.
    pub(crate) searched: &'a Index,
    /// What is still to be filtered.
    pub(crate) layers: Option<u32>,
}

impl<'a> Scope<'a> {
    /// All of `index`, with a filter.
    #[inline(always)]
    pub(crate) fn whole(index: &'a Index, layers: Option<u32>) -> Self {
        Self { owner: index, searched: index, layers }
    }

    #[inline(always)]
    pub(crate) fn is_pruned(&self) -> bool {
        !std::ptr::eq(self.owner, self.searched)
    }

    /// The same items, in a subset if `queries` more make that pay.
    #[inline(always)]
    pub(crate) fn pruned(self, queries: usize) -> Self {
        match self.layers {
            Some(mask) => self.pruned_by(mask, Some(queries)),
            None => self,
        }
    }

    /// The same items, in a subset unless there is no room: for a search that could cross all the others.
    #[inline]
    pub(crate) fn pruned_now(self) -> Self {
        self.layers.map_or(self, |mask| self.pruned_by(mask, None))
    }

    fn pruned_by(self, mask: u32, queries: Option<usize>) -> Self {
        let (index, len) = (self.owner, self.owner.len());
        let Some(subset) = index.subset(mask) else { return self };
        let members = subset.members();
        if members == len {
            return Self { layers: None, ..self };
        }
        let pays =
            |queries| members * RARE <= len && subset.note(queries) >= members / ITEMS_A_QUERY;
        let built = subset.built().or_else(|| {
            let is_due =
                queries.is_none_or(pays) && index.subsets.built_members() < MAX_COPIES * len;
            // Other queries wait for this, so it must not share its work with them.
            is_due.then(|| subset.build(|own| threads::alone(|| own.copy_members(index, mask))))
        });
        built.map_or(self, |searched| Self { searched, layers: None, ..self })
    }

    /// The item that a search found in this slot.
    #[inline(always)]
    pub(crate) fn item(&self, slot: usize) -> Item<'a> {
        self.owner.item(if self.is_pruned() {
            self.searched.columns.keys[slot] as usize
        } else {
            slot
        })
    }

    /// Turns the slots that a search found into the owner's.
    #[inline(always)]
    pub(crate) fn translate(&self, slots: &mut [u32]) {
        if self.is_pruned() {
            let keys = &self.searched.columns.keys;
            slots.iter_mut().for_each(|slot| *slot = keys[*slot as usize] as u32);
        }
    }
}

impl Index {
    /// About how many items are in any of `layers`: exactly, unless the index is small or is asked for many masks.
    #[inline]
    pub(crate) fn members(&self, layers: Option<u32>) -> usize {
        layers.and_then(|mask| self.subset(mask)).map_or(self.len(), Subset::members)
    }

    #[inline]
    fn subset(&self, mask: u32) -> Option<&Subset<Self>> {
        if self.len() < SMALLEST || self.backend.is_oracle() {
            return None;
        }
        self.subsets.of(mask, || {
            let mut count = 0;
            dispatch!(simd => self.scan_members(simd, mask, #[inline(always)] |_, members| count += members.to_bitmask().count_ones()));
            count as usize
        })
    }

    /// Visits each register of slots, with those of its items that are in any layer of `mask`.
    #[inline(always)]
    fn scan_members<S: Simd>(&self, simd: S, mask: u32, mut visit: impl FnMut(usize, S::mask32s)) {
        for at in (0..self.columns.len()).step_by(native::width::<S>()) {
            let x = native::load(simd, &self.columns.xs, at);
            visit(at, x.simd_eq(x) & self.columns.in_layers::<S, S::u32s>(simd, at, mask));
        }
    }

    /// Makes this an index of the items of `owner` in any layer of `mask`, with their slots for keys.
    fn copy_members(&mut self, owner: &Self, mask: u32) {
        let (slots, mut len) = (&mut self.order, 0);
        slots.resize(owner.members(Some(mask)) + native::MAX_WIDTH, 0);
        dispatch!(simd => owner.scan_members(simd, mask, #[inline(always)] |at, members| {
            native::pack(native::counting_from(simd, at).cast_unsigned(), members, slots, len);
            len += members.to_bitmask().count_ones() as usize;
        }));
        // Exact tests are made on the owner's items, so the subset needs no more than their boxes.
        let source = Source { keys: None, layers: None, polygons: None, ..owner.columns.source() };
        self.spare.fill(&source, Order::Rows(&slots[..len]));
        self.columns.wrap = owner.columns.wrap;
        self.sort_spare();
    }
}
