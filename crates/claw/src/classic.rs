//! The classic game: a greedy choice, and a claw of two straight arms with no physics.
//!
//! ```
//! use clawfin_claw::classic::Game;
//!
//! let play = Game::default().play().unwrap();
//! assert_eq!((play.target.doll, play.claws[2].pivot, play.grabbed), (1, [30.0, 75.0], true));
//! ```

use crate::dolls::{MAX_PLACE, MAX_SIZE};
use crate::{Dolls, Error, Score, Scoring};
use clawfin_core::{Random, check, hash, math};
use clawfin_physics::Circles;
use clawfin_spatial::{Best, Index, Shape};
use clawfin_store::settings;
use clawfin_store::settings::check_fields;
use glam::Vec2;
use std::f32::consts::FRAC_PI_3;

/// The most dolls in a classic game.
pub const MAX_DOLLS: usize = 10_000_000;

settings! {
    /// Two straight arms from a pivot.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Claw {
        /// Where the arms meet: (50, 20).
        pub pivot: [f32; 2] where -MAX_PLACE..=MAX_PLACE,
        /// Of each arm: 25.
        pub length: f32 where 0.0..=MAX_SIZE,
        /// Of the line between the arms, from straight down toward +x: 0.
        pub angle: f32 where -7.0..=7.0,
        /// The angle between the arms: π/3.
        pub opening: f32 where 0.0..=7.0,
    }
}

impl Default for Claw {
    fn default() -> Self {
        Self { pivot: [50.0, 20.0], length: 25.0, angle: 0.0, opening: FRAC_PI_3 }
    }
}

impl Claw {
    /// The left arm and the right.
    pub fn arms(&self) -> [Shape; 2] {
        [-0.5, 0.5].map(|side| {
            let [cos, sin] = math::unit_vector(self.angle + side * self.opening);
            Shape::segment(self.pivot, Vec2::from(self.pivot) + Vec2::new(sin, cos) * self.length)
        })
    }

    /// The keys of the circles in `index` that meet both arms and have their centre below the pivot,
    /// sorted. It is empty if the index holds other shapes, or a number of the claw is not finite.
    pub fn grabs(&self, index: &Index) -> Vec<u64> {
        let Some(circles) = Circles::of(index) else { return Vec::new() };
        let [mut left, right] = self.arms().map(|arm| {
            let mut met = Vec::new();
            let _ =
                index.candidates(arm, |run| circles.contacts(run, &arm, |slot, _| met.push(slot)));
            met.sort_unstable();
            met
        });
        left.retain(|&slot| right.binary_search(&slot).is_ok() && index.ys()[slot] > self.pivot[1]);
        let mut keys: Vec<u64> = left.into_iter().map(|slot| index.keys()[slot]).collect();
        keys.sort_unstable();
        keys
    }
}

settings! {
    /// How a classic game is played.
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[non_exhaustive]
    pub struct Rules {
        /// The claw at the start of every play.
        pub claw: Claw,
        /// The pivot first moves to this many arm lengths above the target: 0.8.
        pub hover: f32 where 0.0..=10.0,
        /// It then goes down to this far above it: 5.
        pub reach: f32 where 0.0..=MAX_SIZE,
        /// The claw then closes by this angle, but not past 0: π/3.
        pub closing: f32 where 0.0..=7.0,
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self { claw: Claw::default(), hover: 0.8, reach: 5.0, closing: FRAC_PI_3 }
    }
}

/// One play.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// The doll that was chosen, and why.
    pub target: Score,
    /// The claw at the start, above the target, lowered, and closed.
    pub claws: [Claw; 4],
    /// Whether the closed claw grabbed the target, which is then gone.
    pub grabbed: bool,
}

/// A classic game. The default has the five dolls of the original.
#[derive(Debug)]
pub struct Game {
    rules: Rules,
    scoring: Scoring,
    dolls: Dolls,
    index: Index,
    plays: u64,
}

impl Default for Game {
    fn default() -> Self {
        let dolls = [
            ([30.0, 80.0], 5.0, 1.0),
            ([50.0, 85.0], 6.0, 1.5),
            ([70.0, 82.0], 4.0, 0.8),
            ([45.0, 90.0], 5.0, 1.2),
            ([60.0, 88.0], 4.5, 0.9),
        ];
        Self::with_dolls(Rules::default(), dolls).expect("the classic scene is valid")
    }
}

impl Game {
    /// A game of `count` random dolls, in a square below the claw with 200 square units for each.
    pub fn new(rules: Rules, count: usize, seed: u64) -> Result<Self, Error> {
        let side = (check("count", count, 0..=MAX_DOLLS)? as f32 * 200.0).sqrt();
        let mut random = Random::seeded(seed);
        let [x, y] = rules.claw.pivot;
        let doll = |_| {
            let position = [x + side * random.between(-0.5, 0.5), y + 50.0 + side * random.unit()];
            (position, random.between(4.0, 6.0), random.between(0.5, 3.0))
        };
        Self::with_dolls(rules, (0..count).map(doll))
    }

    /// A game of these dolls, each a position, a radius and a weight, with ids 1, 2, … in order.
    pub fn with_dolls<P: Into<[f32; 2]>>(
        rules: Rules,
        dolls: impl IntoIterator<Item = (P, f32, f32)>,
    ) -> Result<Self, Error> {
        check_fields(&rules)?;
        Ok(Self {
            rules,
            scoring: Scoring::default(),
            dolls: Dolls::of(dolls, MAX_DOLLS)?,
            index: Index::default(),
            plays: 0,
        })
    }

    /// Chooses its targets by other weights than the default ones.
    pub fn with_scoring(self, scoring: Scoring) -> Result<Self, Error> {
        check_fields(&scoring)?;
        Ok(Self { scoring, ..self })
    }

    /// Switches to another backend, at any time. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.index = index;
        self.index.clear_wrap();
    }

    /// The dolls that are left.
    pub fn dolls(&self) -> &Dolls {
        &self.dolls
    }

    /// Every doll's score, by id.
    pub fn scores(&mut self) -> Vec<Score> {
        let crowding = self.scoring.crowding(&self.dolls, &mut self.index);
        self.scoring.scores(&self.dolls, &crowding, self.rules.claw.pivot).collect()
    }

    /// The doll with the best score, and among equals the lowest id.
    pub fn choose(&mut self) -> Option<Score> {
        let crowding = self.scoring.crowding(&self.dolls, &mut self.index);
        let mut best = Best::default();
        for score in self.scoring.scores(&self.dolls, &crowding, self.rules.claw.pivot) {
            best.offer(score.score, score.doll, score);
        }
        best.into_value()
    }

    /// Chooses a doll and goes for it. `None` if none is left.
    pub fn play(&mut self) -> Option<Play> {
        let target = self.choose()?;
        let [x, y] = self.dolls.get(target.doll)?.position;
        let Rules { claw, hover, reach, closing, .. } = self.rules;
        let above = Claw { pivot: [x, y - hover * claw.length], ..claw };
        let lowered = Claw { pivot: [x, y - reach], ..claw };
        let closed = Claw { opening: math::max(claw.opening - closing, 0.0), ..lowered };
        let grabbed = closed
            .grabs(&self.index)
            .iter()
            .any(|&row| self.dolls.ids()[row as usize] == target.doll);
        if grabbed {
            self.dolls.remove([target.doll]);
        }
        self.plays += 1;
        Some(Play { target, claws: [claw, above, lowered, closed], grabbed })
    }

    /// A hash of the number of plays, and of each doll that is left.
    pub fn hash(&self) -> u64 {
        hash::of_words([self.plays, self.dolls.hash()])
    }
}
