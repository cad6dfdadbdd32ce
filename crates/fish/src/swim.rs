//! Phase 2: every fish swims along its heading, and stays inside the walls and the zones that it fits.

use crate::decide::Headings;
use crate::rules::Rules;
use crate::shoal::Shoal;
use crate::waters::Waters;
use clawfin_core::lanes::{Floats, LANES, Simd, Vectors, dispatch};
use clawfin_core::threads::{STREAM_GRAIN, Threads};

pub(crate) fn swim(shoal: &mut Shoal, headings: &[Headings], rules: &Rules, waters: &Waters) {
    let threads = Threads::for_rows(shoal.len());
    let fish = shoal.table.columns_mut();
    let (positions, trails) =
        ((&mut *fish.x, &mut *fish.y), (&mut *fish.heading, &mut *fish.previous));
    let rows = ((0..fish.radius.len(), &mut *fish.radius), (positions, trails));
    threads.for_each(rows, STREAM_GRAIN, |((rows, radii), ((xs, ys), (taken, previous)))| {
        let (headings, species) = (&headings[rows.start / LANES..], &fish.species[rows]);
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
            let radius = Floats::load(simd, &self.radii[row..]);
            let speed = self.speeds(row, radius, rules);
            let mut from = [radius; 2];
            for (axis, column) in self.positions.iter_mut().enumerate() {
                from[axis] = Floats::load(simd, &column[row..]);
                let moved = from[axis] + Floats::new(simd, heading[axis]) * speed;
                let (low, high) = (radius + bounds.min[axis], bounds.max[axis] - radius);
                low.le(high).select(moved.clamp(low, high), centre[axis]).store(&mut column[row..]);
            }
            let from = Vectors::new(from[0], from[1]);
            from.store(&mut self.previous[row..]);
            Vectors::from_parts(simd, *heading).store(&mut self.taken[row..]);
            for lane in radius.gt(waters.least_cap).lanes() {
                self.keep_to_zones(row + lane, waters);
            }
        }
    }

    #[inline(always)]
    fn speeds<S: Simd>(&self, row: usize, radius: Floats<S>, rules: &Rules) -> Floats<S> {
        let by_size = (rules.top_speed / (radius * rules.drag + 1.0)).at_least(rules.min_speed);
        if let [only] = &rules.species[..] {
            return by_size * only.speed;
        }
        let mut by_species = [0.0; LANES];
        for (speed, &species) in by_species.iter_mut().zip(&self.species[row..]) {
            *speed = rules.species[usize::from(species)].speed;
        }
        by_size * Floats::new(radius.simd(), by_species)
    }

    fn keep_to_zones(&mut self, row: usize, waters: &Waters) {
        let wanted = [self.positions[0][row], self.positions[1][row]];
        let (place, radius) = waters.passage(self.previous[row], wanted, self.radii[row]);
        self.radii[row] = radius;
        for axis in (0..2).filter(|&axis| place[axis] != wanted[axis]) {
            (self.positions[axis][row], self.taken[row][axis]) = (place[axis], 0.0);
        }
    }
}
