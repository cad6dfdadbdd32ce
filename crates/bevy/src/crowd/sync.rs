//! Brings the crowd up to date with its entities, before each tick.
//!
//! It compares values. Bevy's change detection would see a rollback as a change, and only on the peer that made it.

use super::components::{Agent, FlowField, Order, TileMap};
use super::resource::{Crowd, Ledger, Member};
use crate::Refused;
use crate::pose::{Hierarchy, NOWHERE, Pose};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use clawfin::crowd::{self, Goal};

/// Gives the crowd the tiles that the game has changed in the component, and the component all that the crowd has.
pub(crate) fn follow_map(mut crowd: ResMut<Crowd>, mut maps: Query<&mut TileMap>) -> Result {
    let Some((entity, agreed)) = crowd.ledger.map.clone() else { return Ok(()) };
    let Ok(mut map) = maps.get_mut(entity) else { return Ok(()) };
    if (map.size(), map.bounds()) != (agreed.size(), agreed.bounds()) {
        crowd.start(Some((entity, map.0.clone())));
    } else if map.hash() != agreed.hash() {
        let [width, height] = map.size();
        let tiles = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        for tile in tiles.filter(|&tile| map.get(tile) != agreed.get(tile)) {
            crowd.set_tile(tile, map.get(tile))?;
        }
    }
    map.set_if_neq(TileMap(crowd.map().clone()));
    crowd.ledger.map = Some((entity, map.0.clone()));
    Ok(())
}

/// `enabled` leaves out whatever any disabling component hides.
pub(crate) fn follow_agents(
    mut crowd: ResMut<Crowd>,
    enabled: Query<(&Agent, &Transform, Has<ChildOf>)>,
    mut refused: MessageWriter<Refused>,
) {
    let Crowd { crowd, ledger: Ledger { map, agents, owners, .. }, .. } = &mut *crowd;
    agents.tidy();
    for (entity, member) in agents.iter_mut() {
        let mut refuse =
            |reason: &dyn std::fmt::Display| _ = refused.write(Refused::new(entity, reason));
        let found = enabled.get(entity).ok().filter(|&(.., has_parent)| {
            let is_possible = map.is_some() && !has_parent;
            if !is_possible {
                refuse(&"an `Agent` needs a `TileMap` to walk, and no parent");
            }
            is_possible
        });
        let found =
            found.map(|(agent, transform, _)| (agent.0, transform.translation.truncate().into()));
        match (&mut *member, found) {
            (Member::Waiting(kept), Some((agent, place))) => {
                let mut agent = kept.as_deref().copied().unwrap_or(agent);
                [agent.x, agent.y] = place;
                match crowd.spawn(agent) {
                    Ok(id) => {
                        *member = Member::Walking { id, place, order: None };
                        owners.0.insert(id, entity);
                    }
                    Err(error) => refuse(&error),
                }
            }
            (Member::Walking { id, place, .. }, Some((_, now))) if *place != now => {
                *place = now;
                let outcome = crowd.update(*id, |agent, _| [agent.x, agent.y] = now);
                outcome.unwrap_or_else(|error| refuse(&error));
            }
            (&mut Member::Walking { id, .. }, None) => {
                *member = Member::Waiting(crowd.despawn(id).ok().map(|(agent, ())| agent.into()));
                owners.0.remove(&id);
            }
            _ => {}
        }
    }
}

pub(crate) fn follow_fields(
    mut crowd: ResMut<Crowd>,
    enabled: Query<&FlowField>,
    hierarchy: Hierarchy,
    mut refused: MessageWriter<Refused>,
) {
    let Crowd { crowd, ledger: Ledger { map, fields, owners, .. }, .. } = &mut *crowd;
    fields.tidy();
    for (entity, id) in fields.iter_mut().filter(|_| map.is_some()) {
        let Ok(FlowField(goal)) = enabled.get(entity) else {
            if let Some(id) = id.take() {
                owners.0.remove(&id);
                // The game may have removed it through the crowd already.
                let _ = crowd.remove_field(id);
            }
            continue;
        };
        let Some(pose) = Pose::of(entity, &hierarchy) else {
            refused.write(Refused::new(entity, NOWHERE));
            continue;
        };
        let goal = Goal::nearest_of(goal.places().iter().map(|place| place.moved(pose.position())));
        let outcome = match *id {
            Some(id) if crowd.goal(id).is_none_or(|now| *now == goal) => Ok(()),
            Some(id) => crowd.set_goal(id, goal),
            None => crowd.add_field(goal).map(|new| {
                *id = Some(new);
                owners.0.insert(new, entity);
            }),
        };
        outcome.unwrap_or_else(|error| _ = refused.write(Refused::new(entity, error)));
    }
}

pub(crate) fn give_orders(
    mut crowd: ResMut<Crowd>,
    orders: Query<&Order>,
    mut refused: MessageWriter<Refused>,
) {
    let Crowd { crowd, ledger: Ledger { agents, fields, .. }, .. } = &mut *crowd;
    let field = |entity| *fields.get(entity)?;
    let resolve = |order: &Order| match *order {
        Order::Hold => Some(crowd::Order::Hold),
        Order::GoTo(point) => Some(crowd::Order::GoTo(point.into())),
        Order::Follow(entity) => field(entity).map(crowd::Order::Follow),
        Order::Chase => Some(crowd::Order::Chase),
        Order::ChaseOrFollow(entity) => field(entity).map(crowd::Order::ChaseOrFollow),
        Order::Flee => Some(crowd::Order::Flee),
    };
    for (entity, member) in agents.iter_mut() {
        let Member::Walking { id, order: given, .. } = member else { continue };
        let wanted = orders.get(entity).ok().map(resolve);
        if std::mem::replace(given, wanted) == wanted {
            continue;
        }
        let outcome = match wanted.unwrap_or(Some(crowd::Order::Hold)) {
            Some(order) => crowd.order(&[*id], order).map_err(|error| Refused::new(entity, error)),
            None => Err(Refused::new(entity, "its `Order` names an entity with no `FlowField`")),
        };
        outcome.unwrap_or_else(|refusal| _ = refused.write(refusal));
    }
}
