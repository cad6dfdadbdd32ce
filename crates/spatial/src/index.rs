//! The index: columns in a backend's order, and the way to that backend.

use crate::backend::AnyBackend;
use crate::broadphase::{Broadphase, Query, Run, Runs};
use crate::columns::{Columns, Order};
use crate::{Backend, Error, Item, Items, Rect};
use clawfin_core::threads::Threads;
use clawfin_table::{Lookup, RowOrder};
use std::fmt;
use std::ops::ControlFlow;

/// A set of shapes that can be searched by place.
///
/// Items live in *slots*, in an order that the backend picks. A slot names an item only until the
/// next change to the index; its key names it for good.
pub struct Index {
    pub(crate) backend: AnyBackend,
    pub(crate) columns: Columns,
    /// The backend knows the slots before this one, from its build or by insertion. The rest are an unsorted tail.
    pub(crate) known: usize,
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
            .enter(|| items.checked().map(|items| self.sort_in(items)))?;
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
        self.order.clear();
        self.order.extend(
            (0..self.columns.len() as u32).filter(|&slot| self.columns.is_live(slot as usize)),
        );
        self.spare.fill(&self.columns.source(), Order::Rows(&self.order));
        self.spare.drop_needless_outlines();
        Threads::for_rows(self.order.len()).enter(|| {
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
        let source = self.spare.stage(items);
        self.known = self.backend.sort(source.boxes, &mut self.order);
        self.columns.fill(&source, Order::Rows(&self.order));
        self.forget_edits();
    }

    /// Like [`sort_in`](Self::sort_in), but leaves the columns for the caller to fill in the new order.
    pub(crate) fn arrange(&mut self, items: Items<'_>) {
        self.columns.compounds.clear();
        let boxes = self.spare.stage(items).boxes;
        self.known = self.backend.sort(boxes, &mut self.order);
        self.forget_edits();
    }

    fn forget_edits(&mut self) {
        (self.vacant, self.drift) = (0, 0.0);
        self.lookup.reset();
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

    /// Hands `consume` batches of runs that hold every item, from `first_slot` on, that a box test
    /// against `area` would pass.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        area: &Rect,
        centres_only: bool,
        first_slot: u32,
        consume: &mut dyn FnMut(&[Run]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut runs = Runs::new(consume);
        self.ask(&self.query(area, centres_only, first_slot), &mut runs);
        runs.flush()
    }

    #[inline(always)]
    pub(crate) fn query(&self, area: &Rect, centres_only: bool, first_slot: u32) -> Query {
        Query { area: area.widened(self.drift), centres_only, first_slot }
    }

    /// Fills `runs` with the backend's answer, and the unsorted tail.
    #[inline(always)]
    pub(crate) fn ask(&self, query: &Query, runs: &mut Runs<'_>) {
        runs.begin(Run { start: query.first_slot, end: self.known as u32 });
        self.backend.candidates(query, runs);
        if self.known < self.columns.len() {
            runs.push_tail(self.known as u32..self.columns.len() as u32);
        }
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
