//! Gathers the candidates around eight items at once.
//!
//! Neighbouring slots are neighbours in space, so one backend query serves all eight. A vector
//! filter then packs the candidates that are inside the box into short contiguous columns.

use crate::broadphase::Run;
use crate::lanes::Lanes;
use crate::limits::{FARTHEST, GROW, TINY};
use crate::{Index, Rect};
use clawfin_internal::dispatch;
use clawfin_internal::simd::*;
use std::ops::{ControlFlow, Range};

/// The most candidates in one batch.
pub(crate) const BATCH: usize = 256;
/// With more candidates than this, a box much larger than its lanes need is cut in two.
const WORTH_SPLITTING: u32 = 192;

/// Candidates, packed. After the last come [`LANES`] that no test passes.
pub(crate) struct Gathered {
    pub(crate) len: usize,
    pub(crate) xs: [f32; BATCH + LANES],
    pub(crate) ys: [f32; BATCH + LANES],
    pub(crate) radii: [f32; BATCH + LANES],
    pub(crate) slots: [u32; BATCH + LANES],
}

impl Gathered {
    pub(crate) fn new() -> Self {
        let floats = [0.0; BATCH + LANES];
        Self { len: 0, xs: floats, ys: floats, radii: floats, slots: [0; BATCH + LANES] }
    }
}

/// Which items a scan wants.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wanted {
    /// Those whose centre is in reach, rather than any part.
    pub(crate) centres_only: bool,
    pub(crate) first_slot: u32,
    pub(crate) layers: Option<u32>,
}

/// The box that each lane searches. A lane that sits out has an empty one.
pub(crate) struct LaneBoxes {
    min: [[f32; LANES]; 2],
    max: [[f32; LANES]; 2],
    union: Rect,
}

impl LaneBoxes {
    /// A lane sits out if its x is NaN, or its reach is NaN or negative.
    #[inline(always)]
    pub(crate) fn new(centres: [&[f32; LANES]; 2], reaches: [&[f32; LANES]; 2]) -> Self {
        dispatch!(simd => {
            let x = load(simd, centres[0], 0);
            let active = x.simd_eq(x) & load(simd, reaches[0], 0).simd_ge(splat(simd, 0.0));
            let mut boxes = Self { min: [[0.0; LANES]; 2], max: [[0.0; LANES]; 2], union: Rect::EMPTY };
            for axis in 0..2 {
                let centre = load(simd, centres[axis], 0);
                let reach = load(simd, reaches[axis], 0).min(splat(simd, FARTHEST)) * GROW + TINY;
                let min = active.select(centre - reach, splat(simd, f32::INFINITY));
                let max = active.select(centre + reach, splat(simd, f32::NEG_INFINITY));
                (boxes.min[axis], boxes.max[axis]) = (min.to_array(), max.to_array());
                (boxes.union.min[axis], boxes.union.max[axis]) = (min.reduce_min(), max.reduce_max());
            }
            boxes
        })
    }

    fn get(&self, lane: usize) -> Rect {
        Rect::new([self.min[0][lane], self.min[1][lane]], [self.max[0][lane], self.max[1][lane]])
    }

    fn union_of(&self, lanes: Range<usize>) -> Rect {
        lanes.fold(Rect::EMPTY, |union, lane| union.union(&self.get(lane)))
    }

    /// Whether `union` is far larger than any of the boxes in it, as when the lanes straddle the
    /// end of a row.
    fn are_scattered(&self, lanes: Range<usize>, union: &Rect) -> bool {
        let girth = |rect: &Rect| rect.size()[0] + rect.size()[1];
        let limit = girth(union) / 3.0;
        lanes.into_iter().all(|lane| girth(&self.get(lane)) < limit)
    }
}

/// Calls `visit` with batches that hold, once each, every wanted item in any lane's box.
#[inline]
pub(crate) fn scan(
    index: &Index,
    boxes: &LaneBoxes,
    wanted: Wanted,
    gathered: &mut Gathered,
    visit: &mut dyn FnMut(&Gathered) -> ControlFlow<()>,
) -> ControlFlow<()> {
    gathered.len = 0;
    let mut scan =
        Scan { index, wanted, gathered, visit, covered: [Rect::EMPTY; LANES], covered_len: 0 };
    scan.cover(boxes, 0..LANES, &boxes.union)?;
    scan.hand_over()
}

