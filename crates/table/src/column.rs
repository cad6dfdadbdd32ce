//! One field of every row.
//!
//! A column that has only ever held one value is not moved by a sort.

use crate::plain::Plain;
use std::fmt;
use std::ops::{Deref, DerefMut};

/// One field of every row of a [`Table`](crate::Table). It works as a slice, and only the table changes its length.
pub struct Column<T> {
    pub(crate) values: Vec<T>,
    /// Unless its values may differ, a sort need not move them.
    pub(crate) is_varied: bool,
}

impl<T> Column<T> {
    /// A column for a new table. It is not `Default`, so that `mem::take` cannot leave a table without one.
    pub const fn empty() -> Self {
        Self { values: Vec::new(), is_varied: false }
    }
}

impl<T: Plain + Default> Column<T> {
    /// The value in this row, or the default if there is none, as in the transient columns of a snapshot.
    #[inline]
    pub fn get_or_default(&self, row: usize) -> T {
        self.values.get(row).copied().unwrap_or_default()
    }

    /// Sets the value in this row, if there is one, and notes whether the column is still one value throughout.
    #[inline]
    pub fn set(&mut self, row: usize, value: T) {
        let is_alone = self.values.len() == 1;
        let Some(place) = self.values.get_mut(row) else { return };
        let old = std::mem::replace(place, value);
        self.is_varied = self.is_varied || !(is_alone || old.is_same(value));
    }
}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.values
    }
}

impl<T> DerefMut for Column<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.is_varied = true;
        &mut self.values
    }
}

impl<'a, T> IntoIterator for &'a Column<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Column<T> {
    type Item = &'a mut T;
    type IntoIter = std::slice::IterMut<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T: fmt::Debug> fmt::Debug for Column<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.values.fmt(f)
    }
}
