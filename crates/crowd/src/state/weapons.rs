//! Projectiles and blasts. What they do to health is up to the game.

use super::agent::setters;
use crate::Error;
use crate::limits::{HUGE, MAX_RADIUS};
use crate::map::TileMap;
use clawfin_core::{check, check_vector};
use clawfin_table::{columns, plain};

columns! {
    /// A circle that flies straight, until it meets an enemy of its team or a wall. It is swept, so no speed makes it miss.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Projectile {
        /// Its centre.
        pub position: [f32; 2],
        /// In units a second.
        pub velocity: [f32; 2],
        /// Its radius: 0.
        pub radius: f32,
        /// The seconds that it has left: 10. It may be infinite.
        pub lifetime: f32,
        /// How many more agents it passes through before one stops it: 0.
        pub piercing: u32,
        /// It hits the enemies of this team: 0.
        pub team: u8,
        /// The id of an agent that it never hits: 0, which is none.
        pub owner: u64,
        /// The speed that a hit gives an agent of weight 1, along its flight: 0.
        pub knock_back: f32,
        /// A number of yours, such as its damage, which comes back in its events: 0.
        pub tag: u64,
        /// Its centre before the last tick, to draw from. The crowd sets this.
        pub previous: [f32; 2],
        /// Until it has flown, it also hits the agents that it starts in.
        pub(crate) has_flown: bool,
    }
}

impl Default for Projectile {
    fn default() -> Self {
        Self::new([0.0; 2], [0.0; 2])
    }
}

impl Projectile {
    /// One that starts here, with this velocity.
    pub fn new(position: impl Into<[f32; 2]>, velocity: impl Into<[f32; 2]>) -> Self {
        let (position, velocity) = (position.into(), velocity.into());
        Self {
            position,
            velocity,
            radius: 0.0,
            lifetime: 10.0,
            piercing: 0,
            team: 0,
            owner: 0,
            knock_back: 0.0,
            tag: 0,
            previous: position,
            has_flown: false,
        }
    }

    pub(super) fn check(&self, map: &TileMap) -> Result<(), Error> {
        check_vector("position", self.position, HUGE)?;
        check_vector("velocity", self.velocity, HUGE)?;
        check("radius", self.radius, 0.0..=MAX_RADIUS * map.tile_size())?;
        check("lifetime", self.lifetime, 0.0..=f32::INFINITY)?;
        check("team", self.team, 0..=31)?;
        check("knock_back", self.knock_back, -HUGE..=HUGE)?;
        Ok(())
    }
}

setters!(Projectile: radius: f32, lifetime: f32, piercing: u32, team: u8, owner: u64, knock_back: f32, tag: u64);

plain! {
    /// Reaches each agent that touches its circle, unless a wall is between their centres.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Blast {
        /// Its centre.
        pub centre: [f32; 2],
        /// Its radius.
        pub radius: f32,
        /// The speed away from it that it gives an agent of weight 1 at its centre: 0. That falls to nothing at its rim.
        /// A negative one pulls.
        pub knock_back: f32,
        /// The teams that it reaches, one a bit: all.
        pub teams: u32,
        /// A number of yours, which comes back in its events: 0.
        pub tag: u64,
    }
}

impl Blast {
    /// One that only raises events.
    pub fn new(centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { centre: centre.into(), radius, knock_back: 0.0, teams: u32::MAX, tag: 0 }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_vector("centre", self.centre, HUGE)?;
        check("radius", self.radius, 0.0..=HUGE)?;
        check("knock_back", self.knock_back, -HUGE..=HUGE)?;
        Ok(())
    }
}

setters!(Blast: knock_back: f32, teams: u32, tag: u64);
