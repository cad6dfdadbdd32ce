//! Keeps a fast agent from running deep into a slower one.
//!
//! `push` reacts only to an overlap, which is too late when one stride is much of a radius. So a fast
//! agent gains on those ahead by no more than the gap, and a little. Slow agents cost no search.

use super::agents::Agents;
use super::lanes::AgentLanes;
use super::push::Moves;
use crate::Error;
use clawfin_simd::*;
use clawfin_spatial::Index;

/// The share of its radius by which an agent may gain more than the gap.
const SLACK: f32 = 0.35;
/// It has this many times more room toward one that comes straight at it, or two crowds would jam.
const ONCOMING: f32 = 2.0;
/// A move of more radii than this is a leap, which passes over other agents.
const LEAP: f32 = 8.0;

#[derive(Debug, Default)]
pub(super) struct Brake {
    /// By slot: how far an agent looks, or NaN.
    reaches: Vec<f32>,
    /// By block.
    shares: Vec<[f32; LANES]>,
}

impl Brake {
    pub(super) fn run(
        &mut self,
        crowd: &Index,
        agents: &Agents,
        moves: &mut [Moves],
    ) -> Result<(), Error> {
        if !self.find_fast(crowd, agents, moves) {
            return Ok(());
        }
        self.shares.resize(moves.len(), [0.0; LANES]);
        crowd.neighbours_touching_by_slot(&self.reaches)?.map_blocks(&mut self.shares, |block| {
            dispatch!(simd => {
                let (own, first) = (AgentLanes::of(simd, block, agents), block.slots().start);
                let reach = load_repeating(simd, &self.reaches, first);
                let mut share = load(simd, &moves[first / LANES].shares, 0);
                block.scan(#[inline(always)] |near| {
                    own.for_each_neighbour(reach, near, (crowd, agents), #[inline(always)] |is_near, other| {
                        share = fast_min(share, allowed_share(own, other, is_near, moves));
                    });
                });
                share.to_array()
            })
        })?;
        moves.iter_mut().zip(&self.shares).for_each(|(moves, &shares)| moves.shares = shares);
        Ok(())
    }

    /// Sets the reaches, and returns whether any agent has one.
    fn find_fast(&mut self, crowd: &Index, agents: &Agents, moves: &[Moves]) -> bool {
        self.reaches.resize(crowd.radii().len(), 0.0);
        let mut any = false;
        let blocks = self.reaches.chunks_mut(LANES).zip(agents.records.as_chunks::<LANES>().0);
        dispatch!(simd => for (nth, ((reaches, records), moves)) in blocks.zip(moves).enumerate() {
            let radius = load_repeating(simd, crowd.radii(), nth * LANES);
            let stride = load(simd, &records.map(|[_, _, stride, _]| stride), 0);
            let excess = stride * load(simd, &moves.shares, 0) - radius * SLACK;
            let is_fast = excess.simd_gt(splat(simd, 0.0)) & stride.simd_le(radius * LEAP);
            store_up_to(reaches, is_fast.select(radius + excess, splat(simd, f32::NAN)).to_array());
            any |= is_fast.any_true();
        });
        any
    }
}

/// How much of its stride each agent has room for.
#[inline(always)]
fn allowed_share<S: Simd>(
    own: AgentLanes<S>,
    other: AgentLanes<S>,
    is_near: mask32x8<S>,
    moves: &[Moves],
) -> f32x8<S> {
    let simd = own.x.simd;
    let (dx, dy) = (other.x - own.x, other.y - own.y);
    let length = (dx * dx + dy * dy).sqrt();
    let shares = other.slots.map(|slot| moves[slot as usize / LANES].shares[slot as usize % LANES]);
    // These three are lengths along the way to the other, times the distance to it.
    let wanted = (dx * own.heading[0] + dy * own.heading[1]) * own.stride;
    let leaves =
        (dx * other.heading[0] + dy * other.heading[1]) * other.stride * load(simd, &shares, 0);
    let gap = positive_part(length - (own.radius + other.radius));
    let room = (gap + own.radius * SLACK) * length + positive_part(leaves);
    let alike = own.heading[0] * other.heading[0] + own.heading[1] * other.heading[1];
    let room = room * (positive_part(-alike) * ONCOMING + 1.0);
    (is_near & wanted.simd_gt(room)).select(room / wanted, splat(simd, 1.0))
}
