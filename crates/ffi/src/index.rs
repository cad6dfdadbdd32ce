//! Making and filling an index.

use crate::ClawfinIndex;
use crate::call::{ClawfinStatus, call};
use crate::pointers::{column, given, optional, put_new};
use crate::shape::ClawfinShape;
use crate::threads::spread;
use clawfin::spatial::{Backend, Index, Items};
use clawfin_host::{Named, Result};
use std::mem::MaybeUninit;

/// A backend: the uniform grid, which is the fastest at nearly everything. All give the same answers.
pub const CLAWFIN_BACKEND_GRID: u32 = 0;
/// A backend: the R*-tree.
#[allow(dead_code, reason = "only C uses it")]
pub const CLAWFIN_BACKEND_RTREE: u32 = 1;
/// A backend: brute force.
#[allow(dead_code, reason = "only C uses it")]
pub const CLAWFIN_BACKEND_BRUTE: u32 = 2;

pub(crate) fn index_on(backend: u32) -> Result<Index> {
    Ok(Index::new(Backend::from_code("backend", backend)?))
}

/// Makes an empty index.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_index_new(
    backend: u32,
    index: Option<&mut MaybeUninit<*mut ClawfinIndex>>,
) -> ClawfinStatus {
    call(|| put_new("index", index, || index_on(backend)))
}

/// Replaces every item with circles. This is the way to update when most things move.
///
/// Without `radii` they are points, without `keys` their keys are their rows, and without `layers` they
/// are in the default layer. Keys must differ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_rebuild(
    index: Option<&mut ClawfinIndex>,
    xs: *const f32,
    ys: *const f32,
    radii: *const f32,
    keys: *const u64,
    layers: *const u32,
    len: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let (xs, ys) = (column("xs", xs, len)?, column("ys", ys, len)?);
        let radii = optional("radii", radii, len)?;
        let items = radii.map_or(Items::points(xs, ys), |radii| Items::circles(xs, ys, radii));
        rebuild(given("index", index)?, items, keys, layers, len)
    })
}

/// Like `clawfin_index_rebuild`, with any mix of shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_rebuild_shapes(
    index: Option<&mut ClawfinIndex>,
    shapes: *const ClawfinShape,
    keys: *const u64,
    layers: *const u32,
    len: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let shapes = ClawfinShape::read_all(column("shapes", shapes, len)?)?;
        rebuild(given("index", index)?, Items::shapes(&shapes), keys, layers, len)
    })
}

unsafe fn rebuild(
    index: &mut Index,
    items: Items<'_>,
    keys: *const u64,
    layers: *const u32,
    len: usize,
) -> Result {
    let (keys, layers) =
        unsafe { (optional("keys", keys, len)?, optional("layers", layers, len)?) };
    let items = keys.map_or(items, |keys| items.keys(keys));
    let items = layers.map_or(items, |layers| items.layers(layers));
    Ok(spread(len, || index.rebuild(items).map(drop))?)
}
