//! What the tests and the benchmarks share.

pub mod crowds;
pub mod ecology;
#[allow(missing_docs)]
#[path = "../../crates/clawfin/examples/horde/game.rs"]
pub mod horde;
pub mod levels;
pub mod piles;
pub mod plain;
pub mod plain_default;
#[allow(missing_docs)]
#[path = "../../crates/clawfin/examples/reef/game.rs"]
pub mod reef;
pub mod scenes;
pub mod served;
pub mod swimmers;
pub mod tries;
pub mod yard;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};

/// Runs `job` in a pool of exactly this many threads.
pub fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .expect("threads can be started")
        .install(job)
}

/// Settings for property tests: the same cases on every run, and no files written.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Panics unless `found` is within `tolerance` of `expected`.
#[track_caller]
pub fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// The manual's examples, as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../../docs/determinism.md")]
    struct Determinism;
    #[doc = include_str!("../../docs/embedding.md")]
    struct Embedding;
    #[doc = include_str!("../../docs/tables.md")]
    struct Tables;
    #[doc = include_str!("../../docs/kernels.md")]
    struct Kernels;
    #[doc = include_str!("../../docs/behaviours.md")]
    struct Behaviours;
    #[doc = include_str!("../../docs/ocean.md")]
    struct Ocean;
    #[doc = include_str!("../../docs/spatial.md")]
    struct Spatial;
    #[doc = include_str!("../../docs/physics.md")]
    struct Physics;
    #[doc = include_str!("../../docs/crowds.md")]
    struct Crowds;
    #[doc = include_str!("../../docs/claw.md")]
    struct Claw;
    #[doc = include_str!("../../docs/saving.md")]
    struct Saving;
    #[doc = include_str!("../../docs/learning.md")]
    struct Learning;
}
