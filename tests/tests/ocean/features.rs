//! Each feature of the default rules shows in a small scene, and no longer does once it is switched off.

use crate::Circle;
use clawfin::fish::{Event, Fish, Intent, Ocean, Rules, Settings, Species, Zone};
use clawfin::spatial::Rect;
use clawfin_tests::assert_near;

/// The middle of the ocean, in open water.
const MIDDLE: [f32; 2] = [2000.0, 1500.0];

fn ocean(rules: Rules, fish: &[Circle]) -> Ocean {
    let mut settings = Settings::new(0);
    (settings.bounds, settings.rules) = (Rect::new([0.0; 2], [4000.0, 3000.0]), rules);
    Ocean::with_fish(settings, fish.iter().copied()).unwrap()
}

fn at([x, y]: [f32; 2], radius: f32) -> Circle {
    ([MIDDLE[0] + x, MIDDLE[1] + y], radius)
}

/// Where fish 1 is after each tick, for as long as it lives.
fn path(ocean: &mut Ocean, ticks: usize) -> Vec<[f32; 2]> {
    let step = |_| {
        ocean.step();
        ocean.fish().get(1).map(|fish| fish.position)
    };
    (0..ticks).map_while(step).collect()
}

#[track_caller]
fn needs(switch_off: fn(&mut Rules), shows: impl Fn(Rules) -> bool) {
    let mut without = Rules::default();
    switch_off(&mut without);
    assert!(shows(Rules::default()), "it does not show under the default rules");
    assert!(!shows(without), "it still shows when it is switched off");
}

#[test]
fn a_guarded_meal_loses_to_a_safe_one() {
    let fish =
        [at([0.0; 2], 15.0), at([90.0, 0.0], 5.0), at([-110.0, 0.0], 5.0), at([150.0, 0.0], 30.0)];
    needs(
        |rules| rules.risk_at_prey = false,
        |rules| ocean(rules, &fish).explain(1).unwrap().decision.target == Some(3),
    );
}

#[test]
fn only_edible_prey_is_chased() {
    let fish = [at([0.0; 2], 10.0), at([150.0, 0.0], 9.3)];
    needs(
        |rules| rules.only_edible_prey = false,
        |rules| ocean(rules, &fish).explain(1).unwrap().decision.intent == Intent::Wander,
    );
}

#[test]
fn equals_bounce_and_the_lighter_goes_farther() {
    needs(
        |rules| rules.bounce = 0.0,
        |mut rules| {
            (rules.wander_share, rules.threat_ratio) = (0.0, 2.0);
            let mut ocean = ocean(rules, &[at([0.0; 2], 20.0), at([10.0, 0.0], 21.5)]);
            let light = MIDDLE[0] - path(&mut ocean, 12)[11][0];
            let heavy = ocean.fish().get(2).unwrap().position[0] - MIDDLE[0] - 10.0;
            light + heavy > 31.4 && light + heavy < 31.6 && (light / heavy - 1.1556).abs() < 0.01
        },
    );
}

#[test]
fn equals_on_one_spot_part() {
    let mut ocean = ocean(Rules::default(), &[at([0.0; 2], 10.0); 30]);
    (0..100).for_each(|_| ocean.step());
    let overlaps = |[a, b]: [u64; 2]| [a, b].map(|id| ocean.fish().get(id).unwrap().position);
    let mut pairs = ocean.index().pairs().keys().into_iter().map(overlaps);
    assert!(
        ocean.fish().len() == 30 && pairs.all(|[a, b]| (a[0] - b[0]).hypot(a[1] - b[1]) > 18.0)
    );
}

#[test]
fn a_fleeing_fish_tires_and_is_caught() {
    let fish = [at([0.0; 2], 4.0), at([-60.0, 0.0], 12.0)];
    needs(
        |rules| rules.stamina.enabled = false,
        |rules| path(&mut ocean(rules, &fish), 700).len() < 700,
    );
}

#[test]
fn stamina_is_spent_and_regained_at_the_set_rates() {
    let mut ocean = ocean(Rules::default(), &[at([0.0; 2], 30.0), at([-90.0, 0.0], 34.0)]);
    path(&mut ocean, 60);
    assert_near(ocean.fish().get(1).unwrap().stamina, 0.5, 1e-4);
    ocean.despawn(2).unwrap();
    path(&mut ocean, 150);
    assert_near(ocean.fish().get(1).unwrap().stamina, 0.75, 1e-4);
}

