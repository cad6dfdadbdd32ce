//! Targets, projectiles and blasts.

use crate::{agent, at, crowd_on, open, run, send};
use clawfin::Random;
use clawfin::crowd::{Agent, Blast, Crowd, Event, Order, Projectile, Tile};
use clawfin_tests::{assert_near, crowds};
use glam::Vec2;

/// A plain reading of the rule, with `enemies` by team.
fn target_of(crowd: &Crowd, id: u64, enemies: [u32; 3]) -> u64 {
    let me = agent(crowd, id);
    let offset = |other: &Agent| Vec2::from(other.position()) - Vec2::from(me.position());
    let is_seen = |(other_id, other): &(u64, Agent)| {
        *other_id != id
            && enemies[usize::from(me.team)] >> other.team & 1 == 1
            && offset(other).length() <= me.range
            && offset(other).angle_to(me.heading.into()).abs() <= 0.5 * me.cone
            && crowd.map().sees(me.position(), other.position())
    };
    let nearest = crowd
        .agents()
        .iter()
        .filter(is_seen)
        .min_by_key(|(id, other)| (offset(other).length().to_bits(), *id));
    nearest.map_or(0, |(id, _)| id)
}

#[test]
fn a_target_is_the_nearest_enemy_in_range_and_cone_that_no_wall_hides() {
    // The last team fights itself too.
    let (enemies, mut random) = ([0b110, 0b001, 0b101], Random::seeded(1));
    for kind in ["rooms", "rubble", "maze 4"] {
        let mut crowd = crowd_on(crowds::map(kind, 64));
        (0..3).for_each(|team| crowd.set_enemies(team, enemies[usize::from(team)]).unwrap());
        for place in crowd.map().scatter(700, 0.3, 1, |_| true).unwrap() {
            let team = if random.below(9) == 0 { 2 } else { u8::from(place[0] > 32.0) };
            let (range, cone) = (
                [0.0, 3.0, 12.0, f32::INFINITY][random.below(4)],
                [1.0, 4.0, std::f32::consts::TAU][random.below(3)],
            );
            let heading = clawfin::math::unit_vector(random.between(0.0, 7.0));
            send(
                &mut crowd,
                Agent::new(place).radius(0.3).team(team).range(range).cone(cone).heading(heading),
                Order::Chase,
            );
        }
        for _ in 0..3 {
            let expected: Vec<_> = crowd
                .agents()
                .by_id()
                .map(|(id, one)| (id, one.target, target_of(&crowd, id, enemies)))
                .collect();
            let changes = run(&mut crowd, 1).into_iter().map(|event| match event {
                Event::TargetChanged { agent, target, .. } => (agent, target.unwrap_or(0)),
                other => panic!("{other:?}"),
            });
            assert!(changes.eq(
                expected.iter().filter(|(_, old, new)| old != new).map(|&(id, _, new)| (id, new))
            ));
            assert!(expected.iter().all(|&(id, _, target)| agent(&crowd, id).target == target));
            assert!(expected.iter().filter(|each| each.2 != 0).count() > 50);
            run(&mut crowd, 20);
        }
    }
}

fn victims(events: &[Event]) -> Vec<u64> {
    events
        .iter()
        .filter_map(|event| if let Event::Hit { agent, .. } = *event { Some(agent) } else { None })
        .collect()
}

#[test]
fn a_projectile_of_any_speed_hits_each_enemy_once_and_in_order_until_something_stops_it() {
    for speed in [3.0, 47.0, 1e4, 1e11] {
        let mut crowd = open(30, 9);
        crowd.set_tile([20, 4], Tile::WALL).unwrap();
        let [c, a, _friend, b, _behind_wall] = [(12.0, 1), (5.0, 1), (7.0, 0), (9.0, 2), (22.0, 1)]
            .map(|(x, team)| crowd.spawn(Agent::new([x, 4.8]).team(team)).unwrap());
        let shot = Projectile::new([1.0, 4.5], [speed, 0.0]).tag(7);
        for (shot, hit, wall) in [
            (shot, &[a][..], None),
            (shot.piercing(1).owner(a), &[b, c], None),
            (shot.piercing(9), &[a, b, c], Some([20, 4])),
        ] {
            let id = crowd.fire(shot).unwrap();
            let events = run(&mut crowd, 400);
            assert_eq!((victims(&events), events.len()), (hit.to_vec(), hit.len() + 1), "{speed}");
            assert!(
                matches!(events[hit.len()], Event::Spent { projectile, tag: 7, wall: met, .. } if (projectile, met) == (id, wall))
            );
            assert!(crowd.projectiles().is_empty());
        }
    }
}

#[test]
fn a_projectile_hits_an_agent_that_leaps_across_it_and_ends_with_its_lifetime() {
    let mut crowd = open(30, 30);
    let leaper = crowd.spawn(Agent::new([10.0, 5.0]).team(1).velocity([0.0, 600.0])).unwrap();
    crowd.fire(Projectile::new([10.0, 10.0], [2.0, 0.0]).piercing(1).lifetime(0.5)).unwrap();
    assert_eq!(victims(&run(&mut crowd, 29)), [leaper]);
    let [Event::Spent { position, .. }] = run(&mut crowd, 1)[..] else { panic!("it flies on") };
    assert_near(position[0], 11.0, 1e-3);
}

#[test]
fn a_blast_throws_back_by_distance_and_weight_those_that_no_wall_shields() {
    let mut crowd = open(40, 20);
    crowd.fill_tiles([17, 9], [17, 11], Tile::WALL).unwrap();
    let starts = [
        ([22.4, 10.0], 1.0, 0),
        ([20.0, 12.4], 2.0, 0),
        ([16.5, 10.0], 1.0, 0),
        ([20.0, 8.0], 1.0, 3),
        ([25.0, 5.0], 1.0, 0),
    ];
    let ids = starts.map(|(place, weight, team)| {
        crowd.spawn(Agent::new(place).weight(weight).team(team)).unwrap()
    });
    crowd.blast(Blast::new([20.0, 10.0], 4.0).knock_back(40.0).teams(0b1)).unwrap();
    let events = run(&mut crowd, 100);
    assert!(matches!(
        events[..],
        [Event::Blasted { agent: 1, strength: 0.49..0.51, .. }, Event::Blasted { agent: 2, .. }]
    ));
    // From a speed of 20 or 10, at an acceleration of 50.
    for ((id, (start, ..)), thrown) in ids.into_iter().zip(starts).zip([3.83, 0.92, 0.0, 0.0, 0.0])
    {
        assert_near(at(&crowd, id).distance(start.into()), thrown, 0.02);
    }
}
