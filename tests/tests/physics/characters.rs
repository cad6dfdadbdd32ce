//! Move-and-slide.

use crate::{crate_at, place, run, velocity, weightless, with_floor};
use clawfin::Random;
use clawfin::physics::{Blueprint, Character, Slide, World};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;
use clawfin_tests::piles::upright_world;
use clawfin_tests::yard::depth;

/// A game's player, who is 0.8 wide and 1.6 high.
struct Player {
    id: u64,
    rules: Character,
    last: Slide,
}

impl Player {
    /// A box, and a capsule, each with its feet at `at` in a world of its own.
    fn both(world: impl Fn() -> World, at: [f32; 2]) -> [(World, Self); 2] {
        [Shape::rect([-0.4, 0.0], [0.4, 1.6]), Shape::capsule([0.0, 0.4], [0.0, 1.2], 0.4)].map(
            |shape| {
                let mut world = world();
                let id = world.spawn(Blueprint::compound([shape]).moved(at).kinematic()).unwrap();
                (world, Self { id, rules: Character::default(), last: Slide::default() })
            },
        )
    }

    fn step(&mut self, world: &mut World, speed: f32) {
        self.last = world
            .move_and_slide(self.id, [speed, self.last.velocity[1] - 0.5], &self.rules)
            .unwrap();
        world.step();
        assert!(Shape::point(self.last.position).distance_to(place(world, self.id)) < 1e-4);
    }

    fn walk(&mut self, world: &mut World, speed: f32, steps: usize) {
        (0..steps).for_each(|_| self.step(world, speed));
    }

    fn feet(&self, world: &World) -> [f32; 2] {
        let [x, y] = place(world, self.id);
        [x, y - 0.8]
    }
}

fn with(walls: impl IntoIterator<Item = Blueprint>) -> World {
    let mut world = with_floor();
    walls.into_iter().for_each(|wall| _ = world.spawn(wall).unwrap());
    world
}

fn block(min: [f32; 2], max: [f32; 2]) -> Blueprint {
    Blueprint::wall(Shape::rect(min, max))
}

#[test]
fn it_lands_walks_over_tiles_at_full_speed_and_stops_at_a_wall() {
    let level = || {
        let mut world = upright_world(|_| {});
        let tiles = (-2..20_i8).map(|x| [x, -1]).chain((0..9).map(|y| [19, y]));
        for [x, y] in tiles.map(|tile| tile.map(f32::from)) {
            world.spawn(block([x, y], [x + 1.0, y + 1.0])).unwrap();
        }
        world
    };
    for (mut world, mut player) in Player::both(level, [0.0, 2.0]) {
        player.walk(&mut world, 0.0, 40);
        for step in 1..=120_u8 {
            player.step(&mut world, 6.0);
            assert!(
                player.last.floor.is_some()
                    && player.last.wall.is_none()
                    && player.last.velocity == [6.0, 0.0]
            );
            assert_near(player.feet(&world)[0], 0.1 * f32::from(step), 1e-3);
            assert_near(player.feet(&world)[1], 0.0, 0.01);
        }
        player.walk(&mut world, 900.0, 3);
        assert_near(player.feet(&world)[0], 18.6, 0.01);
        assert_eq!((player.last.wall_normal, player.last.floor_normal), ([-1.0, 0.0], [0.0, 1.0]));

        // It jumps along the tiled wall as high as it would in the open.
        player.last.velocity[1] = 12.5;
        player.walk(&mut world, 6.0, 24);
        assert_near(player.feet(&world)[1], 2.5, 0.02);
        player.walk(&mut world, 6.0, 30);
        run(&mut world, 60);
        assert_near(player.feet(&world)[1], 0.0, 0.01);
        assert!(world.motion(player.id).unwrap().asleep && world.touching_pairs().count() == 0);
    }
}

#[test]
fn it_goes_over_a_hill_without_leaving_it_and_stands_on_its_side() {
    let hill = || {
        with([Blueprint::polygon(&[[2.0, 0.0], [6.0, 3.0], [8.0, 3.0], [12.0, 0.0]]).into_wall()])
    };
    for (mut world, mut player) in Player::both(hill, [0.0; 2]) {
        player.walk(&mut world, 6.0, 40);
        let halted = player.feet(&world);
        player.walk(&mut world, 0.0, 60);
        assert!(Shape::point(halted).distance_to(player.feet(&world)) < 1e-3 && halted[1] > 1.0);
        assert_near(player.last.floor_normal[0], -0.6, 1e-4);
        for _ in 0..120 {
            let before = player.feet(&world);
            player.step(&mut world, 6.0);
            assert!(player.last.floor.is_some() && player.last.wall.is_none(), "at {before:?}");
            assert_near(Shape::point(before).distance_to(player.feet(&world)), 0.1, 0.03);
        }
        assert_near(player.feet(&world)[0], 14.0, 0.2);
    }
}