#[test]
fn fish_turn_away_from_walls() {
    let fish: Vec<Circle> = (0..40).map(|nth| ([15.0, 200.0 + 65.0 * nth as f32], 10.0)).collect();
    needs(
        |rules| rules.safe_margin = 0.0,
        |rules| {
            let mut ocean = ocean(rules, &fish);
            path(&mut ocean, 40);
            ocean.fish().xs().iter().all(|&x| x > 25.0)
        },
    );
}

#[test]
fn no_newcomer_appears_at_a_players_rim() {
    needs(
        |rules| rules.safe_margin = 0.0,
        |rules| {
            let mut settings = Settings::new(600).with_crowding(40.0);
            settings.rules = rules;
            let mut ocean = Ocean::empty(settings).unwrap();
            ocean.join_at([400.0, 300.0], 12.0, 0).unwrap();
            ocean.refill();
            assert_eq!(ocean.fish().len(), 600);
            let gaps = ocean.fish().by_id().skip(1).map(|fish| {
                (fish.position[0] - 400.0).hypot(fish.position[1] - 300.0) - fish.radius - 12.0
            });
            gaps.fold(f32::MAX, f32::min) >= 50.0
        },
    );
}

#[test]
fn a_wanderer_holds_its_heading() {
    needs(
        |rules| rules.steering = false,
        |rules| {
            let [x, y] = path(&mut ocean(rules, &[at([0.0; 2], 10.0)]), 60)[59];
            (x - MIDDLE[0]).hypot(y - MIDDLE[1]) > 0.8 * 60.0 * 0.75
        },
    );
}

#[test]
fn a_cornered_fish_runs_along_a_wall() {
    for corner in [[0.0, 0.0], [4000.0, 0.0], [0.0, 3000.0], [4000.0, 3000.0_f32]] {
        let inward = |by: f32| corner.map(|edge| if edge == 0.0 { by } else { edge - by });
        needs(
            |rules| rules.steering = false,
            |rules| {
                let path = path(&mut ocean(rules, &[(inward(5.0), 5.0), (inward(80.0), 20.0)]), 25);
                let gaps = |nth: usize| [0, 1].map(|axis| (path[nth][axis] - corner[axis]).abs());
                let ([x, y], [late_x, late_y]) = (gaps(9), gaps(24));
                x.min(y) == 5.0 && x.max(y) > 40.0 && late_x.max(late_y) > 80.0
            },
        );
    }
}

#[test]
fn a_fish_between_two_threats_slips_out_sideways() {
    for [x, y] in [[60.0, 0.0], [0.0, 60.0], [36.0, -48.0_f32]] {
        let fish = [at([0.0; 2], 5.0), at([x, y], 20.0), at([-x, -y], 20.0)];
        needs(
            |rules| rules.steering = false,
            |rules| {
                let path = path(&mut ocean(rules, &fish), 20);
                let offsets = path.iter().map(|at| [at[0] - MIDDLE[0], at[1] - MIDDLE[1]]);
                let mut parts = offsets
                    .map(|[dx, dy]| ((dx * x + dy * y) / 60.0, (dx * y - dy * x) / 60.0))
                    .zip(1..);
                parts.all(|((along, across), tick)| {
                    along.abs() < 0.5 && across.abs() > 3.5 * tick as f32
                })
            },
        );
    }
}

#[test]
fn no_fish_is_blind_to_one_that_is_about_to_touch_it() {
    for [small, giant] in [[5.0, 500.0], [300.0, 400.0]] {
        let fish = [at([small + giant + 10.0, 0.0], small), at([0.0; 2], giant)];
        needs(
            |rules| rules.rim_sight = false,
            |rules| {
                let mut ocean = ocean(rules, &fish);
                let intents = [1, 2].map(|id| ocean.explain(id).unwrap().decision.intent);
                ocean.step();
                let headings = [1, 2].map(|id| ocean.fish().get(id).unwrap().heading);
                intents == [Intent::Flee, Intent::Chase] && headings == [[1.0, 0.0]; 2]
            },
        );
    }
}

