//! Ranks some candidates for each lane of a block.
//!
//! A candidate's *score* is the square of its distance as a whole number, with its place among the candidates in the
//! lowest bits. A chain of minimums and maximums then keeps each lane's best few in order, with no branch. Where two of
//! those are too close for the other bits to tell apart, that lane is ranked again exactly.

use super::alone::Alone;
use super::task::{MAX_COUNT, NONE, Rank, Task};
use crate::Wrap;
use crate::distance::roots;
use crate::pass::criteria::Criteria;
use clawfin_core::lanes::{Floats, Vectors};
use clawfin_simd::*;

/// The score of what is no neighbour.
const WORST: i32 = i32::MAX;
/// Squares this many steps of `f32` apart have different roots.
const LEAST_PLACES: usize = 8;

/// Candidates, with the slots that they have in their owner.
#[derive(Clone, Copy)]
pub(super) struct Sites<'a> {
    pub(super) xs: &'a [f32],
    pub(super) ys: &'a [f32],
    pub(super) slots: &'a [u32],
}

/// A block, as it asks for its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Question<'a, S: Simd> {
    pub(super) block: usize,
    /// It is NaN for the lanes that do not ask.
    pub(super) ranges: f32x8<S>,
    /// The layers that each lane seeks, unless all the candidates are in them.
    pub(super) masks: Option<&'a [u32; LANES]>,
    pub(super) seam: Option<&'a Wrap>,
}

#[derive(Default)]
pub(super) struct Ranker {
    /// The bits of the square of each candidate's distance, or [`WORST`].
    squares: Vec<[i32; LANES]>,
    /// The best scores of the last block, in order.
    best: [[i32; LANES]; MAX_COUNT + 1],
    alone: Alone,
}

impl Ranker {
    /// Writes the `ranks` of the lanes that ask. Returns for each a square that is above that of the distance to its last
    /// neighbour, or NaN if it has too few.
    #[inline(always)]
    pub(super) fn rank<S: Simd>(
        &mut self,
        task: &Task<'_>,
        question: Question<'_, S>,
        sites: Sites<'_>,
        ranks: &mut [Rank],
    ) -> f32x8<S> {
        let (simd, len) = (question.ranges.simd, sites.slots.len());
        if self.squares.len() < len {
            self.squares.resize(len, [0; _]);
        }
        let places = len.next_power_of_two().max(LEAST_PLACES) as i32;
        // One more than is wanted is kept, to show whether the last is tied.
        // The usual case gets a copy of the loop with no branches in it.
        let plain = Question { masks: None, seam: None, ..question };
        let is_plain =
            question.masks.is_none() && question.seam.is_none() && task.criteria.cones.is_none();
        match ranks.len() {
            1 if is_plain => self.keep_best::<S, 2>(
                &Task { criteria: Criteria::default(), ..*task },
                plain,
                sites,
                places,
            ),
            1 => self.keep_best::<S, 2>(task, question, sites, places),
            2..=4 => self.keep_best::<S, 5>(task, question, sites, places),
            5..=8 => self.keep_best::<S, 9>(task, question, sites, places),
            _ => self.keep_best::<S, { MAX_COUNT + 1 }>(task, question, sites, places),
        }

        let asks = question.ranges.simd_ge(0.0);
        let (mut is_tied, mut limit) = (mask32x8::splat(simd, false), i32x8::splat(simd, 0));
        for (rank, two) in ranks.iter_mut().zip(self.best.windows(2)) {
            let (score, next) =
                (i32x8::from_slice(simd, &two[0]), i32x8::from_slice(simd, &two[1]));
            let is_found = score.simd_ne(WORST);
            limit = is_found.select((score | (places - 1)) + places, score);
            is_tied |= next.simd_le(limit) & next.simd_ne(WORST);
            // A lane that found nothing reads any slot, and drops it.
            let places = (score & (places - 1)).min(len as i32 - 1).to_array();
            let mut slots = [NONE; LANES];
            for (slot, place) in slots.iter_mut().zip(places) {
                *slot = sites.slots.get(place as usize).copied().unwrap_or(NONE);
            }
            let slots = is_found.select(u32x8::from_slice(simd, &slots), u32x8::splat(simd, NONE));
            asks.select(slots, u32x8::from_slice(simd, rank)).store_slice(rank);
        }
        if let ([rank], true) = (&mut *ranks, is_tied.any_true()) {
            is_tied
                .select(self.nearest_exactly(simd, task, sites), u32x8::from_slice(simd, rank))
                .store_slice(rank);
        } else if is_tied.any_true() {
            self.break_ties(
                task,
                question.block,
                is_tied.to_bitmask(),
                limit.to_array(),
                sites,
                ranks,
            );
        }
        limit.bitcast()
    }

