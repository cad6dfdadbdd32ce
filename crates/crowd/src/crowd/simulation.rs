//! A crowd, its tick, and what can be read from it.

use crate::Error;
use crate::map::TileMap;
use crate::state::{Agent, Event, Projectile, Settings, State};
use crate::step::{Stepper, dig_out, navigate};
use clawfin_physics::World;
use clawfin_spatial::{Backend, Index};
use clawfin_store::settings::check_fields;
use clawfin_table::{Row, Table};
use std::fmt;

/// Agents that walk a [`TileMap`], keep out of each other's way, pick targets and are shot at. See the [crate's example](crate).
///
/// `R` is a row of the game's own [`columns!`](clawfin_table::columns), of which each agent has one. Agents, projectiles and
/// fields have ids from one counter.
///
/// An agent slows down when it overlaps another one ahead of it, and stops when the overlap reaches about a seventh of
/// its diameter. This keeps a jam from collapsing. Where there is no room to step aside, as in a narrow door, oncoming
/// agents squeeze past each other.
///
/// A group that arrives settles around its goal, or around the middle of an area. Settled and holding agents make way
/// for others, and heavier ones do so less. An agent that is pushed off its goal, or well away from its group, walks
/// back and arrives again.
pub struct Crowd<R: Row = ()> {
    pub(super) state: State,
    /// In the same rows as the agents. It is empty if it has no columns.
    pub(super) data: Table<R>,
    pub(super) stepper: Stepper,
}

impl Crowd {
    /// An empty crowd, with no columns of the game's.
    pub fn new(map: TileMap, settings: Settings) -> Result<Self, Error> {
        Self::with_columns(map, settings)
    }
}

impl<R: Row> Crowd<R> {
    pub(super) const HAS_DATA: bool = !R::FIELDS.is_empty();

    /// An empty crowd whose agents each have an `R`.
    pub fn with_columns(map: TileMap, settings: Settings) -> Result<Self, Error> {
        check_fields(&settings)?;
        Ok(Self {
            state: State::new(map, settings),
            data: Table::new(),
            stepper: Stepper::default(),
        })
    }

    /// Advances by [`step_seconds`](Settings::step_seconds), and may move the agents' rows. It fails only if one of the game's
    /// columns was swapped with that of another table.
    pub fn step(&mut self) -> Result<(), Error> {
        self.tick(None)
    }

    /// The same among the bodies and walls of a physics world, which you step next. They block the agents that are in a
    /// layer that they meet, and agents push the dynamic ones. Ways, sight and projectiles know only the map.
    ///
    /// An agent pushes with a force of its weight times its acceleration.
    ///
    /// ```
    /// use clawfin_crowd::{Agent, Crowd, Order, TileMap};
    /// use clawfin_physics::{Blueprint, Settings, World};
    ///
    /// let mut settings = Settings::default();
    /// settings.gravity = [0.0; 2]; // seen from above
    /// let mut world = World::new(settings)?;
    /// let barrel = world.spawn(Blueprint::rect([6.0, 3.0], [7.0, 7.0]).damping(2.0, 2.0))?;
    ///
    /// let mut crowd: Crowd = Crowd::new(TileMap::new(30, 10)?, Default::default())?;
    /// let agent = crowd.spawn(Agent::new([2.0, 5.0]))?;
    /// crowd.order(&[agent], Order::GoTo([25.0, 5.0]))?;
    /// for _ in 0..120 {
    ///     crowd.step_among(&mut world)?;
    ///     world.step();
    /// }
    /// assert!(world.bodies().get(barrel).is_some_and(|body| body.position[0] > 7.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step_among(&mut self, world: &mut World) -> Result<(), Error> {
        self.tick(Some(world))
    }

    fn tick(&mut self, world: Option<&mut World>) -> Result<(), Error> {
        self.data.check_columns()?;
        if dig_out(&mut self.state) {
            self.stepper.invalidate();
        }
        self.refresh()?;
        self.stepper.step(&mut self.state, world)
    }

    /// Works out every field and route that agents wait for, however long that takes. Call it while a level loads.
    pub fn finish_planning(&mut self) {
        navigate(&mut self.state, u32::MAX);
    }

    /// Whether any field has yet to catch up with its goal or the map, or any agent waits for a route.
    pub fn is_planning(&self) -> bool {
        self.state.navigation.is_planning(&self.state.map)
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.stepper.events
    }

    /// Every agent, as columns. A tick, a despawn and [`index`](Self::index) move their rows, so keep ids.
    pub fn agents(&self) -> &Table<Agent> {
        &self.state.agents
    }

    /// The game's own columns, in the same rows as the [`agents`](Self::agents).
    pub fn data(&self) -> &R::Columns {
        &self.data
    }

    /// The agents, and beside them the game's own columns to change.
    pub fn agents_and_data_mut(&mut self) -> (&Table<Agent>, &mut R::Columns) {
        (&self.state.agents, &mut self.data)
    }

    /// Every projectile in flight, as columns.
    pub fn projectiles(&self) -> &Table<Projectile> {
        &self.state.projectiles
    }

    /// The agents where they are now, for any query. Keys are ids, rows are those of [`agents`](Self::agents), and team `n` is
    /// the layer `1 << n`. It may cost a sort, which the next tick then skips unless an agent comes, goes or is changed first.
    pub fn index(&mut self) -> Result<&Index, Error> {
        self.refresh().map(|()| &self.stepper.index)
    }

    /// Uses another backend for the index. No result changes.
    pub fn set_backend(&mut self, backend: Backend) {
        self.stepper.index = Index::new(backend);
        self.stepper.invalidate();
    }

    /// Its map.
    pub fn map(&self) -> &TileMap {
        &self.state.map
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Changes its settings.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        check_fields(&settings)?;
        self.state.settings = settings;
        Ok(())
    }

    /// The ticks so far.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    fn refresh(&mut self) -> Result<(), Error> {
        self.data.check_columns()?;
        if let Some(order) = self.stepper.refresh(&mut self.state)?.filter(|_| Self::HAS_DATA) {
            self.data.reorder(order)?;
        }
        Ok(())
    }
}

impl<R: Row> Clone for Crowd<R> {
    fn clone(&self) -> Self {
        let mut stepper = Stepper::default();
        (stepper.index, stepper.events) = (self.stepper.index.clone(), self.stepper.events.clone());
        Self { state: self.state.clone(), data: self.data.clone(), stepper }
    }
}

impl<R: Row> fmt::Debug for Crowd<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut crowd = f.debug_struct("Crowd");
        crowd
            .field("ticks", &self.ticks())
            .field("agents", &self.agents().len())
            .finish_non_exhaustive()
    }
}
