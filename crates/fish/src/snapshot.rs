//! An ocean at one moment, in memory and as a file. `docs/formats.md` describes the file.

use crate::formats::OCEAN;
use crate::limits::FISH_BYTES;
use crate::memory::check_memory;
use crate::players::Players;
use crate::shoal::FishRow;
use crate::state::check_origin;
use crate::{Error, Fish, Player, PlayerId, Rules, Settings, Shoal};
use clawfin_core::{check, check_vector};
use clawfin_spatial::Shape;
use clawfin_store::file::{BadFile, Reader, Writer, require, version};
use std::sync::Arc;

/// Rises with each fix that changes what the same settings and calls give. Files hold theirs, and an
/// ocean that comes from one must go on by that version.
const RULES_VERSION: u32 = 1;
/// The longest heading that difficulty can give.
const LONGEST_HEADING: f32 = 1002.0;

/// An ocean at one moment, with its settings, to [restore](crate::Ocean::restore) it to. It takes 41 bytes a fish.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(crate) settings: Arc<Settings>,
    pub(crate) fish: clawfin_table::Snapshot<FishRow>,
    pub(crate) players: Players,
    pub(crate) ticks: u64,
    pub(crate) meals: u64,
    pub(crate) origin: [f64; 2],
    pub(crate) has_own_behaviour: bool,
}

impl Snapshot {
    /// The ocean's settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The ocean's number of ticks.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Whether the game had a [heading rule](crate::Ocean::set_heading_rule) or an [eating rule](crate::Ocean::set_eating_rule)
    /// of its own. A snapshot cannot hold those, so an ocean that lacks them would go on as another game.
    pub fn has_own_behaviour(&self) -> bool {
        self.has_own_behaviour
    }

    /// The snapshot as a file. One state gives the same bytes on every backend.
    pub fn to_bytes(&self) -> Vec<u8> {
        OCEAN.write(|file| _ = self.write(file))
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        check_memory(bytes.len() / FISH_BYTES)?;
        let snapshot = OCEAN.read(bytes, |file| Self::read(file, version(bytes)))?;
        snapshot.check_memory().map(|()| snapshot)
    }

    /// Refuses an ocean whose newcomers would not fit.
    pub(crate) fn check_memory(&self) -> Result<(), Error> {
        check_memory((self.settings().total() as usize).saturating_sub(self.fish.len()))
    }

    pub(crate) fn write<'a>(&self, file: &'a mut Writer) -> &'a mut Writer {
        self.write_state(file).put(self.origin).put(self.has_own_behaviour)
    }

    pub(crate) fn read(file: &mut Reader<'_>, version: u32) -> Result<Self, BadFile> {
        let mut snapshot = Self::read_state(file)?;
        if version >= 2 {
            snapshot.origin = check_origin(file.get()?)?;
            snapshot.has_own_behaviour = file.get()?;
        }
        Ok(snapshot)
    }

    /// All that decides how it goes on.
    pub(crate) fn write_state<'a>(&self, file: &'a mut Writer) -> &'a mut Writer {
        let Self { settings, fish, players, ticks, meals, .. } = self;
        file.put(RULES_VERSION).settings(&**settings).put(*ticks).put(*meals);
        // With room for what follows, as doubling would take twice the memory.
        file.reserve(FISH_BYTES * fish.len() + 128 * (1 + players.all.len()));
        file.list(fish.by_id(), |file, (id, row)| write_fish(file, row.with_id(id)))
            .put(fish.next_id());
        file.put(players.reference_radius).put(players.last_id + 1).list(
            &players.all,
            |file, player| {
                write_fish(
                    file.put(player.id.0).put(player.alive).put(player.score).put(player.input),
                    player.fish,
                );
                if settings.rules.grace_ticks > 0 {
                    file.put(player.grace).put(player.keeps_truce)
                } else {
                    file
                }
            },
        )
    }

    pub(crate) fn read_state(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        match file.get()? {
            0 => return Err(BadFile::damaged("its rules version is 0")),
            1..=RULES_VERSION => {}
            newer => {
                return Err(BadFile::new(format!(
                    "from a newer release: this one cannot play version {newer} of the rules"
                )));
            }
        }
        let settings = file.settings(Settings::classic(0))?;
        settings.check()?;
        let (ticks, meals) = (file.counter()?, file.counter()?);
        let shoal = read_shoal(file, &settings.rules)?;
        let players = read_players(file, &settings.rules, &shoal)?;
        let (settings, fish) = (settings.into(), shoal.table.into());
        Ok(Self {
            settings,
            fish,
            players,
            ticks,
            meals,
            origin: [0.0; 2],
            has_own_behaviour: false,
        })
    }
}

