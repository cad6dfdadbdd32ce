//! A batch of casts gives what single casts on brute force do.

use clawfin::spatial::{Backend, Error, Index, Items, Ray, Rect, Shape, Wrap};
use clawfin::{Dice, Random};
use clawfin_tests::on_threads;
use clawfin_tests::scenes::{AWKWARD, Scene, USUAL};

fn rays(scene: &Scene) -> Vec<Ray> {
    let mut random = Random::seeded(3);
    let ray = |nth: u64| {
        let (row, [dx, dy]) = (random.below(scene.xs.len()), Dice::new(3, 0).direction(nth));
        let from = [scene.xs[row] + 30.0 * dx, scene.ys[row] - 30.0 * dy];
        match nth % 7 {
            0 => Ray::new(from, [dx, dy]),
            1 => Ray::new(from, [dx.round(), dy.round()]).radius(3.0),
            2 => Ray::between(from, [from[0] + 400.0 * dx, from[1] + 400.0 * dy]),
            3 => Ray::new(from, [dx, dy]).max_distance(40.0).radius(2.0),
            4 => Ray::new([from[0] - 2e4 * dx, from[1] - 2e4 * dy], [dx, dy]),
            5 => Ray::new(from, [dx, dy]).max_distance(900.0).sweep_box([9.0, 2.0], dx),
            _ => Ray::between(from, [scene.xs[row], scene.ys[row]]),
        }
    };
    (0..700).map(ray).collect()
}

#[test]
fn on_every_scene_among_circles_and_walls() {
    for (nth, name) in USUAL.iter().chain(&AWKWARD).enumerate() {
        let scene = Scene::named(name, 2000);
        let walls = Vec::from_iter(
            scene
                .circles()
                .map(|([x, y], radius)| Shape::segment([x, y], [x + radius * 5.0, y + x % 50.0])),
        );
        let (rays, layers) =
            (rays(&scene), Vec::from_iter((0..2000).map(|row| if row % 9 == 0 { 2 } else { 1 })));
        for (items, mask) in [(scene.items(), 3), (Items::shapes(&walls), 1), (scene.items(), 2)] {
            let [grid, brute] = [Backend::Grid, Backend::Brute].map(|backend| {
                let mut index = Index::new(backend);
                if nth < 2 && mask != 3 {
                    index
                        .set_wrap(Wrap::new(Rect::new([0.0; 2], [2500.0, 1900.0])).unwrap())
                        .unwrap();
                }
                index.rebuild(items.layers(&layers)).unwrap();
                index
            });
            let (mut firsts, mut anys) = (vec![None; rays.len()], vec![true; rays.len()]);
            let casts =
                grid.casts(&rays).layers(mask).filter(|nth, item| item.key() % 5 != nth as u64 % 9);
            on_threads(2, || casts.first(&mut firsts)).unwrap();
            grid.casts(&rays)
                .layers(mask)
                .filter(|nth, item| item.key() % 5 != nth as u64 % 9)
                .any(&mut anys)
                .unwrap();
            for (nth, &ray) in rays.iter().enumerate() {
                let first = brute
                    .cast(ray)
                    .unwrap()
                    .layers(mask)
                    .filter(|item| item.key() % 5 != nth as u64 % 9)
                    .first();
                assert_eq!((firsts[nth], anys[nth]), (first, first.is_some()), "{name}: {ray:?}");
            }
            assert!(anys.contains(&true) && anys.contains(&false), "{name}");
        }
    }
}

#[test]
fn a_bad_ray_is_named_and_no_result_changes() {
    let rays = [Ray::new([0.0; 2], [1.0, 0.0]), Ray::new([0.0; 2], [1.0, 0.0]).radius(-1.0)];
    let (index, mut results) = (Index::default(), [true; 2]);
    assert!(matches!(index.casts(&rays).any(&mut results), Err(Error::BadRay { nth: 1, .. })));
    assert!(matches!(index.casts(&rays[..1]).any(&mut results), Err(Error::Length { .. })));
    assert_eq!(results, [true; 2]);
}
