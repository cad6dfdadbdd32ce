//! Steps the crowd, and moves the agents' entities.

use super::components::TileMap;
use super::event::CrowdEvent;
use super::resource::{Crowd, Member};
use crate::Physics;
use crate::clock::{Clock, steps_in};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use clawfin::crowd::Settings;
use std::time::Duration;

/// What a crowd allows.
const SHORTEST_STEP: f32 = 1e-4;

pub(crate) fn step(
    mut crowd: ResMut<Crowd>,
    mut physics: ResMut<Physics>,
    enabled_maps: Query<(), With<TileMap>>,
    clock: Clock,
    mut messages: MessageWriter<CrowdEvent>,
) -> Result {
    if !crowd.ledger.map.as_ref().is_some_and(|(entity, _)| enabled_maps.contains(*entity)) {
        return Ok(());
    }
    for _ in 0..clock.tick().map_or(Ok(1), |tick| crowd.fit(tick))? {
        if crowd.steps_among_bodies {
            crowd.step_among(&mut physics)?
        } else {
            crowd.step()?
        }
        messages
            .write_batch(crowd.events().iter().filter_map(|event| CrowdEvent::of(event, &crowd)));
    }
    Ok(())
}

impl Crowd {
    /// Makes a step as long as a tick, unless the game has set its length. Returns the steps in the tick.
    fn fit(&mut self, tick: Duration) -> Result<u32> {
        let (mut settings, (steps, seconds)) = (*self.settings(), steps_in(tick, SHORTEST_STEP));
        let usual = Settings::default().step_seconds;
        let follows = self.ledger.step_seconds.fit(&mut settings.step_seconds, usual, seconds);
        self.set_settings(settings)?;
        Ok(if follows { steps } else { 1 })
    }
}

pub(crate) fn move_entities(mut crowd: ResMut<Crowd>, mut transforms: Query<&mut Transform>) {
    let Crowd { crowd, ledger, .. } = &mut *crowd;
    let all = crowd.agents();
    for (entity, member) in ledger.agents.iter_mut() {
        if let Member::Walking { id, place, .. } = member
            && let Some(row) = all.row_of(*id)
            && let Ok(transform) = transforms.get_mut(entity)
        {
            *place = [all.x[row], all.y[row]];
            let end = transform.translation.with_x(place[0]).with_y(place[1]);
            transform.map_unchanged(|own| &mut own.translation).set_if_neq(end);
        }
    }
}
