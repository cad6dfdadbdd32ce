//! A game where little moves: each round moves 100 items and makes 100 queries.

use crate::Workload;
use clawfin::spatial::{Backend, Index, Shape};
use clawfin_internal::random::Stream;

/// An index part way through such a game.
#[derive(Debug)]
pub struct Edits<'a> {
    work: &'a Workload,
    index: Index,
    random: Stream,
    moves: usize,
}

impl<'a> Edits<'a> {
    /// The game before its first round.
    pub fn new(backend: Backend, work: &'a Workload) -> Self {
        let mut edits = Self { work, index: Index::new(backend), random: Stream::new(3), moves: 0 };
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
            // The scene is shuffled, so taking its rows in turn picks different items all over it.
            let row = self.moves % scene.xs.len();
            // To beside any other item: a long move is the hard kind.
            let beside = self.random.below(scene.xs.len());
            let to = [scene.xs[beside], scene.ys[beside]]
                .map(|at| at + self.random.between(-50.0, 50.0));
            self.index
                .update(row as u64, Shape::circle(to, scene.radii[row]))
                .expect("the move is valid");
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
