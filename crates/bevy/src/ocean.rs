use crate::clock::Clock;
use bevy_ecs::prelude::*;
use clawfin::{FixedStep, fish};
use std::ops::{Deref, DerefMut};
use std::time::Duration;

/// Insert this, and the plugin steps it. Its fish are columns and not entities: draw them from `fish()`.
#[derive(Resource, Debug)]
pub struct Ocean(pub fish::Ocean);

impl Deref for Ocean {
    type Target = fish::Ocean;

    fn deref(&self) -> &fish::Ocean {
        &self.0
    }
}

impl DerefMut for Ocean {
    fn deref_mut(&mut self) -> &mut fish::Ocean {
        &mut self.0
    }
}

/// Sent for each event of each tick of the [`Ocean`].
#[derive(Message, Clone, Debug, PartialEq)]
pub struct OceanEvent(pub fish::Event);

/// An ocean's tick is always a sixtieth of a second, so a run takes as many as are due.
#[derive(Resource, Clone, Debug)]
pub(crate) struct Pace(pub(crate) FixedStep);

impl Default for Pace {
    fn default() -> Self {
        // Bevy has its own limit on catching up.
        let mut pace = FixedStep::default().max_steps(u32::MAX);
        // From half a tick, a clock of 60 Hz gives one tick each run however its length was rounded.
        pace.advance(Duration::from_secs(1) / 120);
        Self(pace)
    }
}

pub(crate) fn step(
    mut ocean: ResMut<Ocean>,
    clock: Clock,
    mut pace: ResMut<Pace>,
    mut messages: MessageWriter<OceanEvent>,
) {
    for _ in 0..clock.tick().map_or(1, |tick| pace.0.advance(tick)) {
        ocean.step();
        messages.write_batch(ocean.events().iter().cloned().map(OceanEvent));
    }
}
