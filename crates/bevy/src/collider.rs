//! Entities' shapes.

use crate::Spatial;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::prelude::Transform;
use clawfin::math;
use clawfin::spatial::{DEFAULT_LAYER, Polygon, Shape};

/// Puts an entity in [`Spatial`].
///
/// Its shape moves, turns and scales with the entity, through any parents. A radius stays round, and takes the greater
/// of the scales along x and y.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform)]
#[component(on_add = admit, on_remove = dismiss)]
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

    /// Its radius in the world, if it is a circle around an entity with this transform and no parent.
    #[inline(always)]
    pub(crate) fn radius(&self, transform: &Transform) -> Option<f32> {
        let Shape::Circle { centre: [0.0, 0.0], radius } = self.shape else { return None };
        Some(radius * math::max(transform.scale.x.abs(), transform.scale.y.abs()))
    }
}

impl Default for Collider {
    /// A point at the entity.
    fn default() -> Self {
        Self::circle(0.0)
    }
}

/// Gives an entity a [`Collider`] that is this polygon, in place of its own shape.
///
/// It is a component of its own so that colliders stay small, which keeps a large index fast.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Collider)]
pub struct PolygonCollider(pub Polygon);

fn admit(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spatial) = world.get_resource_mut::<Spatial>() {
        spatial.admit(entity);
    }
}

fn dismiss(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(mut spatial) = world.get_resource_mut::<Spatial>() {
        spatial.dismiss(entity);
    }
}
