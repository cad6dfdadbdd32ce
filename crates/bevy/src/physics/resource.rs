//! The world, and which entity has which of its bodies.

use crate::clock::Fitted;
use crate::pose::Pose;
use crate::roster::{Owners, Roster};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use clawfin::physics::{self, Settings, Shelf};
use std::ops::{Deref, DerefMut};

/// The [`physics::World`] of the [`RigidBody`](crate::RigidBody) entities, whose calls take the [`id`](Self::id)s of theirs.
/// Its gravity starts at `[0, -10]`, as y points up.
#[derive(Resource, Debug)]
pub struct Physics {
    pub(super) world: physics::World,
    pub(super) ledger: Ledger,
}

/// [`Physics`] at one moment.
#[derive(Clone, Debug)]
pub struct PhysicsSnapshot {
    world: physics::Snapshot,
    ledger: Ledger,
}

/// What the plugin knows of a world, and rolls back with it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    pub(super) members: Roster<Member>,
    pub(super) owners: Owners,
    /// Of the ids that were despawned since the last step, whose contacts end in the next.
    pub(super) departed: Owners,
    /// The things of entities that are disabled, or in an impossible place.
    pub(super) shelf: Shelf,
    pub(super) step_seconds: Fitted<f32>,
    pub(super) substeps: Fitted<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) id: u64,
    pub(super) kind: Kind,
    /// Where its entity was when the two last agreed.
    pub(super) pose: Option<Pose>,
    /// Where its entity was in the snapshot that was restored since the last step. The game may put it back there too.
    pub(super) restored: Option<Pose>,
    pub(super) is_enabled: bool,
    /// Whether it has been stepped since it was spawned or enabled, and so moves its entity.
    pub(super) leads: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Body(Frame),
    Wall(Mount),
}

/// The pose for which a wall's joints are anchored. A wall has no pose in the world, only a shape.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mount {
    pub(super) position: Vec2,
    pub(super) angle: f32,
}

/// How a body stands to its entity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The scale of its present shape.
    pub(super) scale: Vec2,
    /// Its centre of mass at that scale.
    pub(super) centre: Vec2,
    /// Its blueprint's angle, until the entity has taken that.
    pub(super) angle: f32,
}

impl Physics {
    /// Copies the world, and which entity has which body.
    pub fn snapshot(&self) -> PhysicsSnapshot {
        PhysicsSnapshot { world: self.world.snapshot(), ledger: self.ledger.clone() }
    }

    /// Rolls the world back. It spawns no entity: the body of one that has since been despawned stays gone, and
    /// one that has since been spawned has no body until its `RigidBody` is inserted again. For those, and for the rest of
    /// the plugin, use [`rollback`](crate::rollback).
    pub fn restore(&mut self, snapshot: &PhysicsSnapshot) {
        let present = std::mem::take(&mut self.ledger.members);
        self.adopt(snapshot, &mut ());
        let mut orphans = Vec::new();
        for (entity, member) in self.ledger.members.iter_mut() {
            match present.get(entity).filter(|now| now.id == member.id) {
                // Its entity is where the body went later, which is no wish of the game's.
                Some(now) if matches!(member.kind, Kind::Body(_)) => {
                    member.restored = member.restored.or(member.pose);
                    member.pose = now.pose;
                }
                Some(_) => {}
                None => orphans.push(entity),
            }
        }
        orphans.into_iter().for_each(|entity| self.dismiss(entity));
    }

    /// Becomes a snapshot whose entities are all as they were then.
    pub(crate) fn adopt(&mut self, snapshot: &PhysicsSnapshot, mapper: &mut impl EntityMapper) {
        self.world.restore(&snapshot.world);
        self.ledger = snapshot.ledger.clone();
        self.ledger.members.map_entities(mapper);
        self.ledger.owners.map_entities(mapper);
        self.ledger.departed.map_entities(mapper);
    }

    /// The id of an entity's body or wall. A disabled entity has none.
    pub fn id(&self, entity: Entity) -> Option<u64> {
        let id = self.ledger.members.get(entity)?.id;
        (!self.ledger.shelf.holds(id)).then_some(id)
    }

    /// The entity that has this id, unless it has been despawned.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.ledger.owners.get(id)
    }

    /// The entities of an event or a contact, unless either has been despawned.
    pub fn entities(&self, [first, second]: [u64; 2]) -> Option<[Entity; 2]> {
        Some([self.entity(first)?, self.entity(second)?])
    }

    pub(super) fn dismiss(&mut self, entity: Entity) {
        let Ledger { members, owners, departed, shelf, .. } = &mut self.ledger;
        if let Some(Member { id, .. }) = members.remove(entity) {
            departed.0.extend(owners.0.remove_entry(&id));
            shelf.discard(id);
            // The game may have despawned it through `Physics` already.
            let _ = self.world.despawn(id);
        }
    }
}

impl Default for Physics {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.gravity[1] *= -1.0;
        let world = physics::World::new(settings).expect("gravity may point either way");
        Self { world, ledger: Ledger::default() }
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
