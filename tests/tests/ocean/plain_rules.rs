//! The tuned tick against a plain O(n²) reading of the rules, bit for bit.

use crate::{Circle, on_each_backend, sea};
use clawfin::fish::{Event, Ocean, Settings};
use clawfin_tests::plain::{PlainOcean, fish_of};
use clawfin_tests::reef::Reef;
use clawfin_tests::scenes::{AWKWARD, Scene, USUAL};
use clawfin_tests::seeded;
use proptest::prelude::*;

/// Returns the number of meals.
fn assert_same_game(scene: &Scene, settings: Settings, ticks: u32) -> u64 {
    let mut oceans = on_each_backend(&settings, &scene.circles().collect::<Vec<_>>());
    let mut plain = PlainOcean::new(scene, settings);
    for tick in 1..=ticks {
        plain.step();
        for ocean in &mut oceans {
            ocean.step();
            let meals = ocean.events().iter().filter_map(|event| match event {
                Event::Ate { eater, prey, .. } => Some([*eater, prey.id]),
                _ => None,
            });
            let place = format!("{}, tick {tick}, {}", scene.name, ocean.index().backend_name());
            assert_eq!(meals.collect::<Vec<_>>(), plain.meals, "{place}");
            assert!(fish_of(ocean) == plain.fish, "{place}");
        }
    }
    oceans[0].meals()
}

/// Whole numbers make ties, exact touches and shared spots common.
fn any_fish() -> impl Strategy<Value = Circle> {
    let coordinate = || prop_oneof![-50.0_f32..850.0, (0..20).prop_map(|step| step as f32 * 20.0)];
    let radius = prop_oneof![20 => 0.0_f32..25.0, 20 => (1..4).prop_map(|step| step as f32 * 5.0), 1 => 25.0_f32..500.0];
    ([coordinate(), coordinate()], radius)
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_ocean_follows_the_plain_rules(
        fish in prop::collection::vec(any_fish(), 0..200),
        size in [1.0_f32..2000.0, 1.0_f32..2000.0],
        population in 0_usize..200,
        seed: u64,
    ) {
        let mut settings = sea(size);
        (settings.count, settings.seed) = (population, seed);
        assert_same_game(&Scene::of("random", fish), settings, 8);
    }
}

#[test]
fn every_kind_of_scene_follows_the_plain_rules() {
    for name in USUAL.iter().chain(&AWKWARD) {
        let scene = Scene::named(name, 2500);
        let meals = assert_same_game(&scene, scene.settings(), 4);
        assert!(meals > 0 || *name == "packed", "{name}");
    }
}

#[test]
fn giants_that_eat_half_the_ocean_follow_the_plain_rules() {
    let mut scene = Scene::named("dense", 1500);
    let settings = scene.settings();
    (scene.radii[700], scene.radii[20], scene.radii[1400]) = (1000.0, 970.0, 300.0);
    assert!(assert_same_game(&scene, settings, 30) > 30 * 600);
}

#[test]
fn a_crowd_on_one_spot_follows_the_plain_rules() {
    let mut scene = Scene::named("open", 1500);
    scene.xs.fill(400.0);
    scene.ys.fill(300.0);
    assert!(assert_same_game(&scene, sea([800.0, 600.0]), 3) > 1400);
}

#[test]
fn the_manuals_own_tick_plays_the_classic_game() {
    let settings = Settings::classic(2500).with_crowding(10.0);
    let mut reef = Reef { seed: 1, size: settings.bounds.size(), count: 2500, ..Reef::default() };
    let mut ocean = Ocean::new(settings).unwrap();
    reef.refill();
    for _ in 0..100 {
        reef.step().unwrap();
        ocean.step();
    }
    let built_in = ocean.fish().by_id().map(|fish| (fish.id, fish.position, fish.radius));
    assert!(reef.fish.by_id().map(|(id, fish)| (id, [fish.x, fish.y], fish.radius)).eq(built_in));
    assert!(ocean.meals() > 1000);
}
