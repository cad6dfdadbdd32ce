//! Making, stepping and reading an ocean.

mod edit;

use crate::call::{ClawfinStatus, call};
use crate::index::{CLAWFIN_BACKEND_GRID, index_on};
use crate::pointers::{copy_out, given, initialise, put, put_new, sized};
use crate::shape::ClawfinShape;
use crate::threads::spread;
use crate::{ClawfinIndex, ClawfinOcean};
use clawfin::fish::{self, Event, Fish, Player, PlayerId, Settings};
use clawfin::settings::Value;
use clawfin_host::toml::Document;
use clawfin_host::{Error, Kind, Result};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// What an ocean is made from. Start from `clawfin_ocean_settings_init`.
#[repr(C)]
pub struct ClawfinOceanSettings {
    pub size: usize,
    /// Newcomers refill the ocean to this many fish: 15.
    pub count: usize,
    /// Decides everything that is random: 1.
    pub seed: u64,
    /// Sizes the ocean, to this many times the density of 15 fish in 800 x 600: 1.
    pub crowding: f32,
    /// CLAWFIN_BACKEND_GRID.
    pub backend: u32,
    /// Null, or the text of a settings file, which wins over the fields above and can set every rule.
    /// For example "preset = 'classic'", or "rules.growth = 0.3".
    pub config: *const c_char,
}

/// A copy of one fish's fields.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClawfinFish {
    pub id: u64,
    /// The number that you gave it. Newcomers have 0.
    pub tag: u64,
    pub position: [f32; 2],
    /// The way that it last swam, with its share of full speed for a length.
    pub heading: [f32; 2],
    pub radius: f32,
    /// From 1 when fresh to 0 when spent.
    pub stamina: f32,
    pub species: u8,
}

/// Every fish, as columns of `len` rows, in an order that changes every tick.
#[repr(C)]
pub struct ClawfinShoal {
    pub len: usize,
    pub ids: *const u64,
    pub tags: *const u64,
    pub xs: *const f32,
    pub ys: *const f32,
    pub radii: *const f32,
    /// From before the last tick, to draw between ticks.
    pub previous_positions: *const [f32; 2],
    pub headings: *const [f32; 2],
    pub staminas: *const f32,
    pub species: *const u8,
}

/// Names a player. It is a struct so that it cannot be taken for the id of a fish.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct ClawfinPlayerId {
    pub number: u64,
}

/// Someone who has joined, and has not left.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinPlayer {
    pub id: ClawfinPlayerId,
    /// Their fish as it is now, or as it was when it died.
    pub fish: ClawfinFish,
    /// The area that they have eaten since they joined or last respawned.
    pub score: f64,
    pub alive: bool,
    /// The ticks for which nothing can eat them yet.
    pub grace: u32,
}

/// An ocean's event: `eater` ate `fish`.
pub const CLAWFIN_EVENT_ATE: u32 = 1;
/// An ocean's event: one of those meals was `player`'s fish, by `eater`.
pub const CLAWFIN_EVENT_DIED: u32 = 2;
/// An ocean's event: `fish` refilled the ocean.
pub const CLAWFIN_EVENT_APPEARED: u32 = 3;

/// Something that happened in a tick. The fields that its kind does not name are 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ClawfinOceanEvent {
    pub kind: u32,
    pub eater: u64,
    pub player: ClawfinPlayerId,
    pub fish: ClawfinFish,
}

impl From<Fish> for ClawfinFish {
    fn from(Fish { id, tag, position, heading, radius, stamina, species, .. }: Fish) -> Self {
        Self { id, tag, position, heading, radius, stamina, species }
    }
}

impl From<PlayerId> for ClawfinPlayerId {
    fn from(PlayerId(number): PlayerId) -> Self {
        Self { number }
    }
}

impl From<&Player> for ClawfinPlayer {
    fn from(&Player { id, fish, score, alive, grace, .. }: &Player) -> Self {
        Self { id: id.into(), fish: fish.into(), score, alive, grace }
    }
}

impl ClawfinOceanSettings {
    unsafe fn read(&self) -> Result<Settings> {
        let refuse = |cause: String| Error::new(Kind::BadArgument, format!("`config`: {cause}"));
        let config =
            if self.config.is_null() { c"" } else { unsafe { CStr::from_ptr(self.config) } };
        let text = config.to_str().map_err(|error| refuse(error.to_string()))?;
        let Document { fields, .. } = text.parse().map_err(refuse)?;
        let mut settings = Settings::new(self.count);
        settings.seed = self.seed;
        Ok(clawfin_host::settings::ocean(settings, self.crowding, &Value::Table(fields))?)
    }
}

/// Fills in the defaults. Pass `sizeof` the struct.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_settings_init(
    settings: *mut ClawfinOceanSettings,
    size: usize,
) -> ClawfinStatus {
    call(|| {
        let (Settings { count, seed, .. }, config) = (Settings::default(), std::ptr::null());
        let usual = ClawfinOceanSettings {
            size,
            count,
            seed,
            crowding: 1.0,
            backend: CLAWFIN_BACKEND_GRID,
            config,
        };
        unsafe { initialise("settings", settings, size, usual) }
    })
}

