//! Walls that stand still, and agents of infinite weight.

use super::{Crowd, angles, block, pieces, tiles, xy};
use clawfin::Random;
use clawfin::spatial::{Items, Polygon, Ray, Shape};
use clawfin_tests::assert_near;
use glam::Vec2;

#[test]
fn a_line_of_immovable_agents_blocks_like_a_wall() {
    for (speed, apart, radius) in
        [(0.15, 1.0, 0.5), (0.4, 1.7, 0.5), (3.0, 1.0, 0.1), (50.0, 0.8, 0.5)]
    {
        let mut crowd = Crowd::new(block(xy(-14.0, -11.0), [10, 19], 1.2), radius, &[]);
        let line = block(xy(0.0, -100.0 * apart), [1, 201], apart);
        line.clone().for_each(|at| crowd.add(at, 0.5, f32::INFINITY));
        for _ in 0..400 {
            crowd.tick(|row, at| {
                (xy(60.0, 0.0) - at).clamp_length_max(if row < 190 { speed } else { 0.0 })
            });
        }
        assert!(crowd.xs[..190].iter().all(|&x| x < 0.0), "at {speed}");
        assert!(line.eq(crowd.places().split_off(190)));
    }
}

#[test]
fn a_line_of_immovable_agents_stops_another_that_walks() {
    let mut crowd = Crowd::new(block(xy(5.0, -10.0), [1, 21], 1.0), 0.5, &[]);
    crowd.add(Vec2::ZERO, 0.5, 1.0);
    crowd.weights.fill(f32::INFINITY);
    (0..100).for_each(|_| crowd.tick(|row, _| xy(if row == 21 { 0.2 } else { 0.0 }, 0.0)));
    assert!(crowd.xs[..21] == [5.0; 21] && (4.0..4.2).contains(&crowd.xs[21]));
}

#[test]
fn a_leap_of_any_length_ends_at_the_wall() {
    for length in [10.0, 1e6, 1e15] {
        let mut crowd = Crowd::new([Vec2::ZERO], 0.5, &tiles(xy(5.0, -3.0), [1, 6], 1.0));
        crowd.tick(|_, _| xy(length, 0.0));
        assert_eq!(crowd.at(0), xy(4.5, 0.0));
    }
}

#[test]
fn an_immovable_agent_stops_at_a_wall_and_drives_others_before_it() {
    for speed in [0.1, 1.0, 7.0] {
        let mut crowd = Crowd::new([], 0.0, &[Shape::segment([30.0, -50.0], [30.0, 50.0])]);
        block(xy(0.0, -10.0), [1, 21], 1.0).for_each(|at| crowd.add(at, 0.5, f32::INFINITY));
        block(xy(2.0, -3.0), [2, 5], 1.3).for_each(|at| crowd.add(at, 0.5, 1.0));
        while crowd.xs[0] < 20.0 {
            crowd.tick(|row, _| xy(if row < 21 { speed } else { 0.0 }, 0.0));
            assert!(crowd.xs[21..].iter().all(|&x| x > crowd.xs[0] + 0.8), "at {speed}");
        }
        (0..150).for_each(|_| crowd.tick(|row, _| xy(if row < 21 { speed } else { 0.0 }, 0.0)));
        crowd.xs[..21].iter().for_each(|&x| assert_near(x, 29.5, 1e-3));
        assert!(crowd.xs.iter().all(|&x| x < 30.0), "at {speed}");
    }
}

/// Walks in at the mouth of a corridor along `way`, and must not lose a radius of its progress.
fn assert_walks_through(walls: &[Shape], mouth: Vec2, way: Vec2, radius: f32) {
    for (pace, aside, lean) in
        [(0.125, 0.0, 0.0), (0.125, 0.0, 0.5), (0.03, 0.0, -1.0), (0.25, 0.2, 0.0), (3.0, 0.0, 0.0)]
    {
        let start = if lean == 0.0 { -2.0 * way + aside * way.perp() } else { way };
        let mut crowd = Crowd::new([mouth + start * radius], radius, walls);
        for _ in 0..(12.0 / pace) as usize {
            crowd.tick(|_, _| (way + lean * way.perp()) * pace * radius);
            assert!(crowd.clearance(0) > 0.99 * radius);
        }
        let gone = (crowd.at(0) - mouth).dot(way) / radius - start.dot(way);
        assert!(
            gone > 11.0,
            "{gone} along {way} from {mouth}, with {radius}, {pace}, {aside}, {lean}"
        );
    }
}

