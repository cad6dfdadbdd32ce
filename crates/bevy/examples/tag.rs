//! A game of tag with no window. Chasers go for the nearest runner that they can see past a wall, and a
//! runner that is touched is out.
//!
//!     cargo run --release -p clawfin-bevy --example tag

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use clawfin_bevy::clawfin::Random;
use clawfin_bevy::clawfin::spatial::{Ray, Shape};
use clawfin_bevy::{ClawfinPlugin, Collider, Crowd, CrowdWall, Spatial, ToEntities, ToEntity};

const SOLID: u32 = 1;
const CHASERS: u32 = 2;
const RUNNERS: u32 = 4;
const WALLS: u32 = 8;

#[derive(Component)]
struct Chaser;

#[derive(Component)]
struct Runner;

fn set_up(mut commands: Commands) {
    let wall = Collider::new(Shape::segment([0.0, -200.0], [0.0, 200.0]));
    commands.spawn((CrowdWall, wall.layers(SOLID | WALLS)));
    for nth in 0..10_000 {
        let mut random = Random::new(1, 0, nth);
        let place =
            Transform::from_xyz(random.between(-300.0, 300.0), random.between(-300.0, 300.0), 0.0);
        let mut one = commands.spawn((place, Crowd::default()));
        match nth % 50 {
            0 => one.insert((Chaser, Collider::circle(1.5).layers(SOLID | CHASERS))),
            _ => one.insert((Runner, Collider::circle(1.0).layers(RUNNERS))),
        };
    }
}

fn chase(
    spatial: Res<Spatial>,
    mut chasers: Query<&mut Transform, With<Chaser>>,
    runners: Query<&Transform, Without<Chaser>>,
) -> Result {
    for mut chaser in &mut chasers {
        let place = chaser.translation.truncate();
        let is_in_sight = |centre| {
            spatial
                .cast(Ray::between(place, centre))
                .is_ok_and(|cast| cast.layers(WALLS).first().is_none())
        };
        let nearest = spatial.nearest(place, 50.0)?.layers(RUNNERS);
        if let Some(runner) = nearest.filter(|runner| is_in_sight(runner.centre())).first() {
            let way = runners.get(runner.entity(&spatial))?.translation - chaser.translation;
            chaser.translation += 0.5 * way.normalize_or_zero();
        }
    }
    Ok(())
}

fn tag(spatial: Res<Spatial>, mut commands: Commands) {
    for [_, runner] in spatial.pairs().layers(CHASERS, RUNNERS).entities(&spatial) {
        // Two chasers may touch one runner.
        commands.entity(runner).try_despawn();
    }
}

fn runners_left(ticks: u32) -> usize {
    let mut app = App::new();
    app.add_plugins((TimePlugin, ClawfinPlugin::default()))
        // With no window to wait for, each frame is one tick.
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (tag, chase).chain());
    (0..ticks).for_each(|_| app.update());
    app.world_mut().query::<&Runner>().iter(app.world()).count()
}

fn main() {
    println!("{} of 9800 runners are left after five seconds", runners_left(300));
}

#[test]
fn chasers_catch_runners() {
    assert!((5_000..9_000).contains(&runners_left(100)));
}
