//! What a tick of the crowd reports.

use super::resource::Crowd;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use clawfin::crowd::Event;

/// Sent for each [event](enum@Event) of each tick of the [`Crowd`], in their order.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CrowdEvent {
    /// An agent has another target, or none.
    #[non_exhaustive]
    TargetChanged {
        /// Its entity.
        agent: Entity,
        /// That of its target.
        target: Option<Entity>,
    },
    /// A blast reached an agent.
    #[non_exhaustive]
    Blasted {
        /// Its entity.
        agent: Entity,
        /// The blast's tag.
        tag: u64,
        /// From 1 at the blast's centre to 0 at its rim.
        strength: f32,
    },
    /// An agent has reached its goal, or the group that has settled around that.
    #[non_exhaustive]
    Arrived {
        /// Its entity.
        agent: Entity,
    },
    /// An agent has no way to its goal.
    #[non_exhaustive]
    Unreachable {
        /// Its entity.
        agent: Entity,
    },
    /// A projectile hit an agent.
    #[non_exhaustive]
    Hit {
        /// The agent's entity.
        agent: Entity,
        /// The projectile's id.
        projectile: u64,
        /// The projectile's tag.
        tag: u64,
        /// Where the projectile was.
        position: Vec2,
    },
    /// A projectile is gone: it hit its last agent or a wall, or its time ran out.
    #[non_exhaustive]
    Spent {
        /// Its id.
        projectile: u64,
        /// Its tag.
        tag: u64,
        /// Where it ended.
        position: Vec2,
        /// The column and row of the wall that stopped it. There is none for the map's edge.
        wall: Option<[u32; 2]>,
    },
}

impl CrowdEvent {
    /// `None` if its agent has no entity.
    pub(super) fn of(event: &Event, crowd: &Crowd) -> Option<Self> {
        let entity = |id| crowd.entity(id);
        Some(match *event {
            Event::TargetChanged { agent, target, .. } => {
                Self::TargetChanged { agent: entity(agent)?, target: target.and_then(entity) }
            }
            Event::Blasted { agent, tag, strength, .. } => {
                Self::Blasted { agent: entity(agent)?, tag, strength }
            }
            Event::Arrived { agent, .. } => Self::Arrived { agent: entity(agent)? },
            Event::Unreachable { agent, .. } => Self::Unreachable { agent: entity(agent)? },
            Event::Hit { agent, projectile, tag, position, .. } => {
                Self::Hit { agent: entity(agent)?, projectile, tag, position: position.into() }
            }
            Event::Spent { projectile, tag, position, wall, .. } => {
                Self::Spent { projectile, tag, position: position.into(), wall }
            }
            _ => return None,
        })
    }
}
