//! Gathers the candidates of one block, however many they are and however its lanes are scattered.

use super::packed::{Candidates, Overflow, PADDING, Packed};
use super::reach::Plan;
use crate::broadphase::Run;
use crate::lanes::{Area, PaddedColumns};
use crate::{Rect, Wrap};
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;
use std::ops::ControlFlow;

/// With more loads than this, a box much larger than its lanes need is cut in two.
const WORTH_SPLITTING: usize = 24;

pub(super) type Buffer = Packed<{ Candidates::MAX + PADDING }>;

/// Calls `visit` with batches that hold, once each, every item that the block starting at `first` could want.
pub(super) fn scan(
    plan: &Plan<'_>,
    first: usize,
    packed: &mut Buffer,
    visit: &mut dyn FnMut(Candidates<'_>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut boxes = [Rect::EMPTY; MAX_WIDTH];
    let blocks = (first..).step_by(LANES).zip(boxes[..plan.width].as_chunks_mut().0);
    dispatch!(simd => for (first, boxes) in blocks {
        *boxes = plan.boxes(simd, first, plan.reaches(simd, first)).each();
    });
    let mut scan = Scan {
        plan,
        seam: plan.seam(first),
        first_slot: plan.first_wanted(first),
        packed,
        len: 0,
        visit,
        covered: [Area { rect: Rect::EMPTY, seam: None }; _],
        covered_len: 0,
    };
    scan.cover(&boxes[..plan.width])?;
    scan.hand_over()
}

/// Like [`scan`], in one batch of any length.
#[inline(never)]
pub(super) fn scan_all<'b>(
    plan: &Plan<'_>,
    first: usize,
    scanned: &'b mut Buffer,
    overflow: &'b mut Overflow,
) -> Candidates<'b> {
    let mut only_batch = None;
    overflow.clear();
    let _ = scan(plan, first, scanned, &mut |near| {
        // Every batch but the last is nearly full.
        if overflow.is_empty() && near.slots().len() <= Candidates::MAX - MAX_WIDTH {
            only_batch = Some(near.slots().len());
        } else {
            overflow.extend(near);
        }
        ControlFlow::Continue(())
    });
    match only_batch {
        Some(len) => scanned.near(0..len),
        None => overflow.finish(),
    }
}

struct Scan<'a> {
    plan: &'a Plan<'a>,
    seam: Option<&'a Wrap>,
    first_slot: u32,
    packed: &'a mut Buffer,
    len: usize,
    visit: &'a mut dyn FnMut(Candidates<'_>) -> ControlFlow<()>,
    /// The areas already searched, whose items must not be gathered again.
    covered: [Area<'a>; MAX_WIDTH],
    covered_len: usize,
}

impl Scan<'_> {
    fn cover(&mut self, boxes: &[Rect]) -> ControlFlow<()> {
        let area = boxes.iter().fold(Rect::EMPTY, |area, lane| area.union(lane));
        if area.min[0] > area.max[0] {
            return ControlFlow::Continue(());
        }
        // Once a block has been cut, asking again only to cut again would cost more than the search.
        if boxes.len() < self.plan.width && are_scattered(boxes, &area) {
            return self.cover_in_two(boxes);
        }
        let (mut first_batch, mut split) = (true, false);
        let searched = Area::new(area, self.seam);
        let flow = self.plan.among.searched.runs(
            &searched.to_ask(),
            self.plan.centres_only(),
            self.first_slot,
            &mut |runs| {
                split = std::mem::take(&mut first_batch)
                    && runs.iter().map(|run| run.slots().len().div_ceil(LANES)).sum::<usize>()
                        > WORTH_SPLITTING
                    && are_scattered(boxes, &area);
                if split {
                    ControlFlow::Break(())
                } else {
                    dispatch!(widest simd => self.filter(simd, runs, searched))
                }
            },
        );
        if split {
            return self.cover_in_two(boxes);
        }
        self.covered[self.covered_len] = searched;
        self.covered_len += 1;
        flow
    }

    fn cover_in_two(&mut self, boxes: &[Rect]) -> ControlFlow<()> {
        let (left, right) = boxes.split_at(widest_gap(boxes));
        self.cover(left)?;
        self.cover(right)
    }

    #[inline(always)]
    fn filter<S: Simd>(&mut self, simd: S, runs: &[Run], area: Area<'_>) -> ControlFlow<()> {
        let (columns, centres_only, layers) =
            (&self.plan.among.searched.columns, self.plan.centres_only(), self.plan.among.layers);
        let padded = PaddedColumns::of(columns);
        for run in runs {
            for at in run.slots().step_by(native::width::<S>()) {
                if self.len > Candidates::MAX - MAX_WIDTH {
                    self.hand_over()?;
                }
                let items = padded.load(simd, at, centres_only);
                let mut keep = items.before(run.end as i32) & items.reach(&area);
                if !keep.any_true() {
                    continue;
                }
                if let Some(layers) = layers {
                    keep &= columns.in_layers::<S, S::u32s>(simd, at, layers);
                }
                for covered in &self.covered[..self.covered_len] {
                    keep &= !items.reach(covered);
                }
                self.len = self.packed.append(self.len, &items, keep);
            }
        }
        ControlFlow::Continue(())
    }

    fn hand_over(&mut self) -> ControlFlow<()> {
        self.packed.translate(self.len, &self.plan.among);
        (self.visit)(self.packed.near(0..std::mem::take(&mut self.len)))
    }
}

/// Whether `union` is far larger than any of the boxes in it, as when a block straddles the end of
/// a row. One box alone never is.
fn are_scattered(boxes: &[Rect], union: &Rect) -> bool {
    boxes.iter().all(|lane| girth(lane) * 3.0 < girth(union))
}

/// Where two or more boxes part best: between the neighbours whose union is largest.
fn widest_gap(boxes: &[Rect]) -> usize {
    let gap = |&at: &usize| girth(&boxes[at - 1].union(&boxes[at]));
    (1..boxes.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(1)
}

fn girth(rect: &Rect) -> f32 {
    rect.size()[0] + rect.size()[1]
}
