//! Rows with ids, stored as columns.

use crate::erased::{AnyColumn, Spares};
use crate::lookup::Lookup;
use crate::order::{RowOrder, Watchers};
use crate::row::{Field, Row};
use clawfin_core::{BadValue, check, hash, sort, threads};
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering;

/// No call skips past this id, so that counting on never overflows.
const LAST_ID: u64 = (1 << 62) - 1;

/// A game's things, as a column for each field of `R`. See the [crate's example](crate).
///
/// The columns are its fields: `table.health[row] -= 1`. To change several at once, take them all with
/// [`columns_mut`](Self::columns_mut).
///
/// An *id* names a thing for good. Ids count up from 1, and only a [restore](Self::restore) takes any back. A
/// *row* is where the thing is now: removals and sorts move it, so keep ids between ticks.
pub struct Table<R: Row> {
    pub(crate) ids: Vec<u64>,
    pub(crate) columns: R::Columns,
    pub(crate) next_id: u64,
    pub(crate) lookup: Lookup,
    pub(crate) spares: Spares,
    pub(crate) watchers: Watchers,
}

impl<R: Row> Table<R> {
    /// An empty table.
    pub fn new() -> Self {
        Self {
            ids: Vec::new(),
            columns: R::empty_columns(),
            next_id: 1,
            lookup: Lookup::default(),
            spares: Spares::default(),
            watchers: Watchers::default(),
        }
    }

    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The id of each row.
    #[inline]
    pub fn ids(&self) -> &[u64] {
        &self.ids
    }

    /// Every column, to change several at once.
    #[inline]
    pub fn columns_mut(&mut self) -> &mut R::Columns {
        &mut self.columns
    }

    /// The ids, and beside them every column to change.
    #[inline]
    pub fn ids_and_columns_mut(&mut self) -> (&[u64], &mut R::Columns) {
        (&self.ids, &mut self.columns)
    }

    /// Adds a thing in the last row, and returns its id.
    #[inline]
    pub fn spawn(&mut self, thing: R) -> u64 {
        let id = self.take_id();
        self.push(id, thing);
        id
    }

    /// Adds a thing under an id that it has had before: in another table, in a file of your own, or here. Later
    /// ids are higher. No row may have it now.
    pub fn insert(&mut self, id: u64, thing: R) -> Result<(), BadValue> {
        check("id", id, 1..=self.next_id.max(LAST_ID) - 1)?;
        if self.row_of(id).is_some() {
            return Err(BadValue::new("id", id, "one that no row has"));
        }
        self.next_id = self.next_id.max(id + 1);
        self.push(id, thing);
        Ok(())
    }

    #[inline]
    fn push(&mut self, id: u64, thing: R) {
        let row = self.len();
        self.watchers.note_change();
        self.lookup.set(id, Some(row));
        self.ids.push(id);
        R::list_mut(&mut self.columns).for_each(|column| column.0.resize(row + 1));
        thing.store(&mut self.columns, row);
    }

    /// Makes room for so many more rows, if the system has it.
    pub fn reserve(&mut self, more: usize) {
        let _ = self.ids.try_reserve(more);
        R::list_mut(&mut self.columns).for_each(|column| column.0.reserve(more));
    }

    /// The id that the next thing will get.
    #[inline]
    pub fn next_id(&self) -> u64 {
        self.next_id
    }

