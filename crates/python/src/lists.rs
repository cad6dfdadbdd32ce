//! The results of a batch of queries, as the classes of `_types.py`.

use crate::arrays;
use crate::error::Result;
use crate::values::{Given, whole_or};
use clawfin::spatial::{Nearby, RayHit};
use clawfin_host::Lists;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

/// The usual limit on the entries of a result, which then takes half a gigabyte or more.
const LIMIT: u64 = 1 << 26;

pub(crate) fn room(limit: Option<Given<'_>>) -> Result<usize> {
    Ok(whole_or("limit", limit, LIMIT)?.try_into().unwrap_or(usize::MAX))
}

pub(crate) fn keys(py: Python<'_>, lists: Lists<u64>) -> Result<Given<'_>> {
    let starts = starts(&lists)?;
    let keys = py.detach(|| lists.column(&starts, |&key| key as i64));
    made(py, "Lists", (places(py, starts), arrays::column(py, keys)))
}

pub(crate) fn nearest(py: Python<'_>, lists: Lists<Nearby>) -> Result<Given<'_>> {
    let starts = starts(&lists)?;
    let keys = arrays::column(py, lists.column(&starts, |near| near.key as i64));
    let distances = arrays::column(py, lists.column(&starts, |near| near.distance));
    made(py, "NearestLists", (places(py, starts), keys, distances))
}

pub(crate) fn hits(py: Python<'_>, lists: Lists<RayHit>) -> Result<Given<'_>> {
    let starts = starts(&lists)?;
    let keys = arrays::column(py, lists.column(&starts, |hit| hit.key as i64));
    let distances = arrays::column(py, lists.column(&starts, |hit| hit.distance));
    let points = arrays::rows(py, lists.column(&starts, |hit| hit.point).into_flattened(), 2)?;
    let normals = arrays::rows(py, lists.column(&starts, |hit| hit.normal).into_flattened(), 2)?;
    made(py, "HitLists", (places(py, starts), keys, distances, points, normals))
}

fn starts<T>(lists: &Lists<T>) -> Result<Vec<usize>> {
    Ok(lists.total("limit").map(|_| lists.starts())?)
}

fn places(py: Python<'_>, starts: Vec<usize>) -> Given<'_> {
    arrays::column(py, starts.into_iter().map(|start| start as i64))
}

fn made<'py>(py: Python<'py>, class: &str, columns: impl PyCallArgs<'py>) -> Result<Given<'py>> {
    Ok(py.import("clawfin._types")?.getattr(class)?.call1(columns)?)
}
