//! A bounce gives back its share, and no more.

use crate::{on_each_backend, place, run, velocity, weightless, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, Joint, World};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;
use clawfin_tests::piles::upright_world;

/// How far a body rises over its place of rest, in each of its flights in the next seconds.
fn peaks(world: &mut World, body: u64, rest: f32, seconds: f32) -> Vec<f32> {
    let mut peaks = Vec::new();
    for _ in 0..(seconds / world.settings().step_seconds) as usize {
        let rises = velocity(world, body)[1] > 0.0;
        world.step();
        if rises && velocity(world, body)[1] <= 0.0 {
            peaks.push(place(world, body)[1] - rest);
        }
    }
    peaks
}

#[test]
fn a_perfect_ball_comes_back_to_where_it_was_dropped() {
    let floor = Shape::capsule([-9.0, -0.5], [9.0, -0.5], 0.5);
    let floors = [
        Blueprint::wall(floor),
        Blueprint::arm([floor]).kinematic(),
        Blueprint::disc([0.0, -9.0], 9.0).kinematic(),
    ];
    for (drop, (rate, substeps)) in [0.4, 3.0, 5.0, 10.0, 200.0]
        .into_iter()
        .flat_map(|drop| [(60.0, 4), (30.0, 1), (144.0, 8)].map(|steps| (drop, steps)))
    {
        for floor in &floors {
            let mut world = upright_world(|settings| {
                (settings.step_seconds, settings.substeps) = (1.0 / rate, substeps)
            });
            world.spawn(floor.clone()).unwrap();
            let ball =
                world.spawn(Blueprint::disc([0.0, 0.5 + drop], 0.5).restitution(1.0)).unwrap();
            let peaks = peaks(&mut world, ball, 0.5, 30.0);
            assert!(
                peaks.len() >= 2 && peaks.iter().all(|peak| (peak / drop - 1.0).abs() < 0.02),
                "{drop} at {rate}: {peaks:?}"
            );
        }
    }
}

#[test]
fn each_bounce_keeps_the_square_of_the_restitution_and_then_the_ball_rests() {
    let mut world = with_floor();
    let ball = world.spawn(Blueprint::disc([0.0, 10.5], 0.5).restitution(0.7)).unwrap();
    let peaks = peaks(&mut world, ball, 0.5, 12.0);
    peaks
        .iter()
        .zip([4.9, 2.401, 1.176, 0.576])
        .for_each(|(&peak, expected)| assert_near(peak, expected, 0.02));
    assert!(peaks.len() >= 4 && world.motion(ball).unwrap().asleep);
}

#[test]
fn a_knock_passes_down_a_newtons_cradle() {
    let mut world = weightless();
    let balls = [-2.0, 0.0, 1.0, 2.0, 3.0]
        .map(|x| world.spawn(Blueprint::disc([x, 0.0], 0.5).restitution(1.0)).unwrap());
    world.set_velocity(balls[0], [7.0, 0.0]).unwrap();
    run(&mut world, 30);
    balls
        .into_iter()
        .zip([0.0, 0.0, 0.0, 0.0, 7.0])
        .for_each(|(ball, speed)| assert_near(velocity(&world, ball)[0], speed, 1e-3));
    assert_near(place(&world, balls[4])[0], 5.5, 1e-2);
}

#[test]
fn a_gas_keeps_its_energy_on_every_backend() {
    let gas = || {
        let mut world = upright_world(|settings| {
            (settings.gravity, settings.bounce_speed) = ([0.0, -10.0], 0.0)
        });
        let (corners, mut random) =
            ([[0.0, 0.0], [30.0, 0.0], [30.0, 30.0], [0.0, 30.0], [0.0, 0.0]], Random::seeded(8));
        for nth in 0..196_u8 {
            let (at, velocity) = (
                [nth % 14, nth / 14].map(|at| 2.0 + 2.0 * f32::from(at)),
                [(); 2].map(|()| random.between(-40.0, 40.0)),
            );
            world
                .spawn(
                    Blueprint::disc(at, random.between(0.1, 0.7))
                        .velocity(velocity)
                        .restitution(1.0)
                        .friction(0.0),
                )
                .unwrap();
        }
        corners.windows(2).for_each(|side| {
            _ = world.spawn(Blueprint::wall(Shape::segment(side[0], side[1]))).unwrap()
        });
        world
    };
    let energy = |world: &World| {
        let bodies = world.velocities().iter().zip(world.bodies().ys());
        bodies.map(|([x, y], height)| (x * x + y * y) / 2.0 + 10.0 * height).sum::<f32>()
    };
    let hashes = on_each_backend(gas).map(|mut world| {
        let start = energy(&world);
        run(&mut world, 600);
        assert_near(energy(&world) / start, 1.0, 0.01);
        world.hash()
    });
    assert!(hashes.collect::<Vec<_>>().windows(2).all(|two| two[0] == two[1]));
}

