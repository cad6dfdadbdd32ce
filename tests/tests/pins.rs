//! The scenes that every host plays, to the hashes in `data/pins.txt`. Their numbers are exact in any language.

use clawfin::fish::{Ocean, Settings};
use clawfin::physics::{Blueprint, Joint, World};
use clawfin::spatial::Shape;

fn ocean(mut settings: Settings) -> u64 {
    settings.seed = 7;
    let mut ocean = Ocean::new(settings.with_crowding(10.0)).unwrap();
    let player = ocean.join_at([1000.0; 2], 45.0, 3).unwrap();
    ocean.steer(player, [1.0, 0.5], 0.75).unwrap();
    (0..100).for_each(|_| ocean.step());
    assert!(ocean.meals() > 500);
    ocean.hash()
}

/// Discs fall on a turning paddle, and one swings on a cable.
fn world() -> u64 {
    let mut world = World::default();
    let floor = world.spawn(Blueprint::wall(Shape::rect([-40.0, 12.0], [40.0, 14.0]))).unwrap();
    let paddle =
        world.spawn(Blueprint::arm([Shape::capsule([-6.0, 5.0], [6.0, 5.0], 0.25)])).unwrap();
    let hinge = world.spawn_joint(floor, paddle, Joint::hinge([0.0, 5.0])).unwrap();
    world.set_motor(hinge, 2.0, 5000.0).unwrap();
    let mut disc = 0;
    for nth in 0..300_u16 {
        let x = 1.25 * f32::from(nth % 20) + 0.125 * f32::from(nth % 3) - 12.0;
        let ball = Blueprint::disc([x, -1.25 * f32::from(nth / 20)], 0.5);
        disc = world.spawn(ball.mass(f32::from(1 + nth % 4)).restitution(0.25)).unwrap();
    }
    world.spawn_joint(floor, disc, Joint::cable([0.0, -20.0], [12.0, -17.5], 15.0)).unwrap();
    (0..200).for_each(|_| world.step());
    assert!(world.touching_pairs().count() > 100);
    world.hash()
}

#[test]
fn rust_gives_the_hashes_that_the_hosts_are_held_to() {
    let found = [
        format!("ocean {:016x}", ocean(Settings::new(2500))),
        format!("classic {:016x}", ocean(Settings::classic(2500))),
        format!("world {:016x}", world()),
    ];
    assert_eq!(found[..], include_str!("../data/pins.txt").lines().collect::<Vec<_>>());
}
