//! What eight fish see. Each is a lane, and the fish around them are taken one by one.

use super::nature::Nature;
use crate::behaviour::Behaviour;
use crate::{Rules, Shoal};
use clawfin_simd::*;
use clawfin_spatial::{Block, Candidates};

/// What every kernel knows.
#[derive(Clone, Copy)]
pub(super) struct Senses<'a> {
    pub(super) rules: &'a Rules,
    pub(super) natures: &'a [Nature],
    pub(super) shoal: &'a Shoal,
    pub(super) behaviour: &'a Behaviour,
    /// Whether size alone says who eats whom, and what they are worth.
    pub(super) by_size: bool,
    /// Of any species that moves.
    pub(super) least_core: f32,
}

impl Senses<'_> {
    #[inline(always)]
    pub(super) fn nature(&self, row: usize) -> &Nature {
        &self.natures[usize::from(self.shoal.species[row])]
    }

    /// Whether the fish in one row would eat the one in another, if it were large enough.
    #[inline]
    pub(super) fn would_eat(&self, eater: usize, prey: usize) -> bool {
        self.nature(eater).eats && self.behaviour.allows(self.shoal, eater, prey)
    }
}

/// Some fish that others may see. The first three columns go on for [`LANES`] past the last of them.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) xs: &'a [f32],
    pub(super) ys: &'a [f32],
    pub(super) radii: &'a [f32],
    pub(super) rows: &'a [u32],
}

/// Hands out batches that hold, once each, all the fish that some deciders may see.
pub(super) trait Surroundings {
    fn batches(&mut self, visit: impl FnMut(Batch<'_>));
}

impl Surroundings for Block<'_> {
    #[inline(always)]
    fn batches(&mut self, mut visit: impl FnMut(Batch<'_>)) {
        self.scan(
            #[inline(always)]
            |near: Candidates<'_>| {
                let [xs, ys, radii] = near.padded();
                visit(Batch { xs, ys, radii, rows: near.slots() });
            },
        );
    }
}

/// The fish in eight neighbouring rows.
pub(super) struct Eight<'a, S: Simd> {
    pub(super) senses: &'a Senses<'a>,
    pub(super) simd: S,
    pub(super) first: usize,
    pub(super) x: f32x8<S>,
    pub(super) y: f32x8<S>,
    pub(super) radius: f32x8<S>,
    core: f32x8<S>,
    bulk: f32x8<S>,
}

/// One other fish.
#[derive(Clone, Copy)]
pub(super) struct Other {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) radius: f32,
    pub(super) row: u32,
}

/// How it looks from each lane.
pub(super) struct Sighting<S: Simd> {
    /// From the lane to it.
    pub(super) dx: f32x8<S>,
    pub(super) dy: f32x8<S>,
    pub(super) squared: f32x8<S>,
    /// How much of the way between their centres does not count as distance.
    pub(super) bulk: f32x8<S>,
}

/// Which fish matter to each lane.
#[derive(Clone, Copy)]
pub(super) struct Interest<S: Simd> {
    /// A bit for each lane that looks.
    pub(super) lanes: u8,
    pub(super) range: f32x8<S>,
    /// Their radius is above this, or else below it.
    pub(super) radius: f32x8<S>,
    pub(super) above: bool,
}

