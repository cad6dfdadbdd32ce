//! The results of a batch of queries, as the classes of `_types.py`.

use crate::arrays;
use crate::error::Result;
use crate::threads::work;
use crate::values::{Given, made, whole_or};
use clawfin::spatial::{NearestHit, RayHit};
use clawfin_host::origin::Frame;
use clawfin_host::pairs::Pairs;
use clawfin_host::{Lists, MAX_RESULTS, Ordered};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn};
use pyo3::prelude::*;

/// To copy this many costs about what one body does in a pass.
const ELEMENTS_A_BODY: usize = 32;

pub(crate) fn room(limit: Option<Given<'_>>) -> Result<usize> {
    Ok(whole_or("limit", limit, MAX_RESULTS as u64)?.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn pairs(py: Python<'_>, pairs: Pairs) -> Result<Given<'_>> {
    let signed = |pair: [u64; 2]| pair.map(|key| key as i64);
    filled(py, &[pairs.count(), 2], |keys| pairs.write(keys.as_chunks_mut().0, signed))
}

pub(crate) fn keys<T: Sync>(
    py: Python<'_>,
    lists: Lists<T>,
    key: impl Fn(&T) -> u64 + Sync,
) -> Result<Given<'_>> {
    let ordered = lists.ordered("limit")?;
    made(py, "Lists", (starts(py, &lists), column(py, &ordered, |entry| key(entry) as i64)?))
}

pub(crate) fn nearest(py: Python<'_>, lists: Lists<NearestHit>) -> Result<Given<'_>> {
    let ordered = lists.ordered("limit")?;
    let (keys, distances) = (
        column(py, &ordered, |near| near.key as i64)?,
        column(py, &ordered, |near| near.distance)?,
    );
    made(py, "NearestLists", (starts(py, &lists), keys, distances))
}

pub(crate) fn hits(py: Python<'_>, lists: Lists<RayHit>, frame: Frame) -> Result<Given<'_>> {
    let ordered = lists.ordered("limit")?;
    let (keys, distances) =
        (column(py, &ordered, |hit| hit.key as i64)?, column(py, &ordered, |hit| hit.distance)?);
    let points = match frame.is_far() {
        true => vectors(py, &ordered, |hit| frame.global(hit.point))?,
        false => vectors(py, &ordered, |hit| hit.point)?,
    };
    let normals = vectors(py, &ordered, |hit| hit.normal)?;
    made(py, "HitLists", (starts(py, &lists), keys, distances, points, normals))
}

fn vectors<'py, U: Element>(
    py: Python<'py>,
    hits: &Ordered<'_, RayHit>,
    field: impl Fn(&RayHit) -> [U; 2] + Sync,
) -> Result<Given<'py>> {
    filled(py, &[hits.total(), 2], |column| hits.write(column.as_chunks_mut().0, &field))
}

fn starts<'py, T>(py: Python<'py>, lists: &Lists<T>) -> Given<'py> {
    arrays::column(py, lists.starts().into_iter().map(|start| start as i64))
}

fn column<'py, T: Sync, U: Element>(
    py: Python<'py>,
    lists: &Ordered<'_, T>,
    field: impl Fn(&T) -> U + Sync,
) -> Result<Given<'py>> {
    filled(py, &[lists.total()], |column| lists.write(column, &field))
}

/// NumPy allocates it, as NumPy asks for huge pages. Faults on small ones would take longer than the filling.
fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) + Send,
) -> Result<Given<'py>> {
    let array = py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?;
    let mut view = array.cast::<PyArrayDyn<T>>().map_err(PyErr::from)?.readwrite();
    let elements = view.as_slice_mut().map_err(PyErr::from)?;
    work(py, elements.len() / ELEMENTS_A_BODY, || fill(elements)).map(|()| array)
}
