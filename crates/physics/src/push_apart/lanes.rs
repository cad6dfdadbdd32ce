//! Eight agents in the lanes of a kernel, each beside one of its neighbours.
//!
//! A candidate of a block is near only a lane or two. So a cheap screen first notes which candidates
//! each lane is near, and the kernel then runs in rounds, in which every lane takes its next one.

use super::agents::{Agents, IN_ORDER};
use clawfin_simd::*;
use clawfin_spatial::{Block, Candidates, Index};

#[derive(Clone, Copy)]
pub(super) struct AgentLanes<S: Simd> {
    pub(super) x: f32x8<S>,
    pub(super) y: f32x8<S>,
    pub(super) radius: f32x8<S>,
    pub(super) heading: [f32x8<S>; 2],
    pub(super) stride: f32x8<S>,
    pub(super) inverse_weight: f32x8<S>,
    pub(super) slots: [u32; LANES],
}

impl<S: Simd> AgentLanes<S> {
    /// The lanes of immovable agents are as if empty: no other agent changes their moves.
    #[inline(always)]
    pub(super) fn of(simd: S, block: &Block<'_>, agents: &Agents) -> Self {
        let first = block.slots().start;
        let [heading_x, heading_y, stride, inverse_weight] =
            records::gather(simd, &agents.records[first..][..LANES], &IN_ORDER);
        let is_movable = inverse_weight.simd_gt(splat(simd, 0.0));
        Self {
            x: is_movable.select(load(simd, block.xs(), 0), splat(simd, f32::NAN)),
            y: load(simd, block.ys(), 0),
            radius: load(simd, block.radii(), 0),
            heading: [heading_x, heading_y],
            stride,
            inverse_weight,
            slots: IN_ORDER.map(|lane| first as u32 + lane),
        }
    }

    /// Visits, in rounds, the movable agents that share a layer with a lane and have their edge within
    /// its `reach`. The mask tells which lanes have one in this round.
    #[inline(always)]
    pub(super) fn for_each_neighbour(
        &self,
        reach: f32x8<S>,
        near: Candidates<'_>,
        (crowd, agents): (&Index, &Agents),
        mut visit: impl FnMut(mask32x8<S>, Self),
    ) {
        const CHUNK: usize = u64::BITS as usize;
        let (simd, count) = (self.x.simd, near.slots().len());
        for first in (0..count).step_by(CHUNK) {
            let [low, high] = [first, first + CHUNK / 2];
            let low = self.screen(reach, near, low..count.min(high), crowd.layers());
            let high =
                self.screen(reach, near, high.min(count)..count.min(first + CHUNK), crowd.layers());
            let mut left: [u64; LANES] = std::array::from_fn(|lane| {
                u64::from(low[lane]) | u64::from(high[lane]) << (CHUNK / 2)
            });
            let len = (count - first).min(CHUNK);
            let [xs, ys, radii] =
                [near.xs(), near.ys(), near.radii()].map(|all| &all[first..][..len]);
            let all_slots = &near.slots()[first..][..len];
            while left.iter().fold(0, |any, bits| any | bits) != 0 {
                let nths = left.map(|bits| bits.trailing_zeros());
                let has_one =
                    u32x8::from_slice(simd, &nths).simd_lt(u32x8::splat(simd, CHUNK as u32));
                let nths = nths.map(|nth| (nth as usize).min(len - 1));
                left = left.map(|bits| bits & bits.wrapping_sub(1));
                let slots = nths.map(|nth| all_slots[nth]);
                let [heading_x, heading_y, stride, inverse_weight] =
                    records::gather(simd, &agents.records, &slots);
                let others = Self {
                    x: load(simd, &nths.map(|nth| xs[nth]), 0),
                    y: load(simd, &nths.map(|nth| ys[nth]), 0),
                    radius: load(simd, &nths.map(|nth| radii[nth]), 0),
                    heading: [heading_x, heading_y],
                    stride,
                    inverse_weight,
                    slots,
                };
                visit(has_one & inverse_weight.simd_gt(splat(simd, 0.0)), others);
            }
        }
    }

    /// For each lane, one bit for each of up to 32 candidates.
    #[inline(always)]
    fn screen(
        &self,
        reach: f32x8<S>,
        near: Candidates<'_>,
        span: std::ops::Range<usize>,
        layers: Option<&[u32]>,
    ) -> [u32; LANES] {
        let simd = self.x.simd;
        let (own_slots, none) = (u32x8::from_slice(simd, &self.slots), u32x8::splat(simd, 0));
        let own_layers = layers.map_or([0; LANES], |all| {
            self.slots.map(|slot| all[(slot as usize).min(all.len() - 1)])
        });
        let own_layers = u32x8::from_slice(simd, &own_layers);
        let [xs, ys, radii] = [near.xs(), near.ys(), near.radii()].map(|all| &all[span.clone()]);
        let (mut bits, mut bit) = (none, u32x8::splat(simd, 1));
        for (((&x, &y), &radius), &slot) in xs.iter().zip(ys).zip(radii).zip(&near.slots()[span]) {
            let (dx, dy, to_edge) = (self.x - x, self.y - y, reach + radius);
            let mut apart = own_slots.simd_eq(u32x8::splat(simd, slot));
            if let Some(layers) = layers {
                apart |= (own_layers & layers[slot as usize]).simd_eq(none);
            }
            let is_near = (dx * dx + dy * dy).simd_lt(to_edge * to_edge) & !apart;
            bits |= is_near.to_vector().bitcast::<u32x8<S>>() & bit;
            bit += bit;
        }
        bits.to_array()
    }
}
