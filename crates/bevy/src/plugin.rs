use crate::clock::OnFixedClock;
use crate::{Crowd, Physics, PhysicsEvent, Refused, Spatial};
#[cfg(feature = "fish")]
use crate::{Ocean, OceanEvent, ocean};
use crate::{crowd, indexing, physics, spatial};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

/// Runs the [`ClawfinSystems`], in `FixedPostUpdate` unless you pick another schedule.
///
/// In one of Bevy's fixed schedules, [`Physics`] and an `Ocean` keep to `Time<Fixed>` at any rate. In any other,
/// each run is one step of each. `Physics` with a `step_seconds` of your own always takes one such step a run.
#[derive(Clone, Debug)]
pub struct ClawfinPlugin {
    schedule: InternedScheduleLabel,
}

/// The plugin's work, in the order that it runs.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClawfinSystems {
    /// Steps the `Ocean` if there is one, and the [`Physics`], whose bodies then move their entities.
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
        app.add_message::<PhysicsEvent>();
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        if fixed.contains(&self.schedule) {
            app.insert_resource(OnFixedClock);
        }
        app.add_observer(physics::replace_transform)
            .add_observer(physics::disable)
            .add_observer(physics::enable)
            .add_observer(spatial::disable)
            .add_observer(crowd::enable);
        #[cfg(feature = "fish")]
        app.add_message::<OceanEvent>()
            .add_systems(self.schedule, ocean::step.run_if(resource_exists::<Ocean>).in_set(Step));
        app.configure_sets(self.schedule, (Step, PushApart, Index).chain()).add_systems(
            self.schedule,
            (
                (physics::follow_transforms, physics::step, physics::move_entities)
                    .chain()
                    .in_set(Step),
                (crowd::refuse_bare_walls, crowd::push_apart.run_if(any_with_component::<Crowd>))
                    .chain()
                    .in_set(PushApart),
                indexing::rebuild.in_set(Index),
            ),
        );
        app.add_systems(PostStartup, indexing::rebuild.in_set(Index));
    }
}
