//! The items in one place.

use crate::broadphase::{BATCH, Run};
use crate::cone::Cone;
use crate::convex::Convex;
use crate::lanes::{Area, PaddedColumns};
use crate::scope::Scope;
use crate::{Error, Flaw, Index, Item, Polygon, Shape, Wrap};
use clawfin_simd::*;
use std::ops::{ControlFlow, Range};

impl Index {
    /// The items that overlap or touch `shape`. A radius or a box may be infinite.
    #[inline(always)]
    pub fn touching(&self, shape: Shape) -> Result<Search<'_>, Error> {
        let shape =
            shape.for_query().and_then(|shape| self.in_world(shape)).map_err(Error::BadQuery)?;
        Ok(Search {
            scope: Scope::whole(self, None),
            shape,
            polygon: None,
            cone: None,
            centres_only: false,
        })
    }

    /// The items whose centre is in `shape` or on its edge. A radius or a box may be infinite.
    #[inline(always)]
    pub fn centred_in(&self, shape: Shape) -> Result<Search<'_>, Error> {
        Ok(Search { centres_only: true, ..self.touching(shape)? })
    }

    /// Like [`touching`](Self::touching), for a polygon.
    pub fn touching_polygon<'a>(&'a self, polygon: &'a Polygon) -> Result<Search<'a>, Error> {
        let piece = Convex::Polygon(*polygon);
        piece.check_in(self.columns.wrap.as_ref()).map_err(Error::BadQuery)?;
        Ok(Search { polygon: Some(polygon), ..self.touching(piece.shape())? })
    }

    /// Like [`centred_in`](Self::centred_in), for a polygon.
    pub fn centred_in_polygon<'a>(&'a self, polygon: &'a Polygon) -> Result<Search<'a>, Error> {
        Ok(Search { centres_only: true, ..self.touching_polygon(polygon)? })
    }

    #[inline(always)]
    fn in_world(&self, shape: Shape) -> Result<Shape, Flaw> {
        let Some(wrap) = &self.columns.wrap else { return Ok(shape) };
        wrap.query(shape)
    }

    /// The bare broadphase, for a narrowphase of your own: visits runs of slots that hold, once
    /// each, every item that touches `shape`, along with other items and vacant slots.
    pub fn candidates(
        &self,
        shape: Shape,
        mut visit: impl FnMut(Range<usize>),
    ) -> Result<(), Error> {
        let area = self.touching(shape)?.shape.reach();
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
    scope: Scope<'a>,
    /// For a polygon, the box around it.
    shape: Shape,
    polygon: Option<&'a Polygon>,
    cone: Option<Cone<f32>>,
    centres_only: bool,
}

impl<'a> Search<'a> {
    /// Keeps the items in any of `layers`.
    ///
    /// The index keeps a copy of the items of each mask that is often asked for: any single layer, and up to 32 masks
    /// of several. Apart from those copies, a visit does not allocate.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        self.in_scope(Scope::whole(self.scope.owner, Some(layers)))
    }

    #[inline]
    pub(crate) fn in_scope(self, scope: Scope<'a>) -> Self {
        Self { scope, ..self }
    }

    /// Keeps the items whose centre is in a cone from the middle of the search. It is `angle` radians wide, half to
    /// each side of `heading`, and includes its edges. A heading may have any length, and one of zero sees all round.
    #[inline]
    pub fn cone(self, heading: impl Into<[f32; 2]>, angle: f32) -> Result<Self, Error> {
        Ok(Self { cone: Some(Cone::new(heading.into(), angle).map_err(Error::BadQuery)?), ..self })
    }

    /// Visits each item.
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
                visit(self.scope.owner.item(slot as usize))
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
    fn run(&self, report: Report<'_>) -> ControlFlow<()> {
        let sieve = self.sieve();
        let (searched, area) = (sieve.scope.searched, sieve.area.to_ask());
        searched.runs(&area, self.centres_only, 0, &mut |runs| sieve.test(runs, report))
    }

    /// Like [`run`](Self::run) with no layers, but tests only the part of each run of candidates that `trim` leaves.
    pub(crate) fn run_trimmed(&self, trim: impl Fn(Run) -> Run, mut report: impl FnMut(&[u32])) {
        let sieve = self.sieve();
        let mut report = |slots: &[u32]| {
            report(slots);
            ControlFlow::Continue(())
        };
        let _ = self.scope.owner.runs(&sieve.area.to_ask(), self.centres_only, 0, &mut |runs| {
            let mut trimmed = [Run::default(); BATCH];
            trimmed.iter_mut().zip(runs).for_each(|(part, &run)| *part = trim(run));
            sieve.test(&trimmed[..runs.len()], &mut report)
        });
    }

    /// What is searched, inside a world that wraps.
    #[inline]
    fn piece(&self) -> Convex {
        let Some(&polygon) = self.polygon else { return self.shape.into() };
        let piece = Convex::Polygon(polygon);
        self.scope.owner.wrap().map_or(piece, |wrap| wrap.bring(&piece))
    }

    #[inline(always)]
    fn apex(&self) -> [f32; 2] {
        if self.polygon.is_some() { self.piece().shape().centre() } else { self.shape.centre() }
    }

    #[inline(always)]
    fn sieve(&self) -> Sieve<'_> {
        let (scope, mut rect) = (self.scope.pruned(1), self.shape.reach());
        let seam = scope.searched.seam(&rect, self.centres_only);
        // A circle that touches the search with its centre in the cone also touches the cone.
        if let (Some(cone), Shape::Circle { centre, radius }) = (self.cone, self.shape)
            && (self.centres_only || self.scope.owner.has_only_circles())
        {
            rect = cone.bounds(centre, radius);
        }
        Sieve { search: self, scope, area: Area::new(rect, seam) }
    }
}

