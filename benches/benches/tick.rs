//! Ticks 1 to 20 of the classic rules at 100,000 fish, from a shuffled scene. With the `peers`
//! feature, beside the same rules on kiddo, broccoli and rayon.

use clawfin::fish::Ocean;
use clawfin_tests::on_threads;
use clawfin_tests::scenes::Scene;
use criterion::{Criterion, SamplingMode, Throughput};
use std::time::{Duration, Instant};

const FISH: usize = 100_000;
const TICKS: u32 = 20;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(1))
        .configure_from_args();
    for name in ["open", "dense", "schools"] {
        let scene = Scene::named(name, FISH);
        for threads in [1, 2] {
            let group = format!("20 ticks/{name}/{threads} threads");
            let _ours =
                bench(&mut criterion, &group, "clawfin", threads, || timed(|| run(&scene)).1);
            #[cfg(feature = "peers")]
            peers::compare(&mut criterion, &group, threads, &scene, _ours);
        }
    }
    criterion.final_summary();
}

/// Loading the scene is part of the job: it is where the shuffled fish are first sorted.
fn run(scene: &Scene) -> Ocean {
    let mut ocean = scene.ocean(scene.settings());
    (0..TICKS).for_each(|_| ocean.step());
    ocean
}

fn timed<T>(job: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (std::hint::black_box(job()), start.elapsed())
}

/// Benchmarks a job that times itself. Returns its median in ms a tick, unless it was filtered out.
fn bench(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    threads: usize,
    job: impl Fn() -> Duration + Sync,
) -> Option<f64> {
    let mut times = Vec::new();
    let mut group = criterion.benchmark_group(group);
    group
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(FISH as u64 * u64::from(TICKS)));
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|count| {
            let sample: Vec<Duration> = on_threads(threads, || (0..count).map(|_| job()).collect());
            times.extend(&sample);
            sample.iter().sum()
        });
    });
    times.sort_unstable();
    times.get(times.len() / 2).map(|&time: &Duration| time.as_secs_f64() * 1e3 / f64::from(TICKS))
}

#[cfg(feature = "peers")]
mod peers {
    use super::*;
    use clawfin_benches::peer_tick;
    use clawfin_tests::plain::{PlainOcean, fish_of};
    use std::sync::LazyLock;

    pub(super) fn compare(
        criterion: &mut Criterion,
        group: &str,
        threads: usize,
        scene: &Scene,
        ours: Option<f64>,
    ) {
        let expected = LazyLock::new(|| fish_of(&run(scene)));
        let peer = bench(criterion, group, "kiddo + broccoli", threads, || {
            let mut ocean = PlainOcean::new(scene, scene.settings());
            let ((), time) = timed(|| (0..TICKS).for_each(|_| peer_tick::step(&mut ocean)));
            assert!(ocean.fish == *expected, "the two sides disagree");
            time
        });
        let states = LazyLock::new(|| {
            let mut ocean = PlainOcean::new(scene, scene.settings());
            let before_each_tick =
                (0..TICKS).map(|_| (ocean.clone(), peer_tick::step(&mut ocean)).0);
            before_each_tick.collect::<Vec<_>>()
        });
        let bare = bench(criterion, group, "their bare queries", threads, || {
            states.iter().map(|ocean| timed(|| peer_tick::bare_queries(ocean)).1).sum()
        });
        if let (Some(ours), Some(peer), Some(bare)) = (ours, peer, bare) {
            println!(
                "{group}: {ours:.1} ms a tick against {peer:.1}, {:.1}× faster; the peer's tick is {:.2}× its queries\n",
                peer / ours,
                peer / bare
            );
        }
    }
}
