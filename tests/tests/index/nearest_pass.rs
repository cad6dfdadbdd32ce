//! The nearest neighbours and enemies of every item, against a sort of all the others.

use clawfin::spatial::{Backend, Error, Index, Item, Items, Rect, Selection, Wrap};
use clawfin_tests::on_threads;
use clawfin_tests::scenes::{AWKWARD, Scene, USUAL};

const COUNT: usize = 3000;

/// Checks some of the items of `index`, whose neighbours are those of `among` that pass `sees`.
fn check(
    pass: Selection<'_>,
    count: usize,
    [index, among]: [&Index; 2],
    sees: impl Fn(Item<'_>, Item<'_>) -> bool,
) {
    let mut found = vec![Vec::new(); index.len()];
    pass.nearest(count).map(&mut found, |_, near| near.map(Item::key).collect()).unwrap();
    for own in index.iter().filter(|own| own.key() % 13 == 0) {
        let others = among.iter().filter(|&other| {
            !(std::ptr::eq(index, among) && other.key() == own.key()) && sees(own, other)
        });
        let mut expected =
            Vec::from_iter(others.map(|other| (own.distance_to(other).to_bits(), other.key())));
        if expected.len() > count {
            expected.select_nth_unstable(count);
        }
        expected.truncate(count);
        expected.sort_unstable();
        assert_eq!(
            found[own.key() as usize],
            Vec::from_iter(expected.iter().map(|near| near.1)),
            "{own:?} in {index:?}"
        );
    }
}

fn formation() -> Scene {
    Scene::of(
        "formation",
        (0..COUNT).map(|nth| ([nth * 7 % 60, nth * 7 / 60 % 50].map(|at| at as f32 * 50.0), 1.0)),
    )
}

#[test]
fn every_scene_gives_the_nearest_by_distance_and_then_key() {
    for scene in
        USUAL.iter().chain(&AWKWARD).map(|name| Scene::named(name, COUNT)).chain([formation()])
    {
        for (backend, threads) in [(Backend::Grid, 1), (Backend::Grid, 3), (Backend::RTree, 2)] {
            let mut index = Index::new(backend);
            index.rebuild(scene.items()).unwrap();
            for (count, range) in [
                (1, f32::INFINITY),
                (3, 60.0),
                (8, f32::INFINITY),
                (16, 400.0),
                (20, f32::INFINITY),
                (0, 9.0),
            ] {
                let is_near = |own: Item<'_>, other: Item<'_>| own.distance_to(other) <= range;
                on_threads(threads, || {
                    check(
                        index.neighbours(range).unwrap().nearest(count),
                        count,
                        [&index; 2],
                        is_near,
                    )
                });
            }
        }
    }
}

#[test]
fn enemies_are_found_wherever_the_armies_stand() {
    for (scene, wraps) in [
        (Scene::named("dense", COUNT), false),
        (formation(), false),
        (Scene::named("open", COUNT), true),
    ] {
        let width = scene.xs.iter().copied().fold(0.0, f32::max);
        // The team of the item in a row at an x, and how far that team is moved.
        type Teams = (fn(usize, f32) -> u32, f32);
        let layouts: [Teams; 5] = [
            (|row, _| row as u32 % 2, 0.0),
            (|_, x| u32::from(x > 0.5), 0.0),
            (|_, x| u32::from(x > 0.5), 300.0),
            (|row, _| u32::from(row % 300 == 0), 0.0),
            (|_, x| (x * 4.9) as u32, 0.1),
        ];
        for (team, gap) in layouts {
            let teams =
                Vec::from_iter(scene.xs.iter().enumerate().map(|(row, x)| team(row, x / width)));
            let xs = Vec::from_iter(
                scene.xs.iter().zip(&teams).map(|(x, &team)| x + team as f32 * gap * width),
            );
            let (layers, masks): (Vec<u32>, Vec<u32>) =
                teams.iter().map(|team| (1 << team, !(1_u32 << team))).unzip();
            let mut index = Index::default();
            if wraps {
                index.set_wrap(Wrap::new(Rect::new([0.0; 2], [width * 1.7; 2])).unwrap()).unwrap();
            }
            index.rebuild(Items::points(&xs, &scene.ys).layers(&layers)).unwrap();
            for (count, range) in [(1, f32::INFINITY), (4, f32::INFINITY), (1, width / 3.0)] {
                let pass = index.neighbours(range).unwrap().seeking(&masks).unwrap();
                let is_enemy = |own: Item<'_>, other: Item<'_>| {
                    own.layers() != other.layers() && own.distance_to(other) <= range
                };
                on_threads(2, || check(pass, count, [&index; 2], is_enemy));
            }
            let pass = index.neighbours(f32::INFINITY).unwrap().layers(2).nearest(2);
            check(pass, 2, [&index; 2], |_, other| other.layers() == 2);
        }
    }
}

#[test]
fn the_nearest_may_be_in_another_index() {
    let (units, mut index) = (Scene::named("schools", COUNT), Index::default());
    index.rebuild(units.items()).unwrap();
    for (count, shift) in [(0, 0.0), (1, 0.0), (12, 0.0), (COUNT, 0.0), (COUNT, 1e6)] {
        let (mut scene, mut bases) = (Scene::named("open", count.max(1)), Index::default());
        scene.ys.iter_mut().for_each(|y| *y += shift);
        bases.rebuild(Items::points(&scene.xs[..count], &scene.ys[..count])).unwrap();
        for count in [1, 5] {
            check(
                index.neighbours(f32::INFINITY).unwrap().among(&bases).nearest(count),
                count,
                [&index, &bases],
                |_, _| true,
            );
        }
    }
}

#[test]
fn a_pass_for_edges_ranks_by_centres_too() {
    let (scene, mut index) = (Scene::named("packed", 500), Index::default());
    index.rebuild(scene.items()).unwrap();
    check(index.neighbours_touching().nearest(2), 2, [&index; 2], |own, other| {
        own.shape().touches(&other.shape())
    });
    let short = index.neighbours(1.0).unwrap().seeking(&[1; 499]).err();
    assert!(matches!(short, Some(Error::NoRow { column: "masks", .. })));
}