type Report<'r> = &'r mut dyn FnMut(&[u32]) -> ControlFlow<()>;

/// Picks the hits of a search from its candidates.
struct Sieve<'a> {
    search: &'a Search<'a>,
    scope: Scope<'a>,
    area: Area<'a>,
}

impl Sieve<'_> {
    #[inline(always)]
    fn test(&self, runs: &[Run], report: Report<'_>) -> ControlFlow<()> {
        // The usual case gets a copy of the loop with no branches in it.
        dispatch!(simd => match (self.search.shape, self.area.seam, self.search.cone) {
            (shape @ Shape::Circle { .. }, None, None) => self.filter(simd, runs, report, (shape, None, None)),
            all => self.filter(simd, runs, report, all),
        })
    }

    #[inline(always)]
    fn filter<S: Simd>(
        &self,
        simd: S,
        runs: &[Run],
        report: Report<'_>,
        (shape, seam, cone): (Shape, Option<&Wrap>, Option<Cone<f32>>),
    ) -> ControlFlow<()> {
        let (centres_only, index, columns) =
            (self.search.centres_only, self.scope.owner, &self.scope.searched.columns);
        let apex =
            if let Shape::Circle { centre, .. } = shape { centre } else { self.search.apex() };
        let (padded, allowance) = (PaddedColumns::of(columns), index.columns.allowance());
        // Across the seam, other shapes are moved for their exact test, which rounds by more than the allowance.
        let is_round = centres_only || seam.is_none() || index.has_only_circles();
        let (mut hits, mut len) = ([0; HITS + native::MAX_WIDTH], 0);
        for run in runs {
            let end = S::i32s::splat(simd, run.end as i32);
            for at in run.slots().step_by(native::width::<S>()) {
                if len >= HITS {
                    self.confirm(&mut hits[..std::mem::take(&mut len)], report)?;
                }
                let items = padded.load(simd, at, true);
                let [dx, dy] = items.offsets_from(apex, seam);
                let mut keep = items.slots.simd_lt(end);
                if let Shape::Circle { radius, .. } = shape
                    && is_round
                {
                    let reach = if centres_only {
                        S::f32s::splat(simd, radius)
                    } else {
                        (items.radius + radius) * allowance
                    };
                    keep &= (dx * dx + dy * dy).simd_le(reach * reach);
                } else {
                    keep &= padded.load(simd, at, centres_only).reach(&self.area);
                }
                if let Some(layers) = self.scope.layers {
                    keep &= columns.in_layers::<S, S::u32s>(simd, at, layers);
                }
                if let Some(cone) = &cone {
                    keep &= cone.holds_each::<S, S::f32s>([dx, dy]);
                }
                native::pack(items.slots.cast_unsigned(), keep, &mut hits, len);
                len += native::count::<S>(keep);
            }
        }
        self.confirm(&mut hits[..len], report)
    }

    /// Reports the `hits` of the vector filter, after an exact test where that was not one.
    #[inline(always)]
    fn confirm(&self, hits: &mut [u32], report: Report<'_>) -> ControlFlow<()> {
        let (Search { shape, polygon, centres_only, .. }, index) = (self.search, self.scope.owner);
        self.scope.translate(hits);
        let is_exact = match shape {
            Shape::Circle { .. } => *centres_only || index.has_only_circles(),
            Shape::Rect(_) => *centres_only && polygon.is_none() && self.area.seam.is_none(),
            Shape::Segment { .. } | Shape::Capsule { .. } => false,
        };
        let len = if is_exact { hits.len() } else { self.keep_exact(hits) };
        report(&hits[..len])
    }

    /// Moves to the front of `hits` those that pass the exact test, and returns their number.
    #[inline(never)]
    fn keep_exact(&self, hits: &mut [u32]) -> usize {
        let (index, centres_only, piece) =
            (self.scope.owner, self.search.centres_only, self.search.piece());
        let mut len = 0;
        for nth in 0..hits.len() {
            let item = index.item(hits[nth] as usize);
            let is_hit = match centres_only {
                true => item.meets(&Shape::point(item.centre()).into(), &piece),
                false => item.touches(&piece),
            };
            hits[len] = hits[nth];
            len += usize::from(is_hit);
        }
        len
    }
}

/// Hits are collected without branches, and reported this many at a time.
const HITS: usize = 56;
