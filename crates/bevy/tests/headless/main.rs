//! The plugin in an `App` with no window.

mod clocks;
mod contacts;
mod crowds;
mod disabled;
mod interpolation;
mod monkey;
mod peers;
mod pins;
mod poses;
mod queries;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use clawfin::ai::Greedy;
use clawfin::fish;
use clawfin::physics::{Blueprint, Event, Joint};
use clawfin::spatial::{Backend, Item, Polygon, Ray, Rect, Shape};
use clawfin_bevy::*;

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(ClawfinPlugin::new(Update));
    app
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 7.0)
}

fn turned(x: f32, y: f32, angle: f32) -> Transform {
    at(x, y).with_rotation(Quat::from_rotation_z(angle))
}

fn place(app: &App, entity: Entity) -> [f32; 3] {
    app.world().get::<Transform>(entity).unwrap().translation.into()
}

fn physics(app: &mut App) -> Mut<'_, Physics> {
    app.world_mut().resource_mut()
}

fn weightless(mut app: App) -> App {
    let mut settings = *physics(&mut app).settings();
    settings.gravity = [0.0; 2];
    physics(&mut app).set_settings(settings).unwrap();
    app
}

fn ball(velocity: [f32; 2]) -> RigidBody {
    RigidBody(Blueprint::disc([0.0; 2], 0.5).velocity(velocity))
}

/// Runs so many frames, and returns the messages that they sent.
fn run<M: Message>(app: &mut App, frames: u32) -> Vec<M> {
    let frame = |_| {
        app.update();
        app.world_mut().resource_mut::<Messages<M>>().drain().collect::<Vec<_>>()
    };
    (0..frames).flat_map(frame).collect()
}

#[track_caller]
fn assert_near(found: [f32; 3], [x, y]: [f32; 2]) {
    assert!((found[0] - x).hypot(found[1] - y) < 0.05, "{found:?} is not at {x}, {y}");
}

fn item(app: &App, entity: Entity) -> Item<'_> {
    let spatial = app.world().resource::<Spatial>();
    spatial.get(spatial.key(entity).unwrap()).unwrap()
}

fn everyone(spatial: &Spatial) -> Vec<Entity> {
    sorted(spatial.touching(Shape::circle([0.0; 2], f32::INFINITY)).unwrap().entities(spatial))
}

fn sorted<T: Ord>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort();
    all
}

#[test]
fn every_query_finds_entities_on_every_backend() -> Result {
    for &backend in Backend::ALL {
        let mut app = app();
        let world = app.insert_resource(Spatial::new(backend)).world_mut();
        let a = world.spawn((at(0.0, 0.0), Collider::circle(2.0))).id();
        let b = world.spawn((at(3.0, 4.0), Collider::circle(3.0).layers(2))).id();
        let wall =
            world.spawn((at(50.0, 0.0), Collider::new(Shape::rect([-1.0; 2], [1.0; 2])))).id();
        let parent = world.spawn(at(0.0, -30.0).with_scale([2.0; 3].into())).id();
        let child = world.spawn((at(0.0, 5.0), Collider::circle(0.5), ChildOf(parent))).id();
        app.update();

        let spatial = app.world().resource::<Spatial>();
        assert_eq!(spatial.backend_name(), backend.name());
        assert_eq!(spatial.pairs().layers(2, 1).entities(spatial), [[b, a]]);
        assert_eq!(spatial.centred_in(Shape::point([0.0, -20.0]))?.entities(spatial), [child]);
        let nearest = spatial.nearest([40.0, 0.0], 99.0)?.first().unwrap();
        assert_eq!((nearest.entity(spatial), nearest.distance), (wall, 9.0));
        let hits = spatial.cast(Ray::new([-9.0, 0.0], [1.0, 0.0]))?.all();
        assert_eq!(hits.iter().map(|hit| hit.entity(spatial)).collect::<Vec<_>>(), [a, wall]);

        let (largest, mut choices) = (Greedy::new([1.0])?, Vec::new());
        spatial.neighbours(30.0)?.map_with_keys(&mut choices, |_, near| {
            largest
                .choose(near.map(|other| (other.key(), [other.radius()])))
                .map(|best| best.entity(spatial))
        });
        let found =
            sorted(choices.into_iter().map(|(key, choice)| (spatial.entity(key).unwrap(), choice)));
        assert_eq!(found, sorted([(a, Some(b)), (b, Some(a)), (wall, None), (child, Some(b))]));
    }
    Ok(())
}

#[test]
fn no_system_ever_finds_a_despawned_entity() {
    #[derive(Resource, Default)]
    struct Checks(u32);

    fn churn(mut commands: Commands, all: Query<Entity, (With<Collider>, Without<ChildOf>)>) {
        for (nth, entity) in all.iter().enumerate() {
            match nth % 7 {
                0 | 1 => commands.entity(entity).despawn(),
                2 => _ = commands.entity(entity).remove::<Collider>(),
                _ => {}
            }
        }
        for nth in 0..400_u16 {
            commands.spawn((
                at(nth.into(), 0.0),
                Collider::circle(1.0),
                children![Collider::circle(1.0)],
            ));
        }
    }
    fn check(spatial: Res<Spatial>, living: Query<&Collider>, mut checks: ResMut<Checks>) {
        let found = everyone(&spatial)
            .into_iter()
            .chain(spatial.pairs().entities(&spatial).into_flattened());
        found.for_each(|entity| {
            assert!(living.contains(entity));
            checks.0 += 1;
        });
    }

    let mut app = app();
    app.init_resource::<Checks>().add_systems(PreUpdate, (churn, check).chain());
    app.add_systems(Update, (churn, check).chain().after(ClawfinSystems::Index));
    (0..10).for_each(|_| app.update());
    assert!(app.world().resource::<Checks>().0 > 10_000);
}

