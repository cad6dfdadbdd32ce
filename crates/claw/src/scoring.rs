//! How greedy ranks dolls, under either rules.

use crate::Dolls;
use clawfin_ai::{Crowding, Greedy};
use clawfin_spatial::{Index, Items};
use clawfin_store::settings;
use glam::Vec2;

settings! {
    /// What each of a doll's drawbacks takes off its score.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Scoring {
        /// For each unit of distance: 0.5.
        pub distance: f32 where -1e6..=1e6,
        /// For each unit of weight: 2.
        pub weight: f32 where -1e6..=1e6,
        /// For each unit of crowding: 10.
        pub crowding: f32 where -1e6..=1e6,
        /// Other dolls crowd one from within this many of its radii: 4.
        pub crowding_ratio: f32 where 0.0..=1e3,
    }
}

/// How one doll scored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The doll's id.
    pub doll: u64,
    /// From the claw's starting point to its centre.
    pub distance: f32,
    /// Its weight.
    pub weight: f32,
    /// How hemmed in it is.
    pub crowding: f32,
    /// The three together, weighted. Higher is better.
    pub score: f32,
}

impl Default for Scoring {
    fn default() -> Self {
        Self { distance: 0.5, weight: 2.0, crowding: 10.0, crowding_ratio: 4.0 }
    }
}

const CHECKED: &str = "the scoring and the dolls were checked";

impl Scoring {
    /// Fills `index` with the dolls, keyed by row, and returns the crowding of each.
    pub(crate) fn crowding(&self, dolls: &Dolls, index: &mut Index) -> Vec<f32> {
        let mut crowding = vec![0.0; dolls.len()];
        index.rebuild(Items::circles(dolls.xs(), dolls.ys(), dolls.radii())).expect(CHECKED);
        Crowding::new(self.crowding_ratio, 1.0)
            .and_then(|rule| rule.of_all(index, &mut crowding))
            .expect(CHECKED);
        crowding
    }

    /// Every doll's score, by id.
    pub(crate) fn scores(
        &self,
        dolls: &Dolls,
        crowding: &[f32],
        from: [f32; 2],
    ) -> impl Iterator<Item = Score> {
        let greedy = Greedy::new([-self.distance, -self.weight, -self.crowding]).expect(CHECKED);
        dolls.iter().zip(crowding).map(move |(doll, &crowding)| {
            let distance = Vec2::from(doll.position).distance(from.into());
            let weight = doll.weight;
            let score = greedy.score(doll.id, [distance, weight, crowding]).score;
            Score { doll: doll.id, distance, weight, crowding, score }
        })
    }
}
