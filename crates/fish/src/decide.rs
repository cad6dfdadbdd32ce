//! Phase 1: every fish picks a heading, from the state at the start of the tick.

use crate::Rules;
use clawfin_ai::{Error, Flight, Hunt};
use clawfin_internal::dispatch;
use clawfin_internal::random::Dice;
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
        Ok(Self {
            flight: Flight::new(rules.flee_range, rules.threat_ratio)?,
            hunt: Hunt::new(rules.sight, rules.prey_ratio, rules.distance_falloff)?,
            wander_share: rules.wander_share,
        })
    }

    pub(crate) fn decide(&self, block: &mut Block<'_>, dice: Dice) -> Headings {
        dispatch!(simd => self.flee_chase_or_wander(simd, block, dice))
    }

    #[inline(always)]
    fn flee_chase_or_wander<S: Simd>(
        &self,
        simd: S,
        block: &mut Block<'_>,
        dice: Dice,
    ) -> Headings {
        let full_speed = splat(simd, 1.0);
        let away = Directions::load(simd, &self.flight.directions(block));
        let flees = away.exist();
        if flees.all_true() {
            return away.scaled_to(full_speed);
        }
        let to_prey =
            Directions::load(simd, self.hunt.targets(block, (!flees).to_bitmask() as u8).offsets());
        let aim = away.or(flees, to_prey);
        let aims = aim.exist();
        let wander = Directions::load(simd, &dice.directions(&block.keys()));
        aim.or(aims, wander).scaled_to(aims.select(full_speed, splat(simd, self.wander_share)))
    }
}

#[derive(Clone, Copy)]
struct Directions<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Directions<S> {
    #[inline(always)]
    fn load(simd: S, [xs, ys]: &[[f32; LANES]; 2]) -> Self {
        Self { x: load(simd, xs, 0), y: load(simd, ys, 0) }
    }

    #[inline(always)]
    fn exist(self) -> mask32x8<S> {
        (self.x * self.x + self.y * self.y).simd_gt(splat(self.x.simd, NO_DIRECTION_SQUARED))
    }

    /// These where `keep` is set, and `others` elsewhere.
    #[inline(always)]
    fn or(self, keep: mask32x8<S>, others: Self) -> Self {
        Self { x: keep.select(self.x, others.x), y: keep.select(self.y, others.y) }
    }

    #[inline(always)]
    fn scaled_to(self, length: f32x8<S>) -> Headings {
        let present_length = (self.x * self.x + self.y * self.y).sqrt();
        [
            (self.x / present_length * length).to_array(),
            (self.y / present_length * length).to_array(),
        ]
    }
}
