//! The nearest items to a point.
//!
//! The backend guesses a radius that holds enough items, and the search widens ring by ring until
//! it does.

use crate::broadphase::Run;
use crate::lanes::Lanes;
use crate::limits::FARTHEST;
use crate::shape::{check_point, check_reach};
use crate::{Error, Index, Item, Rect, Shape};
use clawfin_internal::dispatch;
use clawfin_internal::simd::*;
use std::ops::ControlFlow;

impl Index {
    /// The items nearest to `point`, no farther than `max_distance`, which may be infinite.
    #[inline]
    pub fn nearest(
        &self,
        point: impl Into<[f32; 2]>,
        max_distance: f32,
    ) -> Result<Nearest<'_>, Error> {
        let point = point.into();
        check_point(point).map_err(Error::BadQuery)?;
        let max_distance = check_reach(max_distance).map_err(Error::BadQuery)?;
        let probe = Probe { index: self, point, max_distance, by_centres: false, layers: None };
        Ok(Nearest { probe, filter: None })
    }
}

/// An item, and how far away it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearby {
    /// The item's key.
    pub key: u64,
    /// To the item's edge, and 0 from inside it; or to its centre, if that was asked for.
    pub distance: f32,
}

impl Nearby {
    /// Distances are never negative, so their bits are in their order.
    #[inline(always)]
    fn rank(&self) -> (u32, u64) {
        (self.distance.to_bits(), self.key)
    }
}

/// A search for the nearest items. Nothing runs until you take some, which come by distance and
/// then key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Nearest<'a, F = fn(Item<'a>) -> bool> {
    probe: Probe<'a>,
    filter: Option<F>,
}

impl<'a, F: FnMut(Item<'a>) -> bool> Nearest<'a, F> {
    /// Measures to the items' centres instead of their edges.
    #[inline]
    pub fn by_centres(self) -> Self {
        Self { probe: Probe { by_centres: true, ..self.probe }, ..self }
    }

    /// Finds only the items in any of `layers`.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        Self { probe: Probe { layers: Some(layers), ..self.probe }, ..self }
    }

    /// Finds only the items that `keep` accepts. It sees some that turn out too far, in any order.
    #[inline]
    pub fn filter(
        mut self,
        mut keep: impl FnMut(Item<'a>) -> bool,
    ) -> Nearest<'a, impl FnMut(Item<'a>) -> bool> {
        Nearest { probe: self.probe, filter: Some(move |item| self.keeps(item) && keep(item)) }
    }

    /// The nearest. Nothing is allocated.
    #[inline]
    pub fn first(mut self) -> Option<Nearby> {
        let (probe, mut first) = (self.probe, None::<Nearby>);
        probe.search(1, &mut |distances, slots| {
            for (&distance, &slot) in distances.iter().zip(slots) {
                let item = probe.index.item(slot as usize);
                let found = Nearby { key: item.key(), distance };
                if first.is_none_or(|first| found.rank() < first.rank()) && self.keeps(item) {
                    first = Some(found);
                }
            }
            first.map_or((0, FARTHEST), |first| (1, first.distance))
        });
        first
    }

    /// The nearest `count`, or all that there are if that is fewer.
    pub fn take(self, count: usize) -> Vec<Nearby> {
        let mut found = Vec::new();
        self.take_into(count, &mut found);
        found
    }

    /// Like [`take`](Self::take), replacing the contents of `found` and reusing its memory.
    #[inline]
    pub fn take_into(mut self, count: usize, found: &mut Vec<Nearby>) {
        found.clear();
        if count == 0 {
            return;
        }
        let (probe, mut farthest_wanted) = (self.probe, FARTHEST);
        probe.search(count, &mut |distances, slots| {
            let items = distances
                .iter()
                .zip(slots)
                .map(|(&distance, &slot)| (distance, probe.index.item(slot as usize)));
            let nearby = |(distance, item): (f32, Item<'_>)| Nearby { key: item.key(), distance };
            match &mut self.filter {
                Some(keep) => found.extend(items.filter(|&(_, item)| keep(item)).map(nearby)),
                None => found.extend(items.map(nearby)),
            }
            if found.len() > RANKED.max(count.saturating_mul(2)) {
                farthest_wanted =
                    found.select_nth_unstable_by_key(count - 1, Nearby::rank).1.distance;
                found.truncate(count);
            }
            (found.len(), farthest_wanted)
        });
        sort(found);
        found.truncate(count);
    }

    #[inline]
    fn keeps(&mut self, item: Item<'a>) -> bool {
        self.filter.as_mut().is_none_or(|keep| keep(item))
    }
}

/// Up to this many are sorted without branches.
const RANKED: usize = 48;

fn sort(found: &mut [Nearby]) {
    if found.len() > RANKED || !dispatch!(simd => sort_by_counting(simd, found)) {
        found.sort_unstable_by_key(Nearby::rank);
    }
}

