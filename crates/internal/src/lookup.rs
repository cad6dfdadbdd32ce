//! Finds a key in a column whose order changes every tick.
//!
//! A map would cost more to rebuild than most ticks spend on lookups. So the first few lookups
//! after a reorder scan the column, and only a caller who keeps asking pays for a map.

use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, OnceLock};

/// Building a map costs about as much as this many scans.
const SCANS_BEFORE_MAP: u32 = 16;
const ABSENT: u32 = u32::MAX;

/// The position of each key of a column.
#[derive(Debug, Default)]
pub struct Lookup {
    scans: AtomicU32,
    map: OnceLock<Map>,
    /// The last map, for its memory.
    spare: Mutex<Map>,
}

/// Small keys, such as row numbers, index a table; the others are hashed.
#[derive(Debug, Default)]
struct Map {
    small: Vec<u32>,
    large: FxHashMap<u64, u32>,
}

impl Lookup {
    /// The position of `key` among the `live` positions of `keys`.
    pub fn find(&self, key: u64, keys: &[u64], live: impl Fn(usize) -> bool) -> Option<usize> {
        if self.map.get().is_none() && self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_MAP
        {
            return (0..keys.len()).rfind(|&at| keys[at] == key && live(at));
        }
        let spare =
            || self.spare.lock().map(|mut spare| std::mem::take(&mut *spare)).unwrap_or_default();
        self.map.get_or_init(|| spare().refilled(keys, live)).get(key)
    }

    /// Records that `key` is now at `position`, or gone.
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

impl Map {
    fn refilled(mut self, keys: &[u64], live: impl Fn(usize) -> bool) -> Self {
        self.small.clear();
        self.small.resize(keys.len() * 2, ABSENT);
        self.large.clear();
        self.large.reserve(keys.iter().filter(|&&key| key >= self.small.len() as u64).count());
        for (at, &key) in keys.iter().enumerate().filter(|&(at, _)| live(at)) {
            self.set(key, Some(at));
        }
        self
    }

    fn get(&self, key: u64) -> Option<usize> {
        let small = usize::try_from(key).ok().and_then(|key| self.small.get(key));
        small.or_else(|| self.large.get(&key)).filter(|&&at| at != ABSENT).map(|&at| at as usize)
    }

    #[inline]
    fn set(&mut self, key: u64, position: Option<usize>) {
        match (usize::try_from(key).ok().and_then(|key| self.small.get_mut(key)), position) {
            (Some(entry), _) => *entry = position.map_or(ABSENT, |at| at as u32),
            (None, Some(at)) => _ = self.large.insert(key, at as u32),
            (None, None) => _ = self.large.remove(&key),
        }
    }
}

/// A copy knows nothing yet, and learns as it is asked.
impl Clone for Lookup {
    fn clone(&self) -> Self {
        Self::default()
    }
}
