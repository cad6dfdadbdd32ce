//! A returned distance finds its item in every query.

use crate::indexes_of;
use clawfin::Random;
use clawfin::spatial::{Index, Items, Neighbours, Ray, Shape};

fn one(shape: Shape) -> Index {
    let mut index = Index::default();
    index.rebuild(Items::shapes(&[shape])).unwrap();
    index
}

fn finds(pass: Neighbours<'_>, key: u64) -> bool {
    let mut found = [false];
    pass.map(&mut found, |_, mut near| near.any(|item| item.key() == key)).unwrap();
    found[0]
}

fn assert_edge_is_found(index: &Index, from: [f32; 2], distance: f32, key: u64) {
    let (disc, seeker) = (Shape::circle(from, distance), one(Shape::point(from)));
    let swept = Ray::new(from, [0.0, 1.0]).radius(distance).max_distance(0.0);
    let nearest = index.nearest(from, distance).unwrap().take(usize::MAX);
    let found = [
        index.touching(disc).unwrap().keys().contains(&key),
        index.touching(Shape::capsule(from, from, distance)).unwrap().keys().contains(&key),
        nearest.iter().any(|hit| hit.key == key),
        index.cast(swept).unwrap().all().iter().any(|hit| hit.key == key),
        one(disc).pairs().among(index).keys().contains(&[0, key]),
        finds(one(disc).neighbours_touching().among(index), key),
        finds(seeker.neighbours_touching_by_slot(&[distance]).unwrap().among(index), key),
    ];
    assert_eq!(found, [true; 7], "{:?} at {distance} from {from:?}", index.get(key));
}

fn assert_centre_is_found(index: &Index, from: [f32; 2], distance: f32, key: u64) {
    let seeker = one(Shape::circle(from, 1.0));
    let nearest = index.nearest(from, distance).unwrap().by_centres().take(usize::MAX);
    let found = [
        index.centred_in(Shape::circle(from, distance)).unwrap().keys().contains(&key),
        nearest.iter().any(|hit| hit.key == key),
        finds(seeker.neighbours(distance).unwrap().among(index), key),
        finds(seeker.neighbours_by_key(&[distance]).unwrap().among(index), key),
        finds(seeker.neighbours_scaled(distance).unwrap().among(index), key),
    ];
    assert_eq!(found, [true; 5], "{:?} at {distance} from {from:?}", index.get(key));
}

fn assert_every_distance_finds_its_item(index: &Index, from: [f32; 2], ray_radius: f32) {
    let nearest = index.nearest(from, f32::INFINITY).unwrap();
    let cast = |ray, key| index.cast(ray).unwrap().filter(|item| item.key() == key).first();
    for hit in nearest.by_centres().take(usize::MAX) {
        assert_centre_is_found(index, from, hit.distance, hit.key);
    }
    for hit in nearest.take(usize::MAX) {
        let shape = index.get(hit.key).unwrap().shape();
        assert_eq!(hit.distance, shape.distance_to(from));
        assert_edge_is_found(index, from, hit.distance, hit.key);

        let ray = Ray::between(from, shape.centre());
        if matches!(shape, Shape::Circle { .. }) {
            assert!(cast(ray.max_distance(hit.distance), hit.key).is_some(), "{shape:?}");
        }
        for (ray, radius) in [0.0, ray_radius].map(|radius| (ray.radius(radius), radius)) {
            if let Some(shot) = cast(ray, hit.key) {
                assert_eq!(cast(ray.max_distance(shot.distance), hit.key), Some(shot));
                assert_edge_is_found(index, from, shot.distance + radius, hit.key);
            }
        }
    }
}

#[test]
fn on_a_lattice() {
    let lattice = (0..400_u16).map(|nth| Shape::point([nth % 20, nth / 20].map(f32::from)));
    for index in indexes_of(lattice) {
        assert_every_distance_finds_its_item(&index, [0.0; 2], 0.5);
    }
}

#[test]
fn for_every_shape_at_every_scale() {
    let mut random = Random::seeded(1);
    for (scale, size) in [(1e-6, 1e-7), (1.0, 0.1), (50.0, 40.0), (1e4, 0.01), (1e12, 1e11)] {
        for kinds in [1, 4] {
            let mut pair = |reach: f32| [0; 2].map(|_| random.between(-reach, reach));
            let from = pair(scale);
            let shapes = (0..100).map(|nth| {
                let ([x, y], [dx, dy]) = (pair(scale), pair(size));
                match nth % kinds {
                    0 => Shape::circle([x, y], dx.max(0.0)),
                    1 => Shape::rect([x, y], [x + dx.abs(), y + dy.abs()]),
                    2 => Shape::segment([x, y], [x + dx, y + dy]),
                    _ => Shape::capsule([x, y], [x + dx, y + dy], dy.abs()),
                }
            });
            for index in indexes_of(shapes) {
                assert_every_distance_finds_its_item(&index, from, 0.3 * size);
            }
        }
    }
}

#[test]
fn a_distance_that_is_exact_stays_so() {
    let index = one(Shape::circle([300.0, 400.0], 491.0));
    assert_eq!(index.nearest([0.0; 2], 9.0).unwrap().first().unwrap().distance, 9.0);
    assert_eq!(index.cast(Ray::new([0.0; 2], [3.0, 4.0])).unwrap().first().unwrap().distance, 9.0);
}
