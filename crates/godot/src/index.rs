//! An index, with the batches of queries that take Godot's own arrays.

use crate::given::{Optional, floats, mistyped, optional, read};
use crate::report;
use crate::threads::Shared;
use clawfin::spatial::{Index, Items, Ray, Shape};
use clawfin_host::argument::{Id, Mask, Vector, check_len};
use clawfin_host::calls::types::Backend;
use clawfin_host::origin::{Editing, Frame, Precise, Scene};
use clawfin_host::output::Output;
use clawfin_host::{Error, Kind, Lists, MAX_RESULTS, Pool, Result, batch, neighbours, pairs};
use godot::prelude::*;

/// Shapes that can be searched by place. Touching counts as overlapping.
///
/// `shapes` is either a `PackedVector2Array` of centres, with one radius each or one for all in `radii`, or an array of
/// `Vector2`, `Rect2`, `{centre, radius}` and `{from, to, radius}`. A query has a list for each of its entries, end to end in
/// `keys`: list n runs from the nth of `starts` up to the next. Its `layers` are a mask of the items that it finds.
#[derive(GodotClass)]
#[class(init, base = RefCounted)]
pub(crate) struct ClawfinIndex {
    own: Index,
    /// If there is one, its index is used instead.
    lender: Option<Box<dyn Lender>>,
}

/// An object that has an index of its own.
pub(crate) trait Lender {
    fn lend(&self) -> Box<dyn AsRef<Index> + '_>;
}

impl ClawfinIndex {
    pub(crate) fn lent_by(lender: impl Lender + 'static) -> Gd<Self> {
        Gd::from_object(Self { own: Index::default(), lender: Some(Box::new(lender)) })
    }

    /// A `Vector2` has 32 bits, so no index here has an origin.
    pub(crate) fn read<T>(&self, read: impl FnOnce(Scene<'_>) -> Result<T>) -> Result<T> {
        let lent = self.lender.as_ref().map(|lender| lender.lend());
        read(Scene {
            index: lent.as_deref().map_or(&self.own, AsRef::as_ref),
            frame: Frame::default(),
        })
    }

    pub(crate) fn editing(&mut self) -> Result<Editing<'_>> {
        match self.lender {
            None => Ok(Editing { index: &mut self.own, frame: None }),
            Some(_) => Err(Error::new(
                Kind::BadArgument,
                "this index belongs to a world or a crowd; change that instead",
            )),
        }
    }

    fn each<T: Send>(
        &self,
        queries: usize,
        answer: impl FnOnce(&Index) -> Result<T> + Send,
    ) -> Result<T> {
        self.read(|own| Shared.run(batch::as_bodies(queries), || answer(own.index))?)
    }

    /// Runs a pass over this index, and perhaps another.
    fn pass<T: Send>(
        &self,
        among: &Optional,
        pass: impl FnOnce(&Index, Option<&Index>) -> Result<T> + Send,
    ) -> Result<T> {
        let other = among
            .0
            .try_to::<Option<Gd<Self>>>()
            .map_err(|_| mistyped("among", &among.0, "a ClawfinIndex"))?;
        self.read(|Scene { index, .. }| match other {
            None => Shared.run(index.len(), || pass(index, None))?,
            Some(other) => other
                .bind()
                .read(|other| Shared.run(index.len(), || pass(index, Some(other.index)))?),
        })
    }

    fn search(
        &self,
        shapes: &Variant,
        radii: &Optional,
        layers: &Optional,
        by_centres: bool,
    ) -> Result<Output<'static>> {
        let (shapes, layers) = (any_shapes(shapes, radii)?, mask("layers", layers)?);
        let lists = self.each(shapes.len(), |index| {
            batch::search(index, &shapes, by_centres, layers, MAX_RESULTS)
        })?;
        key_lists(&lists, |&key| key)
    }
}

#[godot_api]
impl ClawfinIndex {
    /// An empty index on the backend "grid", "rtree" or "brute". All give the same answers, and `new` gives a grid.
    #[func]
    fn create(#[opt(default = "grid")] backend: GString) -> Option<Gd<Self>> {
        report::object("ClawfinIndex.create", || {
            Ok(Self { own: Index::new(read::<Backend>("backend", &backend)?), lender: None })
        })
    }

