//! Edits that a backend has no place for, layers through edits, and clones.

use clawfin::Random;
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use clawfin_tests::scenes::Scene;

fn answers(index: &Index, at: [f32; 2]) -> impl PartialEq + std::fmt::Debug + use<> {
    let (around, nearest) = (
        index.touching(Shape::circle(at, 300.0)).unwrap(),
        index.nearest(at, f32::INFINITY).unwrap(),
    );
    let cast = index.cast(Ray::new(at, [1.0, 0.2]).radius(20.0)).unwrap();
    (
        around.keys(),
        around.layers(2).keys(),
        nearest.take(3),
        nearest.layers(2).take(3),
        cast.first(),
        cast.layers(2).first(),
    )
}

#[test]
fn a_crowd_that_walks_out_of_the_bounds_is_still_found_and_costs_few_tests() {
    let (scene, mut random) = (Scene::named("dense", 8000), Random::seeded(4));
    let layers = Vec::from_iter((0..8000).map(|row| if row % 20 == 0 { 2 } else { 1 }));
    let mut indexes = [Backend::Grid, Backend::Brute].map(Index::new);
    indexes.iter_mut().for_each(|index| _ = index.rebuild(scene.items().layers(&layers)).unwrap());
    let mut most_candidates = 0;
    for nth in 0..6000 {
        let (key, row) = (random.below(3000) as u64, random.below(8000));
        let at = [scene.xs[row] + 20_000.0, scene.ys[row]];
        for index in &mut indexes {
            index.update(key, Shape::circle(at, 5.0)).unwrap();
            index.set_layers(nth, if nth % 23 == 0 { 2 } else { 1 }).unwrap();
        }
        if nth % 40 == 0 {
            assert_eq!(answers(&indexes[0], at), answers(&indexes[1], at));
            let mut candidates = 0;
            indexes[0].candidates(Shape::circle(at, 50.0), |run| candidates += run.len()).unwrap();
            most_candidates = most_candidates.max(candidates);
        }
    }
    assert!(most_candidates < 200, "{most_candidates}");
    assert_eq!(indexes[0].pairs().keys(), indexes[1].pairs().keys());
}

#[test]
fn a_clone_has_the_same_slots_and_goes_its_own_way() {
    let scene = Scene::named("schools", 1000);
    let at = [scene.xs[0], scene.ys[0]];
    for &backend in Backend::ALL {
        let mut index = Index::new(backend);
        index.rebuild(scene.items()).unwrap();
        index.remove(5).unwrap();
        index.insert_in(5000, Shape::circle(at, 1.0), 2).unwrap();
        let (before, mut clone) = (answers(&index, at), index.clone());
        assert_eq!((clone.keys(), clone.backend_name()), (index.keys(), backend.name()));
        assert_eq!(answers(&clone, at), before);
        clone.remove(5000).unwrap();
        assert_ne!(answers(&clone, at), before);
        clone.rebuild(Items::points(&[], &[])).unwrap();
        assert_eq!(answers(&index, at), before);
    }
}
