//! The tables about the index.

use crate::table::{Table, figure, speedup};
use crate::{BODIES, medians, milliseconds, plot};
use clawfin::spatial::Backend;
use clawfin_benches::edits::Edits;
use clawfin_benches::{Job, OURS, PROBES, Workload, contenders};
use clawfin_tests::on_threads;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;

/// The time of each contender that has the job.
struct Times(Vec<(&'static str, f64)>);

impl Times {
    /// Checks on every run that all find the same hits.
    fn of(job: Job, work: &Workload, threads: usize) -> Self {
        on_threads(threads, || {
            let prepared = contenders()
                .into_iter()
                .filter_map(|who| Some((who.name, (who.prepare)(job, work)?)));
            let (names, mut runners): (Vec<_>, Vec<_>) = prepared.unzip();
            let (expected, scene) = (runners[0](), &work.scene.name);
            let checked = runners.iter_mut().zip(&names).map(|(run, name)| {
                move || {
                    let found = run();
                    assert!(job.agree(found, expected), "{name}, {job:?}, {scene}: {found:?}");
                }
            });
            let times = medians(7, &mut checked.collect::<Vec<_>>());
            Self(names.into_iter().zip(times).collect())
        })
    }

    fn get(&self, name: &str) -> f64 {
        self.0.iter().find(|entry| entry.0 == name).map_or(f64::NAN, |entry| entry.1)
    }

    fn fastest_peer(&self) -> (&'static str, f64) {
        let peers = self.0.iter().filter(|entry| OURS.iter().all(|ours| ours.name != entry.0));
        *peers.min_by(|a, b| a.1.total_cmp(&b.1)).expect("some peer has every job")
    }
}

pub(crate) fn passes(
    job: Job,
    works: &[Workload],
    plots: Option<&Path>,
) -> Result<Table, Box<dyn Error>> {
    let cases = works.iter().flat_map(|work| [(work, 1), (work, 2)]);
    let rows: Vec<_> = cases
        .map(|(work, threads)| (&work.scene.name, threads, Times::of(job, work, threads)))
        .collect();
    let names = rows[0].2.0.iter().map(|entry| entry.0);
    let mut table = Table::new(
        ["scene", "threads"]
            .into_iter()
            .chain(names.clone())
            .chain(["grid over best peer", "rtree over rstar"]),
    );
    for (scene, threads, times) in &rows {
        let ratios = [
            speedup(times.fastest_peer().1, times.get("grid")),
            speedup(times.get("rstar"), times.get("rtree")),
        ];
        table.row(
            [scene.to_string(), threads.to_string()]
                .into_iter()
                .chain(names.clone().map(|name| figure(times.get(name))))
                .chain(ratios),
        );
    }
    if let Some(folder) = plots {
        let name = format!("{job:?}").to_lowercase();
        let one_thread = rows.iter().filter(|row| row.1 == 1);
        let bars = one_thread.map(|(scene, _, times)| {
            (scene.as_str(), [times.get("grid"), times.get("rtree"), times.fastest_peer().1])
        });
        plot::bars(
            &folder.join(format!("{name}.svg")),
            &format!("{job:?} on one thread, build included"),
            &bars.collect::<Vec<_>>(),
        )?;
    }
    Ok(table)
}

pub(crate) fn queries(works: &[Workload]) -> Table {
    let mut table = Table::new([
        "query",
        "scene",
        "grid",
        "rtree",
        "fastest peer",
        "grid over peer",
        "on 2 threads",
    ]);
    let nanoseconds = |ms: f64| format!("{:.0}", ms * 1e6 / PROBES as f64);
    for (name, job) in [("radius", Job::Radius), ("10 nearest", Job::Nearest), ("ray", Job::Ray)] {
        for work in works {
            let [one, two] = [1, 2].map(|threads| Times::of(job, work, threads));
            let (peer, time) = one.fastest_peer();
            table.row([
                name.to_owned(),
                work.scene.name.clone(),
                nanoseconds(one.get("grid")),
                nanoseconds(one.get("rtree")),
                format!("{peer} {}", nanoseconds(time)),
                speedup(time, one.get("grid")),
                speedup(two.fastest_peer().1, two.get("grid")),
            ]);
        }
    }
    table
}

pub(crate) fn edits() -> Table {
    const ROUNDS: usize = 10_000;
    const TURNS: usize = 100;
    let mut table = Table::new(["scene", "backend", "a round", "a rebuild", "share"]);
    for scene in ["open", "dense", "giants"] {
        let work = Workload::named(scene, BODIES);
        for backend in [Backend::Grid, Backend::RTree] {
            let [mut edited, mut rebuilt] = [(); 2].map(|()| Edits::new(backend, &work));
            let (mut round, mut rebuild) = (0.0, 0.0);
            // Means, as the rare round that tidies the index has to count.
            on_threads(1, || {
                for _ in 0..TURNS {
                    let rounds = || (0..ROUNDS / TURNS).for_each(|_| _ = black_box(edited.round()));
                    round += milliseconds(rounds) / ROUNDS as f64;
                    rebuilt.rebuild();
                    rebuild += milliseconds(|| rebuilt.rebuild()) / TURNS as f64;
                }
            });
            let share = format!("**{:.1}%**", round / rebuild * 100.0);
            table.row([scene.into(), backend.to_string(), figure(round), figure(rebuild), share]);
        }
    }
    table
}

pub(crate) fn scaling(plots: Option<&Path>) -> Result<Table, Box<dyn Error>> {
    const SERIES: [&str; 4] = ["grid", "rtree", "broccoli", "rstar"];
    let mut table = Table::new(["bodies"].into_iter().chain(SERIES));
    let mut rows = Vec::new();
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        let times = Times::of(Job::Pairs, &Workload::named("open", count), 1);
        let per_body = SERIES.map(|name| times.get(name) * 1e6 / count as f64);
        table.row([count.to_string()].into_iter().chain(per_body.map(figure)));
        rows.push((count as f64, per_body));
    }
    if let Some(folder) = plots {
        plot::lines(&folder.join("scaling.svg"), SERIES, &rows)?;
    }
    Ok(table)
}