#[test]
fn a_bad_entity_is_reported_and_the_rest_go_on() {
    let mut app = app();
    app.update();
    let world = app.world_mut();
    let good = world.spawn((Collider::circle(1.0).layers(4), Crowd::default())).id();
    let lost = world.spawn((at(f32::NAN, 0.0), Collider::circle(1.0))).id();
    let light = world.spawn((at(9.0, 0.0), Collider::circle(1.0), Crowd::new(0.0))).id();
    let massless = world.spawn(RigidBody(Blueprint::disc([0.0; 2], 1.0).mass(0.0))).id();
    app.update();

    let spatial = app.world().resource::<Spatial>();
    assert_eq!(everyone(spatial), sorted([good, light]));
    assert_eq!(spatial.get(spatial.key(good).unwrap()).unwrap().layers(), 4);
    let refused: Vec<_> = app.world_mut().resource_mut::<Messages<Refused>>().drain().collect();
    assert_eq!(refused.len(), 3);
    for (one, (entity, cause)) in
        refused.iter().zip([(massless, "mass"), (light, "weight"), (lost, "NaN")])
    {
        assert!(one.entity == entity && one.reason.contains(cause), "{one:?}");
    }
}

#[test]
fn a_crowd_parts_and_stops_at_a_wall() {
    let mut app = app();
    let world = app.world_mut();
    world.spawn((CrowdWall, at(10.0, 0.0), Collider::new(Shape::segment([0.0, -9.0], [0.0, 9.0]))));
    let post = world.spawn((at(0.0, 0.0), Collider::circle(1.0), Crowd::new(f32::INFINITY))).id();
    let walker = world.spawn((at(1.0, 0.0), Collider::circle(1.0), Crowd::default())).id();
    app.update();
    assert_eq!([place(&app, post), place(&app, walker)], [[0.0, 0.0, 7.0], [2.0, 0.0, 7.0]]);

    app.world_mut().entity_mut(walker).insert(at(500.0, 0.0));
    app.update();
    let [x, ..] = place(&app, walker);
    assert!((x - 9.0).abs() < 0.01, "{x}");
    assert_eq!(item(&app, walker).centre(), [x, 0.0]);

    app.world_mut().entity_mut(walker).insert((at(500.0, 0.0), Crowd::default()));
    app.update();
    assert_eq!(place(&app, walker)[0], 500.0);
}

#[test]
fn a_body_moves_its_entity_and_goes_with_it() {
    let mut app = app();
    let floor = Blueprint::wall(Shape::segment([-50.0, 0.0], [50.0, 0.0]));
    let floor = app.world_mut().spawn((at(0.0, -2.0), RigidBody(floor))).id();
    let ball = RigidBody(Blueprint::disc([0.0; 2], 0.5).velocity([1.0, 0.0]));
    let ball = app.world_mut().spawn((at(3.0, 0.0), ball)).id();
    let mut met = Vec::new();
    for _ in 0..90 {
        app.update();
        let physics = app.world().resource::<Physics>();
        let began = physics.events().iter().filter(|event| matches!(event, Event::Began { .. }));
        met.extend(began.filter_map(|event| physics.entities(event.ids())));
    }
    let [x, y, z] = place(&app, ball);
    assert!(x > 4.0 && (y + 1.5).abs() < 0.01 && z == 7.0, "{x} {y} {z}");
    assert!(app.world().get::<Transform>(ball).unwrap().rotation.z < -0.1);
    assert_eq!(met, [[floor, ball]]);

    app.world_mut().despawn(ball);
    let physics = app.world().resource::<Physics>();
    assert!(physics.bodies().is_empty() && physics.id(ball).is_none());
    assert!(physics.touching_pairs().all(|ids| physics.entities(ids).is_none()));
}

#[test]
fn after_a_rollback_no_two_entities_share_a_body() {
    let mut app = app();
    let ball =
        |app: &mut App| app.world_mut().spawn(RigidBody(Blueprint::disc([0.0; 2], 0.5))).id();
    let (kept, gone) = (ball(&mut app), ball(&mut app));
    let snapshot = app.world().resource::<Physics>().snapshot();
    let late = ball(&mut app);
    app.world_mut().despawn(gone);
    app.world_mut().resource_mut::<Physics>().restore(&snapshot);
    let new = ball(&mut app);
    app.world_mut().despawn(late);
    let physics = app.world().resource::<Physics>();
    let owners: Vec<_> = physics.bodies().ids().iter().map(|&id| physics.entity(id)).collect();
    assert_eq!(owners, [Some(kept), Some(new)]);
}

#[test]
fn by_default_it_follows_the_fixed_clock_to_the_hash_of_a_bare_ocean() {
    let new = || fish::Ocean::new(fish::Settings::new(300)).unwrap();
    let (mut app, mut bare) = (App::new(), new());
    app.add_plugins((TimePlugin, ClawfinPlugin::default())).insert_resource(Ocean(new()));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(3));
    // The first frame takes no time.
    (0..=10).for_each(|_| app.update());
    // That is 30 ticks at 64 Hz.
    (0..28).for_each(|_| bare.step());
    assert_eq!(app.world().resource::<Ocean>().hash(), bare.hash());
}
