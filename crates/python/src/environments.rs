//! What `envs.py` stands on.

use crate::arrays;
use crate::error::Result;
use crate::machine::Machine;
use crate::ocean::Ocean;
use crate::threads::work;
use crate::values::{Given, whole};
use clawfin::BadValue;
use clawfin::{claw, fish};
use clawfin_learn::{Batch, ClawEnv, Environment, FishEnv, MAX_ENVIRONMENTS, Outcome};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// A batch of one game's environments, each of which has played the actions of its episode.
#[pyclass(module = "clawfin._native")]
pub(crate) struct Environments(Game, Option<usize>);

enum Game {
    Claw(Batch<ClawEnv>),
    Fish(Batch<FishEnv>),
}

macro_rules! either {
    ($game:expr, |$batch:ident| $body:expr) => {
        match $game {
            Game::Claw($batch) => $body,
            Game::Fish($batch) => $body,
        }
    };
}

#[pymethods]
impl Environments {
    #[new]
    #[pyo3(signature = (game, episodes, max_steps=None))]
    fn new(
        py: Python<'_>,
        game: &str,
        episodes: Vec<(Given<'_>, Vec<u32>)>,
        max_steps: Option<usize>,
    ) -> Result<Self> {
        let episodes = episodes
            .iter()
            .map(|(seed, actions)| Ok((whole("seed", seed, u64::MAX)?, &actions[..])));
        let episodes: Vec<_> = episodes.collect::<Result<_>>()?;
        let mut own = work(py, as_bodies(episodes.len()), || match game {
            "claw" => Result::Ok(Game::Claw(Batch::replay(&episodes)?)),
            "fish" => Ok(Game::Fish(Batch::replay(&episodes)?)),
            _ => Err(BadValue::new("game", game, "\"claw\" or \"fish\"").into()),
        })??;
        either!(&mut own, |batch| batch.set_max_steps(max_steps.unwrap_or(usize::MAX)))?;
        Ok(Self(own, max_steps))
    }

    /// Starts another episode in some of them. Each entry is an environment's place, and a seed.
    fn reset(&mut self, py: Python<'_>, seeds: Vec<(usize, Given<'_>)>) -> Result {
        let seeds = seeds.iter().map(|(nth, seed)| Ok((*nth, whole("seed", seed, u64::MAX)?)));
        let seeds: Vec<_> = seeds.collect::<Result<_>>()?;
        let reset =
            |&(nth, seed): &(usize, u64)| either!(&mut self.0, |batch| batch.reset(nth, seed));
        Ok(work(py, 0, || seeds.iter().try_for_each(reset))??)
    }

    #[classattr]
    const CLAW: (u32, usize) = (ClawEnv::ACTIONS, ClawEnv::OBSERVATION_LEN);
    #[classattr]
    const FISH: (u32, usize) = (FishEnv::ACTIONS, FishEnv::OBSERVATION_LEN);

    #[classattr]
    const MOST: usize = MAX_ENVIRONMENTS;

    fn observations<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        either!(&self.0, |batch| {
            arrays::rows(
                py,
                batch.observations().to_vec(),
                batch.observations().len() / batch.outcomes().len(),
            )
        })
    }

    fn step<'py>(
        &mut self,
        actions: Given<'py>,
    ) -> Result<(Given<'py>, Given<'py>, Given<'py>, Given<'py>)> {
        let (py, outcomes) = (actions.py(), either!(&mut self.0, |batch| step(batch, &actions)?));
        let rewards = arrays::column(py, outcomes.iter().map(|outcome| f64::from(outcome.reward)));
        let terminated = arrays::column(py, outcomes.iter().map(|outcome| outcome.terminated));
        let truncated = arrays::column(py, outcomes.iter().map(|outcome| outcome.truncated));
        Ok((self.observations(py)?, rewards, terminated, truncated))
    }

    fn step_one<'py>(&mut self, action: Given<'py>) -> Result<(Given<'py>, f32, bool, bool)> {
        either!(&mut self.0, |batch| step_one(batch, &action))
    }

    fn game<'py>(&self, nth: Given<'py>) -> Result<Given<'py>> {
        let last = either!(&self.0, |batch| batch.outcomes().len()) - 1;
        let (py, nth) = (nth.py(), whole("nth", &nth, last as u64)? as usize);
        Ok(match &self.0 {
            Game::Claw(batch) => batch
                .get(nth)
                .map(|own| Machine::from(claw::Machine::from(own.machine().snapshot())))
                .into_bound_py_any(py),
            Game::Fish(batch) => batch
                .get(nth)
                .map(|own| Ocean::from(fish::Ocean::from(own.ocean().snapshot())))
                .into_bound_py_any(py),
        }?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        let game = if matches!(self.0, Game::Claw(_)) { "claw" } else { "fish" };
        let episodes: Vec<_> = either!(&self.0, |batch| batch.episodes().collect());
        Ok((py.get_type::<Self>(), (game, episodes, self.1)).into_bound_py_any(py)?)
    }
}

fn step<'a, E: Environment>(batch: &'a mut Batch<E>, given: &Given<'_>) -> Result<&'a [Outcome]> {
    let actions =
        arrays::wholes("actions", given, batch.outcomes().len(), 0..=i64::from(E::ACTIONS) - 1)?;
    work(given.py(), as_bodies(actions.len()), || batch.step(&actions))??;
    Ok(batch.outcomes())
}

fn step_one<'py, E: Environment>(
    batch: &mut Batch<E>,
    given: &Given<'py>,
) -> Result<(Given<'py>, f32, bool, bool)> {
    let (py, action) = (given.py(), whole("action", given, u64::from(E::ACTIONS) - 1)? as u32);
    work(py, 0, || batch.step(&[action]))??;
    let Outcome { reward, terminated, truncated, .. } = batch.outcomes()[0];
    Ok((arrays::column(py, batch.observations().to_vec()), reward, terminated, truncated))
}

fn as_bodies(environments: usize) -> usize {
    if environments > 1 { usize::MAX } else { 0 }
}
