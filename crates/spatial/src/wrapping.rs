//! Makes an index wrap, or stop.

use crate::compound::brought;
use crate::{Error, Index, Shape, Wrap};
use std::collections::BTreeMap;

impl Index {
    /// Makes the world wrap from now on, through every rebuild and edit. Items and queries outside its box are moved
    /// into it. Every query sees the nearest image of each item, and reports the item once.
    ///
    /// A segment, capsule, polygon, compound or swept box may span up to twice the size of the world.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items, Rect, Wrap};
    /// let mut index = Index::default();
    /// index.set_wrap(Wrap::new(Rect::new([0.0, 0.0], [100.0, 100.0]))?)?;
    /// index.rebuild(Items::points(&[1.0, 50.0], &[104.0, 50.0]))?;
    ///
    /// let nearest = index.nearest([98.0, 0.0], f32::INFINITY)?.first().unwrap();
    /// assert_eq!((nearest.key, nearest.distance, nearest.offset), (0, 5.0, [3.0, 4.0]));
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    ///
    /// Any items that it already has are sorted again, as by [`tidy`](Self::tidy).
    pub fn set_wrap(&mut self, wrap: Wrap) -> Result<(), Error> {
        if self.wrap() == Some(wrap) {
            return Ok(());
        }
        let mut compounds = BTreeMap::new();
        self.spare.truncate(0);
        for slot in (0..self.columns.len()).filter(|&slot| self.columns.is_live(slot)) {
            let (key, piece) = (self.columns.keys[slot], self.columns.convex(slot));
            let piece = match self.columns.compounds.get(&key) {
                Some(parts) => brought(parts, Some(wrap)).map(|(parts, bounds)| {
                    compounds.insert(key, parts);
                    Shape::Rect(bounds).into()
                }),
                None => wrap.check(&piece).map(|()| wrap.bring(&piece)),
            };
            let piece = piece.map_err(|flaw| Error::BadItem { key, flaw })?;
            self.spare.push(key, &piece, self.columns.layers(slot));
        }
        (self.columns.wrap, self.columns.compounds) = (Some(wrap), compounds);
        self.sort_spare();
        Ok(())
    }

    /// Stops the world wrapping. Items stay where they are.
    pub fn clear_wrap(&mut self) {
        if self.may_have_crossed_seam() {
            self.tidy();
        }
        self.columns.wrap = None;
        self.subsets.reset();
    }
}