#[test]
fn a_ball_bounces_off_a_light_flipper_that_its_motor_holds() {
    let mut world = weightless();
    let post = world.spawn(Blueprint::wall(Shape::point([0.0; 2]))).unwrap();
    let flipper = world.spawn(Blueprint::arm([Shape::capsule([0.0; 2], [3.0, 0.0], 0.2)])).unwrap();
    let hinge = world.spawn_joint(post, flipper, Joint::hinge([0.0; 2])).unwrap();
    world.set_motor(hinge, 0.0, 1e5).unwrap();
    let ball = world
        .spawn(Blueprint::disc([1.5, 2.0], 0.5).velocity([0.0, -10.0]).restitution(0.8))
        .unwrap();
    run(&mut world, 30);
    assert_near(velocity(&world, ball)[1], 8.0, 0.4);
}

#[test]
fn a_pile_of_bouncy_discs_comes_to_rest() {
    let mut world = with_floor();
    for x in [-4.0, 4.0] {
        world.spawn(Blueprint::wall(Shape::segment([x, 0.0], [x, 200.0]))).unwrap();
    }
    let mut random = Random::seeded(1);
    for nth in 0..200_u8 {
        let at = [
            1.3 * f32::from(nth % 5) - 2.6 + random.between(-0.1, 0.1),
            20.0 + 1.1 * f32::from(nth / 5),
        ];
        world.spawn(Blueprint::disc(at, 0.5).restitution(0.8)).unwrap();
    }
    run(&mut world, 2400);
    assert!(world.bodies().iter().all(|disc| world.motion(disc.id).unwrap().asleep));
    assert_near(
        clawfin_tests::piles::worst_overlap(world.bodies().xs(), world.bodies().ys()),
        0.0,
        0.1,
    );
}

#[test]
fn a_plank_that_lands_flat_bounces_flat() {
    for pieces in [1_u8, 20] {
        let mut world = upright_world(|_| {});
        let plank = Blueprint::arm([Shape::capsule([-0.7, 5.5], [1.3, 5.5], 0.5)]).restitution(1.0);
        let plank = world.spawn(plank).unwrap();
        for nth in 0..pieces {
            let [from, to] =
                [nth, nth + 1].map(|end| 20.0 * f32::from(end) / f32::from(pieces) - 10.0);
            world.spawn(Blueprint::wall(Shape::rect([from, -1.0], [to, 0.0]))).unwrap();
        }
        let peaks = peaks(&mut world, plank, 0.5, 30.0);
        assert!(peaks.len() > 10 && peaks.iter().all(|peak| (peak - 5.0).abs() < 0.1), "{peaks:?}");
    }
}

#[test]
fn a_fast_ball_bounces_off_a_hinge_wherever_in_the_step_it_lands() {
    for (speed, nth) in
        [60.0, 100.0, 700.0].into_iter().flat_map(|speed| (0..10_u8).map(move |nth| (speed, nth)))
    {
        let mut world = weightless();
        let post = world.spawn(Blueprint::wall(Shape::point([0.0, 50.0]))).unwrap();
        let bar =
            world.spawn(Blueprint::arm([Shape::capsule([0.0, -2.0], [0.0, 2.0], 0.2)])).unwrap();
        world.spawn_joint(post, bar, Joint::hinge([0.0; 2])).unwrap();
        let ball = Blueprint::disc([-3.0 - 0.1 * f32::from(nth), 0.0], 0.25).velocity([speed, 0.0]);
        let ball = world.spawn(ball.restitution(1.0)).unwrap();
        for _ in 0..8 {
            world.step();
            assert_near(place(&world, bar)[0], 0.0, 0.25);
        }
        assert_near(velocity(&world, ball)[0] / speed, -1.0, 0.05);
    }
}

#[test]
fn a_ball_goes_on_along_a_corridor_of_its_own_width() {
    let mut world = weightless();
    for y in [-0.5, 0.5] {
        world.spawn(Blueprint::wall(Shape::segment([-9.0, y], [99.0, y]))).unwrap();
    }
    let ball = Blueprint::disc([0.0; 2], 0.5).velocity([5.0, 2.0]).restitution(1.0).friction(0.0);
    let ball = world.spawn(ball).unwrap();
    run(&mut world, 120);
    assert_near(place(&world, ball)[0], 10.0, 0.01);
}
