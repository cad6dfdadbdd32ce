use crate::arguments::{self, Number, Vector, id, number, point, up_to, vector};
use crate::columns::{self, Catalogue};
use crate::index::{Index, Source};
use crate::outputs::write;
use crate::thrown::Result;
use clawfin::fish::{self, PlayerId, Settings, Shoal};
use clawfin::settings::Setting;
use clawfin_host::origin::Precise;
use clawfin_host::output::Lent;
use clawfin_host::{record, settings, table};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "OceanSettings")]
    pub type OceanSettings;
    #[wasm_bindgen(
        typescript_type = "{ count: number; bounds: Rect; seed: number | bigint; rules: Required<Rules> }"
    )]
    pub type FullOceanSettings;
    #[wasm_bindgen(typescript_type = "Waters")]
    pub type Waters;
    #[wasm_bindgen(typescript_type = "Fish")]
    pub type Fish;
    #[wasm_bindgen(typescript_type = "Player")]
    pub type Player;
    #[wasm_bindgen(typescript_type = "PlayerId")]
    pub type PlayerName;
    #[wasm_bindgen(typescript_type = "OceanEvent[]")]
    pub type OceanEvents;
}

const COLUMNS: Catalogue<Shoal> = &[
    ("ids", true, |fish| Lent(fish.ids()).into()),
    ("tags", true, |fish| Lent(fish.tags()).into()),
    ("xs", true, |fish| Lent(fish.xs()).into()),
    ("ys", true, |fish| Lent(fish.ys()).into()),
    ("radii", true, |fish| Lent(fish.radii()).into()),
    ("previousPositions", true, |fish| Lent(fish.previous_positions()).into()),
    ("headings", true, |fish| Lent(fish.headings()).into()),
    ("staminas", true, |fish| Lent(fish.staminas()).into()),
    ("species", true, |fish| Lent(fish.species()).into()),
];

/// Big fish eat small fish. Ids are never reused, short of a restore.
#[wasm_bindgen]
pub struct Ocean(pub(crate) Rc<RefCell<fish::Ocean>>);

