use crate::game::{Game, Input, Life};
use clawfin::crowd::{Error, Snapshot};
use std::collections::VecDeque;

/// An input may arrive this many ticks late.
const MAX_ROLLBACK: usize = 8;

pub struct Rollback {
    pub game: Game,
    /// The state before each recent tick, and the input that the tick used. The oldest comes first.
    history: VecDeque<(Snapshot<Life>, Input)>,
}

impl Rollback {
    pub fn new() -> Result<Self, Error> {
        Ok(Self { game: Game::new()?, history: VecDeque::new() })
    }

    /// Runs one tick, and remembers how to undo it.
    pub fn advance(&mut self, input: Input) -> Result<(), Error> {
        if self.history.len() == MAX_ROLLBACK {
            self.history.pop_front();
        }
        self.history.push_back((self.game.crowd.snapshot(), input));
        self.game.step(input)
    }

    /// Replaces the input of an earlier tick, and simulates up to the present again.
    pub fn correct(&mut self, tick: u64, input: Input) -> Result<(), Error> {
        let age = self.game.crowd.ticks().saturating_sub(tick) as usize;
        assert!((1..=self.history.len()).contains(&age), "tick {tick} is not in the history");
        let mut replay = self.history.split_off(self.history.len() - age);
        self.game.crowd.restore(&replay[0].0);
        replay[0].1 = input;
        for (_, input) in replay {
            self.advance(input)?;
        }
        Ok(())
    }
}
