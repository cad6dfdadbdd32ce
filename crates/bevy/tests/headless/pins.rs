//! The scenes that every host plays, through components and on Bevy's clock.

use crate::*;
use bevy_time::{Fixed, Time};
use clawfin::crowd::{Blast, Projectile, Tile};
use clawfin::physics::{Character, Settings};
use clawfin_bevy::crowd::{Agent, Crowd, FlowField, Order, TileMap};

/// Each update is one tick. Everything is interpolated, which must change nothing.
fn at_sixty_hertz() -> App {
    let mut app = App::new();
    app.register_required_components::<RigidBody, Interpolated>();
    app.register_required_components::<Agent, Interpolated>();
    app.add_plugins((TimePlugin, TransformPlugin, ClawfinPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .update();
    app
}

#[track_caller]
fn assert_pinned(name: &str, hash: u64) {
    let pins = include_str!("../../../../tests/data/pins.txt");
    let pin = pins.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    assert_eq!(pin, Some(&*format!("{hash:016x}")));
}

fn spawn(app: &mut App, [x, y]: [f32; 2], blueprint: Blueprint) -> u64 {
    let entity = app.world_mut().spawn((at(x, y), RigidBody(blueprint))).id();
    physics(app).id(entity).unwrap()
}

#[test]
fn the_pinned_world() -> Result {
    let app = &mut at_sixty_hertz();
    physics(app).set_settings(Settings::default())?;
    let floor = spawn(app, [0.0, 13.0], Blueprint::wall(Shape::rect([-40.0, -1.0], [40.0, 1.0])));
    let paddle =
        spawn(app, [0.0, 5.0], Blueprint::arm([Shape::capsule([-6.0, 0.0], [6.0, 0.0], 0.25)]));
    let hinge = physics(app).spawn_joint(floor, paddle, Joint::hinge([0.0, 5.0]))?;
    physics(app).set_motor(hinge, 2.0, 5000.0)?;
    let mut disc = 0;
    for nth in 0..300_u16 {
        let x = 1.25 * f32::from(nth % 20) + 0.125 * f32::from(nth % 3) - 12.0;
        let ball = Blueprint::disc([0.0; 2], 0.5).mass(f32::from(1 + nth % 4)).restitution(0.25);
        disc = spawn(app, [x, -1.25 * f32::from(nth / 20)], ball);
    }
    physics(app).spawn_joint(floor, disc, Joint::cable([0.0, -20.0], [12.0, -17.5], 15.0))?;
    let chest = spawn(app, [25.0, 11.0], Blueprint::rect([-1.0; 2], [1.0; 2]));
    let roof = Blueprint::polygon(&[[-1.0, 0.0], [1.0, 0.0], [0.0, -1.5]]).density(0.5);
    let roof = spawn(app, [25.0, 10.0], roof);
    physics(app).spawn_joint(chest, roof, Joint::weld())?;
    let spring = Joint::spring([20.0, 11.0], [25.0, 11.0], 5.0, 0.5, 0.25);
    physics(app).spawn_joint(floor, chest, spring)?;
    let hero = Blueprint::compound([Shape::capsule([0.0; 2], [0.0, 1.0], 0.5)]).kinematic();
    let (hero, mut character) = (spawn(app, [30.0, 10.0], hero), Character::default());
    character.push_force = 200.0;
    app.add_systems(FixedUpdate, move |mut physics: ResMut<Physics>| -> Result {
        Ok(physics.move_and_slide(hero, [-2.0, 4.0], &character).map(drop)?)
    });
    (0..200).for_each(|_| app.update());
    assert_pinned("world", physics(app).hash());
    Ok(())
}

#[test]
fn the_pinned_crowd() -> Result {
    let mut app = at_sixty_hertz();
    let mut map = clawfin::crowd::TileMap::new(48, 32)?;
    map.fill([24, 0], [24, 31], Tile::WALL)?;
    map.fill([24, 14], [24, 17], Tile::OPEN)?;
    map.fill([28, 12], [30, 16], Tile::with_cost(5))?;
    let world = app.world_mut();
    world.spawn(TileMap(map));
    let goal = world.spawn((FlowField::default(), at(42.0, 16.0))).id();
    for nth in 0..600_u16 {
        let [x, y] = [nth % 20, nth / 20].map(|cell| 2.0 + 0.875 * f32::from(cell));
        world.spawn((Agent::default(), Order::Follow(goal), at(x, y)));
    }
    world.spawn((Agent::default().team(1).range(12.0).weight(8.0), at(40.0, 16.0)));
    for tick in 0..300 {
        if tick == 100 {
            let mut crowd = app.world_mut().resource_mut::<Crowd>();
            let shot = Projectile::new([40.0, 16.0], [-60.0, 0.0]).team(1).piercing(2);
            crowd.fire(shot.knock_back(4.0))?;
            crowd.blast(Blast::new([22.0, 16.0], 3.0).knock_back(6.0))?;
        }
        app.update();
    }
    assert_pinned("crowd", app.world().resource::<Crowd>().hash());
    Ok(())
}
