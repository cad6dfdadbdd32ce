//! Sleepers are left out of a step, and yet nothing is missed.

use crate::{crate_at, events, is_asleep, place, run, velocity, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, BodyType, Event, Joint, Shelf, Snapshot, World};
use clawfin::spatial::{Rect, Shape};
use clawfin_tests::assert_near;
use clawfin_tests::yard::{depth, heap, junk};
use std::collections::BTreeSet;

#[test]
fn only_the_island_that_is_disturbed_wakes() {
    let mut world = with_floor();
    let [left, right] =
        [0.0, 5.0].map(|x| [0.5, 1.5, 2.5].map(|y| world.spawn(crate_at([x, y])).unwrap()));
    run(&mut world, 60);
    let before = right.map(|id| place(&world, id));
    world.spawn(Blueprint::disc([0.0, 4.0], 0.3)).unwrap();
    run(&mut world, 30);
    assert!(
        left.iter().all(|&id| !is_asleep(&world, id))
            && right.iter().all(|&id| is_asleep(&world, id))
    );
    assert_eq!(right.map(|id| place(&world, id)), before);
    assert_eq!(world.previous_positions()[3..6], before);
}

#[test]
fn a_sleeping_stack_takes_a_blow_as_one_that_is_awake() {
    let [asleep, awake] = [true, false].map(|sleep| {
        let mut world = with_floor();
        let mut settings = *world.settings();
        settings.sleep = sleep;
        world.set_settings(settings).unwrap();
        let ids = [0.0, 1.0, 2.0].map(|x| world.spawn(crate_at([x, 0.5]).friction(0.0)).unwrap());
        run(&mut world, 60);
        world.spawn(crate_at([-2.0, 0.5]).friction(0.0).velocity([8.0, 0.0])).unwrap();
        run(&mut world, 20);
        velocity(&world, ids[2])[0]
    });
    assert_near(asleep, awake, 0.02);
    assert!(awake >= 1.99);
}

#[test]
fn a_sleeper_falls_whatever_takes_its_support_away() {
    let edits: [fn(&mut World); _] = [
        |world| world.despawn(2).unwrap(),
        |world| world.set_position(2, [9.0, 3.0]).unwrap(),
        |world| world.set_layers(2, 2, 2).unwrap(),
        |world| world.set_body_type(2, BodyType::Dynamic).unwrap(),
        |world| {
            world
                .set_body_type(2, BodyType::Kinematic)
                .and(world.set_velocity(2, [0.0, -90.0]))
                .unwrap()
        },
        |world| Shelf::default().take(world, 2),
    ];
    for (kind, edit) in [BodyType::Kinematic, BodyType::Static]
        .into_iter()
        .flat_map(|kind| edits.map(|edit| (kind, edit)))
    {
        let mut world = with_floor();
        world.spawn(crate_at([0.0, 3.0]).body_type(kind)).unwrap();
        let [_, top] = [4.0, 5.0].map(|y| world.spawn(crate_at([0.0, y])).unwrap());
        run(&mut world, 60);
        assert!(is_asleep(&world, top));
        edit(&mut world);
        run(&mut world, 90);
        assert!(place(&world, top)[1] < 2.6);
    }
}

#[test]
fn a_kinematic_body_drags_a_sleeper_by_a_joint() {
    let mut world = with_floor();
    let tug = world.spawn(crate_at([4.0, 0.6]).kinematic()).unwrap();
    let load = world.spawn(crate_at([0.0, 0.5])).unwrap();
    world.spawn_joint(tug, load, Joint::cable([4.0, 0.5], [0.0, 0.5], 4.0)).unwrap();
    run(&mut world, 60);
    world.set_velocity(tug, [1.0, 0.0]).unwrap();
    run(&mut world, 120);
    assert_near(place(&world, load)[0], 2.0, 0.02);
}

