//! Crowds that `Detour` steers round walls of several pieces.

use super::{Crowd, angles, block, pieces, tiles, xy};
use clawfin::ai::Detour;
use clawfin::math;
use clawfin::spatial::{Backend, Index, Items, Shape};
use glam::Vec2;

fn directions(detour: &mut Detour, crowd: &mut Crowd, goal: Vec2) -> Vec<[f32; 2]> {
    let goals = vec![goal.into(); crowd.xs.len()];
    let mut directions = goals.clone();
    crowd.reindex();
    detour.run(&crowd.index, &crowd.walls, &goals, &mut directions).unwrap();
    directions
}

/// How far the last agent has to walk to the goal. Each leaves the game there.
fn walk(mut crowd: Crowd, goal: Vec2, speed: f32) -> f32 {
    let mut detour = Detour::new(60.0 * speed).unwrap();
    for tick in 0..4000_u16 {
        let directions = directions(&mut detour, &mut crowd, goal);
        crowd.tick(|row, _| speed * Vec2::from(directions[row]));
        for row in (0..crowd.xs.len()).rev() {
            if crowd.at(row).distance(goal) < crowd.radii[row] + speed {
                for column in [&mut crowd.xs, &mut crowd.ys, &mut crowd.radii, &mut crowd.weights] {
                    column.swap_remove(row);
                }
            }
        }
        if crowd.xs.is_empty() {
            return speed * f32::from(tick);
        }
    }
    panic!("{:?} never reach {goal}", crowd.places());
}

#[test]
fn a_wall_of_tiles_is_passed_as_soon_as_one_box() {
    for (counts, size, radius) in
        [([1, 6], 2.0, 0.5), ([1, 6], 32.0, 16.0), ([4, 60], 0.5, 0.7), ([1, 6], 1.0, 0.0)]
    {
        let half = xy(counts[0].into(), counts[1].into()) * size / 2.0;
        let unit = f32::max(radius, 0.2);
        let [whole, tiled] =
            [vec![Shape::rect(-half, half)], tiles(-half, counts, size)].map(|walls| {
                let places = block(xy(-30.0, -6.0) * unit, [4, 5], 3.0 * unit);
                walk(Crowd::new(places, radius, &walls), xy(25.0 * unit, 0.0), 0.3 * unit)
            });
        assert!(tiled < 1.1 * whole, "{tiled} for {whole}");
    }
}

#[test]
fn pieces_of_any_shape_at_any_angle_are_one_wall() {
    for way in angles() {
        let ends = [-8.0, 8.0].map(|aside| way.perp() * aside);
        let beads = |apart: f32| {
            (-8..=8_i8).map(|nth| Shape::circle(way.perp() * apart * f32::from(nth), 0.4)).collect()
        };
        let bow =
            |nth: u8| way.rotate(Vec2::from(math::unit_vector(0.1 * f32::from(nth) - 1.6))) * 7.0;
        let bow: Vec<Shape> = (0..32).map(|nth| Shape::segment(bow(nth), bow(nth + 1))).collect();
        for walls in [pieces(ends, 13, 0.0), pieces(ends, 5, 0.6), beads(0.7), beads(1.6), bow] {
            for side in [-1.0, 1.0] {
                let places = block(xy(-15.0, -3.0), [2, 5], 1.5).map(|at| side * way.rotate(at));
                assert!(walk(Crowd::new(places, 0.5, &walls), side * 15.0 * way, 0.15) < 60.0);
            }
        }
    }
}

#[test]
fn a_long_wall_with_many_corners_is_passed() {
    let along = || (-100..=100_i8).map(f32::from);
    let ring = block(xy(-30.0, -30.0), [61, 61], 1.0).filter(|at| at.length() < 30.0);
    let walls: [Vec<Shape>; 5] = [
        along().map(|y| Shape::circle([0.0, y], 0.5)).collect(),
        along().map(|y| Shape::rect([0.0, y], [0.95, y + 0.95])).collect(),
        along().map(|y| Shape::rect([y, y], [y + 1.0, y + 1.0])).collect(),
        along()
            .map(|y| Shape::rect([(y / 3.0).floor(), y], [(y / 3.0).floor() + 2.0, y + 1.0]))
            .collect(),
        ring.map(|at| Shape::rect(at, at + 1.0)).collect(),
    ];
    for walls in walls {
        assert!(walk(Crowd::new([xy(-35.0, 3.0)], 0.5, &walls), xy(35.0, 0.0), 0.3) < 320.0);
    }
}

#[test]
fn one_wall_is_passed_even_if_it_is_a_maze() {
    for seed in 0..4 {
        let map = clawfin_tests::crowds::maze(33, 1, seed);
        let corners = block(Vec2::ZERO, [33, 33], 2.0).filter(|&at| map.is_wall_at(at / 2.0 + 0.5));
        let walls: Vec<Shape> = corners.map(|min| Shape::rect(min, min + 2.0)).collect();
        let walked = walk(Crowd::new([xy(3.0, 3.0)], 0.5, &walls), xy(63.0, 63.0), 0.3);
        assert!(walked > 120.0, "seed {seed} took a short cut of {walked}");
    }
}

