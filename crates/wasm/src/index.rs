//! Making and filling an index.

use crate::arguments::{self, Options};
use crate::thrown::Result;
use crate::values;
use clawfin::BadValue;
use clawfin::{fish, physics, spatial};
use clawfin_host::calls::types::Crowd;
use clawfin_host::origin::{Editing, Frame, Geometry, Scene};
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
    Crowd(Rc<RefCell<Crowd>>),
}

impl Index {
    pub(crate) fn read<T>(&self, read: impl FnOnce(Scene<'_>) -> T) -> T {
        match &self.0 {
            Source::Own(index, frame) => read(Scene { index, frame: *frame }),
            Source::Ocean(ocean) => read(Scene::of_game(ocean.borrow().index())),
            Source::World(world) => read(Scene::of_game(world.borrow().index())),
            Source::Crowd(crowd) => read(Scene::of_game(crowd.borrow().index())),
        }
    }

    fn own(&mut self) -> Result<(&mut spatial::Index, &mut Frame)> {
        let Source::Own(index, frame) = &mut self.0 else {
            let message = "this index belongs to an ocean, a world or a crowd; change that instead";
            return Err(Error::new(Kind::BadArgument, message).into());
        };
        Ok((index, frame))
    }

    pub(crate) fn editing(&mut self) -> Result<Editing<'_>> {
        self.own().map(|(index, frame)| Editing { index, frame: Some(frame) })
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
}