    /// Uses up the next id, for something of yours that is not in the table.
    #[inline]
    pub fn take_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }

    /// Makes `id` the next id. It must not have been handed out, and must be below 2⁶².
    pub fn skip_to(&mut self, id: u64) -> Result<(), BadValue> {
        self.next_id = check("id", id, self.next_id..=LAST_ID)?;
        Ok(())
    }

    /// Removes the thing with this id, and returns it. The last row takes its place.
    pub fn despawn(&mut self, id: u64) -> Option<R> {
        self.despawn_row(self.row_of(id)?)
    }

    /// Removes the thing in this row, and returns it. The last row takes its place.
    #[inline]
    pub fn despawn_row(&mut self, row: usize) -> Option<R> {
        let thing = self.at(row)?;
        self.swap_remove(row);
        Some(thing)
    }

    /// Removes each row that is `true` in `marked`, which is as long as the table. Last rows take their places.
    pub fn despawn_marked(&mut self, marked: &[bool]) -> Result<(), BadValue> {
        // Few are marked, so a whole run is tested at once.
        const RUN: usize = 64;
        check("marked.len()", marked.len(), self.len()..=self.len())?;
        // From the end, so that the row that fills a gap is one that stays.
        for (nth, run) in marked.chunks(RUN).enumerate().rev() {
            if run.iter().fold(false, |any, &one| any | one) {
                let rows = (0..run.len()).rev().filter(|&at| run[at]);
                rows.for_each(|at| self.swap_remove(nth * RUN + at));
            }
        }
        Ok(())
    }

    /// Removes each thing that `keep` turns down. Last rows take their places.
    pub fn retain(&mut self, mut keep: impl FnMut(&R) -> bool) {
        for row in (0..self.len()).rev() {
            if !keep(&R::load(&self.columns, row)) {
                self.swap_remove(row);
            }
        }
    }

    #[inline]
    fn swap_remove(&mut self, row: usize) {
        self.watchers.note_change();
        self.lookup.set(self.ids.swap_remove(row), None);
        R::list_mut(&mut self.columns).for_each(|column| column.0.swap_remove(row));
        if let Some(&moved) = self.ids.get(row) {
            self.lookup.set(moved, Some(row));
        }
    }

    /// The present row of the thing with this id. The first few lookups after a sort cost about as much as sorting
    /// one more column, and the rest take constant time.
    #[inline]
    pub fn row_of(&self, id: u64) -> Option<usize> {
        (id < self.next_id).then(|| self.lookup.find(id, &self.ids, |_| true))?
    }

    /// A copy of the thing with this id.
    #[inline]
    pub fn get(&self, id: u64) -> Option<R> {
        self.at(self.row_of(id)?)
    }

    /// A copy of the thing in this row.
    #[inline]
    pub fn at(&self, row: usize) -> Option<R> {
        (row < self.len()).then(|| R::load(&self.columns, row))
    }

    /// Lets `change` edit the thing with this id, and returns what it does. `None` if there is no such thing.
    pub fn update<T>(&mut self, id: u64, change: impl FnOnce(&mut R) -> T) -> Option<T> {
        let row = self.row_of(id)?;
        let mut thing = R::load(&self.columns, row);
        let result = change(&mut thing);
        thing.store(&mut self.columns, row);
        Some(result)
    }

    /// Every id with its thing, in the order of the rows.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, R)> {
        self.ids.iter().enumerate().map(|(row, &id)| (id, R::load(&self.columns, row)))
    }

    /// Every id with its thing, by rising id. It sorts them first. Unlike the order of the rows, this order is the
    /// same on every backend.
    pub fn by_id(&self) -> impl ExactSizeIterator<Item = (u64, R)> {
        let rows = self.rows_by_id().into_iter().map(|row| row as usize);
        rows.map(|row| (self.ids[row], R::load(&self.columns, row)))
    }

    pub(crate) fn rows_by_id(&self) -> Vec<u32> {
        let mut rows: Vec<u32> = (0..self.len() as u32).collect();
        if !self.ids.is_sorted() {
            sort::sort_by_key(&mut rows, &mut Vec::new(), |&row| self.ids[row as usize]);
        }
        rows
    }

    /// Puts the rows in order of id.
    pub fn sort_by_id(&mut self) {
        if !self.ids.is_sorted() {
            self.reorder(&self.rows_by_id()).expect("a sort names each row once");
        }
    }

    /// Puts row `order[n]` in row `n`. `order` names each row once. An index does this for you, in `sort_table`.
    pub fn reorder(&mut self, order: &[u32]) -> Result<(), BadValue> {
        let mut spare_ids = std::mem::take(self.spares.of());
        let outcome = self.reorder_through(order, &mut spare_ids);
        *self.spares.of() = spare_ids;
        outcome
    }

    /// Like [`reorder`](Self::reorder), for a caller with a list of ids that it is about to overwrite. The table moves
    /// its ids through that memory, and needs none of its own for them.
    pub fn reorder_through(&mut self, order: &[u32], moved: &mut Vec<u64>) -> Result<(), BadValue> {
        check("order.len()", order.len(), self.len()..=self.len())?;
        self.check_columns()?;
        moved.resize(order.len(), 0);
        let is_named = self.spares.flags(order.len());
        let (ids, flags) = (&self.ids[..order.len()], &is_named[..order.len()]);
        threads::map_rows(moved, order, move |row| {
            let Some((&id, flag)) = ids.get(row as usize).zip(flags.get(row as usize)) else {
                return 0;
            };
            flag.store(1, Ordering::Relaxed);
            id
        });
        // There are as many names as rows, so if each row is named, it is named once.
        if is_named.iter_mut().fold(1, |all, flag| all & *flag.get_mut()) == 0 {
            let missing =
                is_named.iter().take_while(|flag| flag.load(Ordering::Relaxed) == 1).count();
            let found = format_args!("without row {missing}");
            return Err(BadValue::new("order", found, "each row once"));
        }
        std::mem::swap(&mut self.ids, moved);
        R::list_mut(&mut self.columns).for_each(|column| column.0.reorder(order, &mut self.spares));
        self.lookup.reset();
        self.watchers.note_change();
        Ok(())
    }

    /// Refuses a table with a column of another length, as after a swap with one of another table.
    pub fn check_columns(&self) -> Result<(), BadValue> {
        for (field, column) in R::FIELDS.iter().zip(R::list(&self.columns)) {
            if column.0.len() != self.len() {
                let len = column.0.len();
                let found = format_args!("{len} long, as if from another table");
                return Err(BadValue::new(field.name, found, format!("{} long", self.len())));
            }
        }
        Ok(())
    }

    /// The present order of the rows, for something that keeps row numbers and must know when they are out of date.
    pub fn order(&mut self) -> RowOrder {
        self.watchers.add()
    }

    /// A table of what `convert` makes of each thing, with the same ids. Use it to open a file whose columns you have
    /// since dropped, renamed or given another type.
    pub fn map<T: Row>(&self, mut convert: impl FnMut(R) -> T) -> Table<T> {
        let mut table = Table::<T> { next_id: self.next_id, ..Table::new() };
        table.reserve(self.len());
        self.iter().for_each(|(id, thing)| table.push(id, convert(thing)));
        table
    }

    /// A hash of each thing's id and fields, transient ones aside, and of the next id. It does not depend on the
    /// order of the rows or of the fields, and it is the same on every target and in every release.
    pub fn hash(&self) -> u64 {
        let columns = self.kept_columns().map(|(field, column)| {
            column.hash(&self.ids, hash::of_words(field.name.bytes().map(u64::from)))
        });
        hash::of_words([self.next_id, self.len() as u64, columns.fold(0, u64::wrapping_add)])
    }

    /// Those that are not transient.
    pub(crate) fn kept_columns(&self) -> impl Iterator<Item = (&Field, &dyn AnyColumn)> {
        let all = R::FIELDS.iter().zip(R::list(&self.columns).map(|column| column.0));
        all.filter(|(field, _)| !field.is_transient)
    }

    /// Becomes a copy of `source`, in the memory that it has. Its transient columns are left empty.
    pub(crate) fn copy_state(&mut self, source: &Self) {
        self.ids.clone_from(&source.ids);
        self.next_id = source.next_id;
        self.lookup.reset();
        self.watchers.note_change();
        let pairs = R::list_mut(&mut self.columns).zip(R::list(&source.columns));
        for (field, (own, theirs)) in R::FIELDS.iter().zip(pairs) {
            if field.is_transient { own.0.resize(0) } else { own.0.copy_from(theirs.0) }
        }
    }

    /// Gives every column a value for each id.
    pub(crate) fn fill_columns(&mut self) {
        R::list_mut(&mut self.columns).for_each(|column| column.0.resize(self.ids.len()));
    }
}

