//! The crowd, and which entity has which of its agents and fields.

use crate::clock::Fitted;
use crate::roster::{Owners, Roster};
use bevy_ecs::entity::{EntityMapper, MapEntities};
use bevy_ecs::prelude::*;
use clawfin::crowd::{self, Agent, Order, Settings, TileMap};
use std::ops::{Deref, DerefMut};

/// The [`crowd::Crowd`] of the [`Agent`](super::Agent) entities, whose calls take the [`id`](Self::id)s of theirs. It is
/// stepped while there is a [`TileMap`](super::TileMap).
#[derive(Resource, Debug)]
pub struct Crowd {
    /// Whether it steps [among](crowd::Crowd::step_among) the bodies and walls of [`Physics`](crate::Physics), which then
    /// block its agents and are pushed by them. It does not unless set.
    pub steps_among_bodies: bool,
    pub(super) crowd: crowd::Crowd,
    pub(super) ledger: Ledger,
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    steps_among_bodies: bool,
    crowd: crowd::Snapshot,
    ledger: Ledger,
}

/// What the plugin knows of a crowd, and rolls back with it.
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    /// The entity whose map it has, and that map as it was when the two last agreed.
    pub(super) map: Option<(Entity, TileMap)>,
    pub(super) agents: Roster<Member>,
    /// Each has an id once it is in the crowd.
    pub(super) fields: Roster<Option<u64>>,
    pub(super) owners: Owners,
    pub(super) step_seconds: Fitted<f32>,
}

#[derive(Clone, Debug)]
pub(super) enum Member {
    /// It joins before the next tick that it can. One that has been in the crowd comes back as it left.
    Waiting(Option<Box<Agent>>),
    Walking {
        id: u64,
        /// Where the crowd last put its entity.
        place: [f32; 2],
        /// What its `Order` last came to, which is `Some(None)` if that names no field.
        order: Option<Option<Order>>,
    },
}

impl Crowd {
    /// Whether there is a [`TileMap`](super::TileMap). Without one, its own [`map`](crowd::Crowd::map) is a single tile.
    pub fn has_map(&self) -> bool {
        self.ledger.map.is_some()
    }

    /// The id of an entity's agent. That joins just before the entity's first tick, and is out while it is disabled.
    pub fn id(&self, entity: Entity) -> Option<u64> {
        match self.ledger.agents.get(entity)? {
            Member::Walking { id, .. } => Some(*id),
            Member::Waiting(_) => None,
        }
    }

    /// The same for its [`FlowField`](super::FlowField).
    pub fn field_id(&self, entity: Entity) -> Option<u64> {
        *self.ledger.fields.get(entity)?
    }

    /// The entity of the agent or the field that has this id.
    pub fn entity(&self, id: u64) -> Option<Entity> {
        self.ledger.owners.get(id)
    }

    /// An entity's agent as it is now, with its velocity, heading, status and target.
    pub fn agent(&self, entity: Entity) -> Option<Agent> {
        Some(self.get(self.id(entity)?)?.0)
    }

    /// Starts a new crowd with the same settings, which every agent and field waits to join.
    pub(super) fn start(&mut self, map: Option<(Entity, TileMap)>) {
        let ledger = &mut self.ledger;
        ledger.map.clone_from(&map);
        ledger.agents.iter_mut().for_each(|(_, member)| *member = Member::Waiting(None));
        ledger.fields.iter_mut().for_each(|(_, id)| *id = None);
        ledger.owners.0.clear();
        self.crowd = empty(map.map(|(_, map)| map), *self.crowd.settings());
    }

    pub(super) fn dismiss_agent(&mut self, entity: Entity) {
        if let Some(Member::Walking { id, .. }) = self.ledger.agents.remove(entity) {
            self.ledger.owners.0.remove(&id);
            // The game may have removed it through the crowd already.
            let _ = self.crowd.despawn(id);
        }
    }

    pub(super) fn dismiss_field(&mut self, entity: Entity) {
        if let Some(Some(id)) = self.ledger.fields.remove(entity) {
            self.ledger.owners.0.remove(&id);
            let _ = self.crowd.remove_field(id);
        }
    }

    pub(crate) fn save(&self) -> Snapshot {
        let (crowd, ledger) = (self.crowd.snapshot(), self.ledger.clone());
        Snapshot { steps_among_bodies: self.steps_among_bodies, crowd, ledger }
    }

    /// Becomes a snapshot whose entities are all as they were then.
    pub(crate) fn adopt(&mut self, snapshot: &Snapshot, mapper: &mut impl EntityMapper) {
        self.crowd.restore(&snapshot.crowd);
        (self.steps_among_bodies, self.ledger) =
            (snapshot.steps_among_bodies, snapshot.ledger.clone());
        self.ledger.map.iter_mut().for_each(|(entity, _)| entity.map_entities(mapper));
        self.ledger.agents.map_entities(mapper);
        self.ledger.fields.map_entities(mapper);
        self.ledger.owners.map_entities(mapper);
    }
}

fn empty(map: Option<TileMap>, settings: Settings) -> crowd::Crowd {
    let map = map.unwrap_or_else(|| TileMap::new(1, 1).expect("a map may have one tile"));
    crowd::Crowd::new(map, settings).expect("the settings were checked")
}

impl Default for Crowd {
    fn default() -> Self {
        let crowd = empty(None, Settings::default());
        Self { steps_among_bodies: false, crowd, ledger: Ledger::default() }
    }
}

impl Deref for Crowd {
    type Target = crowd::Crowd;

    fn deref(&self) -> &crowd::Crowd {
        &self.crowd
    }
}

impl DerefMut for Crowd {
    fn deref_mut(&mut self) -> &mut crowd::Crowd {
        &mut self.crowd
    }
}
