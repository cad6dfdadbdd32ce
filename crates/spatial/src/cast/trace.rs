//! Casts a ray through the index: the backend follows it, and a vector screen picks the items to test exactly.

use super::hit::RayHit;
use super::line::Line;
use super::ray::Ray;
use crate::broadphase::{Path, Run};
use crate::lanes::PaddedColumns;
use crate::limits::{GROW, TINY};
use crate::{Error, Index, Item};
use clawfin_simd::*;
use std::ops::ControlFlow;

impl Index {
    /// The items that `ray` meets.
    #[inline]
    pub fn cast(&self, ray: Ray) -> Result<Cast<'_>, Error> {
        Ok(Cast {
            index: self,
            line: ray.line().map_err(Error::BadQuery)?,
            layers: None,
            filter: |_| true,
        })
    }
}

/// A cast of one ray. Nothing runs until you ask for hits, which come by distance and then key.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Cast<'a, F = fn(Item<'a>) -> bool> {
    index: &'a Index,
    line: Line,
    layers: Option<u32>,
    filter: F,
}

impl<'a, F: FnMut(Item<'a>) -> bool> Cast<'a, F> {
    /// Meets only the items in any of `layers`.
    #[inline]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers: Some(layers), ..self }
    }

    /// Passes through the items that `keep` rejects, such as the one that fired.
    #[inline]
    pub fn filter(
        self,
        mut keep: impl FnMut(Item<'a>) -> bool,
    ) -> Cast<'a, impl FnMut(Item<'a>) -> bool> {
        let Self { index, line, layers, mut filter } = self;
        Cast { index, line, layers, filter: move |item| filter(item) && keep(item) }
    }

    /// The nearest hit. Nothing is allocated.
    #[inline]
    pub fn first(mut self) -> Option<RayHit> {
        let mut first: Option<RayHit> = None;
        trace(self.index, &self.line, self.layers, &mut |item, hit| {
            if first.is_none_or(|first| (hit.distance, hit.key) < (first.distance, first.key))
                && (self.filter)(item)
            {
                first = Some(hit);
            }
            first.map_or(f32::INFINITY, |first| first.distance)
        });
        first
    }

    /// Every hit.
    pub fn all(self) -> Vec<RayHit> {
        let mut hits = Vec::new();
        self.all_into(&mut hits);
        hits
    }

    /// Like [`all`](Self::all), replacing the contents of `hits` and reusing its memory.
    pub fn all_into(mut self, hits: &mut Vec<RayHit>) {
        hits.clear();
        trace(self.index, &self.line, self.layers, &mut |item, hit| {
            hits.extend((self.filter)(item).then_some(hit));
            f32::INFINITY
        });
        hits.sort_unstable_by_key(|hit| (hit.distance.to_bits(), hit.key));
    }
}

/// Takes a hit, and returns the distance beyond which no more are wanted.
type Report<'r, 'a> = &'r mut dyn FnMut(Item<'a>, RayHit) -> f32;

fn trace<'a>(index: &'a Index, line: &Line, layers: Option<u32>, report: Report<'_, 'a>) {
    let mut tracer = Tracer { index, line, layers, wanted: line.length(), report };
    let mut test = |run: Run| dispatch!(simd => tracer.test(simd, run));
    let ray = [line.origin, line.direction];
    let mut path =
        Path::new(ray, line.radius, line.length(), index.drift, index.known as u32, &mut test);
    if !index.backend.follow(&mut path) {
        let _ = index.runs(&path.bounds(), false, 0, &mut |runs| {
            runs.iter().for_each(|run| path.push(run.start..run.end));
            ControlFlow::Continue(())
        });
    }
    if index.known < index.columns.len() {
        test(Run { start: index.known as u32, end: index.columns.len() as u32 });
    }
}

struct Tracer<'r, 'a> {
    index: &'a Index,
    line: &'r Line,
    layers: Option<u32>,
    /// No hit beyond this distance is wanted.
    wanted: f32,
    report: Report<'r, 'a>,
}

impl Tracer<'_, '_> {
    /// Screens bounding circles against the line in `f32`, allowing for its rounding, and tests the
    /// few that pass exactly. Returns the distance still wanted.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, run: Run) -> f32 {
        let columns = &self.index.columns;
        let padded = PaddedColumns::of(columns);
        let ([x, y], [along_x, along_y]) =
            (self.line.origin.map(|v| v as f32), self.line.direction.map(|v| v as f32));
        for at in run.slots().step_by(native::width::<S>()) {
            let items = padded.load(simd, at, true);
            let (dx, dy) = (items.x - x, items.y - y);
            let reach = (items.radius + (self.line.radius + TINY)) * GROW
                + (dx.abs() + dy.abs()) * (GROW - 1.0);
            let (ahead, aside) = (dx * along_x + dy * along_y, dx * along_y - dy * along_x);
            let mut near = items.before(run.end as i32)
                & aside.abs().simd_le(reach)
                & ahead.simd_ge(-reach)
                & ahead.simd_le(reach + self.wanted);
            if let Some(layers) = self.layers {
                near &= columns.in_layers::<S, S::u32s>(simd, at, layers);
            }
            for lane in set_bits(near.to_bitmask()) {
                self.test_exactly(at + lane);
            }
        }
        self.wanted
    }

    #[inline(never)]
    fn test_exactly(&mut self, slot: usize) {
        let item = self.index.item(slot);
        let hits = item.parts().filter_map(|part| self.line.hit(item.key(), &part));
        if let Some(hit) = hits.min_by_key(|hit| hit.distance.to_bits()) {
            self.wanted = self.wanted.min((self.report)(item, hit));
        }
    }
}
