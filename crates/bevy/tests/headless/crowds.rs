//! Agents on a tile map.

use crate::*;
use bevy_ecs::entity_disabling::Disabled;
use bevy_time::{Fixed, Time};
use clawfin::crowd::{Blast, Projectile, Status, Tile};
use clawfin_bevy::crowd::{Agent, Crowd, CrowdEvent, FlowField, Order, TileMap};

/// It has a wall from top to bottom at x = 10.
fn two_rooms() -> TileMap {
    let tile = |[x, _]: [u32; 2]| if x == 10 { Tile::WALL } else { Tile::OPEN };
    TileMap(clawfin::crowd::TileMap::from_fn(20, 10, tile).unwrap())
}

fn crowd(app: &mut App) -> Mut<'_, Crowd> {
    app.world_mut().resource_mut()
}

fn refused(app: &mut App, frames: u32) -> Vec<Entity> {
    run::<Refused>(app, frames).iter().map(|one| one.entity).collect()
}

#[test]
fn an_agent_follows_a_moving_goal_through_a_door_that_either_side_opens() -> Result {
    let mut app = app();
    let world = app.world_mut();
    let carrier = world.spawn(at(15.0, 0.0)).id();
    let goal = world.spawn((FlowField::default(), at(0.0, 5.0), ChildOf(carrier))).id();
    let agent = world.spawn((Agent::default(), Order::Follow(goal), at(2.0, 5.0))).id();
    let map = world.spawn(two_rooms()).id();
    let events = run::<CrowdEvent>(&mut app, 120);
    assert!(matches!(events[..], [CrowdEvent::Unreachable { agent: who, .. }] if who == agent));

    app.world_mut().get_mut::<TileMap>(map).unwrap().set([10, 1], Tile::OPEN)?;
    crowd(&mut app).set_tile([10, 2], Tile::OPEN)?;
    app.world_mut().get_mut::<Transform>(carrier).unwrap().translation.x = 18.0;
    let events = run::<CrowdEvent>(&mut app, 300);
    assert!(matches!(events[..], [CrowdEvent::Arrived { agent: who, .. }] if who == agent));
    let [x, y, z] = place(&app, agent);
    assert!((x - 18.0).hypot(y - 5.0) < 0.7 && z == 7.0, "{x} {y} {z}");
    assert_eq!(crowd(&mut app).agent(agent).unwrap().status, Status::Arrived);
    let own = app.world().get::<TileMap>(map).unwrap().0.clone();
    assert!(own == *crowd(&mut app).map() && [1, 2].map(|y| own.get([10, y])) == [Tile::OPEN; 2]);
    let field = crowd(&mut app).field_id(goal).unwrap();
    assert!(crowd(&mut app).field(field, 0.4).unwrap().reaches_goal([2.0, 5.0]));

    app.world_mut().despawn(carrier);
    assert_eq!(refused(&mut app, 3), [agent]);
    assert_eq!(crowd(&mut app).agent(agent).unwrap().status, Status::Idle);
    Ok(())
}

#[test]
fn targets_and_weapons_are_messages_that_name_entities() -> Result {
    let mut app = app();
    let world = app.world_mut();
    world.spawn(two_rooms());
    let guard = world.spawn((Agent::default().team(1).range(9.0), at(1.0, 5.0))).id();
    let foe = world.spawn((Agent::default(), at(6.0, 5.0))).id();
    let shot = crowd(&mut app)
        .fire(Projectile::new([2.0, 5.0], [900.0, 0.0]).team(1).piercing(1).tag(3))?;
    crowd(&mut app).blast(Blast::new([7.0, 5.0], 2.0).tag(4))?;
    let events = run::<CrowdEvent>(&mut app, 1);
    let [
        CrowdEvent::TargetChanged { agent: seer, target: Some(seen), .. },
        CrowdEvent::Blasted { agent: blasted, tag: 4, .. },
        CrowdEvent::Hit { agent: hit, tag: 3, .. },
        CrowdEvent::Spent { projectile, wall: Some([10, _]), .. },
    ] = events[..]
    else {
        panic!("{events:?}")
    };
    assert_eq!(([seer, seen, blasted, hit], projectile), ([guard, foe, foe, foe], shot));

    let id = crowd(&mut app).id(foe).unwrap();
    app.world_mut().despawn(foe);
    let mut crowd = crowd(&mut app);
    assert_eq!((crowd.id(foe), crowd.entity(id), crowd.agents().len()), (None, None, 1));
    assert!(crowd.knock_back(id, [1.0, 0.0]).is_err());
    Ok(())
}

