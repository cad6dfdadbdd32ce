//! The index: columns in a backend's order, and the way to that backend.

use crate::backend::{AnyBackend, Tail};
use crate::broadphase::Broadphase;
use crate::columns::{Columns, Order};
use crate::subsets::Subsets;
use crate::{Backend, Error, Item, Items, Rect, Wrap};
use clawfin_core::threads::Threads;
use clawfin_table::{Lookup, RowOrder};
use std::fmt;

/// A set of shapes that can be searched by place.
///
/// Items live in *slots*, in an order that the backend picks. A slot names an item only until the
/// next change to the index; its key names it for good.
pub struct Index {
    pub(crate) backend: AnyBackend,
    pub(crate) columns: Columns,
    /// The backend knows the slots before this one, from its build or by insertion. The rest are the tail.
    pub(crate) known: usize,
    pub(crate) tail: Tail,
    /// An index of its own for each mask of layers that is worth one. Its keys are slots of this index.
    pub(crate) subsets: Subsets<Self>,
    pub(crate) vacant: usize,
    /// How far an item may have been nudged from where the backend saw it.
    pub(crate) drift: f32,
    pub(crate) lookup: Lookup,
    /// The row that each slot was last filled from.
    pub(crate) order: Vec<u32>,
    pub(crate) spare: Columns,
    pub(crate) rows: RowsBy,
}

/// What the caller's columns go by. Slots serve only until an edit moves them, which clears `Columns::rows_are_slots`.
#[derive(Clone)]
pub(crate) enum RowsBy {
    Key,
    Slot,
    /// Slots, while the table keeps this order.
    Table(RowOrder),
}

impl Default for Index {
    fn default() -> Self {
        Self::new(Backend::default())
    }
}

impl Index {
    /// An empty index on a built-in backend. [`Index::default`] uses the grid.
    pub fn new(backend: Backend) -> Self {
        Self::on(AnyBackend::built_in(backend))
    }

    /// An empty index on a backend of your own.
    pub fn with_broadphase(backend: impl Broadphase + 'static) -> Self {
        let mut index = Self::on(AnyBackend::foreign(backend));
        index.clear();
        index
    }

    fn on(backend: AnyBackend) -> Self {
        Self {
            backend,
            columns: Columns::default(),
            known: 0,
            tail: Tail::default(),
            subsets: Subsets::default(),
            vacant: 0,
            drift: 0.0,
            lookup: Lookup::default(),
            order: Vec::new(),
            spare: Columns::default(),
            rows: RowsBy::Key,
        }
    }

    /// Replaces every item. This is the way to update when most things move. It reuses its memory,
    /// and is faster still if the rows are nearly in storage order.
    ///
    /// Returns the row that each slot was filled from, to put columns of your own in the same order.
    pub fn rebuild(&mut self, items: Items<'_>) -> Result<&[u32], Error> {
        Threads::for_rows(items.len())
            .enter(|| items.checked(self.wrap()).map(|items| self.sort_in(items)))?;
        Ok(&self.order)
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.sort_in(Items::points(&[], &[]));
    }

    /// Sorts the edits since the last build into place. The index does this itself when they mount
    /// up; do it sooner to make a pass over all items as fast as after a rebuild.
    pub fn tidy(&mut self) {
        if self.columns.rows_are_slots && self.vacant == 0 && self.drift == 0.0 {
            return;
        }
        self.set_aside(0);
        self.sort_spare();
    }

    /// Copies the items in the slots from `first` on to the spare columns.
    pub(crate) fn set_aside(&mut self, first: usize) {
        let live = (first..self.columns.len()).filter(|&slot| self.columns.is_live(slot));
        self.order.clear();
        self.order.extend(live.map(|slot| slot as u32));
        self.spare.fill(&self.columns.source(), Order::Rows(&self.order));
    }

    /// Builds from the spare columns.
    pub(crate) fn sort_spare(&mut self) {
        self.spare.drop_needless_outlines();
        Threads::for_rows(self.spare.len()).enter(|| {
            let source = self.spare.source();
            self.known = self.backend.sort(source.boxes, &mut self.order);
            self.columns.fill(&source, Order::Rows(&self.order));
        });
        self.forget_edits();
    }