#[test]
fn it_cannot_climb_a_steep_slope_and_slides_down_one() {
    let cliff = || with([Blueprint::polygon(&[[2.0, 0.0], [5.0, 0.0], [5.0, 6.0]]).into_wall()]);
    for start in [[0.0; 2], [4.0, 6.0]] {
        for (mut world, mut player) in Player::both(cliff, start) {
            player.walk(&mut world, 0.0, 20);
            player.walk(&mut world, 6.0, 200);
            assert_near(player.feet(&world)[1], 0.0, 0.02);
            assert_eq!((player.last.floor, player.last.wall), (Some(1), Some(2)));
        }
    }
}

#[test]
fn it_walks_up_and_down_stairs_that_are_low_enough() {
    let stairs = || {
        with((0..6_u8).map(f32::from).map(|nth| block([2.0 + nth, 0.0], [20.0, 0.3 * (nth + 1.0)])))
    };
    for (height, speed) in [(0.35, 4.0), (0.35, 1.0), (0.25, 4.0)] {
        for (mut world, mut player) in Player::both(stairs, [0.0; 2]) {
            player.rules.step_height = height;
            let steps = (660.0 / speed) as usize;
            player.walk(&mut world, speed, steps);
            let [x, y] = player.feet(&world);
            assert!(
                if height > 0.3 { x > 9.0 && (y - 1.8).abs() < 0.01 } else { x < 1.7 && y < 0.01 },
                "{height} at {speed}: {x}, {y}"
            );
            for _ in 0..steps {
                player.step(&mut world, -speed);
                assert!(
                    player.last.floor.is_some(),
                    "{height} at {speed}: {:?}",
                    player.feet(&world)
                );
            }
            assert_near(player.feet(&world)[1], 0.0, 0.01);
        }
    }
}

#[test]
fn it_jumps_through_a_one_way_platform_stands_on_it_and_drops() {
    for platform in [Shape::rect([-2.0, 1.8], [2.0, 2.0]), Shape::segment([-2.0, 2.0], [2.0, 2.0])]
    {
        let level = || {
            with([Blueprint::wall(platform).one_way([0.0, 1.0]), block([-2.0, 4.5], [2.0, 5.0])])
        };
        for (mut world, mut player) in Player::both(level, [0.0; 2]) {
            player.last.velocity[1] = 20.0;
            while player.last.velocity[1] > 0.0 {
                player.step(&mut world, 0.0);
            }
            assert_eq!(player.last.ceiling, Some(3));
            player.walk(&mut world, 1.0, 40);
            assert_eq!(player.last.floor, Some(2));
            assert_near(player.feet(&world)[1], 2.0, 0.01);
            player.rules.drop_through = true;
            player.step(&mut world, 0.0);
            player.rules.drop_through = false;
            player.walk(&mut world, 0.0, 40);
            assert_eq!(player.last.floor, Some(1));
        }
    }
}

#[test]
fn a_platform_carries_it_every_way() {
    for speed in [[3.0, 0.0], [0.0, 4.0], [-2.0, -4.0]] {
        let level =
            || with([Blueprint::rect([-2.0, 19.5], [2.0, 20.0]).kinematic().one_way([0.0, 1.0])]);
        for (mut world, mut player) in Player::both(level, [1.0, 20.2]) {
            player.walk(&mut world, 0.0, 20);
            world.set_velocity(2, speed).unwrap();
            for _ in 0..120 {
                player.step(&mut world, 0.0);
                assert_eq!(player.last.floor, Some(2));
            }
            assert_near(player.feet(&world)[0], 1.0 + 2.0 * speed[0], 0.01);
            assert_near(player.feet(&world)[1], 20.0 + 2.0 * speed[1], 0.01);
        }
    }
}

#[test]
fn a_moving_wall_shoves_it() {
    for (mut world, mut player) in
        Player::both(|| with([crate_at([-2.0, 0.8]).kinematic().velocity([3.0, 0.0])]), [0.0; 2])
    {
        player.walk(&mut world, 0.0, 120);
        assert_near(player.feet(&world)[0], 4.9, 0.02);
    }
}

#[test]
fn it_pushes_a_crate_only_with_enough_force_and_can_stand_on_one() {
    for (force, is_moved) in [(0.0, false), (4.0, false), (40.0, true)] {
        for (mut world, mut player) in Player::both(|| with([crate_at([2.0, 0.5])]), [0.0; 2]) {
            player.rules.push_force = force;
            player.walk(&mut world, 2.0, 180);
            assert_eq!(place(&world, 2)[0] > 6.0, is_moved, "{force}: {:?}", place(&world, 2));
            assert!(velocity(&world, 2)[0] < 2.01 && depth(&world, [2, player.id]) < 0.01);
        }
    }
    for (mut world, mut player) in Player::both(|| with([crate_at([0.0, 0.5])]), [0.0, 2.0]) {
        player.walk(&mut world, 0.0, 120);
        assert_eq!(player.last.floor, Some(2));
        assert_near(player.feet(&world)[1], 1.0, 0.01);
    }
}

