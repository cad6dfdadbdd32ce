//! An index whose slots are the rows of a table.

use crate::columns::Order;
use crate::error::{Error, check_length};
use crate::index::{Index, RowsBy};
use crate::items::Items;
use clawfin_core::threads::Threads;
use clawfin_table::{Row, Table};

impl Index {
    /// Rebuilds the index from a table, and puts the table's rows in its order. `items` says which columns hold
    /// the places. Returns the old row of each new one, for a second table to [follow](Table::reorder).
    ///
    /// Row `n` is then slot `n`, and keys are the table's ids. Every pass reads and writes columns by row, so hand
    /// it the table's own. That holds until you add, remove or move a row in either, so sort once a tick, before the passes.
    ///
    /// [`set_layers`](Self::set_layers) and [`nudge_slots`](Self::nudge_slots) keep the rows. After any other edit of
    /// the index, a [`tidy`](Self::tidy) that follows a nudge, or a change of the table's rows, whatever takes columns
    /// refuses them with [`Error::StaleRows`].
    ///
    /// Queries then still work, but report the keys and rows of the last sort. A pass accepts any column of the right
    /// length, including a plain `Vec`, so it cannot detect one from the wrong table.
    ///
    /// ```
    /// # use clawfin_spatial::{Index, Items};
    /// # use clawfin_table::{Table, columns};
    /// columns! {
    ///     #[derive(Clone, Copy, Default)]
    ///     struct Unit { x: f32, y: f32, friends: u32 }
    /// }
    /// let mut units: Table<Unit> = [0.0, 3.0, 50.0].map(|x| Unit { x, ..Unit::default() }).into_iter().collect();
    ///
    /// let mut index = Index::default();
    /// index.sort_table(&mut units, |units| Items::points(&units.x, &units.y))?;
    /// index.neighbours(5.0)?.map(&mut units.friends, |_, near| near.len() as u32)?;
    /// assert_eq!(units.by_id().map(|(_, unit)| unit.friends).collect::<Vec<_>>(), [1, 1, 0]);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn sort_table<R: Row>(
        &mut self,
        table: &mut Table<R>,
        items: impl Fn(&Table<R>) -> Items<'_> + Sync,
    ) -> Result<&[u32], Error> {
        Threads::for_rows(table.len()).enter(|| {
            let unsorted = items(table).keys(table.ids());
            check_length("items", unsorted.len(), table.len())?;
            let unsorted = unsorted.checked(self.wrap())?;
            table.check_columns()?;
            self.arrange(unsorted);
            let moved = table.reorder_through(&self.order, &mut self.columns.keys);
            moved.expect("the index has checked its backend's order");
            // The table has moved its columns, so the index only copies them.
            let sorted = self.spare.stage(items(table).keys(table.ids()), self.columns.wrap);
            self.columns.fill(&sorted, Order::AsGiven);
            // This drops the old order first, so that the table can reuse its memory.
            self.use_slots_as_rows();
            self.rows = RowsBy::Table(table.order());
            Ok::<(), Error>(())
        })?;
        Ok(&self.order)
    }

    /// Refuses `column` if it goes by slot, and the index or its table has since changed its rows.
    pub(crate) fn check_rows(&self, column: &'static str) -> Result<(), Error> {
        let are_current = match &self.rows {
            RowsBy::Key => true,
            RowsBy::Slot => self.rows_are_slots(),
            RowsBy::Table(order) => self.rows_are_slots() && order.is_current(),
        };
        if are_current { Ok(()) } else { Err(Error::StaleRows { column }) }
    }

    /// Makes passes take columns by key again, after [`sort_table`](Self::sort_table), as they do after a
    /// [`rebuild`](Self::rebuild).
    pub fn use_keys_as_rows(&mut self) {
        self.columns.rows_are_slots = false;
        self.rows = RowsBy::Key;
    }

    /// Makes passes take columns by slot, as they do after [`sort_table`](Self::sort_table), until the next edit or
    /// rebuild. It is for columns of your own that you keep in the index's order.
    pub fn use_slots_as_rows(&mut self) {
        self.columns.rows_are_slots = true;
        self.rows = RowsBy::Slot;
    }

    /// Whether passes take columns by slot, as after [`sort_table`](Self::sort_table).
    #[inline]
    pub fn rows_are_slots(&self) -> bool {
        self.columns.rows_are_slots
    }
}
