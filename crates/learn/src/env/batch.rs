use super::environment::{Environment, Outcome};
use crate::Error;
use clawfin::threads::Threads;
use clawfin::{check, hash};

/// The most environments in a [`Batch`].
pub const MAX_ENVIRONMENTS: usize = 1 << 14;

/// Many environments that step together, on the threads of the current rayon pool.
///
/// When an episode has ended, the next step ignores that environment's action and starts another, with no
/// reward. Its seed is a hash of the last one's.
#[derive(Debug)]
pub struct Batch<E> {
    slots: Vec<Slot<E>>,
    observations: Vec<f32>,
    outcomes: Vec<Outcome>,
    max_steps: usize,
}

#[derive(Debug)]
struct Slot<E> {
    environment: E,
    seed: u64,
    actions: Vec<u32>,
}

type Job<'a, E> = (((&'a mut Slot<E>, &'a mut Outcome), &'a u32), &'a mut [f32]);

impl<E: Environment> Slot<E> {
    fn new(seed: u64) -> Self {
        Self { environment: E::new(seed), seed, actions: Vec::new() }
    }

    fn step(&mut self, action: u32) -> Result<Outcome, Error> {
        self.environment.step(action).inspect(|_| self.actions.push(action))
    }
}

impl<E: Environment> Batch<E> {
    /// One environment for each seed.
    pub fn new(seeds: &[u64]) -> Result<Self, Error> {
        Self::replay(&seeds.iter().map(|&seed| (seed, &[][..])).collect::<Vec<_>>())
    }

    /// Environments that have played these [`episodes`](Self::episodes) so far.
    pub fn replay(episodes: &[(u64, &[u32])]) -> Result<Self, Error> {
        check("the number of environments", episodes.len(), 1..=MAX_ENVIRONMENTS)?;
        let play = |&(seed, actions): &(u64, &[u32])| {
            let mut slot = Slot::<E>::new(seed);
            let outcome =
                actions.iter().try_fold(Outcome::default(), |_, &action| slot.step(action))?;
            Ok((slot, outcome))
        };
        let played = Threads::for_jobs(episodes.len()).map(episodes, play);
        let (slots, outcomes): (Vec<_>, _) = played.into_iter().collect::<Result<_, Error>>()?;
        let mut observations = vec![0.0; episodes.len() * E::OBSERVATION_LEN];
        for (slot, observation) in slots.iter().zip(observations.chunks_mut(E::OBSERVATION_LEN)) {
            slot.environment.observe(observation);
        }
        Ok(Self { slots, observations, outcomes, max_steps: usize::MAX })
    }

    /// Truncates each episode once it has had so many steps, those under way included.
    pub fn set_max_steps(&mut self, max_steps: usize) -> Result<(), Error> {
        self.max_steps = check("max_steps", max_steps, 1..=usize::MAX)?;
        for (slot, outcome) in self.slots.iter().zip(&mut self.outcomes) {
            outcome.truncated |= slot.actions.len() >= max_steps;
        }
        Ok(())
    }

    /// Starts another episode in one environment, and leaves the rest as they are.
    pub fn reset(&mut self, nth: usize, seed: u64) -> Result<(), Error> {
        check("nth", nth, 0..=self.slots.len() - 1)?;
        (self.slots[nth], self.outcomes[nth]) = (Slot::new(seed), Outcome::default());
        self.slots[nth]
            .environment
            .observe(&mut self.observations[nth * E::OBSERVATION_LEN..][..E::OBSERVATION_LEN]);
        Ok(())
    }

    /// Takes one action in each.
    pub fn step(&mut self, actions: &[u32]) -> Result<(), Error> {
        check("the number of actions", actions.len(), self.slots.len()..=self.slots.len())?;
        if let Some(nth) = actions.iter().position(|&action| action >= E::ACTIONS) {
            check(&format!("actions[{nth}]"), actions[nth], 0..=E::ACTIONS - 1)?;
        }
        let max_steps = self.max_steps;
        let all = self.slots.iter_mut().zip(&mut self.outcomes).zip(actions);
        let mut all: Vec<_> = all.zip(self.observations.chunks_mut(E::OBSERVATION_LEN)).collect();
        let step = |(((slot, outcome), action), observation): &mut Job<'_, E>| {
            if outcome.is_last() {
                (**slot, **outcome) = (Slot::new(hash::of_words([slot.seed])), Outcome::default());
            } else {
                **outcome = slot.step(**action)?;
                outcome.truncated |= slot.actions.len() >= max_steps;
            }
            slot.environment.observe(observation);
            Ok(())
        };
        let share = |jobs: &mut [Job<'_, E>]| jobs.iter_mut().try_for_each(step);
        Threads::for_jobs(all.len()).reduce(&mut all[..], 1, &share, &Result::and)
    }

    /// One of them.
    pub fn get(&self, nth: usize) -> Option<&E> {
        self.slots.get(nth).map(|slot| &slot.environment)
    }

    /// What each sees, end to end.
    pub fn observations(&self) -> &[f32] {
        &self.observations
    }

    /// What the last step gave each.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The seed of each one's episode, and its actions so far. That is the whole state.
    pub fn episodes(&self) -> impl ExactSizeIterator<Item = (u64, &[u32])> {
        self.slots.iter().map(|slot| (slot.seed, &slot.actions[..]))
    }
}
