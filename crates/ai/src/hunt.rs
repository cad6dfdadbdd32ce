//! What to go for.

use crate::Error;
use crate::error::{LENGTH, around, weight};
use clawfin_internal::dispatch;
use clawfin_internal::simd::*;
use clawfin_spatial::{Best, Block, Index, Near};

/// Greedy choice among smaller neighbours.
///
/// *Prey* has a radius below `prey_ratio` times the hunter's, and its centre at a distance `d` of
/// at most `sight`. Its appeal is `(hunter's radius − its radius) / (1 + d / falloff)`. The most
/// appealing is chosen, however little that is; among equals, the one with the lowest key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hunt {
    sight: f32,
    prey_ratio: f32,
    per_falloff: f32,
}

/// The prey that a hunter chose, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Its key in the index.
    pub key: u64,
    /// Its centre.
    pub centre: [f32; 2],
    /// The hunter's radius less its own.
    pub gain: f32,
    /// From the hunter's centre to its own.
    pub distance: f32,
    /// The gain, discounted for distance. Subtract a [`Risk::penalty`](crate::Risk::penalty) for
    /// the full score.
    pub appeal: f32,
}

impl Hunt {
    /// Classic fish use a sight of 200, a ratio of 0.95 and a falloff of 50. The ratio is at most 1.
    pub fn new(sight: f32, prey_ratio: f32, falloff: f32) -> Result<Self, Error> {
        Ok(Self {
            sight: weight("sight", sight, 0.0..=*LENGTH.end())?,
            prey_ratio: weight("prey_ratio", prey_ratio, 0.0..=1.0)?,
            per_falloff: 1.0 / weight("falloff", falloff, LENGTH)?,
        })
    }

    /// The best prey for one hunter.
    pub fn target(
        &self,
        index: &Index,
        centre: impl Into<[f32; 2]>,
        radius: f32,
    ) -> Result<Option<Target>, Error> {
        let (centre, mut best) = (centre.into(), Best::default());
        around(index, centre, radius, self.sight)?.for_each(|prey| {
            if prey.radius() < radius * self.prey_ratio {
                let [dx, dy] = [0, 1].map(|axis| prey.centre()[axis] - centre[axis]);
                let (gain, distance) = (radius - prey.radius(), (dx * dx + dy * dy).sqrt());
                let appeal = gain / (distance * self.per_falloff + 1.0);
                best.offer(
                    appeal,
                    prey.key(),
                    Target { key: prey.key(), centre: prey.centre(), gain, distance, appeal },
                );
            }
        });
        Ok(best.into_value())
    }

    /// The slot of the best prey for each lane of a block that is `hunting`.
    pub fn targets(&self, block: &mut Block<'_>, hunting: [bool; LANES]) -> [Option<u32>; LANES] {
        let mut choices = Choices { appeals: [NO_PREY; LANES], slots: [0; LANES] };
        let hunters = hunting.iter().rev().fold(0, |bits, &hunting| bits << 1 | u64::from(hunting));
        if hunters != 0 {
            let (agents, keys) = ([block.xs(), block.ys(), block.radii()], block.index().keys());
            block.scan(hunting.map(|hunting| if hunting { self.sight } else { -1.0 }), |near| {
                dispatch!(simd => self.consider(simd, agents, hunters, near, keys, &mut choices));
            });
        }
        std::array::from_fn(|lane| {
            (hunting[lane] & (choices.appeals[lane] > NO_PREY)).then_some(choices.slots[lane])
        })
    }

    /// Raises each hunter's choice to the best of one batch.
    #[inline(always)]
    fn consider<S: Simd>(
        &self,
        simd: S,
        [xs, ys, radii]: [&[f32; LANES]; 3],
        hunters: u64,
        near: Near<'_>,
        keys: &[u64],
        choices: &mut Choices,
    ) {
        let _ = hunters;
        let hunter = [load(simd, xs, 0), load(simd, ys, 0), load(simd, radii, 0)];
        let (mut best, mut runner_up) = (load(simd, &choices.appeals, 0), splat(simd, NO_PREY));
        let mut best_slot = u32x8::from_slice(simd, &choices.slots);
        let candidates = near.xs().iter().zip(near.ys()).zip(near.radii()).zip(near.slots());
        for (((&x, &y), &radius), &slot) in candidates.clone() {
            let appeal =
                self.appeals(simd, hunter, [splat(simd, x), splat(simd, y), splat(simd, radius)]);
            best_slot = appeal.simd_gt(best).select(u32x8::splat(simd, slot), best_slot);
            runner_up = runner_up.max(appeal.min(best));
            best = best.max(appeal);
        }
        *choices = Choices { appeals: best.to_array(), slots: best_slot.to_array() };

        // Keys are too wide for the lanes, and ties are rare: settle them in a second pass.
        let tied = runner_up.simd_eq(best) & best.simd_gt(splat(simd, NO_PREY));
        if tied.any_true() {
            for (((&x, &y), &radius), &slot) in candidates {
                let appeal = self.appeals(
                    simd,
                    hunter,
                    [splat(simd, x), splat(simd, y), splat(simd, radius)],
                );
                for lane in set_bits((appeal.simd_eq(best) & tied).to_bitmask()) {
                    if keys[slot as usize] < keys[choices.slots[lane] as usize] {
                        choices.slots[lane] = slot;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn appeals<S: Simd>(&self, simd: S, hunter: [f32x8<S>; 3], prey: [f32x8<S>; 3]) -> f32x8<S> {
        let (dx, dy) = (prey[0] - hunter[0], prey[1] - hunter[1]);
        let squared = dx * dx + dy * dy;
        let is_prey = squared.simd_le(splat(simd, self.sight * self.sight))
            & prey[2].simd_lt(hunter[2] * self.prey_ratio);
        is_prey.select(
            (hunter[2] - prey[2]) / (squared.sqrt() * self.per_falloff + 1.0),
            splat(simd, NO_PREY),
        )
    }
}

/// Below every real appeal.
const NO_PREY: f32 = -1.0;

#[derive(Clone, Copy)]
struct Choices {
    appeals: [f32; LANES],
    slots: [u32; LANES],
}
