//! A map's tiles, its casts, and its walls in a physics world.

use crate::drawn;
use clawfin::Random;
use clawfin::crowd::{Error, Tile, TileMap};
use clawfin::physics::{Blueprint, World};
use clawfin::spatial::{Index, Items, Ray, Shape};
use clawfin_tests::{assert_near, crowds};
use glam::Vec2;

fn tiles(map: &TileMap) -> impl Iterator<Item = [u32; 2]> + use<> {
    let [width, height] = map.size();
    (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
}

/// A box for each wall, and four around the map.
fn boxes(map: &TileMap) -> Index {
    let ([left, top], [right, bottom]) = (map.bounds().min, map.bounds().max);
    let walls = tiles(map).filter(|&tile| map.get(tile).is_wall());
    let mut shapes: Vec<Shape> = walls.map(|tile| map.bounds_of(tile).into()).collect();
    shapes.extend([
        Shape::rect([-1e4, -1e4], [left, 1e4]),
        Shape::rect([right, -1e4], [1e4, 1e4]),
        Shape::rect([-1e4, -1e4], [1e4, top]),
        Shape::rect([-1e4, bottom], [1e4, 1e4]),
    ]);
    let mut index = Index::default();
    index.rebuild(Items::shapes(&shapes)).unwrap();
    index
}

#[test]
fn casts_agree_with_an_index_of_the_walls() {
    let mut random = Random::seeded(1);
    for (kind, origin, size) in
        [("rubble", [0.0; 2], 1.0), ("rooms", [-300.0, 77.5], 12.5), ("maze 4", [3.0, -2.0], 0.3)]
    {
        let map = crowds::map(kind, 48).placed(origin, size).unwrap();
        let mut place = || origin.map(|at| at + size * random.between(-1.0, 49.0));
        let ends: Vec<[[f32; 2]; 2]> = (0..3000).map(|_| [place(), place()]).collect();
        let ray = |(nth, &[from, to]): (usize, &[[f32; 2]; 2])| match nth % 6 {
            0 => Ray::between(from, to),
            1 => Ray::new(from, Vec2::from(to) - Vec2::from(from)),
            2 => Ray::between(from, to).radius(0.3 * size),
            3 => Ray::between(from, to).radius(1.2 * size),
            4 => Ray::between(from, to).max_distance(2.0 * size),
            _ => Ray::between(from, to).sweep_box([0.4 * size, 0.1 * size], nth as f32),
        };
        let (rays, mut hits, index): (Vec<Ray>, _, _) =
            (ends.iter().enumerate().map(ray).collect(), vec![None; 3000], boxes(&map));
        map.casts(&rays, &mut hits).unwrap();
        assert!(
            (300..2990).contains(&hits.iter().flatten().filter(|hit| hit.distance > 0.0).count())
        );
        for (&ray, hit) in rays.iter().zip(&hits) {
            let expected = index.cast(ray).unwrap().first();
            assert_eq!(
                (hit.is_some(), *hit),
                (expected.is_some(), map.cast(ray).unwrap()),
                "{ray:?}"
            );
            let Some((hit, expected)) = hit.zip(expected) else { continue };
            assert_near(hit.distance, expected.distance, 2e-3 * size);
            assert!(Vec2::from(hit.normal).distance(expected.normal.into()) < 0.01, "{ray:?}");
            assert!(hit.tile.is_none_or(|tile| map.get(tile).is_wall()));
        }
        let (from, to): (Vec<_>, Vec<_>) = ends.iter().map(|&[from, to]| (from, to)).unzip();
        let mut seen = vec![false; ends.len()];
        map.lines_of_sight(&from, &to, &mut seen).unwrap();
        assert!(
            ends.iter().zip(seen).all(
                |(&[from, to], seen)| seen != index.cast(Ray::between(from, to)).unwrap().any()
            )
        );
    }
}

#[test]
fn nothing_passes_between_two_walls_that_touch_at_a_corner_and_no_seam_has_a_normal() {
    let map = drawn(&[".#..", "#...", "....", "####"]);
    assert!(!map.sees([0.5, 0.5], [1.5, 1.5]) && map.sees([1.5, 1.5], [3.5, 0.5]));
    assert_eq!(
        map.cast(Ray::new([1.0, 2.0], [1.0, 1.0]).max_distance(9.0)).unwrap().unwrap().normal,
        [0.0, -1.0]
    );
}

#[test]
fn a_ricochet_stays_on_open_ground() {
    let map = crowds::map("maze 4", 32).placed([1000.0, -50.0], 3.0).unwrap();
    for (radius, mut way) in
        [(0.0, Vec2::ONE), (0.0, Vec2::new(0.3, 0.9)), (1.0, Vec2::new(-0.7, 0.2))]
    {
        let (mut at, mut travelled) = (map.bounds_of([2, 2]).centre(), 0.0);
        for _ in 0..2000 {
            let hit = map.cast(Ray::new(at, way).radius(radius)).unwrap().unwrap();
            assert!(hit.tile.is_some());
            (at, way, travelled) =
                (hit.position, way.reflect(hit.normal.into()), travelled + hit.distance);
        }
        assert!(travelled > 10_000.0, "{travelled}");
    }
}

#[test]
fn a_changed_map_is_the_map_that_was_made_so_and_leaves_its_clone_alone() {
    let (wanted, before) = (crowds::map("rubble", 40), crowds::map("mud", 40));
    let mut map = before.clone();
    tiles(&wanted).for_each(|tile| map.set(tile, wanted.get(tile)).unwrap());
    assert!(map == wanted && map.hash() == wanted.hash());
    assert!(before == crowds::map("mud", 40) && before.hash() != map.hash());
}

#[test]
fn an_impossible_map_or_tile_is_refused_with_the_cause() {
    let cause = |made: Result<TileMap, Error>| made.unwrap_err().to_string();
    assert!(cause(TileMap::new(0, 4)).contains("`width` is 0"));
    assert!(cause(TileMap::new(4097, 4096)).contains("16777216"));
    let mut map = TileMap::new(4, 4).unwrap();
    assert!(cause(map.clone().placed([1e9, 0.0], 1.0)).contains("within 131072 tiles"));
    assert!(cause(map.clone().placed([0.0, f32::NAN], 1.0)).contains("`origin`"));
    assert!(map.fill([1, 1], [4, 2], Tile::WALL).unwrap_err().to_string().contains("[4, 2]"));
    assert!(map == TileMap::new(4, 4).unwrap());
}

#[test]
fn scattered_places_overlap_nothing_until_there_is_no_room() {
    let map = crowds::map("rooms", 64);
    for (count, radius) in [(50, 0.01), (3000, 0.4), (4500, 0.4), (9000, 0.2), (200, 1.3)] {
        let (xs, ys): (Vec<f32>, Vec<f32>) = map
            .scatter(count, radius, 1, |_| true)
            .unwrap()
            .into_iter()
            .map(|[x, y]| (x, y))
            .unzip();
        let (radii, mut index) = (vec![0.999 * radius; count], Index::default());
        index.rebuild(Items::circles(&xs, &ys, &radii)).unwrap();
        assert!(
            index.pairs().keys().is_empty() && index.pairs().among(&boxes(&map)).keys().is_empty()
        );
    }
    assert!(matches!(
        map.scatter(9000, 0.4, 1, |_| true),
        Err(Error::NoRoom { room: 4500..9000, .. })
    ));
}

#[test]
fn a_world_gets_the_walls_and_keeps_up_with_a_tile() {
    let (mut map, mut world) =
        (crowds::map("rubble", 64).placed([-9.0, 4.0], 2.0).unwrap(), World::default());
    let own = world.spawn(Blueprint::wall(Shape::point([-900.0; 2]))).unwrap();
    map.sync_walls(&mut world, Blueprint::wall).unwrap();
    for (tile, kind) in [([31, 32], Tile::WALL), ([63, 0], Tile::WALL), ([31, 32], Tile::OPEN)] {
        map.set(tile, kind).unwrap();
        map.sync_walls_at(tile, &mut world, Blueprint::wall).unwrap();
        for [x, y] in (-1..=64).flat_map(|y| (-1..=64).map(move |x| [x as f32, y as f32])) {
            let point = [-8.0 + 2.0 * x, 5.0 + 2.0 * y];
            let covers = world.index().touching(Shape::point(point)).unwrap().keys().len();
            assert_eq!(covers, usize::from(map.is_wall_at(point)), "{x}, {y}");
        }
    }
    let hash = world.hash();
    map.sync_walls(&mut world, Blueprint::wall).unwrap();
    assert!(world.hash() == hash && world.walls().any(|wall| wall.id == own));
}

#[test]
fn a_disc_slides_along_a_floor_of_tiles_without_a_bump() {
    let (map, mut world) = (TileMap::new(200, 4).unwrap(), World::default());
    map.sync_walls(&mut world, |shape| Blueprint::wall(shape).friction(0.0)).unwrap();
    world.spawn(Blueprint::disc([1.0, 3.5], 0.5).velocity([20.0, 0.0])).unwrap();
    for _ in 0..500 {
        world.step();
        assert_near(world.velocities()[0][0], 20.0, 1e-3);
        assert_near(world.bodies().ys()[0], 3.5, 0.02);
    }
}