fn write_fish(file: &mut Writer, fish: Fish) -> &mut Writer {
    file.put(fish.id).put(fish.position).put(fish.radius).put(fish.tag);
    file.put(fish.species).put(fish.heading).put(fish.stamina)
}

fn read_fish(file: &mut Reader<'_>, rules: &Rules) -> Result<Fish, BadFile> {
    let fish = Fish {
        id: file.get()?,
        position: file.get()?,
        radius: file.get()?,
        tag: file.get()?,
        species: file.get()?,
        heading: check_vector("heading", file.get()?, LONGEST_HEADING)?,
        stamina: check(
            "stamina",
            file.get()?,
            if rules.stamina.enabled { 0.0 } else { 1.0 }..=1.0,
        )?,
    };
    rules.check_species(fish.species)?;
    Shape::circle(fish.position, fish.radius).check().map_err(BadFile::damaged)?;
    Ok(fish)
}

fn read_shoal(file: &mut Reader<'_>, rules: &Rules) -> Result<Shoal, BadFile> {
    let mut shoal = Shoal::default();
    let count = file.count()?;
    shoal.reserve(count.min(file.rest().len() / FISH_BYTES));
    for _ in 0..count {
        let fish = read_fish(file, rules)?;
        shoal.table.skip_to(fish.id).map_err(BadFile::damaged)?;
        shoal.push(fish).map_err(BadFile::damaged)?;
    }
    shoal.table.skip_to(file.get()?).map_err(BadFile::damaged)?;
    Ok(shoal)
}

/// A player's input. Rounding may leave it a little longer than 1.
pub(crate) fn read_input(file: &mut Reader<'_>) -> Result<[f32; 2], BadFile> {
    let [x, y]: [f32; 2] = file.get()?;
    require(x * x + y * y <= 1.001, "a player is faster than full speed").map(|()| [x, y])
}

fn read_players(file: &mut Reader<'_>, rules: &Rules, shoal: &Shoal) -> Result<Players, BadFile> {
    let (reference_radius, next_id) = (file.get()?, file.counter()?);
    Shape::circle([0.0; 2], reference_radius).check().map_err(BadFile::damaged)?;
    let all = file.list(|file| {
        Ok(Player {
            id: PlayerId(file.get()?),
            alive: file.get()?,
            score: check("score", file.get()?, 0.0..=f64::MAX)?,
            input: read_input(file)?,
            fish: read_fish(file, rules)?,
            // Files from before there was a grace lack the setting too.
            grace: match rules.grace_ticks {
                0 => 0,
                longest => check("grace", file.get()?, 0..=longest)?,
            },
            keeps_truce: rules.grace_ticks > 0 && file.get()?,
        })
    })?;
    let ids = [0].into_iter().chain(all.iter().map(|player| player.id.0)).chain([next_id]);
    require(ids.is_sorted_by(|a, b| a < b), "its players are out of order")?;
    let players = Players::new(all, next_id - 1, reference_radius);
    let has_own_fish = |player: &Player| {
        let owner = players.owner(player.fish.id).map(|nth| players.all[nth].id);
        owner == Some(player.id) && shoal.get(player.fish.id) == Some(player.fish)
    };
    require(players.living().all(has_own_fish), "a living player has no fish of their own")?;
    Ok(players)
}
