//! Orders, fields, tiles, teams and weapons.

use super::simulation::Crowd;
use crate::Error;
use crate::field::{FlowField, Goal, size_of_agent};
use crate::map::Tile;
use crate::navigation::Place;
use crate::state::{Blast, Order, Projectile};
use clawfin_core::check;
use clawfin_table::Row;

impl<R: Row> Crowd<R> {
    /// Gives these agents an order. One that already has it goes on as it was.
    pub fn order(&mut self, ids: &[u64], order: Order) -> Result<(), Error> {
        self.state.order(ids, order)
    }

    /// The order that an agent has.
    pub fn order_of(&self, id: u64) -> Option<Order> {
        Some(self.state.order_of(&self.state.agents.get(id)?))
    }

    /// Adds a field for agents to [follow](Order::Follow), and returns its id. The crowd works it out for each size of agent that
    /// follows it, and keeps it up to date, a little each tick.
    ///
    /// A field takes 8 bytes per tile for each size of agent, and twice that while it is being recomputed. Changing a
    /// tile recomputes every field, so eight fields take eight times as long as one. By default, a field is ready
    /// within 24 tiles of its goal in one tick, and over 4,096 × 4,096 tiles in under 5 seconds. A goal inside a wall
    /// is unreachable.
    pub fn add_field(&mut self, goal: impl Into<Goal>) -> Result<u64, Error> {
        let goal = goal.into().checked()?;
        let id = self.state.agents.take_id();
        self.state.navigation.set_goal(id, goal);
        Ok(id)
    }

    /// Moves a field's goal. That is cheap enough for every tick.
    pub fn set_goal(&mut self, field: u64, goal: impl Into<Goal>) -> Result<(), Error> {
        self.state.goal(field)?;
        self.state.navigation.set_goal(field, goal.into().checked()?);
        Ok(())
    }

    /// A field's goal.
    pub fn goal(&self, field: u64) -> Option<&Goal> {
        self.state.goal(field).ok()
    }

    /// Starts to work out a field for agents of this radius before any follows it, so that the first need not wait.
    pub fn prepare_field(&mut self, field: u64, radius: f32) -> Result<(), Error> {
        self.state.goal(field)?;
        let size = size_of_agent(self.map().check_radius(radius)?);
        self.state.navigation.join(Place::Field(field), size, 0, self.state.map.tile_size());
        Ok(())
    }

    /// A field as agents of this radius see it, once one has been ordered to follow it or it is [prepared](Self::prepare_field).
    pub fn field(&self, field: u64, radius: f32) -> Option<&FlowField> {
        let size = size_of_agent(self.map().check_radius(radius).ok()?);
        self.state.navigation.find(Place::Field(field), size)?.field.as_deref()
    }

    /// Removes a field. Those that followed it hold, or only chase.
    pub fn remove_field(&mut self, field: u64) -> Result<(), Error> {
        self.state.remove_field(field)
    }

    /// Changes one tile of the map. An agent that a new wall covers leaves it in the next tick.
    ///
    /// The agent leaves by the nearest open side. If no side is open, it moves to open ground within 8 tiles, and
    /// failing that it waits inside the wall.
    pub fn set_tile(&mut self, at: [u32; 2], tile: Tile) -> Result<(), Error> {
        self.state.map.set(at, tile)
    }

    /// Like [`set_tile`](Self::set_tile), from column and row `first` to `last`, both included.
    pub fn fill_tiles(&mut self, first: [u32; 2], last: [u32; 2], tile: Tile) -> Result<(), Error> {
        self.state.map.fill(first, last, tile)
    }

    /// Makes `enemies`, with the bit `1 << n` for team `n`, those that `team` targets and shoots. At first they are all but
    /// itself.
    pub fn set_enemies(&mut self, team: u8, enemies: u32) -> Result<(), Error> {
        self.state.enemies[usize::from(check("team", team, 0..=31)?)] = enemies;
        Ok(())
    }

    /// Adds a projectile, and returns its id. It first flies in the next tick.
    pub fn fire(&mut self, projectile: Projectile) -> Result<u64, Error> {
        self.state.fire(projectile)
    }

    /// Removes a projectile without an event, and returns it if it was still in flight.
    pub fn remove_projectile(&mut self, id: u64) -> Option<Projectile> {
        self.state.projectiles.despawn(id)
    }

    /// Sets off a blast at the start of the next tick.
    pub fn blast(&mut self, blast: Blast) -> Result<(), Error> {
        self.state.blast(blast)
    }
}
