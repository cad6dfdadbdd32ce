//! Batches of queries.

use crate::arguments::{self, Number, Options, doubles, floats, mask, number};
use crate::columns::{self, Buffers, Column};
use crate::index::Index;
use crate::thrown::Result;
use clawfin::check;
use clawfin_host::origin::Geometry;
use clawfin_host::{Error, Lists, batch, neighbours, pairs};
use js_sys::{Float32Array, Float64Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Shapes")]
    pub type Shapes;
    #[wasm_bindgen(typescript_type = "Points")]
    pub type Points;
    #[wasm_bindgen(typescript_type = "Rays")]
    pub type Rays;
    #[wasm_bindgen(typescript_type = "Lists")]
    pub type KeyLists;
    #[wasm_bindgen(typescript_type = "NearestLists")]
    pub type NearestLists;
    #[wasm_bindgen(typescript_type = "HitLists")]
    pub type HitLists;
    #[wasm_bindgen(typescript_type = "QueryOptions<Lists>")]
    pub type SearchOptions;
    #[wasm_bindgen(typescript_type = "NearestOptions")]
    pub type NearestOptions;
    #[wasm_bindgen(typescript_type = "CastOptions")]
    pub type CastOptions;
    #[wasm_bindgen(typescript_type = "PairsOptions")]
    pub type PairsOptions;
}

#[wasm_bindgen]
impl Index {
    /// Lists, for each shape, the keys of the items that touch it, rising.
    pub fn touching(&self, shapes: &Shapes, options: Option<SearchOptions>) -> Result<KeyLists> {
        self.search(shapes, false, options)
    }

    /// Lists, for each shape, the keys of the items whose centres are in it, rising.
    #[wasm_bindgen(js_name = centredIn)]
    pub fn centred_in(&self, shapes: &Shapes, options: Option<SearchOptions>) -> Result<KeyLists> {
        self.search(shapes, true, options)
    }

    /// Lists, for each point, the nearest items, by distance and then key.
    pub fn nearest(
        &self,
        points: &Points,
        options: Option<NearestOptions>,
    ) -> Result<NearestLists> {
        let query = Query::new(options.as_deref(), &["maxDistance", "count"], &["distances"])?;
        let points = Options::among("points", points, &["xs", "ys"])?;
        let (xs, ys) = (points.need("xs", doubles)?, points.need("ys", doubles)?);
        let (reach, count) = (query.max_distance()?, query.count()?);
        let found = self.read(|scene| {
            let [xs, ys] = scene.points([&xs, &ys])?;
            batch::nearest(scene.index, [&xs, &ys], reach, count, query.layers, query.room)
        })?;
        let (starts, found) = (found.starts(), found.ordered("keys")?);
        query.into.deliver(&[
            ("starts", places(&starts)),
            ("keys", Column::Doubles(found.column(|near| near.key as f64))),
            ("distances", Column::floats(&found.column(|near| near.distance))),
        ])
    }

    /// Lists, for each ray, its hits, by distance and then key.
    pub fn cast(&self, rays: &Rays, options: Option<CastOptions>) -> Result<HitLists> {
        let query = Query::new(
            options.as_deref(),
            &["maxDistance", "count", "radius"],
            &["distances", "points", "normals"],
        )?;
        let rays =
            Options::among("rays", rays, &["xs", "ys", "dxs", "dys", "maxDistances", "radii"])?;
        let [xs, ys, dxs, dys] = equal_columns(&rays, ["xs", "ys", "dxs", "dys"])?;
        let [dxs, dys] =
            [dxs, dys].map(|all| Vec::from_iter(all.into_iter().map(|one| one as f32)));
        let (reach, count) = (query.max_distance()?, query.count()?);
        let radius = query.options.get("radius", number)?.unwrap_or(0.0);
        let (reaches, radii) = (
            each(&rays, "maxDistances", reach, xs.len())?,
            each(&rays, "radii", radius, xs.len())?,
        );
        let (hits, frame, is_single) = self.read(|scene| {
            let is_single = match query.into.raw("points") {
                Some(buffer) => buffer.is_instance_of::<Float32Array>(),
                None => !scene.frame.is_far(),
            };
            if is_single {
                scene.check_singles("make `into.points` a Float64Array")?;
            }
            let rays = scene.rays([&xs, &ys], [&dxs, &dys, &reaches, &radii])?;
            let hits = batch::cast(scene.index, &rays, count, query.layers, query.room)?;
            Result::Ok((hits, scene.frame, is_single))
        })?;
        let (starts, hits) = (hits.starts(), hits.ordered("keys")?);
        let points = hits.column(|hit| frame.global(hit.point)).into_flattened();
        let points = match is_single {
            true => Column::Floats(points.into_iter().map(|at| at as f32).collect()),
            false => Column::Doubles(points),
        };
        query.into.deliver(&[
            ("starts", places(&starts)),
            ("keys", Column::Doubles(hits.column(|hit| hit.key as f64))),
            ("distances", Column::floats(&hits.column(|hit| hit.distance))),
            ("points", points),
            ("normals", Column::floats(hits.column(|hit| hit.normal).as_flattened())),
        ])
    }

    /// The keys of each two items that overlap, sorted, and two to a pair.
    pub fn pairs(&self, options: Option<PairsOptions>) -> Result<Float64Array> {
        self.overlapping(None, options)
    }

    /// Like `pairs`, with the first of each from this index and the second from `other`.
    #[wasm_bindgen(js_name = pairsAmong)]
    pub fn pairs_among(
        &self,
        other: &Index,
        options: Option<PairsOptions>,
    ) -> Result<Float64Array> {
        self.overlapping(Some(other), options)
    }

