//! The world against the textbook.

use crate::{place, run, velocity, weightless, with_floor};
use clawfin::physics::{Blueprint, Joint, World};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;
use clawfin_tests::piles::{Pile, RADIUS, upright_world};
use std::f32::consts::TAU;

#[test]
fn free_fall_at_any_step_length() {
    for rate in [30, 60, 144] {
        let mut world = upright_world(|settings| settings.step_seconds = 1.0 / rate as f32);
        let disc =
            world.spawn(Blueprint::disc([0.0; 2], 0.5).mass(7.0).velocity([3.0, 0.0])).unwrap();
        run(&mut world, 2 * rate);
        assert_near(place(&world, disc)[0], 6.0, 1e-3);
        assert_near(place(&world, disc)[1], -20.0, 0.1);
        assert_near(velocity(&world, disc)[1], -20.0, 1e-3);
    }
}

/// The mean time between swings of a body through x = 0, to the left.
fn period(mut world: World, body: u64) -> f32 {
    let mut crossings = Vec::new();
    for step in 0..1800_u16 {
        let before = place(&world, body)[0];
        world.step();
        let after = place(&world, body)[0];
        crossings.extend(
            (before > 0.0 && after <= 0.0).then(|| f32::from(step) + before / (before - after)),
        );
    }
    (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f32 / 60.0
}

#[test]
fn pendulums_keep_their_period() {
    let (angle, pivot) = (0.1_f32, [0.0, 5.0]);
    let (end, widened) = ([2.0 * angle.sin(), 5.0 - 2.0 * angle.cos()], 1.0 + angle * angle / 16.0);

    let mut world = with_floor();
    let bob = world.spawn(Blueprint::disc(end, 0.1)).unwrap();
    world.spawn_joint(1, bob, Joint::cable(pivot, end, 2.0)).unwrap();
    assert_near(period(world, bob) / (TAU * (2.0_f32 / 10.0).sqrt() * widened), 1.0, 0.002);

    let mut world = with_floor();
    let rod = world.spawn(Blueprint::arm([Shape::capsule(pivot, end, 0.002)])).unwrap();
    world.spawn_joint(1, rod, Joint::hinge(pivot)).unwrap();
    assert_near(period(world, rod) / (TAU * (4.0_f32 / 30.0).sqrt() * widened), 1.0, 0.002);
}

/// The speed and the rim's speed of a disc after two seconds on a slope of 3 in 4.
fn down_a_slope(friction: f32, rolling_resistance: f32) -> [f32; 2] {
    let mut world = upright_world(|_| {});
    world
        .spawn(Blueprint::wall(Shape::segment([-4.0, 3.0], [80.0, -60.0])).friction(friction))
        .unwrap();
    let disc =
        Blueprint::disc([0.3, 0.4], 0.5).friction(friction).rolling_resistance(rolling_resistance);
    let disc = world.spawn(disc).unwrap();
    run(&mut world, 120);
    let motion = world.motion(disc).unwrap();
    [motion.velocity[0].hypot(motion.velocity[1]), -motion.spin * 0.5]
}

#[test]
fn a_disc_rolls_slides_or_stays_on_a_slope() {
    for (friction, resistance, expected) in [
        (0.6, 0.0, [8.0, 8.0]),
        (0.0, 0.0, [12.0, 0.0]),
        (0.1, 0.0, [10.4, 3.2]),
        (1.0, 0.3, [4.8, 4.8]),
        (1.0, 0.8, [0.0, 0.0]),
    ] {
        let found = down_a_slope(friction, resistance);
        assert_near(found[0], expected[0], 0.05);
        assert_near(found[1], expected[1], 0.05);
    }
}

#[test]
fn an_undriven_pile_gains_no_energy() {
    let mut pile = Pile::new(200, 12.0);
    pile.centres.iter_mut().for_each(|centre| centre[1] *= 1.5);
    let mut world = pile.world(false);
    let energy = |world: &World| {
        let of_disc = |disc: clawfin::physics::Body| {
            let motion = world.motion(disc.id).unwrap();
            let ([x, y], rim) = (motion.velocity, motion.spin * RADIUS);
            f64::from(10.0 * disc.position[1] + (x * x + y * y) / 2.0 + rim * rim / 4.0)
        };
        world.bodies().iter().map(of_disc).sum::<f64>()
    };
    let (start, mut least) = (energy(&world), energy(&world));
    for _ in 0..1200 {
        world.step();
        least = least.min(energy(&world));
        // Contacts are springs, and give back the little that squeezing them stored.
        assert!(energy(&world) <= start.min(least * 1.01), "{} after {least}", energy(&world));
    }
    assert!(least < 0.7 * start);
}

#[test]
fn impacts_keep_momentum_and_give_back_their_share_of_speed() {
    for restitution in [0.0, 0.5, 1.0] {
        let mut world = weightless();
        let light = world
            .spawn(Blueprint::disc([0.0; 2], 0.5).velocity([8.0, 0.0]).restitution(restitution))
            .unwrap();
        let heavy = world.spawn(Blueprint::disc([3.05, 0.0], 1.0).mass(3.0)).unwrap();
        run(&mut world, 60);
        assert_near(velocity(&world, light)[0], 2.0 - 6.0 * restitution, 0.01);
        assert_near(velocity(&world, heavy)[0], 2.0 + 2.0 * restitution, 0.01);

        let mut world = weightless();
        world
            .spawn(
                Blueprint::wall(Shape::segment([3.0, -9.0], [3.0, 9.0])).restitution(restitution),
            )
            .unwrap();
        let shots = [8.0, 800.0].map(|speed| {
            world.spawn(Blueprint::disc([0.0, speed / 200.0], 0.5).velocity([speed, 0.0])).unwrap()
        });
        run(&mut world, 60);
        assert_near(velocity(&world, shots[0])[0], -8.0 * restitution, 0.01);
        assert_near(velocity(&world, shots[1])[0], -800.0 * restitution, 1.0);
    }
}

#[test]
fn forces_impulses_torques_and_damping() {
    let mut world = weightless();
    let disc = world.spawn(Blueprint::disc([0.0; 2], 2.0).mass(4.0)).unwrap();
    let damped = world
        .spawn(Blueprint::disc([0.0, -50.0], 1.0).velocity([1.0, 0.0]).spin(1.0).damping(1.0, 2.0))
        .unwrap();
    world.apply_impulse(disc, [8.0, 0.0]).unwrap();
    for _ in 0..60 {
        world.apply_force(disc, [0.0, 12.0]).unwrap();
        world.apply_torque(disc, 4.0).unwrap();
        world.step();
    }
    assert_near(velocity(&world, damped)[0], (-1.0_f32).exp(), 0.003);
    assert_near(world.motion(damped).unwrap().spin, (-2.0_f32).exp(), 0.003);
    run(&mut world, 30);
    assert_near(velocity(&world, disc)[0], 2.0, 1e-4);
    assert_near(velocity(&world, disc)[1], 3.0, 1e-3);
    assert_near(world.motion(disc).unwrap().spin, 0.5, 1e-3);
}

#[test]
fn a_motor_lifts_an_arm_to_its_limit_only_with_enough_torque() {
    for (torque, angle) in [(11.0, 0.5), (7.0, -0.4)] {
        let mut world = with_floor();
        let arm =
            world.spawn(Blueprint::arm([Shape::capsule([0.0, 5.0], [2.0, 5.0], 0.01)])).unwrap();
        let hinge = world.spawn_joint(1, arm, Joint::limited_hinge([0.0, 5.0], -0.4, 0.5)).unwrap();
        world.set_motor(hinge, 1.0, torque).unwrap();
        run(&mut world, 180);
        assert_near(world.hinge_angle(hinge).unwrap(), angle, 0.005);
    }
}
