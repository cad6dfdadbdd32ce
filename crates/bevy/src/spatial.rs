//! Queries that find entities.

use crate::roster::Roster;
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use clawfin::ai::Choice;
use clawfin::spatial::{Backend, Error, Index, Item, NearestHit, Pairs, RayHit, Search, Wrap};
use std::ops::Deref;

/// Every entity with a [`Collider`](crate::Collider), where it was when
/// [`ClawfinSystems::Index`](crate::ClawfinSystems::Index) last ran. One that is despawned or disabled, or loses its
/// collider, is gone at once.
///
/// It has every query of an [`Index`]. A key is a row of [`entities`](Self::entities), which has the oldest collider
/// first. So ties go to the oldest, on every peer. Keys last until that set runs again.
#[derive(Resource, Clone, Debug, Default)]
pub struct Spatial {
    pub(crate) index: Index,
    /// With the number of colliders that came before each.
    pub(crate) roster: Roster<u64>,
    admitted: u64,
}

impl Spatial {
    /// Insert this to use another backend than the grid.
    pub fn new(backend: Backend) -> Self {
        Self { index: Index::new(backend), ..Self::default() }
    }

    /// Joins opposite edges of the world, as [`Index::set_wrap`] does. No `Transform` changes.
    pub fn set_wrap(&mut self, wrap: Wrap) -> Result<(), Error> {
        self.index.set_wrap(wrap)
    }

    /// Stops the world wrapping.
    pub fn clear_wrap(&mut self) {
        self.index.clear_wrap();
    }

    /// The entity of each key, to make the columns of a pass and to read its results. A key whose collider has just gone
    /// has [`Entity::PLACEHOLDER`].
    pub fn entities(&self) -> &[Entity] {
        self.roster.entities()
    }

    /// The entity that a key names, unless its collider has gone.
    pub fn entity(&self, key: u64) -> Option<Entity> {
        let entity = *self.entities().get(usize::try_from(key).ok()?)?;
        (entity != Entity::PLACEHOLDER).then_some(entity)
    }

    /// The key of an entity that has a collider.
    pub fn key(&self, entity: Entity) -> Option<u64> {
        self.roster.row(entity).map(|row| row as u64)
    }

    /// Gives an entity a key, if it has none.
    pub(crate) fn admit(&mut self, entity: Entity) {
        if self.key(entity).is_none() {
            self.roster.push(entity, self.admitted);
            self.admitted += 1;
        }
    }

    pub(crate) fn dismiss(&mut self, entity: Entity) {
        self.hide(entity);
        self.roster.remove(entity);
    }

    fn hide(&mut self, entity: Entity) {
        // It may never have been indexed.
        let _ = self.key(entity).map(|key| self.index.remove(key));
    }

    fn found(&self, key: u64) -> Entity {
        self.entity(key).unwrap_or(Entity::PLACEHOLDER)
    }
}

impl Deref for Spatial {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}

impl MapEntities for Spatial {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.roster.map_entities(mapper);
    }
}

pub(crate) fn disable(event: On<Add<Disabled>>, mut spatial: ResMut<Spatial>) {
    spatial.hide(event.entity);
}

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// A result from [`Spatial`], which has a key.
pub trait ToEntity: Sealed {
    /// The entity that it names.
    fn entity(&self, spatial: &Spatial) -> Entity;
}

impl Sealed for Item<'_> {}
impl ToEntity for Item<'_> {
    #[inline]
    fn entity(&self, spatial: &Spatial) -> Entity {
        spatial.found(self.key())
    }
}

impl Sealed for NearestHit {}
impl ToEntity for NearestHit {
    fn entity(&self, spatial: &Spatial) -> Entity {
        spatial.found(self.key)
    }
}

impl Sealed for RayHit {}
impl ToEntity for RayHit {
    fn entity(&self, spatial: &Spatial) -> Entity {
        spatial.found(self.key)
    }
}

impl<const N: usize> Sealed for Choice<N> {}
impl<const N: usize> ToEntity for Choice<N> {
    fn entity(&self, spatial: &Spatial) -> Entity {
        spatial.found(self.key)
    }
}

/// A search of [`Spatial`] that can be collected.
pub trait ToEntities: Sealed {
    /// An entity, or two that touch.
    type Found;

    /// Everything that it finds, oldest first.
    fn entities(self, spatial: &Spatial) -> Vec<Self::Found>;
}

impl Sealed for Search<'_> {}
impl ToEntities for Search<'_> {
    type Found = Entity;

    fn entities(self, spatial: &Spatial) -> Vec<Entity> {
        self.keys().into_iter().map(|key| spatial.found(key)).collect()
    }
}

impl Sealed for Pairs<'_> {}
impl ToEntities for Pairs<'_> {
    type Found = [Entity; 2];

    fn entities(self, spatial: &Spatial) -> Vec<[Entity; 2]> {
        self.keys().into_iter().map(|pair| pair.map(|key| spatial.found(key))).collect()
    }
}
