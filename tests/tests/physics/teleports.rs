//! Joined bodies follow a body or a wall that is teleported, and are not flung.

use crate::{place, weightless};
use clawfin::physics::{Blueprint, Joint, Shelf, Snapshot, World};
use clawfin::spatial::Shape;
use glam::Vec2;
use std::f32::consts::FRAC_PI_2;

fn post(world: &mut World, at: [f32; 2]) -> u64 {
    world.spawn(Blueprint::wall(Shape::point(at))).unwrap()
}

/// Two discs that hang from a mount at the origin, on this joint and a hinge.
fn hang(world: &mut World, mount: u64, joint: Joint) -> [u64; 2] {
    let discs = [2.0, 4.0].map(|y| world.spawn(Blueprint::disc([0.0, y], 0.5)).unwrap());
    world.spawn_joint(mount, discs[0], joint).unwrap();
    world.spawn_joint(discs[0], discs[1], Joint::hinge([0.0, 3.0])).unwrap();
    discs
}

/// The greatest speed of any body in the next second.
fn top_speed(world: &mut World) -> f32 {
    let speeds = (0..60).map(|_| {
        world.step();
        world.velocities().iter().map(|&it| Vec2::from(it).length()).fold(0.0, f32::max)
    });
    speeds.fold(0.0, f32::max)
}

#[track_caller]
fn assert_rest<const N: usize>(world: &mut World, bodies: [u64; N], places: [[f32; 2]; N]) {
    let speed = top_speed(world);
    assert!(speed < 0.3, "a speed of {speed}");
    for (body, expected) in bodies.into_iter().zip(places) {
        let found = Vec2::from(place(world, body));
        assert!(found.distance(expected.into()) < 0.05, "{found} for {expected:?}");
    }
}

#[test]
fn what_hangs_on_a_wall_comes_along_even_from_a_shelf() {
    for joint in [
        Joint::hinge([0.0; 2]),
        Joint::limited_hinge([0.0; 2], -0.1, 0.1),
        Joint::weld(),
        Joint::limited_slider([0.0, 1.0], -1.0, 0.0),
        Joint::cable([0.0; 2], [0.0, 1.5], 1.5),
    ] {
        for shelved in [&[][..], &[0], &[1], &[0, 1], &[1, 0]] {
            let (mut world, mut shelf) = (World::default(), Shelf::default());
            let wall = post(&mut world, [0.0; 2]);
            let discs = hang(&mut world, wall, joint);
            shelved.iter().for_each(|&nth| shelf.take(&mut world, discs[nth]));
            shelf.move_anchors(&mut world, wall, [0.0; 2], [0.0, -50.0], 0.0).unwrap();
            shelved.iter().for_each(|&nth| shelf.put_back(&mut world, discs[nth]).unwrap());
            assert_rest(&mut world, discs, [[0.0, -48.0], [0.0, -46.0]]);
        }
    }
}

#[test]
fn a_pendulum_follows_its_wall_whether_or_not_the_game_moves_it_too() {
    let places = [[5.0, 2.0], [5.0, 4.0]];
    for moved in [&[][..], &[0], &[1], &[0, 1]] {
        let mut world = World::default();
        let wall = post(&mut world, [0.0; 2]);
        let discs = hang(&mut world, wall, Joint::hinge([0.0; 2]));
        moved.iter().for_each(|&nth| world.set_position(discs[nth], places[nth]).unwrap());
        world.move_anchors(wall, [0.0; 2], [5.0, 0.0], 0.0).unwrap();
        // A file keeps what has yet to be mended.
        let mut world = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().into();
        assert_rest(&mut world, discs, places);
    }
}

#[test]
fn joined_bodies_follow_a_body_that_is_moved_and_turned() {
    let mut world = weightless();
    let torso = world.spawn(Blueprint::disc([0.0; 2], 1.0)).unwrap();
    let discs = hang(&mut world, torso, Joint::weld());
    world.set_position(torso, [100.0, 0.0]).unwrap();
    world.set_angle(torso, FRAC_PI_2).unwrap();
    assert_rest(&mut world, [torso, discs[0], discs[1]], [[100.0, 0.0], [98.0, 0.0], [96.0, 0.0]]);
}

#[test]
fn a_bob_that_is_put_elsewhere_on_its_arc_stays_near_there() {
    let mut world = weightless();
    let wall = post(&mut world, [0.0; 2]);
    let bob = world.spawn(Blueprint::disc([0.0, 4.0], 0.3)).unwrap();
    world.spawn_joint(wall, bob, Joint::hinge([0.0; 2])).unwrap();
    world.set_position(bob, [4.0, 0.0]).unwrap();
    assert_rest(&mut world, [bob], [[4.0, 0.0]]);
}

#[test]
fn a_lamp_on_two_cables_is_raised_once() {
    let mut world = World::default();
    let lamp = world.spawn(Blueprint::disc([0.0, 4.0], 0.4)).unwrap();
    for x in [-3.0, 3.0] {
        let wall = post(&mut world, [x, 0.0]);
        world.spawn_joint(wall, lamp, Joint::cable([x, 0.0], [0.0, 4.0], 5.0)).unwrap();
        world.move_anchors(wall, [0.0; 2], [0.0, -6.0], 0.0).unwrap();
    }
    assert_rest(&mut world, [lamp], [[0.0, -2.0]]);
}

