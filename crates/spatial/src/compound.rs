//! Items that are made of several shapes.

use crate::{Error, Flaw, Index, Item, Items, Shape};
use clawfin_core::hash;

impl Index {
    /// Adds one item that is made of several shapes, in these layers. A query tests the
    /// [parts](crate::Item::parts), and reports the item once.
    pub fn insert_compound(&mut self, key: u64, parts: &[Shape], layers: u32) -> Result<(), Error> {
        parts.iter().try_for_each(Shape::check).map_err(|flaw| Error::BadItem { key, flaw })?;
        if let &[only] = parts {
            return self.insert_in(key, only, layers);
        }
        let bounds = parts.iter().map(Shape::reach).reduce(|all, part| all.union(&part));
        let bounds = bounds.ok_or(Error::BadItem { key, flaw: Flaw::NoParts })?;
        self.insert_in(key, bounds.into(), layers)?;
        self.columns.compounds.insert(key, parts.into());
        Ok(())
    }

    /// A copy on the grid in which each part is an item, for code that takes every item to be convex.
    /// A compound's first part keeps its key, and the rest get hashes of it. `None` if there is no compound.
    pub fn split_compounds(&self) -> Option<Self> {
        if self.columns.compounds.is_empty() {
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
        split.rebuild(Items::shapes(&shapes).keys(&keys).layers(&layers)).ok()?;
        Some(split)
    }
}
