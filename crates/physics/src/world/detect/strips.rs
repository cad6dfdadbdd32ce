//! Cuts the awake bodies into strips, side by side, with about as many in each.
//!
//! A strip has its own broadphase, contacts and solver. So threads share nothing while they work. The cuts
//! depend on the bodies alone, and so the bits are the same for any number of threads.

use super::proxy::{Filter, Proxy};
use crate::world::geometry::Hull;
use crate::world::state::{Home, MAX_STRIPS, State, Thing};
use clawfin_core::threads::{self, Threads};
use clawfin_simd::*;
use glam::Vec2;
use std::ops::RangeInclusive;

/// `n` strips take at least `n²` times this many bodies. Each cut costs a little, so they grow wider as they grow many.
const LEAST_BODIES: usize = 384;
/// The cuts are placed by about this many of the bodies.
const SAMPLE: usize = 256;
/// A strip is at least this many typical radii wide. In a thinner one, most bodies would reach into the next.
const LEAST_WIDTH: f32 = 8.0;

/// An awake body's strip, and its place there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Slot(u32);

impl Slot {
    /// Stands for every wall and sleeper.
    pub(crate) const GROUND: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) fn new(strip: usize, nth: usize) -> Self {
        Self((strip << 24 | nth) as u32)
    }

    #[inline(always)]
    pub(crate) fn strip(self) -> usize {
        (self.0 >> 24) as usize
    }

    #[inline(always)]
    pub(crate) fn nth(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }

    /// Whether it is a body of some other strip than this one.
    #[inline(always)]
    pub(crate) fn is_outside(self, strip: usize) -> bool {
        (self.strip() != strip) & (self != Self::GROUND)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Strips {
    cuts: Cuts,
    /// For each row. Only those of awake bodies mean anything.
    slots: Vec<Slot>,
    /// Any after the last that is in use only keep their memory.
    strips: Vec<Strip>,
    sample: Vec<f32>,
}

/// Where one strip ends and the next begins, along one axis.
#[derive(Debug, Default)]
struct Cuts {
    axis: usize,
    len: usize,
    /// Those after the last are infinite.
    at: [f32; MAX_STRIPS],
}

/// The bodies whose centres are in one strip, by id.
#[derive(Debug, Default)]
pub(crate) struct Strip {
    rows: Vec<u32>,
    pub(super) ids: Vec<u64>,
    pub(crate) proxies: Vec<Proxy>,
    /// The x, the y and the radius of each proxy's circle.
    pub(super) circles: [Vec<f32>; 3],
    pub(super) filters: Vec<Filter>,
    /// The parts of those that are not discs, where they stand, and where each body's start.
    hulls: Vec<Hull>,
    starts: Vec<u32>,
    /// Those that reach into other strips, and all the strips that each is in.
    pub(super) straddlers: Vec<(u32, RangeInclusive<usize>)>,
    /// Where their contacts were: runs of ids that follow each other on one page.
    pub(super) homes: Vec<(u32, RangeInclusive<u64>)>,
}

impl Strips {
    /// Gives each awake body its slot.
    pub(super) fn divide(&mut self, state: &State) {
        let rows = state.awake.rows();
        self.place_cuts(state, rows);
        self.strips.resize_with(self.len().max(self.strips.len()), Strip::default);
        self.slots.resize(state.bodies.len(), Slot::GROUND);
        let places = [state.bodies.xs(), state.bodies.ys()][self.cuts.axis];
        let mut lists: [Vec<u32>; MAX_STRIPS] = Default::default();
        for (list, strip) in lists.iter_mut().zip(&mut self.strips) {
            std::mem::swap(list, &mut strip.rows);
            list.clear();
        }
        let (cuts, slots) = (&self.cuts, &mut self.slots[..]);
        dispatch!(simd => for &row in rows {
            let strip = cuts.strip_in_lanes(simd, places[row as usize]) % MAX_STRIPS;
            update(&mut slots[row as usize], Slot::new(strip, lists[strip].len()));
            lists[strip].push(row);
        });
        lists.into_iter().zip(&mut self.strips).for_each(|(list, strip)| strip.rows = list);
    }

    /// Copies in the bodies. While a strip's are still in the cache, `then` gets its number, its proxies and its item.
    pub(super) fn load<T: Send>(
        &mut self,
        state: &State,
        items: &mut [T],
        then: impl Fn(usize, &[Proxy], &mut T) + Sync,
    ) {
        for_each_strip(&mut self.strips[..=self.cuts.len], items, |nth, strip, item| {
            strip.load(state, &self.cuts, nth);
            then(nth, &strip.proxies, item);
        });
    }

    /// Across the longer side of a sample, at its quantiles.
    fn place_cuts(&mut self, state: &State, rows: &[u32]) {
        self.cuts = Cuts { axis: 0, len: 0, at: [f32::INFINITY; _] };
        let count = strip_count(rows.len());
        if count == 1 {
            return;
        }
        // Bodies are often spawned in rows, with which an even stride could fall into step.
        let pick = |nth: usize| {
            rows[((nth as u64 * 0x9e37_79b9 % (1 << 32) * rows.len() as u64) >> 32) as usize]
        };
        let sample = &mut self.sample;
        let mut quantiles = |column: &[f32], shares: usize| {
            sample.clear();
            sample.extend((0..SAMPLE).map(|nth| column[pick(nth) as usize]));
            let mut found = [0.0; MAX_STRIPS];
            select_quantiles(sample, &mut found[..shares]);
            found
        };
        let radius = quantiles(state.bodies.radii(), 2)[1];
        let places = [state.bodies.xs(), state.bodies.ys()];
        let [width, height] = places.map(|column| quantiles(column, 4)).map(|at| at[3] - at[1]);
        self.cuts.axis = usize::from(height > width);
        let all = quantiles(places[self.cuts.axis], count);
        let mut last = sample.iter().copied().fold(f32::MAX, f32::min);
        // Cuts are rounded to odd places. They then seldom move, and run through no column of a stack, whose bodies would
        // change strips at every step, and be shaken by the changing order of their contacts.
        let grain = f32::from_bits(radius.to_bits() & f32::INFINITY.to_bits());
        for cut in all[1..count].iter().map(|cut| ((cut / grain + 0.31).floor() + 0.37) * grain) {
            if cut - last >= LEAST_WIDTH * radius {
                self.cuts.at[self.cuts.len] = cut;
                self.cuts.len += 1;
                last = cut;
            }
        }
    }

    pub(crate) fn all(&self) -> &[Strip] {
        &self.strips[..self.len().min(self.strips.len())]
    }

    pub(crate) fn len(&self) -> usize {
        self.cuts.len + 1
    }

    #[inline(always)]
    pub(crate) fn slot(&self, state: &State, thing: Thing) -> Slot {
        if state.is_at_rest(thing) { Slot::GROUND } else { self.slots[thing.place()] }
    }

    #[inline(always)]
    pub(crate) fn slot_of_awake(&self, row: usize) -> Slot {
        self.slots[row]
    }

    #[inline(always)]
    pub(crate) fn proxy(&self, slot: Slot) -> &Proxy {
        &self.strips[slot.strip()].proxies[slot.nth()]
    }

    /// Where an awake body's parts stand. A disc has none.
    #[inline(always)]
    pub(super) fn hulls(&self, slot: Slot) -> &[Hull] {
        self.strips[slot.strip()].hulls(slot.nth())
    }

    /// The strips that a box reaches into.
    #[inline]
    pub(super) fn under(&self, min: Vec2, max: Vec2) -> RangeInclusive<usize> {
        self.cuts.strip_at(min[self.cuts.axis])..=self.cuts.strip_at(max[self.cuts.axis])
    }
}

/// For so many awake bodies, unless they are too close together. It is a power of two.
pub(crate) fn strip_count(bodies: usize) -> usize {
    1 << (bodies / LEAST_BODIES).isqrt().clamp(1, MAX_STRIPS).ilog2()
}

/// Gives each of `found` but the first the value at which its share of the sample begins. Their number is a power of two.
fn select_quantiles(sample: &mut [f32], found: &mut [f32]) {
    if found.len() > 1 {
        let (low, high) = found.split_at_mut(found.len() / 2);
        let middle = sample.len() / 2;
        high[0] = *sample.select_nth_unstable_by(middle, f32::total_cmp).1;
        select_quantiles(&mut sample[..middle], low);
        select_quantiles(&mut sample[middle..], high);
    }
}

impl Cuts {
    #[inline(always)]
    fn strip_at(&self, place: f32) -> usize {
        self.at[..self.len].iter().filter(|&&cut| cut <= place).count()
    }

    #[inline(always)]
    fn strip_in_lanes<S: Simd>(&self, simd: S, place: f32) -> usize {
        f32x16::from_slice(simd, &self.at)
            .simd_le(f32x16::splat(simd, place))
            .to_bitmask()
            .trailing_ones() as usize
    }
}

impl Strip {
    #[inline(always)]
    pub(super) fn hulls(&self, nth: usize) -> &[Hull] {
        &self.hulls[self.starts[nth] as usize..self.starts[nth + 1] as usize]
    }

    fn load(&mut self, state: &State, cuts: &Cuts, strip: usize) {
        let len = self.rows.len();
        self.proxies.resize(len, Proxy::default());
        self.ids.resize(len, 0);
        self.starts.resize(len + 1, 0);
        self.filters.resize(len, Filter::default());
        let [xs, ys, radii] = self.circles.each_mut().map(|column| {
            column.resize(len, 0.0);
            &mut column[..len]
        });
        let (ids, starts, filters) =
            (&mut self.ids[..len], &mut self.starts[1..=len], &mut self.filters[..len]);
        self.hulls.clear();
        for (nth, (&row, place)) in self.rows.iter().zip(&mut self.proxies).enumerate() {
            let proxy = Proxy::of(state, Thing::body(row as usize));
            *place = proxy;
            ids[nth] = proxy.role.id;
            [xs[nth], ys[nth]] = proxy.centre().into();
            radii[nth] = proxy.radius + proxy.margin;
            let start = self.hulls.len();
            if !proxy.role.is_disc {
                place.place_parts(state, &mut self.hulls);
            }
            starts[nth] = self.hulls.len() as u32;
            filters[nth] = Filter::of(&proxy.role, self.hulls.len() - start);
        }
        self.find_straddlers(cuts, strip);
        self.find_homes(&state.dynamics.home);
    }

    fn find_straddlers(&mut self, cuts: &Cuts, strip: usize) {
        let start = strip.checked_sub(1).map_or(f32::NEG_INFINITY, |before| cuts.at[before]);
        let end = cuts.at[strip];
        self.straddlers.clear();
        for (nth, (&at, &radius)) in (0..).zip(self.circles[cuts.axis].iter().zip(&self.circles[2]))
        {
            // With room for rounding.
            let reach = radius * 1.001 + at.abs() * 1e-6;
            if (at - reach < start) | (at + reach >= end) {
                self.straddlers.push((
                    nth,
                    cuts.strip_at(at - reach).min(strip)..=cuts.strip_at(at + reach).max(strip),
                ));
            }
        }
    }

    fn find_homes(&mut self, homes: &[Home]) {
        let follows = |&a: &u32, &b: &u32| {
            homes[b as usize] == Home { nth: homes[a as usize].nth + 1, ..homes[a as usize] }
        };
        let mut start = 0;
        self.homes.clear();
        for run in self.rows.chunk_by(follows) {
            self.homes.push((
                homes[run[0] as usize].page,
                self.ids[start]..=self.ids[start + run.len() - 1],
            ));
            start += run.len();
        }
    }
}

/// Runs `job` on the number of each strip and on its two items, on all threads.
pub(crate) fn for_each_strip<A: Send, B: Send>(
    first: &mut [A],
    second: &mut [B],
    job: impl Fn(usize, &mut A, &mut B) + Sync,
) {
    let count = first.len().min(second.len());
    Threads::for_jobs(count).for_each((0..count, first, second), 1, |(numbers, first, second)| {
        let items = numbers.zip(first).zip(second);
        threads::alone(|| items.for_each(|((nth, first), second)| job(nth, first, second)));
    });
}

/// Writes a value that seldom changes, and that other threads read. They keep their cached copy unless it does.
#[inline(always)]
pub(crate) fn update<T: PartialEq>(place: &mut T, value: T) {
    if *place != value {
        *place = value;
    }
}
