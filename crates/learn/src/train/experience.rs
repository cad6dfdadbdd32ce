//! Tries, as they are played for training and replayed from memory.

use super::learner::Transition;
use crate::attempt::{LAST, Pose, Sight, Stage};
use crate::dqn::features::{INPUTS, inputs, options};
use crate::dqn::{at_place, best, worths, worths_of_places};
use crate::{ClawEnv, Environment, Weights};
use clawfin::Random;
use clawfin::file::{BadFile, Reader, Writer, require};

/// The pile hardly moves until the claw is down, so one sight of it serves every decision.
#[derive(Clone, Debug)]
pub(super) struct Try {
    sight: Sight,
    poses: [Pose; 4],
    /// Which of its options each stage took.
    choices: [u8; 4],
    pub(super) is_won: bool,
}

impl Try {
    /// `noise` is the most that is added at random to the worth of a place. It is also the chance that a later
    /// decision is a random one.
    pub(super) fn play(
        env: &mut ClawEnv,
        weights: &Weights,
        noise: f32,
        random: &mut Random,
    ) -> Self {
        const SOUND: &str = "the actions are valid, and a try has four";
        let sight = Sight::of(env.machine(), 0);
        let mut places = worths_of_places(weights, &sight, env.machine(), 0);
        places.iter_mut().for_each(|worth| *worth += noise * random.unit());
        let place = best(&places).min(LAST.into()) as u8;
        let (mut poses, mut choices) = ([at_place(env.machine(), 0, place); 4], [0; 4]);
        let mut outcome = env.step(place.into()).expect(SOUND);
        for (nth, stage) in Stage::ALL.into_iter().enumerate().skip(1) {
            let (dials, pose) = (options(stage).0, env.pose());
            let explores = random.unit() < noise;
            let choice = if explores {
                random.below(dials.len())
            } else {
                best(&worths(weights, &sight, pose, stage))
            };
            (poses[nth], choices[nth]) = (pose, choice as u8);
            outcome = env.step(dials[choice].into()).expect(SOUND);
        }
        Self { sight, poses, choices, is_won: outcome.reward > 0.0 }
    }

    /// One of its four, perhaps in a mirror. The last alone has a reward, so it is drawn most often.
    pub(super) fn transition(&self, random: &mut Random) -> Transition<INPUTS> {
        let (nth, facing) = (random.below(5).min(3), [1.0, -1.0][random.below(2)]);
        let state = |nth: usize| inputs(&self.sight, self.poses[nth], facing);
        let next = Stage::ALL.get(nth + 1).map(|&stage| (state(nth + 1), options(stage).1));
        Transition {
            state: state(nth),
            action: options(Stage::ALL[nth]).1.start + usize::from(self.choices[nth]),
            reward: f32::from(u8::from(self.is_won && next.is_none())),
            next,
        }
    }

    pub(super) fn write<'a>(file: &'a mut Writer, own: &Self) -> &'a mut Writer {
        file.put(own.sight.bin_width).list(own.sight.dolls.iter().copied(), Writer::put);
        file.put(own.poses).put(own.choices).put(own.is_won)
    }

    pub(super) fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let sight = Sight { bin_width: file.get()?, dolls: file.list(Reader::get)? };
        let own = Self { sight, poses: file.get()?, choices: file.get()?, is_won: file.get()? };
        let mut numbers = own.sight.dolls.as_flattened().iter().chain(own.poses.as_flattened());
        require(numbers.all(|number| number.abs() < 1e4), "a try has an impossible place")?;
        let is_option = |(stage, choice): (Stage, u8)| usize::from(choice) < options(stage).0.len();
        require(
            Stage::ALL.into_iter().zip(own.choices).all(is_option),
            "a try has an impossible choice",
        )
        .map(|()| own)
    }
}
