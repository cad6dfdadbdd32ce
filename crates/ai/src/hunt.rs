//! What to go for.

use crate::Error;
use crate::check::{LENGTH, around};
use crate::screen::Screen;
use clawfin_core::check;
use clawfin_simd::*;
use clawfin_spatial::{Best, Block, Candidates, Index};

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
            sight: check("sight", sight, 0.0..=*LENGTH.end())?,
            prey_ratio: check("prey_ratio", prey_ratio, 0.0..=1.0)?,
            per_falloff: 1.0 / check("falloff", falloff, LENGTH)?,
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

    /// [`target`](Self::target) for those lanes of a block whose bit is set in `hunters`.
    #[inline(always)]
    pub fn targets(&self, block: &mut Block<'_>, hunters: u8) -> Targets {
        let mut targets =
            Targets { appeals: [NO_PREY; LANES], slots: [0; LANES], offsets: [[0.0; LANES]; 2] };
        if hunters != 0 {
            let (agents, keys) = ([block.xs(), block.ys(), block.radii()], block.among().keys());
            block.scan_within(self.sight, |near| {
                dispatch!(simd => self.consider(simd, agents, hunters, near, keys, &mut targets));
            });
        }
        targets
    }

    /// Raises each hunter's target to the best of one batch.
    #[inline(always)]
    fn consider<S: Simd>(
        &self,
        simd: S,
        [xs, ys, radii]: [&[f32; LANES]; 3],
        hunters: u8,
        near: Candidates<'_>,
        keys: &[u64],
        targets: &mut Targets,
    ) {
        let (x, y, radius) = (load(simd, xs, 0), load(simd, ys, 0), load(simd, radii, 0));
        let prey_below = mask32x8::from_bitmask(simd, hunters.into())
            .select(radius * self.prey_ratio, splat(simd, 0.0));
        let range_squared = self.sight * self.sight;
        let (mut best, mut slots) =
            (load(simd, &targets.appeals, 0), u32x8::from_slice(simd, &targets.slots));
        let mut offsets = [load(simd, &targets.offsets[0], 0), load(simd, &targets.offsets[1], 0)];
        let screen = Screen {
            centres: [xs, ys],
            lanes: hunters,
            range_squared,
            radii: &prey_below.to_array(),
            above: false,
        };
        screen.for_each(
            simd,
            near,
            #[inline(always)]
            |nth| {
                let (dx, dy) = (splat(simd, near.xs()[nth]) - x, splat(simd, near.ys()[nth]) - y);
                let (squared, prey_radius, slot) =
                    (dx * dx + dy * dy, splat(simd, near.radii()[nth]), near.slots()[nth]);
                let is_prey =
                    squared.simd_le(splat(simd, range_squared)) & prey_radius.simd_lt(prey_below);
                let appeal = (radius - prey_radius) / (squared.sqrt() * self.per_falloff + 1.0);
                let (mut wins, ties) =
                    (is_prey & appeal.simd_gt(best), is_prey & appeal.simd_eq(best));
                if ties.any_true() {
                    wins |= mask32x8::from_bitmask(
                        simd,
                        tie_winners(ties.to_bitmask(), slot, slots.to_array(), keys),
                    );
                }
                (best, slots) =
                    (wins.select(appeal, best), wins.select(u32x8::splat(simd, slot), slots));
                offsets = [wins.select(dx, offsets[0]), wins.select(dy, offsets[1])];
            },
        );
        let offsets = [offsets[0].to_array(), offsets[1].to_array()];
        *targets = Targets { appeals: best.to_array(), slots: slots.to_array(), offsets };
    }
}

/// Those of the `tied` lanes in which the challenger has the lower key.
#[cold]
fn tie_winners(tied: u64, challenger: u32, holders: [u32; LANES], keys: &[u64]) -> u64 {
    let wins = |&lane: &usize| keys[challenger as usize] < keys[holders[lane] as usize];
    set_bits(tied).filter(wins).map(|lane| 1 << lane).sum()
}

/// Below every real appeal.
const NO_PREY: f32 = -1.0;

/// The prey that the hunters of one block chose.
#[derive(Clone, Copy, Debug)]
pub struct Targets {
    appeals: [f32; LANES],
    slots: [u32; LANES],
    offsets: [[f32; LANES]; 2],
}

impl Targets {
    /// The slot of a lane's prey, and its [appeal](Target::appeal).
    #[inline]
    pub fn get(&self, lane: usize) -> Option<(usize, f32)> {
        let appeal = *self.appeals.get(lane).filter(|&&appeal| appeal > NO_PREY)?;
        Some((self.slots[lane] as usize, appeal))
    }

    /// From each lane to its prey, or zero if it has none: the x parts, then the y parts.
    #[inline(always)]
    pub fn offsets(&self) -> &[[f32; LANES]; 2] {
        &self.offsets
    }
}
