//! The stages of a tick, and the memory that they keep.

use super::avoid::{self, Bodies};
use super::projectiles::Flights;
use super::targets::Targets;
use super::{blasts, routes, steer, walls};
use crate::Error;
use crate::state::{Event, State};
use clawfin_core::threads::Threads;
use clawfin_spatial::{Index, Items};

#[derive(Default)]
pub(crate) struct Stepper {
    /// During a tick, it has the agents where they started.
    pub(crate) index: Index,
    /// Whether it has them as they are.
    pub(crate) is_sorted: bool,
    pub(crate) events: Vec<Event>,
    bodies: Bodies,
    targets: Targets,
    flights: Flights,
}

impl Stepper {
    /// Returns the old row of each new one, unless the agents were sorted already.
    pub(crate) fn sort(&mut self, state: &mut State) -> Result<Option<&[u32]>, Error> {
        if std::mem::replace(&mut self.is_sorted, true) {
            return Ok(None);
        }
        let order = self.index.sort_table(&mut state.agents, |all| {
            Items::circles(&all.x, &all.y, &all.radius).layers(&all.team_bit)
        });
        Ok(Some(order?))
    }

    /// The agents must have been [sorted](Self::sort).
    pub(crate) fn step(&mut self, state: &mut State) -> Result<(), Error> {
        let Self { index, is_sorted, events, bodies, targets, flights } = self;
        events.clear();
        *is_sorted = false;
        Threads::for_rows(state.agents.len()).enter(|| {
            routes::navigate(state, state.settings.tiles_per_tick);
            let target_rows = targets.choose(state, index, events)?;
            blasts::set_off(state, index, events)?;
            steer::run(state, target_rows, bodies, events);
            avoid::run(state, index, bodies)?;
            let longest_move = walls::run(state);
            flights.fly(state, index, longest_move, events)?;
            state.navigation.end_tick();
            state.ticks += 1;
            Ok(())
        })
    }
}
