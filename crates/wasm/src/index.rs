//! Filling and changing an index.

use crate::arguments::{self, Number, Options, ShapeTable, id, mask, shape};
use crate::thrown::Result;
use crate::values;
use clawfin::BadValue;
use clawfin::{fish, physics, spatial};
use clawfin_host::origin::{Frame, Geometry, Scene};
use clawfin_host::{Error, Kind, settings};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Backend")]
    pub type Backend;
    #[wasm_bindgen(typescript_type = "Items")]
    pub type ItemColumns;
}

/// Shapes that can be searched by place. Touching counts as overlapping.
///
/// Coordinates that are far from zero, such as a map's, are measured from an origin among them. A query is refused
/// where 32-bit floats are still too coarse for it.
#[wasm_bindgen]
pub struct Index(pub(crate) Source);

pub(crate) enum Source {
    Own(Box<spatial::Index>, Frame),
    Ocean(Rc<RefCell<fish::Ocean>>),
    World(Rc<RefCell<physics::World>>),
}

impl Index {
    pub(crate) fn read<T>(&self, read: impl FnOnce(Scene<'_>) -> T) -> T {
        match &self.0 {
            Source::Own(index, frame) => read(Scene { index, frame: *frame }),
            Source::Ocean(ocean) => read(Scene::of_game(ocean.borrow().index())),
            Source::World(world) => read(Scene::of_game(world.borrow().index())),
        }
    }

    fn own(&mut self) -> Result<(&mut spatial::Index, &mut Frame)> {
        let Source::Own(index, frame) = &mut self.0 else {
            let message = "this index belongs to an ocean or a world; change that instead";
            return Err(Error::new(Kind::BadArgument, message).into());
        };
        Ok((index, frame))
    }
}

#[wasm_bindgen]
impl Index {
    /// An empty index, on the grid unless you name another backend. All give the same answers.
    #[wasm_bindgen(constructor)]
    pub fn new(backend: Option<Backend>) -> Result<Self> {
        let index =
            backend.map(|name| Result::Ok(settings::index_on(&values::read("backend", &name)?)?));
        Ok(Self(Source::Own(index.transpose()?.unwrap_or_default().into(), Frame::default())))
    }

    /// The number of items.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.read(|scene| scene.index.len())
    }

    /// Replaces every item. This is the way to update when most things move.
    pub fn rebuild(&mut self, items: &ItemColumns) -> Result {
        let given =
            Options::among("items", items, &["xs", "ys", "radii", "shapes", "keys", "layers"])?;
        let (shapes, keys) =
            (given.get("shapes", arguments::shapes)?, given.get("keys", arguments::keys)?);
        let layers = given.get("layers", |name, given| {
            arguments::wholes(name, given, i32::MIN.into(), u32::MAX.into())
        })?;
        let layers: Option<Vec<_>> = layers.map(|all| all.map(|bits| bits as u32).collect());
        let geometry = match (["xs", "ys", "radii"].map(|name| given.raw(name).is_some()), shapes) {
            ([true, true, _], None) => arguments::circles(&given)?,
            ([false, false, false], Some(shapes)) => Geometry::Shapes(shapes),
            _ => {
                return Err(BadValue::new(
                    "items",
                    format_args!("something else"),
                    "an object with both `xs` and `ys`, or with `shapes` and neither",
                )
                .into());
            }
        };
        let (index, frame) = self.own()?;
        *frame = geometry.put_in(index, keys.as_deref(), layers.as_deref())?;
        Ok(())
    }

    /// Adds an item, in the first layer unless you give others, one a bit.
    pub fn insert(&mut self, key: &Number, item: &ShapeTable, layers: Option<Number>) -> Result {
        let (key, item) = (id("key", key)?, shape("item", item)?);
        let layers = layers.map_or(Ok(spatial::DEFAULT_LAYER), |layers| mask("layers", &layers))?;
        let (index, frame) = self.own()?;
        Ok(frame.edit(index, item, |index, item| index.insert_in(key, item, layers))?)
    }

    /// Moves an item, or gives it another shape.
    pub fn update(&mut self, key: &Number, item: &ShapeTable) -> Result {
        let ((index, frame), key) = (self.own()?, id("key", key)?);
        Ok(frame.edit(index, shape("item", item)?, |index, item| index.update(key, item))?)
    }

    /// Puts an item in other layers.
    #[wasm_bindgen(js_name = setLayers)]
    pub fn set_layers(&mut self, key: &Number, layers: &Number) -> Result {
        Ok(self.own()?.0.set_layers(id("key", key)?, mask("layers", layers)?)?)
    }

    /// Takes an item out.
    pub fn remove(&mut self, key: &Number) -> Result {
        Ok(self.own()?.0.remove(id("key", key)?).map(drop)?)
    }
}
