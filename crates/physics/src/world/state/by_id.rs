//! A list whose items are found, added and removed by id in constant time.

use rustc_hash::FxHashMap;
use std::ops::{Deref, DerefMut};

/// Ids that follow each other share an entry of the map, so that a walk by id seldom misses the cache.
const GROUP: u64 = 16;
const VACANT: u32 = u32::MAX;

/// A removal moves the last item into the gap, so the order of the list means nothing.
#[derive(Clone, Debug)]
pub(crate) struct ById<T> {
    items: Vec<T>,
    ids: Vec<u64>,
    places: FxHashMap<u64, [u32; GROUP as usize]>,
}

impl<T> ById<T> {
    #[inline(always)]
    pub(crate) fn place_of(&self, id: u64) -> Option<usize> {
        let place = self.places.get(&(id / GROUP))?[(id % GROUP) as usize];
        (place != VACANT).then_some(place as usize)
    }

    fn set_place(&mut self, id: u64, place: u32) {
        let group = self.places.entry(id / GROUP).or_insert([VACANT; _]);
        group[(id % GROUP) as usize] = place;
        if *group == [VACANT; _] {
            self.places.remove(&(id / GROUP));
        }
    }

    #[inline]
    pub(crate) fn with_id(&self, id: u64) -> Option<&T> {
        self.place_of(id).map(|place| &self.items[place])
    }

    /// No item may have this id.
    pub(crate) fn insert(&mut self, id: u64, item: T) {
        self.set_place(id, self.items.len() as u32);
        self.items.push(item);
        self.ids.push(id);
    }

    pub(crate) fn remove(&mut self, id: u64) -> Option<T> {
        let place = self.place_of(id)?;
        self.set_place(id, VACANT);
        self.ids.swap_remove(place);
        if let Some(&moved) = self.ids.get(place) {
            self.set_place(moved, place as u32);
        }
        Some(self.items.swap_remove(place))
    }

    /// By rising id.
    pub(crate) fn sorted(&self) -> impl ExactSizeIterator<Item = &T> {
        let mut places: Vec<usize> = (0..self.ids.len()).collect();
        places.sort_by_key(|&place| self.ids[place]);
        places.into_iter().map(|place| &self.items[place])
    }
}

impl<T> Default for ById<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: Vec::new(), places: FxHashMap::default() }
    }
}

impl<T> Deref for ById<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for ById<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}
