//! Trains the claw's DQN in rounds. Each plays many tries with the last round's weights, while the learner
//! replays those of earlier rounds. So neither waits for the other, and threads cannot change the result.
//!
//! A round has 250 tries: 150 on fresh piles, and 100 on piles that play has worn flat. Its `loss` is the mean squared
//! error, which is 0 before the first update. candle orders and fuses its sums differently on each kind of processor.

mod experience;
mod learner;

use crate::dqn::features::{INPUTS, OUTPUTS};
use crate::formats::DQN_TRAINING;
use crate::{ClawEnv, Environment, Error, Weights};
use clawfin::claw::{self, Machine, Phase, Snapshot};
use clawfin::file::{BadFile, Reader, require};
use clawfin::settings::check_fields;
use clawfin::{Dice, hash, settings};
use experience::Try;
use learner::Learner;
use rayon::prelude::*;
use std::collections::VecDeque;

const WIDTHS: [usize; 4] = [INPUTS, 96, 48, OUTPUTS];
const TRIES_A_ROUND: u64 = 250;
/// This many of a round's tries are on piles that go on from round to round. Play leaves a pile flatter and
/// tighter than a fresh one.
const WORN_PILES: usize = 100;
/// Each of those is replaced after this many rounds, one at a time.
const PILE_LIFE: u64 = 100;
const TRIES_AN_UPDATE: u64 = 4;
const BATCH: usize = 128;
/// The most tries in the replay memory.
const MEMORY: usize = 200_000;
/// The first, and the last.
const RATES: [f32; 2] = [2e-3, 1e-4];
const NOISES: [f32; 2] = [0.7, 0.15];
/// Keeps the piles of training apart from those of any small seed.
const PILES: u64 = u64::from_le_bytes(*b"training");

settings! {
    /// What a [`Training`] is created from.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    #[non_exhaustive]
    pub struct TrainingSettings {
        /// Decides the first weights, the piles and the exploring: 1.
        pub seed: u64 where 0..=u64::MAX,
        /// The tries to learn from: 60,000.
        pub tries: u64 where 1..=100_000_000,
    }
}

impl Default for TrainingSettings {
    fn default() -> Self {
        Self { seed: 1, tries: 60_000 }
    }
}

/// How one round of a [`Training`] went.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The tries so far.
    pub tries: u64,
    /// The share of this round's that won. They explore, so the weights alone win more.
    pub won: f32,
    /// The mean squared error of its updates. It is 0 for the first round, which has none.
    pub loss: f32,
}

/// The training of a [`Dqn`](crate::Dqn), on the threads of the current rayon pool.
///
/// On one kind of processor, the same settings give the same weights, on any number of threads and through any
/// number of checkpoints. Between kinds they differ, as candle fuses and orders its sums to suit each.
pub struct Training {
    settings: TrainingSettings,
    learner: Learner,
    memory: VecDeque<Try>,
    piles: Vec<Snapshot>,
    rounds: Vec<Round>,
}

impl Training {
    /// One that has yet to play.
    pub fn new(settings: TrainingSettings) -> Result<Self, Error> {
        check_fields(&settings)?;
        let learner = Learner::new(&WIDTHS, 1.0, &mut Dice::new(settings.seed, u64::MAX).random(0))
            .map_err(failed)?;
        Ok(Self {
            settings,
            learner,
            memory: VecDeque::new(),
            piles: Vec::new(),
            rounds: Vec::new(),
        })
    }

