//! Items along a slanted line, which the grid keeps in one row or column.

use clawfin::Random;
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use std::fmt::Debug;

/// From on the line, beside it and far away, with rays across it and along it.
fn answers(index: &Index, circles: &[Shape], way: [f32; 2]) -> impl PartialEq + Debug + use<> {
    let mut random = Random::seeded(3);
    let ask = |nth: usize| {
        let spread = [0.0, 8.0, 300.0, 1e5][nth % 4];
        let at = circles[random.below(circles.len())]
            .centre()
            .map(|at| at + random.between(-spread, spread));
        let any = [(); 2].map(|()| random.between(-1.0, 1.0));
        let rays = [any, way, way.map(|part| -part), [1.0, 0.0]]
            .map(|way| index.cast(Ray::new(at, way)).unwrap().first());
        let nearest = index.nearest(at, f32::INFINITY).unwrap();
        let touched = index.touching(Shape::circle(at, 60.0)).unwrap().keys();
        (rays, nearest.take(5), nearest.by_centres().first(), touched)
    };
    (index.pairs().keys(), (0..120).map(ask).collect::<Vec<_>>())
}

#[test]
fn every_query_agrees_with_brute_force_before_and_after_moves() {
    let mut random = Random::seeded(1);
    for way in [[1.0, 1.0], [1.0, -0.3], [-0.05, 1.0], [0.7, 1.0]] {
        for (thickness, origin) in [(0.0, 0.0), (40.0, -3e4), (400.0, 0.0), (2.0, 4e6)] {
            let circle = |nth: usize| {
                let along = random.unit() * 2e4;
                let centre = way.map(|part| origin + part * along + random.unit() * thickness);
                Shape::circle(centre, if nth % 400 == 7 { 500.0 } else { random.between(0.0, 9.0) })
            };
            let circles: Vec<Shape> = (0..1200).map(circle).collect();
            let [grid, brute] = [Backend::Grid, Backend::Brute].map(|backend| {
                let mut index = Index::new(backend);
                index.rebuild(Items::shapes(&circles)).unwrap();
                let built = answers(&index, &circles, way);
                let moved = |column: &[f32], step: f32| -> Vec<f32> {
                    column
                        .iter()
                        .zip(index.keys())
                        .map(|(at, key)| at + step * (key % 3) as f32)
                        .collect()
                };
                let (xs, ys) = (moved(index.xs(), 9.0), moved(index.ys(), -9.0));
                index.nudge_slots(&xs, &ys).unwrap();
                let nudged = answers(&index, &circles, way);
                for key in 0..60 {
                    let [x, y] = circles[key + 100].centre();
                    index
                        .update(key as u64, Shape::circle([x + (key % 2) as f32 * 700.0, y], 4.0))
                        .unwrap();
                }
                (built, nudged, answers(&index, &circles, way))
            });
            assert!(grid == brute, "along {way:?}, {thickness} thick");
        }
    }
}

#[test]
fn a_crowd_with_one_far_stray_is_not_taken_for_a_line() {
    let mut scene = clawfin_tests::scenes::Scene::named("dense", 20_000);
    for stray in [[1e6, 1e6], [3e6, -1e6], [1e9, 1e9]] {
        [scene.xs[0], scene.ys[0]] = stray;
        let (mut index, mut candidates) = (Index::default(), 0);
        index.rebuild(scene.items()).unwrap();
        index.candidates(Shape::circle([3000.0; 2], 100.0), |run| candidates += run.len()).unwrap();
        assert!(candidates < 80, "{candidates} with a stray at {stray:?}");
    }
}
