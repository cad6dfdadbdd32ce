//! Walls that move between calls.

use super::{Crowd, angles, block, pieces, tiles, xy};
use clawfin::math;
use clawfin::physics::PushApart;
use clawfin::spatial::Shape;
use glam::Vec2;

fn moved(walls: &[Shape], by: Vec2) -> Vec<Shape> {
    walls.iter().map(|wall| wall.moved(by)).collect()
}

/// The walls start with their front through the origin, and go along `way`.
fn assert_sweeps(walls: &[Shape], way: Vec2) {
    for speed in [0.05, 0.45, 1.0, 2.3, 40.0] {
        for radius in [0.0, 0.5] {
            let places = block(xy(1.2, -2.0), [3, 4], 1.3).map(|at| way.rotate(at));
            let (mut crowd, mut front) = (Crowd::new(places, radius, walls), 0.0);
            while front < 12.0 + speed {
                crowd.set_walls(&moved(walls, way * front));
                crowd.wait();
                for (row, at) in crowd.places().into_iter().enumerate() {
                    let is_clear = crowd.clearance(row) >= 0.99 * radius;
                    assert!(
                        is_clear && at.dot(way) > front - 0.1,
                        "{at} at {speed}: {:?}",
                        walls[0]
                    );
                }
                front += speed;
            }
        }
    }
}

#[test]
fn a_wall_of_any_shape_at_any_speed_drives_agents_before_it() {
    assert_sweeps(&[Shape::rect([-0.1, -30.0], [0.0, 30.0])], Vec2::X);
    assert_sweeps(&tiles(xy(-1.0, -30.0), [1, 60], 1.0), Vec2::X);
    assert_sweeps(&tiles(xy(-3.0, -30.0), [3, 60], 1.0), Vec2::X);
    assert_sweeps(&[Shape::circle([-500.0, 0.0], 500.0)], Vec2::X);
    for way in angles() {
        for (count, radius) in [(1, 0.0), (31, 0.0), (7, 0.3)] {
            let ends = [-30.0, 30.0].map(|aside| way.rotate(xy(-radius, aside)));
            assert_sweeps(&pieces(ends, count, radius), way);
        }
    }
}

#[test]
fn a_wall_that_turns_or_grows_drives_agents_before_it() {
    for step in [0.02, 0.3, 0.9] {
        let mut crowd = Crowd::new([xy(6.0, 1.0)], 0.5, &[]);
        crowd.walls.insert(7, Shape::point([0.0; 2])).unwrap();
        for way in (0..12_u8).map(|tick| Vec2::from(math::unit_vector(step * f32::from(tick)))) {
            crowd.walls.update(7, Shape::segment([0.0; 2], 50.0 * way)).unwrap();
            crowd.wait();
            assert!(way.perp_dot(crowd.at(0)) > 0.49, "{} at {step}", crowd.at(0));
        }
    }
    let mut crowd = Crowd::new([xy(2.0, 0.3)], 0.5, &[Shape::rect([0.0, -1.0], [1.0, 1.0])]);
    crowd.wait();
    crowd.set_walls(&[Shape::rect([0.0, -1.0], [20.0, 1.0])]);
    crowd.wait();
    assert!(crowd.at(0).distance(xy(20.5, 0.3)) < 0.01, "{}", crowd.at(0));
}

#[test]
fn a_press_puts_no_agent_through_a_wall_that_stands_still() {
    for speed in [0.05, 0.7, 4.0] {
        for still in
            [Shape::segment([12.0, -99.0], [12.0, 99.0]), Shape::rect([12.0, -99.0], [12.1, 99.0])]
        {
            let mut crowd = Crowd::new(block(xy(2.0, -3.0), [5, 6], 1.2), 0.5, &[]);
            for tick in 0..=(16.0 / speed) as u16 {
                let front = (speed * f32::from(tick)).min(12.0);
                crowd.set_walls(&[still, Shape::rect([front - 2.0, -6.0], [front, 6.0])]);
                crowd.wait();
            }
            assert!(
                (0..30).all(|row| crowd.xs[row] < 12.0 && crowd.clearance(row) > 0.49),
                "{speed}"
            );
        }
    }
}

#[test]
fn walls_that_only_change_rows_or_are_in_another_layer_move_nobody() {
    let mut walls: Vec<Shape> =
        [0.0, 10.0, 25.0, 45.0].map(|x| Shape::rect([x, -1.0], [x + 1.0, 1.0])).into();
    let start = [5.0, 15.0, 35.0, 55.0].map(|x| xy(x, 0.0));
    let mut crowd = Crowd::new(start, 0.5, &walls);
    crowd.wait();
    walls.remove(0);
    walls.push(Shape::rect([70.0, -1.0], [71.0, 1.0]));
    crowd.set_walls(&walls);
    crowd.wait();
    walls.swap_remove(0);
    crowd.set_walls(&walls);
    crowd.wait();
    // As when a map is streamed: one row gets a new wall, and the others trade places.
    walls = vec![walls[1], walls[0], Shape::rect([-9.0, -1.0], [-8.0, 1.0])];
    crowd.set_walls(&walls);
    crowd.wait();
    crowd.walls.insert_in(9, Shape::segment([-5.0, -9.0], [-5.0, 9.0]), 2).unwrap();
    crowd.wait();
    crowd.walls.update(9, Shape::segment([90.0, -9.0], [90.0, 9.0])).unwrap();
    crowd.wait();
    assert_eq!(crowd.places(), start);
}

/// A wall crosses a walking crowd from one tick to another.
fn play(crowd: &mut Crowd, speed: f32, ticks: std::ops::Range<u8>) -> Vec<Vec2> {
    for x in ticks.map(|tick| speed * f32::from(tick)) {
        crowd.set_walls(&[Shape::segment([x, -50.0], [x, 50.0])]);
        crowd.tick(|_, _| xy(-0.05, 0.02));
    }
    crowd.places()
}

#[test]
fn a_rollback_needs_a_clone_of_the_pass_only_for_a_wall_that_outruns_a_radius() {
    for speed in [0.45, 3.0] {
        let mut crowd = Crowd::new(block(xy(1.0, 0.0), [20, 5], 1.5), 0.5, &[]);
        let (saved, clone) = (play(&mut crowd, speed, 0..5), crowd.pass.clone());
        let end = play(&mut crowd, speed, 5..20);
        let replay =
            |pass| play(&mut Crowd { pass, ..Crowd::new(saved.clone(), 0.5, &[]) }, speed, 5..20);
        assert_eq!(replay(clone), end);
        if speed < 0.5 {
            assert_eq!(replay(PushApart::default()), end);
            assert_eq!(replay(crowd.pass), end);
        }
    }
}

#[test]
fn an_agent_whose_row_changes_is_still_swept() {
    let mut crowd = Crowd::new([xy(50.0, 0.0), xy(3.0, 0.0)], 0.5, &[]);
    let mut places = play(&mut crowd, 9.0, 0..1);
    places.swap_remove(0);
    let mut crowd = Crowd { pass: crowd.pass, ..Crowd::new(places, 0.5, &[]) };
    assert!(play(&mut crowd, 9.0, 1..2)[0].x > 9.0);
}
