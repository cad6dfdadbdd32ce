//! A person in an ocean.

use crate::{Fish, Rules};
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;
use std::fmt;

/// Names a player for as long as they stay, whichever fish is theirs. It counts up from 1, and is never
/// reused unless a snapshot is restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub u64);

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Someone who has joined, and has not left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Who they are.
    pub id: PlayerId,
    /// Whether their fish is in the ocean.
    pub alive: bool,
    /// Their fish as it is now, or as it was when it died.
    pub fish: Fish,
    /// The area that they have eaten since they joined or last respawned.
    pub score: f64,
    /// The way that they steer, with their share of full speed for a length.
    pub input: [f32; 2],
    /// The ticks that are left of their [grace](Rules::grace_ticks).
    pub grace: u32,
    /// Their grace ended next to a smaller player, and they eat no player until they have been clear of all such.
    pub(crate) keeps_truce: bool,
}

impl Player {
    /// The number of reference radii that they have gained, as difficulty counts it.
    pub(crate) fn level(&self, rules: &Rules) -> f32 {
        math::clamp(
            self.fish.radius / rules.reference_radius - 1.0,
            0.0,
            rules.difficulty.top_level,
        )
    }

    /// The share of their speed that this player adds to the fish that chase in its surroundings.
    pub(crate) fn aggression(&self, rules: &Rules) -> f32 {
        self.level(rules) * rules.difficulty.chase_per_level
    }

    /// How much of the [head start](crate::HeadStart) they have, from 0 to 1.
    pub(crate) fn help(&self, rules: &Rules) -> f32 {
        let (radius, end) = (self.fish.radius, rules.head_start.until_radius);
        match () {
            () if !rules.head_start.enabled || radius >= end => 0.0,
            () if radius <= rules.reference_radius => 1.0,
            () => (end - radius) / (end - rules.reference_radius),
        }
    }

    /// `helped` with their whole head start, `usual` with none, and in between as it fades.
    pub(crate) fn eased(&self, rules: &Rules, usual: f32, helped: f32) -> f32 {
        usual + (helped - usual) * self.help(rules)
    }

    /// Whether they are large enough to eat a fish of this radius.
    pub(crate) fn outsizes(&self, rules: &Rules, radius: f32) -> bool {
        self.fish.radius > rules.eat_ratio * radius
    }

    /// Whether `other` is a player that they could eat within moments.
    pub(crate) fn looms_over(&self, rules: &Rules, other: &Self) -> bool {
        self.outsizes(rules, other.fish.radius) && self.gap_to(&other.fish) <= rules.safe_margin
    }

    /// The distance between their rim and a fish's.
    pub(crate) fn gap_to(&self, other: &Fish) -> f32 {
        let own = self.fish;
        Vec2::from(own.position).distance(other.position.into()) - own.radius - other.radius
    }

    /// Where their level and their head start count.
    pub(crate) fn surroundings(&self, rules: &Rules) -> Shape {
        Shape::circle(self.fish.position, self.fish.radius + rules.difficulty.range)
    }
}
