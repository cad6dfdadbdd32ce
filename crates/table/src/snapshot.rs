//! A table at one moment, for rollback.

use crate::row::Row;
use crate::table::Table;
use std::fmt;
use std::ops::Deref;

/// A table at one moment, to [restore](Table::restore) it to. It reads as a table whose transient columns are empty.
pub struct Snapshot<R: Row>(Table<R>);

impl<R: Row> Table<R> {
    /// Copies the ids, and every column that is not transient.
    pub fn snapshot(&self) -> Snapshot<R> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Like [`snapshot`](Self::snapshot), over an old one, whose memory it reuses.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot<R>) {
        snapshot.0.copy_state(self);
    }

    /// Becomes the table of `snapshot`, and takes back the ids that were handed out since. Transient columns get their
    /// types' defaults.
    pub fn restore(&mut self, snapshot: &Snapshot<R>) {
        self.copy_state(snapshot);
        self.fill_columns();
    }
}

impl<R: Row> From<Snapshot<R>> for Table<R> {
    fn from(Snapshot(mut table): Snapshot<R>) -> Self {
        table.fill_columns();
        table
    }
}

impl<R: Row> From<Table<R>> for Snapshot<R> {
    /// Like [`Table::snapshot`], with no copy.
    fn from(table: Table<R>) -> Self {
        let mut table = Table {
            ids: table.ids,
            columns: table.columns,
            next_id: table.next_id,
            ..Table::new()
        };
        for (field, column) in R::FIELDS.iter().zip(R::list_mut(&mut table.columns)) {
            if field.is_transient {
                column.0.free();
            }
        }
        Self(table)
    }
}

impl<R: Row> Deref for Snapshot<R> {
    type Target = Table<R>;

    fn deref(&self) -> &Table<R> {
        &self.0
    }
}

impl<R: Row> Default for Snapshot<R> {
    /// That of an empty table.
    fn default() -> Self {
        Self(Table::new())
    }
}

impl<R: Row> Clone for Snapshot<R> {
    fn clone(&self) -> Self {
        self.0.snapshot()
    }
}

impl<R: Row> fmt::Debug for Snapshot<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Snapshot").field(&self.0).finish()
    }
}