#[test]
fn growth_stops_at_a_zones_cap() {
    needs(
        |rules| rules.zones.clear(),
        |rules| {
            let mut ocean = ocean(rules, &[at([0.0; 2], 59.0), at([0.0; 2], 50.0)]);
            ocean.step();
            ocean.meals() == 1 && ocean.fish().radii() == [60.0]
        },
    );
}

#[test]
fn a_fish_slides_along_a_zone_that_is_too_small_for_it() {
    needs(
        |rules| rules.zones.clear(),
        |rules| {
            let mut ocean = ocean(rules, &[]);
            let player = ocean.join_at([2000.0, 910.0], 50.0, 0).unwrap();
            ocean.steer(player, [1.0, -1.0], 1.0).unwrap();
            let [x, y] = path(&mut ocean, 100)[99];
            x > 2070.0 && (900.0..901.0).contains(&y) && ocean.fish().radii() == [50.0]
        },
    );
}

#[test]
fn zones_have_their_own_density_and_sizes() {
    needs(
        |rules| rules.zones.clear(),
        |rules| {
            let mut settings = Settings::new(20_000);
            settings.rules = rules;
            let (height, ocean) = (settings.bounds.max[1], Ocean::new(settings).unwrap());
            let [shallows, deep] = [0.0..0.3, 0.7..1.0].map(|band| {
                let fish =
                    ocean.fish().iter().filter(|fish| band.contains(&(fish.position[1] / height)));
                let (count, small) = fish.fold((0.0, 0.0), |(count, small), fish| {
                    (count + 1.0, small + f32::from(fish.radius < 7.0))
                });
                [count / 6000.0, small / count]
            });
            [shallows, deep]
                .as_flattened()
                .iter()
                .zip([1.3, 0.7, 0.7, 0.4])
                .all(|(found, expected)| (found - expected).abs() < 0.04)
        },
    );
}

#[test]
fn a_zone_that_is_mostly_hidden_counts_only_where_it_shows() {
    for (below, above, share_above) in
        [(0.0, 1.0, 1.0), (1000.0, 1000.0, 0.81), (100.0, 1.0, 0.041)]
    {
        let (mut settings, mut zones) = (Settings::new(4000), [Zone::default(), Zone::default()]);
        (zones[0].density, zones[1].density, zones[1].area) =
            (below, above, Rect::new([0.1; 2], [1.0; 2]));
        zones[1].name = "above".into();
        settings.rules.zones = zones.into();
        let ocean = Ocean::new(settings).unwrap();
        let found = ocean
            .fish()
            .iter()
            .filter(|fish| ocean.zone_at(fish.position).unwrap().name == "above")
            .count();
        assert_eq!(ocean.fish().len(), 4000);
        assert_near(found as f32 / 4000.0, share_above, 0.02);
    }
}

#[test]
fn a_player_as_large_as_the_limits_allow_is_met_within_them() {
    let mut settings = Settings::new(15);
    settings.bounds = Rect::new([0.0; 2], [1e15; 2]);
    let mut ocean = Ocean::new(settings).unwrap();
    ocean.join_at([5e14; 2], 1e15, 0).unwrap();
    (0..60).for_each(|_| ocean.step());
    assert!(
        ocean
            .fish()
            .iter()
            .all(|fish| fish.position.iter().all(|part| (0.0..=1e15).contains(part)))
    );
}

#[test]
fn crowded_fish_shrink_but_players_do_not() {
    needs(
        |rules| rules.famine.enabled = false,
        |rules| {
            let mut ocean = ocean(rules, &[at([0.0; 2], 900.0), ([100.0; 2], 2.0)]);
            let player = ocean.join_at([3800.0, 2800.0], 100.0, 0).unwrap();
            path(&mut ocean, 10);
            assert_eq!(
                (ocean.player(player).unwrap().fish.radius, ocean.fish().get(2).unwrap().radius),
                (100.0, 2.0)
            );
            (890.0..895.0).contains(&ocean.fish().get(1).unwrap().radius)
        },
    );
}

#[test]
fn players_eat_each_other() {
    needs(
        |rules| rules.versus = false,
        |rules| {
            let mut ocean = ocean(rules, &[]);
            ocean.join_at(MIDDLE, 20.0, 0).unwrap();
            // Nobody is near when the larger one's grace ends, so they keep no truce.
            (0..ocean.settings().rules.grace_ticks).for_each(|_| ocean.step());
            let small = ocean.join_at(MIDDLE, 10.0, 0).unwrap();
            (0..=ocean.settings().rules.grace_ticks).for_each(|_| ocean.step());
            matches!(ocean.events(), [Event::Ate { .. }, Event::Died { player, eater: 1, .. }] if *player == small)
        },
    );
}

