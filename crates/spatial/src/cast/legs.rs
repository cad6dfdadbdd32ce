//! Takes many rays through the grid together, one *leg* of a few cells at a time.
//!
//! A single ray waits for each row of cells before it can ask for the next, and most of its branches are a surprise.
//! Here each step is done for a few hundred rays before the next step starts:
//!
//! 1. **Locate** the cells under each ray's leg, eight rays at a time.
//! 2. **List** their slots as loads, as a pass does.
//! 3. **Screen** each load against its ray, and pack the pairs that pass.
//! 4. **Bracket** each pair, to find the item that each ray is likely to meet first.
//! 5. **Test** that exactly, which shortens the ray, and then any others that it still reaches.
//!
//! The rays that are still going then take their next leg. One that meets anything unusual, such as an overfull cell
//! or the seam of a world that wraps, is traced alone. So are all, on another backend.

use super::pairs::Pairs;
use super::ray::Ray;
use super::screen::{Screen, Stretch};
use super::single::ENOUGH;
use super::sink::Sink;
use super::trace::trace;
use super::volley::{IN_ORDER, List, RAYS, Volley};
use crate::Rect;
use crate::backend::grid::{LEVELS, Lattice, Patches};
use crate::limits::{FARTHEST, GROW, TINY};
use crate::loads::{BlockLoads, Loads, MAX_LOADS, MAX_SLOTS, MAX_SLOTS_A_BLOCK};
use crate::scope::Scope;
use clawfin_simd::*;

/// The length of a leg, in the longer sides of cells. The box around a longer one is mostly empty.
const CELLS_A_LEG: f32 = 2.5;
/// After this many legs, few rays are left to share the steps.
const MAX_LEGS: u32 = 96;
/// A leg's box allows this share of its coordinates for the rounding of its direction and its ends.
const ROUNDING: f32 = 2.0 * (GROW - 1.0);

/// Reports the contacts of checked `rays`, some perhaps more than once.
pub(super) fn cast_each<'a>(scope: Scope<'a>, rays: &[Ray], sink: &mut dyn Sink<'a>) {
    let index = scope.searched;
    let lattice = index.backend.lattice(None).filter(|lattice| {
        index.tail_slots().is_empty() && lattice.cell_side() > 0.0 && rays.len() >= LANES
    });
    let Some(lattice) = lattice else {
        return (0..rays.len()).for_each(|nth| trace_alone(scope, rays, nth, sink));
    };
    let mut legs = Legs::new(scope, lattice);
    for first in (0..rays.len()).step_by(RAYS) {
        legs.cast(&rays[..rays.len().min(first + RAYS)], first, sink);
    }
}

fn trace_alone<'a>(scope: Scope<'a>, rays: &[Ray], nth: usize, sink: &mut dyn Sink<'a>) {
    trace(scope, &rays[nth], &mut |item, contact| sink.contact(nth, item, contact));
}

struct Legs<'a> {
    scope: Scope<'a>,
    lattice: Lattice<'a>,
    volley: Volley,
    going: List,
    alone: List,
    /// For each ray that is going, the box around its leg: left, top, right and bottom.
    areas: [[f32; 4]; RAYS],
    patches: [[Patches; LEVELS]; RAYS / LANES],
    loads: Loads,
    pairs: Pairs,
}

impl<'a> Legs<'a> {
    #[inline(always)]
    fn new(scope: Scope<'a>, lattice: Lattice<'a>) -> Self {
        Self {
            scope,
            lattice,
            volley: Volley { lines: [[0.0; 4]; _], limits: [[0.0; 4]; _] },
            going: List::EMPTY,
            alone: List::EMPTY,
            areas: [[0.0; 4]; _],
            patches: [Default::default(); _],
            loads: Loads::EMPTY,
            pairs: Pairs::EMPTY,
        }
    }

