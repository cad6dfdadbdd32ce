//! Each agent's move, from the agents that it overlaps.
//!
//! Pushing alone cannot hold a crowd's volume, as pressure adds up through the ranks. So an agent
//! that overlaps one ahead of it also takes less of its stride. One that is coming the other way
//! hardly counts, or two crowds that meet would jam.
//!
//! Each agent keeps integer sums and a maximum, so the order of its neighbours cannot matter.

use super::agents::{Agents, NO_DIRECTION_SQUARED};
use super::lanes::AgentLanes;
use crate::Error;
use clawfin_core::{Dice, hash};
use clawfin_simd::*;
use clawfin_spatial::Index;

/// An agent slows once it overlaps one straight ahead by this share of their two radii, and stops at that.
const SLOWS_AT: f32 = 0.058;
const STOPS_AT: f32 = 0.073;
/// One that comes straight at it counts this many times less.
const ONCOMING: f32 = 60.0;
/// One that is far lighter counts this much if it walks, and that much if it stands.
const LIGHTER_WALKING: f32 = 0.6;
const LIGHTER_STANDING: f32 = 0.15;
/// An agent steps aside, by this share of its stride, from one that stands or comes within this cosine of its way.
const SIDESTEP: f32 = 0.25;
const IN_THE_WAY: f32 = 0.7;
/// Pushes from several sides would overshoot if each were taken in full. So their sum is divided by the
/// first of these, or by the second times their number if that is more.
const DAMPING: [f32; 2] = [1.67, 0.35];

/// In the sums: a push of the agent's own radius, and a whole share. A push is at most two radii, so
/// only under a thousand such does a sum wrap, and even then it is harmless.
const RADIUS: f32 = (1 << 20) as f32;
const SHARE: f32 = 65536.0;

/// What the agents of one block do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moves {
    /// How much of its stride each takes.
    pub(super) shares: [f32; LANES],
    /// What is added along x, and along y.
    pub(super) pushes: [[f32; LANES]; 2],
}

pub(super) fn run(crowd: &Index, agents: &Agents, moves: &mut Vec<Moves>) -> Result<(), Error> {
    moves.resize(crowd.block_count(), Moves::default());
    Ok(crowd.neighbours_touching().map_blocks(moves, |block| {
        dispatch!(widest simd => {
            let (own, mut sums) = (AgentLanes::of(simd, block, agents), Sums::new(simd));
            block.scan(#[inline(always)] |near| {
                let mut open = sums;
                own.for_each_neighbour(own.radius, near, (crowd, agents), #[inline(always)] |overlaps, other| {
                    open.add(own, other, overlaps, crowd.keys());
                });
                sums = open;
            });
            sums.moves(own)
        })
    })?)
}

#[derive(Clone, Copy)]
struct Sums<S: Simd> {
    /// Half of each overlap, as between equal weights.
    push: [i32x8<S>; 2],
    /// The shares of its overlaps that each agent gives way by.
    shares: i32x8<S>,
    /// How many agents it overlaps.
    count: i32x8<S>,
    /// How much it wants to step aside. The sign tells the side.
    sidestep: i32x8<S>,
    /// The deepest overlap ahead, as a share of the two radii, weighted by how much it is in the way.
    blocked: f32x8<S>,
}