    /// Builds from checked `items`.
    fn sort_in(&mut self, items: Items<'_>) {
        self.rows = RowsBy::Key;
        self.columns.compounds.clear();
        let source = self.spare.stage(items, self.columns.wrap);
        self.known = self.backend.sort(source.boxes, &mut self.order);
        self.columns.fill(&source, Order::Rows(&self.order));
        self.forget_edits();
    }

    /// Like [`sort_in`](Self::sort_in), but leaves the columns for the caller to fill in the new order.
    pub(crate) fn arrange(&mut self, items: Items<'_>) {
        self.columns.compounds.clear();
        let boxes = self.spare.stage(items, self.columns.wrap).boxes;
        self.known = self.backend.sort(boxes, &mut self.order);
        self.forget_edits();
    }

    fn forget_edits(&mut self) {
        (self.vacant, self.drift) = (0, 0.0);
        self.lookup.reset();
        self.tail.clear();
        self.subsets.reset();
    }

    /// How its world wraps, if it does. See [`set_wrap`](Self::set_wrap).
    #[inline]
    pub fn wrap(&self) -> Option<Wrap> {
        self.columns.wrap
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.columns.len() - self.vacant
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The backend's name.
    pub fn backend_name(&self) -> &str {
        self.backend.name()
    }

    /// Visits the backend's own boxes that touch `area`, to draw them: a grid's bounds, rows and cells, or a
    /// tree's nodes. Each comes with its depth, from 0. Return `true` to be shown those within it.
    pub fn regions(&self, area: Rect, mut visit: impl FnMut(Rect, u32) -> bool) {
        self.backend.regions(&area, &mut visit);
    }

    /// The item with this key.
    pub fn get(&self, key: u64) -> Option<Item<'_>> {
        let slot = self.lookup.find(key, &self.columns.keys, |slot| self.columns.is_live(slot))?;
        Some(self.item(slot))
    }

    /// The item in this slot.
    #[inline]
    pub fn at(&self, slot: usize) -> Option<Item<'_>> {
        (slot < self.columns.len() && self.columns.is_live(slot)).then(|| self.item(slot))
    }

    /// Whether every item is a point or a circle. A box or a segment that was removed counts until
    /// the index is next [tidied](Self::tidy).
    #[inline]
    pub fn has_only_circles(&self) -> bool {
        self.columns.outlines.is_none()
    }

    /// Every item, in storage order.
    pub fn iter(&self) -> impl Iterator<Item = Item<'_>> {
        (0..self.columns.len())
            .filter(|&slot| self.columns.is_live(slot))
            .map(|slot| self.item(slot))
    }

    /// The x of each slot's centre. It is NaN where an item was removed.
    pub fn xs(&self) -> &[f32] {
        &self.columns.xs[..self.columns.len()]
    }

    /// The y of each slot's centre.
    pub fn ys(&self) -> &[f32] {
        &self.columns.ys[..self.columns.len()]
    }

    /// The radius in each slot: for a box or a segment, that of a circle around it.
    pub fn radii(&self) -> &[f32] {
        &self.columns.radii[..self.columns.len()]
    }

    /// The layers in each slot, unless no item was given any.
    pub fn layers(&self) -> Option<&[u32]> {
        self.columns.layers.as_ref().map(|layers| &layers[..self.columns.len()])
    }

    /// The key in each slot. A removed item's stays in its vacant slot; [`iter`](Self::iter) skips those.
    pub fn keys(&self) -> &[u64] {
        &self.columns.keys
    }

    #[inline(always)]
    pub(crate) fn item(&self, slot: usize) -> Item<'_> {
        Item::new(&self.columns, slot)
    }
}

/// A clone has the same slots, unless its backend cannot [`duplicate`](Broadphase::duplicate) itself.
impl Clone for Index {
    fn clone(&self) -> Self {
        let backend = self.backend.try_clone();
        let needs_sorting = backend.is_none();
        let mut clone = Self {
            columns: self.columns.clone(),
            known: self.known,
            tail: self.tail.clone(),
            vacant: self.vacant,
            drift: self.drift,
            rows: self.rows.clone(),
            ..backend.map_or_else(Self::default, Self::on)
        };
        if needs_sorting {
            clone.set_aside(0);
            clone.sort_spare();
        }
        clone
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Index");
        fields
            .field("backend", &self.backend_name())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
