//! Drawing between ticks.

use crate::*;
use bevy_time::{Fixed, Time};
use std::time::Duration;

fn drawn(app: &App, entity: Entity) -> Transform {
    app.world().get::<GlobalTransform>(entity).unwrap().compute_transform()
}

#[test]
fn a_body_and_its_child_are_drawn_evenly_a_tick_behind_and_no_hash_changes() {
    let hashes = [true, false].map(|is_interpolated| {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, ClawfinPlugin::default()))
            .insert_resource(Time::<Fixed>::from_hz(10.0))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(30)));
        let mut app = weightless(app);
        let world = app.world_mut();
        let body = RigidBody(Blueprint::disc([0.0; 2], 0.5).velocity([10.0, 0.0]).spin(4.0));
        let body = world.spawn((at(0.0, 0.0), body, Collider::circle(0.5))).id();
        let child = world.spawn((at(2.0, 0.0), ChildOf(body), Collider::circle(0.5))).id();
        if is_interpolated {
            world.entity_mut(body).insert(Interpolated::default());
        }
        let frame = |nth: u8| {
            app.update();
            let (now, ticks) = (0.03 * f32::from(nth), f32::from(nth / 10 * 3 + nth % 10 * 3 / 10));
            assert_near(place(&app, body), [ticks, 0.0]);
            if nth >= 7 {
                let shown = if is_interpolated { now - 0.1 } else { 0.1 * ticks };
                let (centre, arm) = (Vec2::X * 10.0 * shown, 2.0 * Vec2::from_angle(4.0 * shown));
                assert_near(drawn(&app, body).translation.into(), centre.into());
                assert_near(drawn(&app, child).translation.into(), (centre + arm).into());
            }
            rollback::hash(app.world())
        };
        (0..60).map(frame).collect::<Vec<_>>()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_jump_or_a_change_between_ticks_shows_at_once() {
    #[derive(bevy_ecs::schedule::ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Tick;

    let mut app = App::new();
    app.add_plugins((TransformPlugin, ClawfinPlugin::new(Tick))).insert_resource(Blend(0.25));
    let parent = app.world_mut().spawn((at(100.0, 0.0), Interpolated::default())).id();
    let entity =
        app.world_mut().spawn((at(0.0, 0.0), Interpolated::default(), ChildOf(parent))).id();
    let mut shown = |ticks: bool, change: &dyn Fn(&mut EntityWorldMut)| {
        change(&mut app.world_mut().entity_mut(entity));
        (0..u8::from(ticks)).for_each(|_| app.world_mut().run_schedule(Tick));
        app.update();
        drawn(&app, entity).translation.x - 100.0
    };
    let walk =
        |entity: &mut EntityWorldMut| entity.get_mut::<Transform>().unwrap().translation.x += 4.0;
    assert_eq!(shown(true, &|_| {}), 0.0);
    assert_eq!(shown(true, &walk), 1.0);
    assert_eq!(
        shown(false, &|entity| entity.get_mut::<Transform>().unwrap().translation.z = 1.0),
        1.0
    );
    assert_eq!(shown(true, &|_| {}), 4.0);
    assert_eq!(shown(false, &walk), 8.0);
    assert_eq!(shown(true, &|entity| _ = entity.insert(at(50.0, 0.0))), 50.0);
    assert_eq!(shown(true, &walk), 51.0);
    assert_eq!(shown(false, &|entity| _ = entity.remove::<Interpolated>()), 54.0);
}
