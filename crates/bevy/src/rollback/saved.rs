//! Copies of one kind of component.

use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{EntityHashSet, EntityMapper};
use bevy_ecs::prelude::*;
use std::fmt::Debug;

/// Every entity with a `C`. A query would leave out the disabled.
pub(super) fn holders<C: Component>(world: &World) -> impl Iterator<Item = Entity> {
    let id = world.component_id::<C>();
    let kinds =
        world.archetypes().iter().filter(move |kind| id.is_some_and(|id| kind.contains(id)));
    kinds.flat_map(|kind| kind.entities()).map(|entity| entity.id())
}

/// The copies of any kind.
pub(super) trait Copies: Debug + Send + Sync {
    /// Gives each entity its copy.
    fn put_back(&self, world: &mut World, mapper: &mut dyn EntityMapper);

    /// Takes the component from every entity that has no copy. The rest must have theirs.
    fn remove_others(&self, world: &mut World, mapper: &mut dyn EntityMapper);
}

#[derive(Debug)]
struct Saved<C> {
    copies: Vec<(Entity, C)>,
    write: fn(&mut EntityWorldMut, C),
}

/// What can be saved.
pub(super) trait Saveable: Component + Clone + PartialEq + Debug {}
impl<C: Component + Clone + PartialEq + Debug> Saveable for C {}

/// Copies the `C` of each of these entities that has one.
pub(super) fn immutable<C: Saveable>(
    world: &World,
    entities: impl Iterator<Item = Entity>,
) -> Box<dyn Copies> {
    save::<C>(world, entities, |entity, copy| _ = entity.insert(copy))
}

/// The same, to be put back in place. That runs no hook or observer, and so is much faster.
pub(super) fn mutable<C: Saveable<Mutability = Mutable>>(
    world: &World,
    entities: impl Iterator<Item = Entity>,
) -> Box<dyn Copies> {
    save::<C>(world, entities, |entity, copy| match entity.get_mut::<C>() {
        Some(mut present) => *present = copy,
        None => _ = entity.insert(copy),
    })
}

fn save<C: Saveable>(
    world: &World,
    entities: impl Iterator<Item = Entity>,
    write: fn(&mut EntityWorldMut, C),
) -> Box<dyn Copies> {
    let copy = |entity| Some((entity, world.get::<C>(entity)?.clone()));
    Box::new(Saved { copies: entities.filter_map(copy).collect(), write })
}

impl<C: Saveable> Copies for Saved<C> {
    fn put_back(&self, world: &mut World, mut mapper: &mut dyn EntityMapper) {
        for (entity, copy) in &self.copies {
            // An observer of the game's may have despawned it.
            let Ok(mut entity) = world.get_entity_mut(mapper.get_mapped(*entity)) else { continue };
            let mut copy = copy.clone();
            C::map_entities(&mut copy, &mut mapper);
            if entity.get::<C>() != Some(&copy) {
                (self.write)(&mut entity, copy);
            }
        }
    }

    fn remove_others(&self, world: &mut World, mapper: &mut dyn EntityMapper) {
        if holders::<C>(world).count() == self.copies.len() {
            return;
        }
        let kept: EntityHashSet =
            self.copies.iter().map(|&(entity, _)| mapper.get_mapped(entity)).collect();
        let others: Vec<_> = holders::<C>(world).filter(|entity| !kept.contains(entity)).collect();
        for entity in others {
            if let Ok(mut entity) = world.get_entity_mut(entity) {
                entity.remove::<C>();
            }
        }
    }
}
