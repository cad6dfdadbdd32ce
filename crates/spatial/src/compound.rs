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

    /// A copy on the grid in which each [part](Item::parts) is an item, for code that takes every item to be a [`Shape`].
    /// An item's first part keeps its key, and the rest get hashes of it. `None` if there is no compound or polygon.
    pub fn split_compounds(&self) -> Option<Self> {
        if self.columns.are_shapes() {
            return None;
        }
        let (mut shapes, mut keys, mut layers) = (Vec::new(), Vec::new(), Vec::new());
        let mut items: Vec<Item<'_>> = self.iter().collect();
        items.sort_unstable_by_key(|item| item.key());
        for item in items {
            for (nth, part) in (0..).zip(item.parts()) {
                shapes.push(part);
                keys.push(if nth == 0 { item.key() } else { hash::of_words([item.key(), nth]) });
                layers.push(item.layers());
            }
        }
        let mut split = Self::default();
        split.columns.wrap = self.wrap();
        split.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers)).ok()?;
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
