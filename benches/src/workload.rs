//! A scene, and the single queries to make of it.

use clawfin::{Dice, Random};
use clawfin_tests::scenes::Scene;
use std::path::PathBuf;

/// The number of single queries in one run.
pub const PROBES: usize = 10_000;

/// A query from just outside one body, as if that body were looking around or firing.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Where from.
    pub at: [f32; 2],
    /// The way that its ray goes, away from the body.
    pub direction: [f32; 2],
}

/// The input of every job.
#[derive(Clone, Debug)]
pub struct Workload {
    /// The bodies.
    pub scene: Scene,
    /// The single queries.
    pub probes: Vec<Probe>,
}

impl Workload {
    /// One of the generated scenes.
    pub fn named(name: &str, count: usize) -> Self {
        Self::of(Scene::named(name, count))
    }

    /// The CSV files that `CLAWFIN_SCENES` lists, as `PATH` lists folders. `CLAWFIN_SIGHT` is their
    /// sight, if not 200.
    pub fn from_environment() -> Vec<Self> {
        // Cargo runs benchmarks in their package's folder, but paths are meant from the shell's.
        let shell_folder = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
        let sight = std::env::var("CLAWFIN_SIGHT")
            .map_or(200.0, |text| text.parse().expect("CLAWFIN_SIGHT is a number"));
        let read = |path: PathBuf| {
            let file = clawfin_cli::scene::Scene::read(&shell_folder.join(&path))
                .unwrap_or_else(|error| panic!("{error:#}"));
            assert!(file.circles().len() > 0, "{} has no rows", path.display());
            Self::of(Scene {
                sight,
                ..Scene::of(&path.file_stem().unwrap_or_default().to_string_lossy(), file.circles())
            })
        };
        std::env::var_os("CLAWFIN_SCENES")
            .map_or(Vec::new(), |list| std::env::split_paths(&list).map(read).collect())
    }

    fn of(scene: Scene) -> Self {
        let mut random = Random::seeded(2);
        let probe = |nth: usize| {
            let (row, direction) =
                (random.below(scene.xs.len()), Dice::new(2, 0).direction(nth as u64));
            let gap = scene.radii[row] + 1.0;
            Probe {
                at: [scene.xs[row] + direction[0] * gap, scene.ys[row] + direction[1] * gap],
                direction,
            }
        };
        Self { probes: (0..PROBES).map(probe).collect(), scene }
    }
}
