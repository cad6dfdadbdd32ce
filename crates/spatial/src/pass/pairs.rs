//! All the pairs of items that overlap.

use super::reach::{Plan, Reach};
use super::{GRAIN, LANES, contacts};
use crate::scope::Scope;
use crate::{Error, Index, Item};
use clawfin_core::threads::Threads;
use std::ops::{ControlFlow, Range};

impl Index {
    /// The pairs of items that overlap or touch, each pair once.
    pub fn pairs(&self) -> Pairs<'_> {
        Pairs { first: self, second: None, layers: None }
    }
}

/// A search for overlapping pairs. Nothing runs until you visit, fold or collect it.
///
/// Visitors see the same pairs on every backend, but in no promised order, and within one index
/// either item of a pair may come first.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Pairs<'a> {
    first: &'a Index,
    second: Option<&'a Index>,
    layers: Option<[u32; 2]>,
}

impl<'a> Pairs<'a> {
    /// Looks for the second of each pair in `other` instead: players, say, for an index of enemies. It is the wrap of `other` that counts.
    pub fn among(self, other: &'a Index) -> Self {
        Self { second: Some(other), ..self }
    }

    /// Keeps the pairs of one item in any of the layers `first` and one in any of `second`, and
    /// visits them in that order.
    pub fn layers(self, first: u32, second: u32) -> Self {
        Self { layers: Some([first, second]), ..self }
    }

    /// Visits each pair, on this thread.
    pub fn for_each(self, mut visit: impl FnMut(Item<'a>, Item<'a>)) {
        let _ = self.try_for_each(|a, b| {
            visit(a, b);
            ControlFlow::<()>::Continue(())
        });
    }

