//! Inputs that broke other engines.

use crate::{on_each_backend, place, run, top_speed, weightless, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, Circles, Contact, Joint, World};
use clawfin::spatial::Shape;
use clawfin_tests::piles::{Pile, upright_world};
use clawfin_tests::{assert_near, seeded};
use proptest::prelude::*;

#[track_caller]
fn assert_contact(shape: Shape, centre: [f32; 2], radius: f32, normal: [f32; 2], depth: f32) {
    let (xs, ys, radii, mut found) = ([centre[0]], [centre[1]], [radius], Vec::new());
    Circles::new(&xs, &ys, &radii)
        .unwrap()
        .contacts(0..1, &shape, |_, contact| found.push(contact));
    assert_eq!(found, [Contact::between(&shape, centre, radius)]);
    assert_near(found[0].normal[0], normal[0], 1e-5);
    assert_near(found[0].normal[1], normal[1], 1e-5);
    assert_near(found[0].depth, depth, 1e-5);
}

#[test]
fn contacts_have_a_normal_even_at_their_worst() {
    let segment = Shape::segment([0.0, 0.0], [4.0, 0.0]);
    assert_contact(Shape::circle([2.0, 2.0], 1.0), [2.0, 2.0], 0.5, [0.0, 1.0], 1.5);
    assert_contact(Shape::rect([0.0, 0.0], [10.0, 4.0]), [7.0, 3.0], 0.5, [0.0, 1.0], 1.5);
    assert_contact(segment, [4.3, 0.4], 1.0, [0.6, 0.8], 0.5);
    assert_contact(segment, [2.0, 0.0], 1.0, [0.0, 1.0], 1.0);
    assert_contact(Shape::segment([1.0, 1.0], [1.0, 1.0]), [0.0, 1.0], 1.0, [-1.0, 0.0], 0.0);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn one_contact_and_eight_have_the_same_bits(points in prop::array::uniform3(prop::array::uniform2(prop_oneof![-9.0_f32..9.0, (-2..3).prop_map(|step| step as f32)]))) {
        let [a, b, [x, y]] = points;
        for shape in [Shape::segment(a, b), Shape::segment(a, b).bounds().into(), Shape::circle(a, 2.0), Shape::capsule(a, b, 1.0)] {
            let mut found = Vec::new();
            Circles::new(&[x], &[y], &[40.0])?.contacts(0..1, &shape, |_, contact| found.push(contact));
            prop_assert_eq!(format!("{found:?}"), format!("{:?}", [Contact::between(&shape, [x, y], 40.0)]));
        }
    }

    #[test]
    fn moving_by_the_depth_along_the_normal_only_touches(points in [[-9.0_f32..9.0, -9.0_f32..9.0], [-9.0_f32..9.0, -9.0_f32..9.0], [-9.0_f32..9.0, -9.0_f32..9.0]], radius in 0.1_f32..4.0) {
        let [a, b, centre] = points;
        for shape in [Shape::segment(a, b), Shape::segment(a, b).bounds().into(), Shape::circle(a, 2.0), Shape::capsule(a, b, 1.0)] {
            let Contact { normal, depth, .. } = Contact::between(&shape, centre, radius);
            let moved = [0, 1].map(|axis| centre[axis] + normal[axis] * depth);
            prop_assert!((shape.distance_to(moved) - radius).abs() < 1e-3 && (normal[0].hypot(normal[1]) - 1.0).abs() < 1e-5);
        }
    }
}

#[test]
fn a_small_fast_disc_never_passes_a_wall() {
    for mut world in on_each_backend(weightless) {
        world.spawn(Blueprint::wall(Shape::segment([3.0, -50.0], [3.0, 50.0]))).unwrap();
        let disc = world.spawn(Blueprint::disc([0.0, 0.0], 0.1)).unwrap();
        for _ in 0..100 {
            world.set_velocity(disc, [600.0, 0.0]).unwrap();
            world.step();
            assert!(place(&world, disc)[0] < 3.0);
        }
        assert_near(place(&world, disc)[0], 2.9, 0.08);
    }
}

#[test]
fn nothing_leaves_a_closed_triangle_however_hard_it_is_hit() {
    let (mut world, mut random) = (upright_world(|_| {}), Random::seeded(4));
    let corners = [[-6.0, 0.0], [30.0, 0.0], [-6.0, 6.0], [-6.0, 0.0]];
    for side in corners.windows(2) {
        world.spawn(Blueprint::wall(Shape::segment(side[0], side[1]))).unwrap();
    }
    let mut disc = |nth: u8| {
        let disc = Blueprint::disc(
            [f32::from(nth % 10) - 5.0, 0.5 + f32::from(nth / 10)],
            random.between(0.05, 0.5),
        );
        world
            .spawn(disc.mass(if nth.is_multiple_of(7) { 500.0 } else { 0.1 }).restitution(0.8))
            .unwrap()
    };
    let discs: Vec<u64> = (0..40).map(&mut disc).collect();
    for _ in 0..1500 {
        world
            .set_velocity(discs[random.below(40)], [(); 2].map(|()| random.between(-900.0, 900.0)))
            .unwrap();
        world.step();
        for [x, y] in world.bodies().iter().map(|disc| disc.position) {
            assert!(x > -6.0 && y > 0.0 && y < (30.0 - x) / 6.0, "({x}, {y})");
        }
    }
}