#[test]
fn sensors_see_sleepers_come_and_go() {
    let mut world = with_floor();
    let block = world.spawn(crate_at([0.0, 0.5])).unwrap();
    run(&mut world, 60);
    let zone = world.spawn(Blueprint::wall(Shape::circle([0.0, 1.2], 1.0)).sensor()).unwrap();
    assert_eq!(events(&mut world, 90), [(true, [block, zone])]);
    let eye = world
        .spawn(Blueprint::disc([-3.0, 0.8], 0.3).kinematic().sensor().velocity([3.0, 0.0]))
        .unwrap();
    assert_eq!(events(&mut world, 60), [(true, [zone, eye]), (true, [block, eye])]);
    world.set_velocity(eye, [0.0; 2]).unwrap();
    assert_eq!(events(&mut world, 90), []);
    assert!(is_asleep(&world, block) && is_asleep(&world, eye));
    world.set_wall_shape(zone, Shape::circle([9.0, 3.0], 1.0)).unwrap();
    assert_eq!(events(&mut world, 90), [(false, [block, zone]), (false, [zone, eye])]);
    world.despawn(eye).unwrap();
    assert_eq!(events(&mut world, 1), [(false, [block, eye])]);
}

/// One change of any kind to some thing of a heap. Many are refused.
fn meddle(world: &mut World, random: &mut Random) {
    let [id, other] = [(); 2].map(|()| random.below(world.bodies().next_id() as usize) as u64);
    let at = [random.between(1.0, 39.0), random.between(0.5, 3.0)];
    let thing = junk()[random.below(10)].clone().moved(at);
    let _ = match random.below(11) {
        0 | 1 => world.spawn(thing.moved([0.0, 3.0])).map(drop),
        2 => world.spawn(thing.kinematic().sensor()).map(drop),
        3 => world.spawn(thing.into_wall().sensor()).map(drop),
        4 => world.spawn(Blueprint::disc(at, 0.1).velocity([200.0, -20.0])).map(drop),
        5 => world.despawn(id),
        6 => world.set_position(id, [at[0], 5.0]),
        7 => world.set_body_type(
            id,
            [BodyType::Dynamic, BodyType::Kinematic, BodyType::Static][random.below(3)],
        ),
        8 => world.spawn_joint(id, other, Joint::cable(at, at, 60.0)).map(drop),
        9 => world.set_wall_shape(id, Rect::around(at, [0.5; 2]).into()),
        _ => world.apply_impulse(id, [1.0, 2.0]),
    };
}

#[test]
fn events_queries_and_files_keep_up_with_any_changes_among_sleepers() {
    for seed in 0..4 {
        let (mut world, mut random) = (heap(30, 40, seed), Random::seeded(seed));
        let mut twin = World::from(world.snapshot());
        let mut touching = BTreeSet::new();
        let mut slept = 0;
        for step in 0..3000 {
            if step % 40 == 39 {
                meddle(&mut twin, &mut random.clone());
                meddle(&mut world, &mut random);
                twin.restore(&Snapshot::from_bytes(&twin.snapshot().to_bytes()).unwrap());
            }
            world.step();
            twin.step();
            assert_eq!(world.events(), twin.events(), "seed {seed}, step {step}");
            for event in world.events() {
                let is_new = matches!(event, Event::Began { .. });
                assert!(
                    if is_new {
                        touching.insert(event.ids())
                    } else {
                        touching.remove(&event.ids())
                    },
                    "seed {seed}: {event:?}"
                );
            }
            if step % 40 != 38 {
                continue;
            }
            assert_eq!(world.snapshot().to_bytes(), twin.snapshot().to_bytes());
            let mut listed: Vec<_> = world.touching_pairs().collect();
            listed.sort_unstable();
            assert!(listed.iter().eq(&touching), "seed {seed}, step {step}");
            assert_eq!(world.index().pairs().keys(), twin.index().pairs().keys());
            // Whatever a sensor holds is listed, and a sleeper is listed with nothing that is away.
            for ids in
                world.index().pairs().keys().into_iter().filter(|&ids| depth(&world, ids) > 0.01)
            {
                let made = ids.map(|id| world.properties(id).unwrap());
                let is_seen = made.iter().any(|one| one.sensor)
                    && made.iter().any(|one| one.body_type != BodyType::Static);
                assert!(!is_seen || touching.contains(&ids), "seed {seed}, step {step}: {ids:?}");
            }
            for &ids in touching.iter().filter(|ids| {
                ids.iter().all(|&id| {
                    world.motion(id).is_ok_and(|motion| motion.asleep) || world.wall(id).is_some()
                })
            }) {
                assert!(depth(&world, ids) > -0.02, "seed {seed}, step {step}: {ids:?}");
            }
            slept += world.bodies().ids().iter().filter(|&&id| is_asleep(&world, id)).count();
        }
        assert!(slept > 1000, "{slept}");
    }
}
