use crate::arrays::{self, Shapes};
use crate::error::Result;
use crate::lists::{self, room};
use crate::ocean::Ocean;
use crate::threads::work;
use crate::values::{Given, index_on, mask, number, whole_or};
use clawfin::spatial::{self, Items};
use clawfin_host::{Error, Kind, batch, neighbours, pairs};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Shapes that can be searched by place. Touching counts as overlapping.
///
/// `shapes` is either centres, of shape (n, 2), or boxes, of shape (n, 4): least x and y, then greatest. Centres
/// are points, or circles if there are `radii`: one each, or one for all. An item's key is its row. `layers` has
/// a mask of 32 bits for each. `backend` is "grid", "rtree" or "brute", and changes no answer.
#[pyclass(module = "clawfin")]
pub(crate) struct Index(pub(crate) Source);

pub(crate) enum Source {
    Own(Box<spatial::Index>),
    Ocean(Py<Ocean>),
}

impl Index {
    fn read<T>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&spatial::Index) -> Result<T>,
    ) -> Result<T> {
        match &self.0 {
            Source::Own(index) => read(index),
            Source::Ocean(ocean) => read(ocean.try_borrow(py)?.0.index()),
        }
    }

    /// Runs a pass over this index, and perhaps another.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        other: Option<PyRef<'_, Self>>,
        pass: impl FnOnce(&spatial::Index, Option<&spatial::Index>) -> T + Send,
    ) -> Result<T> {
        self.read(py, |index| match other {
            Some(other) => other.read(py, |other| {
                work(py, index.len().max(other.len()), || pass(index, Some(other)))
            }),
            None => work(py, index.len(), || pass(index, None)),
        })
    }

    fn each<T: Send>(
        &self,
        py: Python<'_>,
        queries: usize,
        answer: impl FnOnce(&spatial::Index) -> clawfin_host::Result<T> + Send,
    ) -> Result<T> {
        self.read(py, |index| Ok(work(py, batch::as_bodies(queries), || answer(index))??))
    }

    fn search<'py>(
        &self,
        py: Python<'py>,
        shapes: Shapes,
        by_centres: bool,
        layers: Option<Given<'_>>,
        limit: Option<Given<'_>>,
    ) -> Result<Given<'py>> {
        let (shapes, layers, limit) = (shapes.into_vec(), mask("layers", layers)?, room(limit)?);
        let found = self.each(py, shapes.len(), |index| {
            batch::search(index, &shapes, by_centres, layers, limit)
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
        let mut index = Self(Source::Own(index_on(backend)?.into()));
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
        let Source::Own(index) = &mut self.0 else { return Err(borrowed("change").into()) };
        let (py, shapes) = (shapes.py(), Shapes::read(&shapes, radii.as_ref())?);
        let masks = i32::MIN.into()..=u32::MAX.into();
        let layers = layers
            .map(|layers| arrays::wholes("layers", &layers, shapes.len(), masks))
            .transpose()?;
        let items = match &shapes {
            Shapes::Circles([xs, ys, radii]) => Items::circles(xs, ys, radii),
            Shapes::Boxes(boxes) => Items::shapes(boxes),
        };
        let items = layers.as_ref().map_or(items, |layers| items.layers(layers));
        Ok(work(py, shapes.len(), || index.rebuild(items).map(drop))??)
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
        let pairs = self.with(py, among, |index, among| match (sort, among, layers) {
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
        let (lists, ranks) = self.with(py, among, |index, among| {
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
        self.search(shapes.py(), Shapes::read(&shapes, radii.as_ref())?, false, layers, limit)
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
        self.search(shapes.py(), Shapes::read(&shapes, radii.as_ref())?, true, layers, limit)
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
            self.each(py, xs.len(), |index| {
                batch::nearest(index, [&xs, &ys], reach, count, layers, limit)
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
        let rays = batch::rays([&xs, &ys, &dxs, &dys, &reaches, &radii]);
        let (count, layers, limit) =
            (whole_or("count", count, 1)? as usize, mask("layers", layers)?, room(limit)?);
        lists::hits(
            py,
            self.each(py, rays.len(), |index| batch::cast(index, &rays, count, layers, limit))?,
        )
    }

    fn __len__(&self, py: Python<'_>) -> Result<usize> {
        self.read(py, |index| Ok(index.len()))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> Result<Given<'py>> {
        let Source::Own(index) = &self.0 else { return Err(borrowed("pickle").into()) };
        let mut items: Vec<_> = index.iter().collect();
        items.sort_unstable_by_key(|item| item.key());
        let (shapes, radii) = if index.has_only_circles() {
            let centres = items.iter().flat_map(|item| item.centre()).collect();
            (
                arrays::rows(py, centres, 2)?,
                Some(arrays::column(py, items.iter().map(|item| item.radius()))),
            )
        } else {
            let boxes =
                items.iter().map(|item| item.shape().bounds()).flat_map(|own| [own.min, own.max]);
            (arrays::rows(py, boxes.flatten().collect(), 4)?, None)
        };
        let layers =
            index.layers().map(|_| arrays::column(py, items.iter().map(|item| item.layers())));
        let keywords = PyDict::new(py);
        keywords
            .set_item("layers", layers)
            .and(keywords.set_item("backend", index.backend_name()))?;
        Ok(((shapes, radii), keywords).into_bound_py_any(py)?)
    }
}

fn borrowed(verb: &str) -> Error {
    Error::new(Kind::BadArgument, format!("this index belongs to an ocean; {verb} that instead"))
}
