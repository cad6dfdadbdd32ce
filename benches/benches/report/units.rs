//! The tables about what every unit asks: on one thread, and with the build of the index.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians};
use clawfin_benches::casts::Casts;
use clawfin_benches::units::{self, FRAMES, Rare, Sight};
use clawfin_benches::{Runner, peers};
use clawfin_cli::compare::jobs;
use clawfin_tests::on_threads;
use clawfin_tests::scenes::{Scene, USUAL};
use std::f32::consts::FRAC_PI_2;
use std::hint::black_box;

fn times<const N: usize>(runners: [Runner<'_>; N]) -> [f64; N] {
    let mut jobs = runners.map(|mut run| move || _ = black_box(run()));
    on_threads(1, || medians(9, &mut jobs)).try_into().expect("each job has a time")
}

/// For jobs that must find the same. A peer rounds in another way, so one hit in 10,000 may differ.
fn checked_times<const N: usize>(mut runners: [Runner<'_>; N]) -> [f64; N] {
    let hits = on_threads(1, || runners.each_mut().map(|run| run().hits));
    assert!(
        hits.iter().all(|&own| own > 0 && own.abs_diff(hits[0]) <= hits[0] / 10_000),
        "{hits:?}"
    );
    times(runners)
}

fn ratio(time: f64, base: f64) -> String {
    format!("**{:.2}×**", time / base)
}

pub(crate) fn nearest() -> Table {
    let mut table = Table::new(["scene", "k = 1", "kiddo", "speedup", "k = 8", "kiddo", "speedup"]);
    for name in USUAL {
        let scene = Scene::named(name, BODIES);
        let cells = [1, 8].map(|count| {
            let [ours, peer] = checked_times([
                units::nearest(&scene, count, false),
                peers::all_nearest(&scene, count),
            ]);
            [figure(ours), figure(peer), speedup(peer, ours)]
        });
        table.row([name.to_owned()].into_iter().chain(cells.into_iter().flatten()));
    }
    table
}

pub(crate) fn enemies() -> Table {
    let scene = Scene::named("dense", BODIES);
    let [width, _] = units::bounds(&scene).size();
    let (middle, mut table) =
        (units::bounds(&scene).centre(), Table::new(["teams", "nearest enemy", "over k = 1"]));
    let apart = |gap: f32| {
        move |_, [x, y]: [f32; 2]| {
            (x < middle[0], if x < middle[0] { [x, y] } else { [x + gap, y] })
        }
    };
    let names =
        ["mixed", "face to face", "a width apart", "ten widths apart", "one around the other"];
    let [plain, each @ ..] = checked_times([
        units::nearest(&scene, 1, false),
        units::enemies(&scene, |row, at| (row % 2 == 0, at)),
        units::enemies(&scene, apart(0.0)),
        units::enemies(&scene, apart(width)),
        units::enemies(&scene, apart(10.0 * width)),
        units::enemies(&scene, |_, [x, y]| {
            ((x - middle[0]).hypot(y - middle[1]) < 0.3 * width, [x, y])
        }),
    ]);
    names
        .into_iter()
        .zip(each)
        .for_each(|(name, time)| table.row([name.to_owned(), figure(time), ratio(time, plain)]));
    table
}

pub(crate) fn rare_layer() -> Table {
    let (scene, mut table) = (
        Scene::named("open", BODIES),
        Table::new(["query", "on a layer", "in their own index", "ratio"]),
    );
    for query in [Rare::Nearest, Rare::Radius, Rare::Ray] {
        let [layer, alone] =
            checked_times([false, true].map(|alone| units::rare(&scene, query, alone)));
        table.row([
            format!("{query:?}").to_lowercase(),
            figure(layer),
            figure(alone),
            ratio(layer, alone),
        ]);
    }
    table
}

pub(crate) fn casts() -> Table {
    let mut table = Table::new([
        "casts",
        "a batch",
        "single calls",
        "parry2d",
        "over single calls",
        "over parry2d",
    ]);
    for work in Casts::all(&Scene::named("dense", BODIES)) {
        let [batch, single, peer] =
            checked_times([work.ours(true, false), work.ours(false, false), peers::casts(&work)]);
        let cells = [
            figure(batch),
            figure(single),
            figure(peer),
            speedup(single, batch),
            speedup(peer, batch),
        ];
        table.row([work.name.to_owned()].into_iter().chain(cells));
    }
    table
}

pub(crate) fn cones() -> Table {
    let mut table = Table::new(["form", "scene", "all round", "a right angle", "ratio"]);
    for form in [Sight::Queries, Sight::Closure, Sight::Kernel] {
        for name in ["open", "dense"] {
            let scene = Scene::named(name, BODIES);
            let [circle, cone] = times(
                [None, Some(FRAC_PI_2)].map(|angle| units::sight(&scene, form, angle, false)),
            );
            table.row([
                format!("{form:?}").to_lowercase(),
                name.to_owned(),
                figure(circle),
                figure(cone),
                ratio(cone, circle),
            ]);
        }
    }
    table
}

pub(crate) fn wrapping() -> Table {
    let (scene, mut table) =
        (&Scene::named("dense", BODIES), Table::new(["job", "plain", "on a torus", "ratio"]));
    let [bullets, _, sights, _] = &Casts::all(scene);
    let pairs = |wraps| -> Runner<'_> {
        let mut index = units::index_for(scene, wraps);
        Box::new(move || jobs::pairs(&mut index, scene.items()).expect("the scene is valid"))
    };
    let sight = |form| [false, true].map(|wraps| units::sight(scene, form, None, wraps));
    for (name, runners) in [
        ("pairs", [false, true].map(pairs)),
        ("neighbours, by a kernel", sight(Sight::Kernel)),
        ("neighbours, by a closure", sight(Sight::Closure)),
        ("neighbours, by single queries", sight(Sight::Queries)),
        ("nearest", [false, true].map(|wraps| units::nearest(scene, 1, wraps))),
        ("bullets", [false, true].map(|wraps| bullets.ours(true, wraps))),
        ("lines of sight", [false, true].map(|wraps| sights.ours(true, wraps))),
    ] {
        let [plain, torus] = times(runners);
        table.row([name.to_owned(), figure(plain), figure(torus), ratio(torus, plain)]);
    }
    table
}

pub(crate) fn edits_outside() -> Table {
    let (scene, mut table) = (
        Scene::named("open", BODIES),
        Table::new(["edits and searches", "a frame", "over inside"]),
    );
    let each = times([0.0, 0.5, 1.0, 100.0].map(|away| units::frames(&scene, away)));
    for (name, time) in
        ["inside the bounds", "half outside", "beside them", "far away"].into_iter().zip(each)
    {
        table.row([name.to_owned(), figure(time / f64::from(FRAMES)), ratio(time, each[0])]);
    }
    table
}
