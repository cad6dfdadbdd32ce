//! Entities in the order that they came.
//!
//! Entities' numbers differ between peers, and the order of a query changes with a rollback. So whatever reaches a
//! result goes in this order.

use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use std::collections::HashMap;

const NO_ROW: u32 = u32::MAX;

/// A value for each of some entities. One that leaves keeps its row vacant until the next [`tidy`](Self::tidy).
#[derive(Clone, Debug)]
pub(crate) struct Roster<T> {
    /// A vacant row has the placeholder.
    entities: Vec<Entity>,
    values: Vec<Option<T>>,
    /// By the index of an entity.
    rows: Vec<u32>,
    has_vacancies: bool,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self { entities: Vec::new(), values: Vec::new(), rows: Vec::new(), has_vacancies: false }
    }
}

impl<T> Roster<T> {
    /// Gives an entity the last row.
    pub(crate) fn push(&mut self, entity: Entity, value: T) {
        self.remove(entity);
        self.set_row(entity, self.entities.len());
        self.entities.push(entity);
        self.values.push(Some(value));
    }

    pub(crate) fn remove(&mut self, entity: Entity) -> Option<T> {
        let row = self.row(entity)?;
        (self.entities[row], self.has_vacancies) = (Entity::PLACEHOLDER, true);
        self.values[row].take()
    }

    #[inline]
    pub(crate) fn row(&self, entity: Entity) -> Option<usize> {
        let row = *self.rows.get(entity.index_u32() as usize)? as usize;
        (self.entities.get(row) == Some(&entity)).then_some(row)
    }

    pub(crate) fn get(&self, entity: Entity) -> Option<&T> {
        self.values[self.row(entity)?].as_ref()
    }

    pub(crate) fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.row(entity).and_then(|row| self.values[row].as_mut())
    }

    /// By row.
    pub(crate) fn entities(&self) -> &[Entity] {
        &self.entities
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        let rows = self.entities.iter().zip(&mut self.values);
        rows.filter_map(|(&entity, value)| Some((entity, value.as_mut()?)))
    }

    /// Closes up the vacant rows.
    pub(crate) fn tidy(&mut self) {
        if !std::mem::take(&mut self.has_vacancies) {
            return;
        }
        let mut kept = 0;
        for row in 0..self.entities.len() {
            let entity = self.entities[row];
            if entity != Entity::PLACEHOLDER {
                self.values.swap(kept, row);
                (self.entities[kept], self.rows[entity.index_u32() as usize]) =
                    (entity, kept as u32);
                kept += 1;
            }
        }
        self.entities.truncate(kept);
        self.values.truncate(kept);
    }

    fn set_row(&mut self, entity: Entity, row: usize) {
        let index = entity.index_u32() as usize;
        self.rows.resize(self.rows.len().max(index + 1), NO_ROW);
        self.rows[index] = row as u32;
    }
}

impl<T> MapEntities for Roster<T> {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        for row in 0..self.entities.len() {
            if self.entities[row] != Entity::PLACEHOLDER {
                self.entities[row].map_entities(mapper);
                self.set_row(self.entities[row], row);
            }
        }
    }
}

/// The entity that has each of the engine's ids. It is only ever looked up, so its order reaches nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Owners(pub(crate) HashMap<u64, Entity>);

impl Owners {
    pub(crate) fn get(&self, id: u64) -> Option<Entity> {
        self.0.get(&id).copied()
    }
}

impl MapEntities for Owners {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0.values_mut().for_each(|entity| entity.map_entities(mapper));
    }
}
