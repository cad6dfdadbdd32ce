use crate::columns::Columns;
use crate::convex::Convex;
use crate::distance::length;
use crate::{Polygon, Shape, Wrap};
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

    /// From its centre to that of `other`: the shortest way, if the index of `other` [wraps](crate::Wrap).
    #[inline(always)]
    pub fn offset_to(self, other: Item<'_>) -> [f32; 2] {
        other.offset_from(self.centre())
    }

    /// The length of that offset, rounded as [`nearest`](crate::Index::nearest) rounds it.
    #[inline]
    pub fn distance_to(self, other: Item<'_>) -> f32 {
        length(self.offset_to(other))
    }

    /// From `point` to its centre: the shortest way, if the index [wraps](crate::Wrap).
    #[inline(always)]
    pub fn offset_from(self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let (point, centre) = (point.into(), self.centre());
        match &self.columns.wrap {
            Some(wrap) => wrap.offset(point, centre),
            None => [centre[0] - point[0], centre[1] - point[1]],
        }
    }

    /// Its radius: for a box or a segment, that of a circle around it.
    #[inline(always)]
    pub fn radius(self) -> f32 {
        self.columns.radii[self.slot]
    }

    /// Its shape: for a [`polygon`](Self::polygon) or a [compound](crate::Index::insert_compound), the box around it.
    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.columns.shape(self.slot)
    }

    /// Its corners, if it is a polygon.
    #[inline]
    pub fn polygon(self) -> Option<&'a Polygon> {
        self.columns.polygon(self.slot)
    }

    /// A compound's parts, or any other item's one shape. A polygon gives its sides.
    #[inline]
    pub fn parts(self) -> impl Iterator<Item = Shape> + Clone + 'a {
        let (parts, polygon) = (self.columns.compounds.get(&self.key()), self.polygon());
        let only = (parts.is_none() && polygon.is_none()).then(|| self.shape());
        let sides = polygon.into_iter().flat_map(Polygon::sides);
        only.into_iter().chain(parts.into_iter().flatten().flat_map(Convex::outline)).chain(sides)
    }

    /// What queries test: a compound's parts, or else the item itself.
    #[inline]
    pub(crate) fn pieces(self) -> impl Iterator<Item = Convex> + 'a {
        let parts = self.columns.compounds.get(&self.key());
        let only = parts.is_none().then(|| self.columns.convex(self.slot));
        only.into_iter().chain(parts.into_iter().flatten().copied())
    }

    #[inline(always)]
    pub(crate) fn wrap(self) -> Option<&'a Wrap> {
        self.columns.wrap.as_ref()
    }

    /// The item itself, unless it is a compound.
    #[inline]
    pub(crate) fn only_piece(self) -> Option<Convex> {
        let compounds = &self.columns.compounds;
        (compounds.is_empty() || !compounds.contains_key(&self.key()))
            .then(|| self.columns.convex(self.slot))
    }

    /// Whether its [`shape`](Self::shape) is all that there is to test.
    #[inline(always)]
    fn is_plain(self) -> bool {
        self.columns.are_shapes() && self.columns.wrap.is_none()
    }

    #[inline]
    pub(crate) fn touches(self, other: &Convex) -> bool {
        match other {
            Convex::Shape(shape) if self.is_plain() => self.shape().touches(shape),
            _ => self.pieces().any(|piece| self.meets(&piece, other)),
        }
    }

    /// Whether two pieces touch, in this item's world.
    pub(crate) fn meets(self, own: &Convex, other: &Convex) -> bool {
        match &self.columns.wrap {
            Some(wrap) => wrap.touches(own, other),
            None => own.touches(other),
        }
    }

    /// In the world of `other`.
    #[inline]
    pub(crate) fn touches_item(self, other: Self) -> bool {
        match self.columns.are_shapes() {
            true => other.touches(&self.shape().into()),
            false => self.pieces().any(|piece| other.touches(&piece)),
        }
    }

    /// From `point` to its edge.
    #[inline]
    pub(crate) fn gap_from(self, point: [f32; 2]) -> f32 {
        if self.is_plain() {
            return self.shape().distance_to(point);
        }
        let to_piece = |piece: Convex| match &self.columns.wrap {
            Some(wrap) => wrap.distance(point, &piece),
            None => piece.distance_to(point),
        };
        self.pieces().map(to_piece).fold(f32::INFINITY, f32::min)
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
