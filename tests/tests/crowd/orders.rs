//! Single agents, and what their orders make them do.

use crate::fields::dijkstra;
use crate::{agent, are_settled, at, crowd_on, drawn, open, run, run_until, send};
use clawfin::crowd::{Agent, Crowd, Event, Order, Status, Tile};
use clawfin::spatial::Shape;
use clawfin_tests::{assert_near, crowds};
use glam::Vec2;

/// The two orders that lead to a point.
fn both_ways(crowd: &mut Crowd, point: [f32; 2]) -> [Order; 2] {
    [Order::GoTo(point), Order::Follow(crowd.add_field(point).unwrap())]
}

#[test]
fn every_trip_arrives_by_a_way_no_longer_than_one_in_eight_directions() {
    for kind in crowds::MAPS.into_iter().filter(|&kind| kind != "mud") {
        let mut crowd = crowd_on(crowds::map(kind, 64));
        let goal = crowds::goal(crowd.map());
        let costs = dijkstra(crowd.map(), crowd.map().tile_at(goal).unwrap(), 1);
        let near: Vec<_> = costs.iter().filter(|(_, cost)| **cost < 120.0).collect();
        let trips = both_ways(&mut crowd, goal).map(|order| {
            let starts = near.iter().step_by(near.len() / 14 + 1);
            let ghost = |&(tile, cost): &(&[u32; 2], &f32)| {
                (
                    send(&mut crowd, Agent::new(tile.map(|at| at as f32 + 0.5)).layers(0), order),
                    *cost,
                )
            };
            starts.map(ghost).collect::<Vec<_>>()
        });
        run_until(&mut crowd, 2000, |crowd| {
            assert_eq!(crowds::in_walls(crowd), 0);
            are_settled(crowd)
        });
        for trips in trips {
            let walked: f32 = trips.iter().map(|&(id, _)| agent(&crowd, id).walked).sum();
            assert!(walked <= 1.01 * trips.iter().map(|trip| trip.1).sum::<f32>(), "{kind}");
            assert!(
                trips.iter().all(|&(id, _)| at(&crowd, id).distance(goal.into()) < 0.01),
                "{kind}"
            );
        }
    }
}

#[test]
fn an_agent_walks_straight_at_its_speed_and_arrives_once_on_any_tiles() {
    for (origin, size) in [([0.0; 2], 1.0), ([-640.0, 320.0], 32.0), ([5.0, 5.0], 0.25)] {
        let mut crowd = crowd_on(crowds::map("open", 64).placed(origin, size).unwrap());
        let [start, goal] = [Vec2::new(5.3, 7.9), Vec2::new(53.3, 21.9)]
            .map(|place| Vec2::from(origin) + place * size);
        let walker = Agent::new(start)
            .radius(0.4 * size)
            .speed(5.0 * size)
            .acceleration(50.0 * size)
            .layers(0);
        let ids = both_ways(&mut crowd, goal.into()).map(|order| send(&mut crowd, walker, order));
        let events = run(&mut crowd, 615);
        assert!(
            matches!(events[..], [Event::Arrived { .. }, Event::Arrived { .. }])
                && are_settled(&crowd)
        );
        ids.into_iter().for_each(|id| assert_near(agent(&crowd, id).walked / size, 50.0, 0.02));
    }
}

#[test]
fn a_large_agent_takes_the_wide_door() {
    let mut map = crowds::door(1);
    map.fill([crowds::DOOR, 50], [crowds::DOOR, 52], Tile::OPEN).unwrap();
    let mut crowd = crowd_on(map);
    for order in both_ways(&mut crowd, [70.0, 28.5]) {
        let ids = [0.5, 0.6, 1.5, 1.6].map(|radius| {
            send(&mut crowd, Agent::new([50.0, 28.5]).radius(radius).layers(0), order)
        });
        run_until(&mut crowd, 900, |crowd| crowds::in_walls(crowd) == 0 && are_settled(crowd));
        let [small, wide, widest, too_wide] = ids.map(|id| agent(&crowd, id));
        assert!(
            small.walked < 20.1
                && (48.0..52.0).contains(&wide.walked)
                && (50.0..55.0).contains(&widest.walked)
        );
        assert_eq!([widest.status, too_wide.status], [Status::Arrived, Status::Unreachable]);
        assert!(too_wide.x > 57.5 && too_wide.x < 58.5, "{}", too_wide.x);
    }
}

#[test]
fn agents_go_round_mud_if_that_is_cheaper() {
    for (cost, is_round) in [(9, true), (1, false)] {
        let mut crowd = open(30, 20);
        crowd.fill_tiles([10, 0], [19, 14], Tile::with_cost(cost)).unwrap();
        let ids = both_ways(&mut crowd, [27.5, 2.5])
            .map(|order| send(&mut crowd, Agent::new([2.5, 2.5]).layers(0), order));
        run_until(&mut crowd, 600, are_settled);
        ids.into_iter().for_each(|id| {
            assert_near(agent(&crowd, id).walked, if is_round { 40.5 } else { 25.0 }, 1.5)
        });
    }
}

