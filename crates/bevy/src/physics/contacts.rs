//! Tells the game what touches what.

use super::resource::Physics;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use clawfin::physics::{ContactPoint, Event};

/// Sent when two [`RigidBody`](crate::RigidBody) entities begin or cease to touch.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum PhysicsEvent {
    /// They touch now, or one has entered a sensor.
    #[non_exhaustive]
    Began {
        /// The one whose `RigidBody` is older comes first.
        entities: [Entity; 2],
        /// Where they met.
        point: Vec2,
        /// The unit vector across their surfaces there, from the first toward the second.
        normal: Vec2,
        /// How fast they were closing along that normal, in units a second.
        approach_speed: f32,
        /// The impulse that stops or bounces them. It is 0 for a sensor, and where neither can be pushed.
        impulse: f32,
    },
    /// They have parted, or one of them was disabled or despawned.
    #[non_exhaustive]
    Ended {
        /// As they were in `Began`.
        entities: [Entity; 2],
    },
}

impl PhysicsEvent {
    /// The two entities.
    pub fn entities(&self) -> [Entity; 2] {
        let (Self::Began { entities, .. } | Self::Ended { entities }) = *self;
        entities
    }

    /// `None` if one of the two things has no entity.
    pub(super) fn of(event: &Event, physics: &Physics) -> Option<Self> {
        let entity = |id| physics.entity(id).or(physics.ledger.departed.get(id));
        let entities = [entity(event.ids()[0])?, entity(event.ids()[1])?];
        match *event {
            Event::Began { point, normal, approach_speed, impulse, .. } => {
                let (point, normal) = (point.into(), normal.into());
                Some(Self::Began { entities, point, normal, approach_speed, impulse })
            }
            Event::Ended { .. } => Some(Self::Ended { entities }),
            _ => None,
        }
    }
}

/// Add this to a [`RigidBody`](crate::RigidBody) entity, and it has what that touched in the last step.
#[derive(Component, MapEntities, Clone, Debug, Default, PartialEq)]
pub struct Contacts {
    #[entities]
    entities: Vec<Entity>,
    points: Vec<ContactPoint>,
}

impl Contacts {
    /// The entities that it touches, sensors too, oldest first.
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// Where it touches solid things. [`Physics::entity`] gives the entity of a point's `other`.
    pub fn points(&self) -> &[ContactPoint] {
        &self.points
    }
}

pub(crate) fn list_contacts(physics: Res<Physics>, mut all: Query<(Entity, &mut Contacts)>) {
    let mut wanted: Vec<u64> = all.iter().filter_map(|(entity, _)| physics.id(entity)).collect();
    wanted.sort_unstable();
    let both_ways = physics.touching_pairs().flat_map(|[a, b]| [[a, b], [b, a]]);
    let mut pairs: Vec<_> = both_ways.filter(|[id, _]| wanted.binary_search(id).is_ok()).collect();
    pairs.sort_unstable();
    pairs.dedup();
    for (entity, mut contacts) in &mut all {
        let of = |id: u64| {
            let from = pairs.partition_point(|pair| pair[0] < id);
            let others = pairs[from..].iter().take_while(|pair| pair[0] == id);
            let entities = others.filter_map(|pair| physics.entity(pair[1])).collect();
            Contacts { entities, points: physics.contacts(id).unwrap_or_default() }
        };
        contacts.set_if_neq(physics.id(entity).map(of).unwrap_or_default());
    }
}
