//! Hashes, rollback, files, and refusals.

use crate::open;
use clawfin::crowd::{Agent, Blast, Crowd, Error, Order, Projectile, Settings, Tile};
use clawfin::lanes::Level;
use clawfin::spatial::{Backend, Shape};
use clawfin::{Random, columns};
use clawfin_tests::{crowds, on_threads};

columns! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Badge { number: u64 }
}

/// A game that uses every kind of order and weapon, with so little planning in a tick that some is always under way.
fn game(count: usize) -> Crowd<Badge> {
    let mut settings = Settings::default();
    settings.tiles_per_tick = 6000;
    let mut crowd = Crowd::with_columns(crowds::map("rooms", 128), settings).unwrap();
    let field = crowd.add_field([70.5; 2]).unwrap();
    for (number, place) in (2..).zip(crowd.map().scatter(count, 0.4, 1, |_| true).unwrap()) {
        let agent = Agent::new(place)
            .team((number % 2) as u8)
            .radius([0.4, 0.3, 0.4, 0.7, 0.4][number as usize % 5]);
        let id = crowd
            .spawn_with(agent.range((number % 3 * 3) as f32).cone(3.0), Badge { number })
            .unwrap();
        let orders = [
            Order::Follow(field),
            Order::ChaseOrFollow(field),
            Order::Flee,
            Order::GoTo([20.5, 99.5]),
        ];
        let order = if number % 97 == 0 {
            Order::GoTo(place.map(|at| at * 0.8))
        } else {
            orders[number as usize % 7 % 4]
        };
        crowd.order(&[id], order).unwrap();
    }
    crowd
}

/// Returns a hash of the events.
fn play(crowd: &mut Crowd<Badge>, ticks: u32) -> u64 {
    let mut events = 0;
    for _ in 0..ticks {
        let mut random = Random::new(1, crowd.ticks(), 0);
        let place = [(); 2].map(|()| random.between(1.0, 127.0));
        crowd.set_goal(1, [60.5 + 0.1 * crowd.ticks() as f32, 70.5]).unwrap();
        crowd
            .fire(Projectile::new(place, [40.0, -9.0]).piercing(2).knock_back(4.0).radius(0.2))
            .unwrap();
        crowd.blast(Blast::new(place, 3.0).knock_back(9.0)).unwrap();
        crowd
            .set_tile(
                place.map(|at| at as u32),
                [Tile::WALL, Tile::OPEN, Tile::with_cost(3)][random.below(3)],
            )
            .unwrap();
        let _ = crowd.despawn(2 + random.below(500) as u64);
        crowd.step().unwrap();
        events =
            clawfin::hash::of_words(format!("{events}{:?}", crowd.events()).bytes().map(u64::from));
    }
    events
}

#[test]
fn one_hash_on_every_backend_thread_count_and_set_of_instructions() {
    let backends = [Backend::Grid, Backend::RTree].into_iter().zip([3, 1]).cycle();
    for (level, (backend, threads)) in
        Level::available().chain(Level::available().take(1)).zip(backends)
    {
        level.select();
        let mut crowd = game(9000);
        crowd.set_backend(backend);
        let events = on_threads(threads, || play(&mut crowd, 40));
        assert_eq!(
            format!("{:016x} {events:016x}", crowd.hash()),
            "35434ae7a7a7b6bb d23f7e793ec26359",
            "{} on {backend}",
            level.name()
        );
    }
}

#[test]
fn a_crowd_goes_on_alike_from_a_snapshot_a_file_and_a_clone_at_any_tick() {
    let mut crowd = game(600);
    for ticks in [1, 2, 5, 9, 30] {
        let (snapshot, file, clone) = (crowd.snapshot(), crowd.to_bytes(), crowd.clone());
        let expected = (play(&mut crowd, ticks), crowd.hash());
        let all = crowd.agents().ids().to_vec();
        crowd.order(&all, Order::GoTo([5.5; 2])).unwrap();
        play(&mut crowd, 7);
        crowd.restore(&snapshot);
        assert!(crowd.to_bytes() == file);
        for mut other in [Crowd::from_bytes(&file).unwrap(), clone] {
            assert_eq!((play(&mut other, ticks), other.hash()), expected);
        }
        assert_eq!((play(&mut crowd, ticks), crowd.hash()), expected);
    }
}

