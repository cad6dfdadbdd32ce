use crate::arrays;
use crate::error::Result;
use crate::given::{optional, read};
use crate::lists::{self, room};
use crate::threads::{Detached, work};
use crate::values::{Given, index_on, made, mask, number, whole_or};
use clawfin::spatial;
use clawfin_host::calls::{self, types::NearestLists};
use clawfin_host::origin::{Editing, Frame, Geometry, Scene};
use clawfin_host::{Error, Kind, batch, neighbours, pairs};
use pyo3::prelude::*;

/// Shapes that can be searched by place. Touching counts as overlapping.
///
/// `shapes` is either centres, of shape (n, 2), or boxes, of shape (n, 4): least x and y, then greatest. Centres
/// are points, or circles if there are `radii`: one each, or one for all. An item's key is its row, and
/// `insert` and `insert_polygon` add other shapes. `layers` has a mask of 32 bits for each. `backend` is "grid", "rtree" or "brute", and changes no answer.
///
/// Coordinates that are far from zero, such as a map's, are measured from an origin among them. A query is refused
/// where 32-bit floats are still too coarse for it.
#[pyclass(module = "clawfin")]
pub(crate) struct Index(pub(crate) Source);

pub(crate) enum Source {
    Own(Box<spatial::Index>, Frame),
    Game(Box<dyn Game>),
}

/// A Python object that has an index of its own.
pub(crate) trait Game: Send + Sync {
    /// The index as it is now. The game cannot change until this is dropped.
    fn index<'a>(&'a self, py: Python<'a>) -> Result<Box<dyn AsRef<spatial::Index> + 'a>>;
}

impl Index {
    pub(crate) fn editing(&mut self) -> Result<Editing<'_>> {
        let Source::Own(index, frame) = &mut self.0 else { return Err(borrowed("change").into()) };
        Ok(Editing { index, frame: Some(frame) })
    }

    pub(crate) fn read<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(Scene<'_>) -> Result<T>,
    ) -> Result<T> {
        match &self.0 {
            Source::Own(index, frame) => read(Scene { index, frame: *frame }),
            Source::Game(game) => read(Scene::of_game((*game.index(py)?).as_ref())),
        }
    }

    /// Runs a pass over this index, and perhaps another. `radius` is that of a search for neighbours.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        other: Option<PyRef<'_, Self>>,
        radius: Option<f32>,
        pass: impl FnOnce(&spatial::Index, Option<&spatial::Index>) -> T + Send,
    ) -> Result<T> {
        let has_other = other.is_some();
        let pass =
            |own: &spatial::Index, other: &spatial::Index| pass(own, has_other.then_some(other));
        self.read(py, |own| {
            other.as_deref().unwrap_or(self).read(py, |other| {
                let bodies = own.index.len().max(other.index.len());
                Ok(work(py, bodies, || own.among(&other, radius, pass))??)
            })
        })
    }

    fn each<T: Send>(
        &self,
        py: Python<'_>,
        queries: usize,
        answer: impl FnOnce(Scene<'_>) -> clawfin_host::Result<T> + Send,
    ) -> Result<T> {
        self.read(py, |scene| Ok(work(py, batch::as_bodies(queries), || answer(scene))??))
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        shapes: Geometry,
        by_centres: bool,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (layers, limit) = (mask("layers", layers)?, room(limit)?);
        let found = self.each(py, shapes.count(), |scene| {
            batch::search(scene.index, &scene.shapes(&shapes)?, by_centres, layers, limit)
        })?;
        lists::keys(py, found, |&key| key)
    }
}

