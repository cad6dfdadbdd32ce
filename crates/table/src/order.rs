//! Lets an index notice that a table's rows have changed, without borrowing the table.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A table's rows as they were when it [gave](crate::Table::order) this.
#[derive(Clone, Debug)]
pub struct RowOrder(Arc<AtomicBool>);

impl RowOrder {
    /// Whether the table still exists, and has not since added, removed, moved or restored a row.
    #[inline]
    pub fn is_current(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The table's end of its [`RowOrder`]s.
#[derive(Default)]
pub(crate) struct Watchers(Option<RowOrder>);

impl Watchers {
    pub(crate) fn add(&mut self) -> RowOrder {
        let unwatched = self.0.as_mut().and_then(|order| Arc::get_mut(&mut order.0));
        if let Some(is_current) = unwatched {
            // Nobody has the old order, so a steady game need not allocate.
            *is_current.get_mut() = true;
        }
        self.0.take_if(|order| !order.is_current());
        self.0.get_or_insert_with(|| RowOrder(Arc::new(true.into()))).clone()
    }

    #[inline]
    pub(crate) fn note_change(&mut self) {
        if let Some(order) = &self.0 {
            order.0.store(false, Relaxed);
        }
    }
}

impl Drop for Watchers {
    fn drop(&mut self) {
        self.note_change();
    }
}
