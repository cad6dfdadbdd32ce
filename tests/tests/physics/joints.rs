//! Welds, springs and sliders.

use crate::{angle, crate_at, is_asleep, place, run, velocity, weightless, with_floor};
use clawfin::physics::{Blueprint, Joint};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;
use clawfin_tests::levels::{Level, poses};

#[test]
fn welded_bodies_move_as_one_compound_until_the_weld_is_cut() {
    let shapes = [Shape::rect([-1.0, -0.2], [1.0, 0.2]), Shape::rect([1.0, -0.2], [1.4, 2.0])];
    let [mut welded, mut whole] = [weightless(), weightless()];
    let ids = shapes.map(|shape| welded.spawn(Blueprint::compound([shape])).unwrap());
    let weld = welded.spawn_joint(ids[0], ids[1], Joint::weld()).unwrap();
    whole.spawn(Blueprint::compound(shapes)).unwrap();
    for world in [&mut welded, &mut whole] {
        world.apply_impulse_at(1, [0.3, 1.0], [-1.0, 0.0]).unwrap();
        run(world, 120);
    }
    assert!(angle(&whole, 1).abs() > 1.0);
    for (id, part) in ids.into_iter().zip(whole.parts(1)) {
        assert_near(angle(&welded, id), angle(&whole, 1), 0.02);
        assert!(Shape::point(part.bounds().centre()).distance_to(place(&welded, id)) < 0.03);
    }
    welded.despawn(weld).unwrap();
    run(&mut welded, 120);
    assert!(Shape::point(place(&welded, ids[0])).distance_to(place(&welded, ids[1])) > 2.0);
}

#[test]
fn a_beam_that_is_welded_to_a_wall_holds_a_load() {
    let mut world = with_floor();
    let beam = world.spawn(Blueprint::rect([0.0, 5.0], [4.0, 5.4])).unwrap();
    world.spawn_joint(1, beam, Joint::weld()).unwrap();
    let load = world.spawn(crate_at([3.5, 6.0])).unwrap();
    run(&mut world, 180);
    assert_near(place(&world, load)[1], 5.9, 0.01);
    assert!(is_asleep(&world, load) && angle(&world, beam).abs() < 2e-3);
}

#[test]
fn a_spring_swings_at_its_frequency_whatever_the_mass_and_dies_down_by_its_ratio() {
    for (mass, hertz, ratio) in
        [(1.0, 1.0, 0.0), (500.0, 2.0, 0.0), (1.0, 1.0, 0.1), (0.01, 0.5, 0.3)]
    {
        let mut world = weightless();
        let post = world.spawn(Blueprint::wall(Shape::point([0.0; 2]))).unwrap();
        let bob = world.spawn(Blueprint::disc([4.0, 0.0], 0.2).mass(mass)).unwrap();
        world
            .spawn_joint(post, bob, Joint::spring([0.0; 2], [4.0, 0.0], 3.0, hertz, ratio))
            .unwrap();
        let omega = std::f32::consts::TAU * hertz;
        let damped = omega * (1.0 - ratio * ratio).sqrt();
        for time in (1..=120_u8).map(|step| f32::from(step) / 60.0) {
            world.step();
            let swing = (damped * time).cos() + ratio * omega / damped * (damped * time).sin();
            assert_near(place(&world, bob)[0], 3.0 + (-ratio * omega * time).exp() * swing, 0.08);
        }
    }
}

#[test]
fn the_stiffest_springs_are_stable_and_can_be_changed() {
    let mut world = with_floor();
    let bob = world.spawn(crate_at([0.0, 5.0])).unwrap();
    let springs: Vec<u64> = (0..20)
        .map(|_| {
            world.spawn_joint(1, bob, Joint::spring([0.0, 9.0], [0.0, 5.0], 3.0, 1e4, 0.0)).unwrap()
        })
        .collect();
    run(&mut world, 120);
    assert!(is_asleep(&world, bob));
    assert_near(place(&world, bob)[1], 6.0, 1e-3);
    springs[1..].iter().for_each(|&spring| world.despawn(spring).unwrap());
    world.set_spring(springs[0], 5.0, 1.0, 1.0).unwrap();
    run(&mut world, 240);
    assert_near(place(&world, bob)[1], 4.0 - 10.0 / std::f32::consts::TAU.powi(2), 0.01);
}

#[test]
fn a_slider_keeps_to_its_axis_its_angle_and_its_limits() {
    let mut world = with_floor();
    let block = world.spawn(crate_at([0.0, 50.0])).unwrap();
    let slider = world.spawn_joint(1, block, Joint::limited_slider([4.0, 3.0], -6.0, 1.0)).unwrap();
    for _ in 0..60 {
        world.apply_torque(block, 40.0).unwrap();
        world.step();
    }
    assert_near(world.slider_position(slider).unwrap(), -3.0, 0.02);
    assert_near(velocity(&world, block)[0], -4.8, 0.01);
    assert_near(angle(&world, block), 0.0, 5e-3);
    run(&mut world, 120);
    assert_near(place(&world, block)[0], -4.8, 0.01);
    assert_near(place(&world, block)[1], 46.4, 0.01);

    for (force, position) in [(5.0, -6.0), (7.0, 1.0)] {
        world.set_motor(slider, 2.0, force).unwrap();
        run(&mut world, 400);
        assert_near(world.slider_position(slider).unwrap(), position, 0.01);
    }
}

