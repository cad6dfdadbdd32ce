//! A list of results for each query of a batch.

use crate::short_sort::sort_each;
use crate::{Error, Result};
use clawfin::threads::Threads;
use clawfin_simd::LANES;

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

    /// Adds list `nth`.
    #[inline]
    pub(crate) fn push(&mut self, nth: usize, list: impl ExactSizeIterator<Item = T>) {
        let Piece { lists, entries } = &mut self.pieces[0];
        lists.push((nth, list.len()));
        self.total += list.len() as u64;
        if self.total <= self.limit as u64 {
            entries.extend(list);
        }
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.total += other.total;
        self.pieces.extend(other.pieces);
        if self.total > self.limit as u64 {
            self.pieces.iter_mut().for_each(|piece| piece.entries = Vec::new());
        }
        self
    }

    /// The number of entries in all the lists, which is the error if it is past the limit.
    fn fitted(&self) -> std::result::Result<usize, u64> {
        usize::try_from(self.total).ok().filter(|&total| total <= self.limit).ok_or(self.total)
    }

    /// Where each list starts, and then where the last one ends, whether or not they fit.
    pub fn starts(&self) -> Vec<usize> {
        let lists = || self.pieces.iter().flat_map(|piece| &piece.lists);
        let mut starts = vec![0_usize; self.count() + 1];
        lists().for_each(|&(nth, len)| starts[nth + 1] = len);
        (1..starts.len()).for_each(|at| starts[at] = starts[at].saturating_add(starts[at - 1]));
        starts
    }

    fn count(&self) -> usize {
        self.pieces.iter().map(|piece| piece.lists.len()).sum()
    }

    /// The lists by their numbers, unless they do not fit the buffer called `name`.
    pub fn ordered(&self, name: &str) -> Result<Ordered<'_, T>> {
        self.fitted()
            .map(|_| self.in_order())
            .map_err(|total| Error::no_room(name, self.limit, total))
    }

    /// They must have fitted.
    fn in_order(&self) -> Ordered<'_, T> {
        let mut places = vec![Place::default(); self.count()];
        for (piece, own) in (0..).zip(&self.pieces) {
            let mut start = 0;
            for &(nth, len) in &own.lists {
                places[nth] = Place { piece, len: len as u32, start };
                start += len;
            }
        }
        Ordered { pieces: &self.pieces, places, total: self.total as usize }
    }
}

impl Lists<u32> {
    /// Sorts each list.
    pub(crate) fn sorted(mut self) -> Self {
        if self.fitted().is_ok() {
            Threads::for_jobs(self.pieces.len()).for_each(&mut self.pieces[..], 1, |pieces| {
                for Piece { lists, entries } in pieces {
                    sort_each(entries, lists.iter().map(|&(_, len)| len));
                }
            });
        }
        self
    }
}

/// For each item, some others and the distances to them. List `n` runs from `starts[n]` up to `starts[n + 1]`.
#[derive(Debug)]
#[expect(missing_docs, reason = "they are as in every host")]
pub struct NearestLists {
    pub starts: Vec<usize>,
    pub keys: Vec<u64>,
    pub distances: Vec<f32>,
}

/// Lists that fitted, by their numbers.
#[derive(Debug)]
pub struct Ordered<'a, T> {
    pieces: &'a [Piece<T>],
    places: Vec<Place>,
    total: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Place {
    piece: u32,
    len: u32,
    start: usize,
}

impl<T: Sync> Ordered<'_, T> {
    /// The number of entries in all the lists.
    pub fn total(&self) -> usize {
        self.total
    }

    /// Puts a `field` of every entry at the start of `column`, which must hold them.
    pub fn write<U: Send>(&self, mut column: &mut [U], field: impl Fn(&T) -> U + Sync) {
        const LISTS_A_SHARE: usize = 4096;
        let share = |(nth, places): (usize, &[Place])| {
            let len = places.iter().map(|place| place.len as usize).sum();
            (nth * LISTS_A_SHARE, column.split_off_mut(..len).expect("the column holds them"))
        };
        let mut shares: Vec<_> = self.places.chunks(LISTS_A_SHARE).enumerate().map(share).collect();
        Threads::for_jobs(shares.len()).for_each(&mut shares[..], 1, |shares| {
            for (first, column) in shares {
                let mut at = 0;
                for place in self.places[*first..].iter().take(LISTS_A_SHARE) {
                    let source = &self.pieces[place.piece as usize].entries[place.start..];
                    // The next list overwrites the excess. A loop whose length is rounded is predicted, so that
                    // the cache misses of several lists overlap.
                    let rounded = (place.len as usize).max(1).next_multiple_of(LANES);
                    let both = column[at..].iter_mut().zip(source).take(rounded);
                    both.for_each(|(target, entry)| *target = field(entry));
                    at += place.len as usize;
                }
            }
        });
    }

    /// Like [`write`](Self::write), into a new column.
    pub fn column<U: Clone + Default + Send>(&self, field: impl Fn(&T) -> U + Sync) -> Vec<U> {
        let mut column = vec![U::default(); self.total];
        self.write(&mut column, field);
        column
    }
}
