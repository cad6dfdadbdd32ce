//! What a game does between ticks.

use crate::{on_each_backend, sea};
use clawfin::fish::{Error, Event, Ocean, Phase, PlayerId, Settings};
use clawfin::spatial::{MAX_COORDINATE, Shape};
use std::collections::BTreeSet;

fn everyone(ocean: &Ocean) -> Vec<u64> {
    ocean.index().touching(Shape::circle([0.0; 2], f32::INFINITY)).unwrap().keys()
}

#[test]
fn an_ocean_can_be_shared_between_threads() {
    let ocean = Ocean::new(Settings::default()).unwrap();
    assert_eq!(
        std::thread::scope(|scope| scope.spawn(|| ocean.hash()).join().unwrap()),
        ocean.hash()
    );
}

#[test]
fn queries_see_spawns_and_despawns_at_once() {
    for mut ocean in on_each_backend(&sea([800.0, 600.0]), &[([100.0; 2], 5.0)]) {
        assert_eq!(everyone(&ocean), [1]);
        let id = ocean.spawn([700.0, 500.0], 5.0, 77).unwrap();
        assert_eq!(ocean.index().touching(Shape::point([703.0, 504.0])).unwrap().keys(), [id]);
        assert_eq!(ocean.despawn(1).unwrap().position, [100.0; 2]);
        assert_eq!(everyone(&ocean), [id]);
        ocean.step();
        let fish = ocean.fish().get(id).unwrap();
        assert_eq!((fish.tag, ocean.index().get(id).unwrap().centre()), (77, fish.position));
    }
}

#[test]
fn a_dead_id_is_an_error_and_is_never_reused() {
    let mut ocean = Ocean::empty(sea([800.0, 600.0])).unwrap();
    let first = ocean.spawn([100.0; 2], 5.0, 0).unwrap();
    ocean.despawn(first).unwrap();
    ocean.spawn([100.0; 2], 5.0, 0).unwrap();
    assert_eq!(ocean.despawn(first), Err(Error::UnknownId(first)));
    assert_eq!(ocean.set_radius(first, 1.0), Err(Error::UnknownId(first)));
    assert_eq!(ocean.explain(first), Err(Error::UnknownId(first)));
    assert_eq!(everyone(&ocean), [first + 1]);
}

#[test]
fn events_account_for_every_fish_and_tags_stay_with_theirs() {
    let mut ocean = Ocean::new(Settings::classic(3000).with_crowding(10.0)).unwrap();
    let mut alive: BTreeSet<u64> = (1..=3000).collect();
    for tick in 0..50 {
        let id = ocean.spawn([50.0 * tick as f32; 2], 30.0, ocean.fish().next_id()).unwrap();
        alive.insert(id);
        ocean.step();
        for event in ocean.events() {
            match event {
                Event::Ate { eater, prey, .. } => {
                    assert!(alive.contains(eater) && alive.remove(&prey.id))
                }
                Event::Appeared { fish, .. } => {
                    assert!(alive.last() < Some(&fish.id) && alive.insert(fish.id))
                }
                _ => unreachable!(),
            }
        }
        assert!(everyone(&ocean).iter().eq(&alive));
        assert!(alive.iter().all(|&id| ocean.fish().get(id).is_some_and(|fish| fish.id == id)));
        assert!(
            ocean
                .fish()
                .iter()
                .all(|fish| fish.tag
                    == if fish.radius >= 30.0 && fish.tag != 0 { fish.id } else { 0 })
        );
    }
    assert!(ocean.meals() > 500 && ocean.fish().tags().iter().any(|&tag| tag != 0));
}

#[test]
fn a_player_follows_input_at_no_more_than_full_speed() {
    let mut ocean = Ocean::with_fish(sea([800.0, 600.0]), [([400.0, 200.0], 11.0)]).unwrap();
    let player = ocean.join_at([400.0, 300.0], 10.0, 0).unwrap();
    let mut after = |direction: [f32; 2], share| {
        ocean.steer(player, direction, share).unwrap();
        ocean.step();
        ocean.player(player).unwrap().fish.position
    };
    assert_eq!(after([0.0; 2], 1.0), [400.0, 300.0]);
    assert_eq!(after([3e38, 0.0], 9.0), [402.5, 300.0]);
    assert_eq!(after([-3e-30, 4e-30], 0.4), [401.9, 300.8]);
}