/// Fish 1, of the default species or else of one with `change`, among `others` of the default species.
fn as_each_species(change: fn(&mut Species), fish: &[Circle]) -> [Ocean; 2] {
    let mut rules = Rules::default();
    rules.species.push(Species::default());
    change(&mut rules.species[1]);
    [0, 1].map(|species| {
        let mut ocean = ocean(rules.clone(), fish);
        ocean.set_species(1, species).unwrap();
        ocean
    })
}

#[test]
fn a_species_has_its_own_weights_and_sight() {
    let target = |change, fish: &[Circle]| {
        as_each_species(change, fish).map(|ocean| ocean.explain(1).unwrap().decision.target)
    };
    let near_or_rich = [at([0.0; 2], 20.0), at([40.0, 0.0], 12.0), at([-190.0, 0.0], 3.0)];
    assert_eq!(target(|species| species.distance = 0.1, &near_or_rich), [Some(2), Some(3)]);
    let guarded =
        [at([0.0; 2], 15.0), at([90.0, 0.0], 5.0), at([-110.0, 0.0], 5.0), at([150.0, 0.0], 30.0)];
    assert_eq!(target(|species| species.risk = 0.0, &guarded), [Some(3), Some(2)]);
    assert_eq!(target(|species| species.gain = 20.0, &guarded), [Some(3), Some(2)]);
    assert_eq!(target(|species| species.flight = 1.5, &guarded), [Some(3), None]);
    assert_eq!(
        target(|species| species.sight = 2.0, &[at([0.0; 2], 15.0), at([390.0, 0.0], 5.0)]),
        [None, Some(2)]
    );
}

#[test]
fn a_species_has_its_own_speed_appetite_and_food_value() {
    let chase = [at([0.0; 2], 10.0), at([150.0, 0.0], 5.0)];
    let swum = as_each_species(|species| species.speed = 2.0, &chase)
        .map(|mut ocean| path(&mut ocean, 1)[0][0] - MIDDLE[0]);
    assert_eq!(swum, [2.5, 5.0]);

    let outcome = |mut ocean: Ocean| {
        let intent = ocean.explain(2).unwrap().decision.intent;
        ocean.step();
        (intent, ocean.fish().by_id().map(|fish| fish.radius.round()).collect::<Vec<_>>())
    };
    let harmless = as_each_species(
        |species| species.eats = false,
        &[at([0.0; 2], 20.0), at([5.0, 0.0], 10.0)],
    );
    assert_eq!(
        harmless.map(outcome),
        [(Intent::Flee, vec![20.0]), (Intent::Wander, vec![20.0, 10.0])]
    );
    let meal = [at([0.0; 2], 10.0), at([5.0, 0.0], 20.0)];
    assert_eq!(
        as_each_species(|species| species.food_value = 15.0, &meal).map(outcome)[1],
        (Intent::Chase, vec![25.0])
    );
    assert_eq!(
        as_each_species(|species| species.food_value = 0.0, &meal).map(outcome)[1],
        (Intent::Wander, vec![20.0])
    );
}

#[test]
fn food_is_refilled_to_its_own_count_and_never_moves() {
    let mut settings = Settings::new(300).with_crowding(5.0);
    settings.rules.species.push(Species::food(700, 2.0));
    let mut ocean = Ocean::new(settings).unwrap();
    let start = Ocean::from(ocean.snapshot());
    (0..30).for_each(|_| ocean.step());
    let food: Vec<_> = ocean.fish().iter().filter(|fish| fish.species == 1).collect();
    assert_eq!((ocean.fish().len(), food.len()), (1000, 700));
    let (old, new): (Vec<&Fish>, Vec<_>) = food.iter().partition(|food| food.id <= 1000);
    assert!(new.len() > 20 && old.len() > 20, "{}", new.len());
    assert!(food.iter().all(|food| food.radius == 2.0), "{food:?}");
    assert!(old.iter().all(|food| start.fish().get(food.id) == Some(**food)));
    assert_eq!(ocean.explain(food[0].id).unwrap().decision.intent, Intent::Rest);
}
