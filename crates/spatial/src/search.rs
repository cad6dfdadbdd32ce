//! The items in one place.

use crate::broadphase::{BATCH, Run};
use crate::lanes::PaddedColumns;
use crate::{Error, Index, Item, Rect, Shape};
use clawfin_simd::*;
use std::ops::{ControlFlow, Range};

impl Index {
    /// The items that overlap or touch `shape`. A radius or a box may be infinite.
    #[inline]
    pub fn touching(&self, shape: Shape) -> Result<Search<'_>, Error> {
        let shape = shape.for_query().map_err(Error::BadQuery)?;
        Ok(Search { index: self, shape, centres_only: false, layers: None })
    }

    /// The items whose centre is in `shape` or on its edge. A radius or a box may be infinite.
    #[inline]
    pub fn centred_in(&self, shape: Shape) -> Result<Search<'_>, Error> {
        Ok(Search { centres_only: true, ..self.touching(shape)? })
    }

    /// The bare broadphase, for a narrowphase of your own: visits runs of slots that hold, once
    /// each, every item that touches `shape`, along with other items and vacant slots.
    pub fn candidates(
        &self,
        shape: Shape,
        mut visit: impl FnMut(Range<usize>),
    ) -> Result<(), Error> {
        let area = shape.for_query().map_err(Error::BadQuery)?.reach();
        let _ = self.runs(&area, false, 0, &mut |runs| {
            runs.iter().for_each(|run| visit(run.slots()));
            ControlFlow::Continue(())
        });
        Ok(())
    }
}

/// A search of one place. Nothing runs until you visit or collect it.
///
/// Visitors see the same items on every backend, but in no promised order.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Search<'a> {
    index: &'a Index,
    shape: Shape,
    centres_only: bool,
    layers: Option<u32>,
}

impl<'a> Search<'a> {
    /// Keeps the items in any of `layers`.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Visits each item. Nothing is allocated.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(Item<'a>)) {
        let _ = self.try_for_each(|item| {
            visit(item);
            ControlFlow::<()>::Continue(())
        });
    }

    /// Like [`for_each`](Self::for_each), until the visitor breaks.
    #[inline]
    pub fn try_for_each<B>(
        self,
        mut visit: impl FnMut(Item<'a>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut outcome = ControlFlow::Continue(());
        let _ = self.run(&mut |slots| {
            slots.iter().try_for_each(|&slot| {
                visit(self.index.item(slot as usize))
                    .map_break(|value| outcome = ControlFlow::Break(value))
            })
        });
        outcome
    }

    /// Whether there is any such item.
    pub fn any(self) -> bool {
        self.try_for_each(|_| ControlFlow::Break(())).is_break()
    }

    /// The keys of the items, sorted.
    pub fn keys(self) -> Vec<u64> {
        let mut keys = Vec::new();
        self.for_each(|item| keys.push(item.key()));
        keys.sort_unstable();
        keys
    }

    /// Reports the slots of the hits, in batches.
    fn run(&self, report: &mut dyn FnMut(&[u32]) -> ControlFlow<()>) -> ControlFlow<()> {
        let area = self.shape.reach();
        self.index.runs(&area, self.centres_only, 0, &mut |runs| self.test(runs, &area, report))
    }

    /// Like [`run`](Self::run), but tests only the part of each run of candidates that `trim` leaves.
    pub(crate) fn run_trimmed(&self, trim: impl Fn(Run) -> Run, mut report: impl FnMut(&[u32])) {
        let area = self.shape.reach();
        let mut report = |slots: &[u32]| {
            report(slots);
            ControlFlow::Continue(())
        };
        let _ = self.index.runs(&area, self.centres_only, 0, &mut |runs| {
            let mut trimmed = [Run::default(); BATCH];
            trimmed.iter_mut().zip(runs).for_each(|(part, &run)| *part = trim(run));
            self.test(&trimmed[..runs.len()], &area, &mut report)
        });
    }

    #[inline(always)]
    fn test(
        &self,
        runs: &[Run],
        area: &Rect,
        report: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        dispatch!(simd => self.filter(simd, runs, area, report))
    }

    #[inline(always)]
    fn filter<S: Simd>(
        &self,
        simd: S,
        runs: &[Run],
        area: &Rect,
        report: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let columns = &self.index.columns;
        let (padded, allowance) = (PaddedColumns::of(columns), columns.allowance());
        let (mut hits, mut len) = ([0; HITS + native::MAX_WIDTH], 0);
        for run in runs {
            let end = S::i32s::splat(simd, run.end as i32);
            for at in run.slots().step_by(native::width::<S>()) {
                if len >= HITS {
                    self.confirm(&mut hits[..std::mem::take(&mut len)], report)?;
                }
                let slots = native::counting_from(simd, at);
                let mut keep = slots.simd_lt(end);
                if let Shape::Circle { centre, radius } = self.shape {
                    let items = padded.load(simd, at, true);
                    let (dx, dy) = (items.x - centre[0], items.y - centre[1]);
                    let reach = if self.centres_only {
                        S::f32s::splat(simd, radius)
                    } else {
                        (items.radius + radius) * allowance
                    };
                    keep &= (dx * dx + dy * dy).simd_le(reach * reach);
                } else {
                    keep &= padded.load(simd, at, self.centres_only).touch(area);
                }
                if let Some(layers) = self.layers {
                    keep &= columns.in_layers::<S, S::u32s>(simd, at, layers);
                }
                native::pack(slots.cast_unsigned(), keep, &mut hits, len);
                len += native::count::<S>(keep);
            }
        }
        self.confirm(&mut hits[..len], report)
    }

    /// Reports the `hits` of the vector filter, after an exact test where that was not one.
    #[inline]
    fn confirm(
        &self,
        hits: &mut [u32],
        report: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let exact = match self.shape {
            Shape::Circle { .. } => self.centres_only || self.index.has_only_circles(),
            Shape::Rect(_) => self.centres_only,
            Shape::Segment { .. } | Shape::Capsule { .. } => false,
        };
        if exact {
            return report(hits);
        }
        let mut len = 0;
        for nth in 0..hits.len() {
            let item = self.index.item(hits[nth] as usize);
            let is_hit = match self.centres_only {
                true => self.shape.touches(&Shape::point(item.centre())),
                false => item.touches(&self.shape),
            };
            hits[len] = hits[nth];
            len += usize::from(is_hit);
        }
        report(&hits[..len])
    }
}

/// Hits are collected without branches, and reported this many at a time.
const HITS: usize = 56;