#[test]
fn seen_from_above_it_slides_along_walls_and_never_enters_one() {
    let mut random = Random::seeded(1);
    let level = || {
        let (mut world, mut random) = (weightless(), Random::seeded(2));
        for side in [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0], [-9.0, -9.0]].windows(2) {
            world.spawn(Blueprint::wall(Shape::segment(side[0], side[1]))).unwrap();
        }
        for thing in clawfin_tests::yard::junk().into_iter().cycle().take(40) {
            let at = [random.between(-8.0, 8.0), random.between(-6.0, 8.0)];
            world.spawn(thing.moved(at).angle(random.between(0.0, 3.0)).into_wall()).unwrap();
        }
        world
    };
    for (mut world, player) in Player::both(level, [0.0, -8.9]) {
        for _ in 0..30 {
            let slide = world.move_and_slide(player.id, [6.0, -6.0], &player.rules).unwrap();
            world.step();
            assert!(slide.floor.is_none() && slide.velocity[0] == 6.0);
        }
        assert_near(player.feet(&world)[0], 3.0, 1e-3);
        for _ in 0..200 {
            let speed = [4.0, 30.0, 2000.0][random.below(3)];
            let wish = [(); 2].map(|()| random.between(-speed, speed));
            for _ in 0..10 {
                world.move_and_slide(player.id, wish, &player.rules).unwrap();
                world.step();
                assert!(place(&world, player.id).iter().all(|at| at.abs() < 9.0));
                assert!((1..player.id).all(|wall| depth(&world, [wall, player.id]) < 1e-3));
            }
        }
    }
}

#[test]
fn it_leaves_a_wall_that_it_is_put_in_and_a_bad_call_changes_nothing() {
    for (mut world, mut player) in Player::both(|| with([crate_at([9.0, 0.5])]), [0.0, -1.0]) {
        let bytes = world.snapshot().to_bytes();
        let mut steep = Character::default();
        steep.max_slope = 2.0;
        for (refusal, cause) in [
            (world.move_and_slide(2, [0.0; 2], &player.rules), "not that of a kinematic body"),
            (world.move_and_slide(player.id, [f32::NAN; 2], &player.rules), "`velocity`"),
            (world.move_and_slide(player.id, [0.0; 2], &steep), "`max_slope` is 2.0"),
        ] {
            assert!(refusal.unwrap_err().to_string().contains(cause), "{cause}");
        }
        assert_eq!(world.snapshot().to_bytes(), bytes);
        player.walk(&mut world, 0.0, 2);
        assert_near(player.feet(&world)[1], 0.0, 0.01);
    }
}

#[test]
fn a_crusher_is_named_and_never_puts_it_through_a_wall() {
    let presses = [
        Blueprint::rect([-3.0, 0.0], [-1.0, 3.0]).velocity([2.0, 0.0]),
        Blueprint::rect([-3.0, 2.0], [1.0, 3.0]).velocity([0.0, -1.0]),
    ];
    for press in presses {
        let level = || {
            let mut world = upright_world(|_| {});
            world.spawn(press.clone().kinematic()).unwrap();
            for (from, to) in [([-20.0, 0.0], [20.0, 0.0]), ([2.0, 0.0], [2.0, 9.0])] {
                world.spawn(Blueprint::wall(Shape::segment(from, to))).unwrap();
            }
            world
        };
        for (mut world, mut player) in Player::both(level, [0.0; 2]) {
            let mut crushers = Vec::new();
            for _ in 0..240 {
                player.step(&mut world, 0.0);
                crushers.extend(player.last.crushed_by);
                let [x, y] = player.feet(&world);
                assert!(x < 1.7 && y > -0.1, "at {x}, {y}");
            }
            assert!(!crushers.is_empty() && crushers.iter().all(|&id| id == 1));
        }
    }
}

#[test]
fn it_steps_over_a_pebble_and_leaves_it_and_lets_a_crate_sleep_under_it() {
    let pebble = || with([Blueprint::disc([2.0, 0.1], 0.1).mass(1000.0)]);
    for (mut world, mut player) in Player::both(pebble, [0.0; 2]) {
        player.rules.step_height = 0.3;
        player.walk(&mut world, 3.0, 120);
        assert!(player.feet(&world)[0] > 5.0, "{:?}", player.feet(&world));
        assert_near(place(&world, 2)[0], 2.0, 0.02);
    }
    for (mut world, mut player) in Player::both(|| with([crate_at([0.0, 0.5])]), [0.1, 1.2]) {
        player.walk(&mut world, 0.0, 120);
        for _ in 0..120 {
            player.step(&mut world, 0.0);
            assert!(crate::is_asleep(&world, 2) && player.last.floor == Some(2));
        }
    }
}

#[test]
fn a_crate_rides_on_its_head() {
    for (mut world, mut player) in Player::both(|| with([crate_at([0.0, 2.3])]), [0.0; 2]) {
        player.walk(&mut world, 0.0, 30);
        player.walk(&mut world, 0.2, 15);
        assert_near(place(&world, 2)[1], 2.1, 0.03);
    }
}
