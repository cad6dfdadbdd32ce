//! Sets off the blasts that are due.

use crate::Error;
use crate::state::{Event, State};
use clawfin_spatial::{Index, Shape};
use glam::Vec2;

pub(super) fn set_off(
    state: &mut State,
    index: &Index,
    events: &mut Vec<Event>,
) -> Result<(), Error> {
    let mut reached = Vec::new();
    for blast in std::mem::take(&mut state.blasts) {
        index.touching(Shape::circle(blast.centre, blast.radius))?.layers(blast.teams).for_each(
            |agent| {
                reached.extend(state.map.sees(blast.centre, agent.centre()).then_some(agent));
            },
        );
        reached.sort_unstable_by_key(|agent| agent.key());
        for agent in reached.drain(..) {
            let offset = Vec2::from(agent.offset_from(blast.centre));
            let gap = offset.length() - agent.radius();
            let strength = if gap > 0.0 { (1.0 - gap / blast.radius).max(0.0) } else { 1.0 };
            state.knock(agent.row(), offset.normalize_or_zero() * (blast.knock_back * strength));
            events.push(Event::Blasted { agent: agent.key(), tag: blast.tag, strength });
        }
    }
    Ok(())
}
