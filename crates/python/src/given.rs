//! Python's values as the arguments of the calls that every host shares.

use crate::arrays;
use crate::error::{Raised, Result};
use crate::values::{self, Given};
use clawfin::settings::Value;
use clawfin_host::argument::{self, Argument};
use clawfin_host::origin::Point;
use pyo3::prelude::*;
use pyo3::types::PyDict;

struct Object<'a, 'py>(&'a Given<'py>);

impl argument::Given for Object<'_, '_> {
    type Error = Raised;

    fn value(&self, name: &str) -> Result<Value> {
        values::read_precise(name, self.0)
    }

    fn points(&self, name: &str) -> Result<Vec<Point>> {
        arrays::point_rows(name, self.0)
    }

    fn wholes(&self, name: &str) -> Result<Vec<i64>> {
        Ok(arrays::integers(name, self.0, &[&[None]])?.0)
    }

    fn grid(&self, name: &str) -> Result<(Vec<i64>, Option<usize>)> {
        arrays::integers(name, self.0, &[&[None], &[None, None]])
    }

    fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        Ok(values::bytes(name, self.0)?.to_vec())
    }
}

pub(crate) fn read<T: Argument>(name: &str, given: &Given<'_>) -> Result<T> {
    T::read(name, &Object(given))
}

pub(crate) fn optional<T: Argument>(name: &str, given: &Option<Given<'_>>) -> Result<Option<T>> {
    given.as_ref().map(|given| read(name, given)).transpose()
}

/// Each has a name of its own, so that of all of them is in no message.
pub(crate) fn keywords<T: Argument + Default>(
    _: &str,
    given: &Option<&Bound<'_, PyDict>>,
) -> Result<T> {
    given.map_or_else(|| Ok(T::default()), |given| read("", given))
}
