//! Takes one ray through the index: the backend follows it, and a vector screen picks the items to test exactly.

use super::contact::Report;
use super::line::Line;
use super::ray::Ray;
use super::screen::{Screen, Stretch};
use crate::Wrap;
use crate::broadphase::{Broadphase, Path, Run};
use crate::limits::{GROW, MAX_LAPS};
use crate::scope::Scope;
use clawfin_simd::*;
use std::ops::ControlFlow;

/// Reports the contacts of a checked ray. In a world that wraps, it may report an item once for each lap.
pub(super) fn trace<'a>(scope: Scope<'a>, ray: &Ray, report: Report<'_, 'a>) {
    match &scope.searched.columns.wrap {
        Some(wrap) => trace_laps(scope, wrap, &ray.brought(wrap), report),
        None => _ = trace_line(scope, &ray.line(), f32::INFINITY, report),
    }
}

/// The world tiles the plane. For each tile that the ray crosses, this traces the image of the ray that is in the first.
fn trace_laps<'a>(scope: Scope<'a>, wrap: &Wrap, ray: &Ray, report: Report<'_, 'a>) {
    let (line, overhang) = (ray.image(wrap, [0.0; 2]), scope.searched.columns.overhang);
    let axes = [0, 1].map(|axis| {
        let period = f64::from(wrap.period[axis]);
        let margin = (overhang[axis] + scope.searched.drift + line.width) * GROW + wrap.slack[axis];
        Tiles {
            start: if period > 0.0 {
                line.origin[axis] - f64::from(wrap.bounds.min[axis])
            } else {
                0.0
            },
            rate: line.direction[axis],
            period,
            // Farther from the ray than this, an item has another image that is met no later.
            margin: f64::from(margin).min(2.5 * period) + 1e-4 * period,
        }
    });
    let longest = axes[0].longest().min(axes[1].longest()) as f32;
    let ray = ray.max_distance(ray.max_distance.min(longest));
    let mut wanted = line.length().min(longest);
    for (x, span) in axes[0].crossed([0.0, wanted.into()]) {
        for (y, [enter, _]) in axes[1].crossed(span) {
            if enter > f64::from(wanted * GROW) {
                break;
            }
            wanted = wanted.min(trace_line(scope, &ray.image(wrap, [x, y]), wanted, report));
        }
    }
}

/// A ray's way through the copies of the world along one axis.
struct Tiles {
    /// From the world's lower edge.
    start: f64,
    rate: f64,
    /// It is 0 if the axis does not wrap.
    period: f64,
    /// How far outside a tile the ray may meet one of its items.
    margin: f64,
}

impl Tiles {
    fn longest(&self) -> f64 {
        if self.period > 0.0 {
            f64::from(MAX_LAPS) * self.period / self.rate.abs()
        } else {
            f64::INFINITY
        }
    }

    /// The tiles that the ray is near between two distances, in its order, each with its part of those distances.
    fn crossed(&self, [from, to]: [f64; 2]) -> impl Iterator<Item = (f64, [f64; 2])> {
        let sign = 1.0_f64.copysign(self.rate);
        let tile = |distance: f64, side: f64| match self.period {
            0.0 => 0.0,
            period => ((self.start + self.rate * distance + side * self.margin) / period).floor(),
        };
        let (first, last) = (tile(from, -sign), tile(to, sign));
        (0..=((last - first) * sign) as u32).map(move |nth| {
            let tile = first + sign * f64::from(nth);
            if self.period == 0.0 || self.rate == 0.0 {
                return (tile, [from, to]);
            }
            let edges =
                [tile * self.period - self.margin, (tile + 1.0) * self.period + self.margin];
            let [a, b] = edges.map(|edge| (edge - self.start) / self.rate);
            (tile, [a.min(b).max(from), a.max(b).min(to)])
        })
    }
}

/// Returns the distance beyond which the report wants no more, or else the one that was `wanted` before.
fn trace_line<'a>(scope: Scope<'a>, line: &Line, wanted: f32, report: Report<'_, 'a>) -> f32 {
    let (index, length) = (scope.searched, line.length());
    if wanted < 0.0 {
        return wanted;
    }
    let mut tracer = Tracer { scope, line, wanted, report };
    let mut test = |run: Run| dispatch!(simd => tracer.test(simd, run)).min(length);
    let (ray, known) = ([line.origin, line.direction], index.known as u32);
    let mut path = Path::new(ray, line.width, length.min(wanted), index.drift, known, &mut test);
    let followed = !index.may_have_crossed_seam() && index.backend.follow(&mut path);
    path.admit(index.columns.len() as u32);
    if followed {
        index.tail.grids().iter().for_each(|grid| _ = grid.follow(&mut path));
        path.push(index.loose_slots());
    } else {
        let _ = index.runs(&path.bounds(), false, 0, &mut |runs| {
            runs.iter().for_each(|run| path.push(run.start..run.end));
            ControlFlow::Continue(())
        });
    }
    tracer.wanted
}

struct Tracer<'r, 'a> {
    scope: Scope<'a>,
    line: &'r Line,
    /// No hit beyond this distance is wanted. It is negative if none at all is.
    wanted: f32,
    report: Report<'r, 'a>,
}

impl Tracer<'_, '_> {
    /// Returns the distance still wanted.
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, run: Run) -> f32 {
        let (screen, line) = (Screen::new(self.scope), self.line);
        let (origin, direction) = (line.start(), line.direction.map(|part| part as f32));
        for at in run.slots().step_by(native::width::<S>()) {
            let span = [0.0, self.wanted.min(line.length())];
            let near = screen.near(
                simd,
                &Stretch { origin, direction, width: line.width, span },
                at,
                run.end as i32,
            );
            for lane in set_bits(near.to_bitmask()) {
                self.test_exactly(at + lane);
            }
        }
        self.wanted
    }

    #[inline(never)]
    fn test_exactly(&mut self, slot: usize) {
        if self.wanted >= 0.0
            && let Some(wanted) = self.line.test(self.scope.item(slot), self.report)
        {
            self.wanted = self.wanted.min(wanted);
        }
    }
}
