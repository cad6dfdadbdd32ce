//! The tables about whole ticks.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians};
use clawfin::fish::{Ocean, Settings};
use clawfin_benches::peers::tick as peer;
use clawfin_benches::tick::{self, TICKS};
use clawfin_tests::ecology::{company, live};
use clawfin_tests::on_threads;
use clawfin_tests::plain::{Fish, fish_of};
use clawfin_tests::reef::Reef;
use clawfin_tests::scenes::{Scene, USUAL};
use std::hint::black_box;

pub(crate) fn beside_peers() -> Table {
    let mut table =
        Table::new(["scene", "threads", "Clawfin", "peer", "peer's bare queries", "speedup"]);
    for name in USUAL {
        let scene = Scene::named(name, BODIES);
        let (expected, states) = (fish_of(&tick::run(&scene)), peer::states(&scene));
        for threads in [1, 2] {
            let times = on_threads(threads, || {
                let mut jobs: [&mut dyn FnMut(); _] = [
                    &mut || _ = black_box(tick::run(&scene)),
                    &mut || assert!(peer::run(&scene) == expected, "the two sides disagree"),
                    &mut || _ = black_box(states.iter().map(peer::bare_queries).sum::<usize>()),
                ];
                // There, each fish sees 1,500 others, and one turn of the peer takes a minute.
                medians(if name == "packed" { 1 } else { 5 }, &mut jobs)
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

pub(crate) fn own_tick() -> Table {
    let mut table =
        Table::new(["crowding", "threads", "built in", "the example", "example over built in"]);
    for (crowding, threads) in [(1.0, 1), (1.0, 2), (10.0, 1), (10.0, 2)] {
        let settings = Settings::classic(BODIES).with_crowding(crowding);
        let (seed, size) = (settings.seed, settings.bounds.size());
        let mut reef = Reef { seed, size, count: BODIES, ..Reef::default() };
        let mut ocean = Ocean::new(settings).expect("valid settings");
        reef.refill();
        let times = on_threads(threads, || {
            let mut jobs: [&mut dyn FnMut(); _] =
                [&mut || ocean.step(), &mut || reef.step().expect("valid fish")];
            medians(100, &mut jobs)
        });
        // A slow turn is one tick, and any other two.
        (ocean.ticks()..reef.tick).for_each(|_| ocean.step());
        (reef.tick..ocean.ticks()).for_each(|_| reef.step().expect("valid fish"));
        let own = reef.fish.by_id().map(|(id, fish)| Fish {
            id,
            at: [fish.x, fish.y],
            radius: fish.radius,
        });
        assert!(own.eq(fish_of(&ocean)), "the two sides disagree");
        let ratio = format!("**{:.2}×**", times[1] / times[0]);
        table.row([
            crowding.to_string(),
            threads.to_string(),
            figure(times[0]),
            figure(times[1]),
            ratio,
        ]);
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

pub(crate) fn default_rules() -> Table {
    let mut table = Table::new([
        "crowding",
        "threads",
        "classic",
        "default",
        "default over classic",
        "snapshot",
        "restore",
    ]);
    for (crowding, threads) in [(1.0, 1), (1.0, 2), (10.0, 1), (10.0, 2)] {
        let [classic, default, snapshot, restore] = on_threads(threads, || {
            let mut oceans = [Settings::classic, Settings::new].map(|preset| {
                Ocean::new(preset(BODIES).with_crowding(crowding)).expect("valid settings")
            });
            // Each turn is two ticks.
            let ticks = medians(300, &mut oceans.each_mut().map(|ocean| || ocean.step()));
            let ([_, source], mut kept) = (&oceans, oceans[1].snapshot());
            let (saved, mut copy) = (kept.clone(), Ocean::from(kept.clone()));
            let mut jobs: [&mut dyn FnMut(); _] =
                [&mut || kept = source.snapshot(), &mut || copy.restore(&saved)];
            let copies = medians(51, &mut jobs);
            [ticks[0], ticks[1], copies[0], copies[1]]
        });
        let ratio = format!("**{:.2}×**", default / classic);
        table.row([
            crowding.to_string(),
            threads.to_string(),
            figure(classic),
            figure(default),
            ratio,
            figure(snapshot),
            figure(restore),
        ]);
    }
    table
}

pub(crate) fn long_game() -> Table {
    let mut table = Table::new([
        "crowding",
        "meals: least",
        "last",
        "largest radius",
        "wall density",
        "late over early ticks",
    ]);
    for crowding in [1.0, 10.0] {
        let life = live(Settings::new(2000).with_crowding(crowding));
        let new =
            || Ocean::new(Settings::new(BODIES).with_crowding(crowding)).expect("valid settings");
        let mut oceans = [new(), new()];
        (0..36_000).for_each(|_| oceans[1].step());
        let times = medians(300, &mut oceans.each_mut().map(|ocean| || ocean.step()));
        let meals = [life.meals.iter().min(), life.meals.last()]
            .map(|meals| meals.map_or(0, |&meals| meals).to_string());
        let rest = [
            format!("{:.0}", life.largest),
            format!("{:.2}", life.wall_density),
            format!("{:.2}×", times[1] / times[0]),
        ];
        table.row([crowding.to_string()].into_iter().chain(meals).chain(rest));
    }
    table
}

pub(crate) fn difficulty() -> Table {
    const RADII: [f32; 4] = [10.0, 20.0, 35.0, 50.0];
    let mut table = Table::new(["player's radius", "fish", "their mean radius", "chasing speed"]);
    for (radius, met) in RADII.into_iter().zip(company(Settings::new(4000), RADII)) {
        table.row([
            radius.to_string(),
            format!("{:.1}", met.number),
            format!("{:.1}", met.radius),
            format!("{:.2}", met.chase),
        ]);
    }
    table
}
