//! How much time one run of the plugin stands for.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time};
use std::time::Duration;

/// It is there if the plugin runs in one of Bevy's fixed schedules.
#[derive(Resource)]
pub(crate) struct OnFixedClock;

#[derive(SystemParam)]
pub(crate) struct Clock<'w> {
    on_fixed_clock: Option<Res<'w, OnFixedClock>>,
    time: Option<Res<'w, Time<Fixed>>>,
}

impl Clock<'_> {
    /// The length of this tick, or `None` if the game itself decides when to step.
    pub(crate) fn tick(&self) -> Option<Duration> {
        let time = self.on_fixed_clock.as_ref().and(self.time.as_ref())?;
        // A game may run the schedule by hand, while the clock stands still.
        Some(if time.delta().is_zero() { time.timestep() } else { time.delta() })
    }
}
