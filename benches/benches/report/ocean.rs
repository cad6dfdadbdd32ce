//! The tables about whole ticks.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians};
use clawfin::fish::{Ocean, Settings};
use clawfin_benches::peers::tick as peer;
use clawfin_benches::tick::{self, SCENES, TICKS};
use clawfin_tests::on_threads;
use clawfin_tests::plain::fish_of;
use clawfin_tests::scenes::Scene;
use std::hint::black_box;

pub(crate) fn beside_peers() -> Table {
    let mut table =
        Table::new(["scene", "threads", "Clawfin", "peer", "peer's bare queries", "speedup"]);
    for name in SCENES {
        let scene = Scene::named(name, BODIES);
        let (expected, states) = (fish_of(&tick::run(&scene)), peer::states(&scene));
        for threads in [1, 2] {
            let times = on_threads(threads, || {
                let mut jobs: [&mut dyn FnMut(); _] = [
                    &mut || _ = black_box(tick::run(&scene)),
                    &mut || assert!(peer::run(&scene) == expected, "the two sides disagree"),
                    &mut || _ = black_box(states.iter().map(peer::bare_queries).sum::<usize>()),
                ];
                medians(5, &mut jobs)
            });
            let per_tick = times.iter().map(|time| figure(time / f64::from(TICKS)));
            table.row(
                [name.to_owned(), threads.to_string()]
                    .into_iter()
                    .chain(per_tick)
                    .chain([speedup(times[1], times[0])]),
            );
        }
    }
    table
}

pub(crate) fn large_and_late() -> Table {
    let ocean = |count, crowding| {
        Ocean::new(Settings::classic(count).with_crowding(crowding)).expect("valid settings")
    };
    let mut late = ocean(BODIES, 10.0);
    let half_the_ocean = |ocean: &Ocean| ocean.events().len() >= BODIES;
    while !half_the_ocean(&late) {
        late.step();
    }
    let late_name =
        format!("crowding 10, from tick {}, when half are eaten each tick", late.ticks());
    let names = ["100,000 fish", "1,000,000 fish", "crowding 10, early", &late_name];
    let mut oceans = [ocean(BODIES, 1.0), ocean(10 * BODIES, 1.0), ocean(BODIES, 10.0), late];
    let times = [1, 2].map(|threads| {
        on_threads(threads, || medians(11, &mut oceans.each_mut().map(|ocean| || ocean.step())))
    });
    let mut table = Table::new(["ocean", "1 thread", "2 threads"]);
    for (nth, name) in names.into_iter().enumerate() {
        table.row([name.to_owned(), figure(times[0][nth]), figure(times[1][nth])]);
    }
    table
}