    /// Casts the rays from `first` on.
    fn cast(&mut self, rays: &[Ray], first: usize, sink: &mut dyn Sink<'a>) {
        dispatch!(simd => self.start(simd, &rays[first..]));
        let leg = CELLS_A_LEG * self.lattice.cell_side();
        for span in (0..MAX_LEGS).map(|nth| [nth, nth + 1].map(|legs| legs as f32 * leg)) {
            if self.going.len == 0 {
                break;
            }
            dispatch!(simd => self.locate(simd, span));
            let mut done = 0;
            while done < self.going.len {
                dispatch!(simd => {
                    let loads = self.list_loads(simd, &mut done);
                    self.pairs.len = self.screen(simd, loads, span);
                    self.pairs.bracket(simd, self.scope, &mut self.volley, sink.takes_any());
                });
                self.pairs.test(self.scope, &mut self.volley, (rays, first), sink);
            }
            for place in 0..std::mem::take(&mut self.going.len) {
                let nth = self.going.nths[place];
                self.going.push_if(nth, *self.volley.wanted(nth) * GROW > span[1]);
            }
        }
        for list in [&self.alone, &self.going] {
            list.nths[..list.len]
                .iter()
                .for_each(|&nth| trace_alone(self.scope, rays, first + nth as usize, sink));
        }
    }

