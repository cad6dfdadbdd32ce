use crate::{Crowd, Ocean, Physics, Refused, Spatial, crowd, ocean, physics, spatial};
use bevy_app::{App, FixedPostUpdate, Plugin, PostStartup};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

/// Runs the [`ClawfinSystems`], in `FixedPostUpdate` unless you pick another schedule.
///
/// Each run is one step of [`Physics`] and of an [`Ocean`], which is a sixtieth of a second. For real time,
/// insert `Time::<Fixed>::from_hz(60.0)`.
#[derive(Clone, Debug)]
pub struct ClawfinPlugin {
    schedule: InternedScheduleLabel,
}

/// The plugin's work, in the order that it runs.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClawfinSystems {
    /// Steps the [`Ocean`] if there is one, and the [`Physics`], whose bodies then move their entities.
    Step,
    /// Pushes the [`Crowd`] apart. Move it before this.
    PushApart,
    /// Brings [`Spatial`] up to date. It also runs once in `PostStartup`.
    Index,
}

impl ClawfinPlugin {
    /// Runs in this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for ClawfinPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for ClawfinPlugin {
    fn build(&self, app: &mut App) {
        use ClawfinSystems::{Index, PushApart, Step};
        app.init_resource::<Spatial>().init_resource::<Physics>().add_message::<Refused>();
        app.configure_sets(self.schedule, (Step, PushApart, Index).chain()).add_systems(
            self.schedule,
            (
                (ocean::step.run_if(resource_exists::<Ocean>), physics::step).in_set(Step),
                crowd::push_apart.run_if(any_with_component::<Crowd>).in_set(PushApart),
                spatial::rebuild.in_set(Index),
            ),
        );
        app.add_systems(PostStartup, spatial::rebuild.in_set(Index));
    }
}
