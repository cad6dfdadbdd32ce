//! Entities that are rigid bodies.

use crate::Refused;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::Transform;
use clawfin::physics::{self, Blueprint, Settings};
use std::collections::HashMap;
use std::ops::{Deref, DerefMut};

/// Gives an entity a disc, an arm or a wall in [`Physics`], for as long as it has this component.
///
/// The blueprint is measured from the entity's `Transform`, unturned. From then on a body sets the x, y
/// and rotation of that, so give it no parent, and move it through `Physics`.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[component(immutable, on_insert = spawn, on_discard = despawn)]
pub struct RigidBody(pub Blueprint);

/// The [`physics::World`] of the [`RigidBody`] entities, whose calls take the [`id`](Self::id)s of theirs.
/// Its gravity starts at `[0, -10]`, as y points up.
#[derive(Resource, Debug)]
pub struct Physics {
    world: physics::World,
    ids: EntityHashMap<u64>,
    entities: HashMap<u64, Entity>,
}

/// [`Physics`] at one moment.
#[derive(Clone, Debug)]
pub struct PhysicsSnapshot {
    world: physics::Snapshot,
    ids: EntityHashMap<u64>,
}

impl Physics {
    /// Copies the world, and which entity has which body.
    pub fn snapshot(&self) -> PhysicsSnapshot {
        PhysicsSnapshot { world: self.world.snapshot(), ids: self.ids.clone() }
    }

    /// Rolls the world back. It spawns no entity: the body of one that has since been despawned stays gone, and
    /// one that has since been spawned has no body until its `RigidBody` is inserted again.
    pub fn restore(&mut self, snapshot: &PhysicsSnapshot) {
        self.world.restore(&snapshot.world);
        self.ids.retain(|entity, id| snapshot.ids.get(entity) == Some(id));
        self.entities = self.ids.iter().map(|(&entity, &id)| (id, entity)).collect();
        let mut orphans: Vec<_> =
            snapshot.ids.values().filter(|id| !self.entities.contains_key(id)).collect();
        orphans.sort_unstable();
        orphans.into_iter().for_each(|&id| _ = self.world.despawn(id));
    }

    /// The id of an entity's body or wall.
    pub fn id(&self, entity: Entity) -> Option<u64> {
        self.ids.get(&entity).copied()
    }

    /// The entity that has this id, unless it has been despawned.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.entities.get(&id).copied()
    }

    /// The entities of an event or a contact, unless either has been despawned.
    pub fn entities(&self, [first, second]: [u64; 2]) -> Option<[Entity; 2]> {
        Some([self.entity(first)?, self.entity(second)?])
    }
}

impl Default for Physics {
    fn default() -> Self {
        let mut settings = Settings::default();
        settings.gravity[1] *= -1.0;
        let world = physics::World::new(settings).expect("gravity may point either way");
        Self { world, ids: EntityHashMap::default(), entities: HashMap::new() }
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

fn spawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some((body, transform)) =
        world.get::<RigidBody>(entity).zip(world.get::<Transform>(entity))
    else {
        return;
    };
    let blueprint = body.0.clone().moved(transform.translation.truncate());
    if world.get::<ChildOf>(entity).is_some() {
        world.write_message(Refused::new(entity, "a `RigidBody` can have no parent"));
        return;
    }
    let Some(mut physics) = world.get_resource_mut::<Physics>() else {
        return log::warn!(
            "{entity} has no body, as it was spawned before `ClawfinPlugin` was added"
        );
    };
    match physics.spawn(blueprint) {
        Ok(id) => {
            physics.ids.insert(entity, id);
            physics.entities.insert(id, entity);
        }
        Err(error) => _ = world.write_message(Refused::new(entity, error)),
    }
}

fn despawn(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut physics) = world.get_resource_mut::<Physics>()
        && let Some(id) = physics.ids.remove(&entity)
    {
        physics.entities.remove(&id);
        // The game may have despawned it through `Physics` already.
        let _ = physics.despawn(id);
    }
}

pub(crate) fn step(
    mut physics: ResMut<Physics>,
    mut bodies: Query<(Entity, &mut Transform), With<RigidBody>>,
) {
    physics.step();
    for (entity, mut transform) in &mut bodies {
        if let Some(row) = physics.id(entity).and_then(|id| physics.bodies().row_of(id)) {
            let mut pose = transform.with_rotation(Default::default());
            (pose.translation.x, pose.translation.y) =
                (physics.bodies().xs()[row], physics.bodies().ys()[row]);
            pose.rotate_z(physics.angles()[row]);
            transform.set_if_neq(pose);
        }
    }
}
