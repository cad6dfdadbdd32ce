//! Queries that find entities.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use clawfin::ai::Choice;
use clawfin::spatial::{Backend, Index, Item, NearestHit, Pairs, RayHit, Search};
use std::ops::Deref;

/// Every entity with a [`Collider`](crate::Collider), where it was when
/// [`ClawfinSystems::Index`](crate::ClawfinSystems::Index) last ran. One that is despawned or disabled, or loses its
/// collider, is gone at once.
///
/// It has every query of an [`Index`]. Keys are entities' bits: [`ToEntity`] and [`ToEntities`] turn
/// results back. As they are large, a neighbour pass ends in `map_with_keys` or `fold`.
#[derive(Resource, Debug, Default)]
pub struct Spatial {
    pub(crate) index: Index,
}

impl Spatial {
    /// Insert this to use another backend than the grid.
    pub fn new(backend: Backend) -> Self {
        Self { index: Index::new(backend) }
    }

    /// The entity that one of its keys names.
    #[inline]
    pub fn entity(key: u64) -> Entity {
        Entity::try_from_bits(key).unwrap_or(Entity::PLACEHOLDER)
    }

    pub(crate) fn forget(&mut self, entity: Entity) {
        // It may never have been indexed.
        let _ = self.index.remove(entity.to_bits());
    }
}

impl Deref for Spatial {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}

pub(crate) fn disable(event: On<Add<Disabled>>, mut spatial: ResMut<Spatial>) {
    spatial.forget(event.entity);
}

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// A result from [`Spatial`], which has a key.
pub trait ToEntity: Sealed {
    /// The entity that it names.
    fn entity(&self) -> Entity;
}

impl Sealed for Item<'_> {}
impl ToEntity for Item<'_> {
    #[inline]
    fn entity(&self) -> Entity {
        Spatial::entity(self.key())
    }
}

impl Sealed for NearestHit {}
impl ToEntity for NearestHit {
    fn entity(&self) -> Entity {
        Spatial::entity(self.key)
    }
}

impl Sealed for RayHit {}
impl ToEntity for RayHit {
    fn entity(&self) -> Entity {
        Spatial::entity(self.key)
    }
}

impl<const N: usize> Sealed for Choice<N> {}
impl<const N: usize> ToEntity for Choice<N> {
    fn entity(&self) -> Entity {
        Spatial::entity(self.key)
    }
}

/// A search of [`Spatial`] that can be collected.
pub trait ToEntities: Sealed {
    /// An entity, or two that touch.
    type Found;

    /// Everything that it finds, in the order of `keys`.
    fn entities(self) -> Vec<Self::Found>;
}

impl Sealed for Search<'_> {}
impl ToEntities for Search<'_> {
    type Found = Entity;

    fn entities(self) -> Vec<Entity> {
        self.keys().into_iter().map(Spatial::entity).collect()
    }
}

impl Sealed for Pairs<'_> {}
impl ToEntities for Pairs<'_> {
    type Found = [Entity; 2];

    fn entities(self) -> Vec<[Entity; 2]> {
        self.keys().into_iter().map(|pair| pair.map(Spatial::entity)).collect()
    }
}