impl<S: Simd> Sums<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i32x8::splat(simd, 0);
        Self {
            push: [zero; 2],
            shares: zero,
            count: zero,
            sidestep: zero,
            blocked: splat(simd, 0.0),
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        own: AgentLanes<S>,
        other: AgentLanes<S>,
        overlaps: mask32x8<S>,
        keys: &[u64],
    ) {
        let simd = own.x.simd;
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        let (mut dx, mut dy) = (other.x - own.x, other.y - own.y);
        let (squared, radii) = (dx * dx + dy * dy, own.radius + other.radius);
        let mut length = squared.sqrt();
        let depth = overlaps.select(positive_part(radii - length), zero);
        let stacked = overlaps & squared.simd_le(splat(simd, NO_DIRECTION_SQUARED));
        if stacked.any_true() {
            let [xs, ys] = ways_apart(keys, own.slots, other.slots);
            dx = stacked.select(load(simd, &xs, 0), dx);
            dy = stacked.select(load(simd, &ys, 0), dy);
            length = stacked.select(one, length);
        }
        let per_length = one / length;
        let (dx, dy) =
            (overlaps.select(dx * per_length, zero), overlaps.select(dy * per_length, zero));
        let share = own.inverse_weight / (own.inverse_weight + other.inverse_weight);
        let share = overlaps.select(share, zero);
        let per_radius = splat(simd, 0.5 * RADIUS) / (own.radius + 1e-25);
        let push = overlaps.select(fast_min(depth * per_radius, splat(simd, 2.0 * RADIUS)), zero);
        self.push[0] -= (dx * push).to_int::<i32x8<S>>();
        self.push[1] -= (dy * push).to_int::<i32x8<S>>();
        self.count -= overlaps.to_vector();
        let whole_share = (share * SHARE).to_int::<i32x8<S>>();
        self.shares += whole_share;

        let ahead = positive_part(own.heading[0] * dx + own.heading[1] * dy);
        let alike = own.heading[0] * other.heading[0] + own.heading[1] * other.heading[1];
        let oncoming = positive_part(-alike);
        // The heavier of two has the right of way, up to a point.
        let walks = other.stride.simd_gt(zero);
        let lighter = walks.select(splat(simd, LIGHTER_WALKING), splat(simd, LIGHTER_STANDING));
        let yields = fast_min(share * 2.0 + lighter, one);
        let blocked = depth * ahead * yields / (radii * (oncoming * ONCOMING + 1.0));
        self.blocked = fast_max(self.blocked, overlaps.select(blocked, zero));

        // Exactly head-on, each takes the same hand, so they go opposite ways.
        let is_in_way = ahead.simd_gt(splat(simd, IN_THE_WAY)) & alike.simd_le(zero);
        let is_to_side = (own.heading[0] * dy).simd_gt(own.heading[1] * dx);
        self.sidestep += is_to_side.select(-whole_share, whole_share) & is_in_way.to_vector();
    }

    #[inline(always)]
    fn moves(self, own: AgentLanes<S>) -> Moves {
        let simd = own.x.simd;
        let one = splat(simd, 1.0);
        let [x, y]: [f32x8<S>; 2] = [self.push[0].to_float(), self.push[1].to_float()];
        // Weights set how fast an agent gives way, not how hard it presses. Otherwise the heavy would
        // crush the light between them.
        let count = fast_max(self.count.to_float(), one);
        let gain = self.shares.to_float::<f32x8<S>>() * (2.0 / SHARE) / count;
        let damping = fast_max(fast_min(count, splat(simd, DAMPING[0])), count * gain * DAMPING[1]);
        let scale = own.radius * (1.0 / RADIUS) * gain / damping;
        let side = self.sidestep.to_float::<f32x8<S>>() * (2.0 / SHARE);
        let aside = at_most(at_least(side, -one), one) * at_most(own.stride, own.radius) * SIDESTEP;
        let (x, y) = (x * scale - own.heading[1] * aside, y * scale + own.heading[0] * aside);
        let (length, diameter) = ((x * x + y * y).sqrt(), own.radius * 2.0);
        let cut = length.simd_gt(diameter).select(diameter / length, one);
        let slowing = positive_part(self.blocked - SLOWS_AT) * (1.0 / (STOPS_AT - SLOWS_AT));
        Moves {
            shares: positive_part(one - slowing).to_array(),
            pushes: [(x * cut).to_array(), (y * cut).to_array()],
        }
    }
}

/// For agents on one spot: a direction from each to its other, which their keys decide.
#[cold]
fn ways_apart(keys: &[u64], own: [u32; LANES], others: [u32; LANES]) -> [[f32; LANES]; 2] {
    let mut ways = [[0.0; LANES]; 2];
    for (lane, &own) in keys[own[0] as usize..].iter().take(LANES).enumerate() {
        let other = keys[others[lane] as usize];
        let way = Dice::new(0, 0).direction(hash::of_words([own.min(other), own.max(other)]));
        [ways[0][lane], ways[1][lane]] = way.map(|part| if own < other { part } else { -part });
    }
    ways
}
