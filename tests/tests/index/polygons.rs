//! Polygons, rotated boxes, and swept boxes.

use clawfin::Random;
use clawfin::spatial::{Error, Flaw, Index, Items, Polygon, Ray, Shape};
use clawfin_tests::assert_near;
use std::f32::consts::{FRAC_PI_4, SQRT_2, TAU};

const RAMP: [[f32; 2]; 3] = [[0.0, 0.0], [4.0, 0.0], [4.0, 3.0]];

fn regular(corners: u8, step: u8) -> Vec<[f32; 2]> {
    (0..corners)
        .map(|nth| clawfin::math::unit_vector(f32::from(nth * step) * TAU / f32::from(corners)))
        .collect()
}

#[test]
fn a_bad_polygon_is_refused_with_its_cause() {
    let flaw = |corners: &[[f32; 2]]| Polygon::new(corners).unwrap_err();
    assert_eq!(flaw(&regular(9, 1)), Flaw::Corners(9));
    assert_eq!(flaw(&RAMP[..1]), Flaw::Corners(1));
    assert_eq!(flaw(&RAMP.repeat(2)), Flaw::NotConvex(RAMP[0]));
    assert_eq!(flaw(&[[0.0, 0.0], [1.0, 1.0], [3.0, 3.0]]), Flaw::NoArea);
    assert_eq!(
        flaw(&[[0.0, 0.0], [0.0, 4.0], [1.0, 1.0], [4.0, 0.0]]),
        Flaw::NotConvex([1.0, 1.0])
    );
    assert!(matches!(flaw(&regular(5, 2)), Flaw::NotConvex(_)));
    assert!(matches!(flaw(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), Flaw::NotConvex(_)));
    assert!(matches!(flaw(&[[0.0, 0.0], [f32::NAN, 1.0], [1.0, 0.0]]), Flaw::Coordinate(_)));
    assert!(matches!(Polygon::rotated_box([0.0; 2], [1.0; 2], f32::INFINITY), Err(Flaw::Angle(_))));
    let gone = Polygon::new(&RAMP).unwrap().moved([f32::INFINITY, 0.0]);
    assert!(matches!(
        Index::default().insert_polygon(7, &gone, 1),
        Err(Error::BadItem { key: 7, .. })
    ));
}

#[test]
fn an_outline_may_go_either_way_and_close_itself() {
    let [a, b, c] = RAMP;
    assert_eq!(Polygon::new(&[a, c, c, b, a]), Polygon::new(&RAMP));
    assert!(Polygon::new(&[a, b, c, [4.0 / 3.0, 1.0]]).is_ok());
    assert_eq!(Polygon::new(&regular(8, 1)).unwrap().corners().len(), 8);
}

#[test]
fn circles_pay_nothing_for_polygons() {
    assert_eq!(size_of::<Shape>(), 24);
}

#[test]
fn a_polygon_is_filled_and_smaller_than_its_box() {
    let (ramp, mut index) = ([Polygon::new(&RAMP).unwrap()], Index::default());
    index.rebuild(Items::points(&[3.0, 1.0], &[1.0, 2.5]).and_polygons(&ramp)).unwrap();
    assert_eq!(index.pairs().keys(), [[0, 2]]);
    assert_eq!(index.get(2).unwrap().polygon(), Some(&ramp[0]));
    assert_eq!(index.centred_in_polygon(&ramp[0].moved([-2.5, 1.0])).unwrap().keys(), [1]);
    assert_eq!(ramp[0].distance_to([-1.0, 5.5]), 5.0);

    let hit = index.cast(Ray::new([2.0, 9.0], [0.0, -1.0])).unwrap().first().unwrap();
    assert_eq!((hit.key, hit.distance, hit.point, hit.normal), (2, 7.5, [2.0, 1.5], [-0.6, 0.8]));
    let hit = Ray::new([-9.0, 0.0], [1.0, 0.0]).radius(1.0).hit_polygon(&ramp[0]).unwrap().unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (8.0, [0.0; 2], [-1.0, 0.0]));
}

#[test]
fn a_swept_box_meets_with_a_side_or_a_corner() {
    let (wall, ray) = (Shape::rect([5.0, 0.5], [6.0, 9.0]), Ray::new([0.0; 2], [1.0, 0.0]));
    let hit = ray.sweep_box([2.0, 1.0], 0.0).hit(&wall).unwrap().unwrap();
    assert_eq!((hit.distance, hit.point, hit.normal), (3.0, [5.0, 0.75], [-1.0, 0.0]));
    assert_eq!(ray.sweep_box([2.0, 0.4], 0.0).hit(&wall).unwrap(), None);

    let hit =
        ray.sweep_box([1.0; 2], FRAC_PI_4).hit(&Shape::circle([9.0, 0.0], 2.0)).unwrap().unwrap();
    assert_near(hit.distance, 7.0 - SQRT_2, 1e-5);
    assert_near(hit.point[0], 7.0, 1e-5);
}

/// Sweeping is one piece of code and overlapping another, so each checks the other.
#[test]
fn a_swept_box_stops_where_it_begins_to_overlap() {
    let (mut random, mut hits) = (Random::seeded(2), 0);
    for _ in 0..3000 {
        let mut number = |low, high| random.between(low, high);
        let (half, angle, [x, y]) = (
            [number(0.1, 3.0), number(0.1, 3.0)],
            number(0.0, 7.0).floor(),
            [number(9.0, 12.0), number(-6.0, 6.0)],
        );
        let to = [x + number(0.0, 3.0), y + number(0.0, 3.0)];
        let shapes = [
            Shape::circle([x, y], 2.0),
            Shape::segment([x, y], to),
            Shape::capsule([x, y], to, 1.0),
            Shape::rect([x, y], to),
        ];
        let polygon = Polygon::new(&regular(7, 1)).unwrap().moved([x, y]);
        let ray = Ray::new([0.0; 2], [1.0, 0.0]).sweep_box(half, angle);
        let swept = |far: f32| Polygon::rotated_box([far, 0.0], half, angle).unwrap();
        let touches = |nth: usize, far: f32| {
            shapes
                .get(nth)
                .map_or(swept(far).touches_polygon(&polygon), |shape| swept(far).touches(shape))
        };
        for nth in 0..5 {
            let Some(hit) =
                shapes.get(nth).map_or(ray.hit_polygon(&polygon), |shape| ray.hit(shape)).unwrap()
            else {
                assert!((0..40).all(|step| !touches(nth, step as f32 / 2.0)));
                continue;
            };
            assert!(
                !touches(nth, hit.distance - 1e-2)
                    && swept(hit.distance).distance_to(hit.point) < 1e-4
            );
            assert!(
                shapes
                    .get(nth)
                    .map_or(polygon.distance_to(hit.point), |shape| shape.distance_to(hit.point))
                    < 1e-4
            );
            hits += usize::from(touches(nth, hit.distance + 1e-2));
        }
    }
    assert!(hits > 6000, "{hits}");
}