    /// Replaces every item. This is the way to update when most things move. Without `keys`, which must differ, their keys are
    /// their places in `shapes`. Without `layers`, which has a mask for each, they are in the first.
    #[func]
    fn rebuild(
        &mut self,
        shapes: Variant,
        #[opt(default = Optional::default())] radii: Optional,
        #[opt(default = Optional::default())] keys: Optional,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> godot::global::Error {
        report::status("ClawfinIndex.rebuild", || {
            let keys: Option<Vec<Id>> = optional("keys", &keys)?;
            let layers = optional::<Vec<Mask>>("layers", &layers)?
                .map(|all| Vec::from_iter(all.into_iter().map(u32::from)));
            let (columns, all);
            let items = match shapes.try_to::<PackedVector2Array>() {
                Ok(centres) => {
                    columns = (split(&centres), floats("radii", &radii, centres.len(), 0.0)?);
                    Items::circles(&columns.0[0], &columns.0[1], &columns.1)
                }
                Err(_) => {
                    all = any_shapes(&shapes, &radii)?;
                    Items::shapes(&all)
                }
            };
            let items = keys.as_ref().map_or(items, |keys| items.keys(keys));
            let items = layers.as_ref().map_or(items, |layers| items.layers(layers));
            let index = self.editing()?.index;
            Ok(Shared.run(index.len(), || index.rebuild(items).map(drop))??)
        })
    }

    /// Lists, for each shape, the keys of the items that touch it, rising. It returns `{starts, keys}`.
    #[func]
    fn touching(
        &self,
        shapes: Variant,
        #[opt(default = Optional::default())] radii: Optional,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> VarDictionary {
        report::value("ClawfinIndex.touching", || self.search(&shapes, &radii, &layers, false))
    }

    /// Lists, for each shape, the keys of the items whose centres are in it, rising. It returns `{starts, keys}`.
    #[func]
    fn centred_in(
        &self,
        shapes: Variant,
        #[opt(default = Optional::default())] radii: Optional,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> VarDictionary {
        report::value("ClawfinIndex.centred_in", || self.search(&shapes, &radii, &layers, true))
    }

    /// Lists, for each point, the `count` items whose edges are nearest, by distance and then key. It returns
    /// `{starts, keys, distances}`.
    #[func]
    fn nearest(
        &self,
        points: PackedVector2Array,
        #[opt(default = 1)] count: i64,
        #[opt(default = f32::INFINITY)] max_distance: f32,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> VarDictionary {
        report::value("ClawfinIndex.nearest", || {
            let ([xs, ys], count, layers) =
                (split(&points), read("count", &count)?, mask("layers", &layers)?);
            let lists = self.each(xs.len(), |index| {
                batch::nearest(index, [&xs, &ys], max_distance, count, layers, MAX_RESULTS)
            })?;
            let all = lists.ordered(RESULT)?;
            Ok(Output::record([
                starts(&lists),
                ("keys", all.column(|it| it.key).into()),
                ("distances", all.column(|it| it.distance).into()),
            ]))
        })
    }

    /// Lists, for each ray, its first `count` hits, by distance and then key. A ray with a radius is a swept circle.
    /// `max_distances` and `radii` are one each, or one for all. It returns `{starts, keys, distances, points, normals}`.
    #[func]
    fn cast(
        &self,
        origins: PackedVector2Array,
        directions: PackedVector2Array,
        #[opt(default = 1)] count: i64,
        #[opt(default = Optional::default())] max_distances: Optional,
        #[opt(default = Optional::default())] radii: Optional,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> VarDictionary {
        report::value("ClawfinIndex.cast", || {
            let (origins, directions, len) =
                (origins.as_slice(), directions.as_slice(), origins.len());
            check_len("directions", directions.len(), len)?;
            let (reaches, radii) = (
                floats("max_distances", &max_distances, len, f32::INFINITY)?,
                floats("radii", &radii, len, 0.0)?,
            );
            let ray = |nth: usize| {
                Ray::new(origins[nth].to_array(), directions[nth].to_array())
                    .max_distance(reaches[nth])
                    .radius(radii[nth])
            };
            let (rays, count, layers) = (
                Vec::from_iter((0..len).map(ray)),
                read("count", &count)?,
                mask("layers", &layers)?,
            );
            let lists =
                self.each(len, |index| batch::cast(index, &rays, count, layers, MAX_RESULTS))?;
            let all = lists.ordered(RESULT)?;
            Ok(Output::record([
                starts(&lists),
                ("keys", all.column(|it| it.key).into()),
                ("distances", all.column(|it| it.distance).into()),
                ("points", all.column(|it| it.point).into()),
                ("normals", all.column(|it| it.normal).into()),
            ]))
        })
    }