#[test]
fn a_corridor_may_be_exactly_as_wide_as_an_agent() {
    for (radius, mouth) in [
        (16.0, Vec2::ZERO),
        (16.0, xy(3200.0, -9600.0)),
        (0.5, xy(7.0, 3.0)),
        (0.35, xy(70.1, 0.3)),
    ] {
        for (size, count) in [(2.0 * radius, 8), (radius / 8.0, 128)] {
            let rows =
                [radius, -radius - size].map(|y| tiles(mouth + xy(0.0, y), [count, 1], size));
            assert_walks_through(&rows.concat(), mouth, Vec2::X, radius);
        }
        for way in angles() {
            for (count, thickness) in [(1, 0.0), (23, 0.0), (9, 0.5 * radius)] {
                let starts =
                    [-1.0, 1.0].map(|side| mouth + way.perp() * side * (radius + thickness));
                let sides =
                    starts.map(|at| pieces([at, at + way * 16.0 * radius], count, thickness));
                assert_walks_through(&sides.concat(), mouth, way, radius);
            }
        }
    }
}

#[test]
fn a_gap_that_is_too_narrow_stays_shut() {
    for speed in [0.001, 0.1, 5.0] {
        let walls = [0.49, -1.49].map(|y| tiles(xy(0.0, y), [3, 1], 1.0)).concat();
        let mut crowd = Crowd::new([xy(-0.6, 0.0)], 0.5, &walls);
        (0..2000).for_each(|_| crowd.tick(|_, _| xy(speed, 0.0)));
        assert!(crowd.xs[0] < 0.0, "at {speed}");
    }
}

#[test]
fn seams_are_not_felt() {
    for way in angles() {
        for stride in [xy(0.013, -0.3), xy(0.31, -0.01), xy(1.7, -2.0)].map(|part| way.rotate(part))
        {
            let [whole, split] = [1, 97].map(|count| {
                let wall = pieces([-5.0 * way, 60.0 * way], count, 0.0);
                let mut crowd = Crowd::new([way.perp() * 0.3], 0.5, &wall);
                (0..30).for_each(|_| crowd.tick(|_, _| stride));
                crowd.at(0)
            });
            assert!(whole.distance(split) < 2e-3, "{whole} and {split}");
        }
    }
}

#[test]
fn an_agent_inside_tiles_leaves_them_as_it_would_one_box() {
    let (mut random, whole) = (Random::seeded(1), [Shape::rect([0.0; 2], [8.0, 6.0])]);
    let anywhere = (0..60).map(|_| xy(random.between(0.0, 8.0), random.between(0.0, 6.0)));
    for start in anywhere.chain(block(Vec2::ZERO, [9, 7], 1.0)) {
        for radius in [0.0, 0.3, 4.0] {
            let shortest = start.min(xy(8.0, 6.0) - start).min_element() + radius;
            for walls in
                [&whole[..], &tiles(Vec2::ZERO, [8, 6], 1.0), &tiles(Vec2::ZERO, [32, 24], 0.25)]
            {
                let mut crowd = Crowd::new([start], radius, walls);
                crowd.wait();
                assert!(crowd.clearance(0) > 0.999 * radius, "from {start}");
                assert_near(crowd.at(0).distance(start), shortest, 0.01);
            }
        }
    }
}