#[test]
fn an_arm_driven_down_onto_a_doll_stalls() {
    for mut world in on_each_backend(with_floor) {
        let doll = world.spawn(Blueprint::disc([3.0, 0.5], 0.5)).unwrap();
        let arm =
            world.spawn(Blueprint::arm([Shape::capsule([0.0, 1.1], [4.0, 1.6], 0.1)])).unwrap();
        let hinge = world.spawn_joint(1, arm, Joint::hinge([0.0, 1.1])).unwrap();
        world.set_motor(hinge, -2.0, 1000.0).unwrap();
        run(&mut world, 300);
        assert_near(world.hinge_angle(hinge).unwrap(), -0.125, 0.02);
        assert_near(world.motion(arm).unwrap().spin, 0.0, 1e-3);
        assert_near(place(&world, doll)[1], 0.5, 0.02);
    }
}

#[test]
fn a_deep_pile_comes_to_rest_without_sleeping() {
    for mut world in on_each_backend(|| Pile::new(300, 12.0).world(false)) {
        run(&mut world, 1800);
        assert!(
            world
                .bodies()
                .iter()
                .all(|disc| disc.position[0].abs() < 6.0 && disc.position[1] > 0.0)
        );
        assert!(top_speed(&world) < 0.01, "{}", top_speed(&world));
    }
}

#[test]
fn a_sleeper_falls_when_its_support_is_removed() {
    for (mut world, support) in on_each_backend(with_floor).zip([2, 1, 2]) {
        let [_, upper] = [0.5, 1.5].map(|y| world.spawn(Blueprint::disc([0.0, y], 0.5)).unwrap());
        run(&mut world, 60);
        assert!(world.motion(upper).unwrap().asleep);
        world.despawn(support).unwrap();
        run(&mut world, 60);
        assert!(place(&world, upper)[1] < 0.51);
    }
}

#[test]
fn discs_spawned_inside_each_other_part_at_a_capped_speed() {
    for mut world in on_each_backend(weightless) {
        for nth in 0..25_u8 {
            world
                .spawn(Blueprint::disc([nth % 5, nth / 5].map(|at| f32::from(at) * 0.1), 0.5))
                .unwrap();
        }
        for _ in 0..240 {
            let before = world.bodies().clone();
            world.step();
            let stride = |(old, new): (clawfin::physics::Body, clawfin::physics::Body)| {
                Shape::point(old.position).distance_to(new.position)
            };
            // Each neighbour is left at 3 a second, and the outermost has two more behind it.
            assert!(
                before
                    .iter()
                    .zip(world.bodies().iter())
                    .map(stride)
                    .all(|stride| stride * 60.0 < 15.0)
            );
            assert!(top_speed(&world) < 15.0);
        }
        let bodies = world.bodies();
        let lifted: Vec<f32> = bodies.ys().iter().map(|y| y + 1000.0).collect();
        assert!(clawfin_tests::piles::worst_overlap(bodies.xs(), &lifted) < 0.01);
    }
}

/// How far a disc of mass 1 sinks in a minute, after its first second, between two upright fingers.
fn slip_between_fingers(mut world: World, force: f32) -> f32 {
    let ceiling = world.spawn(Blueprint::wall(Shape::segment([-5.0, 9.0], [5.0, 9.0]))).unwrap();
    let disc = world.spawn(Blueprint::disc([0.0, 0.0], 0.5).friction(0.8)).unwrap();
    for side in [-1.0, 1.0] {
        let finger = Blueprint::arm([Shape::capsule([0.6 * side, 2.0], [0.6 * side, -1.0], 0.1)]);
        let finger = world.spawn(finger.friction(0.8)).unwrap();
        let hinge = world.spawn_joint(ceiling, finger, Joint::hinge([0.6 * side, 2.0])).unwrap();
        world.set_motor(hinge, -side, 2.0 * force).unwrap();
    }
    run(&mut world, 60);
    let settled = place(&world, disc)[1];
    run(&mut world, 3600);
    settled - place(&world, disc)[1]
}

#[test]
fn fingers_hold_by_friction_without_creeping_until_they_press_too_lightly() {
    let worlds = || on_each_backend(|| upright_world(|settings| settings.sleep = false));
    worlds().for_each(|world| assert_near(slip_between_fingers(world, 20.0), 0.0, 1e-3));
    worlds().for_each(|world| assert!(slip_between_fingers(world, 2.0) > 100.0));
}

#[test]
fn a_snapshot_goes_on_with_the_same_bits() {
    let mut pile = Pile::new(200, 12.0);
    pile.centres.iter_mut().for_each(|centre| centre[1] *= 1.5);
    for mut copy in on_each_backend(weightless) {
        let mut world = pile.world(true);
        run(&mut world, 45);
        copy.restore(&world.snapshot());
        assert_eq!(copy.index().len(), 203);
        for _ in 45..600 {
            world.step();
            copy.step();
            assert_eq!((copy.hash(), copy.events()), (world.hash(), world.events()));
        }
    }
}

#[test]
fn a_snapshot_of_a_world_that_has_just_fallen_asleep_stays_in_step() {
    let mut world =
        upright_world(|settings| (settings.gravity, settings.sleep_speed) = ([0.0; 2], 9.0));
    // Side by side, near enough to be candidates while they move and not once they have stopped.
    for y in [0.0, 1.05] {
        world.spawn(Blueprint::disc([0.0, y], 0.5).velocity([6.0, 0.0])).unwrap();
    }
    let mut copy = weightless();
    for _ in 0..40 {
        copy.restore(&world.snapshot());
        world.step();
        copy.step();
        assert_eq!(copy.hash(), world.hash());
    }
    assert!(world.motion(1).unwrap().asleep);
}
