//! Feeds a search for the nearest with items, until no nearer can be left.
//!
//! Among the items, the backend's guess of a radius that holds enough nearly always settles it in a
//! query or two. Otherwise the backend closes in by itself, or else the search widens ring by ring.

use crate::broadphase::{Ball, Broadphase, Run};
use crate::cone::Cone;
use crate::distance::{gaps, roots};
use crate::lanes::{Area, PaddedColumns};
use crate::limits::FARTHEST;
use crate::scope::Scope;
use crate::{Shape, Wrap};
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;
use std::ops::ControlFlow;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe<'a> {
    pub(crate) scope: Scope<'a>,
    /// In a world that wraps, it is inside.
    pub(crate) point: [f32; 2],
    pub(crate) max_distance: f32,
    pub(crate) by_centres: bool,
    pub(crate) cone: Option<Cone<f32>>,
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
    /// If given, only the items whose nearest image is so many periods away.
    laps: Option<[f32; 2]>,
    collect: Collect<'c>,
}

/// Items are collected this many at a time.
const BATCH: usize = 40;

impl Probe<'_> {
    pub(crate) fn search(mut self, count: usize, collect: Collect<'_>) {
        self.scope = self.scope.pruned(1);
        let index = self.scope.searched;
        let count_with_margin = count.saturating_add(count / 2).saturating_add(3);
        let guess = index.backend.radius_holding(self.point, count_with_margin);
        let guess =
            if count >= index.len() { Some(FARTHEST) } else { guess.filter(|&guess| guess > 0.0) };
        let mut ring =
            Ring { inner: -1.0, outer: 0.0, collected: 0, shrinks: false, laps: None, collect };
        let mut tries = guess.into_iter().flat_map(|guess| [guess, 1.7 * guess, 3.0 * guess]);
        if tries.any(|radius| self.widen(&mut ring, radius, count)) {
            return;
        }
        self.scope = self.scope.pruned_now();
        if self.approach(&mut ring) {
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
        let _ = self.scope.searched.runs(&area, self.by_centres, 0, &mut |runs| {
            dispatch!(simd => self.gather(simd, runs, ring));
            ControlFlow::Continue(())
        });
        ring.inner = radius;
        ring.collected >= count || radius >= self.max_distance
    }

    /// Has the backend search all the rest, if it can.
    fn approach(&self, ring: &mut Ring<'_>) -> bool {
        let index = self.scope.searched;
        (ring.outer, ring.shrinks) = (self.max_distance, true);
        let Some(wrap) = &index.columns.wrap else {
            return self.approach_from(self.point, 0.0, ring);
        };
        // The image of an outline whose centre is nearest may not be the one whose edge is.
        let is_done = !index.may_have_crossed_seam()
            && !self.is_to_outlines()
            && self.approach_images(wrap, ring);
        ring.laps = None;
        is_done
    }

    /// Approaches from each image of the point, for the items that are nearest to that one.
    fn approach_images(&self, wrap: &Wrap, ring: &mut Ring<'_>) -> bool {
        let laps = |axis: usize| {
            [0.0, -1.0, 1.0].into_iter().take(if wrap.period[axis] > 0.0 { 3 } else { 1 })
        };
        laps(1).flat_map(|y| laps(0).map(move |x| [x, y])).all(|laps| {
            ring.laps = Some(laps);
            let image = [0, 1].map(|axis| self.point[axis] + laps[axis] * wrap.period[axis]);
            self.approach_from(image, wrap.slack[0] + wrap.slack[1], ring)
        })
    }

    fn approach_from(&self, centre: [f32; 2], slack: f32, ring: &mut Ring<'_>) -> bool {
        let (index, radius) = (self.scope.searched, ring.outer);
        let mut test = |run: Run| {
            dispatch!(simd => self.gather(simd, &[run], ring));
            ring.outer
        };
        let mut ball =
            Ball::new(centre, radius, index.drift + slack, index.known as u32, &mut test);
        let approached = index.backend.approach(&mut ball);
        if approached {
            ball.admit(index.columns.len() as u32);
            index.tail.grids().iter().for_each(|grid| _ = grid.approach(&mut ball));
            ball.push(index.loose_slots());
        }
        approached
    }

    #[inline(always)]
    fn is_to_outlines(&self) -> bool {
        !self.by_centres && !self.scope.owner.has_only_circles()
    }

    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, runs: &[Run], ring: &mut Ring<'_>) {
        let columns = &self.scope.searched.columns;
        let (padded, wrap) = (PaddedColumns::of(columns), columns.wrap.as_ref());
        let (mut distances, mut slots, mut len) =
            ([0.0; BATCH + MAX_WIDTH], [0; BATCH + MAX_WIDTH], 0);
        for run in runs {
            for at in run.slots().step_by(native::width::<S>()) {
                if len >= BATCH {
                    ring.hand_over(&self.scope, &distances[..len], &mut slots[..len]);
                    len = 0;
                }
                let items = padded.load(simd, at, true);
                let mut keep = items.before(run.end as i32);
                if let Some(layers) = self.scope.layers {
                    keep &= columns.in_layers::<S, S::u32s>(simd, at, layers);
                }
                let [dx, dy] = items.offsets_from(self.point, wrap);
                if let Some(cone) = &self.cone {
                    keep &= cone.holds_each::<S, S::f32s>([dx, dy]);
                }
                if let Some((wrap, [x, y])) = wrap.zip(ring.laps) {
                    keep &= wrap.laps(0, items.x - self.point[0]).simd_eq(x)
                        & wrap.laps(1, items.y - self.point[1]).simd_eq(y);
                }
                let distance = if self.is_to_outlines() {
                    let area = Area::new(Shape::circle(self.point, ring.outer).reach(), wrap);
                    keep &= padded.load(simd, at, false).reach(&area);
                    native::load(simd, &self.outline_distances(at, keep.to_bitmask()), 0)
                } else {
                    let to_centre = roots(dx * dx + dy * dy);
                    if self.by_centres { to_centre } else { gaps::<S>(to_centre, items.radius) }
                };
                keep &= distance.simd_gt(ring.inner) & distance.simd_le(ring.outer);
                native::pack(distance, keep, &mut distances, len);
                native::pack(items.slots.cast_unsigned(), keep, &mut slots, len);
                len += native::count::<S>(keep);
            }
        }
        ring.hand_over(&self.scope, &distances[..len], &mut slots[..len]);
    }

    #[inline(never)]
    fn outline_distances(&self, at: usize, lanes: u64) -> [f32; MAX_WIDTH] {
        let mut distances = [0.0; MAX_WIDTH];
        for lane in set_bits(lanes) {
            distances[lane] = self.scope.item(at + lane).gap_from(self.point);
        }
        distances
    }
}

impl Ring<'_> {
    #[inline(always)]
    fn hand_over(&mut self, scope: &Scope<'_>, distances: &[f32], slots: &mut [u32]) {
        if slots.is_empty() {
            return;
        }
        scope.translate(slots);
        let (collected, farthest_wanted) = (self.collect)(distances, slots, self.shrinks);
        (self.collected, self.outer) = (collected, self.outer.min(farthest_wanted));
    }
}