    /// Plays and learns for one round, of a few seconds. It returns `None` once all the tries are played.
    pub fn advance(&mut self) -> Result<Option<Round>, Error> {
        let (TrainingSettings { seed, tries }, first) =
            (self.settings, self.rounds.last().map_or(0, |round| round.tries));
        let end = tries.min(first + TRIES_A_ROUND);
        if first >= end {
            return Ok(None);
        }
        let now =
            |[start, finish]: [f32; 2]| start + (finish - start) * (first as f32 / tries as f32);
        let (weights, dice) = (self.weights()?, Dice::new(seed, first));
        let play = |nth: u64| {
            let (round, place) = (first / TRIES_A_ROUND, nth - first);
            let worn = self
                .piles
                .get(place as usize)
                .filter(|_| !(round + place).is_multiple_of(PILE_LIFE));
            let fresh = || ClawEnv::new(hash::of_words([PILES, seed, nth]));
            let mut env = worn.map_or_else(fresh, |pile| ClawEnv::on(pile.clone().into()));
            let played = Try::play(&mut env, &weights, now(NOISES), &mut dice.random(nth));
            (played, ((place as usize) < WORN_PILES).then(|| env.machine().snapshot()))
        };
        let updates =
            if self.memory.is_empty() { 0 } else { (end - first).div_ceil(TRIES_AN_UPDATE) };
        let (learner, memory, mut random) =
            (&mut self.learner, &self.memory, dice.random(u64::MAX));
        let update = |_| {
            let draw = |_| memory[random.below(memory.len())].transition(&mut random);
            learner.update(&(0..BATCH).map(draw).collect::<Vec<_>>(), now(RATES).into())
        };
        let (loss, (played, piles)) = rayon::join(
            || (0..updates).map(update).sum::<Result<f32, _>>(),
            || (first..end).into_par_iter().map(play).collect::<(Vec<_>, Vec<_>)>(),
        );
        let won = played.iter().filter(|played| played.is_won).count() as f32 / played.len() as f32;
        let round =
            Round { tries: end, won, loss: loss.map_err(failed)?.abs() / updates.max(1) as f32 };
        self.piles = piles.into_iter().flatten().collect();
        self.memory.extend(played);
        self.memory.drain(..self.memory.len().saturating_sub(MEMORY));
        self.rounds.push(round);
        Ok(Some(round))
    }

    /// The weights as they are now.
    pub fn weights(&self) -> Result<Weights, Error> {
        self.learner.weights().map_err(failed)
    }

    /// The settings in force.
    pub fn settings(&self) -> &TrainingSettings {
        &self.settings
    }

    /// The rounds so far.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// A checkpoint, of about 700 bytes a try.
    pub fn to_bytes(&self) -> Vec<u8> {
        DQN_TRAINING.write(|file| {
            file.settings(&self.settings).list(&self.rounds, |file, round| {
                file.put(round.tries).put([round.won, round.loss])
            });
            self.learner.write(file);
            file.list(&self.memory, Try::write)
                .list(&self.piles, |file, pile| file.bytes(&pile.to_bytes()));
        })
    }

    /// Reads a checkpoint, to go on from.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(DQN_TRAINING.read(bytes, |file| {
            let mut own =
                Self::new(file.settings(TrainingSettings::default())?).map_err(BadFile::damaged)?;
            own.rounds = file.list(|file| {
                Ok(Round { tries: file.get()?, won: file.get()?, loss: file.get()? })
            })?;
            let is_sound = |round: &Round| {
                round.tries <= own.settings.tries
                    && [round.won, round.loss].iter().all(|figure| (0.0..1e30).contains(figure))
            };
            require(own.rounds.iter().all(is_sound), "a round is impossible")?;
            own.learner.read(file)?;
            own.memory = file.list(Try::read)?.into();
            own.piles = file.list(read_pile)?;
            Ok(own)
        })?)
    }
}

fn read_pile(file: &mut Reader<'_>) -> Result<Snapshot, BadFile> {
    let pile = Snapshot::from_bytes(file.bytes()?).map_err(BadFile::damaged)?;
    let mut usual = claw::Settings::default();
    usual.seed = pile.settings().seed;
    let is_ready =
        *pile.settings() == usual && Machine::from(pile.clone()).claws()[0].phase() == Phase::Aim;
    require(is_ready, "a pile is not ready for a try").map(|()| pile)
}

impl std::fmt::Debug for Training {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Training").field("settings", &self.settings).finish_non_exhaustive()
    }
}

fn failed(error: candle_core::Error) -> Error {
    Error::Training(error.to_string())
}
