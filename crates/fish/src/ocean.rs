//! An ocean, and what a game reads from it.

use crate::behaviour::Behaviour;
use crate::call::Call;
use crate::decide::Decider;
use crate::memory::check_memory;
use crate::players::Players;
use crate::recorder::Recorder;
use crate::refill::Spawner;
use crate::scratch::Scratch;
use crate::state::{State, check_origin};
use crate::waters::Waters;
use crate::{Error, Event, Fish, MAX_FISH, Player, PlayerId, Settings, Shoal, Zone};
use clawfin_spatial::{Index, Overlaps};

/// An ocean of fish. Ids count up from 1, and are never reused unless a snapshot is restored.
///
/// On the grid, a tick allocates nothing once the population is steady. It does allocate with a heading rule, while it
/// is recorded, or where a group of eight fish sees more than 500 others.
#[derive(Debug)]
pub struct Ocean {
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
    pub(crate) behaviour: Behaviour,
    pub(crate) recording: Option<Recorder>,

    // Worked out from the settings.
    pub(crate) decider: Decider,
    pub(crate) waters: Waters,
    pub(crate) spawner: Spawner,

    pub(crate) index: Index,
    /// Whether the rows may be out of step with the index's slots.
    pub(crate) edited: bool,
    pub(crate) overlaps: Overlaps,
    pub(crate) scratch: Scratch,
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
        check_memory(settings.total() as usize)?;
        let players = Players::new(Vec::new(), 0, settings.rules.reference_radius);
        Ok(Self::of(State {
            settings: settings.into(),
            shoal: Shoal::default(),
            players,
            ticks: 0,
            meals: 0,
            origin: [0.0; 2],
        }))
    }

    /// An ocean of just these fish, each a position and a radius, with ids 1, 2, … in order. They
    /// stay exactly where they are, even across a wall, until they first move.
    pub fn with_fish<P: Into<[f32; 2]>>(
        settings: Settings,
        fish: impl IntoIterator<Item = (P, f32)>,
    ) -> Result<Self, Error> {
        let mut ocean = Self::empty(settings)?;
        let fish = fish.into_iter();
        check_memory(fish.size_hint().0.min(MAX_FISH))?;
        ocean.state.shoal.reserve(fish.size_hint().0);
        for (position, radius) in fish {
            ocean.state.shoal.push(Fish::new(position.into(), radius, 0))?;
        }
        ocean.reindex();
        Ok(ocean)
    }

    pub(crate) fn of(mut state: State) -> Self {
        state.shoal.forget_moves();
        let mut ocean = Self {
            events: Vec::new(),
            behaviour: Behaviour::default(),
            recording: None,
            decider: Decider::new(&state.settings.rules),
            spawner: Spawner::new(&state.settings),
            waters: Waters::new(&state.settings),
            index: Index::default(),
            edited: false,
            overlaps: Overlaps::default(),
            scratch: Scratch::default(),
            state,
        };
        ocean.reindex();
        ocean
    }

    /// Switches to another backend, at any time: `ocean.set_index(Index::new(Backend::RTree))`.
    /// Whatever the index holds is replaced by the fish. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.index = index;
        self.index.clear_wrap();
        self.reindex();
    }

    pub(crate) fn reindex(&mut self) {
        self.state.shoal.sort_into(&mut self.index);
        // Between ticks, a game's passes take their columns by id.
        self.index.use_keys_as_rows();
        self.edited = false;
    }

    /// The fish: columns to draw from, and lookup by id.
    pub fn fish(&self) -> &Shoal {
        &self.state.shoal
    }

    /// Everyone who has joined and not left, living or not, by id.
    pub fn players(&self) -> &[Player] {
        &self.state.players.all
    }

    /// The player with this id.
    pub fn player(&self, player: PlayerId) -> Option<&Player> {
        self.state.players.find(player).ok().map(|nth| &self.players()[nth])
    }

    /// The player whose living fish has this id.
    pub fn player_of(&self, fish: u64) -> Option<&Player> {
        self.state.players.of_fish(fish)
    }

    /// The zone that a place is in.
    pub fn zone_at(&self, place: impl Into<[f32; 2]>) -> Option<&Zone> {
        self.waters.zone_at(place.into()).map(|nth| &self.settings().rules.zones[nth])
    }

    /// The fish as they are now, for queries by place. Its keys are their ids.
    pub fn index(&self) -> &Index {
        &self.index
    }

    /// What happened in the last tick: the meals in the order that they were eaten, then the deaths of
    /// players in that order, then the newcomers by id.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// Where the ocean's (0, 0) lies on a larger map: (0, 0) unless it was [set](Self::set_origin).
    pub fn origin(&self) -> [f64; 2] {
        self.state.origin
    }

    /// Notes where the ocean's (0, 0) lies on a map whose coordinates are too long for `f32`. Snapshots and
    /// replays keep it. It moves nothing: every position stays relative to it.
    pub fn set_origin(&mut self, origin: impl Into<[f64; 2]>) -> Result<(), Error> {
        self.state.origin = check_origin(origin.into())?;
        self.record(Call::SetOrigin(self.state.origin));
        Ok(())
    }

    /// The number of ticks so far.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The number of meals so far.
    pub fn meals(&self) -> u64 {
        self.state.meals
    }

    /// A hash of the state: every field of every [`Fish`] and [`Player`], the next id of each, the radius
    /// that classic newcomers are sized against, and the counts of ticks and meals. It leaves out the
    /// settings, the origin, the backend and the order of the columns.
    pub fn hash(&self) -> u64 {
        self.state.hash()
    }
}