#[pymethods]
impl Index {
    #[new]
    #[pyo3(signature = (shapes=None, radii=None, *, layers=None, backend="grid"))]
    fn new(
        shapes: Option<Given<'_>>,
        radii: Option<Given<'_>>,
        layers: Option<Given<'_>>,
        backend: &str,
    ) -> Result<Self> {
        if shapes.is_none() && (radii.is_some() || layers.is_some()) {
            return Err(Error::new(Kind::BadArgument, "`radii` and `layers` need `shapes`").into());
        }
        let mut index = Self(Source::Own(index_on(backend)?.into(), Frame::default()));
        shapes.map_or(Ok(()), |shapes| index.rebuild(shapes, radii, layers)).map(|()| index)
    }

    /// Replaces every item, and keeps the memory.
    #[pyo3(signature = (shapes, radii=None, *, layers=None))]
    fn rebuild(
        &mut self,
        shapes: Given<'_>,
        radii: Option<Given<'_>>,
        layers: Option<Given<'_>>,
    ) -> Result {
        let Source::Own(index, frame) = &mut self.0 else { return Err(borrowed("change").into()) };
        let (py, shapes) = (shapes.py(), arrays::geometry(&shapes, radii.as_ref())?);
        let masks = i32::MIN.into()..=u32::MAX.into();
        let layers = layers
            .map(|layers| arrays::wholes("layers", &layers, shapes.count(), masks))
            .transpose()?;
        *frame = work(py, shapes.count(), || shapes.put_in(index, None, layers.as_deref()))??;
        Ok(())
    }

