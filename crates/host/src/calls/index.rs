//! Shapes that can be searched by place. Touching counts as overlapping.
//!
//! Each host has its own `rebuild`, `touching`, `centred_in`, `nearest`, `cast`, `pairs` and `neighbours`, which take its
//! usual arrays.

use super::options::Sweep;
use super::records::{Drawing, FirstHit};
use crate::argument::{Changes, Filter, Id, Mask, Vector, check_len};
use crate::batch::as_bodies;
use crate::lists::NearestLists;
use crate::origin::{Editing, Point, Precise, Scene};
use crate::output::{Columns, NO_KEY};
use crate::{Error, Kind, Pool, Result, neighbours};
use clawfin::spatial::{DEFAULT_LAYER, Ray, RayHit, Rect, Search, Wrap};

/// The number of items.
pub fn len(index: Scene<'_>) -> usize {
    index.index.len()
}

/// Adds an item, in the first layer unless you give others, one a bit.
pub fn insert(index: Editing<'_>, key: Id, shape: Precise, layers: Option<Mask>) -> Result {
    let layers = layers.map_or(DEFAULT_LAYER, u32::from);
    index.with_shape(shape, |index, shape| index.insert_in(key, shape, layers))
}

/// Moves an item, or gives it another shape.
pub fn update(index: Editing<'_>, key: Id, shape: Precise) -> Result {
    index.with_shape(shape, |index, shape| index.update(key, shape))
}

/// Like `insert`, for a convex polygon of 3 to 8 corners, in order either way round.
pub fn insert_polygon(
    index: Editing<'_>,
    key: Id,
    corners: Vec<Point>,
    layers: Option<Mask>,
) -> Result {
    let layers = layers.map_or(DEFAULT_LAYER, u32::from);
    index.with_polygon(&corners, |index, polygon| index.insert_polygon(key, polygon, layers))
}

/// Makes an item this polygon.
pub fn update_polygon(index: Editing<'_>, key: Id, corners: Vec<Point>) -> Result {
    index.with_polygon(&corners, |index, polygon| index.update_polygon(key, polygon))
}

/// Puts an item in other layers.
pub fn set_layers(index: Editing<'_>, key: Id, layers: Mask) -> Result {
    Ok(index.index.set_layers(key, layers.0)?)
}

/// Takes an item out.
pub fn remove(index: Editing<'_>, key: Id) -> Result {
    Ok(index.index.remove(key).map(drop)?)
}

/// Joins the opposite edges of a box, as on a torus, through every later rebuild and edit. Each query then sees the nearest
/// image of each item.
pub fn set_wrap(index: Editing<'_>, bounds: Rect) -> Result {
    index.set_wrap(Wrap::new(bounds)?)
}

/// Like `set_wrap`, from left to right only.
pub fn set_wrap_x(index: Editing<'_>, min: f32, max: f32) -> Result {
    index.set_wrap(Wrap::x(min, max)?)
}

/// Like `set_wrap`, from top to bottom only.
pub fn set_wrap_y(index: Editing<'_>, min: f32, max: f32) -> Result {
    index.set_wrap(Wrap::y(min, max)?)
}

/// Stops wrapping.
pub fn clear_wrap(index: Editing<'_>) {
    index.index.clear_wrap();
}

fn keys(search: Search<'_>, layers: Filter) -> Vec<Id> {
    layers.map_or(search, |layers| search.layers(layers.0)).keys()
}

/// The keys of the items that touch a convex polygon, rising.
pub fn touching_polygon(index: Scene<'_>, corners: Vec<Point>, layers: Filter) -> Result<Vec<Id>> {
    Ok(keys(index.index.touching_polygon(&index.polygon(&corners)?)?, layers))
}

/// The keys of the items whose centres are in a convex polygon, rising.
pub fn centred_in_polygon(
    index: Scene<'_>,
    corners: Vec<Point>,
    layers: Filter,
) -> Result<Vec<Id>> {
    Ok(keys(index.index.centred_in_polygon(&index.polygon(&corners)?)?, layers))
}

