//! A game drives the world.

use crate::{events, place, run, velocity, weightless, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, Error, Event, Joint, PushApart, Settings, World};
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use clawfin_tests::assert_near;
use clawfin_tests::piles::Pile;
use rayon::prelude::*;

#[test]
fn a_contact_begins_once_and_ends_once_through_sleep_and_removal() {
    let mut world = with_floor();
    let [lower, upper] = [0.6, 2.0].map(|y| world.spawn(Blueprint::disc([0.0, y], 0.5)).unwrap());
    let plank = world.spawn(Blueprint::arm([Shape::capsule([4.0, 1.0], [7.0, 1.2], 0.1)])).unwrap();
    assert_eq!(
        events(&mut world, 200),
        [(true, [1, lower]), (true, [lower, upper]), (true, [1, plank])]
    );
    assert!(world.motion(plank).unwrap().asleep && world.touching_pairs().count() == 3);
    world.despawn(upper).unwrap();
    world.set_position(plank, [5.0, 90.0]).unwrap();
    assert_eq!(events(&mut world, 60), [(false, [1, plank]), (false, [lower, upper])]);
}

#[test]
fn a_bounce_is_reported_with_its_impulse() {
    let mut world = weightless();
    world.spawn(Blueprint::wall(Shape::circle([3.0, 0.0], 1.0))).unwrap();
    world
        .spawn(Blueprint::disc([0.0; 2], 0.5).mass(2.0).velocity([7.0, 0.0]).restitution(1.0))
        .unwrap();
    while world.events().is_empty() {
        world.step();
    }
    let [Event::Began { impulse, .. }] = world.events() else { panic!("{:?}", world.events()) };
    assert_near(*impulse, 28.0, 0.1);
    assert_eq!(events(&mut world, 9), [(false, [1, 2])]);
}

#[test]
fn sensors_report_and_let_things_through() {
    let mut world = weightless();
    let gate = world.spawn(Blueprint::wall(Shape::rect([2.0, -1.0], [3.0, 1.0])).sensor()).unwrap();
    let coin = world.spawn(Blueprint::disc([6.0, 0.0], 0.5).kinematic().sensor()).unwrap();
    let disc = world.spawn(Blueprint::disc([0.0; 2], 0.5).velocity([4.0, 0.0])).unwrap();
    let passes =
        [(true, [gate, disc]), (false, [gate, disc]), (true, [coin, disc]), (false, [coin, disc])];
    assert_eq!(events(&mut world, 150), passes);
    assert_eq!(velocity(&world, disc), [4.0, 0.0]);
}

#[test]
fn layers_decide_who_meets() {
    let mut world = with_floor();
    world.spawn(Blueprint::wall(Shape::segment([-9.0, 3.0], [9.0, 3.0])).layers(0b100)).unwrap();
    let mut drop = |x: f32, y: f32, layers, meets| {
        world.spawn(Blueprint::disc([x, y], 0.5).layers(layers).meets(meets)).unwrap()
    };
    let discs = [
        drop(0.0, 4.0, 1, 1),
        drop(0.0, 6.0, 2, 2),
        drop(3.0, 4.0, 1, 2),
        drop(3.0, 6.0, 2, 1),
        drop(6.0, 4.0, 4, 4),
    ];
    run(&mut world, 120);
    discs
        .into_iter()
        .zip([0.5, 0.5, 0.5, 1.5, 3.5])
        .for_each(|(disc, y)| assert_near(place(&world, disc)[1], y, 0.01));
}

#[test]
fn a_slow_kinematic_platform_carries_a_disc_and_is_not_slowed() {
    let mut world = with_floor();
    let platform = world
        .spawn(Blueprint::arm([Shape::capsule([-2.0, 1.0], [2.0, 1.0], 0.1)]).kinematic())
        .unwrap();
    let disc = world.spawn(Blueprint::disc([0.0, 1.6], 0.5).mass(100.0)).unwrap();
    run(&mut world, 90);
    assert!(world.motion(disc).unwrap().asleep);
    world.set_velocity(platform, [0.0, 0.02]).unwrap();
    run(&mut world, 600);
    assert_near(place(&world, platform)[1], 1.2, 1e-3);
    assert_near(place(&world, disc)[1], 1.8, 2e-3);
}

