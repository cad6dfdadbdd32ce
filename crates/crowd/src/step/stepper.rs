//! The stages of a tick, and the memory that they keep.

use super::avoid::{self, Bodies};
use super::projectiles::Flights;
use super::targets::Targets;
use super::{blasts, obstacles, routes, steer, walls};
use crate::Error;
use crate::state::{Event, State};
use clawfin_core::math;
use clawfin_core::threads::Threads;
use clawfin_physics::World;
use clawfin_spatial::{Index, Items};

/// How the index stands to the agents.
#[derive(Clone, Copy, Default)]
enum Freshness {
    #[default]
    Stale,
    /// It has their rows, but they have moved. None is farther than this from where it was last sorted.
    Moved(f32),
    /// It has them as they are. Its searches are wider by this.
    Current(f32),
}

#[derive(Default)]
pub(crate) struct Stepper {
    /// During a tick, it has the agents where they started.
    pub(crate) index: Index,
    freshness: Freshness,
    pub(crate) events: Vec<Event>,
    bodies: Bodies,
    targets: Targets,
    flights: Flights,
}

impl Stepper {
    /// For after a change to the agents' rows, places, radii or teams.
    pub(crate) fn invalidate(&mut self) {
        self.freshness = Freshness::Stale;
    }

    /// Brings the index up to date. If that takes a sort, it returns the old row of each new one.
    pub(crate) fn refresh(&mut self, state: &mut State) -> Result<Option<&[u32]>, Error> {
        let all = &state.agents;
        // A sort is a fifth of a tick, and searches hardly suffer until they are wider by a diameter.
        let radius =
            all.radius.iter().step_by(all.len() / 16 + 1).copied().fold(f32::MAX, math::min);
        match self.freshness {
            Freshness::Current(_) => return Ok(None),
            Freshness::Moved(drift) if drift < 2.0 * radius => {
                self.freshness = Freshness::Current(self.index.nudge_slots(&all.x, &all.y)?);
                return Ok(None);
            }
            _ => self.freshness = Freshness::Current(0.0),
        }
        let order = self.index.sort_table(&mut state.agents, |all| {
            Items::circles(&all.x, &all.y, &all.radius).layers(&all.team_bit)
        });
        Ok(Some(order?))
    }

    /// The index must have been [refreshed](Self::refresh).
    pub(crate) fn step(
        &mut self,
        state: &mut State,
        world: Option<&mut World>,
    ) -> Result<(), Error> {
        let Self { index, freshness, events, bodies, targets, flights } = self;
        events.clear();
        let drift = if let Freshness::Current(drift) = std::mem::take(freshness) {
            drift
        } else {
            f32::INFINITY
        };
        Threads::for_rows(state.agents.len()).enter(|| {
            routes::navigate(state, state.settings.tiles_per_tick);
            let target_rows = targets.choose(state, index, events)?;
            blasts::set_off(state, index, events)?;
            steer::run(state, target_rows, bodies, events);
            avoid::run(state, index, bodies)?;
            world.map_or(Ok(()), |world| obstacles::run(state, index, world))?;
            let longest_move = walls::run(state);
            flights.fly(state, index, longest_move, events)?;
            state.navigation.end_tick();
            state.ticks += 1;
            *freshness = Freshness::Moved(drift + longest_move);
            Ok(())
        })
    }
}
