//! A horde follows a beacon through a door, and shoves crates aside. Those in the searchlight turn white.
//!
//! The beacon goes where the mouse is, G hides the gizmos, and R rolls back to the start.
//!
//!     cd crates/bevy/gizmos && cargo run --release --example window

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use clawfin_bevy::clawfin::crowd::{self, Tile};
use clawfin_bevy::clawfin::physics::Blueprint;
use clawfin_bevy::clawfin::spatial::Polygon;
use clawfin_bevy::crowd::{Agent, Crowd, FlowField, Order, TileMap};
use clawfin_bevy::rollback::{self, Snapshot};
use clawfin_bevy::{ClawfinPlugin, Collider, Interpolated, Physics, PolygonCollider, RigidBody};
use clawfin_bevy::{Spatial, ToEntities};
use clawfin_bevy_gizmos::{ClawfinGizmos, ClawfinGizmosPlugin};

const SIZE: UVec2 = UVec2::new(64, 36);
const HORDE: u32 = 1;
const LIGHT: u32 = 2;
const UNSEEN: Color = Color::srgb(0.75, 0.35, 0.2);

#[derive(Resource)]
struct Start(Snapshot);

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, ClawfinPlugin::default(), ClawfinGizmosPlugin))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.07, 0.1)))
        // Few ticks are enough, as the sprites are interpolated.
        .insert_resource(Time::<Fixed>::from_hz(30.0))
        .add_systems(Startup, (set_up, save).chain())
        .add_systems(FixedUpdate, (turn_light, light_up))
        .add_systems(Update, (move_beacon, toggle_gizmos, roll_back))
        .run()
}

fn set_up(
    mut commands: Commands,
    mut physics: ResMut<Physics>,
    mut crowd: ResMut<Crowd>,
) -> Result {
    let scaling_mode = ScalingMode::AutoMin { min_width: 66.0, min_height: 38.0 };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(view), at(SIZE.as_vec2() / 2.0)));

    let mut map = crowd::TileMap::new(SIZE.x, SIZE.y)?;
    map.fill([24, 0], [25, 35], Tile::WALL)?;
    map.fill([24, 14], [25, 21], Tile::OPEN)?;
    map.fill([44, 24], [49, 27], Tile::WALL)?;

    // It is seen from above, and the crates meet both the horde and the map's walls.
    let mut settings = *physics.settings();
    settings.gravity = [0.0; 2];
    physics.set_settings(settings)?;
    map.sync_walls(&mut physics, Blueprint::wall)?;
    crowd.steps_among_bodies = true;
    for bounds in physics.walls().map(|wall| wall.shape.bounds()) {
        let sprite = Sprite::from_color(Color::srgb(0.13, 0.2, 0.17), bounds.size().into());
        commands.spawn((sprite, at(bounds.centre())));
    }
    for nth in 0..6_u8 {
        let place = Vec2::new(31.0 + 4.0 * f32::from(nth / 3), 14.0 + 4.0 * f32::from(nth % 3));
        commands.spawn((
            RigidBody(Blueprint::rect([-0.5; 2], [0.5; 2]).density(3.0).damping(3.0, 3.0)),
            at(place).with_scale(Vec3::splat(1.5 + 0.3 * f32::from(nth))),
            square(Color::srgb(0.45, 0.35, 0.2), 1.0),
        ));
    }

    let beacon = (FlowField::default(), at([56.0, 12.0]), square(Color::srgb(0.3, 0.9, 0.9), 1.0));
    let beacon = commands.spawn(beacon).id();
    for place in map.scatter(400, 0.4, 1, |[x, _]| x < 22.0)? {
        let body = Collider::default().layers(HORDE);
        commands.spawn((
            Agent::default(),
            Order::Follow(beacon),
            body,
            at(place),
            square(UNSEEN, 0.5),
        ));
    }
    commands.spawn(TileMap(map));

    let beam = PolygonCollider(Polygon::new(&[[0.0, 0.0], [1.0, -0.25], [1.0, 0.25]])?);
    commands.spawn((
        beam,
        Collider::default().layers(LIGHT),
        at([33.0, 18.0]).with_scale(Vec3::splat(16.0)),
    ));
    Ok(())
}

fn at(place: impl Into<Vec2>) -> Transform {
    Transform::from_translation(place.into().extend(0.0))
}

fn square(colour: Color, side: f32) -> impl Bundle {
    (Sprite::from_color(colour, Vec2::splat(side)), Interpolated::default())
}

fn turn_light(mut light: Single<&mut Transform, With<PolygonCollider>>, time: Res<Time>) {
    light.rotate_z(0.5 * time.delta_secs());
}

fn light_up(spatial: Res<Spatial>, mut horde: Query<&mut Sprite, With<Agent>>) -> Result {
    horde.iter_mut().for_each(|mut sprite| sprite.color = UNSEEN);
    for [_, seen] in spatial.pairs().layers(LIGHT, HORDE).entities(&spatial) {
        horde.get_mut(seen)?.color = Color::WHITE;
    }
    Ok(())
}

fn move_beacon(
    mut moves: MessageReader<CursorMoved>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut beacon: Single<&mut Transform, With<FlowField>>,
) {
    let (camera, view) = *camera;
    if let Some(moved) = moves.read().last().filter(|moved| moved.delta.is_some())
        && let Ok(place) = camera.viewport_to_world_2d(view, moved.position)
    {
        beacon.translation = place.extend(0.0);
    }
}

fn toggle_gizmos(keys: Res<ButtonInput<KeyCode>>, mut store: ResMut<GizmoConfigStore>) {
    store.config_mut::<ClawfinGizmos>().0.enabled ^= keys.just_pressed(KeyCode::KeyG);
}

fn save(world: &mut World) {
    world.insert_resource(Start(rollback::snapshot(world)));
}

fn roll_back(world: &mut World) -> Result {
    if world.resource::<ButtonInput<KeyCode>>().just_pressed(KeyCode::KeyR) {
        let start = world.resource::<Start>().0.clone();
        // Nothing is ever despawned, so every entity is still the same.
        rollback::restore(world, &start, &mut ())?;
    }
    Ok(())
}