    /// Like [`for_each`](Self::for_each), until the visitor breaks.
    pub fn try_for_each<B>(
        self,
        mut visit: impl FnMut(Item<'a>, Item<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut outcome = ControlFlow::Continue(());
        let walk = self.walk();
        let _ = self.run(&walk, 0..walk.plan.seekers.block_count(), &mut visit, |visit, a, b| {
            visit(a, b).map_break(|value| outcome = ControlFlow::Break(value))
        });
        outcome
    }

    /// Visits the pairs whose first slot is in `blocks`. A pass must be divided only at even blocks.
    #[inline]
    pub(crate) fn for_each_from(
        self,
        blocks: Range<usize>,
        mut visit: impl FnMut(Item<'a>, Item<'a>),
    ) {
        let _ = self.run(&self.walk(), blocks, &mut visit, |visit, a, b| {
            visit(a, b);
            ControlFlow::Continue(())
        });
    }

    /// Folds the pairs in parallel. Each share of them is folded into its own `start()`, and the
    /// shares are merged. For one answer everywhere, the result must not depend on the order.
    pub fn fold<T: Send>(
        self,
        start: impl Fn() -> T + Sync,
        fold: impl Fn(&mut T, Item<'a>, Item<'a>) + Sync,
        merge: impl Fn(T, T) -> T + Sync,
    ) -> T {
        let walk = self.walk();
        let job = |blocks: Range<usize>| {
            let mut share = start();
            let _ = self.run(&walk, blocks, &mut share, |share, a, b| {
                fold(share, a, b);
                ControlFlow::Continue(())
            });
            share
        };
        let outer = walk.plan.seekers;
        Threads::for_rows(outer.len()).reduce(0..outer.block_count(), GRAIN, &job, &merge)
    }

    /// The keys of every pair, sorted. Within one index and with no [`layers`](Self::layers), the
    /// lower key of a pair comes first.
    ///
    /// A crowd of `n` on one spot makes `n² / 2` pairs: visit those instead, or set a limit.
    pub fn keys(self) -> Vec<[u64; 2]> {
        self.keys_up_to(usize::MAX).unwrap_or_default()
    }

    /// Like [`keys`](Self::keys), unless there are more than `limit`. Then the error has their number.
    pub fn keys_up_to(self, limit: usize) -> Result<Vec<[u64; 2]>, Error> {
        let push = |(pairs, count): &mut (Vec<[u64; 2]>, u64), a: Item<'_>, b: Item<'_>| {
            *count += 1;
            if pairs.len() < limit {
                let swap = self.second.is_none() && b.key() < a.key() && self.accepts(b, a);
                pairs.push(if swap { [b.key(), a.key()] } else { [a.key(), b.key()] });
            }
        };
        let (mut pairs, count) =
            self.fold(Default::default, push, |(mut pairs, count), (more, more_count)| {
                pairs.extend(more.into_iter().take(limit - pairs.len()));
                (pairs, count + more_count)
            });
        if count > pairs.len() as u64 {
            return Err(Error::TooManyPairs { count, limit });
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    #[inline]
    fn accepts(&self, a: Item<'_>, b: Item<'_>) -> bool {
        self.layers
            .is_none_or(|[first, second]| a.layers() & first != 0 && b.layers() & second != 0)
    }

    /// Chooses the side to take blocks from. It is cheaper to walk the smaller.
    fn walk(&self) -> Walk<'a> {
        let [first_layers, second_layers] = [0, 1].map(|side| self.layers.map(|both| both[side]));
        let first = Scope::whole(self.first, first_layers);
        let second = Scope::whole(self.second.unwrap_or(self.first), second_layers);
        let size = |side: Scope<'_>| side.owner.members(side.layers);
        let is_flipped = size(second) < size(first) && first.owner.wrap() == second.owner.wrap();
        let (outer, among) = if is_flipped { (second, first) } else { (first, second) };
        let outer = outer.pruned(outer.owner.len());
        let (seekers, seeker_layers) = (outer.searched, outer.layers);
        let plan = Plan {
            seekers,
            among,
            reach: Reach::Touching,
            seeker_layers,
            later_only: false,
            width: LANES,
        };
        if self.second.is_some() || outer.is_pruned() {
            return Walk { plan, outer, is_flipped };
        }
        // Within one index, each pair is found from its earlier block.
        let either = Scope::whole(self.first, self.layers.map(|[first, second]| first | second));
        let plan = Plan { among: either, seeker_layers: either.layers, later_only: true, ..plan };
        Walk { plan, outer: either, is_flipped: false }
    }

    #[inline]
    fn run<T>(
        &self,
        &Walk { plan, outer, is_flipped }: &Walk<'a>,
        blocks: Range<usize>,
        state: &mut T,
        mut visit: impl FnMut(&mut T, Item<'a>, Item<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let inner = plan.among.owner;
        let circles = outer.owner.has_only_circles() && inner.has_only_circles();
        // Whether every pair that the kernel finds is visited as it is.
        let plain = circles && self.layers.is_none() && !is_flipped;
        // A walk of a subset meets each of its items in the whole index too, and a pair of them from both sides.
        let meets_own = self.second.is_none() && !plan.later_only;
        contacts::find(plan, blocks, &mut |seekers, others| {
            let mut slots = seekers.iter().zip(others).map(|(&a, &b)| (a as usize, b as usize));
            if plain {
                return visit_all(
                    slots.map(|(a, b)| (outer.owner.item(a), inner.item(b))),
                    state,
                    &mut visit,
                );
            }
            slots.try_for_each(|(a, b)| {
                let (a, b) = (outer.item(a), inner.item(b));
                let (a, b) = if is_flipped || (plan.later_only && !self.accepts(a, b)) {
                    (b, a)
                } else {
                    (a, b)
                };
                let is_repeat = meets_own && b.slot() <= a.slot() && self.accepts(b, a);
                let is_pair = self.accepts(a, b) && !is_repeat && (circles || a.touches_item(b));
                if is_pair { visit(state, a, b) } else { ControlFlow::Continue(()) }
            })
        })
    }
}

/// How a search for pairs goes.
#[derive(Clone, Copy)]
struct Walk<'a> {
    plan: Plan<'a>,
    /// Where the plan's seekers are.
    outer: Scope<'a>,
    /// Whether they are the second of each pair.
    is_flipped: bool,
}

/// As an argument of its own, `state` is known not to alias the columns, and stays in registers.
#[inline(never)]
fn visit_all<'a, T>(
    mut pairs: impl Iterator<Item = (Item<'a>, Item<'a>)>,
    state: &mut T,
    visit: &mut impl FnMut(&mut T, Item<'a>, Item<'a>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    pairs.try_for_each(|(a, b)| visit(state, a, b))
}
