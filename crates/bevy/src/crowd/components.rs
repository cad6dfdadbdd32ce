//! What makes an entity a map, an agent or a goal.

use super::resource::{Crowd, Member};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_math::Vec2;
use bevy_transform::prelude::Transform;
use clawfin::crowd::{self, Goal};
use std::ops::{Deref, DerefMut};

/// The map that the [`Crowd`] walks. It lies where it is [placed](crowd::TileMap::placed), whatever the entity's `Transform`.
///
/// Inserting one starts a new crowd, which keeps only its settings, and which every agent and field joins. Change its tiles
/// here or through the crowd: each tick brings the other up to date.
#[derive(Component, Clone, Debug)]
#[component(on_insert = start, on_remove = stop)]
pub struct TileMap(pub crowd::TileMap);

impl PartialEq for TileMap {
    fn eq(&self, other: &Self) -> bool {
        // A map keeps its hash up to date, so this reads no tile.
        self.hash() == other.hash()
    }
}

impl Deref for TileMap {
    type Target = crowd::TileMap;

    fn deref(&self) -> &crowd::TileMap {
        &self.0
    }
}

impl DerefMut for TileMap {
    fn deref_mut(&mut self) -> &mut crowd::TileMap {
        &mut self.0
    }
}

/// Gives an entity an agent in the [`Crowd`], which then sets the x and y of its `Transform`. Change those to put it
/// somewhere else. It can have no parent.
///
/// This is what the agent starts as, but for its position, which is the entity's. [`Crowd::agent`] has it as it is now,
/// and [`update`](crowd::Crowd::update) changes it.
///
/// Its radius does not scale with the entity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[require(Transform)]
#[component(immutable, on_insert = admit_agent, on_discard = dismiss_agent)]
pub struct Agent(pub crowd::Agent);

macro_rules! setters {
    ($($field:ident: $value:ty),*) => {
        impl Agent {$(
            #[doc = concat!("The same, with this [`", stringify!($field), "`](crowd::Agent#structfield.", stringify!($field), ").")]
            #[must_use]
            pub fn $field(self, $field: $value) -> Self {
                Self(self.0.$field($field))
            }
        )*}
    };
}

setters!(radius: f32, speed: f32, acceleration: f32, weight: f32, team: u8, layers: u32, range: f32, cone: f32, tag: u64,
    velocity: impl Into<[f32; 2]>, heading: impl Into<[f32; 2]>);

/// What an [`Agent`] does. It is given whenever it changes, and the agent holds when it is removed.
#[derive(Component, MapEntities, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Stands.
    #[default]
    Hold,
    /// Walks to a point, round any walls.
    GoTo(Vec2),
    /// Walks to the goal of this entity's [`FlowField`].
    Follow(#[entities] Entity),
    /// Walks straight at its target, and stands while it has none.
    Chase,
    /// Chases while it has a target that it can walk straight to, and otherwise follows this entity's [`FlowField`].
    ChaseOrFollow(#[entities] Entity),
    /// Walks straight away from its target, and stands while it has none.
    Flee,
}

/// Gives the [`Crowd`] a field that leads to this goal, for agents to [follow](Order::Follow).
///
/// The goal is measured from the entity's place, through any parents, and moves with that. It does not turn or scale.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform)]
#[component(on_add = admit_field, on_remove = dismiss_field)]
pub struct FlowField(pub Goal);

impl Default for FlowField {
    /// It leads to the entity itself.
    fn default() -> Self {
        Self(Goal::point([0.0; 2]))
    }
}

fn with_crowd(mut world: DeferredWorld, entity: Entity, change: impl FnOnce(&mut Crowd)) {
    match world.get_resource_mut::<Crowd>() {
        Some(mut crowd) => change(&mut crowd),
        None => log::warn!("{entity} is in no crowd, as `ClawfinPlugin` has not been added"),
    }
}

fn start(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let map = world.get::<TileMap>(entity).map(|map| (entity, map.0.clone()));
    with_crowd(world, entity, |crowd| crowd.start(map));
}

fn stop(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_crowd(world, entity, |crowd| {
        // A newer map may have taken its place.
        if crowd.ledger.map.as_ref().is_some_and(|(owner, _)| *owner == entity) {
            crowd.start(None);
        }
    });
}

fn admit_agent(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_crowd(world, entity, |crowd| crowd.ledger.agents.push(entity, Member::Waiting(None)));
}

fn dismiss_agent(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_crowd(world, entity, |crowd| crowd.dismiss_agent(entity));
}

fn admit_field(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_crowd(world, entity, |crowd| crowd.ledger.fields.push(entity, None));
}

fn dismiss_field(world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    with_crowd(world, entity, |crowd| crowd.dismiss_field(entity));
}
