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
        let simd = self.x.simd;
        let mut chunk = Chunk::EMPTY;
        for first in (0..near.slots().len()).step_by(TABLE) {
            let len = chunk.load(simd, near, first, agents);
            let mut left = self.screen(reach, &chunk, len, crowd.layers());
            while left.simd_ne(0).any_true() {
                let (has_one, places) = (left.simd_ne(0), lowest_bit(left));
                left &= left - 1;
                let [heading_x, heading_y, stride, inverse_weight] = &chunk.records;
                let others = Self {
                    x: look_up(&chunk.xs, places),
                    y: look_up(&chunk.ys, places),
                    radius: look_up(&chunk.radii, places),
                    heading: [look_up(heading_x, places), look_up(heading_y, places)],
                    stride: look_up(stride, places),
                    inverse_weight: look_up(inverse_weight, places),
                    slots: look_up(&chunk.slots, places).to_bits().to_array(),
                };
                visit(has_one & others.inverse_weight.simd_gt(0.0), others);
            }
        }
    }

    /// For each lane, one bit for each of the first `len` candidates of a chunk.
    #[inline(always)]
    fn screen(
        &self,
        reach: f32x8<S>,
        chunk: &Chunk,
        len: usize,
        layers: Option<&[u32]>,
    ) -> u32x8<S> {
        let simd = self.x.simd;
        let (xs, ys, reaches) = (self.x.to_array(), self.y.to_array(), reach.to_array());
        let mut bits = [0; LANES];
        // A loop of unknown length, as an unrolled one would first spread every lane's values over vectors.
        for lane in set_bits(self.x.simd_eq(self.x).to_bitmask()) {
            let lane = lane % LANES;
            for at in (0..TABLE)
                .step_by(native::width::<S>())
                .take_while(|&at| at < len.max(TABLE * 3 / 4))
            {
                let (dx, dy) = (
                    native::load(simd, &chunk.xs, at) - xs[lane],
                    native::load(simd, &chunk.ys, at) - ys[lane],
                );
                let to_edge = native::load(simd, &chunk.radii, at) + reaches[lane];
                let is_other =
                    native::load(simd, &chunk.slots, at).to_bits().simd_ne(self.slots[lane]);
                let is_near = (dx * dx + dy * dy).simd_lt(to_edge * to_edge) & is_other;
                bits[lane] |= (is_near.to_bitmask() as u32) << at;
            }
        }
        let mut bits = u32x8::from_slice(simd, &bits) & (u32::MAX >> (TABLE - len));
        if let Some(layers) = layers {
            let own = u32x8::from_slice(
                simd,
                &self.slots.map(|slot| layers[(slot as usize).min(layers.len() - 1)]),
            );
            for (nth, slot) in chunk.slots[..len].iter().enumerate() {
                let is_apart = (own & layers[slot.to_bits() as usize]).simd_eq(0);
                bits = is_apart.select(bits & !(1 << nth), bits);
            }
        }
        bits
    }
}

/// Some candidates, as tables that each lane can read at a place of its own.
struct Chunk {
    xs: [f32; TABLE],
    ys: [f32; TABLE],
    radii: [f32; TABLE],
    /// As bits.
    slots: [f32; TABLE],
    records: [[f32; TABLE]; 4],
}

impl Chunk {
    const EMPTY: Self = Self {
        xs: [0.0; _],
        ys: [0.0; _],
        radii: [0.0; _],
        slots: [0.0; _],
        records: [[0.0; _]; _],
    };

    /// Takes the candidates from `first` on, and returns how many fitted.
    #[inline(always)]
    fn load<S: Simd>(
        &mut self,
        simd: S,
        near: Candidates<'_>,
        first: usize,
        agents: &Agents,
    ) -> usize {
        let (len, [xs, ys, radii]) = (TABLE.min(near.slots().len() - first), near.padded());
        for at in (0..len).step_by(LANES) {
            let (from, room) = (first + at, at..at + LANES);
            // Past the last candidate, any slot will do.
            let is_real = counting_from(simd, at).simd_lt(len as i32);
            let slots = u32x8::from_slice(simd, &near.padded_slots()[from..from + LANES])
                & is_real.to_vector().cast_unsigned();
            self.xs[room.clone()].copy_from_slice(&xs[from..from + LANES]);
            self.ys[room.clone()].copy_from_slice(&ys[from..from + LANES]);
            self.radii[room.clone()].copy_from_slice(&radii[from..from + LANES]);
            slots.bitcast::<f32x8<S>>().store_slice(&mut self.slots[room.clone()]);
            let fields = records::gather(simd, &agents.records, &slots.to_array());
            for (table, field) in self.records.iter_mut().zip(fields) {
                field.store_slice(&mut table[room.clone()]);
            }
        }
        len
    }
}
