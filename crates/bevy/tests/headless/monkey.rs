//! Random changes, many of them impossible. Nothing panics, and a rollback onto all-new entities changes no hash.

use crate::*;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use clawfin::Random;
use clawfin::crowd::Tile;
use clawfin_bevy::crowd::{Agent, FlowField, Order, TileMap};

const CAST: usize = 12;

fn pick<T: Copy>(random: &mut Random, all: &[T]) -> T {
    all[(random.between(0.0, all.len() as f32) as usize).min(all.len() - 1)]
}

fn number(random: &mut Random, low: f32, high: f32) -> f32 {
    let odd = pick(random, &[0.0, -1.0, 1e-30, 9e8, 1e17, f32::MAX, f32::INFINITY, f32::NAN]);
    if random.between(0.0, 1.0) < 0.03 { odd } else { random.between(low, high) }
}

fn change(world: &mut World, cast: &mut [Entity; CAST], random: &mut Random) {
    let (who, other) = (pick(random, cast), pick(random, cast));
    let [x, y] = [(); 2].map(|()| number(random, 0.0, 8.0));
    let [a, b] = [(); 2].map(|()| number(random, 0.3, 2.0));
    let shapes = [
        Shape::circle([0.0; 2], a),
        Shape::rect([0.0; 2], [a, b]),
        Shape::capsule([0.0; 2], [a, 0.0], b),
    ];
    let shape = pick(random, &shapes);
    let triangle = Polygon::new(&[[0.0; 2], [2.0, 0.0], [0.0, 1.0]]).unwrap();
    let mut entity = world.entity_mut(who);
    let own = entity.get::<Transform>().copied().unwrap_or_default();
    match random.between(0.0, 22.0) as u8 {
        0 | 1 => entity.insert(turned(x, y, a)),
        2 | 3 => {
            entity.entry::<Transform>().and_modify(|mut own| own.translation = [x, y, 0.0].into());
            &mut entity
        }
        4 => {
            entity.entry::<Transform>().and_modify(|mut own| own.scale = [a - 0.6, b, 1.0].into());
            &mut entity
        }
        5 => entity.insert(Collider::new(shape)),
        6 => entity.insert((PolygonCollider(triangle), CrowdWall)),
        7 => entity
            .insert((Collider::circle(a), Crowd::new(b)))
            .remove::<(PolygonCollider, CrowdWall)>(),
        8 | 9 => entity.insert((RigidBody(Blueprint::compound([shape])), Contacts::default())),
        10 => entity.insert(RigidBody(Blueprint::wall(shape).angle(b))),
        11 | 12 => {
            entity.insert((Agent::default().radius(0.3 * a).weight(b), Order::Follow(other)))
        }
        13 => entity.insert(Order::GoTo([x, y].into())),
        14 => entity.insert((FlowField(shape.into()), Interpolated::default())),
        15 => entity.insert(Disabled),
        16 | 17 => entity.remove::<(Disabled, ChildOf)>(),
        18 if who != other => entity.insert(ChildOf(other)),
        19 => {
            let tile = |at: [u32; 2]| if at[0] == x as u32 { Tile::WALL } else { Tile::OPEN };
            entity.insert(TileMap(clawfin::crowd::TileMap::from_fn(9, 9, tile).unwrap()))
        }
        20 => entity.remove::<(Collider, RigidBody, Order)>(),
        _ => {
            entity.detach_all_children();
            entity.despawn();
            entity = world.spawn(own);
            cast.iter_mut().filter(|one| **one == who).for_each(|one| *one = entity.id());
            &mut entity
        }
    };
}

/// Does what a rollback library does for a game, and then restores the plugin.
fn recast(world: &mut World, cast: &mut [Entity; CAST]) -> Result {
    let snapshot = rollback::snapshot(world);
    let mut mapper: EntityHashMap<Entity> =
        cast.iter().rev().map(|&old| (old, world.spawn_empty().id())).collect();
    for old in *cast {
        let entity = world.entity(old);
        let (transform, parent) =
            (entity.get::<Transform>().copied(), entity.get::<ChildOf>().cloned());
        let is_disabled = entity.contains::<Disabled>();
        let mut new = world.entity_mut(mapper[&old]);
        transform.into_iter().for_each(|transform| _ = new.insert(transform));
        parent.into_iter().for_each(|ChildOf(parent)| _ = new.insert(ChildOf(mapper[&parent])));
        if is_disabled {
            new.insert(Disabled);
        }
    }
    cast.iter().for_each(|&old| _ = world.entity_mut(old).remove::<ChildOf>());
    cast.iter().for_each(|&old| _ = world.despawn(old));
    *cast = cast.map(|old| mapper[&old]);
    rollback::restore(world, &snapshot, &mut mapper)
}

#[test]
fn any_change_is_survived_and_can_be_rolled_back() -> Result {
    for seed in 0..10 {
        let mut peers = [false, true].map(|recasts| {
            let mut app = app();
            app.world_mut().resource_mut::<crowd::Crowd>().steps_among_bodies = seed % 2 == 0;
            let cast = [(); CAST].map(|()| app.world_mut().spawn(Transform::IDENTITY).id());
            (app, cast, recasts)
        });
        for tick in 0..100 {
            let mut hashes = Vec::new();
            for (app, cast, recasts) in &mut peers {
                let mut random = Random::new(seed, tick, 0);
                for nth in 0..3 {
                    change(app.world_mut(), cast, &mut random);
                    if *recasts && (3 * tick + nth) % 7 == 0 {
                        recast(app.world_mut(), cast)?;
                    }
                }
                app.update();
                hashes.push(rollback::hash(app.world()));
            }
            assert_eq!(hashes[0], hashes[1], "seed {seed}, tick {tick}");
        }
    }
    Ok(())
}
