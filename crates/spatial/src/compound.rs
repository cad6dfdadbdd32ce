//! Items that are made of several shapes.

use crate::convex::Convex;
use crate::{Error, Flaw, Index, Item, Items, Rect, Shape, Wrap};
use clawfin_core::hash;

impl Index {
    /// Adds one item that is made of several shapes, in these layers. A query tests the
    /// [parts](crate::Item::parts), and reports the item once.
    pub fn insert_compound(&mut self, key: u64, parts: &[Shape], layers: u32) -> Result<(), Error> {
        parts.iter().try_for_each(Shape::check).map_err(|flaw| Error::BadItem { key, flaw })?;
        if let &[only] = parts {
            return self.insert_in(key, only, layers);
        }
        let (parts, bounds) =
            brought(parts, self.wrap()).map_err(|flaw| Error::BadItem { key, flaw })?;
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
pub(crate) fn brought(parts: &[Shape], wrap: Option<Wrap>) -> Result<(Box<[Shape]>, Rect), Flaw> {
    let around = |parts: &[Shape]| {
        let bounds = parts.iter().map(Shape::reach).reduce(|all, part| all.union(&part));
        bounds.ok_or(Flaw::NoParts).and_then(|bounds| Shape::Rect(bounds).check().map(|()| bounds))
    };
    let bounds = around(parts)?;
    let Some(wrap) = wrap else { return Ok((parts.into(), bounds)) };
    wrap.check_size(&bounds)?;
    let way = wrap.way_in(&bounds);
    let parts: Box<[Shape]> =
        parts.iter().map(|&part| Convex::from(part).shifted(way).shape()).collect();
    around(&parts).map(|bounds| (parts, bounds))
}
