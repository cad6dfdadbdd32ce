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

/// The value that the plugin last gave a setting. Any other but the default is the game's own, and stays.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fitted<T>(Option<T>);

impl<T: Copy + PartialEq> Fitted<T> {
    /// Makes `setting` what is `wanted` and returns true, unless the game has set it.
    pub(crate) fn fit(&mut self, setting: &mut T, usual: T, wanted: T) -> bool {
        self.0 = [Some(usual), self.0].contains(&Some(*setting)).then_some(wanted);
        *setting = self.0.unwrap_or(*setting);
        self.0.is_some()
    }
}

/// The number of steps in a tick, and their length. A step is at most a second.
pub(crate) fn steps_in(tick: Duration, shortest: f32) -> (u32, f32) {
    let steps = tick.as_secs_f32().ceil();
    (steps as u32, (tick.as_secs_f32() / steps).clamp(shortest, 1.0))
}