#[test]
fn an_agent_with_no_way_says_so_goes_as_near_as_it_can_and_goes_on_when_a_door_opens() {
    let mut crowd =
        crowd_on(drawn(&[".....#....", ".###.#....", ".#...#....", ".#####....", ".........#"]));
    crowd.set_tile([4, 4], Tile::WALL).unwrap();
    let ids = both_ways(&mut crowd, [7.5, 2.5])
        .map(|order| send(&mut crowd, Agent::new([0.5, 4.5]).layers(0), order));
    assert!(matches!(
        run(&mut crowd, 300)[..],
        [Event::Unreachable { .. }, Event::Unreachable { .. }]
    ));
    assert!(
        are_settled(&crowd)
            && ids.iter().all(|&id| at(&crowd, id).distance(Vec2::new(4.5, 2.5)) < 0.01)
    );
    crowd.set_tile([4, 4], Tile::OPEN).unwrap();
    assert!(matches!(run(&mut crowd, 400)[..], [Event::Arrived { .. }, Event::Arrived { .. }]));
}

#[test]
fn a_door_that_shuts_turns_agents_to_another_and_puts_out_one_that_stands_in_it() {
    let mut crowd = crowd_on(crowds::door(2));
    crowd.fill_tiles([crowds::DOOR, 40], [crowds::DOOR, 41], Tile::OPEN).unwrap();
    let ids = both_ways(&mut crowd, [70.0, 29.0])
        .map(|order| send(&mut crowd, Agent::new([45.0, 29.0]).layers(0), order));
    let idler = send(&mut crowd, Agent::new([60.7, 29.0]), Order::Hold);
    run(&mut crowd, 60);
    crowd.fill_tiles([crowds::DOOR, 28], [crowds::DOOR, 29], Tile::WALL).unwrap();
    run_until(&mut crowd, 600, |crowd| {
        ids.iter().all(|&id| agent(crowd, id).status == Status::Arrived)
    });
    assert!(at(&crowd, idler).distance(Vec2::new(61.4, 29.0)) < 0.01);
}

#[test]
fn agents_keep_up_with_a_goal_that_moves_every_tick() {
    let mut crowd = crowd_on(crowds::map("rooms", 256));
    let hero = send(
        &mut crowd,
        Agent::new([40.5, 40.5]).speed(3.0).layers(0),
        Order::GoTo([200.5, 150.5]),
    );
    let field = crowd.add_field([40.5; 2]).unwrap();
    let near = |[x, y]: [f32; 2]| (60.0..75.0).contains(&x) && y < 15.0;
    let [followers, group, alone] =
        [3, 20, 1].map(|count| crowds::spawn(&mut crowd, count, Agent::default().layers(0), near));
    crowd.order(&followers, Order::Follow(field)).unwrap();
    for _ in 0..2000 {
        let place = at(&crowd, hero);
        crowd.set_goal(field, place.to_array()).unwrap();
        crowd.order(&group, Order::GoTo(place.into())).unwrap();
        crowd.order(&alone, Order::GoTo((place + 0.01).into())).unwrap();
        crowd.step().unwrap();
    }
    for id in [followers, group, alone].concat() {
        assert!(at(&crowd, id).distance(at(&crowd, hero)) < 1.5, "{id} is at {}", at(&crowd, id));
    }
}

#[test]
fn agents_go_on_into_an_area_and_hold_once_its_field_is_removed() {
    let mut crowd = open(80, 30);
    let ids = crowds::spawn(&mut crowd, 200, Agent::default(), |[x, _]| x < 20.0);
    let field = crowd.add_field(Shape::rect([50.0, 0.0], [80.0, 30.0])).unwrap();
    crowd.order(&ids, Order::Follow(field)).unwrap();
    assert_eq!(run(&mut crowd, 1200).len(), 200);
    assert!(are_settled(&crowd) && crowd.agents().x.iter().all(|&x| x > 50.0));
    crowd.remove_field(field).unwrap();
    assert!(
        ids.iter().all(|&id| crowd.order_of(id) == Some(Order::Hold)
            && agent(&crowd, id).status == Status::Idle)
    );
}

