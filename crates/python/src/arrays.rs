//! Between NumPy's arrays and the engine's columns. Both ways copy, so no array can change under the engine.

use crate::error::Result;
use crate::values::{Given, mistyped, vector};
use clawfin::{BadValue, check};
use clawfin_host::origin::{Geometry, Precise};
use numpy::ndarray::Ix2;
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use std::ops::RangeInclusive;

/// The most rows in an array. A broadcast one may claim any number, at no cost.
const MAX_ROWS: usize = clawfin::spatial::MAX_ITEMS;

/// Anything that NumPy makes an array of, if its elements are of one of these kinds, and it has one of these shapes.
/// `None` in a shape is any number of rows.
fn checked<'py>(
    name: &str,
    given: &Given<'py>,
    kinds: &[u8],
    shapes: &[&[Option<usize>]],
) -> Result<Bound<'py, PyUntypedArray>> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let elements =
        if kinds.contains(&b'f') { "an array of numbers" } else { "an array of integers" };
    let array = match given.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => {
            let made = AS_ARRAY.import(given.py(), "numpy", "asarray")?.call1((given,));
            let array = made.ok().and_then(|made| made.cast_into().ok());
            array.ok_or_else(|| {
                BadValue::new(name, format_args!("ragged or unreadable"), elements)
            })?
        }
    };
    if !array.is_exact_instance_of::<PyUntypedArray>() && array.hasattr("mask")? {
        return Err(BadValue::new(name, format_args!("a masked array"), "a plain one").into());
    }
    // An empty list has no width of its own.
    let array = match (array.shape(), shapes[0]) {
        ([0], &[None | Some(0), Some(width)]) => {
            array.call_method1("reshape", (0, width))?.cast_into().map_err(PyErr::from)?
        }
        _ => array,
    };
    if !kinds.contains(&array.dtype().kind()) && !array.is_empty() {
        return Err(match array.ndim() {
            0 => mistyped(name, given, elements),
            _ => {
                BadValue::new(name, format_args!("an array of {}", array.dtype()), elements).into()
            }
        });
    }
    let fits = |shape: &&[Option<usize>]| {
        shape.len() == array.ndim()
            && shape
                .iter()
                .zip(array.shape())
                .all(|(wanted, &own)| wanted.is_none_or(|wanted| wanted == own))
    };
    if !shapes.iter().any(fits) {
        let own = spelt(&array.shape().iter().copied().map(Some).collect::<Vec<_>>());
        let wanted: Vec<_> = shapes.iter().map(|shape| spelt(shape)).collect();
        return Err(BadValue::new(
            name,
            format_args!("of shape {own}"),
            format!("of shape {}", wanted.join(" or ")),
        )
        .into());
    }
    check(&format!("len({name})"), array.shape().first().copied().unwrap_or(0), 0..=MAX_ROWS)?;
    Ok(array)
}

fn spelt(shape: &[Option<usize>]) -> String {
    let lengths: Vec<_> =
        shape.iter().map(|len| len.map_or("n".into(), |len| len.to_string())).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

fn converted<'py, T: Element>(
    array: Bound<'py, PyUntypedArray>,
) -> Result<PyReadonlyArrayDyn<'py, T>> {
    let py = array.py();
    let array = match array.cast::<PyArrayDyn<T>>() {
        Ok(own) if own.is_c_contiguous() && own.is_aligned() => own.clone(),
        _ => {
            let copy = array.call_method1(intern!(py, "astype"), (numpy::dtype::<T>(py), "C"))?;
            copy.cast_into().map_err(PyErr::from)?
        }
    };
    Ok(array.try_readonly().map_err(PyErr::from)?)
}

fn elements<'a, T: Element>(array: &'a PyReadonlyArrayDyn<'_, T>) -> Result<&'a [T]> {
    Ok(array.as_slice().map_err(PyErr::from)?)
}

/// The two columns of an array of shape (n, 2), whose n may be set.
pub(crate) fn points<T: Element + Copy>(
    name: &str,
    given: &Given<'_>,
    rows: Option<usize>,
) -> Result<[Vec<T>; 2]> {
    let array = converted::<T>(checked(name, given, b"fiu", &[&[rows, Some(2)]])?)?;
    let rows = elements(&array)?.as_chunks::<2>().0;
    Ok([0, 1].map(|axis| rows.iter().map(|row| row[axis]).collect()))
}

/// The rows of an array of shape (n, 2).
pub(crate) fn point_rows(name: &str, given: &Given<'_>) -> Result<Vec<[f64; 2]>> {
    let array = converted(checked(name, given, b"fiu", &[&[None, Some(2)]])?)?;
    Ok(elements(&array)?.as_chunks().0.to_vec())
}

