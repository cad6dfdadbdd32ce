//! Feeds a search for the nearest with items, until no nearer can be left.
//!
//! Among the items, the backend's guess of a radius that holds enough nearly always settles it in a
//! query or two. Otherwise the backend closes in by itself, or else the search widens ring by ring.

use crate::broadphase::{Ball, Run};
use crate::distance::{gaps, roots};
use crate::lanes::PaddedColumns;
use crate::limits::FARTHEST;
use crate::{Index, Shape};
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;
use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug)]
pub(super) struct Probe<'a> {
    pub(super) index: &'a Index,
    pub(super) point: [f32; 2],
    pub(super) max_distance: f32,
    pub(super) by_centres: bool,
    pub(super) layers: Option<u32>,
}

/// Takes the distances and slots of some items, and whether the search could use a closer limit at
/// once. Returns how many it holds in all, and the distance beyond which it wants no more.
type Collect<'c> = &'c mut dyn FnMut(&[f32], &[u32], bool) -> (usize, f32);

/// The items farther than `inner`, and no farther than `outer`.
struct Ring<'c> {
    inner: f32,
    outer: f32,
    collected: usize,
    shrinks: bool,
    collect: Collect<'c>,
}

/// Items are collected this many at a time.
const BATCH: usize = 40;

impl Probe<'_> {
    pub(super) fn search(&self, count: usize, collect: Collect<'_>) {
        let count_with_margin = count.saturating_add(count / 2).saturating_add(3);
        let guess = self.index.backend.radius_holding(self.point, count_with_margin);
        let guess = if count >= self.index.len() {
            Some(FARTHEST)
        } else {
            guess.filter(|&guess| guess > 0.0)
        };
        let mut ring = Ring { inner: -1.0, outer: 0.0, collected: 0, shrinks: false, collect };
        let mut tries = guess.into_iter().flat_map(|guess| [guess, 1.7 * guess, 3.0 * guess]);
        if tries.any(|radius| self.widen(&mut ring, radius, count)) || self.approach(&mut ring) {
            return;
        }
        let mut radius = guess.map_or(1.0, |guess| 3.0 * guess);
        // Gently at first, as a guess is usually close; then fast, to cross any emptiness.
        for attempt in 0.. {
            radius *= if attempt < 8 { 1.6 } else { 4.0 };
            if self.widen(&mut ring, radius, count) {
                return;
            }
        }
    }

    /// Searches out to `radius`, and returns whether that was far enough.
    #[inline]
    fn widen(&self, ring: &mut Ring<'_>, radius: f32, count: usize) -> bool {
        (ring.outer, ring.shrinks) = (radius.min(self.max_distance), false);
        let area = Shape::circle(self.point, ring.outer).reach();
        let _ = self.index.runs(&area, self.by_centres, 0, &mut |runs| {
            dispatch!(simd => self.gather(simd, runs, ring));
            ControlFlow::Continue(())
        });
        ring.inner = radius;
        ring.collected >= count || radius >= self.max_distance
    }

    /// Has the backend search all the rest, if it can.
    fn approach(&self, ring: &mut Ring<'_>) -> bool {
        let (index, known_slots) = (self.index, self.index.known as u32);
        (ring.outer, ring.shrinks) = (self.max_distance, true);
        let mut test = |run: Run| {
            dispatch!(simd => self.gather(simd, &[run], ring));
            ring.outer
        };
        let mut ball =
            Ball::new(self.point, self.max_distance, index.drift, known_slots, &mut test);
        let approached = index.backend.approach(&mut ball);
        if approached {
            test(Run { start: known_slots, end: index.columns.len() as u32 });
        }
        approached
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, runs: &[Run], ring: &mut Ring<'_>) {
        let columns = &self.index.columns;
        let (padded, outlined) =
            (PaddedColumns::of(columns), columns.outlines.is_some() && !self.by_centres);
        let (mut distances, mut slots, mut len) =
            ([0.0; BATCH + MAX_WIDTH], [0; BATCH + MAX_WIDTH], 0);
        for run in runs {
            for at in run.slots().step_by(native::width::<S>()) {
                if len >= BATCH {
                    ring.hand_over(&distances[..len], &slots[..len]);
                    len = 0;
                }
                let items = padded.load(simd, at, true);
                let mut keep = items.before(run.end as i32);
                if let Some(layers) = self.layers {
                    keep &= columns.in_layers::<S, S::u32s>(simd, at, layers);
                }
                let distance = if outlined {
                    keep &= padded
                        .load(simd, at, false)
                        .touch(&Shape::circle(self.point, ring.outer).reach());
                    native::load(simd, &self.outline_distances(at, keep.to_bitmask()), 0)
                } else {
                    let (dx, dy) = (items.x - self.point[0], items.y - self.point[1]);
                    let to_centre = roots::<S>(dx * dx + dy * dy);
                    if self.by_centres { to_centre } else { gaps::<S>(to_centre, items.radius) }
                };
                keep &= distance.simd_gt(ring.inner) & distance.simd_le(ring.outer);
                native::pack(distance, keep, &mut distances, len);
                native::pack(items.slots.cast_unsigned(), keep, &mut slots, len);
                len += native::count::<S>(keep);
            }
        }
        ring.hand_over(&distances[..len], &slots[..len]);
    }

    #[inline(never)]
    fn outline_distances(&self, at: usize, lanes: u64) -> [f32; MAX_WIDTH] {
        let mut distances = [0.0; MAX_WIDTH];
        for lane in set_bits(lanes) {
            let parts = self.index.item(at + lane).parts();
            distances[lane] =
                parts.map(|part| part.distance_to(self.point)).fold(f32::INFINITY, f32::min);
        }
        distances
    }
}

impl Ring<'_> {
    #[inline(always)]
    fn hand_over(&mut self, distances: &[f32], slots: &[u32]) {
        if slots.is_empty() {
            return;
        }
        let (collected, farthest_wanted) = (self.collect)(distances, slots, self.shrinks);
        (self.collected, self.outer) = (collected, self.outer.min(farthest_wanted));
    }
}
