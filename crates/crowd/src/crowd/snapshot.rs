//! Hashes, rollback and files.

use super::simulation::Crowd;
use crate::Error;
use crate::formats::CROWD;
use crate::state::State;
use crate::step::Stepper;
use clawfin_core::hash;
use clawfin_store::file::require;
use clawfin_table::{self as table, Row, Table};
use std::fmt;

/// A crowd at one moment, to [restore](Crowd::restore) it to. It shares the crowd's map and fields, until those change.
pub struct Snapshot<R: Row = ()> {
    state: State,
    data: table::Snapshot<R>,
}

impl<R: Row> Crowd<R> {
    /// A hash of all that its future depends on. It is the same on every target, backend and thread count.
    pub fn hash(&self) -> u64 {
        hash::of_words([self.state.hash(), if self.data.is_empty() { 0 } else { self.data.hash() }])
    }

    /// Copies its state.
    pub fn snapshot(&self) -> Snapshot<R> {
        Snapshot { state: self.state.clone(), data: self.data.snapshot() }
    }

    /// Becomes the crowd of `snapshot`, with no events. Ids that were handed out since are taken back.
    pub fn restore(&mut self, snapshot: &Snapshot<R>) {
        self.state.clone_from(&snapshot.state);
        self.data.restore(&snapshot.data);
        self.stepper.events.clear();
        self.stepper.invalidate();
    }

    /// The crowd as a file, with its map and the game's columns.
    pub fn to_bytes(&self) -> Vec<u8> {
        CROWD.write(|file| {
            self.state.write(file);
            file.put(!self.data.is_empty());
            if !self.data.is_empty() {
                file.bytes(&self.data.to_bytes());
            }
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), and works out its fields again. The game's columns are read as
    /// [a table's](Table::from_bytes) are, so a game can add some.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(CROWD.read(bytes, |file| {
            let state = State::read(file).map_err(Error::in_file)?;
            let mut data = Table::<R>::new();
            if file.get()? {
                data = Table::from_bytes(file.bytes()?)?;
                let is_sound = Self::HAS_DATA
                    && data.ids() == state.agents.ids()
                    && data.next_id() <= state.agents.next_id();
                require(is_sound, "the game's columns are not those of its agents")?;
            } else if Self::HAS_DATA {
                state.agents.ids().iter().try_for_each(|&id| data.insert(id, R::default()))?;
            }
            Ok(Self { state, data, stepper: Stepper::default() })
        })?)
    }
}

impl<R: Row> Clone for Snapshot<R> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), data: self.data.clone() }
    }
}

impl<R: Row> fmt::Debug for Snapshot<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("ticks", &self.state.ticks).finish_non_exhaustive()
    }
}
