//! Phase 2: every fish swims along its heading, and stays inside the walls and the zones that it fits.

use crate::decide::Headings;
use crate::waters::Waters;
use crate::{Rules, Shoal};
use clawfin_core::threads::{STREAM_GRAIN, Threads};
use clawfin_simd::*;

pub(crate) fn swim(shoal: &mut Shoal, headings: &[Headings], rules: &Rules, waters: &Waters) {
    let [xs, ys, radii] = shoal.bodies.columns_mut();
    let threads = Threads::for_rows(xs.len());
    let trails = (&mut shoal.headings[..], &mut shoal.previous[..]);
    let rows = ((0..xs.len(), radii), ((xs, ys), trails));
    threads.for_each(rows, STREAM_GRAIN, |((rows, radii), ((xs, ys), (taken, previous)))| {
        let (headings, species) = (&headings[rows.start / LANES..], &shoal.species[rows]);
        let rows = Rows { positions: [xs, ys], radii, taken, previous, species };
        dispatch!(simd => rows.swim(simd, headings, rules, waters));
    });
}

struct Rows<'a> {
    positions: [&'a mut [f32]; 2],
    radii: &'a mut [f32],
    /// The headings that they have swum.
    taken: &'a mut [[f32; 2]],
    previous: &'a mut [[f32; 2]],
    species: &'a [u8],
}

impl Rows<'_> {
    #[inline(always)]
    fn swim<S: Simd>(mut self, simd: S, headings: &[Headings], rules: &Rules, waters: &Waters) {
        let (bounds, centre) = (waters.bounds, waters.bounds.centre());
        for (row, heading) in (0..self.radii.len()).step_by(LANES).zip(headings) {
            let radius = load_repeating(simd, self.radii, row);
            let speed = self.speeds(simd, row, radius, rules);
            let mut from = [radius; 2];
            for (axis, column) in self.positions.iter_mut().enumerate() {
                from[axis] = load_repeating(simd, column, row);
                let moved = from[axis] + load(simd, &heading[axis], 0) * speed;
                let (low, high) =
                    (radius + bounds.min[axis], splat(simd, bounds.max[axis]) - radius);
                let inside = at_least(at_most(moved, high), low);
                let to = low.simd_le(high).select(inside, splat(simd, centre[axis]));
                store_up_to(&mut column[row..], to.to_array());
            }
            store_pairs(&mut self.previous[row..], from);
            store_pairs(
                &mut self.taken[row..],
                [load(simd, &heading[0], 0), load(simd, &heading[1], 0)],
            );
            for lane in set_bits(radius.simd_gt(splat(simd, waters.least_cap)).to_bitmask()) {
                self.keep_to_zones(row + lane, [from[0][lane], from[1][lane]], waters);
            }
        }
    }

    #[inline(always)]
    fn speeds<S: Simd>(&self, simd: S, row: usize, radius: f32x8<S>, rules: &Rules) -> f32x8<S> {
        let by_size = splat(simd, rules.top_speed) / (radius * rules.drag + 1.0);
        let by_species = match &rules.species[..] {
            [only] => splat(simd, only.speed),
            all => f32x8::from_fn(simd, |lane| {
                self.species.get(row + lane).map_or(0.0, |&species| all[usize::from(species)].speed)
            }),
        };
        at_least(by_size, splat(simd, rules.min_speed)) * by_species
    }

    fn keep_to_zones(&mut self, row: usize, from: [f32; 2], waters: &Waters) {
        let Some(radius) = self.radii.get_mut(row) else { return };
        let (wanted, place);
        wanted = [self.positions[0][row], self.positions[1][row]];
        (place, *radius) = waters.passage(from, wanted, *radius);
        for axis in (0..2).filter(|&axis| place[axis] != wanted[axis]) {
            (self.positions[axis][row], self.taken[row][axis]) = (place[axis], 0.0);
        }
    }
}