    #[inline(always)]
    fn keep_best<S: Simd, const N: usize>(
        &mut self,
        task: &Task<'_>,
        Question { block, ranges, masks, seam }: Question<'_, S>,
        sites: Sites<'_>,
        places: i32,
    ) {
        let (simd, first, plan) = (ranges.simd, block * LANES, &task.plan);
        let (own, among) = (&plan.seekers.columns, &plan.among.owner.columns);
        let (own_x, own_y, limits) =
            (load(simd, &own.xs, first), load(simd, &own.ys, first), ranges * ranges);
        let own_slots =
            counting_from(simd, first) + if plan.is_in_one_index() { 0 } else { i32::MIN };
        let cones = task.criteria.cones_of_block(simd, own, first);
        let (mut best, mut place) = ([i32x8::splat(simd, WORST); N], i32x8::splat(simd, 0));
        let candidates = sites.xs.iter().zip(sites.ys).zip(sites.slots);
        for (((&x, &y), &slot), kept) in candidates.zip(&mut self.squares) {
            let mut offset = [splat(simd, x) - own_x, splat(simd, y) - own_y];
            if let Some(wrap) = seam {
                offset = wrap.fold(offset);
            }
            let square = offset[0] * offset[0] + offset[1] * offset[1];
            let mut is_neighbour = square.simd_le(limits) & !own_slots.simd_eq(slot as i32);
            if let Some(masks) = masks {
                is_neighbour &=
                    !(u32x8::from_slice(simd, masks) & among.layers(slot as usize)).simd_eq(0);
            }
            if let Some(cones) = &cones {
                let offset =
                    Vectors::from_parts(simd, [offset[0].to_array(), offset[1].to_array()]);
                let held = cones.holds_in_lanes(offset).select::<Floats<S>>(1.0, 0.0);
                is_neighbour &= load(simd, &held.to_array(), 0).simd_gt(0.0);
            }
            let square = is_neighbour.select(square.bitcast(), i32x8::splat(simd, WORST));
            square.store_slice(kept);
            let mut score = is_neighbour.select((square & -places) | place, square);
            for best in &mut best {
                (*best, score) = (score.min(*best), score.max(*best));
            }
            place += 1;
        }
        for (kept, best) in self.best.iter_mut().zip(best) {
            best.store_slice(kept);
        }
    }

    /// Each lane's nearest, by its rounded distance and then its key. In a formation, every lane is tied.
    #[inline(always)]
    fn nearest_exactly<S: Simd>(&self, simd: S, task: &Task<'_>, sites: Sites<'_>) -> u32x8<S> {
        let (keys, none) = (&task.plan.among.owner.columns.keys, u32x8::splat(simd, NONE));
        let (mut least, mut high, mut low, mut nearest) =
            (splat(simd, f32::INFINITY), none, none, none);
        for (&slot, squares) in sites.slots.iter().zip(&self.squares) {
            // The worst is NaN, which neither wins nor ties.
            let distance = roots(i32x8::from_slice(simd, squares).bitcast::<f32x8<S>>());
            let key = keys[slot as usize];
            let (own_high, own_low) =
                (u32x8::splat(simd, (key >> 32) as u32), u32x8::splat(simd, key as u32));
            let has_lower_key =
                own_high.simd_lt(high) | (own_high.simd_eq(high) & own_low.simd_lt(low));
            let wins = distance.simd_lt(least) | (distance.simd_eq(least) & has_lower_key);
            (least, nearest) =
                (wins.select(distance, least), wins.select(u32x8::splat(simd, slot), nearest));
            (high, low) = (wins.select(own_high, high), wins.select(own_low, low));
        }
        nearest
    }

    /// Ranks some `lanes` again, among the candidates whose squares are within their `limits`.
    #[inline(never)]
    fn break_ties(
        &mut self,
        task: &Task<'_>,
        block: usize,
        lanes: u64,
        limits: [i32; LANES],
        sites: Sites<'_>,
        ranks: &mut [Rank],
    ) {
        for lane in set_bits(lanes).map(|lane| lane % LANES) {
            let (own, limit) =
                (task.plan.seekers.item(block * LANES + lane), limits[lane].min(WORST - 1));
            let close =
                sites.slots.iter().zip(&self.squares).filter(|(_, squares)| squares[lane] <= limit);
            let close = close.map(|(&slot, _)| task.plan.among.owner.item(slot as usize));
            let slots = self.alone.nearest_of(own, close, ranks.len());
            ranks.iter_mut().zip(slots).for_each(|(rank, &slot)| rank[lane] = slot);
        }
    }
}
