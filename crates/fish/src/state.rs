//! What an ocean is, apart from the means to step it.

use crate::players::Players;
use crate::{Settings, Shoal};
use clawfin_core::{BadValue, Dice, check, hash};
use std::sync::Arc;

/// Everything that decides an ocean's future, and nothing that can be worked out again.
#[derive(Debug)]
pub(crate) struct State {
    pub(crate) settings: Arc<Settings>,
    pub(crate) shoal: Shoal,
    pub(crate) players: Players,
    pub(crate) ticks: u64,
    pub(crate) meals: u64,
    /// It decides nothing, but the positions mean little without it.
    pub(crate) origin: [f64; 2],
}

pub(crate) fn check_origin(origin: [f64; 2]) -> Result<[f64; 2], BadValue> {
    let [x, y] = origin.map(|part| check("origin", part, -1e16..=1e16));
    Ok([x?, y?])
}

impl State {
    /// The dice of the tick in progress, or else of the last.
    pub(crate) fn dice(&self) -> Dice {
        Dice::new(self.settings.seed, self.ticks)
    }

    /// The dice of the tick that is being decided.
    pub(crate) fn next_dice(&self) -> Dice {
        Dice::new(self.settings.seed, self.ticks + 1)
    }

    pub(crate) fn hash(&self) -> u64 {
        hash::of_words([self.shoal.hash(), self.players.hash(), self.ticks, self.meals])
    }
}