    /// The keys of each two items that overlap, of shape (n, 2), sorted. With `among`, the second of each is from
    /// that index. With layers, the first is in any of `first_layers`, and the second in any of `second_layers`.
    ///
    /// Without `sort`, the order of the rows may differ between backends. That is faster where there are many.
    #[pyo3(signature = (*, among=None, first_layers=None, second_layers=None, sort=true, limit=None))]
    fn pairs<'py>(
        &self,
        py: Python<'py>,
        among: Option<PyRef<'_, Self>>,
        first_layers: Option<Given<'_>>,
        second_layers: Option<Given<'_>>,
        sort: bool,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (layers, limit) = (
            [mask("first_layers", first_layers)?, mask("second_layers", second_layers)?],
            room(limit)?,
        );
        let pairs = self.with(py, among, None, |index, among| match (sort, among, layers) {
            (false, None, [None, None]) => pairs::unsorted(index, limit),
            _ => pairs::sorted(index, among, layers, limit),
        })?;
        lists::pairs(py, pairs.map_err(|count| Error::no_room("limit", limit, count))?)
    }

    /// Lists, for each item by rising key, the keys of the other centres within `radius` of its own, rising.
    /// With `among`, it finds the items of that index instead.
    #[pyo3(signature = (radius, *, among=None, layers=None, limit=None))]
    fn neighbours<'py>(
        &self,
        radius: Given<'py>,
        among: Option<PyRef<'_, Self>>,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (py, radius, layers, limit) =
            (radius.py(), number("radius", &radius)?, mask("layers", layers)?, room(limit)?);
        let (lists, ranks) = self.with(py, among, Some(radius), |index, among| {
            neighbours::lists(index, among, radius, layers, limit)
        })??;
        lists::keys(py, lists, |&rank| ranks.key(rank))
    }

    /// Lists, for each shape, the keys of the items that touch it, rising. Shapes are given as to `Index`.
    #[pyo3(signature = (shapes, radii=None, *, layers=None, limit=None))]
    fn touching<'py>(
        &self,
        shapes: Given<'py>,
        radii: Option<Given<'_>>,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        self.search(shapes.py(), arrays::geometry(&shapes, radii.as_ref())?, false, layers, limit)
    }

    /// Lists, for each shape, the keys of the items whose centres are in it, rising.
    #[pyo3(signature = (shapes, radii=None, *, layers=None, limit=None))]
    fn centred_in<'py>(
        &self,
        shapes: Given<'py>,
        radii: Option<Given<'_>>,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        self.search(shapes.py(), arrays::geometry(&shapes, radii.as_ref())?, true, layers, limit)
    }

    /// Lists, for each point, the `count` nearest items, by distance and then key. The usual count is 1.
    #[pyo3(signature = (points, *, count=None, max_distance=None, layers=None, limit=None))]
    fn nearest<'py>(
        &self,
        points: Given<'py>,
        count: Option<Given<'_>>,
        max_distance: Option<Given<'_>>,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (py, [xs, ys]) = (points.py(), arrays::points("points", &points, None)?);
        let reach =
            max_distance.map_or(Ok(f32::INFINITY), |given| number("max_distance", &given))?;
        let (count, layers, limit) =
            (whole_or("count", count, 1)? as usize, mask("layers", layers)?, room(limit)?);
        lists::nearest(
            py,
            self.each(py, xs.len(), |scene| {
                let [xs, ys] = scene.points([&xs, &ys])?;
                batch::nearest(scene.index, [&xs, &ys], reach, count, layers, limit)
            })?,
        )
    }

    /// Lists, for each ray, its first `count` hits, by distance and then key. The usual count is 1. A ray with a
    /// radius is a swept circle. `max_distance` and `radii` are one each, or one for all.
    #[pyo3(signature = (origins, directions, *, count=None, max_distance=None, radii=None, layers=None, limit=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn cast<'py>(
        &self,
        origins: Given<'py>,
        directions: Given<'_>,
        count: Option<Given<'_>>,
        max_distance: Option<Given<'_>>,
        radii: Option<Given<'_>>,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (py, [xs, ys]) = (origins.py(), arrays::points("origins", &origins, None)?);
        let [dxs, dys] = arrays::points("directions", &directions, Some(xs.len()))?;
        let reaches =
            arrays::floats("max_distance", max_distance.as_ref(), xs.len(), f32::INFINITY)?;
        let radii = arrays::floats("radii", radii.as_ref(), xs.len(), 0.0)?;
        let (count, layers, limit) =
            (whole_or("count", count, 1)? as usize, mask("layers", layers)?, room(limit)?);
        let (hits, frame) = self.each(py, xs.len(), |scene| {
            let rays = scene.rays([&xs, &ys], [&dxs, &dys, &reaches, &radii])?;
            Ok((batch::cast(scene.index, &rays, count, layers, limit)?, scene.frame))
        })?;
        lists::hits(py, hits, frame)
    }

    /// Lists, for each item by rising key, the `count` others whose centres are nearest to its own, by distance and then key.
    ///
    /// They are within `radius`, or else at any distance. `seeking` has a mask for each item, of the layers that it looks
    /// for. `headings` has a direction for each, about which it sees a cone of `angle` radians.
    #[pyo3(signature = (count, radius=None, seeking=None, headings=None, angle=None))]
    fn nearest_neighbours<'py>(
        &self,
        count: Given<'py>,
        radius: Option<Given<'_>>,
        seeking: Option<Given<'_>>,
        headings: Option<Given<'_>>,
        angle: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (py, count, radius) =
            (count.py(), read("count", &count)?, optional("radius", &radius)?);
        let (seeking, headings) =
            (optional("seeking", &seeking)?, optional("headings", &headings)?);
        let angle = optional("angle", &angle)?;
        let NearestLists { starts, keys, distances } = self.read(py, |own| {
            Ok(calls::index::nearest_neighbours(
                own,
                &Detached(py),
                count,
                radius,
                seeking,
                headings,
                angle,
            )?)
        })?;
        let starts = arrays::column(py, starts.into_iter().map(|start| start as i64));
        let keys = arrays::column(py, keys.into_iter().map(u64::cast_signed));
        made(py, "NearestLists", (starts, keys, arrays::column(py, distances)))
    }
}

pub(crate) fn borrowed(verb: &str) -> Error {
    Error::new(
        Kind::BadArgument,
        format!("this index belongs to an ocean, a world or a crowd; {verb} that instead"),
    )
}