#[test]
fn newcomers_are_sized_against_the_first_player_even_after_it_is_eaten() {
    let settings = Settings::classic(4000).with_crowding(0.001);
    let mut ocean = Ocean::empty(settings).unwrap();
    let player = ocean.join_at([5000.0; 2], 100.0, 0).unwrap();
    ocean.spawn([5000.0; 2], 1000.0, 0).unwrap();
    ocean.step();
    assert!(!ocean.player(player).unwrap().alive);
    let share = |from: f32, to: f32| {
        ocean.fish().radii().iter().filter(|r| (from..=to).contains(r)).count() as f32 / 4000.0
    };
    for (found, expected) in
        [(share(20.0, 60.0), 0.5), (share(80.0, 120.0), 0.3), (share(130.0, 230.0), 0.2)]
    {
        clawfin_tests::assert_near(found, expected, 0.025);
    }
}

#[test]
fn refused_calls_name_the_cause_and_change_nothing() {
    let mut ocean = Ocean::new(Settings::default()).unwrap();
    let player = ocean.join_at([1.0; 2], 1.0, 0).unwrap();
    let before = ocean.hash();
    let refusals = [
        (ocean.spawn([f32::NAN, 0.0], 1.0, 0).map(drop), "coordinate NaN"),
        (ocean.spawn([0.0, 3e38], 1.0, 0).map(drop), "coordinate 3e38"),
        (ocean.join_at([0.0; 2], -1.0, 0).map(drop), "radius -1.0"),
        (ocean.set_position(1, [f32::NAN, 0.0]), "fish 1: the coordinate NaN"),
        (ocean.set_radius(1, f32::INFINITY), "radius inf"),
        (ocean.set_species(1, 1), "`species` is 1, but must be 0"),
        (ocean.respawn(player).map(drop), "still alive"),
        (ocean.leave(PlayerId(9)), "no player has the id 9"),
        (ocean.steer(player, [f32::INFINITY, 0.0], 1.0), "`direction`"),
        (ocean.steer(player, [1.0, 0.0], f32::NAN), "`share`"),
    ];
    for (outcome, cause) in refusals {
        assert!(
            outcome.as_ref().is_err_and(|error| error.to_string().contains(cause)),
            "{outcome:?}"
        );
    }
    assert_eq!(ocean.hash(), before);
}

#[test]
fn impossible_settings_are_named() {
    let refusal = |change: fn(&mut Settings)| {
        let mut settings = Settings::default();
        change(&mut settings);
        Ocean::new(settings).unwrap_err().to_string()
    };
    assert!(refusal(|s| s.count = usize::MAX).contains("`count`"));
    assert!(refusal(|s| s.bounds.max[0] = -1.0).contains("`bounds`"));
    assert!(refusal(|s| s.rules.sight = f32::NAN).contains("`rules.sight`"));
    assert!(refusal(|s| s.rules.eat_ratio = 0.5).contains("`rules.eat_ratio`"));
    assert!(refusal(|s| s.rules.zones[1].cap = -1.0).contains("`rules.zones[1].cap`"));
    assert!(refusal(|s| s.rules.species.clear()).contains("`rules.species`"));
    assert!(refusal(|s| s.rules.species[0].count = 20_000_000).contains("in all"));
    assert!(refusal(|s| s.rules.newcomers.clear()).contains("`rules.newcomers`"));
}

#[test]
fn growth_and_motion_stop_at_the_limits() {
    let mut settings = sea([MAX_COORDINATE; 2]);
    settings.count = 50;
    (settings.rules.top_speed, settings.rules.drag, settings.rules.growth) =
        (MAX_COORDINATE, 0.0, 1e6);
    settings.rules.reference_radius = MAX_COORDINATE;
    let mut ocean = Ocean::new(settings).unwrap();
    (0..20).for_each(|_| ocean.step());
    assert!(ocean.meals() > 0);
    assert!(
        ocean.fish().iter().all(|fish| Shape::circle(fish.position, fish.radius).check().is_ok())
    );
}

#[test]
fn an_observer_hears_of_every_phase_in_order() {
    let mut heard = Vec::new();
    Ocean::empty(Settings::default()).unwrap().step_observed(|phase| heard.push(phase));
    assert_eq!(heard, Phase::ALL);
}
