//! The rules, as they apply to one species.

use crate::{Rules, Species};
use clawfin_core::math;
use clawfin_spatial::MAX_COORDINATE;

/// With rim sight, a fish counts as a point up to this share of the seer's sight. Two that touch are then
/// at most twice that apart, which is well within the range of flight.
const CORE_SHARE: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct Nature {
    pub(super) moves: bool,
    pub(super) eats: bool,
    pub(super) food_value: f32,
    pub(super) sight: f32,
    pub(super) flee_range: f32,
    /// The part of a radius beyond this does not count as distance.
    pub(super) core: f32,
    pub(super) gain: f32,
    pub(super) per_falloff: f32,
    pub(super) risk: f32,
}

impl Nature {
    pub(super) fn new(species: &Species, rules: &Rules) -> Self {
        let farthest =
            math::min(math::max(rules.sight, rules.flee_range) * species.sight, MAX_COORDINATE);
        Self {
            moves: species.speed > 0.0,
            eats: species.eats,
            food_value: species.food_value,
            sight: math::min(rules.sight * species.sight, MAX_COORDINATE),
            // Not 0, as it is divided by.
            flee_range: math::max(math::min(rules.flee_range * species.flight, farthest), 1e-3),
            core: if rules.rim_sight { farthest * CORE_SHARE } else { MAX_COORDINATE },
            gain: species.gain,
            per_falloff: species.distance / rules.distance_falloff,
            risk: species.risk,
        }
    }

    /// The part of a radius that does not count as distance.
    #[inline(always)]
    pub(super) fn bulk(&self, radius: f32) -> f32 {
        math::max(radius - self.core, 0.0)
    }

    /// Every fish that one of this radius heeds has its rim within this of its centre. NaN if it heeds none.
    #[inline(always)]
    pub(super) fn reach(&self, radius: f32) -> f32 {
        if self.moves {
            math::max(self.sight, self.flee_range) + self.bulk(radius)
        } else {
            f32::NAN
        }
    }

    /// A game's steering is shown the fish whose rims are within this of its centre.
    pub(super) fn outlook(&self, radius: f32) -> f32 {
        self.sight + self.bulk(radius)
    }
}
