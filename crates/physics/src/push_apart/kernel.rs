//! Sums the pushes of overlapping pairs, eight pairs at a time.
//!
//! The sums are integers, so their order cannot matter. A push is in units of the circle's own radius,
//! and at most two of them. Only under a thousand such does a sum wrap, and even then it is harmless.

use clawfin_internal::dispatch;
use clawfin_internal::hash;
use clawfin_internal::random::Dice;
use clawfin_internal::records;
use clawfin_internal::simd::*;
use clawfin_spatial::{Index, Item};
use std::sync::{Mutex, PoisonError};

/// x, y, radius, and one over the weight.
pub(super) type Circle = [f32; 4];
/// The push along x and along y, and the shares of its overlaps that a circle gives way by.
pub(super) type Sum = [i32; 4];

/// In a [`Sum`]: a push of one radius, and a whole share.
pub(super) const RADIUS: f32 = (1 << 20) as f32;
pub(super) const SHARE: f32 = 256.0;
/// Slots under one lock. Threads work on different parts of the crowd, so they seldom want the same.
pub(super) const SHARD: usize = 2048;
/// Centres nearer than the root of this are on one spot.
const SAME_SPOT_SQUARED: f32 = 1e-30;
const BATCH: usize = 256;

pub(super) struct Pusher<'a> {
    pub(super) crowd: &'a Index,
    pub(super) circles: &'a [Circle],
    pub(super) sums: &'a [Mutex<[Sum; SHARD]>],
}

/// The slots of some pairs: the first of each, and the second.
struct Batch {
    slots: [[u32; BATCH]; 2],
    len: usize,
}

impl Pusher<'_> {
    pub(super) fn run(&self) {
        let layers = self.crowd.layers();
        let add = |batch: &mut Batch, a: Item<'_>, b: Item<'_>| {
            let at = batch.len % BATCH;
            (batch.slots[0][at], batch.slots[1][at]) = (a.slot() as u32, b.slot() as u32);
            batch.len =
                at + usize::from(layers.is_none_or(|all| all[a.slot()] & all[b.slot()] != 0));
            if batch.len == BATCH {
                self.push(batch);
            }
        };
        let merge = |mut done: Batch, other| {
            self.push(&mut done);
            other
        };
        self.push(&mut self.crowd.pairs().fold(
            || Batch { slots: [[0; BATCH]; 2], len: 0 },
            add,
            merge,
        ));
    }

    #[inline(never)]
    fn push(&self, batch: &mut Batch) {
        let (len, mut terms) = (std::mem::take(&mut batch.len), [[[0; 4]; BATCH]; 2]);
        let [firsts, seconds] =
            batch.slots.each_ref().map(|slots| &slots.as_chunks().0[..len.div_ceil(LANES)]);
        dispatch!(simd => {
            for (nth, slots) in firsts.iter().zip(seconds).enumerate() {
                for (terms, fields) in terms.iter_mut().zip(self.terms(simd, slots.into())) {
                    terms.as_chunks_mut().0[nth] = records::whole(fields);
                }
            }
            self.add(&batch.slots[0][..len], &terms[0]);
            self.add(&batch.slots[1][..len], &terms[1]);
        });
    }

    /// What each pair adds to the sums of its first circle, and of its second.
    #[inline(always)]
    fn terms<S: Simd>(&self, simd: S, slots: [&[u32; LANES]; 2]) -> [[f32x8<S>; 4]; 2] {
        let (a, b) = (
            records::gather(simd, self.circles, slots[0]),
            records::gather(simd, self.circles, slots[1]),
        );
        let (mut dx, mut dy, zero) = (b[0] - a[0], b[1] - a[1], splat(simd, 0.0));
        let squared = dx * dx + dy * dy;
        let (mut length, stacked) =
            (squared.sqrt(), squared.simd_le(splat(simd, SAME_SPOT_SQUARED)));
        let depth = a[2] + b[2] - length;
        if stacked.any_true() {
            let [xs, ys] = self.ways_apart(slots);
            (dx, dy) =
                (stacked.select(load(simd, &xs, 0), dx), stacked.select(load(simd, &ys, 0), dy));
            length = stacked.select(splat(simd, 1.0), length);
        }
        let (per_length, per_mobility) =
            (splat(simd, RADIUS) / length, splat(simd, 1.0) / (a[3] + b[3]));
        let mut terms = [[zero; 4]; 2];
        for (terms, ([_, _, radius, mobility], sign)) in terms.iter_mut().zip([(a, -1.0), (b, 1.0)])
        {
            let (gives, share) =
                (mobility.simd_gt(zero) & depth.simd_gt(zero), mobility * per_mobility);
            let push = (depth * share / (radius + f32::MIN_POSITIVE)).min(splat(simd, 2.0))
                * per_length
                * sign;
            *terms = [
                gives.select(dx * push, zero),
                gives.select(dy * push, zero),
                gives.select(share * SHARE, zero),
                zero,
            ];
        }
        terms
    }

    #[inline(always)]
    fn add(&self, slots: &[u32], terms: &[Sum]) {
        let mut pending = slots.iter().map(|&slot| slot as usize).zip(terms).peekable();
        while let Some(shard) = pending.peek().map(|(slot, _)| slot / SHARD) {
            let mut sums = self.sums[shard].lock().unwrap_or_else(PoisonError::into_inner);
            while let Some((slot, term)) = pending.next_if(|(slot, _)| slot / SHARD == shard) {
                let sum = &mut sums[slot % SHARD];
                *sum = std::array::from_fn(|nth| sum[nth].wrapping_add(term[nth]));
            }
        }
    }

    /// For circles on one spot, a direction from the first to the second that their keys decide.
    #[cold]
    fn ways_apart(&self, [firsts, seconds]: [&[u32; LANES]; 2]) -> [[f32; LANES]; 2] {
        let (keys, mut ways) = (self.crowd.keys(), [[0.0; LANES]; 2]);
        for lane in 0..LANES {
            let (first, second) = (keys[firsts[lane] as usize], keys[seconds[lane] as usize]);
            let way =
                Dice::new(0, 0).direction(hash::of_words([first.min(second), first.max(second)]));
            [ways[0][lane], ways[1][lane]] =
                way.map(|part| if first < second { part } else { -part });
        }
        ways
    }
}
