//! Adds, changes and removes agents.

use super::simulation::Crowd;
use crate::Error;
use crate::limits::HUGE;
use crate::state::Agent;
use clawfin_core::check_vector;
use clawfin_table::Row;

impl<R: Row> Crowd<R> {
    /// Adds an agent that holds its place, and returns its id. Its centre must be on open ground.
    pub fn spawn(&mut self, agent: Agent) -> Result<u64, Error> {
        self.spawn_with(agent, R::default())
    }

    /// Like [`spawn`](Self::spawn), with its row of the game's columns.
    pub fn spawn_with(&mut self, agent: Agent, data: R) -> Result<u64, Error> {
        let id = self.state.spawn(agent)?;
        if Self::HAS_DATA {
            self.data.insert(id, data)?;
        }
        self.stepper.invalidate();
        Ok(id)
    }

    /// Makes room for so many more agents. Growing by doubling takes more memory.
    pub fn reserve(&mut self, more: usize) {
        self.state.agents.reserve(more);
        self.data.reserve(if Self::HAS_DATA { more } else { 0 });
    }

    /// Removes an agent, and returns it with its row of the game's columns.
    pub fn despawn(&mut self, id: u64) -> Result<(Agent, R), Error> {
        self.despawn_row(self.state.row_of(id)?).ok_or(Error::UnknownAgent(id))
    }

    /// Removes each agent that `keep` turns down. It gets the agents' rows, last first, with the game's columns.
    pub fn retain(&mut self, mut keep: impl FnMut(&Agent, &R) -> bool) {
        for row in (0..self.state.agents.len()).rev() {
            if !keep(&Agent::load(&self.state.agents, row), &R::load(&self.data, row)) {
                self.despawn_row(row);
            }
        }
    }

    fn despawn_row(&mut self, row: usize) -> Option<(Agent, R)> {
        self.stepper.invalidate();
        Some((self.state.despawn_row(row)?, self.data.despawn_row(row).unwrap_or_default()))
    }

    /// A copy of the agent with this id, and of its row of the game's columns.
    pub fn get(&self, id: u64) -> Option<(Agent, R)> {
        let row = self.state.agents.row_of(id)?;
        Some((self.state.agents.at(row)?, R::load(&self.data, row)))
    }

    /// Lets `change` edit an agent and its row of the game's columns, and returns what it does. The result is checked as in
    /// [`spawn`](Self::spawn). Changes to the fields that the crowd sets are ignored.
    pub fn update<T>(
        &mut self,
        id: u64,
        change: impl FnOnce(&mut Agent, &mut R) -> T,
    ) -> Result<T, Error> {
        let row = self.state.row_of(id)?;
        let (old, mut data) = (Agent::load(&self.state.agents, row), R::load(&self.data, row));
        let mut agent = old;
        let result = change(&mut agent, &mut data);
        if agent != old {
            self.state.replace(id, old, agent)?;
        }
        if (agent.position(), agent.radius, agent.team) != (old.position(), old.radius, old.team) {
            self.stepper.invalidate();
        }
        data.store(&mut self.data, row);
        Ok(result)
    }

    /// Adds `impulse`, over its weight, to an agent's velocity. Its acceleration then brings it back to its walk.
    pub fn knock_back(&mut self, id: u64, impulse: impl Into<[f32; 2]>) -> Result<(), Error> {
        let impulse = check_vector("impulse", impulse.into(), HUGE)?;
        self.state.knock(self.state.row_of(id)?, impulse.into());
        Ok(())
    }
}
