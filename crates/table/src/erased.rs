//! What a table does to each of its columns, whatever their types.
//!
//! The table reaches each column through one small trait object, so its code is written once for all rows, and each job
//! runs down a column at a time.

use crate::column::Column;
use crate::plain::Plain;
use clawfin_core::hash;
use clawfin_core::threads::{self, STREAM_GRAIN, Threads};
use clawfin_store::file::{BadFile, Reader, Writer};
use std::any::{Any, type_name};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::AtomicU8;

/// A column of any type, as a [`Row`](crate::Row) shows it to its table.
#[derive(Clone, Copy)]
pub struct ColumnRef<'a>(pub(crate) &'a dyn AnyColumn);

/// Like [`ColumnRef`], to change.
pub struct ColumnMut<'a>(pub(crate) &'a mut dyn AnyColumn);

impl<'a, T: Plain + Default> From<&'a Column<T>> for ColumnRef<'a> {
    #[inline(always)]
    fn from(column: &'a Column<T>) -> Self {
        Self(column)
    }
}

impl<'a, T: Plain + Default> From<&'a mut Column<T>> for ColumnMut<'a> {
    #[inline(always)]
    fn from(column: &'a mut Column<T>) -> Self {
        Self(column)
    }
}

pub(crate) trait AnyColumn: Any + Send + Sync {
    fn type_name(&self) -> &'static str;
    fn type_code(&self) -> u32;
    fn len(&self) -> usize;
    fn reserve(&mut self, more: usize);
    fn free(&mut self);
    /// New rows repeat the first, so a column of one value stays so.
    fn resize(&mut self, len: usize);
    fn swap_remove(&mut self, row: usize);
    fn reorder(&mut self, order: &[u32], spares: &mut Spares);
    /// `source` has the same type.
    fn copy_from(&mut self, source: &dyn AnyColumn);
    /// The sum of a hash for each row, so that their order cannot matter.
    fn hash(&self, ids: &[u64], salt: u64) -> u64;
    fn write(&self, rows: &[u32], file: &mut Writer);
    /// Overwrites every row.
    fn read(&mut self, file: &mut Reader<'_>) -> Result<(), BadFile>;
}

impl<T: Plain + Default> AnyColumn for Column<T> {
    fn type_name(&self) -> &'static str {
        type_name::<T>()
    }

    fn type_code(&self) -> u32 {
        T::CODE
    }

    fn len(&self) -> usize {
        self.values.len()
    }

    fn reserve(&mut self, more: usize) {
        // Without the room, it goes on by doubling.
        let _ = self.values.try_reserve(more);
    }

    fn free(&mut self) {
        *self = Self::empty();
    }

    #[inline]
    fn resize(&mut self, len: usize) {
        self.values.resize(len, self.get_or_default(0));
        self.is_varied &= len > 0;
    }

    #[inline]
    fn swap_remove(&mut self, row: usize) {
        if row < self.values.len() {
            self.values.swap_remove(row);
        }
    }

    fn reorder(&mut self, order: &[u32], spares: &mut Spares) {
        if self.is_varied {
            let spare = spares.of();
            spare.resize(order.len(), T::default());
            threads::gather(spare, &self.values, order);
            std::mem::swap(&mut self.values, spare);
        }
    }

    fn copy_from(&mut self, source: &dyn AnyColumn) {
        let source: &Self = (source as &dyn Any).downcast_ref().expect("the rows are of one type");
        self.values.clone_from(&source.values);
        self.is_varied = source.is_varied;
    }

    fn hash(&self, ids: &[u64], salt: u64) -> u64 {
        let of_row = |(&id, &value): (&u64, &T)| {
            let mut state = hash::mix(id ^ salt);
            value.words(&mut |word| state = hash::mix(state ^ word).wrapping_add(salt));
            state
        };
        let of_rows = |(ids, values): (&[u64], &[T])| {
            ids.iter().zip(values).map(of_row).fold(0, u64::wrapping_add)
        };
        let len = ids.len().min(self.values.len());
        let rows = (&ids[..len], &self.values[..len]);
        Threads::for_rows(ids.len()).reduce(rows, STREAM_GRAIN, &of_rows, &u64::wrapping_add)
    }

    fn write(&self, rows: &[u32], file: &mut Writer) {
        file.reserve(size_of_val(&self.values[..]));
        rows.iter().for_each(|&row| self.get_or_default(row as usize).write(file));
    }

    fn read(&mut self, file: &mut Reader<'_>) -> Result<(), BadFile> {
        self.iter_mut().try_for_each(|value| file.get().map(|saved| *value = saved))
    }
}

/// Memory to reorder columns through: a `Vec` for each of their types, and one to check the order.
#[derive(Default)]
pub(crate) struct Spares(Vec<Box<dyn Any + Send + Sync>>);

// Nothing is read from them that the same call has not written.
impl UnwindSafe for Spares {}
impl RefUnwindSafe for Spares {}

impl Spares {
    /// So many zeros, which all threads can set.
    pub(crate) fn flags(&mut self, len: usize) -> &mut [AtomicU8] {
        let flags = self.of();
        flags.clear();
        flags.resize_with(len, AtomicU8::default);
        flags
    }

    pub(crate) fn of<T: Any + Send + Sync>(&mut self) -> &mut Vec<T> {
        let nth = self.0.iter().take_while(|spare| !spare.is::<Vec<T>>()).count();
        if nth == self.0.len() {
            self.0.push(Box::new(Vec::<T>::new()));
        }
        self.0[nth].downcast_mut().expect("it was found by its type")
    }
}