/// Lists, for each item by rising key, the `count` others whose centres are nearest to its own, by distance and then key.
///
/// They are within `radius`, or else at any distance. `seeking` has a mask for each item, of the layers that it looks for.
/// `headings` has a direction for each, about which it sees a cone of `angle` radians.
pub fn nearest_neighbours(
    index: Scene<'_>,
    pool: &impl Pool,
    count: usize,
    radius: Option<f32>,
    seeking: Option<Vec<Mask>>,
    headings: Option<Vec<Vector>>,
    angle: Option<f32>,
) -> Result<NearestLists> {
    if headings.is_some() != angle.is_some() {
        return Err(Error::new(Kind::BadArgument, "a cone needs both `headings` and `angle`"));
    }
    let cones = headings.zip(angle);
    let seeking = seeking.map(|masks| masks.into_iter().map(u32::from).collect());
    let radius = radius.unwrap_or(f32::INFINITY);
    // With no limit, the lengths that matter are those between the items.
    let scale = Some(radius).filter(|radius| radius.is_finite());
    pool.run(len(index), || {
        index.among(&index, scale, |own, _| neighbours::nearest(own, count, radius, seeking, cones))
    })??
}

/// For each ray, the first item that it meets, of those in `layers`. A direction may have any length.
pub fn casts(
    index: Scene<'_>,
    pool: &impl Pool,
    origins: Vec<Point>,
    directions: Vec<Vector>,
    layers: Filter,
    sweep: Changes<Sweep>,
) -> Result<Columns<FirstHit>> {
    const MISS: FirstHit =
        FirstHit { key: NO_KEY, distance: f32::INFINITY, normal: [0.0; 2], position: [0.0; 2] };
    index.check_singles("use `cast`, whose points have 64 bits")?;
    let rays =
        sweep.apply(Sweep::default())?.rays(&index.places("origins", &origins)?, &directions)?;
    let mut hits = vec![None; rays.len()];
    pool.run(as_bodies(rays.len()), || {
        let all = index.index.casts(&rays);
        if let Some(layers) = layers { all.layers(layers.0) } else { all }.first(&mut hits)
    })??;
    let row = |RayHit { key, distance, normal, position, .. }| FirstHit {
        key,
        distance,
        normal,
        position: index.frame.single(position),
    };
    Ok(hits.into_iter().map(|hit| hit.map_or(MISS, row)).collect())
}

/// For each start and its end, whether the straight line between them touches no item in `layers`.
pub fn lines_of_sight(
    index: Scene<'_>,
    pool: &impl Pool,
    starts: Vec<Point>,
    ends: Vec<Point>,
    layers: Filter,
) -> Result<Vec<bool>> {
    check_len("ends", ends.len(), starts.len())?;
    let (starts, ends) = (index.places("starts", &starts)?, index.places("ends", &ends)?);
    let rays: Vec<_> =
        starts.into_iter().zip(ends).map(|(start, end)| Ray::between(start, end)).collect();
    let mut are_hidden = vec![false; rays.len()];
    pool.run(as_bodies(rays.len()), || {
        let all = index.index.casts(&rays);
        if let Some(layers) = layers { all.layers(layers.0) } else { all }.any(&mut are_hidden)
    })??;
    Ok(are_hidden.into_iter().map(|is_hidden| !is_hidden).collect())
}

/// Its items and its backend's boxes as lines and circles: those that touch `area`, or else all.
pub fn debug_draw(index: Scene<'_>, area: Option<Rect>) -> Result<Drawing> {
    index.check_singles("subtract an origin near the data")?;
    let area = area.map_or(Rect::ALL, |area| index.frame.rect(area));
    Ok(Drawing::new(&index.index.debug_draw(area)?, |point| index.frame.single(point)))
}