#[test]
fn a_rope_between_two_walls_is_not_flung_when_either_or_both_move() {
    let (still, far) = (([0.0; 2], 0.0), ([300.0, 40.0], 1.5));
    for moves in [[([3.0, 2.0], 0.0), still], [still, ([-5.0, 0.0], 0.0)], [far; 2]] {
        let mut world = weightless();
        let walls = [0.0, 100.0].map(|x| post(&mut world, [x, 0.0]));
        let links = (0..100_u8).map(|nth| Blueprint::disc([f32::from(nth) + 0.5, 0.0], 0.3));
        let mut ids: Vec<u64> = links.map(|link| world.spawn(link).unwrap()).collect();
        ids.insert(0, walls[0]);
        ids.push(walls[1]);
        for (x, ends) in (0_u8..).zip(ids.windows(2)) {
            // A rope that is exactly straight could not choose a side to sag to.
            let at = [f32::from(x), 0.2 * f32::from(x % 2)];
            world.spawn_joint(ends[0], ends[1], Joint::hinge(at)).unwrap();
        }
        for (wall, (to, turn)) in walls.into_iter().zip(moves) {
            world.move_anchors(wall, [0.0; 2], to, turn).unwrap();
        }
        let speed = top_speed(&mut world);
        // Links that come to overlap part at up to `push_speed`.
        assert!(speed < world.settings().push_speed, "a speed of {speed} after {moves:?}");
    }
}

#[test]
fn short_moves_take_no_body_through_a_wall() {
    for joint in [Joint::hinge([0.0; 2]), Joint::weld(), Joint::cable([0.0; 2], [0.0, 2.0], 2.0)] {
        let mut world = World::default();
        let wall = post(&mut world, [0.0; 2]);
        let discs = hang(&mut world, wall, joint);
        world.spawn(Blueprint::wall(Shape::segment([2.0, -99.0], [2.0, 99.0]))).unwrap();
        for _ in 0..60 {
            world.move_anchors(wall, [0.0; 2], [0.1, 0.0], 0.0).unwrap();
            world.step();
            assert!(discs.iter().all(|&disc| place(&world, disc)[0] < 2.0), "{joint:?}");
        }
    }
}

/// A chassis at the origin, with a wheel at (±1, 1) on a slider and a spring.
fn car(world: &mut World) -> [u64; 3] {
    let chassis = world.spawn(Blueprint::rect([-1.5, -0.3], [1.5, 0.3])).unwrap();
    let [left, right] = [-1.0, 1.0].map(|x| {
        let wheel = world.spawn(Blueprint::disc([x, 1.0], 0.4)).unwrap();
        world.spawn_joint(chassis, wheel, Joint::slider([0.0, 1.0])).unwrap();
        world
            .spawn_joint(chassis, wheel, Joint::spring([x, 0.0], [x, 1.0], 1.0, 4.0, 0.7))
            .unwrap();
        wheel
    });
    [chassis, left, right]
}

#[test]
fn a_car_arrives_whole_in_one_move_or_many_and_out_of_a_pool() {
    for ([x, y], moves, is_pooled) in [
        ([50.0, -20.0], 1_u8, false),
        ([0.0, -3.0], 1, false),
        ([6.0, 0.0], 40, false),
        ([100.0, 0.0], 1, true),
    ] {
        let (mut world, mut shelf) = (weightless(), Shelf::default());
        let bodies = car(&mut world);
        if is_pooled {
            bodies.iter().for_each(|&body| shelf.take(&mut world, body));
            bodies.iter().for_each(|&body| shelf.put_back(&mut world, body).unwrap());
        }
        for nth in 1..=moves {
            let share = f32::from(nth) / f32::from(moves);
            world.set_position(bodies[0], [share * x, share * y]).unwrap();
        }
        assert_rest(&mut world, bodies, [[x, y], [x - 1.0, y + 1.0], [x + 1.0, y + 1.0]]);
    }
}

#[test]
fn a_body_from_a_shelf_goes_to_what_it_is_joined_to() {
    let (mut world, mut shelf) = (weightless(), Shelf::default());
    let torso = world.spawn(Blueprint::disc([0.0; 2], 1.0)).unwrap();
    let discs = hang(&mut world, torso, Joint::weld());
    shelf.take(&mut world, discs[1]);
    world.set_position(torso, [100.0, 0.0]).unwrap();
    world.step();
    shelf.put_back(&mut world, discs[1]).unwrap();
    assert_rest(&mut world, [torso, discs[1]], [[100.0, 0.0], [100.0, 4.0]]);
}

#[test]
fn a_door_keeps_the_angle_that_it_is_given() {
    let mut world = weightless();
    let wall = post(&mut world, [0.0; 2]);
    let door = world.spawn(Blueprint::rect([0.0, -0.1], [2.0, 0.1])).unwrap();
    world.spawn_joint(wall, door, Joint::hinge([0.0; 2])).unwrap();
    world.set_angle(door, FRAC_PI_2).unwrap();
    assert_rest(&mut world, [door], [[0.0, 1.0]]);
}

#[test]
fn a_world_whose_joints_overflow_can_still_be_saved() {
    let mut world = World::default();
    let specks = [0.0, 4.0].map(|x| world.spawn(Blueprint::disc([x, 0.0], 0.001)).unwrap());
    let fixed = world.spawn(Blueprint::disc([2.0, 0.0], 0.5).fixed_rotation()).unwrap();
    // A ring of joints, whose levers are ten million times the size of a speck.
    let far = [1e4, 1.0];
    world.spawn_joint(specks[0], fixed, Joint::hinge(far)).unwrap();
    world.spawn_joint(fixed, specks[1], Joint::weld()).unwrap();
    world.spawn_joint(specks[1], specks[0], Joint::cable(far, [0.0; 2], 1.0)).unwrap();
    for _ in 0..10 {
        world.step();
        assert_eq!(world.motion(fixed).unwrap().spin, 0.0);
        Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap();
    }
}
