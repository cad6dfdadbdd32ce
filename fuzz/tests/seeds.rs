//! The targets reach what they are meant to: their inputs are not all refused at the door.

use clawfin::Random;
use clawfin_fuzz as fuzz;
use std::fs;

type Target = fn(&[u8]) -> bool;

#[test]
fn every_seed_is_accepted() {
    let targets: [(&str, Target); 7] = [
        ("map", fuzz::map),
        ("scene", fuzz::scene),
        ("settings", fuzz::settings),
        ("snapshot", fuzz::snapshot),
        ("replay", fuzz::replay),
        ("weights", fuzz::weights),
        ("messages", fuzz::messages),
    ];
    for (name, target) in targets {
        for seed in fs::read_dir(format!("seeds/{name}")).unwrap() {
            let path = seed.unwrap().path();
            let mut bytes = fs::read(&path).unwrap();
            if path.extension().is_some_and(|kind| kind == "clawfin") {
                *bytes.last_mut().unwrap() ^= 1;
            }
            assert!(target(&bytes), "{}", path.display());
        }
    }
}

#[test]
fn random_calls_often_get_somewhere() {
    for target in [fuzz::index as Target, fuzz::world, fuzz::crowd, fuzz::ocean, fuzz::machine] {
        let runs = |&seed: &u64| {
            let mut random = Random::new(seed, 0, 0);
            target(&(0..400).map(|_| random.below(256) as u8).collect::<Vec<_>>())
        };
        assert!((0..100).filter(runs).count() >= 10);
    }
}
