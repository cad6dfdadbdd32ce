//! Moves the caller's own columns between the order of their [rows](Item::row) and the order of slots.

use crate::error::check_length;
use crate::{Error, Index, Item};
use clawfin_simd::dispatch;

impl Index {
    /// Puts a column that is indexed by key into storage order, for a kernel to read by slot.
    /// Vacant slots get the default value.
    pub fn to_slots<T: Clone + Default>(
        &self,
        by_key: &[T],
        by_slot: &mut Vec<T>,
    ) -> Result<(), Error> {
        self.check_column("by_key", by_key.len())?;
        by_slot.clear();
        let value = |slot| self.at(slot).map_or_else(T::default, |item| by_key[item.row()].clone());
        by_slot.extend((0..self.columns.len()).map(value));
        Ok(())
    }

    /// Sets `by_key[key]` to `by_slot[slot]` for every item. `by_slot` may run on past the last slot,
    /// as the flattened results of blocks do.
    pub fn to_keys<T: Clone>(&self, by_slot: &[T], by_key: &mut [T]) -> Result<(), Error> {
        check_length("by_slot", by_slot.len().min(self.keys().len()), self.keys().len())?;
        self.check_column("by_key", by_key.len())?;
        self.iter().for_each(|item| by_key[item.row()] = by_slot[item.slot()].clone());
        Ok(())
    }

    /// Checks that a column of this length has the [row](Item::row) of every item, for a pass of your own. The error
    /// calls it `column`.
    pub fn check_column(&self, column: &'static str, len: usize) -> Result<(), Error> {
        self.check_rows(column)?;
        if self.columns.rows_are_slots {
            return check_length(column, len, self.columns.len());
        }
        let highest = if self.vacant == 0 {
            dispatch!(_ => self.keys().iter().copied().max())
        } else {
            self.iter().map(Item::key).max()
        };
        match highest {
            Some(key) if key >= len as u64 => Err(Error::NoRow { column, len, key }),
            _ => Ok(()),
        }
    }
}
