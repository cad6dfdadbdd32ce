//! The first stage: a plain pass, with a reach that is guessed from how crowded each place is.

use super::rank::{Question, Ranker, Sites};
use super::task::{Progress, Rank, Task, lanes_of};
use super::territory::Territory;
use crate::Index;
use crate::pass::reach::{Plan, Reach};
use crate::pass::{Block, GRAIN};
use clawfin_core::threads::{Split, Threads};
use clawfin_simd::*;
use std::f32::consts::TAU;
use std::ops::{ControlFlow, Range};

/// The backend is asked for the radius that holds this many.
const GAUGE: usize = 16;
/// A layer with a smaller share of the items is left to the second stage.
const RAREST: f32 = 1.0 / 16.0;

pub(super) fn search(task: &Task<'_>, progress: &mut [Progress], ranks: &mut [Rank]) {
    let territory = task.criteria.masks.map(|_| Territory::of(&task.plan.among.owner.columns));
    let work = Work { blocks: 0..progress.len(), count: task.count, progress, ranks };
    Threads::for_rows(task.plan.seekers.len()).for_each(work, GRAIN, |mut work| {
        let (mut ranker, mut reaches) = (Ranker::default(), [[0.0; LANES]; GRAIN]);
        while !work.blocks.is_empty() {
            let (len, piece) = (work.rows().min(GRAIN), work);
            let (piece, rest) = piece.split(len);
            dispatch!(simd => {
                let (mut gauge, mut any_near) = (Gauge::NONE, false);
                for ((block, progress), reaches) in piece.blocks.clone().zip(&mut *piece.progress).zip(&mut reaches) {
                    *reaches = aim(simd, task, (territory.as_ref(), &mut gauge), block, progress).to_array();
                    any_near |= progress.pending != progress.lost;
                }
                if any_near {
                    piece.rank(simd, task, reaches.as_flattened(), &mut ranker);
                }
            });
            work = rest;
        }
    });
}

/// The radius that holds [`GAUGE`] items, where the backend was last asked for it.
struct Gauge {
    place: [f32; 2],
    radius: f32,
}

impl Gauge {
    const NONE: Self = Self { place: [0.0; 2], radius: f32::NAN };

    /// It is NaN if the backend has no guess. One guess also serves the next block, if that is as far on as it implies.
    #[inline(always)]
    fn at(&mut self, index: &Index, place: [f32; 2]) -> f32 {
        let way = (place[0] - self.place[0]).abs() + (place[1] - self.place[1]).abs();
        let is_next = way > self.radius && way < 3.0 * self.radius;
        self.place = if is_next { [f32::NAN; 2] } else { place };
        if !is_next {
            self.radius = index.backend.radius_holding(place, GAUGE).unwrap_or(f32::NAN);
        }
        self.radius
    }
}

