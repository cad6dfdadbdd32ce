use super::environment::{Environment, Outcome, check_step, fill, sealed};
use crate::Error;
use clawfin::fish::{Ocean, Player, PlayerId, Settings};
use clawfin::math;
use std::f32::consts::TAU;

const FISH: usize = 100;
const CROWDING: f32 = 2.0;
const DIRECTIONS: u32 = 16;
const TICKS_A_STEP: u64 = 4;
const TICKS: u64 = 3600;
/// The most fish in an observation, and how far from its centre their rims may be.
const NEAREST: usize = 12;
const SIGHT: f32 = 200.0;
/// The score that earns 1.
const UNIT_SCORE: f64 = 100.0;
const SOUND: &str = "the settings and the inputs are valid";

/// One fish in an ocean of 100 under the default rules, with no grace and no head start, for a minute or until it is
/// eaten. It earns a hundredth of the score that it gains, and −1 if it dies.
///
/// `docs/learning.md` lists the actions and the observation.
#[derive(Debug)]
pub struct FishEnv {
    ocean: Ocean,
    player: PlayerId,
}

impl FishEnv {
    /// The ocean, to draw or to make an observation of your own. Its one player is the learner.
    pub fn ocean(&self) -> &Ocean {
        &self.ocean
    }

    fn player(&self) -> &Player {
        self.ocean.player(self.player).expect("the player never leaves")
    }
}

impl sealed::Sealed for FishEnv {}

impl Environment for FishEnv {
    const ACTIONS: u32 = DIRECTIONS + 1;
    const OBSERVATION_LEN: usize = 5 + 6 * NEAREST;

    fn new(seed: u64) -> Self {
        let mut settings = Settings::new(FISH).with_crowding(CROWDING);
        settings.seed = seed;
        // A learner needs no mercy, and its observation would not show it.
        (settings.rules.grace_ticks, settings.rules.head_start.enabled) = (0, false);
        let mut ocean = Ocean::new(settings).expect(SOUND);
        Self { player: ocean.join(0).expect(SOUND), ocean }
    }

    fn step(&mut self, action: u32) -> Result<Outcome, Error> {
        let before = *self.player();
        check_step::<Self>(action, !before.alive || self.ocean.ticks() >= TICKS)?;
        let share = f32::from(u8::from(action < DIRECTIONS));
        self.ocean
            .steer(self.player, math::unit_vector(TAU * action as f32 / DIRECTIONS as f32), share)
            .expect(SOUND);
        (0..TICKS_A_STEP).for_each(|_| self.ocean.step());
        let &Player { alive, score, .. } = self.player();
        let reward = ((score - before.score) / UNIT_SCORE) as f32 - f32::from(u8::from(!alive));
        Ok(Outcome { reward, terminated: !alive, truncated: alive && self.ocean.ticks() >= TICKS })
    }

    fn observe(&self, observation: &mut [f32]) {
        let (own, [width, height]) = (self.player().fish, self.ocean.settings().bounds.size());
        let [x, y] = own.position;
        let mut near = Vec::new();
        self.ocean
            .index()
            .nearest(own.position, SIGHT)
            .expect(SOUND)
            .take_into(NEAREST + 1, &mut near);
        let others = near
            .iter()
            .filter(|near| near.key != own.id)
            .filter_map(|near| self.ocean.fish().get(near.key));
        let others = others.take(NEAREST).flat_map(|fish| {
            let [dx, dy] =
                [fish.position[0] - x, fish.position[1] - y].map(|part| part / (2.0 * SIGHT));
            [
                1.0,
                dx,
                dy,
                (fish.radius - own.radius) / (fish.radius + own.radius),
                fish.heading[0],
                fish.heading[1],
            ]
        });
        let own = [x / width, y / height, own.radius / SIGHT, own.heading[0], own.heading[1]];
        fill(observation, own.into_iter().chain(others));
    }
}
