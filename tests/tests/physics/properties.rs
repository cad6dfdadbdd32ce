//! Changing what a body is made of.

use crate::{angle, crate_at, is_asleep, place, run, velocity, weightless, with_floor};
use clawfin::physics::{Blueprint, BodyType};
use clawfin_tests::assert_near;

#[test]
fn each_setter_gives_the_world_that_the_blueprint_would() {
    let [mut built, mut changed] = [with_floor(), with_floor()];
    let block = || crate_at([0.0, 3.0]).angle(0.3).velocity([4.0, 0.0]);
    let made =
        block().mass(7.0).friction(0.2).rolling_resistance(0.1).restitution(0.5).damping(0.3, 0.4);
    let id = built.spawn(made.gravity_scale(2.0).fixed_rotation()).unwrap();
    changed.spawn(block().kinematic().spin(2.0)).unwrap();
    changed.set_mass(id, 7.0).unwrap();
    changed.set_friction(id, 0.2).unwrap();
    changed.set_rolling_resistance(id, 0.1).unwrap();
    changed.set_restitution(id, 0.5).unwrap();
    changed.set_damping(id, 0.3, 0.4).unwrap();
    changed.set_gravity_scale(id, 2.0).unwrap();
    changed.set_fixed_rotation(id, true).unwrap();
    changed.set_body_type(id, BodyType::Dynamic).unwrap();
    assert_eq!(changed.properties(id), built.properties(id));
    assert_eq!(changed.snapshot().to_bytes(), built.snapshot().to_bytes());
    run(&mut changed, 300);
    assert_eq!(angle(&changed, id), 0.3);
    assert_near(changed.properties(id).unwrap().inertia, 7.0 / 6.0, 1e-5);
}

#[test]
fn gravity_scales() {
    let mut world = with_floor();
    let ids = [(0.0, 0.0), (3.0, 0.5), (6.0, -1.0)]
        .map(|(x, scale)| world.spawn(crate_at([x, 50.0]).gravity_scale(scale)).unwrap());
    run(&mut world, 60);
    ids.into_iter()
        .zip([0.0, -5.0, 10.0])
        .for_each(|(id, speed)| assert_near(velocity(&world, id)[1], speed, 1e-3));
}

#[test]
fn a_disc_that_cannot_turn_slides_to_a_stop() {
    let mut world = with_floor();
    let disc = world
        .spawn(Blueprint::disc([0.0, 0.5], 0.5).velocity([6.0, 0.0]).fixed_rotation())
        .unwrap();
    world.apply_torque(disc, 50.0).and(world.apply_impulse_at(disc, [0.0; 2], [9.0; 2])).unwrap();
    run(&mut world, 120);
    assert_near(place(&world, disc)[0], 3.0, 0.05);
    assert_eq!(angle(&world, disc), 0.0);
}

#[test]
fn a_frozen_body_bears_a_load_and_falls_with_it_when_thawed() {
    let mut world = with_floor();
    let [lower, upper] =
        [5.0, 6.0].map(|y| world.spawn(crate_at([0.0, y]).velocity([0.0, -1.0])).unwrap());
    world.set_body_type(lower, BodyType::Static).unwrap();
    run(&mut world, 90);
    assert!(is_asleep(&world, upper) && place(&world, lower) == [0.0, 5.0]);
    world.set_body_type(lower, BodyType::Dynamic).unwrap();
    world.step();
    assert_eq!(world.events(), []);
    run(&mut world, 180);
    assert_near(place(&world, upper)[1], 1.5, 0.01);
}

#[test]
fn a_wall_that_turns_to_ice_lets_a_sleeper_go() {
    let mut world = weightless();
    let mut settings = *world.settings();
    settings.gravity = [2.0, -10.0];
    world.set_settings(settings).unwrap();
    let floor = world.spawn(Blueprint::rect([-9.0, -1.0], [9.0, 0.0]).into_wall()).unwrap();
    let block = world.spawn(crate_at([0.0, 0.5])).unwrap();
    run(&mut world, 60);
    world.set_friction(floor, 0.6).unwrap();
    assert!(is_asleep(&world, block));
    world.set_friction(floor, 0.0).unwrap();
    run(&mut world, 60);
    assert_near(velocity(&world, block)[0], 2.0, 0.02);
}

#[test]
fn an_impossible_value_is_named_and_changes_nothing() {
    let mut world = with_floor();
    let [post, block] =
        [crate_at([5.0, 0.5]).body_type(BodyType::Static), crate_at([0.0, 0.5]).fixed_rotation()]
            .map(|thing| world.spawn(thing).unwrap());
    run(&mut world, 60);
    let bytes = world.snapshot().to_bytes();
    for (refusal, cause) in [
        (world.set_mass(block, 0.0), "`mass` is 0.0"),
        (world.set_mass(1, 1.0), "not that of a body"),
        (world.set_friction(1, -1.0), "`friction` is -1.0"),
        (world.set_restitution(block, 2.0), "`restitution` is 2.0"),
        (world.set_damping(block, 1.0, f32::NAN), "`damping` is NaN"),
        (world.set_gravity_scale(block, f32::INFINITY), "`gravity_scale` is inf"),
        (world.set_body_type(1, BodyType::Dynamic), "not that of a body"),
        (world.set_radius(block, 1.0), "not that of a disc"),
        (world.set_velocity(post, [1.0, 0.0]), "it is static"),
        (world.set_spin(block, 1.0), "its rotation is fixed"),
        (world.properties(9).map(drop), "nothing has the id 9"),
    ] {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.snapshot().to_bytes(), bytes);
}
