//! Changes to single items, without a rebuild.
//!
//! A removed item leaves a vacant slot, and a new one takes the next slot at the end. If the backend does not take it
//! in, it joins the tail. When the tail or the vacancies grow too long, the index tidies itself.
//!
//! An edit in the tail takes logarithmic time. The index sorts itself again when an eighth of it is vacant, or a
//! quarter is in the tail.

use crate::convex::Convex;
use crate::error::check_length;
use crate::items::DEFAULT_LAYER;
use crate::limits::GROW;
use crate::stage::copy_wrapped;
use crate::{Error, Index, Items, MAX_ITEMS, Polygon, Shape, Wrap};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::*;

impl Index {
    /// Adds an item in [`DEFAULT_LAYER`].
    pub fn insert(&mut self, key: u64, shape: Shape) -> Result<(), Error> {
        self.insert_in(key, shape, DEFAULT_LAYER)
    }

    /// Adds an item in these layers, one a bit.
    pub fn insert_in(&mut self, key: u64, shape: Shape, layers: u32) -> Result<(), Error> {
        self.insert_piece(key, &shape.into(), layers)
    }

    /// Adds a polygon in these layers.
    pub fn insert_polygon(
        &mut self,
        key: u64,
        polygon: &Polygon,
        layers: u32,
    ) -> Result<(), Error> {
        self.insert_piece(key, &Convex::Polygon(*polygon), layers)
    }

    /// Moves an item, or gives it another shape.
    pub fn update(&mut self, key: u64, shape: Shape) -> Result<(), Error> {
        self.update_piece(key, &shape.into())
    }

    /// Like [`update`](Self::update), with a polygon.
    pub fn update_polygon(&mut self, key: u64, polygon: &Polygon) -> Result<(), Error> {
        self.update_piece(key, &Convex::Polygon(*polygon))
    }

    /// Puts an item in other layers.
    pub fn set_layers(&mut self, key: u64, layers: u32) -> Result<(), Error> {
        let slot = self.get(key).ok_or(Error::UnknownKey(key))?.slot();
        self.leave_subsets(slot);
        self.columns.layers_mut()[slot] = layers;
        self.join_subsets(slot);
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
        Items::points(xs, ys).keys(self.keys()).checked(None)?;
        self.subsets.reset();
        let wrap = self.columns.wrap;
        let columns = ((&mut self.columns.xs[..len], xs), (&mut self.columns.ys[..len], ys));
        let longest = Threads::for_rows(len).reduce(
            columns,
            STREAM_GRAIN,
            &|(xs, ys)| replace(wrap, 0, xs.0, xs.1).max(replace(wrap, 1, ys.0, ys.1)),
            &f32::max,
        );
        self.drift = (self.drift + longest) * GROW;
        Ok(self.drift)
    }

    fn insert_piece(&mut self, key: u64, piece: &Convex, layers: u32) -> Result<(), Error> {
        let piece = self.admit(key, piece)?;
        self.check_vacancy(key)?;
        self.append(key, &piece, layers);
        Ok(())
    }

    fn update_piece(&mut self, key: u64, piece: &Convex) -> Result<(), Error> {
        let piece = self.admit(key, piece)?;
        let item = self.get(key).ok_or(Error::UnknownKey(key))?;
        let (slot, layers) = (item.slot(), item.layers());
        self.vacate(slot);
        self.append(key, &piece, layers);
        Ok(())
    }

    /// Checks a piece, and brings it into the world.
    #[inline]
    fn admit(&self, key: u64, piece: &Convex) -> Result<Convex, Error> {
        let wrap = self.columns.wrap.as_ref();
        piece.check_in(wrap).map_err(|flaw| Error::BadItem { key, flaw })?;
        Ok(wrap.map_or(*piece, |wrap| wrap.bring(piece)))
    }

    /// Checks that there is room for one more item, with this key.
    pub(crate) fn check_vacancy(&self, key: u64) -> Result<(), Error> {
        if self.get(key).is_some() {
            return Err(Error::DuplicateKey(key));
        }
        if self.len() == MAX_ITEMS { Err(Error::TooMany(MAX_ITEMS + 1)) } else { Ok(()) }
    }

    pub(crate) fn append(&mut self, key: u64, piece: &Convex, layers: u32) {
        let slot = self.store(key, piece, layers);
        if slot == self.known && self.backend.insert(slot as u32, self.columns.boxes()) {
            self.known += 1;
        }
        self.tidy_if_due();
        if let Some(first) = self.tail.reopen(self.tail_slots()) {
            self.sort_tail(first);
        }
    }

    /// Puts an item in the next slot, and returns that.
    fn store(&mut self, key: u64, piece: &Convex, layers: u32) -> usize {
        let slot = self.columns.len();
        self.columns.push(key, piece, layers);
        self.lookup.set(key, Some(slot));
        self.join_subsets(slot);
        slot
    }

    fn vacate(&mut self, slot: usize) {
        self.leave_subsets(slot);
        self.columns.vacate(slot);
        self.columns.compounds.remove(&self.columns.keys[slot]);
        self.vacant += 1;
        if slot < self.known {
            self.backend.remove(slot as u32);
        }
    }

    fn join_subsets(&mut self, slot: usize) {
        let columns = &self.columns;
        self.subsets.change(columns.layers(slot), 1, |subset| {
            subset.append(slot as u64, &columns.shape(slot).into(), DEFAULT_LAYER);
        });
    }

    fn leave_subsets(&mut self, slot: usize) {
        self.subsets.change(self.columns.layers(slot), -1, |subset| _ = subset.remove(slot as u64));
    }

    fn tidy_if_due(&mut self) {
        if self.tail_slots().len() > 64 + self.len() / 4 || self.vacant > 64 + self.len() / 8 {
            self.tidy();
        }
    }

    /// Makes the slots from `first` on a tier of the tail, with none vacant.
    fn sort_tail(&mut self, first: u32) {
        self.set_aside(first as usize);
        for nth in 0..self.order.len() {
            self.leave_subsets(self.order[nth] as usize);
        }
        self.vacant -= self.columns.len() - first as usize - self.order.len();
        self.columns.truncate(first as usize);
        self.tail.add(first, self.spare.boxes(), &mut self.order);
        for nth in 0..self.order.len() {
            let row = self.order[nth] as usize;
            self.store(self.spare.keys[row], &self.spare.convex(row), self.spare.layers(row));
        }
    }
}

/// Copies the `new` coordinates along one axis over the `old`, and returns the longest move.
fn replace(wrap: Option<Wrap>, axis: usize, old: &mut [f32], new: &[f32]) -> f32 {
    let Some(wrap) = wrap else { return dispatch!(simd => replace_plain(simd, old, new)) };
    let way = |(old, new): (&f32, &f32)| {
        let way = wrap.coordinate(axis, *new) - old;
        (way - wrap.laps(axis, way) * wrap.period[axis]).abs()
    };
    let longest = old.iter().zip(new).map(way).fold(0.0, f32::max);
    copy_wrapped(&wrap, axis, new, old);
    longest + wrap.slack[axis]
}

#[inline(always)]
fn replace_plain<S: Simd>(simd: S, old: &mut [f32], new: &[f32]) -> f32 {
    let mut longest = splat(simd, 0.0);
    for (old, new) in old.chunks_mut(LANES).zip(new.chunks(LANES)) {
        let new = load_repeating(simd, new, 0);
        longest = fast_max(longest, (new - load_repeating(simd, old, 0)).abs());
        store_up_to(old, new.to_array());
    }
    longest.reduce_max()
}
