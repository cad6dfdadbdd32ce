//! A game where little moves: each round moves 100 items and makes 100 queries.

use crate::Workload;
use clawfin::Random;
use clawfin::spatial::{Backend, Index, Shape};

/// An index part way through such a game.
#[derive(Debug)]
pub struct Edits<'a> {
    work: &'a Workload,
    index: Index,
    /// Each move's row and new shape, made beforehand so that a round times only the index.
    plan: Vec<(u64, Shape)>,
    moves: usize,
}

impl<'a> Edits<'a> {
    /// The game before its first round.
    pub fn new(backend: Backend, work: &'a Workload) -> Self {
        let (scene, mut random) = (&work.scene, Random::seeded(3));
        // The scene is shuffled, so its rows in turn are different items all over it. Each goes to
        // beside any other item: a long move is the hard kind.
        let go = |(row, &radius): (usize, &f32)| {
            let beside = random.below(scene.xs.len());
            let to =
                [scene.xs[beside], scene.ys[beside]].map(|at| at + random.between(-50.0, 50.0));
            (row as u64, Shape::circle(to, radius))
        };
        let plan =
            scene.radii.iter().enumerate().cycle().take(3 * scene.radii.len()).map(go).collect();
        let mut edits = Self { work, index: Index::new(backend), plan, moves: 0 };
        edits.rebuild();
        edits
    }

    /// What a round saves: building from the unsorted scene.
    pub fn rebuild(&mut self) {
        self.index.rebuild(self.work.scene.items()).expect("the scene is valid");
    }

    /// One round. Returns a checksum of the hits.
    pub fn round(&mut self) -> u64 {
        let (scene, mut checksum) = (&self.work.scene, 0);
        for _ in 0..100 {
            let (row, shape) = self.plan[self.moves % self.plan.len()];
            self.index.update(row, shape).expect("the move is valid");
            self.moves += 1;
        }
        for probe in self.work.probes.iter().skip(self.moves % self.work.probes.len()).take(100) {
            let search = self
                .index
                .centred_in(Shape::circle(probe.at, scene.sight))
                .expect("the probe is valid");
            search.for_each(|item| checksum += item.key());
        }
        checksum
    }
}
