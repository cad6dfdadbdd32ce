//! The engine's results as Python's values.

use crate::arrays::{self, rows};
use crate::error::Result;
use crate::values::Given;
use clawfin_host::output::{Array, Output};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};
use pyo3::{IntoPyObjectExt, intern};

pub(crate) fn deliver<'a, 'py>(
    py: Python<'py>,
    output: impl Into<Output<'a>>,
) -> Result<Given<'py>> {
    made(py, output.into())
}

/// It is read-only, so that nobody takes a write to it for a change to its owner.
pub(crate) fn column<'a, 'py>(py: Python<'py>, values: impl Into<Array<'a>>) -> Result<Given<'py>> {
    let array = array(py, values.into())?;
    array.call_method1(intern!(py, "setflags"), (false,))?;
    Ok(array)
}

fn made<'py>(py: Python<'py>, output: Output<'_>) -> Result<Given<'py>> {
    Ok(match output {
        Output::Nothing => py.None().into_bound(py),
        Output::Flag(flag) => flag.into_bound_py_any(py)?,
        Output::Whole(whole) => whole.into_bound_py_any(py)?,
        Output::Hash(hash) => hash.into_bound_py_any(py)?,
        Output::Number(number) => number.into_bound_py_any(py)?,
        Output::Vector(vector) => vector.into_bound_py_any(py)?,
        Output::Cell(cell) => cell.into_bound_py_any(py)?,
        Output::Rect(rect) => {
            made(py, Output::record([("min", rect.min.into()), ("max", rect.max.into())]))?
        }
        Output::Text(text) => text.into_bound_py_any(py)?,
        Output::Bytes(bytes) => PyBytes::new(py, &bytes).into_any(),
        Output::Array(values) => array(py, values)?,
        Output::List(list) => list
            .into_iter()
            .map(|entry| made(py, entry))
            .collect::<Result<Vec<_>>>()?
            .into_bound_py_any(py)?,
        Output::Record(fields) => {
            let table = PyDict::new(py);
            for (name, value) in fields {
                table.set_item(name, made(py, value)?)?;
            }
            table.into_any()
        }
    })
}

fn array<'py>(py: Python<'py>, values: Array<'_>) -> Result<Given<'py>> {
    let signed = |ids: &[u64]| Vec::from_iter(ids.iter().map(|id| id.cast_signed()));
    Ok(match values {
        Array::Floats(values) => arrays::column(py, values.into_owned()),
        Array::Vectors(vectors) => rows(py, vectors.into_owned().into_flattened(), 2)?,
        Array::Ids(ids) => arrays::column(py, signed(&ids)),
        Array::Pairs(pairs) => rows(py, signed(pairs.as_flattened()), 2)?,
        Array::Cells(cells) => rows(py, cells.into_flattened(), 2)?,
        Array::Words(words) => arrays::column(py, words.into_owned()),
        Array::Bytes(bytes) => arrays::column(py, bytes.into_owned()),
        Array::Flags(flags) => arrays::column(py, flags),
    })
}