#[test]
fn edits_wake_sleepers() {
    let edits: [fn(&mut World); _] = [
        |world| world.set_radius(2, 0.9).unwrap(),
        |world| world.apply_impulse(2, [0.0, 9.0]).unwrap(),
        |world| _ = world.spawn(Blueprint::wall(Shape::circle([0.0, -0.7], 1.0))).unwrap(),
        |world| _ = world.spawn(Blueprint::disc([0.0, -0.7], 1.0).kinematic()).unwrap(),
        |world| {
            let cable = world.spawn_joint(1, 3, Joint::cable([0.0, 9.0], [0.0, 1.5], 7.5)).unwrap();
            run(world, 60);
            world.set_winch(cable, -1.0).unwrap();
        },
    ];
    for edit in edits {
        let mut world = with_floor();
        let [_, upper] = [0.5, 1.5].map(|y| world.spawn(Blueprint::disc([0.0, y], 0.5)).unwrap());
        run(&mut world, 60);
        edit(&mut world);
        run(&mut world, 20);
        assert!(place(&world, upper)[1] > 1.7, "{:?}", place(&world, upper));
    }
}

#[test]
fn arms_rest_on_walls_and_on_each_other() {
    let mut world = with_floor();
    world.spawn(Blueprint::wall(Shape::rect([-0.5, 0.0], [0.5, 1.0]))).unwrap();
    let plank = |y: f32, half: f32| Blueprint::arm([Shape::capsule([-half, y], [half, y], 0.1)]);
    let planks = [plank(1.5, 2.0), plank(3.0, 1.0)].map(|plank| world.spawn(plank).unwrap());
    run(&mut world, 180);
    planks
        .into_iter()
        .zip([1.1, 1.3])
        .for_each(|(plank, y)| assert_near(place(&world, plank)[1], y, 0.005));
}

#[test]
fn queries_see_the_present_state() {
    let mut world = with_floor();
    let below = |world: &World| {
        let hit = world.index().cast(Ray::new([0.0, 10.0], [0.0, -1.0])).unwrap().first();
        hit.map(|hit| (hit.key, (hit.distance * 10.0).round() / 10.0))
    };
    assert_eq!(below(&world), Some((1, 10.0)));
    let disc = world.spawn(Blueprint::disc([0.0, 3.0], 1.0)).unwrap();
    assert_eq!(below(&world), Some((disc, 6.0)));
    run(&mut world, 90);
    assert_eq!(below(&world), Some((disc, 8.0)));
    let arm = world.spawn(Blueprint::arm([Shape::capsule([-1.0, 5.0], [1.0, 5.0], 0.5)])).unwrap();
    assert_eq!(below(&world), Some((arm, 4.5)));
    world.despawn(arm).unwrap();
    assert_eq!(below(&world), Some((disc, 8.0)));
    world.set_position(disc, [9.0, 1.0]).unwrap();
    world.despawn(1).unwrap();
    assert_eq!(below(&world), None);
}

#[test]
fn every_query_gives_an_arm_once_and_only_where_a_capsule_is() {
    for mut world in crate::on_each_backend(weightless) {
        let corners = [[0.0, 0.0], [0.0, 4.0], [4.0, 4.0], [4.0, 0.0]];
        let cup = corners.windows(2).map(|ends| Shape::capsule(ends[0], ends[1], 0.5));
        let cup = world.spawn(Blueprint::arm(cup)).unwrap();
        let [inside, on_rim] =
            [[2.0, 2.0], [0.7, 3.3]].map(|at| world.spawn(Blueprint::disc(at, 0.5)).unwrap());
        let index = world.index();
        assert_eq!(index.len(), 3);
        assert_eq!(
            index.get(cup).unwrap().parts().collect::<Vec<_>>(),
            world.shapes(cup).collect::<Vec<_>>()
        );
        assert_eq!(
            index.touching(Shape::circle([2.0, 2.0], 9.0)).unwrap().keys(),
            [cup, inside, on_rim]
        );
        assert_eq!(index.touching(Shape::circle([2.0, 1.0], 0.6)).unwrap().keys(), [inside]);
        assert_eq!(index.pairs().keys(), [[cup, on_rim]]);
        let mut counts = Vec::new();
        index.neighbours_touching().map_with_keys(&mut counts, |_, near| near.count());
        counts.sort_unstable();
        assert_eq!(counts, [(cup, 1), (inside, 0), (on_rim, 1)]);

        let nearest = index.nearest([2.0, 1.5], 99.0).unwrap().take(9);
        assert_eq!(nearest.iter().map(|hit| hit.key).collect::<Vec<_>>(), [inside, cup, on_rim]);
        assert_near(nearest[1].distance, 1.5, 1e-5);
        for (from, distance) in [(-3.0, 2.5), (2.0, 1.5)] {
            let hits = index.cast(Ray::new([from, 1.0], [1.0, 0.0])).unwrap().all();
            assert_eq!(hits.iter().map(|hit| hit.key).collect::<Vec<_>>(), [cup]);
            assert_near(hits[0].distance, distance, 1e-5);
        }
    }
}

