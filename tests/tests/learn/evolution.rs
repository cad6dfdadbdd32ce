use clawfin_learn::{Error, Evolution, EvolutionSettings, Fitness, Genes};
use clawfin_tests::on_threads;

fn small() -> Evolution {
    let mut settings = EvolutionSettings::default();
    (settings.population, settings.generations, settings.oceans) = (10, 5, 2);
    (settings.arena.count, settings.arena.ticks) = (30, 400);
    Evolution::new(settings).unwrap()
}

#[test]
fn it_breeds_a_better_species_and_the_same_one_however_it_is_run() {
    let mut straight = small();
    on_threads(3, || while straight.advance().unwrap().is_some() {});
    let (arena, winner) = (straight.settings().arena, straight.winner().unwrap());
    let results: Vec<_> = (1..=30).map(|seed| arena.fitness(winner, seed).unwrap()).collect();
    assert!(Fitness::score(&results) > Some(1.25), "{results:?}");

    let mut spread = small();
    while !spread.trials().is_empty() {
        let play = spread
            .trials()
            .into_iter()
            .map(|trial| arena.fitness(trial.genes, trial.seed).unwrap());
        spread.advance_with(&play.collect::<Vec<_>>()).unwrap();
        spread = Evolution::from_bytes(&spread.to_bytes()).unwrap();
    }
    assert_eq!((spread.generations().len(), spread.to_bytes()), (5, straight.to_bytes()));
}

#[test]
fn it_climbs_to_a_known_peak_and_keeps_its_best() {
    let mut evolution = Evolution::new(EvolutionSettings::default()).unwrap();
    let height = |genes: Genes| {
        let off = [genes.gain / 4.0, genes.distance * 2.0, genes.risk, genes.flight / 8.0];
        1.0 / (1.0 + off.map(|ratio| f64::from(ratio).ln().powi(2)).iter().sum::<f64>())
    };
    while !evolution.trials().is_empty() {
        let results: Vec<_> =
            evolution.trials().iter().map(|trial| Fitness::new(height(trial.genes), 1.0)).collect();
        evolution.advance_with(&results).unwrap();
    }
    let best: Vec<_> =
        evolution.generations().iter().map(|generation| generation.best_score).collect();
    assert!(best.is_sorted() && best[0] < 0.6 && best[19] > 0.95, "{best:?}");
}

#[test]
fn genes_change_only_behaviour_and_bad_results_or_a_stop_change_nothing() {
    let mut evolution = small();
    let (mut species, usual) =
        (evolution.trials()[0].genes.species(), clawfin::fish::Species::default());
    (species.gain, species.distance, species.risk, species.flight) = (1.0, 1.0, 1.0, 1.0);
    species.name.clone_from(&usual.name);
    assert_eq!(species, usual);

    let before = evolution.to_bytes();
    for (results, cause) in [
        (vec![Fitness::default(); 19], "number of results"),
        (vec![Fitness::new(f64::NAN, 1.0); 20], "NaN"),
    ] {
        assert!(evolution.advance_with(&results).unwrap_err().to_string().contains(cause));
    }
    let ticks = std::sync::atomic::AtomicU32::new(0);
    let stop = || ticks.fetch_add(1, std::sync::atomic::Ordering::Relaxed) > 500;
    assert_eq!(
        (evolution.advance_until(stop), evolution.to_bytes()),
        (Err(Error::Stopped), before)
    );
}
