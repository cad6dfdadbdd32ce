use crate::Shape;
use crate::columns::Columns;
use std::fmt;

/// An item in an index, as queries report it.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    columns: &'a Columns,
    slot: usize,
}

impl<'a> Item<'a> {
    #[inline(always)]
    pub(crate) fn new(columns: &'a Columns, slot: usize) -> Self {
        Self { columns, slot }
    }

    /// The key that it was given, or else the row that it was built from.
    #[inline(always)]
    pub fn key(self) -> u64 {
        self.columns.keys[self.slot]
    }

    /// Its place in the index's columns, until the index next changes.
    #[inline(always)]
    pub fn slot(self) -> usize {
        self.slot
    }

    /// Its row in the columns that passes take: its slot in an index that was [sorted with a
    /// table](crate::Index::sort_table), and otherwise its key.
    #[inline(always)]
    pub fn row(self) -> usize {
        self.columns.row(self.slot)
    }

    /// Its middle.
    #[inline(always)]
    pub fn centre(self) -> [f32; 2] {
        [self.columns.xs[self.slot], self.columns.ys[self.slot]]
    }

    /// Its radius: for a box or a segment, that of a circle around it.
    #[inline(always)]
    pub fn radius(self) -> f32 {
        self.columns.radii[self.slot]
    }

    /// Its shape: for a [compound](crate::Index::insert_compound), the box around it.
    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.columns.shape(self.slot)
    }

    /// The shapes that queries test: a compound's parts, or any other item's one shape.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Shape> + Clone + 'a {
        let parts = self.columns.compounds.get(&self.key());
        let only = parts.is_none().then(|| self.shape());
        only.into_iter().chain(parts.into_iter().flatten().copied())
    }

    #[inline]
    pub(crate) fn touches(self, shape: &Shape) -> bool {
        self.shape().touches(shape)
            && (self.columns.compounds.is_empty() || self.parts().any(|part| part.touches(shape)))
    }

    #[inline]
    pub(crate) fn touches_item(self, other: Self) -> bool {
        match self.columns.compounds.is_empty() {
            true => other.touches(&self.shape()),
            false => self.parts().any(|part| other.touches(&part)),
        }
    }

    /// The layers that it is in, one a bit.
    #[inline(always)]
    pub fn layers(self) -> u32 {
        self.columns.layers(self.slot)
    }
}

impl fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Item").field("key", &self.key()).field("shape", &self.shape()).finish()
    }
}
