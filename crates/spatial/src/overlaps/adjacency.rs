//! A linked list of partners for each item, which all threads add to at once.

use crate::{Index, Item};
use clawfin_simd::{dispatch, set_bits};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

/// In place of a node's number: the list ends here, and it has all of its item's partners.
pub(super) const END: u32 = 0;
/// In place of a node's number: the list ends here, and some partners are missing from it.
const INCOMPLETE: u32 = 1;
/// A thread takes this many nodes from the pool at a time, so that threads seldom share a counter or a cache line.
const NODES_PER_TAKE: usize = 64;
/// This many heads are tested at once for empty lists.
const HEADS_PER_TEST: usize = u32::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct AdjacencyLists {
    /// The first node of each slot's list. It is padded to a multiple of [`HEADS_PER_TEST`].
    heads: Vec<AtomicU32>,
    pool: Vec<Node>,
    /// How many nodes the last build took from the pool.
    nodes_taken: usize,
}

#[derive(Debug, Default)]
struct Node {
    partner_slot: AtomicU32,
    next: AtomicU32,
}

impl AdjacencyLists {
    /// Gives each item of `index` a list of its partners.
    pub(super) fn build(&mut self, index: &Index) {
        let head_count = index.keys().len().next_multiple_of(HEADS_PER_TEST);
        self.heads.clear();
        self.heads.resize_with(head_count, || AtomicU32::new(END));
        if is_crush(index) {
            // Nearly every list would be incomplete, so the pass over all pairs would be wasted.
            index.iter().for_each(|item| *self.heads[item.slot()].get_mut() = INCOMPLETE);
            return;
        }
        self.grow_pool(index.len());
        // The first nodes are never used, so that no node has the number `END` or `INCOMPLETE`.
        let taken = AtomicUsize::new(NODES_PER_TAKE);
        index.pairs().fold(|| 0..0, |free, a, b| self.add(a, b, free, &taken), |free, _| free);
        self.nodes_taken = taken.into_inner();
    }

    /// Makes the pool twice what the last build took, within limits, so that a quiet game touches little memory.
    fn grow_pool(&mut self, items: usize) {
        let max_nodes = 64 * NODES_PER_TAKE + items;
        let nodes = (2 * self.nodes_taken).clamp(max_nodes / 4, max_nodes).max(self.pool.len());
        self.pool.reserve(max_nodes.min(1 << 20).saturating_sub(self.pool.len()));
        self.pool.resize_with(nodes, Node::default);
    }

    /// Adds the item with the higher key to the other's list. `free` is the nodes that this thread has
    /// taken and not used, and `taken` counts those that all threads have taken.
    #[inline(always)]
    fn add(&self, a: Item<'_>, b: Item<'_>, free: &mut Range<usize>, taken: &AtomicUsize) {
        let (owner, partner) = if a.key() < b.key() { (a, b) } else { (b, a) };
        let head = &self.heads[owner.slot()];
        if free.start == free.end && taken.load(Relaxed) < self.pool.len() {
            let first = taken.fetch_add(NODES_PER_TAKE, Relaxed);
            *free = first..self.pool.len().min(first + NODES_PER_TAKE);
        }
        // Nodes go in at the front, so a list that was marked still ends in the mark, whichever thread came first.
        if let Some(number) = free.next() {
            let node = &self.pool[number];
            node.partner_slot.store(partner.slot() as u32, Relaxed);
            node.next.store(head.swap(number as u32, Relaxed), Relaxed);
        } else if head.load(Relaxed) != INCOMPLETE {
            head.store(INCOMPLETE, Relaxed);
        }
    }

    /// Visits each slot whose list has a node or is incomplete.
    #[inline(always)]
    pub(super) fn for_each_owner(&mut self, mut visit: impl FnMut(usize)) {
        // Most lists are empty, so a group of heads is tested without branches.
        let groups = self.heads.as_chunks_mut::<HEADS_PER_TEST>().0;
        dispatch!(_ => for (first_slot, heads) in (0..).step_by(HEADS_PER_TEST).zip(groups) {
            let mut owners = 0_u32;
            for (nth, head) in heads.iter_mut().enumerate() {
                owners |= u32::from(*head.get_mut() != END) << nth;
            }
            for nth in set_bits(owners.into()) {
                visit(first_slot + nth);
            }
        });
    }

    /// The first node of a slot's list, or the mark at its end.
    #[inline]
    pub(super) fn head(&self, slot: usize) -> u32 {
        self.heads[slot].load(Relaxed)
    }

    /// Visits the slot of each partner in the list that starts at `head`. Returns whether the list is complete.
    #[inline]
    pub(super) fn walk(&self, head: u32, mut visit: impl FnMut(u32)) -> bool {
        let mut next = head;
        while next != END && next != INCOMPLETE {
            let node = &self.pool[next as usize];
            visit(node.partner_slot.load(Relaxed));
            next = node.next.load(Relaxed);
        }
        next == END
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
