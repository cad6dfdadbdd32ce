//! The world, and which entity has which of its bodies.

use crate::pose::Pose;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use clawfin::physics::{self, Settings, Shelf};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// The [`physics::World`] of the [`RigidBody`](crate::RigidBody) entities, whose calls take the [`id`](Self::id)s of theirs.
/// Its gravity starts at `[0, -10]`, as y points up.
#[derive(Resource, Debug)]
pub struct Physics {
    pub(super) world: physics::World,
    pub(super) roster: Roster,
}

/// [`Physics`] at one moment.
#[derive(Clone, Debug)]
pub struct PhysicsSnapshot {
    world: physics::Snapshot,
    roster: Roster,
}

/// What the plugin knows of a world, and rolls back with it.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    pub(super) members: EntityHashMap<Member>,
    pub(super) entities: HashMap<u64, Entity>,
    /// The ids that were despawned since the last step, whose contacts end in the next.
    pub(super) departed: HashMap<u64, Entity>,
    /// The things of entities that are disabled, or in an impossible place.
    pub(super) shelf: Shelf,
    /// For each two entities that touch, how many pairs of their things do.
    pub(super) touching: HashMap<[Entity; 2], u32>,
    pub(super) fitted: Fitted,
}

/// The settings that the plugin chose for the last tick. Any other value but the default is the game's own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fitted {
    pub(super) step_seconds: Option<f32>,
    pub(super) substeps: Option<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Member {
    pub(super) id: u64,
    /// The other ids of a wall that is in pieces.
    pub(super) pieces: Vec<u64>,
    /// A body's centre of mass, from its entity. `None` for a wall.
    pub(super) centre: Option<Vec2>,
    /// Where its entity was when the two last agreed.
    pub(super) pose: Option<Pose>,
    pub(super) is_enabled: bool,
    /// Whether it has been stepped since it was spawned or enabled, and so moves its entity.
    pub(super) leads: bool,
}

impl Member {
    pub(super) fn ids(&self) -> impl Iterator<Item = u64> {
        std::iter::once(self.id).chain(self.pieces.iter().copied())
    }
}

impl Physics {
    /// Copies the world, and which entity has which body.
    pub fn snapshot(&self) -> PhysicsSnapshot {
        PhysicsSnapshot { world: self.world.snapshot(), roster: self.roster.clone() }
    }

    /// Rolls the world back. It spawns no entity: the body of one that has since been despawned stays gone, and
    /// one that has since been spawned has no body until its `RigidBody` is inserted again.
    pub fn restore(&mut self, snapshot: &PhysicsSnapshot) {
        self.world.restore(&snapshot.world);
        let present = std::mem::replace(&mut self.roster, snapshot.roster.clone()).members;
        let mut orphans = Vec::new();
        for (&entity, member) in &mut self.roster.members {
            match present.get(&entity).filter(|now| now.id == member.id) {
                // Its entity is where the body went later, which is no wish of the game's.
                Some(now) if member.centre.is_some() => member.pose = now.pose,
                Some(_) => {}
                None => orphans.push((member.id, entity)),
            }
        }
        orphans.sort_unstable();
        orphans.into_iter().for_each(|(_, entity)| self.dismiss(entity));
    }

    /// The id of an entity's body or wall, or of the first piece of a wall. A disabled entity has none.
    pub fn id(&self, entity: Entity) -> Option<u64> {
        let id = self.roster.members.get(&entity)?.id;
        (!self.roster.shelf.holds(id)).then_some(id)
    }

    /// The entity that has this id, unless it has been despawned.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.roster.entities.get(&id).copied()
    }

    /// The entities of an event or a contact, unless either has been despawned.
    pub fn entities(&self, [first, second]: [u64; 2]) -> Option<[Entity; 2]> {
        Some([self.entity(first)?, self.entity(second)?])
    }

    pub(super) fn dismiss(&mut self, entity: Entity) {
        if let Some(member) = self.roster.members.remove(&entity) {
            member.ids().for_each(|id| self.remove(id));
        }
    }

    pub(super) fn remove(&mut self, id: u64) {
        let roster = &mut self.roster;
        roster.departed.extend(roster.entities.remove_entry(&id));
        roster.shelf.discard(id);
        // The game may have despawned it through `Physics` already.
        let _ = self.world.despawn(id);
    }
}

impl Default for Physics {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.gravity[1] *= -1.0;
        let world = physics::World::new(settings).expect("gravity may point either way");
        Self { world, roster: Roster::default() }
    }
}

impl Deref for Physics {
    type Target = physics::World;

    fn deref(&self) -> &physics::World {
        &self.world
    }
}

impl DerefMut for Physics {
    fn deref_mut(&mut self) -> &mut physics::World {
        &mut self.world
    }
}