/// Places each item after as many as are nearer. Gives up if two are equally near.
#[inline(always)]
fn sort_by_counting<S: Simd>(simd: S, found: &mut [Nearby]) -> bool {
    let (mut distances, mut keys, mut places) = ([f32::NAN; RANKED], [0; RANKED], [0; RANKED]);
    for ((nearby, distance), key) in found.iter().zip(&mut distances).zip(&mut keys) {
        (*distance, *key) = (nearby.distance, nearby.key);
    }
    let mut total = i32x8::splat(simd, 0);
    for at in (0..found.len()).step_by(LANES) {
        let (own, mut nearer) = (load(simd, &distances, at), i32x8::splat(simd, 0));
        for other in found.iter() {
            nearer -= own.simd_gt(splat(simd, other.distance)).to_vector();
        }
        nearer.store_slice(&mut places[at..at + LANES]);
        total += nearer;
    }
    let distinct = total.reduce_sum() as usize * 2 + found.len() == found.len() * found.len();
    if distinct {
        for nth in 0..found.len() {
            found[places[nth] as usize] = Nearby { key: keys[nth], distance: distances[nth] };
        }
    }
    distinct
}

#[derive(Clone, Copy, Debug)]
struct Probe<'a> {
    index: &'a Index,
    point: [f32; 2],
    max_distance: f32,
    by_centres: bool,
    layers: Option<u32>,
}

/// Takes the distances and slots of some items. Returns how many it holds in all, and the distance
/// beyond which it wants no more.
type Collect<'c> = &'c mut dyn FnMut(&[f32], &[u32]) -> (usize, f32);

/// The items farther than `inner`, and no farther than `outer`.
struct Ring<'c> {
    inner: f32,
    outer: f32,
    held: usize,
    collect: Collect<'c>,
}

/// Items are collected this many at a time.
const BATCH: usize = 40;

impl Probe<'_> {
    fn search(&self, count: usize, collect: Collect<'_>) {
        let count_with_margin = count.saturating_add(count / 2).saturating_add(3);
        let guess = self.index.backend.radius_holding(self.point, count_with_margin);
        let mut radius = if count >= self.index.len() {
            FARTHEST
        } else {
            guess.filter(|&guess| guess > 0.0).unwrap_or(1.0)
        };
        let mut ring = Ring { inner: -1.0, outer: 0.0, held: 0, collect };
        for attempt in 0.. {
            ring.outer = radius.min(self.max_distance);
            let area = Shape::circle(self.point, ring.outer).reach();
            let _ = self.index.runs(&area, self.by_centres, 0, &mut |runs| {
                dispatch!(simd => self.gather(simd, runs, &area, &mut ring));
                ControlFlow::Continue(())
            });
            if ring.held >= count || radius >= self.max_distance {
                return;
            }
            ring.inner = radius;
            // Gently at first, as the guess is usually close; then fast, to cross any emptiness.
            radius *= if attempt < 8 { 1.6 } else { 4.0 };
        }
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, runs: &[Run], area: &Rect, ring: &mut Ring<'_>) {
        let columns = &self.index.columns;
        let (lanes, outlined) =
            (Lanes::of(columns), columns.outlines.is_some() && !self.by_centres);
        let (mut distances, mut slots, mut len) = ([0.0; BATCH + LANES], [0; BATCH + LANES], 0);
        for run in runs {
            for at in run.slots().step_by(LANES) {
                if len >= BATCH {
                    ring.hand_over(&distances[..len], &slots[..len]);
                    len = 0;
                }
                let items = lanes.load(simd, at, true);
                let mut keep = items.before(run.end as i32);
                if let Some(layers) = self.layers {
                    keep &= columns.in_layers(simd, at, layers);
                }
                let distance = if outlined {
                    keep &= lanes.load(simd, at, false).touch(area);
                    load(simd, &self.outline_distances(at, keep.to_bitmask()), 0)
                } else {
                    let (dx, dy) = (items.x - self.point[0], items.y - self.point[1]);
                    let to_centre = (dx * dx + dy * dy).sqrt();
                    let gap = if self.by_centres { to_centre } else { to_centre - items.radius };
                    gap.simd_lt(splat(simd, 0.0)).select(splat(simd, 0.0), gap)
                };
                keep &= distance.simd_gt(splat(simd, ring.inner))
                    & distance.simd_le(splat(simd, ring.outer));
                distance.compress(keep).store_slice(&mut distances[len..len + LANES]);
                items
                    .slots
                    .bitcast::<u32x8<S>>()
                    .compress(keep)
                    .store_slice(&mut slots[len..len + LANES]);
                len += keep.to_bitmask().count_ones() as usize;
            }
        }
        ring.hand_over(&distances[..len], &slots[..len]);
    }

    #[inline(never)]
    fn outline_distances(&self, at: usize, lanes: u64) -> [f32; LANES] {
        let mut distances = [0.0; LANES];
        for lane in set_bits(lanes) {
            distances[lane] = self.index.columns.shape(at + lane).distance_to(self.point);
        }
        distances
    }
}

impl Ring<'_> {
    #[inline(always)]
    fn hand_over(&mut self, distances: &[f32], slots: &[u32]) {
        let (held, farthest_wanted) = (self.collect)(distances, slots);
        (self.held, self.outer) = (held, self.outer.min(farthest_wanted));
    }
}