#[test]
fn one_chases_to_its_target_and_another_flees_out_of_range() {
    let mut crowd = open(60, 20);
    let post =
        send(&mut crowd, Agent::new([30.0, 10.0]).team(1).weight(f32::INFINITY), Order::Hold);
    let field = crowd.add_field([55.0, 4.0]).unwrap();
    let chaser = send(&mut crowd, Agent::new([2.0, 4.0]).range(8.0), Order::ChaseOrFollow(field));
    let coward = send(
        &mut crowd,
        Agent::new([33.0, 10.0]).range(9.0).cone(1.0).heading([-3.0, 0.0]),
        Order::Flee,
    );
    run(&mut crowd, 500);
    assert_near(at(&crowd, chaser).distance(at(&crowd, post)), 0.8, 0.01);
    assert_near(at(&crowd, coward).x, 39.2, 0.2);
    crowd.despawn(post).unwrap();
    run_until(&mut crowd, 400, |crowd| agent(crowd, chaser).status == Status::Arrived);
}

#[test]
fn no_speed_or_size_takes_an_agent_through_a_wall() {
    for (radius, speed) in [(0.01, 5.0), (0.4, 40.0), (0.5, 1e4), (1.3, 300.0)] {
        let mut crowd = crowd_on(crowds::door(0));
        let ids = crowds::spawn(&mut crowd, 60, Agent::default().radius(radius), |[x, _]| {
            (40.0..60.0).contains(&x)
        });
        for tick in 0..200 {
            for &id in &ids {
                crowd
                    .knock_back(
                        id,
                        Vec2::from(clawfin::math::unit_vector((id + tick / 20) as f32)) * speed,
                    )
                    .unwrap();
            }
            crowd.step().unwrap();
            assert!(
                crowds::in_walls(&crowd) == 0 && crowd.agents().x.iter().all(|&x| x < 60.0),
                "{radius}"
            );
        }
    }
}

#[test]
fn a_building_against_a_wall_puts_nobody_behind_that_however_large_it_is() {
    for first in [[57, 4], [10, 0]] {
        let mut crowd = crowd_on(crowds::door(0));
        let id = send(&mut crowd, Agent::new([59.6, 5.5]), Order::Hold);
        run(&mut crowd, 1);
        crowd.fill_tiles(first, [59, 59.min(66 - first[0])], Tile::WALL).unwrap();
        run(&mut crowd, 1);
        assert!(at(&crowd, id).x < 60.0 && crowds::in_walls(&crowd) == 0, "{}", at(&crowd, id));
    }
}

#[test]
fn a_short_way_is_found_before_long_ones_and_before_those_that_still_serve() {
    for has_routes in [false, true] {
        let mut crowd = crowd_on(crowds::map("rooms", 256));
        for nth in 0..40_u8 {
            let x = 16.0 * f32::from(nth % 10) + 2.5 + f32::from(nth / 10);
            send(&mut crowd, Agent::new([x, 2.5]), Order::GoTo([x + 80.0, 250.5]));
        }
        if has_routes {
            crowd.finish_planning();
            assert!(!crowd.is_planning());
            crowd.set_tile([250, 250], Tile::WALL).unwrap();
        }
        run(&mut crowd, 17);
        let id = send(&mut crowd, Agent::new([200.5, 200.5]), Order::GoTo([216.5, 216.5]));
        run_until(&mut crowd, 2, |crowd| agent(crowd, id).walked > 0.0);
        run_until(&mut crowd, 100, |crowd| !crowd.is_planning());
    }
}

#[test]
fn a_large_chaser_goes_round_a_gap_that_it_only_sees_through() {
    let mut crowd = crowd_on(crowds::door(1));
    crowd.fill_tiles([crowds::DOOR, 40], [crowds::DOOR, 44], Tile::OPEN).unwrap();
    let (prey, field) = (
        crowd.spawn(Agent::new([66.0, 28.5]).team(1)).unwrap(),
        crowd.add_field([66.0, 28.5]).unwrap(),
    );
    crowd.prepare_field(field, 0.6).unwrap();
    crowd.finish_planning();
    assert!(crowd.field(field, 0.6).unwrap().reaches_goal([53.0, 28.5]));
    let chaser = send(
        &mut crowd,
        Agent::new([53.0, 28.5]).radius(0.6).range(20.0),
        Order::ChaseOrFollow(field),
    );
    run_until(&mut crowd, 600, |crowd| at(crowd, chaser).distance(at(crowd, prey)) < 1.1);
}

#[test]
fn agents_that_are_pushed_off_their_own_points_go_back() {
    let mut crowd = open(60, 30);
    let ids = crowds::spawn(&mut crowd, 100, Agent::default(), |[x, _]| x < 15.0);
    let post = |nth: usize| Vec2::new(40.0 + (nth * 7 % 10) as f32, 10.0 + (nth / 10) as f32);
    (0..100).for_each(|nth| crowd.order(&[ids[nth]], Order::GoTo(post(nth).into())).unwrap());
    run_until(&mut crowd, 3000, are_settled);
    crowd.knock_back(ids[0], [0.0, -17.0]).unwrap();
    run(&mut crowd, 300);
    assert!(
        are_settled(&crowd) && (0..100).all(|nth| at(&crowd, ids[nth]).distance(post(nth)) < 0.9)
    );
}
