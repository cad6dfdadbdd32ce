//! Plays the claw with a trained network.
//!
//! It chooses among 61 places, 4 moments in the swing, 5 openings and 4 depths, and skips the last three places where
//! it failed.

pub(crate) mod features;
pub(crate) mod weights;

pub use weights::Weights;

use crate::Error;
use crate::attempt::{Attempt, LAST, Pose, Progress, Sight, Stage, bin_of, place_of, pose_of};
use crate::formats::DQN_PLAYER;
use clawfin::claw::{MAX_CLAWS, Machine};
use clawfin::file::{BadFile, Reader, Stored, Writer, require};
use clawfin::spatial::Ray;

/// It passes over this many of the places where it has just failed, and those this many notches from them.
const MEMORY: usize = 3;
const SHUNNED: u8 = 2;

/// A learned player for a machine's claws, each in its own bin. Call [`drive`](Self::drive) before each step.
///
/// It needs no framework, and gives the same bits everywhere. It learned on the default machine, and plays one
/// with other rules less well.
#[derive(Clone, Debug, Default)]
pub struct Dqn {
    weights: Weights,
    /// One bit for each claw that it leaves to others.
    spared: u64,
    hands: Vec<Hand>,
}

/// What it knows about one claw.
#[derive(Clone, Debug, Default)]
struct Hand {
    attempt: Attempt,
    target: Option<u64>,
    /// The places of its last tries, since one took its target.
    failures: Vec<u8>,
}

impl Dqn {
    /// A player with these weights. The default one has those that ship with this release.
    pub fn new(weights: Weights) -> Self {
        Self { weights, spared: 0, hands: Vec::new() }
    }

    /// Leaves a claw to a person, or to another player.
    #[must_use]
    pub fn without_claw(self, claw: usize) -> Self {
        Self { spared: self.spared | u64::from(claw < MAX_CLAWS) << (claw % MAX_CLAWS), ..self }
    }

    /// The doll on top where a claw is going, until the [`drive`](Self::drive) after its try ends.
    pub fn target(&self, claw: usize) -> Option<u64> {
        self.hands.get(claw)?.target
    }

    /// Gives the machine this tick's inputs.
    pub fn drive(&mut self, machine: &mut Machine) {
        self.hands.resize(machine.claws().len(), Hand::default());
        let played =
            self.hands.iter_mut().enumerate().filter(|(claw, _)| self.spared >> claw & 1 == 0);
        for (claw, hand) in played {
            loop {
                match hand.attempt.drive(machine, claw) {
                    Progress::Runs => break,
                    Progress::Asks(_)
                        if machine.dolls().is_empty() && hand.attempt.dials().is_empty() =>
                    {
                        break;
                    }
                    Progress::Asks(stage) => hand.decide(&self.weights, machine, claw, stage),
                    Progress::Ended => hand.learn(machine),
                }
            }
        }
    }

    /// Its weights and its plans, to [keep with a snapshot](clawfin::claw::Snapshot::with_attachment).
    pub fn to_bytes(&self) -> Vec<u8> {
        DQN_PLAYER.write(|file| {
            file.bytes(&self.weights.to_bytes())
                .put(self.spared)
                .list(self.hands.clone(), Writer::put);
        })
    }

    /// Reads [`to_bytes`](Self::to_bytes), of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(DQN_PLAYER.read(bytes, |file| {
            Ok(Self {
                weights: Weights::read(file.bytes()?)?,
                spared: file.get()?,
                hands: file.list(Reader::get)?,
            })
        })?)
    }
}

impl Hand {
    fn decide(&mut self, weights: &Weights, machine: &Machine, claw: usize, stage: Stage) {
        let (sight, settings) = (Sight::of(machine, claw), machine.settings());
        if stage != Stage::Place {
            let pose = pose_of(machine, claw, self.attempt.dials());
            return self
                .attempt
                .decide(features::options(stage).0[best(&worths(weights, &sight, pose, stage))]);
        }
        let mut places = worths_of_places(weights, &sight, machine, claw);
        for (place, worth) in (0..=LAST).zip(&mut places) {
            // On a pile that has not moved, the same try would only fail again.
            *worth -=
                self.failures.iter().filter(|failure| failure.abs_diff(place) <= SHUNNED).count()
                    as f32;
        }
        let place = best(&places) as u8;
        let down =
            Ray::new([place_of(settings, claw, place), settings.cabinet().min[1]], [0.0, 1.0]);
        let hits = machine.world().index().cast(down).ok();
        self.target = hits.and_then(|hits| {
            Some(hits.filter(|item| machine.dolls().get(item.key()).is_some()).first()?.key)
        });
        self.attempt.decide(place);
    }

    fn learn(&mut self, machine: &Machine) {
        let attempt = std::mem::take(&mut self.attempt);
        if self.target.take().is_some_and(|doll| machine.dolls().get(doll).is_none()) {
            self.failures.clear();
        } else {
            self.failures.extend(attempt.dials().first());
            self.failures.drain(..self.failures.len().saturating_sub(MEMORY));
        }
    }
}

/// The chance of a win after each of a stage's options: the mean of what it makes of the pile and of its mirror image.
pub(crate) fn worths(weights: &Weights, sight: &Sight, pose: Pose, stage: Stage) -> Vec<f32> {
    let [plain, mirrored] =
        [1.0, -1.0].map(|facing| weights.apply(&features::inputs(sight, pose, facing)));
    features::options(stage).1.map(|output| (plain[output] + mirrored[output]) / 2.0).collect()
}

pub(crate) fn worths_of_places(
    weights: &Weights,
    sight: &Sight,
    machine: &Machine,
    claw: usize,
) -> Vec<f32> {
    (0..=LAST)
        .map(|place| worths(weights, sight, at_place(machine, claw, place), Stage::Place)[0])
        .collect()
}

pub(crate) fn at_place(machine: &Machine, claw: usize, place: u8) -> Pose {
    let settings = machine.settings();
    features::resting_at(place_of(settings, claw, place) - bin_of(settings, claw).min[0])
}

/// The first of the greatest.
pub(crate) fn best(worths: &[f32]) -> usize {
    (0..worths.len()).fold(0, |best, nth| if worths[nth] > worths[best] { nth } else { best })
}

impl Stored for Hand {
    fn write(self, file: &mut Writer) {
        file.put(self.attempt).put(self.target).bytes(&self.failures);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let hand =
            Self { attempt: file.get()?, target: file.get()?, failures: file.bytes()?.to_vec() };
        require(hand.failures.len() <= MEMORY, "it remembers too much").map(|()| hand)
    }
}