/// Makes an ocean full of random fish.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_new(
    settings: *const ClawfinOceanSettings,
    ocean: Option<&mut MaybeUninit<*mut ClawfinOcean>>,
) -> ClawfinStatus {
    let make = || {
        let given = unsafe { sized("settings", settings)? };
        let (index, settings) = (index_on(given.backend)?, unsafe { given.read()? });
        spread(settings.count, || clawfin_host::settings::filled(settings, index))
    };
    call(|| put_new("ocean", ocean, make))
}

#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_free(ocean: Option<Box<ClawfinOcean>>) {
    drop(ocean);
}

/// Advances one tick, a sixtieth of a second.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_step(ocean: Option<&mut ClawfinOcean>) -> ClawfinStatus {
    call(|| given("ocean", ocean).map(|ocean| spread(ocean.fish().len(), || ocean.step())))
}

/// Lends the columns of the fish.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_fish(
    ocean: Option<&ClawfinOcean>,
    shoal: Option<&mut MaybeUninit<ClawfinShoal>>,
) -> ClawfinStatus {
    let lend = |fish: &fish::Shoal| ClawfinShoal {
        len: fish.len(),
        ids: fish.ids().as_ptr(),
        tags: fish.tags().as_ptr(),
        xs: fish.xs().as_ptr(),
        ys: fish.ys().as_ptr(),
        radii: fish.radii().as_ptr(),
        previous_positions: fish.previous_positions().as_ptr(),
        headings: fish.headings().as_ptr(),
        staminas: fish.staminas().as_ptr(),
        species: fish.species().as_ptr(),
    };
    call(|| put("shoal", shoal, || Ok(lend(given("ocean", ocean)?.fish()))))
}

/// The fish with this id.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_get(
    ocean: Option<&ClawfinOcean>,
    id: u64,
    fish: Option<&mut MaybeUninit<ClawfinFish>>,
) -> ClawfinStatus {
    let get =
        || Ok(given("ocean", ocean)?.fish().get(id).ok_or(fish::Error::UnknownId(id))?.into());
    call(|| put("fish", fish, get))
}

/// The player with this id.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_player(
    ocean: Option<&ClawfinOcean>,
    id: ClawfinPlayerId,
    player: Option<&mut MaybeUninit<ClawfinPlayer>>,
) -> ClawfinStatus {
    let id = PlayerId(id.number);
    let get =
        || Ok(given("ocean", ocean)?.player(id).ok_or(fish::Error::UnknownPlayer(id))?.into());
    call(|| put("player", player, get))
}

/// Every player. `count` gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_players(
    ocean: Option<&ClawfinOcean>,
    players: *mut ClawfinPlayer,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| {
        let all: Vec<_> = given("ocean", ocean)?.players().iter().map(Into::into).collect();
        unsafe { copy_out("players", &all, players, capacity, count) }
    })
}

/// What happened in the last tick: meals, then deaths, then newcomers. `count` gets their number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_ocean_events(
    ocean: Option<&ClawfinOcean>,
    events: *mut ClawfinOceanEvent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    let convert = |event: &Event| {
        let (kind, eater, player, fish) = match *event {
            Event::Ate { eater, prey, .. } => (CLAWFIN_EVENT_ATE, eater, 0, prey.into()),
            Event::Died { player, eater, .. } => {
                (CLAWFIN_EVENT_DIED, eater, player.0, ClawfinFish::default())
            }
            Event::Appeared { fish, .. } => (CLAWFIN_EVENT_APPEARED, 0, 0, fish.into()),
            _ => return None,
        };
        Some(ClawfinOceanEvent { kind, eater, player: ClawfinPlayerId { number: player }, fish })
    };
    call(|| {
        let all: Vec<_> = given("ocean", ocean)?.events().iter().filter_map(convert).collect();
        unsafe { copy_out("events", &all, events, capacity, count) }
    })
}

/// Lends the fish as an index to query, whose keys are their ids.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_index(
    ocean: Option<&ClawfinOcean>,
    index: Option<&mut MaybeUninit<*const ClawfinIndex>>,
) -> ClawfinStatus {
    call(|| put("index", index, || Ok(std::ptr::from_ref(given("ocean", ocean)?.index()))))
}

/// The walls, as a CLAWFIN_SHAPE_RECT. y points down.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_bounds(
    ocean: Option<&ClawfinOcean>,
    bounds: Option<&mut MaybeUninit<ClawfinShape>>,
) -> ClawfinStatus {
    let get = || Ok(given("ocean", ocean)?.settings().bounds.into());
    call(|| put("bounds", bounds, get))
}

/// The number of ticks so far.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_ticks(
    ocean: Option<&ClawfinOcean>,
    ticks: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| put("ticks", ticks, || Ok(given("ocean", ocean)?.ticks())))
}

/// The map coordinates that its positions are measured from. They are 0 unless it was saved from a scene far from zero.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_origin(
    ocean: Option<&ClawfinOcean>,
    origin: Option<&mut MaybeUninit<[f64; 2]>>,
) -> ClawfinStatus {
    call(|| put("origin", origin, || Ok(given("ocean", ocean)?.origin())))
}

/// A hash of the state, which is the same in every host.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_ocean_hash(
    ocean: Option<&ClawfinOcean>,
    hash: Option<&mut MaybeUninit<u64>>,
) -> ClawfinStatus {
    call(|| put("hash", hash, || Ok(given("ocean", ocean)?.hash())))
}
