//! Flow fields, against a plain Dijkstra.

use crate::drawn;
use clawfin::crowd::{FlowField, Goal, Tile, TileMap};
use clawfin::spatial::Shape;
use clawfin_tests::{assert_near, crowds};
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

/// The cost from each place of a square of tiles that can reach `goal`, in eight directions with no cutting of corners.
pub(crate) fn dijkstra(map: &TileMap, goal: [u32; 2], size: u32) -> BTreeMap<[u32; 2], f32> {
    let fits = |tile: [u32; 2]| !is_blocked(map, tile, size);
    let (mut costs, mut queue) = (BTreeMap::new(), BinaryHeap::from([(Reverse(0), goal)]));
    while let Some((Reverse(bits), [x, y])) = queue.pop() {
        if !fits([x, y]) || costs.contains_key(&[x, y]) {
            continue;
        }
        costs.insert([x, y], f32::from_bits(bits));
        for [dx, dy] in (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| [dx, dy])) {
            let next @ [next_x, next_y] = [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)];
            if fits([next_x, y]) && fits([x, next_y]) {
                let step =
                    Vec2::new(dx as f32, dy as f32).length() * f32::from(map.get(next).cost());
                queue.push((Reverse((f32::from_bits(bits) + step).to_bits()), next));
            }
        }
    }
    costs
}

fn middles(side: u32) -> impl Iterator<Item = [f32; 2]> {
    (0..side * side).map(move |nth| [nth % side, nth / side].map(|at| at as f32 + 0.5))
}

#[test]
fn a_field_reaches_what_dijkstra_does_by_ways_of_about_its_cost() {
    for kind in crowds::MAPS {
        let map = crowds::map(kind, 96);
        let goal = crowds::goal(&map);
        let (field, costs) = (
            FlowField::new(&map, goal, 0.5).unwrap(),
            dijkstra(&map, map.tile_at(goal).unwrap(), 1),
        );
        for place in middles(96) {
            let (found, expected) =
                (field.distance(place), costs.get(&map.tile_at(place).unwrap()));
            assert_eq!(found.is_some(), expected.is_some(), "{kind} at {place:?}");
            let Some((found, &expected)) = found.zip(expected) else { continue };
            assert!(
                (0.9 * expected - 1.0..1.1 * expected + 2.0).contains(&found),
                "{kind}: {found} for {expected}"
            );
        }
    }
}

#[test]
fn a_large_agents_field_reaches_only_where_it_fits() {
    let mut map = crowds::map("maze 4", 96);
    map.fill([40, 40], [60, 60], Tile::OPEN).unwrap();
    for y in (3..96).step_by(7) {
        map.set([y * 5 % 96, y], Tile::WALL).unwrap();
    }
    for size in 2..=5 {
        let (field, costs) = (
            FlowField::new(&map, [50.5; 2], 0.5 * size as f32).unwrap(),
            dijkstra(&map, [48; 2], size),
        );
        let squares = middles(96)
            .map(|place| map.tile_at(place).unwrap())
            .filter(|&tile| !is_blocked(&map, tile, size));
        for tile in squares {
            let middle = tile.map(|at| at as f32 + 0.5 * size as f32);
            assert_eq!(
                field.reaches_goal(middle),
                costs.contains_key(&tile),
                "size {size} at {tile:?}"
            );
        }
    }
}

fn is_blocked(map: &TileMap, [x, y]: [u32; 2], size: u32) -> bool {
    (0..size * size)
        .any(|nth| map.get([x.saturating_add(nth % size), y.saturating_add(nth / size)]).is_wall())
}

#[test]
fn a_field_leads_exactly_straight_wherever_the_goal_is_in_plain_sight() {
    for (kind, off) in [("rubble", 0.0), ("rooms", 0.3), ("maze 16", -0.5), ("open", 0.2)] {
        let map = crowds::map(kind, 96);
        let goal = Vec2::from(crowds::goal(&map)) + off;
        let field = FlowField::new(&map, Goal::point(goal), 0.4).unwrap();
        let is_in_the_open = |place: &Vec2| {
            (0..9).all(|nth| {
                !map.is_wall_at(*place + Vec2::new((nth % 3) as f32, (nth / 3) as f32) - 1.0)
            })
        };
        let mut straight = 0;
        for place in middles(96)
            .map(Vec2::from)
            .filter(is_in_the_open)
            .filter(|place| place.distance(goal) > 2.0)
        {
            let is_straight =
                Vec2::from(field.direction(place)).distance((goal - place).normalize()) < 1e-6;
            let near = [-0.01, 0.01]
                .map(|by| map.sees(place + (goal - place).normalize().perp() * by, goal));
            assert!(is_straight || near != [true; 2], "{kind} at {place}");
            straight += usize::from(is_straight);
        }
        assert!(straight > 5, "{kind}: {straight}");
    }
}

#[test]
fn a_field_leads_to_the_nearest_place_by_its_way_and_into_an_area() {
    let map =
        drawn(&["....#.......", "....#.......", "....#.......", "....#.......", "............"]);
    let places = [Shape::point([3.5, 0.5]), Shape::rect([10.0, 0.0], [12.0, 5.0])];
    let field = FlowField::new(&map, Goal::nearest_of(places), 0.4).unwrap();
    assert_eq!(
        [field.direction([5.5, 0.5]), field.direction([3.5, 3.5])],
        [[1.0, 0.0], [0.0, -1.0]]
    );
    assert_eq!((field.distance([11.0, 2.0]), field.direction([11.0, 2.0])), (Some(0.0), [0.0; 2]));
    assert_near(field.distance([5.5, 0.5]).unwrap(), 4.5, 1.0);
}

#[test]
fn a_field_that_is_updated_bit_by_bit_ends_as_a_new_one_and_is_soon_right_near_its_goal() {
    let mut map = crowds::map("rooms", 256);
    let mut field = FlowField::new(&map, [40.5; 2], 0.4).unwrap();
    let goal = [200.5, 136.5];
    map.fill([100, 0], [100, 200], Tile::WALL).unwrap();
    field.set_goal(goal).unwrap();
    assert!(!field.update(&map, 8000).unwrap());
    assert_eq!(field.direction([197.5, 132.5]), [0.6, 0.8]);
    let updates = (2..).find(|_| field.update(&map, 8000).unwrap()).unwrap();
    assert!((8..=10).contains(&updates), "{updates}");
    let new = FlowField::new(&map, goal, 0.4).unwrap();
    assert!(middles(256).all(
        |at| (field.direction(at), field.distance(at)) == (new.direction(at), new.distance(at))
    ));
}

#[test]
fn an_impossible_goal_or_another_map_is_refused() {
    let map = TileMap::new(4, 4).unwrap();
    assert!(
        FlowField::new(&map, Goal::nearest_of([]), 0.4).unwrap_err().to_string().contains("places")
    );
    assert!(
        FlowField::new(&map, [f32::NAN, 0.0], 0.4).is_err()
            && FlowField::new(&map, [1.0; 2], 0.0).is_err()
    );
    let mut field = FlowField::new(&map, [1.0; 2], 3.0).unwrap();
    assert!(field.update(&TileMap::new(5, 4).unwrap(), 9).is_err());
    assert_eq!((field.distance([2.0; 2]), field.direction([f32::NAN; 2])), (None, [0.0; 2]));
}
