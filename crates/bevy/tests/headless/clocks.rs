//! Real time and every event, at any fixed rate and any frame rate.

use crate::*;
use bevy_time::{Fixed, Time};
use clawfin::physics::Settings;
use std::time::Duration;

/// Its first frame, which takes no time, is over.
fn timed(rate: f64, frames_a_second: u32) -> App {
    let mut app = App::new();
    let frame = Duration::from_secs(1) / frames_a_second + Duration::from_nanos(1);
    app.add_plugins((TimePlugin, ClawfinPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(rate))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    app.update();
    weightless(app)
}

#[derive(Resource)]
struct Heard<M>(Vec<M>);

fn listen<M: Message + Clone>(app: &mut App) {
    let hear =
        |mut new: MessageReader<M>, mut all: ResMut<Heard<M>>| all.0.extend(new.read().cloned());
    app.insert_resource(Heard::<M>(Vec::new())).add_systems(Update, hear);
}

#[test]
fn speeds_forces_and_ticks_keep_to_any_fixed_clock() {
    for rate in [0.5, 10.0, 30.0, 50.0, 60.0, 64.0, 144.0, 1000.0] {
        let mut app = timed(rate, 50);
        app.insert_resource(Ocean(fish::Ocean::new(fish::Settings::new(5)).unwrap()));
        let coasting = app.world_mut().spawn((at(0.0, 9.0), ball([1.0, 0.0]))).id();
        let pushed = app.world_mut().spawn(ball([0.0; 2])).id();
        let id = physics(&mut app).id(pushed).unwrap();
        app.add_systems(FixedUpdate, move |mut physics: ResMut<Physics>| {
            physics.apply_force(id, [2.0, 0.0]).unwrap()
        });
        (0..200).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Ocean>().ticks(), 240, "{rate}");
        assert_near(place(&app, coasting), [4.0, 9.0]);
        // Below 1 Hz a tick is several steps, and a force lasts for one.
        let speed = physics(&mut app).motion(id).unwrap().velocity[0];
        assert!((speed - 8.0 * rate.min(1.0) as f32).abs() < 0.01, "{rate}: {speed}");
    }
}

/// Runs some ticks at this rate, and returns the steps in a second and the substeps that the settings then have.
fn settle(app: &mut App, rate: f64) -> (u32, u32) {
    app.insert_resource(Time::<Fixed>::from_hz(rate));
    (0..3).for_each(|_| app.update());
    let settings = *physics(app).settings();
    (settings.step_seconds.recip().round() as u32, settings.substeps)
}

fn change(app: &mut App, edit: impl FnOnce(&mut Settings)) {
    let mut settings = *physics(app).settings();
    edit(&mut settings);
    physics(app).set_settings(settings).unwrap();
}

#[test]
fn the_step_depends_only_on_the_present_clock() {
    let mut app = timed(30.0, 10);
    settle(&mut app, 30.0);
    let snapshot = physics(&mut app).snapshot();
    for _ in 0..3 {
        for (rate, substeps) in [(60, 4), (30, 8), (60, 4), (10, 24), (144, 4), (50, 5), (64, 4)] {
            assert_eq!(settle(&mut app, rate.into()), (rate, substeps));
            change(&mut app, |settings| settings.gravity[0] += 1.0);
        }
        physics(&mut app).restore(&snapshot);
    }
}

#[test]
fn a_step_or_substeps_of_the_games_own_stay() {
    for (rate, own, speed) in [(60, 240, 0.25), (64, 64, 1.0), (30, 30, 1.0)] {
        let mut app = timed(rate.into(), rate);
        change(&mut app, |settings| settings.step_seconds = 1.0 / own as f32);
        let coasting = app.world_mut().spawn(ball([8.0, 0.0])).id();
        (0..rate).for_each(|_| app.update());
        assert_near(place(&app, coasting), [8.0 * speed, 0.0]);
        assert_eq!(settle(&mut app, 30.0), (own, 4));
        assert_eq!(settle(&mut app, 100.0), (own, 4));
    }

    let mut app = timed(30.0, 10);
    assert_eq!(settle(&mut app, 30.0), (30, 8));
    change(&mut app, |settings| settings.step_seconds = 1.0 / 240.0);
    assert_eq!(settle(&mut app, 30.0), (240, 4));
    change(&mut app, |settings| (settings.step_seconds, settings.substeps) = (1.0 / 60.0, 8));
    for rate in [60, 30, 10, 60] {
        assert_eq!(settle(&mut app, rate.into()), (rate, 8));
    }
}

#[test]
fn at_sixty_hertz_a_world_has_the_bits_of_a_bare_one() {
    let mut app = timed(60.0, 60);
    let mut bare = clawfin::physics::World::new(*physics(&mut app).settings()).unwrap();
    for (x, speed) in [(-2.3, 3.0), (1.7, -1.0)] {
        app.world_mut().spawn((at(x, 0.1 * x), ball([speed, 0.0])));
        bare.spawn(ball([speed, 0.0]).0.moved([x, 0.1 * x])).unwrap();
    }
    for _ in 0..100 {
        app.update();
        bare.step();
    }
    assert_eq!(physics(&mut app).hash(), bare.hash());
}

#[test]
fn update_hears_each_event_once_at_any_frame_rate() {
    for frames_a_second in [10, 30, 60, 144, 1000] {
        let mut app = timed(64.0, frames_a_second);
        let new = || fish::Ocean::new(fish::Settings::new(1000)).unwrap();
        app.insert_resource(Ocean(new()));
        listen::<PhysicsEvent>(&mut app);
        listen::<OceanEvent>(&mut app);
        let gate = Blueprint::wall(Shape::rect([0.0, -9.0], [1.0, 999.0])).sensor();
        let gate = app.world_mut().spawn(RigidBody(gate)).id();
        let spawn = |nth: u8| {
            let start = at(-1.0 - 0.05 * f32::from(nth), 2.0 * f32::from(nth));
            [gate, app.world_mut().spawn((start, ball([8.0, 0.0]))).id()]
        };
        let pairs = sorted((0..200).map(spawn));
        (0..2 * frames_a_second).for_each(|_| app.update());

        let heard = app.world().resource::<Heard<PhysicsEvent>>().0.iter();
        let (began, ended): (Vec<&PhysicsEvent>, _) =
            heard.partition(|event| matches!(event, PhysicsEvent::Began { .. }));
        for events in [began, ended] {
            assert_eq!(sorted(events.into_iter().map(PhysicsEvent::entities)), pairs);
        }
        let (mut bare, mut events) = (new(), Vec::new());
        for _ in 0..120 {
            bare.step();
            events.extend(bare.events().iter().cloned().map(OceanEvent));
        }
        assert!(!events.is_empty() && app.world().resource::<Heard<OceanEvent>>().0 == events);
    }
}

#[test]
fn a_despawned_entity_is_named_when_its_contact_ends() {
    let mut app = weightless(app());
    let zone = app.world_mut().spawn(RigidBody(Blueprint::disc([0.0; 2], 5.0).sensor())).id();
    let guest = app.world_mut().spawn(ball([0.0; 2])).id();
    assert_eq!(run::<PhysicsEvent>(&mut app, 3).len(), 1);
    app.world_mut().despawn(guest);
    let events = run::<PhysicsEvent>(&mut app, 3);
    assert!(
        matches!(events[..], [PhysicsEvent::Ended { entities, .. }] if entities == [zone, guest])
    );
}