#[test]
fn an_agent_leaves_a_block_of_any_pieces() {
    let (mut random, places) = (Random::seeded(1), block(Vec2::ZERO, [7, 7], 1.0));
    let blocks: [Vec<Shape>; 3] = [
        places.clone().map(|at| Shape::circle(at, 0.55)).collect(),
        places.clone().map(|at| Shape::rect(at - 0.48, at + 0.48)).collect(),
        places.map(|at| Shape::capsule(at, at + xy(0.7, 0.4), 0.4)).collect(),
    ];
    for walls in blocks {
        for _ in 0..100 {
            let start = xy(random.between(0.0, 6.0), random.between(0.0, 6.0));
            let mut crowd = Crowd::new([start], 0.5, &walls);
            crowd.wait();
            assert!(crowd.clearance(0) > 0.499, "from {start} among {:?}", walls[0]);
        }
    }
}

#[test]
fn a_door_that_closes_on_an_agent_leaves_it_in_the_corridor() {
    for thickness in [0.0, 0.1, 3.0] {
        let sides = [1.0, -1.0 - thickness].map(|y| Shape::rect([-20.0, y], [20.0, y + thickness]));
        for radius in [0.4, 1.0] {
            let walls = [&sides[..], &[Shape::rect([-3.0, -1.0], [3.0, 1.0])]].concat();
            let mut crowd = Crowd::new([xy(0.5, 0.55)], radius, &walls);
            crowd.wait();
            assert!(crowd.xs[0] > 3.0 && crowd.ys[0].abs() < 1.0, "{}", crowd.at(0));
            assert!(crowd.clearance(0) > 0.999 * radius);
        }
    }
}

#[test]
fn no_move_among_any_walls_passes_one() {
    let mut random = Random::seeded(1);
    let mut pair = |reach: f32| xy(random.between(-reach, reach), random.between(-reach, reach));
    for (radius, centre) in
        [(0.0, Vec2::ZERO), (0.4, Vec2::ZERO), (2.0, Vec2::ZERO), (0.4, xy(1e5, -3e4))]
    {
        let walls: Vec<Shape> = (0..120)
            .map(|nth| {
                let (at, size) = (centre + pair(40.0), pair(6.0));
                match nth % 4 {
                    0 => Shape::circle(at, size.x.abs() / 3.0),
                    1 => Shape::rect(at, at + size.abs()),
                    2 => Shape::segment(at, at + 2.0 * size),
                    _ => Shape::capsule(at, at + size, 0.2),
                }
            })
            .collect();
        let mut crowd = Crowd::new([centre + xy(0.0, 60.0)], radius, &walls);
        for _ in 0..20_000 {
            let (from, noise) = (crowd.at(0), pair(1.0));
            crowd.tick(|_, at| ((centre - at) * 0.003 + noise) * radius.max(0.1));
            let path = Ray::between(from, crowd.at(0));
            assert!(
                radius == 0.0 || crowd.walls.cast(path).unwrap().first().is_none(),
                "from {from}"
            );
            assert!(crowd.clearance(0) > 0.9 * radius, "from {from}");
        }
    }
}

#[test]
fn an_agent_inside_polygons_leaves_them() {
    // Two halves of a diamond, so that the nearest side of one leads into the other.
    let halves = [-9.0, 9.0].map(|x| Polygon::new(&[[0.0, -9.0], [x, 0.0], [0.0, 9.0]]).unwrap());
    for start in block(xy(-3.1, -3.0), [5, 5], 1.5) {
        let mut crowd = Crowd::new([start], 0.5, &[]);
        crowd.walls.rebuild(Items::polygons(&halves)).unwrap();
        crowd.wait();
        assert!((0.499..1.0).contains(&crowd.clearance(0)), "from {start} to {}", crowd.at(0));
    }
}

#[test]
fn a_polygon_stops_an_agent_and_drives_it_when_it_moves() {
    let ram = Polygon::new(&[[-3.0, 0.0], [0.0, -9.0], [0.0, 9.0]]).unwrap();
    let mut crowd = Crowd::new([xy(4.0, 1.0)], 0.5, &[]);
    for front in [0.0, 0.3, 20.0] {
        crowd.walls.rebuild(Items::polygons(&[ram.moved([front, 0.0])])).unwrap();
        crowd.tick(|_, _| xy(-30.0, 0.0));
        assert!(crowd.at(0).distance(xy(front + 0.5, 1.0)) < 0.01, "{}", crowd.at(0));
    }
}
