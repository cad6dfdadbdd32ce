//! The tick under the default rules, and any mix of their switches, against a plain O(n²) reading, bit for bit.

use crate::{Circle, on_each_backend};
use clawfin::fish::{Event, Fish, Settings, Species};
use clawfin::spatial::Rect;
use clawfin_tests::plain_default::PlainOcean;
use clawfin_tests::scenes::{Scene, USUAL};
use clawfin_tests::seeded;
use proptest::prelude::*;

/// Returns the plain ocean at the end, and the number of meals. Fish take the species in turn.
fn assert_same_game(fish: &[Circle], settings: Settings, ticks: u32) -> (PlainOcean, u64) {
    let mut oceans = on_each_backend(&settings, fish);
    for (ocean, id) in
        (0..oceans.len()).flat_map(|ocean| (1..=fish.len()).map(move |id| (ocean, id)))
    {
        oceans[ocean].set_species(id as u64, (id % settings.rules.species.len()) as u8).unwrap();
    }
    let mut plain = PlainOcean::new(oceans[0].fish().by_id().collect(), settings);
    for tick in 1..=ticks {
        oceans.iter_mut().for_each(|ocean| ocean.step());
        plain.step(oceans[0].events().iter().filter_map(|event| match event {
            Event::Appeared { fish, .. } => Some(*fish),
            _ => None,
        }));
        for ocean in &oceans {
            let place = format!("tick {tick}, {}", ocean.index().backend_name());
            let meals = ocean.events().iter().filter_map(|event| match event {
                Event::Ate { eater, prey, .. } => Some([*eater, prey.id]),
                _ => None,
            });
            let found: Vec<Fish> = ocean.fish().by_id().collect();
            assert_eq!(found.iter().zip(&plain.fish).find(|(a, b)| a != b), None, "{place}");
            assert_eq!(meals.collect::<Vec<_>>(), plain.meals, "{place}");
            assert_eq!(found.len(), plain.fish.len(), "{place}");
        }
    }
    (plain, oceans[0].meals())
}

/// Whole numbers make ties, exact touches and shared spots common.
fn any_fish() -> impl Strategy<Value = Circle> {
    let coordinate = || prop_oneof![-50.0_f32..1250.0, (0..30).prop_map(|step| step as f32 * 20.0)];
    let radius = prop_oneof![20 => 0.5_f32..25.0, 20 => (1..4).prop_map(|step| step as f32 * 5.0), 3 => 25.0_f32..200.0];
    ([coordinate(), coordinate()], radius)
}

fn any_species() -> impl Strategy<Value = Species> {
    let weight = || prop_oneof![4 => Just(1.0_f32), 4 => 0.2_f32..3.0, 1 => Just(0.0)];
    (prop::array::uniform7(weight()), prop::bool::weighted(0.8)).prop_map(|(weights, eats)| {
        let mut kind = Species::default();
        [
            kind.speed,
            kind.sight,
            kind.food_value,
            kind.gain,
            kind.distance,
            kind.risk,
            kind.flight,
        ] = weights;
        kind.eats = eats;
        kind
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_ocean_follows_the_plain_rules(
        fish in prop::collection::vec(any_fish(), 0..150),
        size in [100.0_f32..2000.0, 100.0_f32..2000.0],
        species in prop::collection::vec(any_species(), 0..3),
        on in prop::array::uniform8(prop::bool::weighted(0.8)),
        seed: u64,
    ) {
        let mut settings = Settings::new(60);
        (settings.bounds, settings.seed) = (Rect::new([0.0; 2], size), seed);
        let rules = &mut settings.rules;
        let [margin, bounce, switches @ ..] = on;
        [rules.rim_sight, rules.only_edible_prey, rules.risk_at_prey, rules.steering, rules.stamina.enabled, rules.famine.enabled] = switches;
        rules.safe_margin *= f32::from(margin);
        rules.bounce *= f32::from(bounce);
        rules.species.extend(species);
        assert_same_game(&fish, settings, 8);
    }
}

#[test]
fn every_usual_scene_follows_the_plain_rules() {
    let (mut meals, mut second_thoughts) = (0, 0);
    for name in USUAL {
        let scene = Scene::named(name, 2100);
        let mut settings = Settings::new(2100);
        settings.bounds = scene.settings().bounds;
        let (plain, eaten) = assert_same_game(&scene.circles().collect::<Vec<_>>(), settings, 3);
        meals += eaten;
        second_thoughts += plain.second_thoughts;
    }
    assert!(meals > 500 && second_thoughts > 20, "{meals}, {second_thoughts}");
}

#[test]
fn a_long_game_follows_the_plain_rules() {
    let (_, meals) = assert_same_game(&[], Settings::new(120).with_crowding(10.0), 1500);
    assert!(meals > 500, "{meals}");
}
