//! The backends, and with the `peers` feature other crates, at each job on each scene.
//!
//! `RAYON_NUM_THREADS` sets the threads for all. `CLAWFIN_SCENES` lists CSV files to use instead of
//! the built-in scenes.

use clawfin::spatial::Backend;
use clawfin_benches::edits::Edits;
use clawfin_benches::{BRUTE, Contender, Job, OURS, Workload, contenders};
use clawfin_tests::scenes::USUAL;
use criterion::{Criterion, SamplingMode};
use std::cell::LazyCell;
use std::time::Duration;

const BODIES: usize = 100_000;
const BRUTE_UP_TO: usize = 10_000;

fn main() {
    // Inside the pool, as a game's loop would be.
    clawfin_tests::on_threads(rayon::current_num_threads(), || {
        let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
        let mut criterion =
            quick.measurement_time(Duration::from_millis(700)).configure_from_args();
        let files = Workload::from_environment();
        for work in &files {
            compare(&mut criterion, &work.scene.name, work, &Job::ALL);
        }
        if files.is_empty() {
            built_in(&mut criterion);
        }
        criterion.final_summary();
    });
}

fn built_in(criterion: &mut Criterion) {
    for name in USUAL {
        compare(criterion, name, &Workload::named(name, BODIES), &Job::ALL);
    }
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        compare(
            criterion,
            &format!("scaling {count}"),
            &Workload::named("open", count),
            &[Job::Pairs, Job::Neighbours],
        );
    }
    let work = Workload::named("open", BODIES);
    for backend in [Backend::Grid, Backend::RTree] {
        let mut edits = Edits::new(backend, &work);
        criterion.bench_function(&format!("edits/{backend}/round"), |bencher| {
            bencher.iter(|| edits.round())
        });
        criterion.bench_function(&format!("edits/{backend}/rebuild"), |bencher| {
            bencher.iter(|| edits.rebuild())
        });
    }
}

fn compare(criterion: &mut Criterion, title: &str, work: &Workload, jobs: &[Job]) {
    let brute = (work.scene.xs.len() <= BRUTE_UP_TO).then_some(BRUTE);
    for &job in jobs {
        let mut group = criterion.benchmark_group(format!("{title}/{job:?}").to_lowercase());
        group.sampling_mode(SamplingMode::Flat);
        let expected = LazyCell::new(|| (OURS[0].prepare)(job, work).map(|mut run| run()));
        for Contender { name, prepare } in contenders().into_iter().chain(brute) {
            let Some(mut run) = prepare(job, work) else { continue };
            group.bench_function(name, |bencher| {
                let agrees = |found| expected.is_some_and(|expected| job.agree(found, expected));
                LazyCell::force(&expected);
                bencher.iter(|| assert!(agrees(run()), "{name} disagrees with the grid"));
            });
        }
    }
}
