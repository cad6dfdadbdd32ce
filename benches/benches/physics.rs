//! Levels of rigid bodies, with the `peers` feature beside Box2D v3 and rapier2d; the push-apart pass;
//! and choices among ever more dolls and fish. All on one thread.

use clawfin_benches::choice::{self, COUNTS, PLAIN_UP_TO};
use clawfin_benches::physics;
use clawfin_tests::scenes::Scene;
use criterion::{Criterion, SamplingMode};
use std::time::Duration;

fn main() {
    clawfin_tests::on_threads(1, || {
        let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(200));
        let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
        // The others change too much as they go for a step to stand for them. The report times their whole runs.
        for trial in physics::trials().into_iter().filter(|trial| !trial.level.sleep) {
            for (name, mut engine) in physics::engines(&trial.level) {
                let mut unsettled = 0..trial.settling;
                criterion.bench_function(&format!("{}/{name}", trial.name), |bencher| {
                    unsettled.by_ref().for_each(|_| engine.step());
                    bencher.iter(|| engine.step());
                });
            }
        }
        let packed = Scene::named("packed", 100_000);
        let mut push_apart = physics::push_apart(&packed);
        criterion.bench_function("push apart", |bencher| bencher.iter(&mut push_apart));

        for (title, prepare) in [("target", choice::target as fn(_) -> _), ("risk", choice::risk)] {
            let mut group = criterion.benchmark_group(title);
            group.sampling_mode(SamplingMode::Flat);
            for count in COUNTS {
                let forms = ["indexed", "every pair"].into_iter().zip(prepare(count));
                for (form, mut run) in forms.take(if count <= PLAIN_UP_TO { 2 } else { 1 }) {
                    group.bench_function(format!("{count}/{form}"), |bencher| {
                        bencher.iter(&mut run)
                    });
                }
            }
        }
        criterion.final_summary();
    });
}
