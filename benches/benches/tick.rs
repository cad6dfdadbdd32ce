//! The classic tick at 100,000 fish. With the `peers` feature, beside the same rules on kiddo,
//! broccoli and rayon.

use clawfin_benches::tick::{self, TICKS};
use clawfin_tests::on_threads;
use clawfin_tests::scenes::Scene;
use criterion::{Criterion, SamplingMode, Throughput};
use std::time::Duration;

const FISH: usize = 100_000;

fn main() {
    for name in ["open", "dense", "schools"] {
        let scene = Scene::named(name, FISH);
        for threads in [1, 2] {
            on_threads(threads, || {
                let few_runs =
                    Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(1));
                bench(
                    &mut few_runs.measurement_time(Duration::from_secs(3)).configure_from_args(),
                    &scene,
                );
            });
        }
    }
}

fn bench(criterion: &mut Criterion, scene: &Scene) {
    let mut group = criterion.benchmark_group(format!(
        "{TICKS} ticks/{}/{} threads",
        scene.name,
        rayon::current_num_threads()
    ));
    group
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(FISH as u64 * u64::from(TICKS)));
    group.bench_function("clawfin", |bencher| bencher.iter(|| tick::run(scene)));
    #[cfg(feature = "peers")]
    {
        use clawfin_benches::peers::tick as peer;
        use std::cell::LazyCell;

        let ours = LazyCell::new(|| clawfin_tests::plain::fish_of(&tick::run(scene)));
        group.bench_function("kiddo + broccoli", |bencher| {
            let ours = &*ours;
            bencher.iter(|| assert!(peer::run(scene) == *ours, "the two sides disagree"));
        });
        let states = LazyCell::new(|| peer::states(scene));
        group.bench_function("their bare queries", |bencher| {
            let states = &*states;
            bencher.iter(|| states.iter().map(peer::bare_queries).sum::<usize>());
        });
    }
}
