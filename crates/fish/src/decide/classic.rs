//! Deciding with no switch on: flee, or else chase the most appealing prey, or else wander.

use super::steer::Directions;
use super::{Headings, NO_DIRECTION_SQUARED, SOUND, in_pieces};
use crate::{Rules, Species};
use clawfin_ai::{Flight, Hunt};
use clawfin_core::Dice;
use clawfin_simd::*;
use clawfin_spatial::{Block, Index};

#[derive(Debug)]
pub(super) struct Mind {
    flight: Flight,
    hunt: Hunt,
    /// The farther of their ranges.
    range: f32,
    wander_share: f32,
}

impl Mind {
    /// `None` if the rules ask for more than this.
    pub(super) fn new(rules: &Rules) -> Option<Self> {
        let switches = [
            rules.rim_sight,
            rules.only_edible_prey,
            rules.risk_at_prey,
            rules.steering,
            rules.safe_margin > 0.0,
            rules.stamina.enabled,
            rules.difficulty.enabled,
            rules.species != [Species::default()],
        ];
        (!switches.contains(&true)).then(|| Self {
            flight: Flight::new(rules.flee_range, rules.threat_ratio).expect(SOUND),
            hunt: Hunt::new(rules.sight, rules.prey_ratio, rules.distance_falloff).expect(SOUND),
            range: rules.sight.max(rules.flee_range),
            wander_share: rules.wander_share,
        })
    }

    /// Sets the heading of every fish in `index`, block by block.
    pub(super) fn decide(&self, index: &Index, dice: Dice, headings: &mut [Headings]) {
        let pass = index.neighbours(self.range).expect(SOUND);
        pass.map_blocks(
            headings,
            #[inline(always)]
            |block| self.aim(block),
        )
        .expect(SOUND);
        // A loop of its own, as each heading is a long chain of steps, which overlap only here.
        in_pieces(headings, |first, headings| {
            dispatch!(simd => self.head_or_wander(simd, headings, &index.keys()[first * LANES..], dice));
        });
    }

    /// Away from the threats, or else toward the prey, or else nowhere.
    #[inline(always)]
    fn aim(&self, block: &mut Block<'_>) -> Headings {
        let [away_xs, away_ys] = self.flight.directions(block);
        let flees: [bool; LANES] = std::array::from_fn(|lane| {
            away_xs[lane] * away_xs[lane] + away_ys[lane] * away_ys[lane] > NO_DIRECTION_SQUARED
        });
        let hunters = (0..LANES).fold(0, |bits, lane| bits | u8::from(!flees[lane]) << lane);
        let [xs, ys] = *self.hunt.targets(block, hunters).offsets();
        [
            std::array::from_fn(|lane| if flees[lane] { away_xs[lane] } else { xs[lane] }),
            std::array::from_fn(|lane| if flees[lane] { away_ys[lane] } else { ys[lane] }),
        ]
    }

    /// Turns aims into headings. A fish with no aim wanders.
    #[inline(always)]
    fn head_or_wander<S: Simd>(&self, simd: S, aims: &mut [Headings], ids: &[u64], dice: Dice) {
        for (heading, ids) in aims.iter_mut().zip(ids.chunks(LANES)) {
            let aim = Directions::load(simd, heading);
            let [x, y] = dice.directions(simd, ids);
            let share = aim.exist().select(splat(simd, 1.0), splat(simd, self.wander_share));
            *heading = aim.or(aim.exist(), Directions { x, y }).scaled_to(share).to_arrays();
        }
    }
}
