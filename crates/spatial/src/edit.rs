//! Changes to single items, without a rebuild.
//!
//! A removed item leaves a vacant slot, and a new one takes the next slot at the end. If the
//! backend does not take it in, it joins an unsorted tail that every query searches. When the tail
//! or the vacancies grow too long, the index tidies itself.

use crate::error::check_length;
use crate::items::DEFAULT_LAYER;
use crate::limits::GROW;
use crate::{Error, Index, Items, MAX_ITEMS, Shape};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::*;

impl Index {
    /// Adds an item in [`DEFAULT_LAYER`].
    pub fn insert(&mut self, key: u64, shape: Shape) -> Result<(), Error> {
        self.insert_in(key, shape, DEFAULT_LAYER)
    }

    /// Adds an item in these layers, one a bit.
    pub fn insert_in(&mut self, key: u64, shape: Shape, layers: u32) -> Result<(), Error> {
        shape.check().map_err(|flaw| Error::BadItem { key, flaw })?;
        if self.get(key).is_some() {
            return Err(Error::DuplicateKey(key));
        }
        if self.len() == MAX_ITEMS {
            return Err(Error::TooMany(MAX_ITEMS + 1));
        }
        self.append(key, shape, layers);
        self.tidy_if_due();
        Ok(())
    }

    /// Moves an item, or gives it another shape.
    pub fn update(&mut self, key: u64, shape: Shape) -> Result<(), Error> {
        shape.check().map_err(|flaw| Error::BadItem { key, flaw })?;
        let item = self.get(key).ok_or(Error::UnknownKey(key))?;
        let (slot, layers) = (item.slot(), item.layers());
        self.vacate(slot);
        self.append(key, shape, layers);
        self.tidy_if_due();
        Ok(())
    }

    /// Puts an item in other layers.
    pub fn set_layers(&mut self, key: u64, layers: u32) -> Result<(), Error> {
        let slot = self.get(key).ok_or(Error::UnknownKey(key))?.slot();
        self.columns.layers_mut()[slot] = layers;
        Ok(())
    }

    /// Removes an item, and returns its shape.
    pub fn remove(&mut self, key: u64) -> Result<Shape, Error> {
        let item = self.get(key).ok_or(Error::UnknownKey(key))?;
        let (slot, shape) = (item.slot(), item.shape());
        self.vacate(slot);
        self.lookup.set(key, None);
        self.tidy_if_due();
        Ok(shape)
    }

    /// Moves every item a little, keeping its slot: `xs` and `ys` are the new centres in storage
    /// order. Far cheaper than a rebuild, but every query then searches wider by the longest move,
    /// until the next one. Returns that width: rebuild when it nears the size of your queries.
    ///
    /// The index must hold only points and circles, and have no vacant slots.
    pub fn nudge_slots(&mut self, xs: &[f32], ys: &[f32]) -> Result<f32, Error> {
        self.check_rows("xs")?;
        if self.vacant > 0 || !self.has_only_circles() {
            return Err(Error::CannotNudge);
        }
        let len = self.len();
        check_length("xs", xs.len(), len)?;
        Items::points(xs, ys).keys(self.keys()).checked()?;
        let columns = ((&mut self.columns.xs[..len], xs), (&mut self.columns.ys[..len], ys));
        let longest = Threads::for_rows(len).reduce(
            columns,
            STREAM_GRAIN,
            &|(xs, ys)| dispatch!(simd => replace(simd, xs.0, xs.1).max(replace(simd, ys.0, ys.1))),
            &f32::max,
        );
        self.drift = (self.drift + longest) * GROW;
        Ok(self.drift)
    }

    fn append(&mut self, key: u64, shape: Shape, layers: u32) {
        let slot = self.columns.len();
        self.columns.push(key, shape, layers);
        self.lookup.set(key, Some(slot));
        if slot == self.known && self.backend.insert(slot as u32, self.columns.boxes()) {
            self.known += 1;
        }
    }

    fn vacate(&mut self, slot: usize) {
        self.columns.vacate(slot);
        self.columns.compounds.remove(&self.columns.keys[slot]);
        self.vacant += 1;
        if slot < self.known {
            self.backend.remove(slot as u32);
        }
    }

    fn tidy_if_due(&mut self) {
        // A tail in proportion to the root of the size balances searching it against sorting it.
        let longest_tail = 64 + 16 * self.len().isqrt();
        if self.columns.len() - self.known > longest_tail || self.vacant > 64 + self.len() / 8 {
            self.tidy();
        }
    }
}

/// Copies `new` over `old`, and returns the largest change.
#[inline(always)]
fn replace<S: Simd>(simd: S, old: &mut [f32], new: &[f32]) -> f32 {
    let mut longest = splat(simd, 0.0);
    for (old, new) in old.chunks_mut(LANES).zip(new.chunks(LANES)) {
        let new = load_repeating(simd, new, 0);
        longest = fast_max(longest, (new - load_repeating(simd, old, 0)).abs());
        store_up_to(old, new.to_array());
    }
    longest.reduce_max()
}
