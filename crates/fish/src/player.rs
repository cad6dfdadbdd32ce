//! A person in an ocean.

use crate::{Fish, Rules};
use clawfin_core::math;
use clawfin_spatial::Shape;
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

    /// Where their level counts.
    pub(crate) fn surroundings(&self, rules: &Rules) -> Shape {
        Shape::circle(self.fish.position, self.fish.radius + rules.difficulty.range)
    }
}
