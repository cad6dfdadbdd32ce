//! Phase 1: every fish picks a heading, from the state at the start of the tick.

use crate::Rules;
use clawfin_ai::{Error, Flight, Hunt};
use clawfin_internal::dispatch;
use clawfin_internal::parallel::{STREAM_GRAIN, Threads};
use clawfin_internal::random::Dice;
use clawfin_internal::simd::*;
use clawfin_spatial::{Block, Index};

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
    /// The farther of their ranges.
    range: f32,
    wander_share: f32,
}

impl Mind {
    pub(crate) fn new(rules: &Rules) -> Result<Self, Error> {
        Ok(Self {
            flight: Flight::new(rules.flee_range, rules.threat_ratio)?,
            hunt: Hunt::new(rules.sight, rules.prey_ratio, rules.distance_falloff)?,
            range: rules.sight.max(rules.flee_range),
            wander_share: rules.wander_share,
        })
    }

    /// Sets the heading of every fish in `index`, block by block.
    pub(crate) fn decide(&self, index: &Index, dice: Dice, headings: &mut [Headings]) {
        index
            .neighbours(self.range)
            .and_then(|pass| {
                pass.map_blocks(
                    headings,
                    #[inline(always)]
                    |block| self.aim(block),
                )
            })
            .expect("the ranges were checked, and there is one heading a block");
        // A loop of its own, as each heading is a long chain of steps, which overlap only here.
        let (blocks, threads) = ((0..headings.len(), headings), Threads::for_bodies(index.len()));
        threads.for_each(blocks, STREAM_GRAIN / LANES, |(blocks, headings)| {
            let ids = &index.keys()[blocks.start * LANES..];
            dispatch!(simd => self.head_or_wander(simd, headings, ids, dice));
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
            *heading = aim.or(aim.exist(), Directions { x, y }).scaled_to(share);
        }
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
