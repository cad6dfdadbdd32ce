//! Casts whose answers are known.

use crate::indexes_of;
use clawfin::spatial::{Ray, RayHit, Shape};
use clawfin_tests::assert_near;

/// The hit that every backend reports.
fn cast(shape: Shape, ray: Ray) -> Option<RayHit> {
    let hit = ray.hit(&shape).unwrap();
    for index in indexes_of([shape]) {
        assert_eq!(index.cast(ray).unwrap().first(), hit);
        assert_eq!(index.cast(ray).unwrap().all(), Vec::from_iter(hit));
    }
    hit
}

fn distance_and_normal(shape: Shape, ray: Ray) -> Option<(f32, [f32; 2])> {
    cast(shape, ray).map(|hit| (hit.distance, hit.normal))
}

#[test]
fn a_ray_along_a_box_edge_meets_its_corner() {
    let ray = Ray::new([0.0, 1.0], [1.0, 0.0]);
    assert_eq!(
        distance_and_normal(Shape::rect([4.0, 1.0], [6.0, 3.0]), ray),
        Some((4.0, [-1.0, 0.0]))
    );
}

#[test]
fn negative_zero_in_a_direction_is_zero() {
    let ray = Ray::new([3.0, 4.0], [-1.0, -0.0]);
    assert_eq!(distance_and_normal(Shape::circle([-7.0, 4.0], 1.0), ray), Some((9.0, [1.0, 0.0])));
}

#[test]
fn a_ray_from_inside_hits_at_once() {
    for shape in [Shape::circle([0.0; 2], 3.0), Shape::rect([-3.0; 2], [3.0; 2])] {
        assert_eq!(
            distance_and_normal(shape, Ray::new([1.0; 2], [0.0, 2.0])),
            Some((0.0, [0.0, -1.0]))
        );
    }
}

#[test]
fn a_cast_of_no_length_hits_nothing_ahead() {
    for shape in [Shape::circle([9.0; 2], 1.0), Shape::circle([9.0, 4.0], 1.0)] {
        assert_eq!(cast(shape, Ray::between([4.0; 2], [4.0; 2])), None);
        assert_eq!(cast(shape, Ray::new([4.0; 2], [0.0; 2])), None);
    }
}

#[test]
fn a_direction_need_not_be_a_unit() {
    let hit = cast(Shape::circle([6.0, 8.0], 2.0), Ray::new([0.0; 2], [30.0, 40.0])).unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (8.0, [4.8, 6.4], [-0.6, -0.8]));
}

#[test]
fn a_far_origin_loses_no_precision() {
    let shape = Shape::circle([0.0; 2], 0.5);
    assert_near(cast(shape, Ray::new([-20_000.0, 0.3], [1.0, 0.0])).unwrap().point[0], -0.4, 1e-6);
    assert_eq!(cast(shape, Ray::new([-20_000.0, 0.6], [1.0, 0.0])), None);
}

#[test]
fn a_thin_ray_meets_a_point_or_a_segment_that_it_is_aimed_at() {
    let ray = Ray::between([1.0, 2.0], [22.0, 11.0]);
    for shape in [Shape::point([15.0, 8.0]), Shape::segment([29.0, 14.0], [15.0, 8.0])] {
        assert_near(cast(shape, ray).unwrap().distance, 14.0_f32.hypot(6.0), 1e-5);
    }
    assert!(cast(Shape::point([22.0, 11.0]), ray).is_some());
}

#[test]
fn a_swept_circle_rounds_corners_and_stops_short_of_sides() {
    let (rect, sweep) =
        (Shape::rect([10.0, 0.0], [20.0, 5.0]), |y| Ray::new([0.0, y], [1.0, 0.0]).radius(5.0));
    assert_eq!(distance_and_normal(rect, sweep(2.0)), Some((5.0, [-1.0, 0.0])));
    assert_eq!(distance_and_normal(rect, sweep(-4.0)), Some((7.0, [-0.6, -0.8])));
    assert_eq!([cast(rect, sweep(-5.1)), cast(rect, sweep(2.0).max_distance(4.9))], [None; 2]);
}

#[test]
fn a_ray_meets_what_is_too_near_its_origin_to_tell_apart() {
    let (speck, ray) = (Shape::point([-1e-42, 1e-30]), Ray::between([0.0; 2], [0.0; 2]));
    assert_eq!(cast(speck, ray).map(|hit| hit.distance), Some(0.0));
}
