//! A wall that is built from pieces acts as the same wall in one piece.

use crate::{place, run, speed, velocity, weightless};
use clawfin::Random;
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::Shape;
use clawfin_tests::assert_near;
use clawfin_tests::piles::upright_world;

fn ball(centre: [f32; 2], velocity: [f32; 2]) -> Blueprint {
    Blueprint::disc(centre, 0.5).velocity(velocity).restitution(1.0).friction(0.0)
}

fn tile(x: i8, y: i8) -> Blueprint {
    let [x, y] = [x, y].map(f32::from);
    Blueprint::wall(Shape::rect([x, y], [x + 1.0, y + 1.0]))
}

#[test]
fn a_ball_bounces_straight_back_from_a_seam() {
    for (x, y) in (-12..=12_i8).flat_map(|x| [-1.0, -1.13, -0.5].map(|y| (f32::from(x) / 30.0, y)))
    {
        let mut world = weightless();
        world.spawn(tile(-1, 0)).and(world.spawn(tile(0, 0))).unwrap();
        let ball = world.spawn(ball([x, y], [0.0, 20.0])).unwrap();
        run(&mut world, 10);
        assert_near(velocity(&world, ball)[0], 0.0, 1e-3);
        assert_near(velocity(&world, ball)[1], -20.0, 1e-3);
    }
}

#[test]
fn a_ball_keeps_its_speed_in_a_closed_room() {
    let ring = |x: i8, y: i8| x.abs().max(y.abs()) == 4;
    let tiles: Vec<_> = (-4..=4)
        .flat_map(|x| (-4..=4).filter(move |&y| ring(x, y)).map(move |y| tile(x, y)))
        .collect();
    // A triangle, whose corners make two walls answer at once, with each side in ten pieces.
    let corners = [[-5.0_f32, -3.0], [6.0, -2.0], [0.0, 6.0], [-5.0, -3.0]];
    let along = |side: &[[f32; 2]], nth: u8| {
        [0, 1].map(|axis| side[0][axis] + (side[1][axis] - side[0][axis]) * f32::from(nth) / 10.0)
    };
    let pieces = corners.windows(2).flat_map(|side| {
        (0..10).map(move |nth| Shape::segment(along(side, nth), along(side, nth + 1)))
    });
    for (walls, is_square) in [(tiles, true), (pieces.map(Blueprint::wall).collect(), false)] {
        for start in [[6.0, 8.0], [-9.6, 2.8], [180.0, 240.0], [6000.0, -8000.0]] {
            let mut world = upright_world(|settings| {
                (settings.gravity, settings.bounce_speed) = ([0.0; 2], f32::from(is_square))
            });
            walls.iter().for_each(|wall| _ = world.spawn(wall.clone()).unwrap());
            let ball = world.spawn(ball([0.3, 0.1], start)).unwrap();
            let expected = speed(&world, ball);
            for _ in 0..1800 {
                world.step();
                assert_near(speed(&world, ball) / expected, 1.0, 2e-3);
                assert!(!is_square || (velocity(&world, ball)[0] / start[0]).abs() > 0.998);
                assert!(place(&world, ball).iter().all(|at| at.abs() < 6.0));
            }
        }
    }
}

/// A floor of 200 along a line through the origin, as pieces of this length.
fn floor(kind: &str, [cos, sin]: [f32; 2], length: f32) -> Vec<Blueprint> {
    let at = |along: f32, up: f32| [along * cos - up * sin, along * sin + up * cos];
    let ends = (0..(200.0 / length) as u16)
        .map(|nth| [nth, nth + 1].map(|end| f32::from(end) * length - 10.0));
    let capsule = |[from, to]: [f32; 2]| Shape::capsule(at(from, -0.25), at(to, -0.25), 0.25);
    let walls =
        |shape: &dyn Fn([f32; 2]) -> Shape| ends.clone().map(shape).map(Blueprint::wall).collect();
    match kind {
        "boxes" => walls(&|[from, to]| Shape::rect([from, -1.0], [to, 0.0])),
        "overlapping boxes" => walls(&|[from, to]| Shape::rect([from - 0.3, -0.1], [to, 0.0])),
        "segments" => walls(&|[from, to]| Shape::segment(at(from, 0.0), at(to, 0.0))),
        "capsules" => walls(&capsule),
        "kinematic arms" => {
            ends.clone().map(|ends| Blueprint::arm([capsule(ends)]).kinematic()).collect()
        }
        _ => ends
            .clone()
            .map(capsule)
            .collect::<Vec<_>>()
            .chunks(256)
            .map(|parts| Blueprint::arm(parts.to_vec()).kinematic())
            .collect(),
    }
}

