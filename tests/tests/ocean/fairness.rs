//! A new player's grace and head start, and the balance that they give.

use crate::sea;
use clawfin::fish::{Intent, Ocean, PlayerId, Rules, Settings, Snapshot};
use clawfin_tests::assert_near;
use clawfin_tests::swimmers::{Life, Style, live};

/// The default rules, with no fish.
fn pond() -> Ocean {
    let mut settings = sea([3000.0; 2]);
    settings.rules = Rules::default();
    Ocean::new(settings).unwrap()
}

/// Joins, and waits until the grace is over.
fn veteran(ocean: &mut Ocean, position: [f32; 2], radius: f32) -> PlayerId {
    let player = ocean.join_at(position, radius, 0).unwrap();
    (0..600).for_each(|_| ocean.step());
    player
}

fn is_alive(ocean: &Ocean, player: PlayerId) -> bool {
    ocean.player(player).unwrap().alive
}

#[test]
fn nothing_eats_a_player_for_ten_seconds_after_joining_or_respawning() {
    let mut ocean = pond();
    let player = ocean.join(0).unwrap();
    let shark = ocean.spawn([0.0; 2], 25.0, 0).unwrap();
    for _life in 0..2 {
        let mut ticks = 0;
        while is_alive(&ocean, player) {
            let now = ocean.player(player).unwrap();
            assert_eq!(now.grace, 600 - ticks);
            ocean.set_position(shark, now.fish.position).unwrap();
            ocean.step();
            ticks += 1;
        }
        assert_eq!(ticks, 601);
        ocean.respawn(player).unwrap();
    }
}

#[test]
fn a_player_in_grace_can_neither_eat_nor_push_another() {
    for radius in [5.0, 10.0, 20.0] {
        let mut ocean = pond();
        let other = veteran(&mut ocean, [1500.0; 2], radius);
        let before = *ocean.player(other).unwrap();
        let player = ocean.join_at([1503.0, 1500.0], 10.0, 0).unwrap();
        (0..600).for_each(|_| ocean.step());
        assert_eq!(ocean.player(other), Some(&before));
        assert_eq!(ocean.player(player).unwrap().fish.position, [1503.0, 1500.0]);
        ocean.step();
        assert_eq!(ocean.player(other) == Some(&before), radius == 5.0, "{radius}");
    }
}

#[test]
fn a_player_whose_grace_ends_on_top_of_a_smaller_one_must_first_swim_clear() {
    let mut ocean = pond();
    let small = veteran(&mut ocean, [1500.0; 2], 10.0);
    let lurker = veteran(&mut ocean, [1500.0; 2], 15.0);
    let fish = ocean.player(lurker).unwrap().fish.id;
    for (x, is_eaten) in
        [(1500.0, false), (1570.0, false), (1500.0, false), (1580.0, false), (1500.0, true)]
    {
        ocean = Ocean::from(Snapshot::from_bytes(&ocean.snapshot().to_bytes()).unwrap());
        ocean.set_position(fish, [x, 1500.0]).unwrap();
        ocean.step();
        assert_eq!(is_alive(&ocean, small), !is_eaten, "{x}");
    }
}

#[test]
fn hunters_have_swum_off_by_the_end_of_a_grace() {
    let mut ocean = pond();
    let player = ocean.join_at([1500.0; 2], 10.0, 0).unwrap();
    let shark = ocean.spawn([1560.0, 1500.0], 20.0, 0).unwrap();
    let decision = ocean.explain(shark).unwrap().decision;
    assert_eq!((decision.intent, decision.heading), (Intent::Wander, [0.3, 0.0]));
    (0..600).for_each(|_| ocean.step());
    let [x, y] = ocean.fish().get(shark).unwrap().position;
    assert!((x - 1500.0).hypot(y - 1500.0) > 180.0 && is_alive(&ocean, player));
}

