//! Phase 1: every fish picks a heading, from the state at the start of the tick.

use crate::{Error, Rules};
use clawfin_ai::{Flight, Hunt};
use clawfin_internal::dispatch;
use clawfin_internal::random::{self, Dice};
use clawfin_internal::simd::*;
use clawfin_spatial::Block;

/// The headings of one block of fish: the x parts, then the y parts. A heading's length is the
/// share of its full speed at which the fish swims.
pub(crate) type Headings = [[f32; LANES]; 2];

/// Shorter than the root of this, a vector shows no direction.
const NO_DIRECTION_SQUARED: f32 = 1e-30;

/// The rules of deciding, checked.
#[derive(Debug)]
pub(crate) struct Mind {
    flight: Flight,
    hunt: Hunt,
    wander_share: f32,
}

impl Mind {
    pub(crate) fn new(rules: &Rules) -> Result<Self, Error> {
        let refused =
            |error: clawfin_ai::Error| Error::value("rules", error.to_string(), "within range");
        Ok(Self {
            flight: Flight::new(rules.flee_range, rules.threat_ratio).map_err(refused)?,
            hunt: Hunt::new(rules.sight, rules.prey_ratio, rules.distance_falloff)
                .map_err(refused)?,
            wander_share: rules.wander_share,
        })
    }

    /// Flee, else chase, else wander.
    pub(crate) fn decide(&self, block: &mut Block<'_>, dice: Dice) -> Headings {
        let [mut xs, mut ys] = self.flight.directions(block);
        let calm = std::array::from_fn(|lane| (xs[lane] == 0.0) & (ys[lane] == 0.0));
        if !calm.contains(&true) {
            return dispatch!(simd => scaled([load(simd, &xs, 0), load(simd, &ys, 0)], splat(simd, 1.0)));
        }
        let (index, targets) = (block.index(), self.hunt.targets(block, calm));
        let mut bits = [0; LANES];
        for (lane, slot) in block.slots().enumerate() {
            // Without prey a fish aims at itself, which adds nothing.
            let prey = targets[lane].map_or(slot, |prey| prey as usize);
            xs[lane] += index.xs()[prey] - block.xs()[lane];
            ys[lane] += index.ys()[prey] - block.ys()[lane];
            bits[lane] = dice.bits(index.keys()[slot]);
        }
        dispatch!(simd => self.or_wander(simd, [load(simd, &xs, 0), load(simd, &ys, 0)], bits))
    }

    #[inline(always)]
    fn or_wander<S: Simd>(&self, simd: S, [x, y]: [f32x8<S>; 2], bits: [u32; LANES]) -> Headings {
        let (mut random_x, mut random_y) = ([0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            [random_x[lane], random_y[lane]] = random::direction(bits[lane]);
        }
        let aims = (x * x + y * y).simd_gt(splat(simd, NO_DIRECTION_SQUARED));
        let direction =
            [aims.select(x, load(simd, &random_x, 0)), aims.select(y, load(simd, &random_y, 0))];
        scaled(direction, aims.select(splat(simd, 1.0), splat(simd, self.wander_share)))
    }
}

#[inline(always)]
fn scaled<S: Simd>([x, y]: [f32x8<S>; 2], length: f32x8<S>) -> Headings {
    let present_length = (x * x + y * y).sqrt();
    [(x / present_length * length).to_array(), (y / present_length * length).to_array()]
}
