//! The calls of a world and a crowd that take objects of JavaScript's own, or lend an index.

use crate::arguments::{self, Number, Options, id};
use crate::calls::{Crowd, World};
use crate::columns::Column;
use crate::given::read;
use crate::index::{Index, Source};
use crate::thrown::Result;
use clawfin::{BadValue, physics};
use clawfin_host::argument::{Argument, Changes, Parse};
use clawfin_host::calls::world;
use clawfin_host::settings;
use js_sys::Float64Array;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "WorldSettings & { backend?: Backend }")]
    pub type NewSettings;
    #[wasm_bindgen(typescript_type = "Hinge")]
    pub type Hinge;
    #[wasm_bindgen(typescript_type = "Slider")]
    pub type Slider;
    #[wasm_bindgen(typescript_type = "Joint")]
    pub type Weld;
    #[wasm_bindgen(typescript_type = "Cable")]
    pub type Cable;
    #[wasm_bindgen(typescript_type = "Spring")]
    pub type Spring;
}

fn needed<T: Argument>(joint: &Options, kind: &str, key: &str) -> Result<T> {
    let name = format!("{kind}.{key}");
    read(
        &name,
        joint.raw(key).ok_or_else(|| BadValue::new(&name, format_args!("missing"), "given"))?,
    )
}

impl World {
    /// `spawn` gets the two ids, and whether the things collide.
    fn join(
        &self,
        [first, second]: [&Number; 2],
        joint: &Options,
        spawn: impl FnOnce(&mut physics::World, u64, u64, Option<bool>) -> clawfin_host::Result<u64>,
    ) -> Result<f64> {
        let (first, second, colliding) =
            (id("first", first)?, id("second", second)?, joint.get("colliding", read)?);
        Ok(spawn(&mut self.0.borrow_mut(), first, second, colliding)? as f64)
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world.
    #[wasm_bindgen(constructor)]
    pub fn new(settings: Option<NewSettings>) -> Result<Self> {
        let mut table = arguments::settings("settings", settings.as_deref())?;
        let index = settings::take_backend(&mut table)?;
        let mut world = world::new(Changes::parse(&table)?)?;
        world.set_index(index);
        Ok(Self(Rc::new(world.into())))
    }

    /// Pins two bodies, or a body and a wall, together at a point. It returns the id of the hinge.
    #[wasm_bindgen(js_name = spawnHinge)]
    pub fn spawn_hinge(&self, first: &Number, second: &Number, hinge: &Hinge) -> Result<f64> {
        let joint = Options::new("hinge", Some(hinge), &["at", "limits", "colliding"])?;
        let (at, limits) = (needed(&joint, "hinge", "at")?, joint.get("limits", read)?);
        self.join([first, second], &joint, |own, a, b, colliding| {
            world::spawn_hinge(own, a, b, at, limits, colliding)
        })
    }

    /// Lets the second thing only slide along an axis, which turns with the first. It returns the id of the slider.
    #[wasm_bindgen(js_name = spawnSlider)]
    pub fn spawn_slider(&self, first: &Number, second: &Number, slider: &Slider) -> Result<f64> {
        let joint = Options::new("slider", Some(slider), &["axis", "limits", "colliding"])?;
        let (axis, limits) = (needed(&joint, "slider", "axis")?, joint.get("limits", read)?);
        self.join([first, second], &joint, |own, a, b, colliding| {
            world::spawn_slider(own, a, b, axis, limits, colliding)
        })
    }

    /// Holds two things as they stand. It returns the id of the weld.
    #[wasm_bindgen(js_name = spawnWeld)]
    pub fn spawn_weld(&self, first: &Number, second: &Number, weld: Option<Weld>) -> Result<f64> {
        self.join(
            [first, second],
            &Options::new("weld", weld.as_deref(), &["colliding"])?,
            world::spawn_weld,
        )
    }

    /// Keeps a point of each thing at most a length apart. It returns the id of the cable.
    #[wasm_bindgen(js_name = spawnCable)]
    pub fn spawn_cable(&self, first: &Number, second: &Number, cable: &Cable) -> Result<f64> {
        let joint = Options::new("cable", Some(cable), &["from", "to", "length", "colliding"])?;
        let (from, to, length) = (
            needed(&joint, "cable", "from")?,
            needed(&joint, "cable", "to")?,
            needed(&joint, "cable", "length")?,
        );
        self.join([first, second], &joint, |own, a, b, colliding| {
            world::spawn_cable(own, a, b, from, to, length, colliding)
        })
    }

    /// Pulls or pushes a point of each thing toward a length apart. It returns the id of the spring.
    #[wasm_bindgen(js_name = spawnSpring)]
    pub fn spawn_spring(&self, first: &Number, second: &Number, spring: &Spring) -> Result<f64> {
        let joint = Options::new(
            "spring",
            Some(spring),
            &["from", "to", "length", "hertz", "dampingRatio", "colliding"],
        )?;
        let (from, to, length) = (
            needed(&joint, "spring", "from")?,
            needed(&joint, "spring", "to")?,
            needed(&joint, "spring", "length")?,
        );
        let (hertz, ratio) =
            (needed(&joint, "spring", "hertz")?, needed(&joint, "spring", "dampingRatio")?);
        self.join([first, second], &joint, |own, a, b, colliding| {
            world::spawn_spring(own, a, b, from, to, length, hertz, ratio, colliding)
        })
    }

    /// The ids of each two things that touch, lower first, and two to a pair.
    #[wasm_bindgen(js_name = touchingPairs)]
    pub fn touching_pairs(&self, into: Option<Float64Array>) -> Result<Float64Array> {
        let ids = Column::keys(world::touching_pairs(&self.0.borrow()).as_flattened());
        Ok(ids.deliver("into", into.as_ref().map(AsRef::as_ref))?.unchecked_into())
    }

    /// The bodies and walls as an index to query, whose keys are their ids. It follows the world.
    pub fn index(&self) -> Index {
        Index(Source::World(self.0.clone()))
    }
}

#[wasm_bindgen]
impl Crowd {
    /// The agents as an index to query, whose keys are their ids. Team `n` is the layer `1 << n`. It follows the crowd.
    pub fn index(&self) -> Index {
        Index(Source::Crowd(self.0.clone()))
    }
}
