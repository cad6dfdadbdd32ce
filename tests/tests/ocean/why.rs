//! Explanations agree with the next tick, and with a plain reading of the rules.

use clawfin::fish::{Fish, Intent, Ocean, Rules, Settings, Species};
use clawfin::spatial::{Backend, Index};
use clawfin_tests::assert_near;

/// With giants, a player who has grown, and a knot of fish that have more guards than are weighed.
fn varied(rules: Rules, crowding: f32) -> Ocean {
    let mut settings = Settings::new(400).with_crowding(crowding);
    settings.rules = rules;
    let ([x, y], mut ocean) = (settings.bounds.centre(), Ocean::new(settings).unwrap());
    ocean.join_at([x, y], 35.0, 0).unwrap();
    ocean.spawn([0.4 * x, y], 170.0, 0).unwrap();
    (0..20).for_each(|_| ocean.step());
    for nth in 0..60 {
        ocean
            .spawn([1.6 * x + (nth % 8) as f32, y + (nth / 8) as f32], 25.0 + nth as f32 / 100.0, 0)
            .unwrap();
    }
    ocean
}

fn with_species() -> Rules {
    let (mut rules, mut odd) = (Rules::default(), Species::default());
    (odd.count, odd.sight, odd.flight, odd.gain, odd.risk, odd.food_value) =
        (100, 1.6, 0.2, 2.0, 3.0, 0.5);
    rules.species.extend([odd, Species::food(150, 2.5)]);
    rules
}

#[test]
fn every_fish_does_exactly_what_was_explained() {
    for rules in [Rules::classic(), Rules::default(), with_species()] {
        for (&backend, crowding) in Backend::ALL.iter().zip([1.0, 10.0, 4.0]) {
            let mut rules = rules.clone();
            rules.zones.clear();
            let mut ocean = varied(rules, crowding);
            for edited in [true, false] {
                if !edited {
                    ocean.set_index(Index::new(backend));
                }
                let told: Vec<_> =
                    ocean.fish().ids().iter().map(|&id| (id, ocean.explain(id).unwrap())).collect();
                ocean.step();
                for (id, why) in told {
                    assert!(
                        ocean
                            .fish()
                            .get(id)
                            .is_none_or(|fish| fish.heading == why.decision.heading),
                        "{id}: {why:?}"
                    );
                    let best = why.prey.first().filter(|_| why.decision.intent == Intent::Chase);
                    assert_eq!(why.decision.target, best.map(|prey| prey.id));
                }
            }
        }
    }
}

#[test]
fn the_terms_are_those_of_the_written_rules() {
    let (mut swayed, mut panicked) = (0, 0);
    for (rules, crowding) in
        [(Rules::classic(), 3.0), (with_species(), 1.0), (with_species(), 10.0)]
    {
        let ocean = varied(rules.clone(), crowding);
        let species = |fish: &Fish| &rules.species[usize::from(fish.species)];
        for fish in ocean
            .fish()
            .iter()
            .filter(|fish| species(fish).speed > 0.0 && ocean.player_of(fish.id).is_none())
        {
            let (own, why, r) = (species(&fish), ocean.explain(fish.id).unwrap(), fish.radius);
            let sight = 200.0 * own.sight;
            let bulk = |fish: &Fish| {
                if rules.rim_sight { (fish.radius - sight / 5.0).max(0.0) } else { 0.0 }
            };
            let between = |a: &Fish, b: &Fish| {
                (a.position[0] - b.position[0]).hypot(a.position[1] - b.position[1])
            };
            let distance =
                |other: &Fish| (between(&fish, other) - bulk(&fish) - bulk(other)).max(0.0);
            let seen: Vec<Fish> =
                ocean.fish().by_id().filter(|other| distance(other) <= sight).collect();
            let guards: Vec<&Fish> =
                seen.iter().filter(|other| other.radius > r && species(other).eats).collect();

            let threats = guards
                .iter()
                .filter(|other| other.radius > 1.05 * r && distance(other) < 120.0 * own.flight);
            assert!(threats.map(|threat| threat.id).eq(why.threats.iter().map(|threat| threat.id)));
            let ratio = if rules.only_edible_prey { 1.0 / 1.1 } else { 0.95 };
            assert_eq!(
                why.prey.len(),
                seen.iter().filter(|other| other.radius < ratio * r).count()
            );
            for terms in &why.prey {
                let prey = ocean.fish().get(terms.id).unwrap();
                let place = if rules.risk_at_prey && guards.len() <= 32 { &prey } else { &fish };
                let risk_of = |guard: &&Fish| {
                    (guard.radius - r)
                        / (1.0 + (between(guard, place) - bulk(guard)).max(0.0) / 30.0)
                };
                let risk: f32 = guards.iter().map(risk_of).sum();
                let gain = own.gain * species(&prey).food_value * (r - prey.radius);
                let penalty = own.risk * risk * if risk > 2.0 * r { 10.5 } else { 0.5 };
                let score = gain / (1.0 + distance(&prey) / 50.0) - penalty;
                assert_near(terms.risk, risk, 2e-3);
                assert_near(terms.score, score, 2e-3 + 1e-3 * score.abs());
                panicked += usize::from(risk > 2.0 * r);
            }
            let is_swayed = why.prey.iter().any(|other| other.appeal > why.prey[0].appeal);
            swayed += usize::from(is_swayed && why.decision.intent == Intent::Chase);
        }
    }
    assert!(swayed > 10 && panicked > 10, "{swayed}, {panicked}");
}

#[test]
fn the_general_way_of_deciding_gives_the_classic_bits() {
    let hash = |general: bool| {
        let mut ocean = Ocean::new(Settings::classic(2000).with_crowding(6.0)).unwrap();
        if general {
            ocean.set_eating_rule(|_, _| true);
        }
        (0..150).for_each(|_| ocean.step());
        ocean.hash()
    };
    assert_eq!(hash(true), hash(false));
}