#[test]
fn a_slider_turns_with_its_first_body_and_keeps_angular_momentum() {
    let mut world = weightless();
    let rod = world.spawn(Blueprint::rect([-3.0, -0.1], [3.0, 0.1]).spin(2.0)).unwrap();
    let bead = world.spawn(crate_at([1.0, 0.0]).velocity([0.0, 2.0]).spin(2.0)).unwrap();
    let slider = world.spawn_joint(rod, bead, Joint::limited_slider([1.0, 0.0], 0.0, 2.0)).unwrap();
    let momentum = |world: &clawfin::physics::World| {
        let of = |id| {
            let (made, [x, y], motion) =
                (world.properties(id).unwrap(), place(world, id), world.motion(id).unwrap());
            made.inertia * motion.spin
                + made.mass * (x * motion.velocity[1] - y * motion.velocity[0])
        };
        of(rod) + of(bead)
    };
    let before = momentum(&world);
    run(&mut world, 200);
    assert_near(momentum(&world) / before, 1.0, 0.02);
    assert_near(world.slider_position(slider).unwrap(), 2.0, 0.01);
    assert_near(angle(&world, bead), angle(&world, rod), 1e-3);
    let ([x, y], [rod_x, rod_y]) = (place(&world, bead), place(&world, rod));
    assert_near((y - rod_y).atan2(x - rod_x), angle(&world, rod), 2e-3);
}

#[test]
fn a_net_of_hinges_holds_together_across_strips() {
    let level = Level::joint_grid(44);
    let mut world = level.world();
    run(&mut world, 300);
    assert!(level.worst_stretch(&poses(&world)) < 0.1, "{}", level.worst_stretch(&poses(&world)));
}

#[test]
fn a_newtons_cradle_works_on_strings_on_a_floor_and_in_space() {
    for setting in ["strings", "floor", "space"] {
        let mut world = if setting == "space" { weightless() } else { with_floor() };
        let y = if setting == "floor" { 0.5 } else { 3.0 };
        let balls = [-1.2, 0.0, 1.0, 2.0, 3.0].map(|x| {
            world.spawn(Blueprint::disc([x, y], 0.5).restitution(1.0).friction(0.0)).unwrap()
        });
        for ball in balls.into_iter().filter(|_| setting == "strings") {
            let [x, _] = place(&world, ball);
            world.spawn_joint(1, ball, Joint::cable([x, 23.0], [x, y], 20.0)).unwrap();
        }
        run(&mut world, 45);
        world.set_velocity(balls[0], [5.0, 0.0]).unwrap();
        run(&mut world, 8);
        assert_near(velocity(&world, balls[4])[0], 5.0, 0.05);
        balls[..4].iter().for_each(|&ball| assert_near(velocity(&world, ball)[0], 0.0, 0.05));
    }
}

#[test]
fn an_impossible_joint_is_named_and_changes_nothing() {
    let mut world = with_floor();
    let block = world.spawn(crate_at([0.0, 1.0])).unwrap();
    let slider = world.spawn_joint(1, block, Joint::slider([1.0, 0.0])).unwrap();
    let spring =
        world.spawn_joint(1, block, Joint::spring([0.0; 2], [0.0, 1.0], 1.0, 1.0, 1.0)).unwrap();
    let bytes = world.snapshot().to_bytes();
    for (refusal, cause) in [
        (world.spawn_joint(1, block, Joint::slider([0.0; 2])).map(drop), "`axis` is [0.0, 0.0]"),
        (
            world.spawn_joint(1, block, Joint::limited_slider([1.0; 2], 1.0, 0.0)).map(drop),
            "`upper` is 0.0",
        ),
        (
            world.spawn_joint(1, block, Joint::spring([0.0; 2], [0.0; 2], 1.0, 0.0, 0.0)).map(drop),
            "`hertz` is 0.0",
        ),
        (world.spawn_joint(slider, block, Joint::weld()).map(drop), "not that of a body or a wall"),
        (world.set_spring(spring, -1.0, 1.0, 1.0), "`length` is -1.0"),
        (world.set_spring(slider, 1.0, 1.0, 1.0), "not that of a spring"),
        (world.set_motor(slider, 1.0, -1.0), "`max_force` is -1.0"),
        (world.slider_position(spring).map(drop), "not that of a slider"),
    ] {
        let message = refusal.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(world.snapshot().to_bytes(), bytes);
}

#[test]
fn a_walls_anchors_move_together_and_a_bad_move_changes_nothing() {
    let mut world = with_floor();
    let discs = [0.0, 4.0].map(|x| world.spawn(Blueprint::disc([x, 5.0], 0.5)).unwrap());
    for (disc, x) in discs.into_iter().zip([0.0, 4.0]) {
        world.spawn_joint(1, disc, Joint::hinge([x, 5.0])).unwrap();
    }
    run(&mut world, 120);
    let before = world.snapshot().to_bytes();
    assert!(world.move_anchors(1, [0.0; 2], [f32::INFINITY, 0.0], 0.0).is_err());
    assert!(world.move_anchors(1, [0.0; 2], [1.0; 2], f32::NAN).is_err());
    assert!(world.move_anchors(discs[0], [0.0; 2], [1.0; 2], 0.0).is_err());
    assert!(world.snapshot().to_bytes() == before);

    world.move_anchors(1, [0.0; 2], [0.0, 2.0], 0.0).unwrap();
    run(&mut world, 120);
    discs
        .iter()
        .for_each(|&disc| assert_near(world.bodies().get(disc).unwrap().position[1], 7.0, 0.01));
}
