//! The numbers of the game.

use crate::Error;
use clawfin_internal::value::{check, refuse};
use clawfin_spatial::MAX_COORDINATE;

/// How fish behave. Lengths are in world units, and speeds in units a tick.
///
/// Start from [`Rules::classic`], whose values each field gives, and change what you like.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rules {
    /// A fish's speed is `max(min_speed, top_speed / (drag × radius + 1))`. 10.
    pub top_speed: f32,
    /// How much its radius slows a fish. 0.3.
    pub drag: f32,
    /// The speed of the largest fish. 1.
    pub min_speed: f32,
    /// A fish flees threats nearer than this. 120.
    pub flee_range: f32,
    /// A threat's radius is above this times the fish's. 1.05.
    pub threat_ratio: f32,
    /// A fish chases prey no farther than this. 200.
    pub sight: f32,
    /// Prey's radius is below this times the fish's. 0.95.
    pub prey_ratio: f32,
    /// The distance at which prey has half its appeal. 50.
    pub distance_falloff: f32,
    /// The share of its speed at which a fish wanders. 0.3.
    pub wander_share: f32,
    /// A fish eats one that it overlaps if its radius is above this times the other's. 1.1.
    pub eat_ratio: f32,
    /// The share of its prey's area that a fish gains. 0.15.
    pub growth: f32,
    /// Newcomers are sized against the first player's radius, or this before there is one. 10.
    pub reference_radius: f32,
    /// No newcomer is smaller than this. 3.
    pub min_newcomer_radius: f32,
    /// The sizes of newcomers: 50% from 0.2 to 0.6, 30% from 0.8 to 1.2, 20% from 1.3 to 2.3.
    pub newcomers: Vec<SizeBand>,
}

/// One kind of newcomer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SizeBand {
    /// How common it is, against the other bands.
    pub share: f32,
    /// Its least radius, as a multiple of the reference radius.
    pub from: f32,
    /// Its greatest. Radii are uniform between the two.
    pub to: f32,
}

impl SizeBand {
    /// A `share` of newcomers, with radii `from` and `to` times the reference radius.
    pub const fn new(share: f32, from: f32, to: f32) -> Self {
        Self { share, from, to }
    }
}

impl Rules {
    /// The classic game.
    pub fn classic() -> Self {
        Self {
            top_speed: 10.0,
            drag: 0.3,
            min_speed: 1.0,
            flee_range: 120.0,
            threat_ratio: 1.05,
            sight: 200.0,
            prey_ratio: 0.95,
            distance_falloff: 50.0,
            wander_share: 0.3,
            eat_ratio: 1.1,
            growth: 0.15,
            reference_radius: 10.0,
            min_newcomer_radius: 3.0,
            newcomers: vec![
                SizeBand::new(0.5, 0.2, 0.6),
                SizeBand::new(0.3, 0.8, 1.2),
                SizeBand::new(0.2, 1.3, 2.3),
            ],
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let (length, divisor, factor) = (0.0..=MAX_COORDINATE, 1e-3..=MAX_COORDINATE, 0.0..=1e6);
        check("top_speed", self.top_speed, length.clone())?;
        check("drag", self.drag, factor.clone())?;
        check("min_speed", self.min_speed, length.clone())?;
        check("flee_range", self.flee_range, divisor.clone())?;
        check("threat_ratio", self.threat_ratio, factor.clone())?;
        check("sight", self.sight, length.clone())?;
        check("prey_ratio", self.prey_ratio, 0.0..=1.0)?;
        check("distance_falloff", self.distance_falloff, divisor)?;
        check("wander_share", self.wander_share, 0.0..=1.0)?;
        check("eat_ratio", self.eat_ratio, 1.0..=1e6)?;
        check("growth", self.growth, factor.clone())?;
        check("reference_radius", self.reference_radius, length.clone())?;
        check("min_newcomer_radius", self.min_newcomer_radius, length)?;
        for band in &self.newcomers {
            check("newcomers.share", band.share, factor.clone())?;
            check("newcomers.from", band.from, factor.clone())?;
            check("newcomers.to", band.to, band.from..=*factor.end())?;
        }
        if !self.newcomers.iter().any(|band| band.share > 0.0) {
            return Err(refuse(
                "newcomers",
                &self.newcomers,
                "a list with at least one share above 0",
            )
            .into());
        }
        Ok(())
    }
}
