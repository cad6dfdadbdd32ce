//! All the pairs of items that overlap.

use super::reach::{Plan, Reach};
use super::{Block, GRAIN, Near};
use crate::{Index, Item};
use clawfin_internal::dispatch;
use clawfin_internal::parallel::Threads;
use clawfin_internal::simd::*;
use std::ops::{ControlFlow, Range};

impl Index {
    /// The pairs of items that overlap or touch, each pair once.
    pub fn pairs(&self) -> Pairs<'_> {
        Pairs { first: self, second: None, layers: None }
    }

    /// The pairs of an item here and an item of `other` that overlap or touch, in that order.
    pub fn pairs_with<'a>(&'a self, other: &'a Index) -> Pairs<'a> {
        Pairs { first: self, second: Some(other), layers: None }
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
    /// Keeps the pairs of one item in any of the layers `first` and one in any of `second`, and
    /// visits them in that order.
    pub fn layers(self, first: u32, second: u32) -> Self {
        Self { layers: Some([first, second]), ..self }
    }

    /// Visits each pair, on this thread. Nothing is allocated.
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
        let _ = self.run(0..self.outer().block_count(), |a, b| {
            visit(a, b).map_break(|value| outcome = ControlFlow::Break(value))
        });
        outcome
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
            let _ = self.run(blocks, |a, b| {
                fold(&mut share, a, b);
                ControlFlow::Continue(())
            });
            share
        };
        let outer = self.outer();
        Threads::for_bodies(outer.len()).reduce(0..outer.block_count(), GRAIN, &job, &merge)
    }

    /// The keys of every pair, sorted. Within one index and with no [`layers`](Self::layers), the
    /// lower key of a pair comes first.
    ///
    /// A crowd of `n` on one spot makes `n² / 2` pairs: visit those instead.
    pub fn keys(self) -> Vec<[u64; 2]> {
        let push = |pairs: &mut Vec<[u64; 2]>, a: Item<'_>, b: Item<'_>| {
            let swap = self.second.is_none() && b.key() < a.key() && self.accepts(b, a);
            pairs.push(if swap { [b.key(), a.key()] } else { [a.key(), b.key()] });
        };
        let mut pairs = self.fold(Vec::new, push, |mut pairs, more| {
            pairs.extend(more);
            pairs
        });
        pairs.sort_unstable();
        pairs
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
    fn run(
        &self,
        blocks: Range<usize>,
        mut visit: impl FnMut(Item<'a>, Item<'a>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (outer, flipped, alone) = (self.outer(), self.is_flipped(), self.second.is_none());
        let inner = self.second.filter(|_| !flipped).unwrap_or(self.first);
        let circles = outer.columns.outlines.is_none() && inner.columns.outlines.is_none();
        let plain = circles && self.layers.is_none() && !flipped;
        let [seeker_layers, layers] = match self.layers {
            Some([first, second]) if alone => [Some(first | second); 2],
            Some([first, second]) if flipped => [Some(second), Some(first)],
            Some([first, second]) => [Some(first), Some(second)],
            None => [None; 2],
        };
        // Within one index, each pair is found from its earlier slot.
        let plan = Plan {
            seekers: outer,
            among: inner,
            reach: Reach::Touching,
            seeker_layers,
            layers,
            later_only: alone,
        };
        find(plan, blocks, &mut |hits| {
            for hit in hits {
                for lane in set_bits(hit.lanes.into()) {
                    let (mut a, mut b) =
                        (outer.item(hit.first as usize + lane), inner.item(hit.slot as usize));
                    if !plain {
                        if flipped || (alone && !self.accepts(a, b)) {
                            (a, b) = (b, a);
                        }
                        if !self.accepts(a, b) || !(circles || a.shape().touches(&b.shape())) {
                            continue;
                        }
                    }
                    visit(a, b)?;
                }
            }
            ControlFlow::Continue(())
        })
    }
}

/// A candidate, and the lanes of one block whose bounding circles it touches.
#[derive(Clone, Copy, Default)]
struct Hit {
    slot: u32,
    /// The block's first slot.
    first: u32,
    lanes: u32,
}

/// Hits are collected without branches, and reported once there are this many.
const REPORT_AT: usize = 128;

struct Hits {
    list: [Hit; REPORT_AT + Near::MAX],
    len: usize,
}

fn find(
    plan: Plan<'_>,
    blocks: Range<usize>,
    report: &mut dyn FnMut(&[Hit]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut hits = Hits { list: [Hit::default(); _], len: 0 };
    let allowance = plan.seekers.columns.allowance().max(plan.among.columns.allowance());
    Block::each(plan, blocks, |block| {
        let (circles, first) =
            ([block.xs(), block.ys(), block.radii()], block.slots().start as u32);
        block.try_scan(|near| {
            dispatch!(simd => hits.add(simd, circles, first, plan.later_only, allowance, near));
            if hits.len < REPORT_AT {
                return ControlFlow::Continue(());
            }
            report(&hits.list[..std::mem::take(&mut hits.len)])
        })
    })?;
    report(&hits.list[..hits.len])
}

impl Hits {
    #[inline(always)]
    fn add<S: Simd>(
        &mut self,
        simd: S,
        [xs, ys, radii]: [&[f32; LANES]; 3],
        first: u32,
        later_only: bool,
        allowance: f32,
        near: Near<'_>,
    ) {
        let (x, y, radius) = (load(simd, xs, 0), load(simd, ys, 0), load(simd, radii, 0));
        let own_slots =
            if later_only { counting_from(simd, first as usize) } else { i32x8::splat(simd, -1) };
        let mut len = self.len;
        for (((&other_x, &other_y), &other_radius), &slot) in
            near.xs().iter().zip(near.ys()).zip(near.radii()).zip(near.slots())
        {
            let (dx, dy, reach) = (x - other_x, y - other_y, (radius + other_radius) * allowance);
            let earlier = own_slots.simd_lt(i32x8::splat(simd, slot as i32));
            let lanes = ((dx * dx + dy * dy).simd_le(reach * reach) & earlier).to_bitmask() as u32;
            self.list[len] = Hit { slot, first, lanes };
            len += usize::from(lanes != 0);
        }
        self.len = len;
    }
}