    /// The keys of each two items that overlap, sorted, and two to a pair. With `among`, the second of each is from that index.
    /// With layers, the first is in any of `first_layers`, and the second in any of `second_layers`.
    #[func]
    fn pairs(
        &self,
        #[opt(default = Optional::default())] among: Optional,
        #[opt(default = Optional::default())] first_layers: Optional,
        #[opt(default = Optional::default())] second_layers: Optional,
    ) -> PackedInt64Array {
        report::value("ClawfinIndex.pairs", || {
            let layers =
                [mask("first_layers", &first_layers)?, mask("second_layers", &second_layers)?];
            let keys = self.pass(&among, |index, among| {
                let pairs = pairs::sorted(index, among, layers, MAX_RESULTS)
                    .map_err(|count| Error::no_room(RESULT, MAX_RESULTS, count))?;
                let mut keys = vec![[0; 2]; pairs.count()];
                pairs.write(&mut keys, |pair| pair);
                Ok(keys)
            });
            keys.map(Output::from)
        })
    }

    /// Lists, for each item by rising key, the keys of the other centres within `radius` of its own, rising. With `among`, it
    /// finds the items of that index instead. It returns `{starts, keys}`.
    #[func]
    fn neighbours(
        &self,
        radius: f32,
        #[opt(default = Optional::default())] among: Optional,
        #[opt(default = Optional::default())] layers: Optional,
    ) -> VarDictionary {
        report::value("ClawfinIndex.neighbours", || {
            let layers = mask("layers", &layers)?;
            let (lists, ranks) = self.pass(&among, |index, among| {
                neighbours::lists(index, among, radius, layers, MAX_RESULTS)
            })?;
            key_lists(&lists, |&rank| ranks.key(rank))
        })
    }
}

const RESULT: &str = "the result";

fn mask(name: &str, given: &Optional) -> Result<Option<u32>> {
    Ok(optional::<Mask>(name, given)?.map(u32::from))
}

fn split(points: &PackedVector2Array) -> [Vec<f32>; 2] {
    [0, 1].map(|axis| points.as_slice().iter().map(|at| at.to_array()[axis]).collect())
}

fn any_shapes(shapes: &Variant, radii: &Optional) -> Result<Vec<Shape>> {
    let has_tables = shapes
        .try_to::<AnyArray>()
        .is_ok_and(|all| all.iter_shared().any(|one| one.get_type() != VariantType::VECTOR2));
    if !has_tables {
        let centres: Vec<Vector> = read("shapes", shapes)?;
        let radii = floats("radii", radii, centres.len(), 0.0)?;
        return Ok(centres
            .into_iter()
            .zip(radii)
            .map(|(centre, radius)| Shape::circle(centre, radius))
            .collect());
    }
    if !radii.0.is_nil() {
        return Err(mistyped("radii", &radii.0, "null, as the shapes are not centres"));
    }
    read::<Vec<Precise>>("shapes", shapes)?.iter().map(Precise::rounded).collect()
}

fn starts<T>(lists: &Lists<T>) -> (&'static str, Output<'static>) {
    ("starts", Vec::from_iter(lists.starts().into_iter().map(|start| start as u32)).into())
}

fn key_lists<T: Sync>(lists: &Lists<T>, key: impl Fn(&T) -> u64 + Sync) -> Result<Output<'static>> {
    let keys = lists.ordered(RESULT)?.column(key);
    Ok(Output::record([starts(lists), ("keys", keys.into())]))
}
