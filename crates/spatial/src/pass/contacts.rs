//! The kernel that finds which bounding circles touch.
//!
//! A block has few contacts, so most of the cost is its search. Where registers have room, two blocks share one.

use super::reach::Plan;
use super::{Block, Candidates};
use crate::Wrap;
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};

/// Pairs are collected without branches, and reported once there are this many.
const REPORT_AT: usize = 256;
/// Room is checked once for this many candidates.
const STRIDE: usize = 32;
/// Each turn of a block pairs items that are one more slot apart. After this many turns they seldom touch.
const NEAR_TURNS: usize = 3;
const ROOM: usize = REPORT_AT + STRIDE * MAX_WIDTH;

/// Takes the slots of some pairs: the seekers', then those that they touch.
pub(super) type Report<'r> = &'r mut dyn FnMut(&[u32], &[u32]) -> ControlFlow<()>;

/// Reports the pairs of `blocks` whose bounding circles touch. As two blocks may share a search, a pass must be
/// divided only at even blocks.
pub(super) fn find(plan: Plan<'_>, blocks: Range<usize>, report: Report<'_>) -> ControlFlow<()> {
    let allowance = plan.seekers.columns.allowance().max(plan.among.owner.columns.allowance());
    let mut found = Found { seekers: [0; _], others: [0; _], len: 0, allowance, report };
    dispatch!(widest simd => found.add_at_best_width(simd, plan, blocks))?;
    found.flush()
}

/// Eight floats or sixteen.
trait Vector<S: Simd>: SimdFloat<S, Element = f32, Bits: Pack<S, Element = u32>> {}
impl<S: Simd, V: SimdFloat<S, Element = f32, Bits: Pack<S, Element = u32>>> Vector<S> for V {}

#[derive(Clone, Copy)]
struct Circles<S: Simd, V: Vector<S>> {
    x: V,
    y: V,
    radius: V,
    slots: V::Bits,
    simd: PhantomData<S>,
}

impl<S: Simd, V: Vector<S>> Circles<S, V> {
    #[inline(always)]
    fn rotated(self) -> Self {
        Self {
            x: self.x.rotate_elements_left::<1>(),
            y: self.y.rotate_elements_left::<1>(),
            radius: self.radius.rotate_elements_left::<1>(),
            slots: self.slots.rotate_elements_left::<1>(),
            ..self
        }
    }

    #[inline(always)]
    fn touch(self, others: Self, allowance: f32, seam: Option<&Wrap>) -> V::Mask {
        let (mut offset, mut reach) =
            ([self.x - others.x, self.y - others.y], (self.radius + others.radius) * allowance);
        if let Some(wrap) = seam {
            offset = wrap.fold(offset);
            // Other shapes are moved across the seam for their exact test, which rounds them.
            reach += if allowance > 1.0 { wrap.slack[0] + wrap.slack[1] } else { 0.0 };
        }
        (offset[0] * offset[0] + offset[1] * offset[1]).simd_le(reach * reach)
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
    #[inline(always)]
    fn add_at_best_width<S: Simd>(
        &mut self,
        simd: S,
        plan: Plan<'_>,
        blocks: Range<usize>,
    ) -> ControlFlow<()> {
        if const { native::width::<S>() > LANES } {
            self.add::<S, f32x16<S>>(simd, plan, blocks.start / 2..blocks.end.div_ceil(2))
        } else {
            self.add::<S, f32x8<S>>(simd, plan, blocks)
        }
    }

    #[inline(always)]
    fn add<S: Simd, V: Vector<S>>(
        &mut self,
        simd: S,
        plan: Plan<'_>,
        blocks: Range<usize>,
    ) -> ControlFlow<()> {
        let columns = &plan.seekers.columns;
        Block::each(
            Plan { width: V::LEN, ..plan },
            blocks,
            #[inline(always)]
            |block| {
                let slots = block.nth * V::LEN..(block.nth + 1) * V::LEN;
                let own = Circles {
                    x: V::from_slice(simd, &columns.xs[slots.clone()]),
                    y: V::from_slice(simd, &columns.ys[slots.clone()]),
                    radius: V::from_slice(simd, &columns.radii[slots.clone()]),
                    slots: V::Bits::from_fn(simd, |lane| lane as u32) + slots.start as u32,
                    simd: PhantomData,
                };
                // Nearly every block gets a copy of the code that has no seam in it.
                match block.seam() {
                    None => self.add_block(block, own, None),
                    seam => self.add_block(block, own, seam),
                }
            },
        )
    }

    #[inline(always)]
    fn add_block<S: Simd, V: Vector<S>>(
        &mut self,
        block: &mut Block<'_>,
        own: Circles<S, V>,
        seam: Option<&Wrap>,
    ) -> ControlFlow<()> {
        if block.plan.later_only {
            self.add_within(own, seam)?;
        }
        block.try_scan(
            #[inline(always)]
            |near| self.add_near(own, near, seam),
        )
    }

    /// The pairs inside a block are its lanes against themselves, rotated by up to half a turn.
    #[inline(always)]
    fn add_within<S: Simd, V: Vector<S>>(
        &mut self,
        own: Circles<S, V>,
        seam: Option<&Wrap>,
    ) -> ControlFlow<()> {
        self.make_room()?;
        let (mut others, mut touches) = (own, [own.slots.simd_ne(own.slots); MAX_WIDTH / 2]);
        let mut far_touches = touches[0];
        for (turn, touch) in (1..).zip(&mut touches[..V::LEN / 2]) {
            others = others.rotated();
            *touch = own.touch(others, self.allowance, seam);
            if turn == V::LEN / 2 {
                *touch &= own.slots.simd_lt(others.slots);
            }
            if turn > NEAR_TURNS {
                far_touches |= *touch;
            }
        }
        // The minimum changes nothing, and saves the bounds checks.
        let (mut len, mut others) = (self.len.min(REPORT_AT), own.slots);
        for (turn, &touch) in touches[..V::LEN / 2].iter().enumerate() {
            if turn == NEAR_TURNS && !far_touches.any_true() {
                break;
            }
            others = others.rotate_elements_left::<1>();
            others.pack(touch, &mut self.others[len..len + V::LEN]);
            len = self.append(len, own, touch);
        }
        self.len = len;
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn add_near<S: Simd, V: Vector<S>>(
        &mut self,
        own: Circles<S, V>,
        near: Candidates<'_>,
        seam: Option<&Wrap>,
    ) -> ControlFlow<()> {
        let (simd, count) = (own.x.token(), near.slots().len());
        let (xs, ys, radii, slots) = (near.xs(), near.ys(), near.radii(), near.slots());
        let mut first = 0;
        loop {
            self.make_room()?;
            let mut len = self.len;
            for nth in first..count.min(first + STRIDE) {
                let other = Circles::<S, V> {
                    x: V::splat(simd, xs[nth]),
                    y: V::splat(simd, ys[nth]),
                    radius: V::splat(simd, radii[nth]),
                    slots: V::Bits::splat(simd, slots[nth]),
                    ..own
                };
                other.slots.store_slice(&mut self.others[len..len + V::LEN]);
                len = self.append(len, own, own.touch(other, self.allowance, seam));
            }
            (self.len, first) = (len, first + STRIDE);
            if first >= count {
                return ControlFlow::Continue(());
            }
        }
    }

    /// Their others are already written.
    #[inline(always)]
    fn append<S: Simd, V: Vector<S>>(
        &mut self,
        len: usize,
        own: Circles<S, V>,
        touch: V::Mask,
    ) -> usize {
        own.slots.pack(touch, &mut self.seekers[len..len + V::LEN]);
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