#[test]
fn a_crowd_walks_into_a_cup_that_is_one_item_of_a_worlds_index() {
    let mut world = weightless();
    let corners = [[0.0, 0.0], [0.0, 4.0], [4.0, 4.0], [4.0, 0.0]];
    world
        .spawn(Blueprint::arm(corners.windows(2).map(|ends| Shape::capsule(ends[0], ends[1], 0.5))))
        .unwrap();
    let (mut crowd, mut push, mut xs, mut ys) =
        (Index::default(), PushApart::default(), [2.0], [-3.0]);
    for _ in 0..60 {
        crowd.rebuild(Items::circles(&xs, &ys, &[0.5])).unwrap();
        ys[0] += 0.2;
        push.run(&crowd, world.index(), None, &mut xs, &mut ys).unwrap();
    }
    assert_near(ys[0], 3.0, 1e-2);
}

#[test]
fn a_bad_call_is_named_and_changes_nothing() {
    let mut world = Pile::new(9, 6.0).world(true);
    let cable = world.spawn_joint(1, 2, Joint::cable([0.0; 2], [0.0; 2], 9.0)).unwrap();
    world.despawn(3).unwrap();
    let (hash, disc) = (world.hash(), || Blueprint::disc([0.0; 2], 1.0));
    let mut no_time = Settings::default();
    no_time.step_seconds = 0.0;
    let refusals: [(Result<(), Error>, &str); _] = [
        (world.spawn(Blueprint::disc([f32::NAN, 0.0], 1.0)).map(drop), "`centre` is [NaN, 0.0]"),
        (world.spawn(Blueprint::disc([0.0; 2], 0.0)).map(drop), "`radius` is 0.0"),
        (world.spawn(disc().mass(-1.0)).map(drop), "`mass` is -1.0"),
        (
            world.spawn(disc().restitution(1.5)).map(drop),
            "`restitution` is 1.5, but must be from 0.0 to 1.0",
        ),
        (world.spawn(Blueprint::arm([])).map(drop), "`capsules.len()` is 0"),
        (world.spawn(Blueprint::arm([Shape::point([0.0; 2])])).map(drop), "must be only capsules"),
        (world.spawn(Blueprint::wall(Shape::rect([1.0; 2], [0.0; 2]))).map(drop), "inverted"),
        (world.spawn_joint(1, 1, Joint::hinge([0.0; 2])).map(drop), "another id"),
        (world.spawn_joint(1, 3, Joint::hinge([0.0; 2])).map(drop), "nothing has the id 3"),
        (
            world.spawn_joint(1, 2, Joint::limited_hinge([0.0; 2], 1.0, 0.0)).map(drop),
            "`upper` is 0.0",
        ),
        (world.set_motor(cable, 1.0, 1.0), "is not that of a hinge or a slider"),
        (world.set_velocity(10, [1.0, 0.0]), "the id 10 is not that of a body"),
        (world.apply_force(1, [f32::INFINITY, 0.0]), "`force`"),
        (world.set_settings(no_time), "`step_seconds` is 0.0"),
        (world.despawn(3), "nothing has the id 3"),
    ];
    for (refusal, cause) in refusals {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.hash(), hash);
}

