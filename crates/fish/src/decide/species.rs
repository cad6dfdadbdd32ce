//! The rules, as they apply to one species.

use crate::rules::{Rules, Species};
use clawfin_ai::{Error, Flight, Hunt, Risk};
use clawfin_core::math;
use clawfin_spatial::MAX_COORDINATE;

/// With rim sight, a fish counts as a point up to this share of the seer's sight. Two that touch are then
/// at most twice that apart, which is well within the range of flight.
const CORE_SHARE: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub(super) struct SpeciesParameters {
    pub(super) flight: Flight,
    pub(super) hunt: Hunt,
    pub(super) risk: Risk,
    /// The part of a radius beyond this does not count as distance.
    pub(super) core: f32,
    pub(super) moves: bool,
    sight: f32,
    /// The farther of the sight and the range of flight.
    range: f32,
}

impl SpeciesParameters {
    pub(super) fn new(species: &Species, rules: &Rules) -> Result<Self, Error> {
        let farthest =
            math::min(math::max(rules.sight, rules.flee_range) * species.sight, MAX_COORDINATE);
        let sight = math::min(rules.sight * species.sight, MAX_COORDINATE);
        // Not 0, as it is divided by.
        let flee_range = math::max(math::min(rules.flee_range * species.flight, farthest), 1e-3);
        let eat_ratio = if rules.only_edible_prey { rules.eat_ratio } else { 1.0 };
        Ok(Self {
            flight: Flight::new(flee_range, rules.threat_ratio)?,
            hunt: Hunt::new(sight, rules.prey_ratio, rules.distance_falloff)?
                .with_weights(species.gain, species.distance)?
                .only_edible(eat_ratio)?,
            risk: Risk::new(sight, rules.risk_falloff, rules.risk_weight)?
                .with_panic(rules.panic_ratio, rules.panic_weight)?
                .with_caution(species.risk)?,
            core: if rules.rim_sight { farthest * CORE_SHARE } else { MAX_COORDINATE },
            moves: species.speed > 0.0,
            sight,
            range: math::max(sight, flee_range),
        })
    }

    /// The part of a radius that does not count as distance.
    #[inline(always)]
    fn rim(&self, radius: f32) -> f32 {
        math::max(radius - self.core, 0.0)
    }

    /// Every fish that one of this radius heeds has its edge within this of its centre. NaN if it heeds none.
    #[inline(always)]
    pub(super) fn reach(&self, radius: f32) -> f32 {
        if self.moves { self.range + self.rim(radius) } else { f32::NAN }
    }

    /// A game's steering is shown the fish whose edges are within this of its centre.
    pub(super) fn outlook(&self, radius: f32) -> f32 {
        self.sight + self.rim(radius)
    }
}