#[test]
fn things_slide_roll_and_bounce_on_pieces_as_on_one() {
    let (flat, tilted) = ([1.0, 0.0], [0.8, 0.6]);
    let floors = [
        ("boxes", flat),
        ("overlapping boxes", flat),
        ("segments", flat),
        ("segments", tilted),
        ("capsules", tilted),
        ("kinematic arms", flat),
        ("one arm", tilted),
    ];
    for (kind, [cos, sin]) in floors {
        let at = |along: f32, up: f32| [along * cos - up * sin, along * sin + up * cos];
        let disc = |up: f32, speed: f32| Blueprint::disc(at(0.0, up), 0.5).velocity(at(speed, 0.0));
        let sledge = |speed: f32| {
            Blueprint::arm([Shape::capsule(at(-1.0, 0.2), at(1.0, 0.2), 0.2)])
                .velocity(at(speed, 0.0))
        };
        let things = [
            disc(0.5, 51.0).friction(0.0),
            disc(0.5, 51.0),
            disc(0.5, 6.0).spin(-12.0),
            disc(0.5, 2.0).friction(0.0),
            disc(0.5, 90.0).friction(0.0).restitution(1.0),
            disc(1.0, 23.0).friction(0.0),
            disc(1.0, 7.0).friction(0.0).restitution(0.8),
            sledge(5.0).friction(0.0),
            sledge(40.0).friction(0.1),
        ];
        for (nth, thing) in things.iter().enumerate() {
            let [mut whole, mut tiled, mut fine] = [200.0, 1.0, 0.3125].map(|length| {
                let mut world = upright_world(|settings| settings.gravity = at(0.0, -10.0));
                world.spawn(thing.clone()).unwrap();
                floor(kind, [cos, sin], length)
                    .into_iter()
                    .for_each(|piece| _ = world.spawn(piece).unwrap());
                world
            });
            for step in 0..100 {
                whole.step();
                for (world, size) in [(&mut tiled, "long"), (&mut fine, "short")] {
                    world.step();
                    let off = |read: fn(&World, u64) -> [f32; 2]| {
                        Shape::point(read(world, 1)).distance_to(read(&whole, 1))
                    };
                    assert!(
                        off(place) < 0.02 && off(velocity) < 0.05,
                        "thing {nth} on {size} {kind} at step {step}: {} and {}",
                        off(place),
                        off(velocity)
                    );
                }
            }
        }
    }
}

#[test]
fn a_heavy_load_does_not_dip_or_catch_at_seams() {
    let mut world = upright_world(|settings| settings.gravity = [0.0, -3000.0]);
    let disc = world.spawn(Blueprint::disc([0.4, 0.5], 0.5).friction(0.0)).unwrap();
    (-1..40).for_each(|x| _ = world.spawn(tile(x, -1)).unwrap());
    run(&mut world, 25);
    let height = place(&world, disc)[1];
    world.set_velocity(disc, [7.0, 0.0]).unwrap();
    for _ in 0..200 {
        world.step();
        assert_near(place(&world, disc)[1], height, 1e-3);
        assert_near(velocity(&world, disc)[0], 7.0, 1e-2);
    }
}

#[test]
fn steps_and_ramps_are_no_seams() {
    for speed in [2.0, 15.0, 200.0] {
        let roll_at = |obstacle: Shape| {
            let mut world = upright_world(|_| {});
            let disc = world
                .spawn(Blueprint::disc([0.0, 0.5], 0.5).velocity([speed, 0.0]).friction(0.0))
                .unwrap();
            world.spawn(Blueprint::wall(Shape::rect([-9.0, -1.0], [999.0, 0.0]))).unwrap();
            world.spawn(Blueprint::wall(obstacle)).unwrap();
            for _ in 0..90 {
                world.step();
                assert!(obstacle.distance_to(place(&world, disc)) > 0.48, "at {speed}");
            }
            place(&world, disc)
        };
        assert!(roll_at(Shape::rect([2.0, 0.0], [3.0, 0.6]))[0] < 1.51);
        assert!(roll_at(Shape::segment([1.0, 0.0], [999.0, 99.0]))[1] > 0.6);
    }
}

