//! All the pairs of items that overlap.

use super::reach::{Plan, Reach};
use super::{GRAIN, LANES, contacts};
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
    /// Looks for the second of each pair in `other` instead: players, say, for an index of enemies.
    pub fn among(self, other: &'a Index) -> Self {
        Self { second: Some(other), ..self }
    }

    /// Keeps the pairs of one item in any of the layers `first` and one in any of `second`, and
    /// visits them in that order.
    pub fn layers(self, first: u32, second: u32) -> Self {
        Self { layers: Some([first, second]), ..self }
    }

    /// Visits each pair, on this thread. Nothing is allocated.
    pub fn for_each(self, visit: impl FnMut(Item<'a>, Item<'a>)) {
        self.for_each_from(0..self.outer().block_count(), visit);
    }

    /// Like [`for_each`](Self::for_each), until the visitor breaks.
    pub fn try_for_each<B>(
        self,
        mut visit: impl FnMut(Item<'a>, Item<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut outcome = ControlFlow::Continue(());
        let _ = self.run(0..self.outer().block_count(), &mut visit, |visit, a, b| {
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
        let _ = self.run(blocks, &mut visit, |visit, a, b| {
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
        let job = |blocks: Range<usize>| {
            let mut share = start();
            let _ = self.run(blocks, &mut share, |share, a, b| {
                fold(share, a, b);
                ControlFlow::Continue(())
            });
            share
        };
        let outer = self.outer();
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

    /// Whether the blocks come from the second index. It is cheaper to walk the smaller one.
    fn is_flipped(&self) -> bool {
        self.second.is_some_and(|second| second.len() < self.first.len())
    }

    fn outer(&self) -> &'a Index {
        self.second.filter(|_| self.is_flipped()).unwrap_or(self.first)
    }

    #[inline]
    fn run<T>(
        &self,
        blocks: Range<usize>,
        state: &mut T,
        mut visit: impl FnMut(&mut T, Item<'a>, Item<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (outer, flipped, alone) = (self.outer(), self.is_flipped(), self.second.is_none());
        let inner = self.second.filter(|_| !flipped).unwrap_or(self.first);
        let circles = outer.has_only_circles() && inner.has_only_circles();
        // Whether every pair that the kernel finds is visited as it is.
        let plain = circles && self.layers.is_none() && !flipped;
        let [seeker_layers, layers] = match self.layers {
            Some([first, second]) if alone => [Some(first | second); 2],
            Some([first, second]) if flipped => [Some(second), Some(first)],
            Some([first, second]) => [Some(first), Some(second)],
            None => [None; 2],
        };
        // Within one index, each pair is found from its earlier block.
        let plan = Plan {
            seekers: outer,
            among: inner,
            reach: Reach::Touching,
            seeker_layers,
            layers,
            later_only: alone,
            width: LANES,
        };
        contacts::find(plan, blocks, &mut |seekers, others| {
            let pairs = seekers.iter().zip(others);
            let mut pairs = pairs.map(|(&a, &b)| (outer.item(a as usize), inner.item(b as usize)));
            if plain {
                return visit_all(pairs, state, &mut visit);
            }
            pairs.try_for_each(|(a, b)| {
                let (a, b) =
                    if flipped || (alone && !self.accepts(a, b)) { (b, a) } else { (a, b) };
                let is_pair = self.accepts(a, b) && (circles || a.touches_item(b));
                if is_pair { visit(state, a, b) } else { ControlFlow::Continue(()) }
            })
        })
    }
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
