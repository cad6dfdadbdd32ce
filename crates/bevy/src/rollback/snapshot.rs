//! The plugin's resources and components at one moment.

use super::saved::{Copies, Saveable, holders, immutable, mutable};
use crate::crowd::{self, Agent, FlowField, Order, TileMap};
#[cfg(feature = "fish")]
use crate::ocean::{Ocean, Pace};
use crate::push_apart::Pass;
use crate::{Collider, Contacts, Crowd, CrowdWall, Interpolated, PolygonCollider};
use crate::{Physics, PhysicsSnapshot, RigidBody, Spatial};
use bevy_ecs::component::Mutable;
use bevy_ecs::entity::{EntityHashSet, EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use bevy_transform::prelude::Transform;
use std::sync::Arc;

/// All that the plugin simulates, at one moment: its resources, its components, and the `Transform` of each entity that has
/// one of those. A clone shares the copies, and so costs nothing.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<State>);

#[derive(Debug)]
struct State {
    entities: Vec<Entity>,
    transforms: Box<dyn Copies>,
    components: Vec<Box<dyn Copies>>,
    /// It is no part of the simulation, so a rollback leaves it on any other entity.
    interpolated: Box<dyn Copies>,
    spatial: Option<Spatial>,
    physics: Option<PhysicsSnapshot>,
    crowd: Option<crowd::Snapshot>,
    pass: Option<Pass>,
    #[cfg(feature = "fish")]
    ocean: (Option<clawfin::fish::Snapshot>, Option<Pace>),
}

impl Snapshot {
    /// The entities that it has components of, in no promised order.
    pub fn entities(&self) -> &[Entity] {
        &self.0.entities
    }
}

/// Copies all that the plugin simulates.
pub fn snapshot(world: &World) -> Snapshot {
    let mut all = Everyone { world, entities: Vec::new(), seen: EntityHashSet::new() };
    let components = vec![
        all.mutable::<Collider>(),
        all.mutable::<PolygonCollider>(),
        all.mutable::<Crowd>(),
        all.mutable::<CrowdWall>(),
        all.immutable::<RigidBody>(),
        all.mutable::<Contacts>(),
        all.mutable::<TileMap>(),
        all.immutable::<Agent>(),
        all.mutable::<Order>(),
        all.mutable::<FlowField>(),
    ];
    let entities = || all.entities.iter().copied();
    Snapshot(Arc::new(State {
        transforms: mutable::<Transform>(world, entities()),
        components,
        interpolated: mutable::<Interpolated>(world, entities()),
        entities: all.entities,
        spatial: world.get_resource().cloned(),
        physics: world.get_resource().map(Physics::snapshot),
        crowd: world.get_resource().map(crowd::Crowd::save),
        pass: world.get_resource().cloned(),
        #[cfg(feature = "fish")]
        ocean: (
            world.get_resource::<Ocean>().map(|ocean| ocean.snapshot()),
            world.get_resource().cloned(),
        ),
    }))
}

/// Rolls the plugin back, so that it goes on with the same bits. It spawns and despawns no entity.
///
/// First spawn an entity for each of the snapshot's [`entities`](Snapshot::entities) that has gone, which may be empty,
/// and restore any `ChildOf` and `Disabled`, and the `Transform`s of mere parents. `mapper` gives the present entity for
/// each old one: it may be an `EntityHashMap`, or `&mut ()` if none has changed. An entity that has joined since
/// loses the plugin's components.
///
/// If an entity is missing, or two are mapped to one, this fails and changes nothing.
pub fn restore(world: &mut World, snapshot: &Snapshot, mapper: &mut impl EntityMapper) -> Result {
    let state = &*snapshot.0;
    let mut present = EntityHashSet::with_capacity(state.entities.len());
    for &old in &state.entities {
        let new = world.get_entity(mapper.get_mapped(old))?.id();
        if !present.insert(new) {
            return Err(format!("{old} and another entity are both mapped to {new}").into());
        }
    }

    // Their hooks change the resources in any order, so those come last.
    let components = state.components.iter();
    let all =
        [&state.transforms].into_iter().chain(components.clone()).chain([&state.interpolated]);
    all.for_each(|copies| copies.put_back(world, mapper));
    components.for_each(|copies| copies.remove_others(world, mapper));

    if let Some(mut spatial) = state.spatial.clone() {
        spatial.map_entities(mapper);
        world.insert_resource(spatial);
    }
    if let Some(physics) = &state.physics {
        world.get_resource_or_init::<Physics>().adopt(physics, mapper);
    }
    if let Some(crowd) = &state.crowd {
        world.get_resource_or_init::<crowd::Crowd>().adopt(crowd, mapper);
    }
    state.pass.iter().for_each(|pass| world.insert_resource(pass.clone()));
    #[cfg(feature = "fish")]
    {
        let (saved, pace) = &state.ocean;
        match (saved, world.get_resource_mut::<Ocean>()) {
            (Some(saved), Some(mut ocean)) => ocean.restore(saved),
            (Some(saved), None) => world.insert_resource(Ocean(saved.clone().into())),
            (None, _) => _ = world.remove_resource::<Ocean>(),
        }
        pace.iter().for_each(|pace| world.insert_resource(pace.clone()));
    }
    Ok(())
}

/// Saves each kind of component from every entity that has it, and lists those once.
struct Everyone<'a> {
    world: &'a World,
    entities: Vec<Entity>,
    seen: EntityHashSet,
}

impl Everyone<'_> {
    fn mutable<C: Saveable<Mutability = Mutable>>(&mut self) -> Box<dyn Copies> {
        mutable::<C>(self.world, self.holders::<C>())
    }

    fn immutable<C: Saveable>(&mut self) -> Box<dyn Copies> {
        immutable::<C>(self.world, self.holders::<C>())
    }

    fn holders<C: Component>(&mut self) -> impl Iterator<Item = Entity> {
        holders::<C>(self.world).inspect(|&entity| {
            if self.seen.insert(entity) {
                self.entities.push(entity);
            }
        })
    }
}
