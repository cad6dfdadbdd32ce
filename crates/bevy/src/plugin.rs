use crate::clock::OnFixedClock;
use crate::crowd::{self, CrowdEvent};
#[cfg(feature = "fish")]
use crate::ocean::{self, Ocean, OceanEvent, Pace};
use crate::{Blend, Contacts, Crowd, Physics, PhysicsEvent, Refused, Spatial};
use crate::{indexing, interpolation, physics, push_apart, spatial};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::TransformSystems;
use bevy_transform::systems::sync_simple_transforms;

/// Runs the [`ClawfinSystems`], in `FixedPostUpdate` unless you pick another schedule.
///
/// In one of Bevy's fixed schedules, [`Physics`], the [crowd](crowd::Crowd) and an `Ocean` keep to `Time<Fixed>` at any
/// rate. In any other, each run is one step of each. With a `step_seconds` of your own, each run is one such step.
///
/// To keep to the clock, it sets each `step_seconds` to the length of the tick, and the physics `substeps` to make
/// about 240 a second, with 4 to 64 in a step. The ocean always takes 60 steps a second, so a tick may hold none or
/// several. A value that you have changed from its default stays: a `step_seconds` of 1/240 on a 60 Hz clock is slow
/// motion, until you set it back to 1/60.
#[derive(Clone, Debug)]
pub struct ClawfinPlugin {
    schedule: InternedScheduleLabel,
}

/// The plugin's work, in the order that it runs.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClawfinSystems {
    /// Steps the `Ocean` if there is one, the [crowd](crowd::Crowd) and the [`Physics`], whose agents and bodies then move
    /// their entities.
    Step,
    /// Pushes the [`Crowd`] entities apart. Move them before this.
    PushApart,
    /// Brings [`Spatial`] up to date. It also runs once in `PostStartup`.
    Index,
    /// Notes where each [`Interpolated`](crate::Interpolated) entity has ended the tick. After a fixed schedule, it runs in
    /// `FixedLast`.
    Interpolate,
}

impl ClawfinPlugin {
    /// Runs in this schedule.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }

    fn is_fixed(&self) -> bool {
        let fixed = [
            FixedFirst.intern(),
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        fixed.contains(&self.schedule)
    }

    fn add_step(&self, app: &mut App) {
        app.init_resource::<Physics>().init_resource::<crowd::Crowd>();
        app.add_message::<PhysicsEvent>().add_message::<CrowdEvent>();
        app.add_observer(physics::replace_transform).add_observer(physics::disable);
        app.add_observer(physics::enable);
        let follow =
            (crowd::follow_map, crowd::follow_agents, crowd::follow_fields, crowd::give_orders);
        let step = (
            physics::follow_transforms,
            follow.chain(),
            crowd::step,
            crowd::move_entities,
            physics::step,
            physics::move_entities,
            physics::list_contacts.run_if(any_with_component::<Contacts>),
        );
        app.add_systems(self.schedule, step.chain().in_set(ClawfinSystems::Step));
        #[cfg(feature = "fish")]
        app.init_resource::<Pace>().add_message::<OceanEvent>().add_systems(
            self.schedule,
            ocean::step.run_if(resource_exists::<Ocean>).in_set(ClawfinSystems::Step),
        );
    }

    fn add_push_apart(&self, app: &mut App) {
        app.init_resource::<push_apart::Pass>().add_observer(push_apart::enable);
        let run = push_apart::run.run_if(any_with_component::<Crowd>);
        let systems = (push_apart::refuse_bare_walls, run).chain();
        app.add_systems(self.schedule, systems.in_set(ClawfinSystems::PushApart));
    }

    fn add_index(&self, app: &mut App) {
        app.init_resource::<Spatial>().add_observer(spatial::disable);
        for schedule in [self.schedule, PostStartup.intern()] {
            app.add_systems(schedule, indexing::rebuild.in_set(ClawfinSystems::Index));
        }
    }

    fn add_interpolation(&self, app: &mut App) {
        app.init_resource::<Blend>().add_observer(interpolation::jump);
        let last = if self.is_fixed() { FixedLast.intern() } else { self.schedule };
        app.add_systems(last, interpolation::record.in_set(ClawfinSystems::Interpolate));
        // Within the set, so that all that waits for a `GlobalTransform` gets the blended one.
        let draw = interpolation::draw.in_set(TransformSystems::Propagate);
        app.add_systems(PostUpdate, draw.after(sync_simple_transforms));
        if self.is_fixed() {
            let follow =
                interpolation::follow_clock.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
            app.add_systems(RunFixedMainLoop, follow);
        }
    }
}

impl Default for ClawfinPlugin {
    fn default() -> Self {
        Self::new(FixedPostUpdate)
    }
}

impl Plugin for ClawfinPlugin {
    fn build(&self, app: &mut App) {
        use ClawfinSystems::{Index, Interpolate, PushApart, Step};
        app.add_message::<Refused>();
        app.configure_sets(self.schedule, (Step, PushApart, Index, Interpolate).chain());
        if self.is_fixed() {
            app.insert_resource(OnFixedClock);
        }
        self.add_step(app);
        self.add_push_apart(app);
        self.add_index(app);
        self.add_interpolation(app);
    }
}