    /// Finds each ray's direction, and where it ends or leaves the items behind.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, rays: &[Ray]) {
        let (wrap, bounds) = (self.scope.searched.columns.wrap, self.lattice.bounds());
        let bounds = bounds.widened(self.scope.searched.drift);
        for ((ray, line), limits) in
            rays.iter().zip(&mut self.volley.lines).zip(&mut self.volley.limits)
        {
            let is_inside = wrap.is_none_or(|wrap| ray.is_inside(&wrap));
            let ([x, y], [dx, dy]) =
                (ray.origin, if is_inside { ray.way() } else { [f32::NAN; 2] });
            *line = [x, y, dx, dy];
            *limits = [
                ray.width(),
                ray.max_distance,
                ray.radius,
                if ray.is_endless { FARTHEST } else { 0.0 },
            ];
        }
        (self.going.len, self.alone.len) = (0, 0);
        for first in (0..rays.len()).step_by(LANES) {
            let nths = counting_from(simd, first).cast_unsigned().to_array();
            let [x, y, dx, dy] = records::gather(simd, &self.volley.lines, &nths);
            let [width, limit, radius, endless] = records::gather(simd, &self.volley.limits, &nths);
            let length = (dx * dx + dy * dy).sqrt();
            let mut is_usual = length.simd_gt(1e-15) & length.simd_lt(1e18);
            let (origin, way, direction) = ([x, y], [dx, dy], [dx / length, dy / length]);
            let mut wanted = fast_min(limit, fast_max(length * GROW, endless));
            let margin = width * GROW
                + TINY
                + (x.abs() + y.abs() + (bounds.size()[0] + bounds.size()[1])) * ROUNDING;
            for axis in 0..2 {
                if let Some(wrap) = wrap.filter(|wrap| wrap.period[axis] > 0.0) {
                    // The shortest way to its end must be the straight one.
                    is_usual &= endless.simd_gt(0.0) | wrap.laps(axis, way[axis]).simd_eq(0.0);
                    continue;
                }
                let (up, down) = (
                    margin + bounds.max[axis] - origin[axis],
                    margin + origin[axis] - bounds.min[axis],
                );
                let left = direction[axis].simd_lt(0.0).select(down, up);
                wanted = at_most(wanted, positive_part(left) * GROW / direction[axis].abs());
            }
            records::scatter(&mut self.volley.lines, &nths, [x, y, direction[0], direction[1]]);
            records::scatter(&mut self.volley.limits, &nths, [width, wanted, radius, endless]);
            let is_usual = is_usual.to_bitmask();
            for (lane, &nth) in nths.iter().enumerate().take(rays.len() - first) {
                self.going.push_if(nth, is_usual >> lane & 1 == 1);
                self.alone.push_if(nth, is_usual >> lane & 1 == 0);
            }
        }
    }

    /// Step 1: finds the cells under the part of each ray that is between two distances.
    #[inline(always)]
    fn locate<S: Simd>(&mut self, simd: S, [from, to]: [f32; 2]) {
        let groups = self.going.len.div_ceil(LANES);
        let (nths, areas) = (self.going.nths.as_chunks().0, self.areas.as_chunks_mut::<LANES>().0);
        for (nths, areas) in nths.iter().zip(&mut areas[..groups]) {
            let [x, y, dx, dy] = records::gather(simd, &self.volley.lines, nths);
            let [width, wanted, ..] = records::gather(simd, &self.volley.limits, nths);
            let to = fast_min(wanted * GROW, splat(simd, to));
            let margin = width * GROW + TINY + (x.abs() + y.abs() + to) * ROUNDING;
            let (xs, ys) = ([x + dx * from, x + dx * to], [y + dy * from, y + dy * to]);
            records::scatter(
                areas,
                &IN_ORDER,
                [
                    fast_min(xs[0], xs[1]) - margin,
                    fast_min(ys[0], ys[1]) - margin,
                    fast_max(xs[0], xs[1]) + margin,
                    fast_max(ys[0], ys[1]) + margin,
                ],
            );
        }
        let (areas, drift) = (&self.areas[..groups * LANES], self.scope.searched.drift);
        self.lattice.locate(simd, areas, drift, false, &mut self.patches);
        self.lattice.read_ahead(&self.patches[..groups]);
    }

    /// Step 2: lists the loads of the rays from the place `done` on, while there is room. Returns their number.
    #[inline(always)]
    fn list_loads<S: Simd>(&mut self, simd: S, done: &mut usize) -> usize {
        let mut count = 0;
        while *done < self.going.len
            && count * native::width::<S>() + MAX_SLOTS_A_BLOCK <= MAX_SLOTS
        {
            let (place, nth) = (*done % RAYS, self.going.nths[*done % RAYS]);
            let [left, top, right, bottom] = self.areas[place];
            let is_clear =
                self.scope.searched.seam(&Rect::new([left, top], [right, bottom]), false).is_none();
            let mut list = BlockLoads {
                simd,
                loads: &mut self.loads,
                block: nth as usize,
                start: count,
                end: count,
            };
            let (patches, longest) = (&self.patches[place / LANES], BlockLoads::<S>::SHORT_RUN);
            if is_clear
                && self
                    .lattice
                    .runs(
                        patches,
                        place,
                        longest,
                        #[inline(always)]
                        |run| list.push_short(run),
                    )
                    .is_some()
            {
                count = list.end;
            } else {
                self.alone.push_if(nth, true);
                *self.volley.wanted(nth) = ENOUGH;
            }
            *done += 1;
        }
        count
    }

    /// Step 3: packs the items of each load that its ray may meet, and returns their number.
    #[inline(always)]
    fn screen<S: Simd>(&mut self, simd: S, loads: usize, [from, to]: [f32; 2]) -> usize {
        let (screen, Loads { starts, run_ends, blocks }) = (Screen::new(self.scope), &self.loads);
        let mut passed = [0_u16; MAX_LOADS];
        let each = starts[..loads].iter().zip(run_ends).zip(blocks);
        for (((&at, &end), &nth), passed) in each.zip(&mut passed) {
            let ([x, y, dx, dy], [width, wanted, ..]) =
                (self.volley.lines[nth as usize % RAYS], self.volley.limits[nth as usize % RAYS]);
            let span = [from, if wanted < to { wanted } else { to }];
            let stretch = Stretch { origin: [x, y], direction: [dx, dy], width, span };
            *passed = screen.near(simd, &stretch, at as u32 as usize, end).to_bitmask() as u16;
        }
        // In the loop above, each store would wait for its place, and hold up the loads that miss the cache.
        let (Pairs { slots, nths, .. }, mut len) = (&mut self.pairs, 0);
        for ((&at, &nth), &passed) in starts[..loads].iter().zip(blocks).zip(&passed) {
            let near = S::mask32s::from_bitmask(simd, passed.into());
            native::pack(
                native::counting_from(simd, at as u32 as usize).cast_unsigned(),
                near,
                slots,
                len,
            );
            nths[len..len + native::width::<S>()].fill(nth as u32);
            len += passed.count_ones() as usize;
        }
        len
    }
}
