//! Making, stepping and reading a physics world.

mod edit;

use crate::arguments::{self, Number, id};
use crate::columns::{Column, Read};
use crate::index::{Index, Source};
use crate::thrown::Result;
use crate::values::write;
use clawfin::physics;
use clawfin::settings::Setting;
use clawfin_host::{record, settings};
use js_sys::Float64Array;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "WorldSettings & { backend?: Backend }")]
    pub type NewSettings;
    #[wasm_bindgen(typescript_type = "WorldSettings")]
    pub type WorldSettings;
    #[wasm_bindgen(typescript_type = "Required<WorldSettings>")]
    pub type FullSettings;
    #[wasm_bindgen(typescript_type = "Body")]
    pub type Body;
    #[wasm_bindgen(typescript_type = "{ id: number; tag: number }[]")]
    pub type Walls;
    #[wasm_bindgen(typescript_type = "WorldEvent[]")]
    pub type WorldEvents;
}

const COLUMNS: &[(&str, Read<physics::World>)] = &[
    ("ids", |world| Column::keys(world.bodies().ids())),
    ("tags", |world| Column::keys(world.bodies().tags())),
    ("xs", |world| Column::floats(world.bodies().xs())),
    ("ys", |world| Column::floats(world.bodies().ys())),
    ("radii", |world| Column::floats(world.bodies().radii())),
    ("angles", |world| Column::floats(world.angles())),
    ("velocities", |world| Column::floats(world.velocities().as_flattened())),
    ("previousPositions", |world| Column::floats(world.previous_positions().as_flattened())),
    ("previousAngles", |world| Column::floats(world.previous_angles())),
];

/// Rigid discs and jointed arms among walls. Ids are never reused, short of a restore.
#[wasm_bindgen]
pub struct World(pub(crate) Rc<RefCell<physics::World>>);

#[wasm_bindgen]
impl World {
    /// An empty world.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Option<NewSettings>) -> Result<Self> {
        let mut table = arguments::settings("settings", settings.as_deref())?;
        let (index, mut settings) =
            (settings::take_backend(&mut table)?, physics::Settings::default());
        settings.set(&table, &())?;
        let mut world = physics::World::new(settings)?;
        world.set_index(index);
        Ok(Self(Rc::new(world.into())))
    }

    /// Its settings, in full.
    pub fn settings(&self) -> FullSettings {
        write(&self.0.borrow().settings().value())
    }

    /// Changes the settings that you name, and wakes everything.
    #[wasm_bindgen(js_name = setSettings)]
    pub fn set_settings(&self, settings: &WorldSettings) -> Result {
        let (table, mut settings) =
            (arguments::settings("settings", Some(settings))?, *self.0.borrow().settings());
        settings.set(&table, &())?;
        Ok(self.0.borrow_mut().set_settings(settings)?)
    }

    /// Advances by `stepSeconds`.
    pub fn step(&self) {
        self.0.borrow_mut().step();
    }

    /// The number of discs and arms.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.borrow().bodies().len()
    }

    /// `types.d.ts` declares this, with a type for each name.
    #[wasm_bindgen(skip_typescript)]
    pub fn column(&self, name: &JsValue, into: Option<js_sys::Object>) -> Result<JsValue> {
        Column::pick(name.as_string().as_deref(), &*self.0.borrow(), COLUMNS, into.as_deref())
    }

    /// The disc or arm with this id, unless it is gone.
    pub fn get(&self, body: &Number) -> Result<Option<Body>> {
        Ok(record::body(&self.0.borrow(), id("body", body)?).ok().as_ref().map(write))
    }

    /// Every wall, by id.
    pub fn walls(&self) -> Walls {
        write(&record::walls(&self.0.borrow()))
    }

    /// What began and ended in the last step, in order of the two ids.
    pub fn events(&self) -> WorldEvents {
        write(&record::world_events(self.0.borrow().events()))
    }

    /// The ids of each two things that touch, lower first, and two to a pair.
    #[wasm_bindgen(js_name = touchingPairs)]
    pub fn touching_pairs(&self, into: Option<Float64Array>) -> Result<Float64Array> {
        let ids: Vec<_> = self.0.borrow().touching_pairs().flatten().collect();
        Ok(Column::keys(&ids).deliver("into", into.as_ref().map(AsRef::as_ref))?.unchecked_into())
    }

    /// The bodies and walls as an index to query, whose keys are their ids. It follows the world.
    pub fn index(&self) -> Index {
        Index(Source::World(self.0.clone()))
    }

    /// How far the second thing has turned against the first since they were joined.
    #[wasm_bindgen(js_name = hingeAngle)]
    pub fn hinge_angle(&self, hinge: &Number) -> Result<f32> {
        Ok(self.0.borrow().hinge_angle(id("hinge", hinge)?)?)
    }

    /// How much of a cable is paid out, slack included.
    #[wasm_bindgen(js_name = cableLength)]
    pub fn cable_length(&self, cable: &Number) -> Result<f32> {
        Ok(self.0.borrow().cable_length(id("cable", cable)?)?)
    }
}