/// Any calls, with values from all over their ranges. Many are refused.
fn abuse(backend: Backend, seed: u64) -> u64 {
    let (mut world, mut random) = (with_floor(), Random::seeded(seed));
    world.set_index(Index::new(backend));
    for _ in 0..300 {
        let mut number = || {
            [1.0, 3.0, 1e-4, 1e3, 1e6, 1e9, 1e18, 0.0][random.below(3 + seed as usize % 6)]
                * random.between(-1.0, 1.0)
        };
        let ([a, b], size) = ([(); 2].map(|()| [number(), number()]), number().abs());
        let [id, other] = [(); 2].map(|()| random.below(world.bodies().next_id() as usize) as u64);
        let _ = match random.below(13) {
            0 | 1 => {
                world.spawn(Blueprint::disc(a, size).mass(b[0].abs()).restitution(0.9)).map(drop)
            }
            2 => world
                .spawn(
                    Blueprint::arm([Shape::capsule(a, b, size), Shape::capsule(b, b, 0.1)])
                        .mass(size),
                )
                .map(drop),
            3 => world.spawn(Blueprint::wall(Shape::segment(a, b))).map(drop),
            4 => world
                .spawn_joint(id, other, Joint::limited_hinge(a, -1.0, 1.0))
                .and_then(|hinge| world.set_motor(hinge, b[0], size)),
            5 => world
                .spawn_joint(id, other, Joint::cable(a, b, size))
                .and_then(|cable| world.set_winch(cable, b[1])),
            6 => world.despawn(id),
            7 => world.set_position(id, a).and(world.set_radius(other, size)),
            8 => world
                .apply_force(id, a)
                .and(world.apply_torque(id, b[0]))
                .and(world.apply_impulse(other, b)),
            9 => world.spawn(Blueprint::disc(a, size).kinematic().velocity(b).spin(size)).map(drop),
            _ => {
                world.step();
                Ok(())
            }
        };
        assert!(world.index().len() >= world.bodies().len());
        assert!(
            world
                .velocities()
                .as_flattened()
                .iter()
                .chain(world.angles())
                .all(|value| value.is_finite())
        );
    }
    world.hash()
}

#[test]
fn no_calls_break_a_world_or_tell_the_backends_apart() {
    (0..60).into_par_iter().for_each(|seed| {
        let hashes = Backend::ALL.iter().map(|&backend| abuse(backend, seed)).collect::<Vec<_>>();
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "seed {seed}");
    });
}

#[test]
fn a_slow_motor_runs_on_and_a_stalled_one_sleeps() {
    for (upper, angle) in [(3.0, 0.5), (0.2, 0.2)] {
        let mut world = with_floor();
        let hand = world.spawn(Blueprint::disc([0.0, 5.0], 0.5)).unwrap();
        let hinge =
            world.spawn_joint(1, hand, Joint::limited_hinge([0.0, 5.0], 0.0, upper)).unwrap();
        world.set_motor(hinge, 0.05, 10.0).unwrap();
        run(&mut world, 600);
        assert_near(world.hinge_angle(hinge).unwrap(), angle, 2e-3);
        assert_eq!(world.motion(hand).unwrap().asleep, angle == upper);
    }
}

#[test]
fn a_hinge_can_leave_its_two_things_colliding() {
    for (collides, angle) in [(true, -0.46), (false, -1.0)] {
        let mut world = with_floor();
        let arm =
            world.spawn(Blueprint::arm([Shape::capsule([0.0, 1.0], [2.0, 1.0], 0.1)])).unwrap();
        let hinge = world
            .spawn_joint(1, arm, Joint::limited_hinge([0.0, 1.0], -1.0, 0.0).colliding(collides))
            .unwrap();
        run(&mut world, 120);
        assert_near(world.hinge_angle(hinge).unwrap(), angle, 0.01);
    }
}

#[test]
fn a_kick_off_centre_spins_and_new_layers_take_effect() {
    let mut world = with_floor();
    let disc = world.spawn(Blueprint::disc([0.0, 2.0], 2.0).mass(3.0)).unwrap();
    world.apply_impulse_at(disc, [3.0, 0.0], [0.0, 3.0]).unwrap();
    assert_eq!((velocity(&world, disc), world.motion(disc).unwrap().spin), ([1.0, 0.0], -0.5));
    world.set_layers(disc, 1, 0).unwrap();
    run(&mut world, 60);
    assert!(place(&world, disc)[1] < -2.0);
}