#[test]
fn corners_and_pockets_trap_nobody() {
    // Each is far deeper than an agent sees.
    let parts =
        [(xy(0.0, -15.0), [1, 30]), (xy(-25.0, 14.0), [25, 1]), (xy(-25.0, -15.0), [25, 1])];
    for count in [2, 3] {
        let boxes = parts[..count].iter().map(|&(min, [columns, rows])| {
            Shape::rect(min, min + xy(f32::from(columns), f32::from(rows)))
        });
        let tiled = parts[..count].iter().flat_map(|&(min, counts)| tiles(min, counts, 1.0));
        let walls = [boxes.collect::<Vec<_>>(), tiled.collect()];
        let inside = xy(-4.0, 7.0);
        for outside in angles().map(|way| 45.0 * way) {
            for (start, goal) in [(inside, outside), (outside, inside), (xy(-40.0, 1.0), outside)] {
                let [boxes, tiled] = walls.each_ref().map(|walls| {
                    walk(Crowd::new(block(start, [2, 2], 1.5), 0.5, walls), goal, 0.15)
                });
                assert!(
                    boxes < 130.0 && (tiled - boxes).abs() < 0.05 * boxes,
                    "{tiled} and {boxes}"
                );
            }
        }
    }
}

#[test]
fn a_pillar_in_a_pocket_does_not_hide_the_pocket() {
    let corners = [[-40.0, -15.0], [0.0, -15.0], [0.0, 15.0], [-40.0, 15.0]];
    let mut walls: Vec<Shape> =
        corners.windows(2).map(|ends| Shape::segment(ends[0], ends[1])).collect();
    walls.extend([Shape::circle([-12.0, 3.0], 4.0), Shape::rect([-26.0, 6.0], [-24.0, 12.0])]);
    assert!(
        walk(Crowd::new(block(xy(-4.0, 1.0), [2, 3], 1.5), 0.5, &walls), xy(20.0, 0.0), 0.15)
            < 130.0
    );
}

#[test]
fn a_door_is_found_in_a_closed_room_if_it_is_wide_enough() {
    let mut walls =
        [tiles(xy(-20.0, -21.0), [41, 1], 1.0), tiles(xy(-20.0, 20.0), [41, 1], 1.0)].concat();
    walls.extend([-21.0, 21.0].into_iter().flat_map(|x| tiles(xy(x, -21.0), [1, 42], 1.0)));
    // Doors 1 wide at y = 2, and 3 wide at y = 14.
    walls.extend(
        [(-20.0, 22), (3.0, 11), (17.0, 3)]
            .into_iter()
            .flat_map(|(y, rows)| tiles(xy(0.0, y), [1, rows], 1.0)),
    );
    for (radius, least, most) in
        [(0.3, 19.0, 22.0), (0.5, 19.0, 23.0), (0.6, 34.0, 40.0), (1.5, 34.0, 42.0)]
    {
        let length = walk(Crowd::new([xy(-10.0, 0.0)], radius, &walls), xy(10.0, 0.0), 0.15);
        assert!(least < length && length < most, "{length} with a radius of {radius}");
    }
}

#[test]
fn a_goal_beside_the_far_side_of_a_wall_is_reached() {
    let crowd = Crowd::new([xy(-5.0, 0.0)], 0.5, &tiles(xy(0.0, -5.0), [1, 10], 1.0));
    assert!(walk(crowd, xy(1.1, 0.0), 0.15) < 17.0);
}

#[test]
fn directions_follow_the_walls_of_the_moment_on_every_backend() {
    let (mut kept, goal) = (Detour::new(10.0).unwrap(), xy(20.0, 0.5));
    let mut crowd = Crowd::new(block(xy(-9.0, -6.0), [6, 9], 1.5), 0.5, &[]);
    for (rows, layers) in [(6, 1), (12, 1), (12, 2), (3, 3)] {
        let walls = tiles(xy(0.0, -3.0), [2, rows], 1.0);
        let found = Backend::ALL.iter().map(|&backend| {
            crowd.walls = Index::new(backend);
            crowd.walls.rebuild(Items::shapes(&walls).layers(&vec![layers; walls.len()])).unwrap();
            let fresh = directions(&mut Detour::new(10.0).unwrap(), &mut crowd, goal);
            assert_eq!(directions(&mut kept, &mut crowd, goal), fresh);
            fresh
        });
        let found: Vec<_> = found.collect();
        assert!(found.windows(2).all(|two| two[0] == two[1]));
        let is_straight =
            |(at, &way): (Vec2, &[f32; 2])| (goal - at).normalize().dot(way.into()) > 0.9999;
        assert_eq!(crowd.places().into_iter().zip(&found[0]).all(is_straight), layers == 2);
    }
}
