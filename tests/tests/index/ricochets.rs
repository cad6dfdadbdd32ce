//! Rays that start on a surface.

use clawfin::Random;
use clawfin::spatial::{Index, Items, Polygon, Ray, RayHit, Rect, Shape, Wrap};

fn distance(ray: Ray, shape: Shape) -> Option<f32> {
    ray.hit(&shape).unwrap().map(|hit| hit.distance)
}

#[test]
fn a_ray_leaves_a_surface_but_not_an_inside() {
    let solids = [
        Shape::circle([7.0, 0.0], 2.0),
        Shape::rect([5.0, -1.0], [9.0, 1.0]),
        Shape::capsule([7.0, -3.0], [7.0, 3.0], 2.0),
    ];
    for (shape, radius) in solids.into_iter().flat_map(|shape| [(shape, 0.0), (shape, 0.5)]) {
        let from = |x: f32, way: f32| {
            distance(Ray::new([x - radius, 0.0], [way, 0.3]).radius(radius), shape)
        };
        assert_eq!([from(5.0, -1.0), from(5.000_000_5, -1.0)], [None; 2], "{shape:?}");
        assert_eq!(
            [from(5.0, 1.0), from(5.01, -1.0), from(7.0, -1.0)],
            [Some(0.0); 3],
            "{shape:?}"
        );
    }
    let (wall, point) = (Shape::segment([5.0, -1.0], [5.0, 1.0]), Shape::point([5.0, 0.0]));
    assert_eq!(distance(Ray::new([5.0, 0.0], [-1.0, 1.0]), wall), None);
    assert_eq!(distance(Ray::new([5.0, 1.0], [0.0, 1.0]), wall), None);
    assert_eq!(distance(Ray::new([5.0, 0.0], [0.0, 1.0]), wall), Some(0.0));
    assert_eq!(distance(Ray::between([5.0, 0.0], [5.0, 0.0]), wall), Some(0.0));
    assert_eq!(distance(Ray::new([5.0, 0.0], [1.0, 0.0]), point), Some(0.0));
}

#[test]
fn a_ray_from_a_hair_before_a_thin_wall_does_not_tunnel() {
    for (x, before) in [(5.0, 5.0_f32.next_down()), (0.0, -1e-30)] {
        let wall = Shape::segment([x, -100.0], [x, 300.0]);
        assert!(distance(Ray::new([before, 1.7], [0.8, 0.6]), wall).is_some_and(|far| far < 1e-5));
    }
}

/// Bounces about a room with these corners, and panics if it sticks or gets out.
fn bounce(
    room: &[[f32; 2]],
    sweep: impl Fn(Ray) -> Ray,
    restart: impl Fn(&RayHit) -> [f32; 2],
    mut way: [f32; 2],
) {
    let (outline, mut index) = (Polygon::new(room).unwrap(), Index::default());
    let ([x, y], mut shapes) = (outline.bounds().centre(), Vec::from_iter(outline.sides()));
    shapes.extend([
        Shape::circle([x + 9.0, y + 3.0], 2.0),
        Shape::capsule([x - 9.0, y], [x - 6.0, y + 5.0], 1.0),
    ]);
    let crate_ = [Polygon::rotated_box([x + 2.0, y - 9.0], [3.0, 1.0], 0.5).unwrap()];
    index.rebuild(Items::shapes(&shapes).and_polygons(&crate_)).unwrap();
    let (mut at, mut last, mut travelled) = ([x, y], None, 0.0);
    for nth in 0..2000 {
        let hit = index.cast(sweep(Ray::new(at, way))).unwrap().first();
        let hit = hit.unwrap_or_else(|| panic!("bounce {nth} from {at:?} got out"));
        assert_ne!(Some(hit.key), last, "bounce {nth} from {at:?} met the same item");
        let along = 2.0 * (way[0] * hit.normal[0] + way[1] * hit.normal[1]);
        way = [0, 1].map(|axis| way[axis] - along * hit.normal[axis]);
        (at, last, travelled) = (restart(&hit), Some(hit.key), travelled + hit.distance);
    }
    assert!(travelled > 5000.0, "{travelled}");
}

#[test]
fn ricochets_neither_stick_nor_escape() {
    let mut random = Random::seeded(1);
    for middle in [[20.0, 20.0], [0.0; 2], [3000.0, -700.0]] {
        let square = [[-20.0, -20.0], [20.0, -20.0], [20.0, 20.0], [-20.0, 20.0]];
        let slanted = [[-25.3, -14.1], [18.7, -22.9], [27.1, 16.3], [-3.3, 24.7], [-21.9, 17.7]];
        for room in [&square[..], &slanted] {
            let room = Vec::from_iter(room.iter().map(|[x, y]| [x + middle[0], y + middle[1]]));
            let mut way = || [random.between(-1.0, 1.0), random.between(-1.0, 1.0)];
            bounce(&room, |ray| ray, |hit| hit.position, way());
            bounce(&room, |ray| ray, |hit| hit.point, way());
            bounce(&room, |ray| ray.radius(0.4), |hit| hit.position, way());
            bounce(&room, |ray| ray.sweep_box([0.6, 0.3], 0.2), |hit| hit.position, way());
            // Straight into a corner of the square.
            bounce(&room, |ray| ray, |hit| hit.position, [1.0, 1.0]);
            bounce(&room, |ray| ray, |hit| hit.point, [1.0, 1.0]);
        }
    }
}

#[test]
fn a_ricochet_leaves_a_wall_that_crosses_the_seam() {
    let (mut random, mut bounces) = (Random::seeded(2), 0);
    let walls =
        [Shape::segment([-5.0, -5.0], [18.0, 7.0]), Shape::capsule([-5.0, -5.0], [18.0, 7.0], 2.0)];
    for (wall, side) in walls.into_iter().flat_map(|wall| [(wall, 100.0), (wall, 4000.0)]) {
        let mut index = Index::default();
        index.set_wrap(Wrap::new(Rect::new([0.0; 2], [side; 2])).unwrap()).unwrap();
        index.insert(0, wall).unwrap();
        for nth in 0..3000 {
            let [from, way] =
                [20.0, 1.0].map(|reach| [(); 2].map(|()| random.between(-reach, reach)));
            let cast = |from, way| {
                index
                    .cast(Ray::new(from, way).radius((nth % 2) as f32).max_distance(30.0))
                    .unwrap()
                    .first()
            };
            let Some(hit) = cast(from, way).filter(|hit| hit.distance > 0.0) else { continue };
            assert_eq!(cast(hit.position, hit.normal), None, "{hit:?}");
            assert!(nth % 2 == 1 || cast(hit.point, hit.normal).is_none(), "{hit:?}");
            bounces += 1;
        }
    }
    assert!(bounces > 1000, "{bounces}");
}
