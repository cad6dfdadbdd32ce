//! What an index knows about the masks of layers that it is asked for.
//!
//! Queries share the index, so each fact is written once, by the first that needs it. Memory outlasts a rebuild.
//!
//! A *subset* is an index of the items of one mask, whose keys are slots of the whole. It is built once the queries
//! that went without it have cost as much, and edits are passed on to it. Sorting the whole index by layer would slow
//! every other pass.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

/// Each single layer has a place, and then come the first masks of several to be asked for. Any more are only filtered.
const LAYERS: usize = u32::BITS as usize;
const MASKS: usize = LAYERS + 32;

/// `T` is what is built for a mask.
pub(crate) struct Subsets<T> {
    all: OnceLock<Box<[Subset<T>; MASKS]>>,
}

pub(crate) struct Subset<T> {
    census: OnceLock<Census>,
    /// How many queries have gone without `built`.
    queries: AtomicUsize,
    built: OnceLock<Box<T>>,
    spare: Mutex<Option<Box<T>>>,
}

struct Census {
    mask: u32,
    members: usize,
}

impl<T> Default for Subsets<T> {
    fn default() -> Self {
        Self { all: OnceLock::new() }
    }
}

impl<T> Subsets<T> {
    /// The subset for `mask`, unless there are too many. `count` gives its number of members.
    #[inline]
    pub(crate) fn of(&self, mask: u32, count: impl Fn() -> usize) -> Option<&Subset<T>> {
        let all = self.all.get_or_init(|| Box::new(std::array::from_fn(|_| Subset::new())));
        let first = if mask.is_power_of_two() { mask.trailing_zeros() as usize } else { LAYERS };
        all[first..].iter().find(|subset| {
            subset.census.get_or_init(|| Census { mask, members: count() }).mask == mask
        })
    }

    /// The members of all that are built.
    pub(crate) fn built_members(&self) -> usize {
        let all = self.all.get().into_iter().flat_map(|all| all.iter());
        all.filter(|subset| subset.built().is_some()).map(Subset::members).sum()
    }

    /// Counts an item in these layers in or out, and visits what is built for its subsets.
    #[inline]
    pub(crate) fn change(&mut self, layers: u32, by: isize, mut visit: impl FnMut(&mut T)) {
        for subset in self.all.get_mut().into_iter().flat_map(|all| all.iter_mut()) {
            let Some(census) = subset.census.get_mut() else { continue };
            if census.mask & layers != 0 {
                census.members = census.members.wrapping_add_signed(by);
                subset.built.get_mut().into_iter().for_each(|built| visit(built));
            }
        }
    }

    pub(crate) fn reset(&mut self) {
        for subset in self.all.get_mut().into_iter().flat_map(|all| all.iter_mut()) {
            // One that went unused since the last reset gives up its memory.
            *subset = Subset { spare: subset.built.take().into(), ..Subset::new() };
        }
    }
}

impl<T> Subset<T> {
    fn new() -> Self {
        Self {
            census: OnceLock::new(),
            queries: 0.into(),
            built: OnceLock::new(),
            spare: None.into(),
        }
    }

    #[inline]
    pub(crate) fn members(&self) -> usize {
        self.census.get().map_or(0, |census| census.members)
    }

    #[inline]
    pub(crate) fn built(&self) -> Option<&T> {
        self.built.get().map(|built| &**built)
    }

    /// Notes some more queries, and returns how many there have been.
    pub(crate) fn note(&self, queries: usize) -> usize {
        self.queries.fetch_add(queries, Relaxed).saturating_add(queries)
    }

    pub(crate) fn build(&self, fill: impl FnOnce(&mut T)) -> &T
    where
        T: Default,
    {
        self.built.get_or_init(|| {
            let mut built =
                self.spare.lock().ok().and_then(|mut spare| spare.take()).unwrap_or_default();
            fill(&mut built);
            built
        })
    }
}
