//! What every environment offers.

use crate::Error;
use clawfin::check;

pub(super) mod sealed {
    pub trait Sealed {}
}

/// A game that is played in episodes. The same seed and actions give the same episode everywhere.
///
/// Only this crate implements it, so that it can grow.
pub trait Environment: Send + Sized + sealed::Sealed {
    /// Actions are the numbers below this.
    const ACTIONS: u32;
    /// The number of values in an observation. Each is from −1 to 1.
    const OBSERVATION_LEN: usize;

    /// The start of the episode that `seed` names.
    fn new(seed: u64) -> Self;

    /// Takes an action, and plays until the next is needed.
    fn step(&mut self, action: u32) -> Result<Outcome, Error>;

    /// Writes what the player sees, as far as `observation` has room.
    fn observe(&self, observation: &mut [f32]);
}

/// What one step gave.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What it earned.
    pub reward: f32,
    /// Whether the game ended the episode.
    pub terminated: bool,
    /// Whether the episode ran out of time.
    pub truncated: bool,
}

impl Outcome {
    /// Whether the episode has ended, either way.
    pub fn is_last(&self) -> bool {
        self.terminated || self.truncated
    }
}

pub(super) fn check_step<E: Environment>(action: u32, has_ended: bool) -> Result<(), Error> {
    check("action", action, 0..=E::ACTIONS - 1)?;
    if has_ended { Err(Error::Ended) } else { Ok(()) }
}

/// Fills `observation` with `values`, held to their range, and then with zeros.
pub(super) fn fill(observation: &mut [f32], values: impl IntoIterator<Item = f32>) {
    let values = values.into_iter().chain(std::iter::repeat(0.0));
    observation
        .iter_mut()
        .zip(values)
        .for_each(|(place, value)| *place = clawfin::math::clamp(value, -1.0, 1.0));
}
