//! The classes and methods that `clawfin_host::calls` describes.
#![allow(
    clippy::needless_question_mark,
    clippy::unit_arg,
    clippy::too_many_arguments,
    unused_variables,
    reason = "one template serves every call"
)]

use crate::error::Result;
use crate::given::{keywords, optional, read};
use crate::index::{Game, Index, Source};
use crate::outputs::{column, deliver};
use crate::threads::Detached;
use crate::values::{Given, pickled};
use clawfin::spatial;
use clawfin::threads::alone;
use clawfin_host::calls::{self, types};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

include!(concat!(env!("OUT_DIR"), "/calls.rs"));

/// The index of an object that cannot change until this is dropped.
struct Borrowed<'py, T: pyo3::PyClass>(PyRef<'py, T>);

macro_rules! lends_its_index {
    ($($(#[$doc:meta])* $class:ident)*) => {$(
        #[pymethods]
        impl $class {
            $(#[$doc])*
            fn index(own: Py<Self>) -> Index {
                Index(Source::Game(Box::new(own)))
            }
        }

        impl Game for Py<$class> {
            fn index<'a>(&'a self, py: Python<'a>) -> Result<Box<dyn AsRef<spatial::Index> + 'a>> {
                Ok(Box::new(Borrowed(self.try_borrow(py)?)))
            }
        }

        impl AsRef<spatial::Index> for Borrowed<'_, $class> {
            fn as_ref(&self) -> &spatial::Index {
                alone(|| self.0.0.index())
            }
        }
    )*};
}

lends_its_index! {
    /// The bodies and walls as an index to query, whose keys are their ids. It follows the world.
    World
    /// The agents as an index to query, whose keys are their ids. Team `n` is the layer `1 << n`. It follows the crowd.
    Crowd
}

#[pymethods]
impl TileMap {
    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        let ([width, height], tiles) = (self.0.size(), self.tiles(py)?);
        let place = (self.0.bounds().min, self.0.tile_size());
        let make = py.import("clawfin._types")?.getattr("placed_map")?;
        Ok((make, (py.get_type::<Self>(), (width, height, tiles), place)).into_bound_py_any(py)?)
    }
}
