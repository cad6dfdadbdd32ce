//! The default ocean over a long game.

use clawfin::fish::Settings;
use clawfin_tests::ecology::{Company, company, live};

fn stays_alive(crowding: f32) {
    let life = live(Settings::new(2000).with_crowding(crowding));
    assert!(life.meals.iter().all(|meals| (500..50_000).contains(meals)), "{life:?}");
    assert!(life.over_cap <= 0.0 && life.wall_density < 1.25, "{life:?}");
}

#[test]
fn an_open_ocean_stays_alive() {
    stays_alive(1.0);
}

#[test]
fn a_crowded_ocean_stays_alive() {
    stays_alive(10.0);
}

#[test]
fn fifteen_fish_never_stall() {
    for seed in 1..=20 {
        let mut settings = Settings::default();
        settings.seed = seed;
        let life = live(settings);
        assert!(
            life.meals.iter().all(|&meals| meals > 0) && life.over_cap <= 0.0,
            "seed {seed}: {life:?}"
        );
    }
}

#[test]
fn each_player_is_met_at_their_own_level() {
    let rises = |enabled| {
        let mut settings = Settings::new(2000);
        settings.rules.difficulty.enabled = enabled;
        let met = company(settings, [10.0, 25.0, 50.0]);
        let by_a_tenth = |measure: fn(&Company) -> f32| {
            met.iter().map(measure).is_sorted_by(|less, more| 1.1 * less < *more)
        };
        [by_a_tenth(|met| met.number), by_a_tenth(|met| met.radius), by_a_tenth(|met| met.chase)]
    };
    assert_eq!([rises(true), rises(false)], [[true; 3], [false; 3]]);
}
