//! The extra fish that a player draws: food while they are small, and a crowd as they grow.

use crate::{Fish, Player, Rules, Settings};
use clawfin_core::math;
use clawfin_spatial::Index;
use std::f32::consts::PI;

/// What a player's surroundings lack.
#[derive(Clone, Copy)]
pub(crate) enum Arrival {
    Food,
    AnyFish,
}

/// How many fish there should be around a player.
pub(crate) struct Quota {
    usual: f32,
    /// On top of the usual number, for difficulty.
    crowd: f32,
    /// That the player can eat, for a head start.
    food: f32,
}

impl Quota {
    pub(crate) fn of(player: &Player, Settings { count, bounds, rules, .. }: &Settings) -> Self {
        let Fish { position, radius, .. } = player.fish;
        let reach = radius + rules.difficulty.range;
        // The share of the ocean that a circle covers, taken as π/4 of the part of its square that is inside.
        let [wide, high] = [0, 1].map(|axis| {
            let (low, high) = (position[axis] - reach, position[axis] + reach);
            math::max(math::min(high, bounds.max[axis]) - math::max(low, bounds.min[axis]), 0.0)
                / bounds.size()[axis]
        });
        let usual = math::max(*count as f32 * wide * high * (PI / 4.0), 0.0);
        let level = if rules.difficulty.enabled { player.level(rules) } else { 0.0 };
        Self {
            usual,
            crowd: usual * rules.difficulty.crowd_per_level * level,
            food: usual * rules.head_start.food_share * player.help(rules),
        }
    }

    /// How far this may take the ocean over its count.
    pub(crate) fn extra(&self) -> f32 {
        self.crowd + self.food
    }

    pub(crate) fn lacks(&self, player: &Player, rules: &Rules, index: &Index) -> Option<Arrival> {
        if self.crowd < 1.0 && self.food < 1.0 {
            return None;
        }
        let (mut present, mut edible) = (0_usize, 0_usize);
        let near = index.centred_in(player.surroundings(rules)).expect("fish are within limits");
        near.for_each(|fish| {
            present += 1;
            edible += usize::from(player.outsizes(rules, fish.radius()));
        });
        if edible as f32 + 1.0 <= self.food {
            return Some(Arrival::Food);
        }
        (self.crowd >= 1.0 && (present as f32) < self.usual + self.crowd)
            .then_some(Arrival::AnyFish)
    }
}
