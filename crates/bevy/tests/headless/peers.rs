//! A game that uses the whole plugin is the same whatever its entities' numbers, and after a rollback.

use crate::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_time::{Fixed, Time};
use clawfin::Random;
use clawfin::crowd::Tile;
use clawfin_bevy::crowd::{Agent, FlowField, Order, TileMap};

/// The game's only state of its own.
#[derive(Resource, Clone, Copy, Default)]
struct Tick(u64);

#[derive(Component)]
struct Local;

/// With `scrambles`, new entities take old numbers in a shuffled order.
fn game(scrambles: bool) -> App {
    let mut app = App::new();
    // At this rate, the ocean carries a part of a tick over.
    app.add_plugins((TimePlugin, TransformPlugin, ClawfinPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(50.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Ocean(fish::Ocean::new(fish::Settings::new(50)).unwrap()))
        .init_resource::<Tick>()
        .add_systems(FixedUpdate, (walk, sweep, churn).chain())
        .update();
    let world = app.world_mut();
    if scrambles {
        let mut spare: Vec<_> = world.spawn_batch((0..2000).map(|_| Local)).collect();
        spare.sort_by_key(|entity| clawfin::hash::of_words([entity.to_bits()]));
        spare.into_iter().for_each(|entity| _ = world.despawn(entity));
    }
    world.resource_mut::<crowd::Crowd>().steps_among_bodies = true;
    world.spawn(TileMap(clawfin::crowd::TileMap::new(24, 24).unwrap()));
    let floor = Blueprint::polygon(&[[-40.0, -2.0], [40.0, -2.0], [40.0, 1.0], [-40.0, 0.0]]);
    world.spawn((RigidBody(floor.into_wall()), Contacts::default()));
    let blade = Polygon::new(&[[-0.2, -30.0], [0.2, -30.0], [0.0, 30.0]]).unwrap();
    world.spawn((CrowdWall, PolygonCollider(blade), at(80.0, 0.0)));
    world.spawn((FlowField::default(), at(20.0, 20.0)));
    (0..120).for_each(|nth| spawn(world, nth));
    app
}

/// Many share a spot, so that ties decide.
fn spawn(world: &mut World, nth: u64) {
    let mut random = Random::new(1, 0, nth);
    let [x, y] = [(); 2].map(|()| random.between(2.0, 8.0).round());
    let goal = world.query_filtered::<Entity, With<FlowField>>().single(world).unwrap();
    let mut entity = world.spawn((at(x, y), Collider::circle(0.5), Interpolated::default()));
    match nth % 4 {
        0 => entity.insert((RigidBody(Blueprint::rect([-0.4; 2], [0.4; 2])), Contacts::default())),
        1 => entity.insert((Agent::default(), Order::Follow(goal))),
        2 => entity.insert((Crowd::default(), at(x + 90.0, y))),
        _ => entity.insert(Collider::new(Shape::rect([-0.5; 2], [0.5; 2]))),
    };
}

/// The plain colliders step away from the nearest other, and bodies that touch two things hop.
#[allow(clippy::type_complexity)]
fn walk(
    spatial: Res<Spatial>,
    mut physics: ResMut<Physics>,
    mut plain: Query<
        (Entity, &mut Transform),
        (With<Interpolated>, Without<RigidBody>, Without<Agent>, Without<Crowd>),
    >,
    bodies: Query<(Entity, &Contacts), With<Collider>>,
) -> Result {
    for (entity, mut transform) in &mut plain {
        let others = spatial.nearest(transform.translation.truncate(), 9.0)?;
        let nearest = others.filter(|other| other.entity(&spatial) != entity).first();
        transform.translation.x += nearest.map_or(0.0, |hit| 0.125 * (hit.key % 3) as f32 - 0.125);
    }
    for (entity, contacts) in &bodies {
        if let [first, _] = contacts.entities()
            && let Some((id, first)) = physics.id(entity).zip(physics.id(*first))
        {
            physics.apply_impulse(id, [0.01 * (first % 7) as f32, 0.5])?;
        }
    }
    Ok(())
}

/// The wall jumps over several of the crowd in a tick, which only the pass's memory notices.
fn sweep(mut wall: Single<&mut Transform, With<CrowdWall>>) {
    wall.translation.x += 3.0;
}

fn churn(world: &mut World) -> Result {
    let Tick(tick) = *world.resource();
    world.insert_resource(Tick(tick + 1));
    let spatial = world.resource::<Spatial>();
    let touching = spatial.pairs().entities(spatial);
    let shot = spatial.cast(Ray::new([(tick % 6 + 2) as f32, -9.0], [0.0, 1.0]))?.first();
    let victims = [shot.map(|hit| hit.entity(spatial)), touching.last().map(|pair| pair[0])];
    for victim in victims.into_iter().flatten() {
        if world.get::<Interpolated>(victim).is_some() {
            world.despawn(victim);
        }
    }
    (0..2).for_each(|nth| spawn(world, 1000 + 2 * tick + nth));
    let tile = [12, (tick % 24) as u32];
    world.query::<&mut TileMap>().single_mut(world)?.set(tile, Tile::WALL)?;
    Ok(())
}

/// The hash, the order in which a search visits the colliders, and how each is drawn.
type Sight = (u64, Vec<(u64, Option<Interpolated>)>);

fn look(world: &World) -> Sight {
    let (spatial, mut visited) = (world.resource::<Spatial>(), Vec::new());
    let note = |item: Item| visited.push((item.key(), world.get(item.entity(spatial)).copied()));
    spatial.touching(Rect::ALL.into()).unwrap().for_each(note);
    (rollback::hash(world), visited)
}

fn play(app: &mut App, ticks: u32) -> Vec<Sight> {
    let tick = |_| {
        app.update();
        look(app.world())
    };
    (0..ticks).map(tick).collect()
}

/// Returns the new entity for each of the snapshot's that has gone.
fn respawn(world: &mut World, snapshot: &rollback::Snapshot) -> EntityHashMap<Entity> {
    let gone: Vec<_> =
        snapshot.entities().iter().filter(|&&old| world.get_entity(old).is_err()).collect();
    gone.into_iter().rev().map(|&old| (old, world.spawn_empty().id())).collect()
}

#[test]
fn peers_agree_whatever_their_entities_numbers() {
    let [mut first, mut second] = [false, true].map(game);
    let is_sorted = |app: &App| {
        let entities = app.world().resource::<Spatial>().entities();
        entities.is_sorted_by_key(|entity| entity.index_u32())
    };
    assert!(is_sorted(&first) && !is_sorted(&second));
    // Only one of them moves some entities to another table.
    let some: Vec<_> =
        second.world().resource::<Spatial>().entities().iter().copied().step_by(3).collect();
    some.into_iter().for_each(|entity| _ = second.world_mut().entity_mut(entity).insert(Local));
    assert_eq!(play(&mut first, 60), play(&mut second, 60));
}

#[test]
fn a_rollback_and_a_replay_give_the_same_hashes() -> Result {
    let expected = play(&mut game(false), 46);
    let mut app = game(true);
    for start in (1..=40).step_by(3) {
        let done = app.world().resource::<Tick>().0 as usize;
        assert_eq!(play(&mut app, (start - done) as u32), expected[done..start]);
        let (snapshot, tick) = (rollback::snapshot(app.world()), *app.world().resource::<Tick>());
        // A wrong guess, which ends in no hash that was expected.
        app.insert_resource(Tick(500));
        assert_ne!(play(&mut app, 4)[3], expected[start + 3]);
        let world = app.world_mut();
        if start % 2 == 0 {
            snapshot.entities().iter().for_each(|&entity| _ = world.try_despawn(entity));
        }
        let mut mapper = respawn(world, &snapshot);
        assert!(!mapper.is_empty());
        rollback::restore(world, &snapshot, &mut mapper)?;
        world.insert_resource(tick);
        // The game's own part is to despawn what has come since.
        let mut since = world.query_filtered::<Entity, (With<Interpolated>, Without<Collider>)>();
        since
            .iter(world)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|entity| _ = world.despawn(entity));
        assert_eq!(look(world), expected[start - 1], "{start}");
    }
    assert_eq!(play(&mut app, 6), expected[40..]);
    Ok(())
}

#[test]
fn a_rollback_with_a_missing_entity_fails_and_changes_nothing() -> Result {
    let mut app = game(false);
    play(&mut app, 2);
    let snapshot = rollback::snapshot(app.world());
    play(&mut app, 3);
    let world = app.world_mut();
    let (hash, spare) = (rollback::hash(world), world.spawn_empty().id());
    let mut all_to_one = respawn(world, &snapshot);
    all_to_one.values_mut().for_each(|entity| *entity = spare);
    assert!(rollback::restore(world, &snapshot, &mut ()).is_err());
    assert!(rollback::restore(world, &snapshot, &mut all_to_one).is_err());
    assert!(rollback::hash(world) == hash && world.get::<Transform>(spare).is_none());
    Ok(())
}

#[test]
fn a_rollback_keeps_a_disabled_body_and_names_the_new_entity_in_messages() -> Result {
    let mut app = weightless(app());
    let world = app.world_mut();
    let zone = world.spawn(RigidBody(Blueprint::disc([0.0; 2], 1.0).sensor())).id();
    let guest = world.spawn(ball([6.0, 0.0])).id();
    let pooled = world.spawn((at(0.0, 9.0), ball([6.0, 0.0]), Disabled)).id();
    assert_eq!(run::<PhysicsEvent>(&mut app, 1).len(), 1);
    let world = app.world_mut();
    let snapshot = rollback::snapshot(world);
    [guest, pooled].into_iter().for_each(|entity| _ = world.despawn(entity));
    let mut mapper = respawn(world, &snapshot);
    let [guest, pooled] = [guest, pooled].map(|old| mapper[&old]);
    world.entity_mut(pooled).insert(Disabled);
    rollback::restore(world, &snapshot, &mut mapper)?;
    assert_eq!(physics(&mut app).id(pooled), None);
    app.world_mut().entity_mut(pooled).remove::<Disabled>();
    let events = run::<PhysicsEvent>(&mut app, 60);
    assert!(
        matches!(events[..], [PhysicsEvent::Ended { entities, .. }] if entities == [zone, guest])
    );
    assert_near(place(&app, pooled), [6.0, 9.0]);
    Ok(())
}
