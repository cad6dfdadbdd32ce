//! Moves the caller's own columns between the order of keys and the order of slots.

use crate::error::check_length;
use crate::{Error, Index, Item};

impl Index {
    /// Puts a column that is indexed by key into storage order, for a kernel to read by slot.
    /// Vacant slots get the default value.
    pub fn to_slots<T: Clone + Default>(
        &self,
        by_key: &[T],
        by_slot: &mut Vec<T>,
    ) -> Result<(), Error> {
        self.check_keys_within("by_key", by_key.len())?;
        by_slot.clear();
        let value = |(slot, &key): (usize, &u64)| {
            if self.columns.is_live(slot) { by_key[key as usize].clone() } else { T::default() }
        };
        by_slot.extend(self.keys().iter().enumerate().map(value));
        Ok(())
    }

    /// Sets `by_key[key]` to `by_slot[slot]` for every item. `by_slot` may run on past the last slot,
    /// as the flattened results of blocks do.
    pub fn to_keys<T: Clone>(&self, by_slot: &[T], by_key: &mut [T]) -> Result<(), Error> {
        check_length("by_slot", by_slot.len().min(self.keys().len()), self.keys().len())?;
        self.check_keys_within("by_key", by_key.len())?;
        self.iter().for_each(|item| by_key[item.key() as usize] = by_slot[item.slot()].clone());
        Ok(())
    }

    /// Checks that every key is a row of a column of this length.
    pub(crate) fn check_keys_within(&self, column: &'static str, len: usize) -> Result<(), Error> {
        let highest = if self.vacant == 0 {
            self.keys().iter().copied().max()
        } else {
            self.iter().map(Item::key).max()
        };
        match highest {
            Some(key) if key >= len as u64 => Err(Error::NoRow { column, len, key }),
            _ => Ok(()),
        }
    }
}
