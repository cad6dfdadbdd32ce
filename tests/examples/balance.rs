//! Prints the table of how scripted players fare in the default ocean, which `docs/performance.md` has.
//!
//!     cargo run --release -p clawfin-tests --example balance

use clawfin::fish::{Ocean, Settings, Snapshot};
use clawfin_tests::swimmers::{Life, Style, live};
use rayon::prelude::*;

const OCEANS: u64 = 40;
const FISH: usize = 500;
const SECONDS: usize = 120;

fn main() {
    println!("| ocean's age | player | doubled | median time to double | eaten |");
    println!("| --- | --- | ---: | ---: | ---: |");
    for minutes in [0, 5] {
        let oceans: Vec<_> =
            (0..OCEANS).into_par_iter().map(|nth| aged(100 + nth, minutes)).collect();
        for (name, style) in [
            ("flees within 40", Style { caution: 40.0, ..Style::SIMPLE }),
            ("flees within 80", Style::SIMPLE),
            ("flees within 150", Style { caution: 150.0, ..Style::SIMPLE }),
            ("never flees", Style::CARELESS),
        ] {
            let play = |start: &Snapshot| live(&mut Ocean::from(start.clone()), style, SECONDS);
            let lives: Vec<Life> = oceans.par_iter().map(play).collect();
            let mut times: Vec<_> = lives.iter().filter_map(|life| life.seconds_to(20.0)).collect();
            times.sort_unstable();
            let median =
                times.get(times.len() / 2).map_or(String::new(), |time| format!("{time} s"));
            let eaten = lives.iter().filter(|life| life.was_eaten).count();
            println!("| {minutes} min | {name} | {} | {median} | {eaten} |", times.len());
        }
    }
}

fn aged(seed: u64, minutes: u32) -> Snapshot {
    let mut settings = Settings::new(FISH);
    settings.seed = seed;
    let mut ocean = Ocean::new(settings).expect("the settings are valid");
    (0..3600 * minutes).for_each(|_| ocean.step());
    ocean.into()
}
