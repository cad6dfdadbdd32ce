//! Python's values as the engine's.

use crate::error::{Raised, Result};
use clawfin::BadValue;
use clawfin::claw::MAX_CLAWS;
use clawfin::settings::{Field, Value};
use clawfin::spatial::Index;
use clawfin_host::{settings, table};
use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};

/// An argument that is yet to be checked, so that the error can name it and its limits.
pub(crate) type Given<'py> = Bound<'py, PyAny>;

/// Nothing that is read as a `Value` is deeper or longer. It also ends a cycle.
const MAX_DEPTH: usize = 8;
const MAX_VALUES: usize = 1 << 20;

pub(crate) fn read(name: &str, given: &Given<'_>) -> Result<Value> {
    read_within(name, given, |number| Value::Number(number as f32), MAX_DEPTH, &mut { MAX_VALUES })
}

/// Like [`read`], and keeps all the digits of each number.
pub(crate) fn read_precise(name: &str, given: &Given<'_>) -> Result<Value> {
    read_within(name, given, Value::Double, MAX_DEPTH, &mut { MAX_VALUES })
}

fn read_within(
    name: &str,
    given: &Given<'_>,
    float: fn(f64) -> Value,
    depth: usize,
    room: &mut usize,
) -> Result<Value> {
    if depth == 0 || *room == 0 {
        return Err(
            BadValue::new(name, format_args!("too deep or too long"), "plain settings").into()
        );
    }
    *room -= 1;
    if given.is_instance_of::<PyBool>() {
        Ok(Value::Flag(given.is_truthy()?))
    } else if given.is_instance_of::<PyInt>() {
        Ok(Value::Whole(
            given
                .extract()
                .map_err(|_| BadValue::new(name, format_args!("huge"), "within 64 bits"))?,
        ))
    } else if given.is_instance_of::<PyFloat>() {
        Ok(float(given.extract()?))
    } else if given.is_instance_of::<PyString>() {
        Ok(Value::Text(given.extract()?))
    } else if let Ok(table) = given.cast::<PyDict>() {
        let field = |pair: Given<'_>| {
            let (key, value): (Given<'_>, Given<'_>) = pair.extract()?;
            let path = if name.is_empty() { key.to_string() } else { format!("{name}.{key}") };
            Ok(Field::new(key.to_string(), read_within(&path, &value, float, depth - 1, room)?))
        };
        table.items().iter().map(field).collect::<Result<_>>().map(Value::Table)
    } else if given.is_instance_of::<PyList>() || given.is_instance_of::<PyTuple>() {
        let entry = |(nth, entry): (usize, PyResult<Given<'_>>)| {
            read_within(&format!("{name}[{nth}]"), &entry?, float, depth - 1, room)
        };
        given.try_iter()?.enumerate().map(entry).collect::<Result<_>>().map(Value::List)
    } else if given.hasattr("tolist")? {
        read_within(name, &given.call_method0("tolist")?, float, depth - 1, room)
    } else {
        Err(mistyped(name, given, "a number, a bool, a string, a list or a dict"))
    }
}

pub(crate) fn mistyped(name: &str, given: &Given<'_>, expected: &str) -> Raised {
    match given.get_type().name() {
        Ok(kind) => BadValue::new(name, format_args!("of type {kind}"), expected).into(),
        Err(error) => error.into(),
    }
}

/// Keyword arguments, as a table.
pub(crate) fn keywords(given: Option<&Bound<'_, PyDict>>) -> Result<Value> {
    given.map_or(Ok(Value::Table(Vec::new())), |table| read("", table))
}

pub(crate) fn named<T>(
    name: &str,
    given: &Given<'_>,
    parse: impl FnOnce(&Value) -> std::result::Result<T, BadValue>,
) -> Result<T> {
    Ok(parse(&read(name, given)?).map_err(|refusal| refusal.within(name))?)
}

pub(crate) fn whole(name: &str, given: &Given<'_>, most: u64) -> Result<u64> {
    named(name, given, |value| table::whole(value, most))
}

pub(crate) fn whole_or(name: &str, given: Option<Given<'_>>, usual: u64) -> Result<u64> {
    given.map_or(Ok(usual), |given| whole(name, &given, u64::MAX))
}

pub(crate) fn number(name: &str, given: &Given<'_>) -> Result<f32> {
    named(name, given, table::number)
}

pub(crate) fn vector(name: &str, given: &Given<'_>) -> Result<[f32; 2]> {
    named(name, given, table::vector)
}

pub(crate) fn mask(name: &str, given: Option<Given<'_>>) -> Result<Option<u32>> {
    given.map(|given| named(name, &given, table::mask)).transpose()
}

pub(crate) fn bytes(name: &str, given: &Given<'_>) -> Result<PyBackedBytes> {
    given.extract().map_err(|_| mistyped(name, given, "bytes"))
}

pub(crate) fn index_on(backend: &str) -> Result<Index> {
    Ok(settings::index_on(&Value::Text(backend.into()))?)
}

/// For `__reduce__`: a static method of `T` that makes a copy, and its arguments.
pub(crate) fn pickled<'py, T: pyo3::PyTypeInfo>(
    py: Python<'py>,
    method: &str,
    arguments: impl IntoPyObject<'py>,
) -> Result<Given<'py>> {
    Ok((py.get_type::<T>().getattr(method)?, arguments.into_bound_py_any(py)?)
        .into_bound_py_any(py)?)
}

/// An object of a class of `_types.py`.
pub(crate) fn made<'py>(
    py: Python<'py>,
    class: &str,
    fields: impl PyCallArgs<'py>,
) -> Result<Given<'py>> {
    Ok(py.import("clawfin._types")?.getattr(class)?.call1(fields)?)
}

pub(crate) fn claw_number(claw: &Given<'_>) -> Result<usize> {
    Ok(whole("claw", claw, MAX_CLAWS as u64 - 1)? as usize)
}
