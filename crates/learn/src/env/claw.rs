use super::environment::{Environment, Outcome, check_step, fill, sealed};
use crate::Error;
use crate::attempt::{Attempt, LAST, Pose, Progress, Sight, Stage, pose_of};
use clawfin::claw::{Machine, Settings};

/// The most dolls in an observation.
const DOLLS: usize = 36;

/// One try at the default claw machine, on a fresh pile. It takes four steps, and earns 1 if it wins.
///
/// `docs/learning.md` lists the actions and the observation.
#[derive(Debug)]
pub struct ClawEnv {
    machine: Machine,
    attempt: Attempt,
    /// `None` once the try has ended.
    stage: Option<Stage>,
}

impl ClawEnv {
    /// The machine, to draw or to make an observation of your own.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The next try at a machine whose claw is free.
    pub(crate) fn on(machine: Machine) -> Self {
        Self { machine, attempt: Attempt::default(), stage: Some(Stage::Place) }
    }

    pub(crate) fn pose(&self) -> Pose {
        pose_of(&self.machine, 0, self.attempt.dials())
    }
}

impl sealed::Sealed for ClawEnv {}

impl Environment for ClawEnv {
    const ACTIONS: u32 = LAST as u32 + 1;
    const OBSERVATION_LEN: usize = Stage::ALL.len() + 5 + 4 * DOLLS;

    fn new(seed: u64) -> Self {
        let mut settings = Settings::default();
        settings.seed = seed;
        Self::on(Machine::new(settings).expect("the default settings are valid"))
    }

    fn step(&mut self, action: u32) -> Result<Outcome, Error> {
        check_step::<Self>(action, self.stage.is_none())?;
        self.attempt.decide(action as u8);
        let wins = self.machine.wins();
        self.stage = loop {
            match self.attempt.drive(&mut self.machine, 0) {
                Progress::Asks(stage) => break Some(stage),
                Progress::Runs => self.machine.step(),
                Progress::Ended => break None,
            }
        };
        Ok(Outcome {
            reward: (self.machine.wins() - wins) as f32,
            terminated: self.stage.is_none(),
            truncated: false,
        })
    }

    fn observe(&self, observation: &mut [f32]) {
        let stages = Stage::ALL.map(|stage| f32::from(u8::from(self.stage == Some(stage))));
        let [x, swing, carriage, head, opening] = self.pose();
        let claw = [x / 100.0, swing / 10.0, carriage / 50.0, head / 50.0, opening];
        let dolls = Sight::of(&self.machine, 0).dolls.into_iter().take(DOLLS);
        let dolls = dolls.flat_map(|[x, y, radius, weight]| {
            [x / 100.0, y / 100.0, radius / 10.0, weight / 10.0]
        });
        fill(observation, stages.into_iter().chain(claw).chain(dolls));
    }
}