#[test]
fn a_small_player_is_faster_than_its_food_and_gains_more_but_not_from_players() {
    let growth = |radius: f32, prey_is_player: bool| {
        let mut ocean = pond();
        let prey = prey_is_player.then(|| ocean.join_at([100.0; 2], 5.0, 0).unwrap());
        let player = veteran(&mut ocean, [1500.0; 2], radius);
        match prey.map(|prey| ocean.player(prey).unwrap().fish.id) {
            Some(fish) => ocean.set_position(fish, [1500.0; 2]).unwrap(),
            None => _ = ocean.spawn([1500.0; 2], 5.0, 0).unwrap(),
        }
        ocean.step();
        (ocean.player(player).unwrap().fish.radius.powi(2) - radius * radius) / 25.0
    };
    let usual = Rules::default().growth;
    assert_near(growth(10.0, false), usual * Rules::default().head_start.growth, 1e-3);
    assert_near(growth(10.0, true), usual, 1e-3);
    assert_near(growth(45.0, false), usual, 1e-3);

    let mut ocean = pond();
    veteran(&mut ocean, [1500.0; 2], 10.0);
    let food = ocean.spawn([1550.0, 1500.0], 4.0, 0).unwrap();
    ocean.step();
    let limit = 2.5 * Rules::default().head_start.food_speed;
    assert_near(ocean.fish().get(food).unwrap().position[0], 1550.0 + limit, 1e-3);
}

#[test]
fn a_small_friend_does_not_shield_a_large_player() {
    let hunt = |has_friend: bool| {
        let mut ocean = pond();
        let large = veteran(&mut ocean, [1500.0; 2], 45.0);
        if has_friend {
            let friend = ocean.join_at([1700.0, 1740.0], 10.0, 0).unwrap();
            ocean.steer(friend, [0.0, 1.0], 1.0).unwrap();
        }
        let shark = ocean.spawn([1700.0, 1500.0], 55.0, 0).unwrap();
        let target = ocean.explain(shark).unwrap().decision.target;
        assert_eq!(target, Some(ocean.player(large).unwrap().fish.id));
        ocean.step();
        ocean.fish().get(shark).unwrap().position
    };
    assert_eq!(hunt(true), hunt(false));
    assert!(hunt(true)[0] < 1699.5);
}

#[test]
fn a_grace_goes_on_from_a_file_and_counts_in_the_hash() {
    let mut ocean = Ocean::new(Settings::new(200).with_crowding(4.0)).unwrap();
    let player = ocean.join(0).unwrap();
    (0..100).for_each(|_| ocean.step());
    let mut again = Ocean::from(Snapshot::from_bytes(&ocean.snapshot().to_bytes()).unwrap());
    assert_eq!(again.player(player).unwrap().grace, 500);
    (0..700).for_each(|_| [&mut ocean, &mut again].into_iter().for_each(Ocean::step));
    assert_eq!(again.hash(), ocean.hash());

    let [short, long] = [100, 200].map(|ticks| {
        let mut settings = Settings::new(0);
        settings.rules.grace_ticks = ticks;
        let mut ocean = Ocean::new(settings).unwrap();
        ocean.join(0).unwrap();
        ocean.hash()
    });
    assert_ne!(short, long);
}

#[test]
fn an_ocean_without_players_is_as_it_was() {
    let [with, without] = [true, false].map(|is_fair| {
        let mut settings = Settings::new(300).with_crowding(5.0);
        if !is_fair {
            (settings.rules.grace_ticks, settings.rules.head_start.enabled) = (0, false);
        }
        let mut ocean = Ocean::new(settings).unwrap();
        (0..300).for_each(|_| ocean.step());
        ocean.hash()
    });
    assert_eq!(with, without);
}

/// One life in each of several oceans that have first run for `age` seconds.
fn lives(style: Style, age: usize, seconds: usize) -> Vec<Life> {
    let life = |seed| {
        let mut settings = Settings::new(300);
        settings.seed = seed;
        let mut ocean = Ocean::new(settings).unwrap();
        (0..60 * age).for_each(|_| ocean.step());
        live(&mut ocean, style, seconds)
    };
    (1..=10).map(life).collect()
}

#[test]
fn most_who_flee_and_chase_double_within_two_minutes_in_an_ocean_of_any_age() {
    for age in [0, 90] {
        let lives = lives(Style::SIMPLE, age, 120);
        let doubled = lives.iter().filter(|life| life.seconds_to(20.0).is_some()).count();
        assert!(doubled >= 7, "{doubled} of 10 at an age of {age} s");
    }
}

#[test]
fn the_careless_are_eaten() {
    let lives = lives(Style::CARELESS, 0, 120);
    let eaten = lives.iter().filter(|life| life.was_eaten).count();
    assert!(eaten >= 7 && lives.iter().all(|life| life.radii.len() >= 10), "{eaten} of 10");
}