/// All of an array of integers that has one of these shapes, and the length of a row if it has rows.
pub(crate) fn integers(
    name: &str,
    given: &Given<'_>,
    shapes: &[&[Option<usize>]],
) -> Result<(Vec<i64>, Option<usize>)> {
    let array = checked(name, given, b"iu", shapes)?;
    check(&format!("{name}.size"), array.len(), 0..=MAX_ROWS)?;
    let (width, is_unsigned) = (array.shape().get(1).copied(), array.dtype().kind() == b'u');
    let all = elements(&converted::<i64>(array)?)?.to_vec();
    if let Some(nth) = all.iter().position(|&whole| is_unsigned && whole < 0) {
        check(&format!("{name}[{nth}]"), all[nth].cast_unsigned(), 0..=i64::MAX.cast_unsigned())?;
    }
    Ok((all, width))
}

/// Where to put a fish of this radius.
pub(crate) fn place(given: &Given<'_>, radius: f32) -> Result<[f32; 2]> {
    vector("position", given)?;
    let array = converted::<f64>(checked("position", given, b"fiu", &[&[Some(2)]])?)?;
    let centre = elements(&array)?;
    Ok(Precise::place([centre[0], centre[1]], radius)?)
}

/// One number for each row, or one for all, or else `usual`.
pub(crate) fn floats(
    name: &str,
    given: Option<&Given<'_>>,
    rows: usize,
    usual: f32,
) -> Result<Vec<f32>> {
    let Some(given) = given else { return Ok(vec![usual; rows]) };
    let array = converted::<f32>(checked(name, given, b"fiu", &[&[Some(rows)], &[]])?)?;
    Ok(if array.ndim() == 0 {
        vec![elements(&array)?[0]; rows]
    } else {
        elements(&array)?.to_vec()
    })
}

/// One integer for each row. A negative one stands for its bits.
pub(crate) fn wholes(
    name: &str,
    given: &Given<'_>,
    rows: usize,
    limits: RangeInclusive<i64>,
) -> Result<Vec<u32>> {
    let array = checked(name, given, b"iu", &[&[Some(rows)]])?;
    let is_unsigned = array.dtype().kind() == b'u';
    let whole = |(row, &whole): (usize, &i64)| {
        let whole = if is_unsigned { i128::from(whole as u64) } else { whole.into() };
        let limits = i128::from(*limits.start())..=i128::from(*limits.end());
        if !limits.contains(&whole) {
            check(&format!("{name}[{row}]"), whole, limits)?;
        }
        Ok(whole as u32)
    };
    elements(&converted(array)?)?.iter().enumerate().map(whole).collect()
}

/// Centres of shape (n, 2), perhaps with radii, or boxes of shape (n, 4).
pub(crate) fn geometry(given: &Given<'_>, radii: Option<&Given<'_>>) -> Result<Geometry> {
    let array = checked("shapes", given, b"fiu", &[&[None, Some(2)], &[None, Some(4)]])?;
    let is_single = array.dtype().kind() == b'f' && array.dtype().itemsize() <= 4;
    if array.shape()[1] == 2 {
        let radii = Some(floats("radii", radii, array.shape()[0], 0.0)?);
        return Ok(match is_single {
            true => Geometry::Singles(points("shapes", &array, None)?, radii),
            false => Geometry::Doubles(points("shapes", &array, None)?, radii),
        });
    }
    if radii.is_some() {
        return Err(BadValue::new("radii", format_args!("given"), "left out for boxes").into());
    }
    let array = converted::<f64>(array)?;
    let rect = |&[left, top, right, bottom]: &[f64; 4]| Precise::rect([left, top], [right, bottom]);
    let boxes = elements(&array)?.as_chunks().0.iter().map(rect).collect();
    Ok(if is_single { Geometry::SingleShapes(boxes) } else { Geometry::Shapes(boxes) })
}

pub(crate) fn column<'py, T: Element>(
    py: Python<'py>,
    values: impl IntoIterator<Item = T>,
) -> Given<'py> {
    PyArray1::from_vec(py, values.into_iter().collect()).into_any()
}

pub(crate) fn rows<'py, T: Element>(
    py: Python<'py>,
    values: Vec<T>,
    width: usize,
) -> Result<Given<'py>> {
    let shape = Ix2(values.len() / width, width);
    Ok(PyArray1::from_vec(py, values).reshape(shape)?.into_any())
}

/// A column of a game. It is read-only, so that nobody takes a write to it for a change to the game.
pub(crate) fn copied<'py, T: Element, const WIDTH: usize>(
    py: Python<'py>,
    values: impl Iterator<Item = [T; WIDTH]>,
) -> Result<Given<'py>> {
    let values = values.collect::<Vec<_>>().into_flattened();
    let array = if WIDTH == 1 { column(py, values) } else { rows(py, values, WIDTH)? };
    array.call_method1(intern!(py, "setflags"), (false,))?;
    Ok(array)
}