#[test]
fn what_is_impossible_is_refused_until_it_is_mended() {
    let mut app = app();
    let good = app.world_mut().spawn((Agent::default(), at(2.0, 2.0))).id();
    assert_eq!(refused(&mut app, 1), [good]);
    let world = app.world_mut();
    let map = world.spawn(two_rooms()).id();
    let walled = world.spawn((Agent::default(), at(10.5, 2.0))).id();
    let huge = world.spawn((Agent::default().radius(f32::NAN), at(5.0, 2.0))).id();
    let child = world.spawn((Agent::default(), ChildOf(good))).id();
    let lost = world.spawn((FlowField::default(), at(f32::NAN, 0.0))).id();
    assert_eq!(refused(&mut app, 1), [walled, huge, child, lost]);
    [huge, child, lost].into_iter().for_each(|entity| _ = app.world_mut().despawn(entity));

    app.world_mut().entity_mut(walled).insert(at(12.0, 2.0));
    app.world_mut().entity_mut(good).insert((at(10.5, 2.0), Order::GoTo(Vec2::NAN)));
    assert_eq!(refused(&mut app, 1), [good, good]);
    assert_eq!([good, walled].map(|one| place(&app, one)), [[2.0, 2.0, 7.0], [12.0, 2.0, 7.0]]);
    app.world_mut().entity_mut(good).insert(at(15.0, 8.0)).remove::<Order>();
    assert_eq!(refused(&mut app, 1), []);
    assert_eq!(crowd(&mut app).agent(good).unwrap().position(), [15.0, 8.0]);

    // The next level may come before the last one goes.
    let next = app.world_mut().spawn(TileMap(clawfin::crowd::TileMap::new(14, 10).unwrap())).id();
    app.world_mut().despawn(map);
    assert_eq!((refused(&mut app, 1), crowd(&mut app).agents().len()), (vec![good], 1));
    app.world_mut().despawn(next);
    assert_eq!((refused(&mut app, 1), crowd(&mut app).agents().len()), (vec![good, walled], 0));
}

#[test]
fn a_disabled_agent_comes_back_as_it_left_and_one_without_an_order_holds() -> Result {
    let mut app = app();
    app.world_mut().spawn(two_rooms());
    let agent = (Agent::default(), Order::GoTo(Vec2::new(9.0, 5.0)), at(1.0, 5.0));
    let agent = app.world_mut().spawn(agent).id();
    app.update();
    let id = crowd(&mut app).id(agent).unwrap();
    crowd(&mut app).update(id, |agent, _| agent.speed = 2.0)?;
    app.world_mut().entity_mut(agent).insert(Disabled);
    (0..60).for_each(|_| app.update());
    assert!(crowd(&mut app).agents().is_empty());
    app.world_mut().entity_mut(agent).remove::<Disabled>();
    (0..60).for_each(|_| app.update());
    assert_near(place(&app, agent), [3.0, 5.0]);
    app.world_mut().entity_mut(agent).remove::<Order>();
    (0..60).for_each(|_| app.update());
    assert_near(place(&app, agent), [3.0, 5.0]);
    Ok(())
}

#[test]
fn agents_keep_to_any_fixed_clock_and_push_bodies_when_told_to() {
    for (rate, pushes) in [(30, false), (64, true), (144, true)] {
        let mut app = App::new();
        app.add_plugins((TimePlugin, ClawfinPlugin::default()))
            .insert_resource(Time::<Fixed>::from_hz(rate.into()))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(rate));
        let mut app = weightless(app);
        crowd(&mut app).steps_among_bodies = pushes;
        let world = app.world_mut();
        world.spawn(two_rooms());
        let walker =
            |y| (Agent::default().acceleration(1e3), Order::GoTo(Vec2::new(9.0, y)), at(1.0, y));
        let [free, _] = [2.0, 7.0].map(|y| world.spawn(walker(y)).id());
        let barrel =
            world.spawn((at(3.0, 7.0), RigidBody(Blueprint::rect([-0.5, -1.0], [0.5, 1.0])))).id();
        world.resource_mut::<Time<bevy_time::Virtual>>().set_max_delta(std::time::Duration::MAX);
        // The first frame takes no time.
        (0..2).for_each(|_| app.update());
        assert_near(place(&app, free), [6.0, 2.0]);
        assert_eq!(place(&app, barrel)[0] > 3.5, pushes);
    }
}
