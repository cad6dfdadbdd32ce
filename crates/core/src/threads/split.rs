//! What threads can share by cutting it.

use std::ops::{Index, IndexMut, Range};

/// Columns of one length that can be cut in two.
pub trait Split: Send + Sized {
    /// The length.
    fn rows(&self) -> usize;
    /// The rows before `at`, and the rest.
    fn split(self, at: usize) -> (Self, Self);
}

impl Split for Range<usize> {
    fn rows(&self) -> usize {
        self.len()
    }
    fn split(self, at: usize) -> (Self, Self) {
        (self.start..self.start + at, self.start + at..self.end)
    }
}

impl<T: Sync> Split for &[T] {
    fn rows(&self) -> usize {
        self.len()
    }
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at(at)
    }
}

impl<T: Send> Split for &mut [T] {
    fn rows(&self) -> usize {
        self.len()
    }
    fn split(self, at: usize) -> (Self, Self) {
        self.split_at_mut(at)
    }
}

/// A [`Split`] whose rows keep their numbers when it is cut: [`Rows`], a tuple of up to six, or a struct of yours that
/// holds some.
pub trait KeepsRows: Split {}

impl<T: Send> KeepsRows for Rows<'_, T> {}

macro_rules! tuples {
    ($(($($type:ident $nth:tt),*))*) => {$(
        impl<$($type: Split),*> Split for ($($type,)*) {
            /// That of the shortest.
            fn rows(&self) -> usize {
                usize::MAX$(.min(self.$nth.rows()))*
            }
            fn split(self, at: usize) -> (Self, Self) {
                let halves = ($(self.$nth.split(at),)*);
                (($((halves.$nth).0,)*), ($((halves.$nth).1,)*))
            }
        }

        impl<$($type: KeepsRows),*> KeepsRows for ($($type,)*) {}
    )*};
}

tuples! {
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// A column whose rows keep their numbers when it is [cut](Split). Like a slice, it panics at a row that it does not have.
#[derive(Debug)]
pub struct Rows<'a, T> {
    first: usize,
    values: &'a mut [T],
}

impl<'a, T> Rows<'a, T> {
    /// All of `column`.
    pub fn of(column: &'a mut [T]) -> Self {
        Self { first: 0, values: column }
    }
}

impl<T> Index<usize> for Rows<'_, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, row: usize) -> &T {
        let Self { first, values } = self;
        values.get(row.wrapping_sub(*first)).unwrap_or_else(|| missing(row, *first, values.len()))
    }
}

impl<T> IndexMut<usize> for Rows<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut T {
        let (first, len) = (self.first, self.values.len());
        self.values.get_mut(row.wrapping_sub(first)).unwrap_or_else(|| missing(row, first, len))
    }
}

impl<T: Send> Split for Rows<'_, T> {
    fn rows(&self) -> usize {
        self.values.len()
    }
    fn split(self, at: usize) -> (Self, Self) {
        let (low, high) = self.values.split_at_mut(at);
        (Self { first: self.first, values: low }, Self { first: self.first + at, values: high })
    }
}

#[cold]
fn missing(row: usize, first: usize, len: usize) -> ! {
    panic!("row {row} is not among the rows {:?} that this thread has", first..first + len)
}
