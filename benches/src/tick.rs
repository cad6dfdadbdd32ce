//! Ticks 1 to 20 of the classic rules, from a shuffled scene.

use clawfin::fish::Ocean;
use clawfin_tests::scenes::Scene;

/// The ticks in one run.
pub const TICKS: u32 = 20;

/// Loading the scene is part of the job: it is where the shuffled fish are first sorted.
pub fn run(scene: &Scene) -> Ocean {
    let mut ocean = scene.ocean(scene.settings());
    (0..TICKS).for_each(|_| ocean.step());
    ocean
}