#[test]
fn a_body_inside_a_block_of_tiles_leaves_by_the_nearest_side() {
    let mut random = Random::seeded(2);
    for _ in 0..30 {
        let start = [random.between(-2.9, 2.9), (random.between(-2.9, 2.9) * 2.0).round() / 2.0];
        let [whole, tiled] = [true, false].map(|is_whole| {
            let mut world = weightless();
            world.spawn(Blueprint::disc(start, 0.3)).unwrap();
            let tiles = (-3..3).flat_map(|x| (-3..3).map(move |y| tile(x, y)));
            let block = Blueprint::wall(Shape::rect([-3.0; 2], [3.0; 2]));
            let walls: Vec<_> = if is_whole { vec![block] } else { tiles.collect() };
            walls.into_iter().for_each(|wall| _ = world.spawn(wall).unwrap());
            run(&mut world, 150);
            place(&world, 1)
        });
        assert!(
            Shape::point(whole).distance_to(tiled) < 0.02,
            "from {start:?}: {whole:?}, {tiled:?}"
        );
        assert_near(tiled[0].abs().max(tiled[1].abs()), 3.3, 0.02);
    }
}

#[test]
fn a_plank_of_many_capsules_slides_over_a_peg_as_one_does() {
    let [whole, pieces] = [1_u8, 20].map(|count| {
        let mut world = upright_world(|_| {});
        let end = |nth: u8| [20.0 * f32::from(nth) / f32::from(count) - 10.0, 0.2];
        let plank =
            Blueprint::arm((0..count).map(|nth| Shape::capsule(end(nth), end(nth + 1), 0.2)));
        world.spawn(plank.velocity([5.0, 0.0]).friction(0.0)).unwrap();
        for x in [-4.0, 5.5] {
            world.spawn(Blueprint::wall(Shape::circle([x, -0.1], 0.1))).unwrap();
        }
        run(&mut world, 50);
        velocity(&world, 1)
    });
    assert!(Shape::point(whole).distance_to(pieces) < 0.02, "{whole:?}, {pieces:?}");
}

#[test]
fn falling_things_feel_neither_seams_nor_what_lies_behind_a_thin_wall() {
    let units = || (-40..40_i8).map(f32::from);
    let line = |x: f32| Shape::segment([x, 0.0], [x + 1.0, 0.0]);
    let floors: [Vec<Shape>; _] = [
        units().map(|x| Shape::rect([x, 0.0], [x + 1.0, 1.0])).collect(),
        units().map(line).collect(),
        units()
            .map(|x| {
                if x % 2.0 == 0.0 { line(x) } else { Shape::capsule([x, 0.3], [x + 1.0, 0.3], 0.3) }
            })
            .collect(),
        units().flat_map(|x| [line(x), Shape::rect([x, 0.1], [x + 0.3, 1.0])]).collect(),
    ];
    let mut random = Random::seeded(6);
    for nth in 0..400 {
        let ([x, tilt], aim) = (
            [(); 2].map(|()| random.between(-0.5, 0.5)),
            [[0.0, 20.0], [10.0, 20.0], [-51.0, 30.0]][nth % 3],
        );
        let thing = match nth % 4 {
            0 => Blueprint::arm([Shape::capsule([x - 1.0, -1.0], [x + 1.0, -1.0], 0.5)]),
            1 => Blueprint::arm([Shape::capsule([x - 1.0, -1.3], [x + 1.0, tilt - 1.3], 0.25)]),
            _ => Blueprint::disc([x, tilt - 1.1], 0.5),
        };
        let land_on = |floor: &[Shape]| {
            let mut world = weightless();
            world.spawn(thing.clone().velocity(aim).friction(0.0)).unwrap();
            floor.iter().for_each(|&piece| _ = world.spawn(Blueprint::wall(piece)).unwrap());
            run(&mut world, 20);
            velocity(&world, 1)
        };
        let whole = land_on(&[Shape::rect([-40.0, 0.0], [40.0, 1.0])]);
        for (kind, floor) in floors.iter().enumerate() {
            let found = land_on(floor);
            // An arm's second end may be stopped by the solver or by the sweep, which differ a little.
            let upward = if nth % 4 < 2 { 0.08 * aim[1] } else { 0.02 };
            assert!(
                (found[0] - whole[0]).abs() < 0.02 && (found[1] - whole[1]).abs() < upward,
                "thing {nth} on floor {kind}: {found:?}, not {whole:?}"
            );
        }
    }
}
