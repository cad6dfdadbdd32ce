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

impl<A: Split, B: Split> Split for (A, B) {
    fn rows(&self) -> usize {
        self.0.rows()
    }
    fn split(self, at: usize) -> (Self, Self) {
        let (a, b) = (self.0.split(at), self.1.split(at));
        ((a.0, b.0), (a.1, b.1))
    }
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
        &self.values[row.wrapping_sub(self.first)]
    }
}

impl<T> IndexMut<usize> for Rows<'_, T> {
    #[inline(always)]
    fn index_mut(&mut self, row: usize) -> &mut T {
        &mut self.values[row.wrapping_sub(self.first)]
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