#[wasm_bindgen]
impl Ocean {
    /// An ocean full of random fish.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Option<OceanSettings>) -> Result<Self> {
        let mut table = arguments::settings("settings", settings.as_deref())?;
        let index = settings::take_backend(&mut table)?;
        let ocean = settings::filled(settings::ocean(Settings::default(), 1.0, &table)?, index)?;
        Ok(Self(Rc::new(ocean.into())))
    }

    /// Advances one tick, a sixtieth of a second.
    pub fn step(&self) {
        self.0.borrow_mut().step();
    }

    /// The number of fish.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.borrow().fish().len()
    }

    /// The number of ticks so far.
    #[wasm_bindgen(getter)]
    pub fn ticks(&self) -> f64 {
        self.0.borrow().ticks() as f64
    }

    /// The map coordinates that its positions are measured from. They are 0 unless it was saved from a scene far from zero.
    #[wasm_bindgen(getter)]
    pub fn origin(&self) -> Vec<f64> {
        self.0.borrow().origin().into()
    }

    /// `types.d.ts` declares this, with a type for each name.
    #[wasm_bindgen(skip_typescript)]
    pub fn column(&self, name: &JsValue, into: Option<js_sys::Object>) -> Result<JsValue> {
        columns::copy(self.0.borrow().fish(), COLUMNS, name, into.as_deref())
    }

    /// `types.d.ts` declares this too.
    #[wasm_bindgen(skip_typescript)]
    pub fn views(&self) -> JsValue {
        columns::views(self.0.borrow().fish(), COLUMNS)
    }

    /// Its bounds and zones, to draw.
    pub fn waters(&self) -> Waters {
        write(record::waters(self.0.borrow().settings()))
    }

    /// Its settings, in full.
    pub fn settings(&self) -> FullOceanSettings {
        write(self.0.borrow().settings().value())
    }

    /// The fish as an index to query, whose keys are their ids. It follows the ocean.
    pub fn index(&self) -> Index {
        Index(Source::Ocean(self.0.clone()))
    }

    /// What happened in the last tick: meals, then deaths, then newcomers.
    pub fn events(&self) -> OceanEvents {
        write(record::ocean_events(self.0.borrow().events()))
    }

    /// The fish with this id, unless it is gone.
    pub fn get(&self, fish: &Number) -> Result<Option<Fish>> {
        Ok(self.0.borrow().fish().get(id("fish", fish)?).map(|fish| write(record::fish(&fish))))
    }

    /// The player with this id, unless they have left.
    pub fn player(&self, player: &PlayerName) -> Result<Option<Player>> {
        Ok(self.0.borrow().player(player_id(player)?).map(described))
    }

    /// Everyone who has joined, and has not left.
    pub fn players(&self) -> Vec<Player> {
        self.0.borrow().players().iter().map(described).collect()
    }

    /// Adds a fish, and returns its id.
    pub fn spawn(&self, position: &Vector, radius: &Number, tag: Option<Number>) -> Result<f64> {
        let (position, radius) = (point("position", position)?, number("radius", radius)?);
        let position = Precise::place(position, radius)?;
        Ok(self.0.borrow_mut().spawn(position, radius, tag_or_0(tag)?)? as f64)
    }

    /// Removes a fish.
    pub fn despawn(&self, fish: &Number) -> Result {
        Ok(self.0.borrow_mut().despawn(id("fish", fish)?).map(drop)?)
    }

    /// Puts a fish somewhere else at once.
    #[wasm_bindgen(js_name = setPosition)]
    pub fn set_position(&self, fish: &Number, position: &Vector) -> Result {
        let (position, fish) = (point("position", position)?, id("fish", fish)?);
        let radius = self.0.borrow().fish().get(fish).map_or(0.0, |own| own.radius);
        Ok(self.0.borrow_mut().set_position(fish, Precise::place(position, radius)?)?)
    }

    /// Resizes a fish.
    #[wasm_bindgen(js_name = setRadius)]
    pub fn set_radius(&self, fish: &Number, radius: &Number) -> Result {
        Ok(self.0.borrow_mut().set_radius(id("fish", fish)?, number("radius", radius)?)?)
    }

    /// Makes a fish one of another species of the rules.
    #[wasm_bindgen(js_name = setSpecies)]
    pub fn set_species(&self, fish: &Number, species: &Number) -> Result {
        let species = up_to("species", species, u8::MAX.into())? as u8;
        Ok(self.0.borrow_mut().set_species(id("fish", fish)?, species)?)
    }

    /// Adds a player at a random place, and returns their id.
    pub fn join(&self, tag: Option<Number>) -> Result<PlayerName> {
        Ok(write(record::player_id(self.0.borrow_mut().join(tag_or_0(tag)?)?)))
    }

    /// Adds a player at this place and size, and returns their id.
    #[wasm_bindgen(js_name = joinAt)]
    pub fn join_at(
        &self,
        position: &Vector,
        radius: &Number,
        tag: Option<Number>,
    ) -> Result<PlayerName> {
        let (position, radius) = (point("position", position)?, number("radius", radius)?);
        let position = Precise::place(position, radius)?;
        Ok(write(record::player_id(self.0.borrow_mut().join_at(
            position,
            radius,
            tag_or_0(tag)?,
        )?)))
    }

    /// Makes a player swim in a direction, of any length, at a share of full speed, until steered again.
    pub fn steer(&self, player: &PlayerName, direction: &Vector, share: &Number) -> Result {
        let direction = vector("direction", direction)?;
        Ok(self.0.borrow_mut().steer(player_id(player)?, direction, number("share", share)?)?)
    }

    /// Gives a player a new fish.
    pub fn respawn(&self, player: &PlayerName) -> Result {
        Ok(self.0.borrow_mut().respawn(player_id(player)?).map(drop)?)
    }

    /// Removes a player and their fish.
    pub fn leave(&self, player: &PlayerName) -> Result {
        Ok(self.0.borrow_mut().leave(player_id(player)?)?)
    }
}

fn player_id(given: &PlayerName) -> Result<PlayerId> {
    arguments::named("player", given, table::player_id)
}

fn described(player: &fish::Player) -> Player {
    write(record::player(player))
}

fn tag_or_0(given: Option<Number>) -> Result<u64> {
    given.map_or(Ok(0), |tag| id("tag", &tag))
}