struct Scan<'a> {
    index: &'a Index,
    wanted: Wanted,
    gathered: &'a mut Gathered,
    visit: &'a mut dyn FnMut(&Gathered) -> ControlFlow<()>,
    /// The boxes already searched, whose items must not be gathered again.
    covered: [Rect; LANES],
    covered_len: usize,
}

impl Scan<'_> {
    /// Gathers from `area`, which is the union of the boxes of `lanes`.
    fn cover(&mut self, boxes: &LaneBoxes, lanes: Range<usize>, area: &Rect) -> ControlFlow<()> {
        if area.min[0] > area.max[0] {
            return ControlFlow::Continue(());
        }
        let Wanted { centres_only, first_slot, .. } = self.wanted;
        let (mut first_batch, mut split) = (true, false);
        let flow = self.index.runs(area, centres_only, first_slot, &mut |runs| {
            split = std::mem::take(&mut first_batch)
                && runs.iter().map(|run| run.end - run.start).sum::<u32>() > WORTH_SPLITTING
                && boxes.are_scattered(lanes.clone(), area);
            if split {
                ControlFlow::Break(())
            } else {
                dispatch!(simd => self.gather(simd, runs, area))
            }
        });
        if !split {
            self.covered[self.covered_len] = *area;
            self.covered_len += 1;
            return flow;
        }
        let middle = lanes.start.midpoint(lanes.end);
        self.cover(boxes, lanes.start..middle, &boxes.union_of(lanes.start..middle))?;
        self.cover(boxes, middle..lanes.end, &boxes.union_of(middle..lanes.end))
    }

    /// Picks a loop with no test in it that this scan does not need.
    #[inline(always)]
    fn gather<S: Simd>(&mut self, simd: S, runs: &[Run], area: &Rect) -> ControlFlow<()> {
        let plain = self.covered_len == 0 && self.wanted.layers.is_none();
        match (plain, self.wanted.centres_only) {
            (true, true) => self.filter(simd, runs, area, true, true),
            (true, false) => self.filter(simd, runs, area, true, false),
            (false, centres_only) => self.filter(simd, runs, area, false, centres_only),
        }
    }

    #[inline(always)]
    fn filter<S: Simd>(
        &mut self,
        simd: S,
        runs: &[Run],
        area: &Rect,
        plain: bool,
        centres_only: bool,
    ) -> ControlFlow<()> {
        let columns = &self.index.columns;
        let (lanes, area) = (Lanes::of(columns), *area);
        let mut len = self.gathered.len;
        for run in runs {
            let end = i32x8::splat(simd, run.end as i32);
            let mut at = run.start as usize;
            while at < run.end as usize {
                if len > BATCH - LANES {
                    self.gathered.len = len;
                    self.hand_over()?;
                    len = 0;
                }
                let (slots, items) = (counting_from(simd, at), lanes.load(simd, at, centres_only));
                let mut keep = slots.simd_lt(end) & items.touch(&area);
                if !plain {
                    if let Some(layers) = self.wanted.layers {
                        keep &= columns.in_layers(simd, at, layers);
                    }
                    for covered in &self.covered[..self.covered_len] {
                        keep &= !items.touch(covered);
                    }
                }
                let packed = len..len + LANES;
                items.x.compress(keep).store_slice(&mut self.gathered.xs[packed.clone()]);
                items.y.compress(keep).store_slice(&mut self.gathered.ys[packed.clone()]);
                items.radius.compress(keep).store_slice(&mut self.gathered.radii[packed.clone()]);
                slots
                    .bitcast::<u32x8<S>>()
                    .compress(keep)
                    .store_slice(&mut self.gathered.slots[packed]);
                len += keep.to_bitmask().count_ones() as usize;
                at += LANES;
            }
        }
        self.gathered.len = len;
        ControlFlow::Continue(())
    }

    #[inline]
    fn hand_over(&mut self) -> ControlFlow<()> {
        let len = self.gathered.len;
        if len == 0 {
            return ControlFlow::Continue(());
        }
        self.gathered.xs[len..len + LANES].fill(f32::NAN);
        (self.visit)(self.gathered)
    }
}