impl<'a, S: Simd> Eight<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, senses: &'a Senses<'a>, first: usize) -> Self {
        let (x, y) = (
            load_repeating(simd, senses.shoal.xs(), first),
            load_repeating(simd, senses.shoal.ys(), first),
        );
        let radius = load_repeating(simd, senses.shoal.radii(), first);
        let mut eight = Self { senses, simd, first, x, y, radius, core: radius, bulk: radius };
        eight.core = eight.each(|nature| nature.core);
        eight.bulk = eight.bulk_of(radius);
        eight
    }

    /// One number of each lane's nature.
    #[inline(always)]
    pub(super) fn each(&self, number: impl Fn(&Nature) -> f32) -> f32x8<S> {
        if let [only] = self.senses.natures {
            return splat(self.simd, number(only));
        }
        let mut numbers = [number(self.senses.nature(self.first)); LANES];
        for (lane, row) in numbers.iter_mut().zip(self.first..self.senses.shoal.len()) {
            *lane = number(self.senses.nature(row));
        }
        load(self.simd, &numbers, 0)
    }

    /// The part of a radius that each lane does not count as distance.
    #[inline(always)]
    pub(super) fn bulk_of(&self, radius: f32x8<S>) -> f32x8<S> {
        positive_part(radius - self.core)
    }

    #[inline(always)]
    pub(super) fn sight(&self, other: Other) -> Sighting<S> {
        let (dx, dy) = (splat(self.simd, other.x) - self.x, splat(self.simd, other.y) - self.y);
        Sighting {
            dx,
            dy,
            squared: dx * dx + dy * dy,
            bulk: self.bulk + self.bulk_of(splat(self.simd, other.radius)),
        }
    }

    /// Those of `lanes` that `eater` would eat, if it were large enough.
    #[inline(always)]
    pub(super) fn victims_of(&self, eater: Other, lanes: mask32x8<S>) -> mask32x8<S> {
        if self.senses.by_size {
            return lanes;
        }
        let victims = set_bits(lanes.to_bitmask())
            .filter(|lane| self.senses.would_eat(eater.row as usize, self.first + lane));
        mask32x8::from_bitmask(self.simd, victims.map(|lane| 1 << lane).sum())
    }

    /// Visits each fish of `batch` that may matter to some lane. Most do not, and this sorts them out eight at a
    /// time, with no roots or divisions.
    #[inline(always)]
    pub(super) fn screen(
        &self,
        batch: Batch<'_>,
        interest: Interest<S>,
        mut visit: impl FnMut(Other),
    ) {
        const WORD: usize = u64::BITS as usize;
        // A little wide, as it adds in another order than the exact tests.
        const WIDER: f32 = 1.0001;
        let (simd, least_core) = (self.simd, self.senses.least_core);
        let (xs, ys) = (self.x.to_array(), self.y.to_array());
        let (ranges, radii) =
            (((interest.range + self.bulk) * WIDER).to_array(), interest.radius.to_array());
        for first in (0..batch.rows.len()).step_by(WORD) {
            let (count, mut passed) = (WORD.min(batch.rows.len() - first), 0);
            for offset in (0..count).step_by(LANES) {
                let at = first + offset;
                let (x, y, radius) = (
                    load(simd, batch.xs, at),
                    load(simd, batch.ys, at),
                    load(simd, batch.radii, at),
                );
                let bulk = positive_part(radius - least_core) * WIDER;
                let mut matters = mask32x8::splat(simd, false);
                for lane in set_bits(interest.lanes.into()) {
                    let (dx, dy, limit) =
                        (x - xs[lane % LANES], y - ys[lane % LANES], bulk + ranges[lane % LANES]);
                    let threshold = splat(simd, radii[lane % LANES]);
                    let sized = if interest.above {
                        radius.simd_gt(threshold)
                    } else {
                        radius.simd_lt(threshold)
                    };
                    matters |= sized & (dx * dx + dy * dy).simd_le(limit * limit);
                }
                passed |= matters.to_bitmask() << offset;
            }
            for nth in set_bits(passed & (u64::MAX >> (WORD - count))).map(|offset| first + offset)
            {
                visit(Other {
                    x: batch.xs[nth],
                    y: batch.ys[nth],
                    radius: batch.radii[nth],
                    row: batch.rows[nth],
                });
            }
        }
    }

    /// `radius` in `lanes`, and elsewhere one that nothing is above, or below.
    #[inline(always)]
    pub(super) fn interest(
        &self,
        lanes: u8,
        range: f32x8<S>,
        radius: f32x8<S>,
        above: bool,
    ) -> Interest<S> {
        let never = splat(self.simd, if above { f32::INFINITY } else { 0.0 });
        Interest {
            lanes,
            range,
            radius: mask32x8::from_bitmask(self.simd, lanes.into()).select(radius, never),
            above,
        }
    }
}

impl<S: Simd> Sighting<S> {
    /// The square of the distance between the centres at which it is `range` away.
    #[inline(always)]
    pub(super) fn squared_at(&self, range: f32x8<S>) -> f32x8<S> {
        (range + self.bulk) * (range + self.bulk)
    }

    #[inline(always)]
    pub(super) fn distance(&self) -> f32x8<S> {
        positive_part(self.squared.sqrt() - self.bulk)
    }
}