/// Guesses how far each lane of a block must look. That is NaN for a lane that is lost, or has no neighbours.
#[inline(always)]
fn aim<S: Simd>(
    simd: S,
    task: &Task<'_>,
    (territory, gauge): (Option<&Territory>, &mut Gauge),
    block: usize,
    progress: &mut Progress,
) -> f32x8<S> {
    let (own, among, ranges) =
        (&task.plan.seekers.columns, task.plan.among, task.ranges(simd, block));
    let masks = task.criteria.masks_of_block(own, block * LANES);
    *progress = Progress { masks: masks.unwrap_or([u32::MAX; _]), pending: 0, lost: 0 };
    progress.pending = ranges.simd_ge(0.0).to_bitmask() as u8 & !progress.seeking(0);
    let slot = block * LANES + progress.pending.trailing_zeros() as usize % LANES;
    let place = [own.xs[slot], own.ys[slot]];

    // By Poisson's distribution, few lanes will have too few in a circle that should hold this many.
    let mut wanted = task.count as f32 + 1.3 * (task.count as f32).sqrt() + 2.0;
    if let Some((_, angles)) = task.criteria.cones.filter(|_| progress.pending != 0) {
        wanted *= (TAU / angles.of(own.row(slot))).clamp(1.0, 1.0 / RAREST);
    }
    let mut wanted = splat(simd, wanted / GAUGE as f32);
    let mut left = if territory.is_some() { progress.pending } else { 0 };
    while left != 0 {
        let mask = progress.masks[left.trailing_zeros() as usize % LANES];
        let (lanes, share) = (
            progress.seeking(mask),
            among.owner.members(Some(mask)) as f32 / among.owner.len() as f32,
        );
        let is_near =
            share >= RAREST && territory.is_some_and(|territory| territory.near(place) & mask != 0);
        wanted = lanes_of(simd, lanes)
            .select(wanted * if is_near { 1.0 / share } else { f32::NAN }, wanted);
        left &= !lanes;
    }
    let is_anyone_near = (lanes_of(simd, progress.pending) & wanted.simd_ge(0.0)).any_true();
    let guess =
        wanted.sqrt() * if is_anyone_near { gauge.at(among.searched, place) } else { f32::NAN };
    progress.lost = progress.pending & !guess.simd_ge(0.0).to_bitmask() as u8;
    lanes_of(simd, progress.pending).select(at_most(guess, ranges), splat(simd, f32::NAN))
}

/// Some blocks, and their part of the results.
struct Work<'a> {
    blocks: Range<usize>,
    count: usize,
    progress: &'a mut [Progress],
    ranks: &'a mut [Rank],
}

impl Work<'_> {
    #[inline(always)]
    fn rank<S: Simd>(self, simd: S, task: &Task<'_>, reaches: &[f32], ranker: &mut Ranker) {
        let first = self.blocks.start;
        let plan = Plan { reach: Reach::Guessed { first: first * LANES, reaches }, ..task.plan };
        let _ = Block::each(
            plan,
            self.blocks,
            #[inline(always)]
            |block| {
                let (nth, area, seam) = (block.nth - first, block.area(), block.seam());
                let (x, y) = (load(simd, block.xs(), 0), load(simd, block.ys(), 0));
                let (progress, reach) = (&mut self.progress[nth], load(simd, reaches, nth * LANES));
                let asks = progress.pending & !progress.lost;
                if asks == 0 {
                    return ControlFlow::Continue(());
                }
                let ranges = lanes_of(simd, asks)
                    .select(task.ranges(simd, block.nth), splat(simd, f32::NAN));
                let masks = task.criteria.masks.map(|_| &progress.masks);
                let (question, near) =
                    (Question { block: block.nth, ranges, masks, seam }, block.all());
                let sites = Sites { xs: near.xs(), ys: near.ys(), slots: near.slots() };
                let last = ranker.rank(
                    task,
                    question,
                    sites,
                    &mut self.ranks[nth * self.count..][..self.count],
                );

                // Every item this near to a lane was a candidate.
                let seen = match area {
                    Some([left, top, right, bottom]) => {
                        let across = fast_min(x - left, splat(simd, right) - x);
                        fast_min(across, fast_min(y - top, splat(simd, bottom) - y))
                    }
                    None => reach,
                };
                let is_settled = last.simd_lt(seen * seen)
                    | ranges.simd_le(reach)
                    | (ranges * ranges).simd_lt(seen * seen);
                progress.pending &= !(asks & is_settled.to_bitmask() as u8);
                progress.lost |= progress.pending & !last.simd_ge(0.0).to_bitmask() as u8;
                ControlFlow::Continue(())
            },
        );
    }
}

impl Split for Work<'_> {
    fn rows(&self) -> usize {
        self.blocks.len()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let (count, blocks) = (self.count, self.blocks.split(at));
        let (progress, ranks) =
            (self.progress.split_at_mut(at), self.ranks.split_at_mut(at * count));
        (
            Self { blocks: blocks.0, count, progress: progress.0, ranks: ranks.0 },
            Self { blocks: blocks.1, count, progress: progress.1, ranks: ranks.1 },
        )
    }
}