    /// Lists, for each item by rising key, the keys of the other centres within `radius` of its own, rising.
    /// If the keys are rows, list `n` is row `n`'s.
    pub fn neighbours(&self, radius: &Number, options: Option<SearchOptions>) -> Result<KeyLists> {
        self.neighbours_among(self, radius, options)
    }

    /// Like `neighbours`, but finds the items of `other`.
    #[wasm_bindgen(js_name = neighboursAmong)]
    pub fn neighbours_among(
        &self,
        other: &Index,
        radius: &Number,
        options: Option<SearchOptions>,
    ) -> Result<KeyLists> {
        let (query, radius) =
            (Query::new(options.as_deref(), &[], &[])?, number("radius", radius)?);
        let (lists, ranks) = self.read(|own| {
            other.read(|other| {
                own.among(&other, Some(radius), |index, among| {
                    neighbours::lists(index, Some(among), radius, query.layers, query.room)
                })
            })
        })??;
        query.deliver_keys(&lists, |&rank| ranks.key(rank))
    }

    fn search(
        &self,
        shapes: &JsValue,
        by_centres: bool,
        options: Option<SearchOptions>,
    ) -> Result<KeyLists> {
        let query = Query::new(options.as_deref(), &[], &[])?;
        let shapes = any_shapes(shapes)?;
        let lists = self.read(|scene| {
            batch::search(
                scene.index,
                &scene.shapes(&shapes)?,
                by_centres,
                query.layers,
                query.room,
            )
        })?;
        query.deliver_keys(&lists, |&key| key)
    }

    fn overlapping(
        &self,
        other: Option<&Index>,
        options: Option<PairsOptions>,
    ) -> Result<Float64Array> {
        let options =
            Options::new("options", options.as_deref(), &["firstLayers", "secondLayers", "into"])?;
        let layers = [options.get("firstLayers", mask)?, options.get("secondLayers", mask)?];
        let room = columns::room("into", options.raw("into"))?;
        let pairs = self.read(|own| {
            other.unwrap_or(self).read(|second| {
                own.among(&second, None, |index, among| {
                    pairs::sorted(index, other.map(|_| among), layers, room / 2)
                })
            })
        })?;
        let pairs = pairs.map_err(|count| Error::no_room("into", room, 2 * count))?;
        let mut keys = vec![[0.0; 2]; pairs.count()];
        pairs.write(&mut keys, |pair| pair.map(|key| key as f64));
        Ok(Column::Doubles(keys.into_flattened())
            .deliver("into", options.raw("into"))?
            .unchecked_into())
    }
}

/// The options that every batch of lists has.
struct Query {
    options: Options,
    layers: Option<u32>,
    into: Buffers,
    room: usize,
}

impl Query {
    fn new(given: Option<&JsValue>, more_options: &[&str], more_columns: &[&str]) -> Result<Self> {
        let options =
            Options::new("options", given, &[more_options, &["layers", "into"]].concat())?;
        let into =
            Buffers::new(options.raw("into"), &[&["starts", "keys"], more_columns].concat())?;
        Ok(Self { layers: options.get("layers", mask)?, room: into.room("keys")?, options, into })
    }

    fn max_distance(&self) -> Result<f32> {
        Ok(self.options.get("maxDistance", number)?.unwrap_or(f32::INFINITY))
    }

    fn count(&self) -> Result<usize> {
        let read = |name: &str, given: &JsValue| match given.as_f64() {
            Some(f64::INFINITY) => Ok(u64::MAX),
            _ => arguments::id(name, given),
        };
        Ok(self
            .options
            .get("count", read)?
            .map_or(1, |count| count.try_into().unwrap_or(usize::MAX)))
    }

    fn deliver_keys<T: Sync>(
        &self,
        lists: &Lists<T>,
        key: impl Fn(&T) -> u64 + Sync,
    ) -> Result<KeyLists> {
        let (starts, lists) = (lists.starts(), lists.ordered("keys")?);
        let keys = Column::Doubles(lists.column(|entry| key(entry) as f64));
        self.into.deliver(&[("starts", places(&starts)), ("keys", keys)])
    }
}

fn any_shapes(given: &JsValue) -> Result<Geometry> {
    if given.is_array() {
        return arguments::shapes("shapes", given).map(Geometry::Shapes);
    }
    let given = Options::among("shapes", given, &["xs", "ys", "radii", "shapes"])?;
    if let Some(shapes) = given.get("shapes", arguments::shapes)? {
        return Ok(Geometry::Shapes(shapes));
    }
    let [xs, ys] = equal_columns(&given, ["xs", "ys"])?;
    let radii = each(&given, "radii", 0.0, xs.len())?;
    Ok(Geometry::Doubles([xs, ys], Some(radii)))
}

/// A column of this length, or else `usual` in every row.
fn each(given: &Options, name: &str, usual: f32, len: usize) -> Result<Vec<f32>> {
    let column = given.get(name, floats)?.unwrap_or_else(|| vec![usual; len]);
    Ok(check(&format!("{name}.length"), column.len(), len..=len).map(|_| column)?)
}

fn equal_columns<const N: usize>(given: &Options, names: [&str; N]) -> Result<[Vec<f64>; N]> {
    let mut columns = names.map(|_| Vec::new());
    for (nth, name) in names.into_iter().enumerate() {
        columns[nth] = given.need(name, doubles)?;
        check(&format!("{name}.length"), columns[nth].len(), columns[0].len()..=columns[0].len())?;
    }
    Ok(columns)
}

fn places(starts: &[usize]) -> Column<'static> {
    Column::Places(starts.iter().map(|&start| start as u32).collect())
}
