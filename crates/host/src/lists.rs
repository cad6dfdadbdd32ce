//! A list of results for each query of a batch.

use crate::{Error, Result};

/// Numbered lists, which are written out end to end.
///
/// They are gathered in any order, on any thread. Past a limit their entries are only counted, so that a
/// crowd on one spot takes no more memory than the caller has offered.
#[derive(Debug)]
pub struct Lists<T> {
    limit: usize,
    total: u64,
    /// One from each share of the work. They are never joined, which would copy every entry again.
    pieces: Vec<Piece<T>>,
}

#[derive(Debug)]
struct Piece<T> {
    /// The number and the length of each list.
    lists: Vec<(usize, usize)>,
    entries: Vec<T>,
}

impl<T> Lists<T> {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit, total: 0, pieces: vec![Piece { lists: Vec::new(), entries: Vec::new() }] }
    }

    /// Adds list `nth`, and returns its entries if they were kept.
    #[inline]
    pub(crate) fn push(&mut self, nth: usize, list: impl ExactSizeIterator<Item = T>) -> &mut [T] {
        let Piece { lists, entries } = &mut self.pieces[0];
        lists.push((nth, list.len()));
        self.total += list.len() as u64;
        let start = entries.len();
        if self.total <= self.limit as u64 {
            entries.extend(list);
        }
        &mut entries[start..]
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.total += other.total;
        self.pieces.extend(other.pieces);
        if self.total > self.limit as u64 {
            self.pieces.iter_mut().for_each(|piece| piece.entries = Vec::new());
        }
        self
    }

    /// The number of entries in all the lists, unless they did not fit the buffer called `name`.
    pub fn total(&self, name: &str) -> Result<usize> {
        let total = usize::try_from(self.total).ok().filter(|&total| total <= self.limit);
        total.ok_or_else(|| Error::no_room(name, self.limit, self.total))
    }

    /// Where each list starts, and then where the last one ends.
    pub fn starts(&self) -> Vec<usize> {
        let lists = || self.pieces.iter().flat_map(|piece| &piece.lists);
        let mut starts = vec![0_usize; lists().count() + 1];
        lists().for_each(|&(nth, len)| starts[nth + 1] = len);
        (1..starts.len()).for_each(|at| starts[at] = starts[at].saturating_add(starts[at - 1]));
        starts
    }

    /// Like [`write`](Self::write), into a new column.
    pub fn column<U: Clone + Default>(&self, starts: &[usize], field: impl Fn(&T) -> U) -> Vec<U> {
        let mut column = vec![U::default(); self.total as usize];
        self.write(starts, &mut column, field);
        column
    }

    /// Puts a `field` of every entry in its place by [`starts`](Self::starts). They must have
    /// [fitted](Self::total), and `column` must hold them.
    pub fn write<U>(&self, starts: &[usize], column: &mut [U], field: impl Fn(&T) -> U) {
        for piece in &self.pieces {
            let mut entries = piece.entries.iter();
            for &(nth, len) in &piece.lists {
                let list = column[starts[nth]..][..len].iter_mut().zip(&mut entries);
                list.for_each(|(place, entry)| *place = field(entry));
            }
        }
    }
}
