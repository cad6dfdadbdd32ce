//! Many agents in each other's way.

use crate::{agent, are_settled, at, crowd_on, open, run, run_until, send};
use clawfin::crowd::{Agent, Crowd, Order, Status};
use clawfin::spatial::Shape;
use clawfin_tests::crowds::{self, DOOR, spawn};
use glam::Vec2;

fn worst_overlap(crowd: &Crowd) -> f32 {
    let all = crowd.agents();
    crowds::overlaps(&all.x, &all.y, &all.radius)[1]
}

#[test]
fn a_crowd_keeps_its_volume_and_stays_out_of_the_walls_on_any_map() {
    for kind in crowds::MAPS {
        let mut crowd = crowds::to_one_goal(crowds::map(kind, 64), 1500);
        for _ in 0..4 {
            run(&mut crowd, 150);
            assert!(
                worst_overlap(&crowd) <= 0.35 && crowds::in_walls(&crowd) == 0,
                "{kind}: {}",
                worst_overlap(&crowd)
            );
        }
    }
}

#[test]
fn a_door_never_arches_shut() {
    // A single file at full speed is 6.25 a second.
    for (width, least_a_second) in [(1, 5.0), (2, 10.0), (4, 16.0)] {
        let mut crowd = crowd_on(crowds::door(width));
        let ids = spawn(&mut crowd, 150 * width as usize, Agent::default(), |[x, y]| {
            (40.0..60.0).contains(&x) && (10.0..50.0).contains(&y)
        });
        crowd.order(&ids, Order::GoTo([150.0, 30.0])).unwrap();
        let most = (ids.len() as f32 / least_a_second * 60.0) as u32;
        run_until(&mut crowd, most, |crowd| crowd.agents().x.iter().all(|&x| x > DOOR as f32));
    }
}

/// Two teams that swap sides of the line `x = DOOR`. Returns the ticks that it takes.
fn swap_sides(mut crowd: Crowd, count: usize, speed: f32, most: u32) -> u32 {
    let (line, height) = (DOOR as f32 + 0.5, crowd.map().bounds().max[1]);
    for (team, side) in [(0, -1.0), (1, 1.0)] {
        let ids = spawn(&mut crowd, count, Agent::default().team(team).speed(speed), |[x, _]| {
            (1.0..25.0).contains(&((x - line) * side))
        });
        let far = line - side * 50.0;
        let field = crowd.add_field(Shape::rect([far - 10.0, 0.0], [far + 10.0, height])).unwrap();
        crowd.order(&ids, Order::Follow(field)).unwrap();
    }
    run_until(&mut crowd, most, |crowd| {
        crowd.agents().iter().all(|(_, one)| (one.x > line) == (one.team == 0))
    })
}

#[test]
fn two_crowds_pass_each_other_in_a_street_and_even_in_a_narrow_door() {
    // The last would take 300 ticks on an empty street.
    assert!(swap_sides(open(121, 20), 400, 5.0, 500) > 280);
    swap_sides(crowd_on(crowds::door(1)), 30, 5.0, 1500);
    swap_sides(crowd_on(crowds::door(1)), 10, 1.0, 5000);
}

#[test]
fn a_group_settles_around_its_point_comes_to_rest_and_makes_way() {
    for count in [2, 12, 400] {
        let (mut crowd, point) = (open(100, 60), Vec2::new(60.0, 30.0));
        let ids = spawn(&mut crowd, count, Agent::default(), |[x, y]| {
            x < 30.0 && (15.0..45.0).contains(&y)
        });
        crowd.order(&ids, Order::GoTo(point.into())).unwrap();
        let is_still =
            |crowd: &Crowd| crowd.agents().iter().all(|(_, one)| one.position() == one.previous);
        run_until(&mut crowd, 2500, |crowd| are_settled(crowd) && is_still(crowd));
        assert!(run(&mut crowd, 100).is_empty() && is_still(&crowd) && worst_overlap(&crowd) < 0.1);
        let (middle, radius) = (
            ids.iter().map(|&id| at(&crowd, id)).sum::<Vec2>() / count as f32,
            0.45 * (count as f32).sqrt(),
        );
        assert!(middle.distance(point) < 0.3 * radius + 1.0, "{count}: {middle}");
        assert!(
            ids.iter().all(|&id| at(&crowd, id).distance(point) < 2.0 * radius + 1.0),
            "{count}"
        );

        let passer = send(&mut crowd, Agent::new([35.0, 30.0]), Order::GoTo([85.0, 30.0]));
        run_until(&mut crowd, 1200, |crowd| agent(crowd, passer).status == Status::Arrived);
        run_until(&mut crowd, 1200, |crowd| are_settled(crowd) && is_still(crowd));
    }
}

#[test]
fn layers_and_not_teams_decide_who_collides_and_the_lighter_gives_way() {
    let parted = |first: Agent, second: Agent| {
        let mut crowd = open(10, 10);
        let ids = [first, second].map(|one| crowd.spawn(one).unwrap());
        run(&mut crowd, 200);
        [
            at(&crowd, ids[0]).distance(first.position().into()),
            at(&crowd, ids[1]).distance(second.position().into()),
        ]
    };
    let (left, right) = (Agent::new([5.0, 5.0]), Agent::new([5.4, 5.0]));
    assert_eq!(parted(left.layers(0b01), right.layers(0b10)), [0.0; 2]);
    assert!(
        parted(left.team(1).layers(0b11), right.layers(0b10))
            .iter()
            .all(|moved| (0.18..0.21).contains(moved))
    );
    assert!(matches!(parted(left.weight(f32::INFINITY), right), [0.0, 0.38..0.41]));
    assert!(matches!(parted(left.weight(9.0), right), [0.0..0.05, 0.33..0.4]));
}

#[test]
fn agents_on_one_spot_spread_out() {
    let mut crowd = open(40, 40);
    (0..100).for_each(|_| _ = crowd.spawn(Agent::new([20.0; 2])).unwrap());
    run_until(&mut crowd, 900, |crowd| worst_overlap(crowd) < 0.1);
}

#[test]
fn an_agent_gets_past_a_heavier_one_that_has_settled_in_a_corridor() {
    for (weight, radius) in [(1.0, 0.5), (2.0, 0.5), (10.0, 0.45)] {
        let mut crowd = open(40, 1);
        send(
            &mut crowd,
            Agent::new([19.0, 0.5]).radius(radius).weight(weight),
            Order::GoTo([20.0, 0.5]),
        );
        send(&mut crowd, Agent::new([2.0, 0.5]).radius(radius), Order::GoTo([38.0, 0.5]));
        run_until(&mut crowd, 3000, are_settled);
    }
}

#[test]
fn a_ring_that_closes_on_a_point_from_all_sides_arrives() {
    for (count, radius) in [(5_u8, 0.7), (6, 0.4), (7, 0.5), (18, 0.5)] {
        let mut crowd = open(40, 40);
        for nth in 0..count {
            let way = Vec2::from(clawfin::math::unit_vector(
                std::f32::consts::TAU * f32::from(nth) / f32::from(count),
            ));
            send(&mut crowd, Agent::new(20.5 + 8.0 * way).radius(radius), Order::GoTo([20.5; 2]));
        }
        run_until(&mut crowd, 900, are_settled);
    }
}
