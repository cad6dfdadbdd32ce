//! The scenes that every host plays, to the hashes in `data/pins.txt`. Their numbers are exact in any language.

use clawfin::crowd::{Agent, Blast, Crowd, Order, Projectile, Tile, TileMap};
use clawfin::fish::{Ocean, Settings};
use clawfin::physics::{Blueprint, Character, Joint, World};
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

/// Discs fall on a turning paddle, and one swings on a cable. A character walks into a crate on a spring.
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
    let chest = world.spawn(Blueprint::rect([24.0, 10.0], [26.0, 12.0])).unwrap();
    let roof = Blueprint::polygon(&[[24.0, 10.0], [26.0, 10.0], [25.0, 8.5]]).density(0.5);
    let roof = world.spawn(roof).unwrap();
    world.spawn_joint(chest, roof, Joint::weld()).unwrap();
    let spring = Joint::spring([20.0, 11.0], [25.0, 11.0], 5.0, 0.5, 0.25);
    world.spawn_joint(floor, chest, spring).unwrap();
    let hero = Blueprint::compound([Shape::capsule([30.0, 10.0], [30.0, 11.0], 0.5)]).kinematic();
    let (hero, mut character) = (world.spawn(hero).unwrap(), Character::default());
    character.push_force = 200.0;
    for _ in 0..200 {
        world.move_and_slide(hero, [-2.0, 4.0], &character).unwrap();
        world.step();
    }
    assert!(world.touching_pairs().count() > 100);
    assert!(world.bodies().get(chest).unwrap().position[0] < 24.5);
    world.hash()
}

/// A horde goes through a door and round some mud, toward a guard who fires once.
fn crowd() -> u64 {
    let mut map = TileMap::new(48, 32).unwrap();
    map.fill([24, 0], [24, 31], Tile::WALL).unwrap();
    map.fill([24, 14], [24, 17], Tile::OPEN).unwrap();
    map.fill([28, 12], [30, 16], Tile::with_cost(5)).unwrap();
    let mut crowd = Crowd::new(map, Default::default()).unwrap();
    let place = |nth: u16| [nth % 20, nth / 20].map(|cell| 2.0 + 0.875 * f32::from(cell));
    let horde: Vec<_> = (0..600).map(|nth| crowd.spawn(Agent::new(place(nth))).unwrap()).collect();
    crowd.spawn(Agent::new([40.0, 16.0]).team(1).range(12.0).weight(8.0)).unwrap();
    let field = crowd.add_field([42.0, 16.0]).unwrap();
    crowd.order(&horde, Order::Follow(field)).unwrap();
    for tick in 0..300 {
        if tick == 100 {
            let shot = Projectile::new([40.0, 16.0], [-60.0, 0.0]).team(1).piercing(2);
            crowd.fire(shot.knock_back(4.0)).unwrap();
            crowd.blast(Blast::new([22.0, 16.0], 3.0).knock_back(6.0)).unwrap();
        }
        crowd.step().unwrap();
    }
    assert!(crowd.agents().x.iter().filter(|&&x| x > 25.0).count() > 30);
    crowd.hash()
}

#[test]
fn rust_gives_the_hashes_that_the_hosts_are_held_to() {
    let found = [
        format!("ocean {:016x}", ocean(Settings::new(2500))),
        format!("classic {:016x}", ocean(Settings::classic(2500))),
        format!("world {:016x}", world()),
        format!("crowd {:016x}", crowd()),
    ];
    assert_eq!(found[..], include_str!("../data/pins.txt").lines().collect::<Vec<_>>());
}
