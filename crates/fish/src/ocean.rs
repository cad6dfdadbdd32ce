//! The ocean's state, and what a game does to it between ticks.

use crate::decide::Mind;
use crate::players::{self, Players};
use crate::refill::refill;
use crate::{Error, Event, MAX_FISH, Settings};
use bumpalo::Bump;
use clawfin_internal::hash;
use clawfin_physics::{Bodies, Body, Overlaps};
use clawfin_spatial::{Index, Shape};
use std::sync::Mutex;

/// An ocean of fish. Ids count up from 1, and are never reused.
#[derive(Debug)]
pub struct Ocean {
    pub(crate) settings: Settings,
    pub(crate) fish: Bodies,
    pub(crate) players: Players,
    pub(crate) ticks: u64,
    pub(crate) meals: u64,
    pub(crate) events: Vec<Event>,

    pub(crate) mind: Mind,
    pub(crate) index: Index,
    /// Whether the rows may be out of step with the index's slots.
    pub(crate) edited: bool,
    pub(crate) overlaps: Overlaps,
    /// Never locked: the mutex only makes the ocean `Sync`, which a bare `Bump` is not.
    pub(crate) scratch: Mutex<Bump>,
}

impl Ocean {
    /// An ocean filled with random fish.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let mut ocean = Self::empty(settings)?;
        ocean.refill();
        Ok(ocean)
    }

    /// An ocean with no fish yet. It fills up at the end of the first tick, or on [`refill`](Self::refill).
    pub fn empty(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            fish: Bodies::default(),
            players: Players::new(settings.rules.reference_radius),
            ticks: 0,
            meals: 0,
            events: Vec::new(),
            mind: Mind::new(&settings.rules).expect("the rules were checked"),
            index: Index::default(),
            edited: false,
            overlaps: Overlaps::default(),
            scratch: Mutex::default(),
            settings,
        })
    }

    /// An ocean of just these fish, each a position and a radius, with ids 1, 2, … in order. They
    /// stay exactly where they are, even across a wall, until they first move.
    pub fn with_fish<P: Into<[f32; 2]>>(
        settings: Settings,
        fish: impl IntoIterator<Item = (P, f32)>,
    ) -> Result<Self, Error> {
        let mut ocean = Self::empty(settings)?;
        for (position, radius) in fish {
            ocean.add_row(position.into(), radius, 0)?;
        }
        ocean.reindex();
        Ok(ocean)
    }

    /// Switches to another backend, at any time: `ocean.set_index(Index::new(Backend::RTree))`.
    /// Whatever the index holds is replaced by the fish. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.index = index;
        self.reindex();
    }

    /// Adds a fish, and returns its id. The `tag` is yours; newcomers have 0.
    pub fn spawn(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<u64, Error> {
        let position = position.into();
        let id = self.add_row(position, radius, tag)?;
        self.index
            .insert(id, Shape::circle(position, radius))
            .expect("the row was checked, and its id is new");
        self.edited = true;
        Ok(id)
    }

    /// Adds a fish that follows [`steer`](Self::steer) instead of deciding. It starts idle.
    pub fn spawn_player(
        &mut self,
        position: impl Into<[f32; 2]>,
        radius: f32,
        tag: u64,
    ) -> Result<u64, Error> {
        let id = self.spawn(position, radius, tag)?;
        self.players.add(id);
        self.players.update_reference(&self.fish);
        Ok(id)
    }

    fn add_row(&mut self, position: [f32; 2], radius: f32, tag: u64) -> Result<u64, Error> {
        if self.fish.len() >= MAX_FISH {
            return Err(Error::Full);
        }
        let id = self.fish.next_id();
        self.fish.spawn(position, radius, tag).map_err(|error| match error {
            clawfin_physics::Error::Shape(flaw) => Error::BadFish { id, flaw },
            _ => Error::Full,
        })
    }

    /// Removes a fish, a player's or not, and returns it.
    pub fn despawn(&mut self, id: u64) -> Result<Body, Error> {
        let fish = self.fish.despawn(id).map_err(|_| Error::UnknownId(id))?;
        self.index.remove(id).expect("the index holds every fish");
        self.edited = true;
        self.players.remove(id, fish.radius);
        self.players.update_reference(&self.fish);
        Ok(fish)
    }

    /// Adds random fish up to the population now, without waiting for a tick and without events.
    pub fn refill(&mut self) {
        let dice = self.dice();
        refill(&mut self.fish, &self.settings, self.players.reference_radius, dice, |_| {});
        self.reindex();
    }

    /// Sets a player's input, which holds until the next: a direction of any length, and a share of
    /// full speed that is capped at 1. With either zero, the player idles.
    pub fn steer(
        &mut self,
        player: u64,
        direction: impl Into<[f32; 2]>,
        share: f32,
    ) -> Result<(), Error> {
        if self.players.steer(player, players::heading(direction.into(), share)?) {
            return Ok(());
        }
        Err(if self.fish.get(player).is_some() {
            Error::NotAPlayer(player)
        } else {
            Error::UnknownId(player)
        })
    }

    /// The fish: columns to draw from, and lookup by id.
    pub fn fish(&self) -> &Bodies {
        &self.fish
    }

    /// The ids of the living players, in the order that they joined.
    pub fn players(&self) -> impl ExactSizeIterator<Item = u64> {
        self.players.iter().map(|player| player.id)
    }

    /// The fish as they are now, for queries by place. Its keys are their ids.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// What happened in the last tick: the meals in the order that they were eaten, then the
    /// newcomers by id.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The number of ticks so far.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The number of meals so far.
    pub fn meals(&self) -> u64 {
        self.meals
    }

    /// A hash of the state: every fish's id, position, radius and tag, the next id, the players and
    /// their inputs, the reference radius, and the counts of ticks and meals. It leaves out the
    /// settings, the backend and the order of the columns.
    pub fn hash(&self) -> u64 {
        hash::of_words([self.fish.hash(), self.players.hash(), self.ticks, self.meals])
    }
}
