//! Filling and changing an index.

use crate::arguments::{self, Number, Options, ShapeTable, floats, id, mask, shape};
use crate::thrown::Result;
use crate::values;
use clawfin::spatial::{self, Items};
use clawfin::{fish, physics};
use clawfin_host::{Error, Kind, settings};
use clawfin_internal::value::refuse;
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
#[wasm_bindgen]
pub struct Index(pub(crate) Source);

pub(crate) enum Source {
    Own(Box<spatial::Index>),
    Ocean(Rc<RefCell<fish::Ocean>>),
    World(Rc<RefCell<physics::World>>),
}

impl Index {
    pub(crate) fn read<T>(&self, read: impl FnOnce(&spatial::Index) -> T) -> T {
        match &self.0 {
            Source::Own(index) => read(index),
            Source::Ocean(ocean) => read(ocean.borrow().index()),
            Source::World(world) => read(world.borrow().index()),
        }
    }

    fn own(&mut self) -> Result<&mut spatial::Index> {
        let Source::Own(index) = &mut self.0 else {
            let message = "this index belongs to an ocean or a world; change that instead";
            return Err(Error::new(Kind::BadArgument, message).into());
        };
        Ok(index)
    }
}

#[wasm_bindgen]
impl Index {
    /// An empty index, on the grid unless you name another backend. All give the same answers.
    #[wasm_bindgen(constructor)]
    pub fn new(backend: Option<Backend>) -> Result<Self> {
        let index =
            backend.map(|name| Result::Ok(settings::index_on(&values::read("backend", &name)?)?));
        Ok(Self(Source::Own(index.transpose()?.unwrap_or_default().into())))
    }

    /// The number of items.
    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.read(spatial::Index::len)
    }

    /// Replaces every item. This is the way to update when most things move.
    pub fn rebuild(&mut self, items: &ItemColumns) -> Result {
        let given =
            Options::among("items", items, &["xs", "ys", "radii", "shapes", "keys", "layers"])?;
        let (shapes, keys) =
            (given.get("shapes", arguments::shapes)?, given.get("keys", arguments::keys)?);
        let [xs, ys, radii] = ["xs", "ys", "radii"].map(|name| given.get(name, floats));
        let layers = given.get("layers", |name, given| {
            arguments::wholes(name, given, i32::MIN.into(), u32::MAX.into())
        })?;
        let layers: Option<Vec<_>> = layers.map(|all| all.map(|bits| bits as u32).collect());
        let columns = (xs?, ys?, radii?, shapes);
        let items = match &columns {
            (Some(xs), Some(ys), Some(radii), None) => Items::circles(xs, ys, radii),
            (Some(xs), Some(ys), None, None) => Items::points(xs, ys),
            (None, None, None, Some(shapes)) => Items::shapes(shapes),
            _ => {
                return Err(refuse(
                    "items",
                    format_args!("something else"),
                    "an object with both `xs` and `ys`, or with `shapes` and neither",
                )
                .into());
            }
        };
        let items = keys.as_ref().map_or(items, |keys| items.keys(keys));
        let items = layers.as_ref().map_or(items, |layers| items.layers(layers));
        Ok(self.own()?.rebuild(items).map(drop)?)
    }

    /// Adds an item, in the first layer unless you give others, one a bit.
    pub fn insert(&mut self, key: &Number, item: &ShapeTable, layers: Option<Number>) -> Result {
        let (key, item) = (id("key", key)?, shape("item", item)?);
        Ok(match layers {
            Some(layers) => self.own()?.insert_in(key, item, mask("layers", &layers)?),
            None => self.own()?.insert(key, item),
        }?)
    }

    /// Moves an item, or gives it another shape.
    pub fn update(&mut self, key: &Number, item: &ShapeTable) -> Result {
        Ok(self.own()?.update(id("key", key)?, shape("item", item)?)?)
    }

    /// Puts an item in other layers.
    #[wasm_bindgen(js_name = setLayers)]
    pub fn set_layers(&mut self, key: &Number, layers: &Number) -> Result {
        Ok(self.own()?.set_layers(id("key", key)?, mask("layers", layers)?)?)
    }

    /// Takes an item out.
    pub fn remove(&mut self, key: &Number) -> Result {
        Ok(self.own()?.remove(id("key", key)?).map(drop)?)
    }
}
