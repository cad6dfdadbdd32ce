//! Entities' shapes.

use crate::Spatial;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::Transform;
use clawfin::spatial::{DEFAULT_LAYER, Shape};

/// Puts an entity in [`Spatial`].
///
/// Its shape follows the entity's x and y in the world, through any parents, and never scales. It turns only on a
/// [`CrowdWall`], or on a [`RigidBody`](crate::RigidBody) that is a wall.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[component(on_remove = forget)]
#[non_exhaustive]
pub struct Collider {
    /// Measured from the entity.
    pub shape: Shape,
    /// The layers that it is in, one a bit: the first unless set.
    pub layers: u32,
}

impl Collider {
    /// A disc around the entity. An index of these alone is the fastest.
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle([0.0; 2], radius))
    }

    /// Any shape.
    pub fn new(shape: Shape) -> Self {
        Self { shape, layers: DEFAULT_LAYER }
    }

    /// Puts it in these layers.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

fn forget(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spatial) = world.get_resource_mut::<Spatial>() {
        spatial.forget(entity);
    }
}

/// Makes an entity's [`Collider`] one that the [`Crowd`](crate::Crowd) slides along. That then turns with the entity.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CrowdWall;
