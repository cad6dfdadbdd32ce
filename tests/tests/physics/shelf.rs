//! Things leave a world, and come back.

use crate::{run, weightless};
use clawfin::physics::{Blueprint, Joint, Shelf, Snapshot, World};
use clawfin::spatial::Shape;

/// A wall, an arm that hangs from it and two discs, none touching. The wall is 1, the arm 2 and the cable 5.
fn scene() -> World {
    let mut world = weightless();
    world.spawn(Blueprint::wall(Shape::circle([0.0, 9.0], 1.0))).unwrap();
    let arm = Blueprint::arm([Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.1)]);
    world.spawn(arm.spin(0.5).velocity([0.2, 0.0])).unwrap();
    for x in [20.0, 30.0] {
        world.spawn(Blueprint::disc([x, 0.0], 0.5).mass(x).velocity([0.0, x])).unwrap();
    }
    world.spawn_joint(1, 2, Joint::cable([0.0, 9.0], [0.0, 0.0], 12.0)).unwrap();
    world
}

fn bytes(world: &World) -> Vec<u8> {
    world.snapshot().to_bytes()
}

#[test]
fn things_come_back_in_any_order_with_their_motion_and_their_joints() {
    for order in [[1, 2, 3], [3, 2, 1]] {
        let (mut world, mut untouched) = (scene(), scene());
        let mut shelf = Shelf::default();
        for id in [1, 2, 3] {
            shelf.take(&mut world, id);
        }
        assert_eq!((world.bodies().ids(), world.velocities()), (&[4][..], &[[0.0, 30.0]][..]));
        for id in order {
            shelf.put_back(&mut world, id).unwrap();
        }
        let row = world.bodies().row_of(3).unwrap();
        assert_eq!(world.previous_positions()[row], [20.0, 0.0]);
        assert_eq!(bytes(&world), bytes(&untouched));
        run(&mut world, 9);
        run(&mut untouched, 9);
        assert_eq!(bytes(&world), bytes(&untouched));
    }
}

#[test]
fn a_thing_that_a_restore_has_brought_back_is_refused_and_stays_on_the_shelf() {
    for id in [1, 2, 3] {
        let mut world = scene();
        let mut shelf = Shelf::default();
        let whole = world.snapshot();
        shelf.take(&mut world, id);
        world.restore(&whole);
        let message = shelf.put_back(&mut world, id).unwrap_err().to_string();
        assert!(message.contains("must be one that nothing in the world has"), "{message}");
        assert_eq!(bytes(&world), whole.to_bytes());
        assert!(shelf.holds(id));

        // Its joint is on the shelf once, however often it is taken.
        shelf.take(&mut world, id);
        shelf.put_back(&mut world, id).unwrap();
        assert_eq!(bytes(&world), whole.to_bytes());
    }
}

#[test]
fn ids_stay_unique_in_a_world_that_was_restored_to_before_a_thing_was_spawned() {
    let mut world = scene();
    let mut shelf = Shelf::default();
    let early = world.snapshot();
    let wall = world.spawn(Blueprint::wall(Shape::circle([50.0, 0.0], 1.0))).unwrap();
    let hinge = world.spawn_joint(wall, 4, Joint::hinge([50.0, 0.0])).unwrap();
    shelf.take(&mut world, wall);
    let disc = || Blueprint::disc([-50.0, 0.0], 1.0);

    // The wall's id is free again, but a disc has the hinge's.
    world.restore(&early);
    let ids = [(); 2].map(|()| world.spawn(disc()).unwrap());
    assert_eq!(ids, [wall, hinge]);
    world.despawn(wall).unwrap();
    let before = bytes(&world);
    assert!(shelf.put_back(&mut world, wall).is_err());
    assert_eq!(bytes(&world), before);

    world.restore(&early);
    shelf.put_back(&mut world, wall).unwrap();
    assert_eq!(world.hinge_angle(hinge), Ok(0.0));
    assert_eq!(world.spawn(disc()), Ok(hinge + 1));
    Snapshot::from_bytes(&bytes(&world)).unwrap();
}
