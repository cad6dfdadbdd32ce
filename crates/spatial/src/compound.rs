//! Items that are made of several shapes.

use crate::convex::Convex;
use crate::{Error, Flaw, Index, Item, Items, Polygon, Rect, Shape, Wrap};
use clawfin_core::hash;

impl Index {
    /// Adds one item that is made of several shapes and polygons, in these layers. A query tests each of them, and
    /// reports the item once.
    pub fn insert_compound(
        &mut self,
        key: u64,
        shapes: &[Shape],
        polygons: &[Polygon],
        layers: u32,
    ) -> Result<(), Error> {
        match (shapes, polygons) {
            (&[only], []) => return self.insert_in(key, only, layers),
            ([], [only]) => return self.insert_polygon(key, only, layers),
            _ => {}
        }
        let shapes = shapes.iter().copied().map(Convex::Shape);
        let parts: Vec<Convex> =
            shapes.chain(polygons.iter().copied().map(Convex::Polygon)).collect();
        parts.iter().try_for_each(Convex::check).map_err(|flaw| Error::BadItem { key, flaw })?;
        let (parts, bounds) =
            brought(&parts, self.wrap()).map_err(|flaw| Error::BadItem { key, flaw })?;
        self.check_vacancy(key)?;
        self.append(key, &Shape::Rect(bounds).into(), layers);
        self.columns.compounds.insert(key, parts);
        Ok(())
    }

    /// A copy on the grid in which each part of a compound is an item. An item's first part keeps its key, and the rest get
    /// hashes of it. `None` if there is no compound.
    pub fn split_compounds(&self) -> Option<Self> {
        (!self.columns.compounds.is_empty()).then(|| self.split(false))?
    }

    /// Like [`split_compounds`](Self::split_compounds), but polygons are split too, into their sides. That suits code which
    /// takes every item to be a [`Shape`]. `None` if each already is.
    pub fn split_into_shapes(&self) -> Option<Self> {
        (!self.columns.are_shapes()).then(|| self.split(true))?
    }

    fn split(&self, splits_polygons: bool) -> Option<Self> {
        let (mut shapes, mut polygons) = (Vec::new(), Vec::new());
        let (mut keys, mut layers) = (Vec::new(), Vec::new());
        let whole = |item: Item<'_>| item.polygon().filter(|_| !splits_polygons).copied();
        let mut items: Vec<Item<'_>> = self.iter().collect();
        // Polygons take the last rows.
        items.sort_unstable_by_key(|&item| (whole(item).is_some(), item.key()));
        for item in items {
            match whole(item) {
                Some(polygon) => polygons.push(polygon),
                None => shapes.extend(item.parts()),
            }
            let parts = (shapes.len() + polygons.len() - keys.len()) as u64;
            keys.push(item.key());
            keys.extend((1..parts).map(|nth| hash::of_words([item.key(), nth])));
            layers.resize(keys.len(), item.layers());
        }
        let mut split = Self::default();
        split.columns.wrap = self.wrap();
        let items = Items::shapes(&shapes).and_polygons(&polygons);
        split.rebuild(items.keys(&keys).layers(&layers)).ok()?;
        Some(split)
    }
}

/// The parts of a compound, moved together into a world that wraps, and the box around them.
pub(crate) fn brought(parts: &[Convex], wrap: Option<Wrap>) -> Result<(Box<[Convex]>, Rect), Flaw> {
    let around = |parts: &[Convex]| {
        let bounds =
            parts.iter().map(|part| part.shape().reach()).reduce(|all, part| all.union(&part));
        bounds.ok_or(Flaw::NoParts).and_then(|bounds| Shape::Rect(bounds).check().map(|()| bounds))
    };
    let bounds = around(parts)?;
    let Some(wrap) = wrap else { return Ok((parts.into(), bounds)) };
    wrap.check_size(&bounds)?;
    let way = wrap.way_in(&bounds);
    let parts: Box<[Convex]> = parts.iter().map(|part| part.shifted(way)).collect();
    around(&parts).map(|bounds| (parts, bounds))
}