#[test]
fn the_games_columns_stay_with_their_agents_and_can_be_added_to_an_old_file() {
    let mut crowd = game(600);
    play(&mut crowd, 20);
    crowd.retain(|agent, badge| agent.team == 0 || badge.number % 3 == 0);
    let near = crowd
        .index()
        .unwrap()
        .touching(Shape::circle([64.0; 2], 200.0))
        .unwrap()
        .layers(1 << 1)
        .keys();
    assert!(!near.is_empty() && near.iter().all(|id| id % 6 == 3));
    assert_eq!(crowd.data().number[..], *crowd.agents().ids());
    assert!(<Crowd>::from_bytes(&crowd.to_bytes()).unwrap_err().to_string().contains("`number`"));

    let mut plain = open(9, 9);
    let id = plain.spawn(Agent::new([4.0; 2])).unwrap();
    assert_eq!(
        Crowd::<Badge>::from_bytes(&plain.to_bytes()).unwrap().get(id).unwrap().1,
        Badge { number: 0 }
    );
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    type Call = fn(&mut Crowd<Badge>) -> Result<(), Error>;
    let calls: [(Call, &str); 12] = [
        (|crowd| crowd.spawn(Agent::new([0.5; 2])).map(drop), "in a wall"),
        (|crowd| crowd.spawn(Agent::new([f32::NAN; 2])).map(drop), "off the map"),
        (|crowd| crowd.spawn(Agent::new([5.0; 2]).team(32)).map(drop), "`team` is 32"),
        (|crowd| crowd.spawn(Agent::new([5.0; 2]).heading([0.0; 2])).map(drop), "a direction"),
        (
            |crowd| crowd.update(2, |agent, badge| (agent.radius, badge.number) = (-1.0, 0)),
            "`radius`",
        ),
        (|crowd| crowd.order(&[2, 9999], Order::Hold), "no agent has the id 9999"),
        (|crowd| crowd.order(&[2], Order::Follow(3)), "no field has the id 3"),
        (|crowd| crowd.order(&[2], Order::GoTo([f32::INFINITY; 2])), "`point`"),
        (|crowd| crowd.set_goal(1, Shape::circle([0.0; 2], -1.0)), "radius"),
        (|crowd| crowd.set_tile([128, 0], Tile::WALL), "on the map of 128 × 128"),
        (
            |crowd| crowd.fire(Projectile::new([5.0; 2], [0.0; 2]).lifetime(-1.0)).map(drop),
            "`lifetime`",
        ),
        (|crowd| crowd.blast(Blast::new([5.0; 2], f32::NAN)), "`radius`"),
    ];
    let mut crowd = game(50);
    let before = crowd.hash();
    for (call, cause) in calls {
        let message = call(&mut crowd).unwrap_err().to_string();
        assert!(message.contains(cause) && crowd.hash() == before, "{message}");
    }
}

#[test]
fn an_order_to_agents_of_many_sizes_does_not_depend_on_how_they_are_listed() {
    let hash = |ids: [u64; 3]| {
        let mut crowd = open(30, 30);
        for radius in [0.4, 0.9, 1.4] {
            crowd.spawn(Agent::new([10.0 * radius; 2]).radius(radius)).unwrap();
        }
        crowd.order(&ids, Order::GoTo([25.0; 2])).map(|()| crowd.hash()).unwrap()
    };
    assert_eq!(hash([1, 2, 3]), hash([1, 3, 2]));
}