impl<R: Row> Default for Table<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Row> Clone for Table<R> {
    fn clone(&self) -> Self {
        let mut copy = Self { ids: self.ids.clone(), next_id: self.next_id, ..Self::new() };
        let pairs = R::list_mut(&mut copy.columns).zip(R::list(&self.columns));
        pairs.for_each(|(own, theirs)| own.0.copy_from(theirs.0));
        // Those of a snapshot may be empty.
        copy.fill_columns();
        copy
    }
}

impl<R: Row> Deref for Table<R> {
    type Target = R::Columns;

    #[inline(always)]
    fn deref(&self) -> &R::Columns {
        &self.columns
    }
}

impl<R: Row> DerefMut for Table<R> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut R::Columns {
        &mut self.columns
    }
}

impl<R: Row> Extend<R> for Table<R> {
    /// Spawns each in turn.
    fn extend<I: IntoIterator<Item = R>>(&mut self, things: I) {
        let things = things.into_iter();
        self.reserve(things.size_hint().0);
        things.for_each(|thing| _ = self.spawn(thing));
    }
}

impl<R: Row> FromIterator<R> for Table<R> {
    /// A table of these things, with the ids 1, 2, … in order.
    fn from_iter<I: IntoIterator<Item = R>>(things: I) -> Self {
        let mut table = Self::new();
        table.extend(things);
        table
    }
}

impl<R: Row> fmt::Debug for Table<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<&str> = R::FIELDS.iter().map(|field| field.name).collect();
        f.debug_struct("Table")
            .field("len", &self.len())
            .field("columns", &names)
            .finish_non_exhaustive()
    }
}
