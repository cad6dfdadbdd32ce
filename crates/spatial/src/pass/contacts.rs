//! The kernel that finds which bounding circles touch.

use super::reach::Plan;
use super::{Block, Candidates};
use clawfin_simd::*;
use std::ops::{ControlFlow, Range};

/// Pairs are collected without branches, and reported once there are this many.
const REPORT_AT: usize = 256;
/// Room is checked once for this many candidates.
const STRIDE: usize = 32;
const ROOM: usize = REPORT_AT + STRIDE * LANES;

/// Takes the slots of some pairs: the seekers', then those that they touch.
pub(super) type Report<'r> = &'r mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

/// Reports the pairs of `blocks` whose bounding circles touch.
pub(super) fn find(plan: Plan<'_>, blocks: Range<usize>, report: Report<'_>) -> ControlFlow<()> {
    let allowance = plan.seekers.columns.allowance().max(plan.among.columns.allowance());
    let mut found = Found { seekers: [0; _], others: [0; _], len: 0, allowance, report };
    dispatch!(widest simd => Block::each(plan, blocks, #[inline(always)] |block| {
        let own = Circles {
            x: load(simd, block.xs(), 0),
            y: load(simd, block.ys(), 0),
            radius: load(simd, block.radii(), 0),
            slots: counting_from(simd, block.slots().start).bitcast(),
        };
        if plan.later_only {
            found.add_within(own)?;
        }
        block.try_scan(#[inline(always)] |near| found.add_near(own, near))
    }))?;
    found.flush()
}

#[derive(Clone, Copy)]
struct Circles<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    radius: f32x8<S>,
    slots: u32x8<S>,
}

impl<S: Simd> Circles<S> {
    #[inline(always)]
    fn rotated<const BY: usize>(self) -> Self {
        Self {
            x: self.x.rotate_elements_left::<BY>(),
            y: self.y.rotate_elements_left::<BY>(),
            radius: self.radius.rotate_elements_left::<BY>(),
            slots: self.slots.rotate_elements_left::<BY>(),
        }
    }

    #[inline(always)]
    fn touch(self, others: Self, allowance: f32) -> mask32x8<S> {
        let (dx, dy) = (self.x - others.x, self.y - others.y);
        let reach = (self.radius + others.radius) * allowance;
        (dx * dx + dy * dy).simd_le(reach * reach)
    }
}

struct Found<'r> {
    seekers: [u32; ROOM],
    others: [u32; ROOM],
    len: usize,
    allowance: f32,
    report: Report<'r>,
}

impl Found<'_> {
    /// The 28 pairs inside a block are its lanes against three and a half turns of themselves.
    #[inline(always)]
    fn add_within<S: Simd>(&mut self, own: Circles<S>) -> ControlFlow<()> {
        self.make_room()?;
        let turns =
            [own.rotated::<1>(), own.rotated::<2>(), own.rotated::<3>(), own.rotated::<4>()];
        let mut len = self.len;
        for (nth, others) in turns.into_iter().enumerate() {
            let mut touch = own.touch(others, self.allowance);
            if nth == 3 {
                touch &= own.slots.simd_lt(others.slots);
            }
            others.slots.pack(touch, &mut self.others[len..len + LANES]);
            len = self.append(len, own.slots, touch);
        }
        self.len = len;
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add_near<S: Simd>(&mut self, own: Circles<S>, near: Candidates<'_>) -> ControlFlow<()> {
        let (simd, count) = (own.x.simd, near.slots().len());
        let (xs, ys, radii, slots) = (near.xs(), near.ys(), near.radii(), near.slots());
        let mut first = 0;
        loop {
            self.make_room()?;
            let mut len = self.len;
            for nth in first..count.min(first + STRIDE) {
                let other = Circles {
                    x: splat(simd, xs[nth]),
                    y: splat(simd, ys[nth]),
                    radius: splat(simd, radii[nth]),
                    slots: u32x8::splat(simd, slots[nth]),
                };
                other.slots.store_slice(&mut self.others[len..len + LANES]);
                len = self.append(len, own.slots, own.touch(other, self.allowance));
            }
            (self.len, first) = (len, first + STRIDE);
            if first >= count {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Their others are already written.
    #[inline(always)]
    fn append<S: Simd>(&mut self, len: usize, seekers: u32x8<S>, touch: mask32x8<S>) -> usize {
        seekers.pack(touch, &mut self.seekers[len..len + LANES]);
        len + touch.to_bitmask().count_ones() as usize
    }

    #[inline(always)]
    fn make_room(&mut self) -> ControlFlow<()> {
        if self.len < REPORT_AT { ControlFlow::Continue(()) } else { self.flush() }
    }

    #[inline(never)]
    fn flush(&mut self) -> ControlFlow<()> {
        let len = std::mem::take(&mut self.len);
        (self.report)(&self.seekers[..len], &self.others[..len])
    }
}
