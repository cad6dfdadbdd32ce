//! Finds a key in a column whose order changes every tick.
//!
//! A map would cost more to rebuild than most ticks spend on lookups. So the first few lookups
//! after a reorder scan the column, and only a caller who keeps asking pays for a map.

use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};

/// Building a map costs about as much as this many scans.
const SCANS_BEFORE_MAP: u32 = 6;

/// The position of each key of a column that you keep.
#[derive(Debug, Default)]
pub struct Lookup {
    scans: AtomicU32,
    map: OnceLock<Map>,
    /// The last map, for its memory.
    spare: Mutex<Map>,
}

impl Lookup {
    /// The position of `key` among the `live` positions of `keys`.
    #[inline]
    pub fn find(&self, key: u64, keys: &[u64], live: impl Fn(usize) -> bool) -> Option<usize> {
        match self.map.get() {
            Some(map) => map.get(key),
            None => self.find_without_map(key, keys, live),
        }
    }

    #[inline(never)]
    fn find_without_map(
        &self,
        key: u64,
        keys: &[u64],
        live: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        // Until the first sort, keys from a counter are where they were put.
        let guess = keys.first().and_then(|&first| usize::try_from(key.wrapping_sub(first)).ok());
        if let Some(at) = guess.filter(|&at| keys.get(at) == Some(&key) && live(at)) {
            return Some(at);
        }
        if self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_MAP {
            return (0..keys.len()).rfind(|&at| keys[at] == key && live(at));
        }
        let spare =
            || self.spare.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
        self.map.get_or_init(|| spare().refilled(keys, live)).get(key)
    }

    /// Records that `key` is now at `position`, or gone.
    #[inline]
    pub fn set(&mut self, key: u64, position: Option<usize>) {
        if let Some(map) = self.map.get_mut() {
            map.set(key, position);
        }
    }

    /// Forgets every position, after the column was reordered.
    pub fn reset(&mut self) {
        *self.scans.get_mut() = 0;
        if let Some(map) = self.map.take() {
            self.spare = map.into();
        }
    }
}

/// Keys from a counter seldom share their low bits, so those pick an entry. A key that finds its entry taken is hashed.
#[derive(Debug, Default)]
struct Map {
    /// A power of two of them.
    entries: Vec<Entry>,
    others: FxHashMap<u64, u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    /// The key's other bits.
    high: u32,
    position: u32,
}

const VACANT: Entry = Entry { high: u32::MAX, position: 0 };

impl Map {
    fn refilled(mut self, keys: &[u64], live: impl Fn(usize) -> bool) -> Self {
        self.entries.clear();
        self.entries.resize((keys.len() + keys.len() / 4).next_power_of_two(), VACANT);
        self.others.clear();
        for (at, &key) in keys.iter().enumerate().filter(|&(at, _)| live(at)) {
            if !self.claim(key, at) {
                self.others.insert(key, at as u32);
            }
        }
        self
    }

    /// Where the entry of `key` is, and what its `high` would be, unless that does not fit.
    #[inline]
    fn locate(&self, key: u64) -> Option<(usize, u32)> {
        let high = u32::try_from(key >> self.entries.len().trailing_zeros()).ok();
        Some((key as usize & (self.entries.len() - 1), high.filter(|&high| high != VACANT.high)?))
    }

    /// Where the entry is that `key` holds.
    #[inline]
    fn held_by(&self, key: u64) -> Option<usize> {
        self.locate(key).filter(|&(nth, high)| self.entries[nth].high == high).map(|(nth, _)| nth)
    }

    /// Puts `key` in its entry, unless another has it.
    #[inline]
    fn claim(&mut self, key: u64, position: usize) -> bool {
        let Some((nth, high)) = self.locate(key) else { return false };
        let entry = &mut self.entries[nth];
        let is_free = entry.high == VACANT.high || entry.high == high;
        if is_free {
            *entry = Entry { high, position: position as u32 };
        }
        is_free
    }

    #[inline]
    fn get(&self, key: u64) -> Option<usize> {
        let own = self.held_by(key).map(|nth| self.entries[nth].position);
        own.or_else(|| self.others.get(&key).copied()).map(|position| position as usize)
    }

    fn set(&mut self, key: u64, position: Option<usize>) {
        match self.held_by(key) {
            Some(nth) => self.entries[nth] = VACANT,
            None => _ = self.others.remove(&key),
        }
        if let Some(position) = position.filter(|&position| !self.claim(key, position)) {
            self.others.insert(key, position as u32);
        }
    }
}
