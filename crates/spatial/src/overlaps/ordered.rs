//! Visits the items that have partners, by rising key.

use super::band::Band;
use super::common::Common;
use super::pair::Pair;
use super::partners::Partners;
use super::wanted::{Wanted, find_touching};
use crate::error::{Error, check_length};
use crate::{Index, Item};
use clawfin_core::BadValue;
use clawfin_core::threads::{KeepsRows, Split, Threads};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Finds overlapping circles in an order that is the same on every backend, for rules where the
/// order matters. Keep one between ticks: it reuses its memory.
#[derive(Debug, Default)]
pub struct Overlaps {
    bands: Vec<Band>,
    common: Common,
    /// For each slot, whether it is in an active pair.
    is_active: Vec<AtomicBool>,
}

impl Overlaps {
    /// Visits, by rising key, the slot of each circle that overlaps one with a higher key, along
    /// with those partners. Slots are those of the index as it is now.
    pub fn for_each(&mut self, index: &Index, visit: impl FnMut(usize, Partners<'_>)) {
        self.list(index, |_, _| {});
        self.merge_bands(index, Wanted::All);
        self.common.sort(index, Wanted::All);
        visit_all(index, Wanted::All, &mut self.common.pairs, &mut self.common.spare, visit);
    }

    /// Like [`for_each`](Self::for_each), on all threads, for a rule that changes only the circles that meet.
    ///
    /// Any two visits that share a circle still come by rising key, so the result is the same. `state` is some
    /// [`Rows`](clawfin_core::threads::Rows) *by slot*, so the index is refused unless its
    /// [rows are slots](Index::rows_are_slots), as after `sort_table`. A visit gets a part of the state that
    /// has the slots of the circle and its partners, and must use no others.
    ///
    /// ```
    /// # use clawfin_core::threads::Rows;
    /// # use clawfin_spatial::{Index, Items, Overlaps};
    /// let mut index = Index::default();
    /// index.rebuild(Items::circles(&[0.0, 1.0, 2.0], &[0.0; 3], &[0.6; 3]))?;
    ///
    /// let mut coins = Vec::new();
    /// index.to_slots(&[1, 20, 300], &mut coins)?;
    /// index.use_slots_as_rows();
    ///
    /// // Each passes all its coins to the next.
    /// Overlaps::default().resolve(&index, Rows::of(&mut coins), |coins, giver, partners| {
    ///     partners.by_key().for_each(|taker| coins[taker] += std::mem::take(&mut coins[giver]));
    /// })?;
    /// assert_eq!(coins[index.get(2).unwrap().slot()], 321);
    /// # Ok::<(), clawfin_spatial::Error>(())
    /// ```
    pub fn resolve<W: KeepsRows>(
        &mut self,
        index: &Index,
        state: W,
        visit: impl Fn(&mut W, usize, Partners<'_>) + Sync,
    ) -> Result<(), Error> {
        check_state(index, &state)?;
        self.list(index, |_, _| {});
        self.visit(index, Wanted::All, state, visit);
        Ok(())
    }

    /// Like [`resolve`](Self::resolve), and faster where most overlaps come to nothing.
    ///
    /// A circle is *active* if `acts` holds, in either order, of it and one that it overlaps. It leaves out each pair
    /// that has no active circle.
    pub fn resolve_active<W: KeepsRows>(
        &mut self,
        index: &Index,
        acts: impl Fn(Item<'_>, Item<'_>) -> bool + Sync,
        state: W,
        visit: impl Fn(&mut W, usize, Partners<'_>) + Sync,
    ) -> Result<(), Error> {
        check_state(index, &state)?;
        let mut is_active = std::mem::take(&mut self.is_active);
        is_active.clear();
        is_active.resize_with(index.keys().len(), AtomicBool::default);
        let either_acts = |a: Item<'_>, b: Item<'_>| acts(a, b) | acts(b, a);
        let mark = |item: Item<'_>| is_active[item.slot()].store(true, Relaxed);
        let has_listed = self.list(index, |a, b| {
            if either_acts(a, b) {
                [a, b].into_iter().for_each(mark);
            }
        });
        if !has_listed {
            // In a crush, what acts with one circle is likely to act with the next.
            let mut last = None;
            for own in index.iter() {
                if let Some(other) =
                    find_touching(index, own, last, |other| either_acts(own, other))
                {
                    mark(own);
                    last = Some(other);
                }
            }
        }
        self.visit(index, Wanted::Active(&is_active), state, visit);
        self.is_active = is_active;
        Ok(())
    }

    /// Visits the `wanted` pairs of the common list, and then those of the bands.
    fn visit<W: Split>(
        &mut self,
        index: &Index,
        wanted: Wanted<'_>,
        mut state: W,
        visit: impl Fn(&mut W, usize, Partners<'_>) + Sync,
    ) {
        let slots = index.keys().len();
        self.common.pairs.retain(|pair| wanted.has([pair.owner, pair.partner]));
        // An owner that has to search could meet anything.
        if self.common.is_whole() {
            self.separate(index, wanted)
        } else {
            self.merge_bands(index, wanted)
        }
        self.common.sort(index, wanted);
        let Common { pairs, spare, .. } = &mut self.common;
        visit_all(index, wanted, pairs, spare, |owner, partners| {
            visit(&mut state, owner, partners)
        });

        let work = Work { bands: &mut self.bands, size: Band::size(slots), state };
        Threads::for_rows(slots).for_each(work, 1, |Work { bands, mut state, .. }| {
            for Band { pairs, spare, .. } in bands {
                visit_all(index, wanted, pairs, spare, |owner, partners| {
                    visit(&mut state, owner, partners)
                });
            }
        });
    }

    /// Lists every pair, and shows it to `note`. In a crush it returns `false`, and leaves every owner to search.
    fn list(&mut self, index: &Index, note: impl Fn(Item<'_>, Item<'_>) + Sync) -> bool {
        let (slots, size) = (index.keys().len(), Band::size(index.keys().len()));
        self.common.reset(slots);
        if is_crush(index) {
            // Hardly any would fit, so the pass over all pairs would be wasted.
            self.bands.clear();
            self.common.cut_all(slots);
            return false;
        }
        self.bands.resize_with(slots.div_ceil(size), Band::default);
        let (bands, common) =
            ((0..self.bands.len(), &mut self.bands[..]), Mutex::new(&mut self.common));
        Threads::for_rows(slots).for_each(bands, 1, |(nths, bands)| {
            for (nth, band) in nths.zip(bands) {
                band.list(index, nth * size..slots.min((nth + 1) * size), &common, &note);
            }
        });
        true
    }

    fn merge_bands(&mut self, index: &Index, wanted: Wanted<'_>) {
        for band in &mut self.bands {
            band.narrow(index, wanted);
            self.common.pairs.append(&mut band.pairs);
        }
    }

    /// Leaves in the bands only what is wanted, and can come after the whole of the common list.
    fn separate(&mut self, index: &Index, wanted: Wanted<'_>) {
        let slots = index.keys().len();
        let shift = Band::size(slots).ilog2();
        for slot in self.common.pairs.iter().flat_map(|pair| [pair.owner, pair.partner]) {
            self.bands[(slot >> shift) as usize].share(slot);
        }
        let common = Mutex::new(&mut self.common);
        Threads::for_rows(slots).for_each(&mut self.bands[..], 1, |bands| {
            for band in bands {
                band.narrow(index, wanted);
                band.give_up_shared(&common);
            }
        });
    }
}

fn check_state(index: &Index, state: &impl Split) -> Result<(), Error> {
    index.check_rows("state")?;
    if !index.rows_are_slots() {
        let expected = "by slot: call `sort_table`, or `to_slots` and `use_slots_as_rows`";
        return Err(BadValue::new("state", format_args!("by key"), expected).into());
    }
    check_length("state", state.rows(), index.keys().len())
}

#[inline(always)]
fn visit_all(
    index: &Index,
    wanted: Wanted<'_>,
    pairs: &mut [Pair],
    spare: &mut Vec<Pair>,
    mut visit: impl FnMut(usize, Partners<'_>),
) {
    let owners = pairs.chunk_by_mut(|a, b| a.owner == b.owner);
    for pairs in owners.filter(|pairs| pairs[0].partner != Pair::MOVED) {
        visit(pairs[0].owner as usize, Partners::new(index, pairs, spare, wanted));
    }
}

/// Some bands, and their rows of the caller's state.
struct Work<'a, W> {
    bands: &'a mut [Band],
    size: usize,
    state: W,
}

impl<W: Split> Split for Work<'_, W> {
    fn rows(&self) -> usize {
        self.bands.len()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let (size, bands, state) =
            (self.size, self.bands.split_at_mut(at), self.state.split(at * self.size));
        (
            Self { bands: bands.0, size, state: state.0 },
            Self { bands: bands.1, size, state: state.1 },
        )
    }
}

/// Whether most items of a small sample each touch hundreds of others.
fn is_crush(index: &Index) -> bool {
    const SAMPLE: usize = 8;
    const MANY: usize = 256;
    let touches_many = |item: &Item<'_>| {
        let mut count = 0;
        let count_to_many = |_| {
            count += 1;
            if count > MANY { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        index.touching(item.shape()).is_ok_and(|found| found.try_for_each(count_to_many).is_break())
    };
    let sample = (0..SAMPLE).filter_map(|nth| index.at(nth * index.len() / SAMPLE));
    index.len() > MANY && sample.filter(touches_many).count() > SAMPLE / 2
}
