//! How eight fish are pushed by the larger ones near them.

use super::senses::{Batch, Eight, Interest, Surroundings};
use super::steer::Directions;
use super::{Headings, NO_DIRECTION_SQUARED, Threat};
use clawfin_core::lane_sum::LaneSum;
use clawfin_simd::*;
use clawfin_spatial::Sum;

pub(super) struct Pushes {
    pub(super) sum: Headings,
    /// The sum of the pushes with their angles doubled, so that opposite ones add up instead of
    /// cancelling. It is longer than `sum` for a fish that is caught between threats, and half its angle
    /// is then the line that they lie on. It is zero without steering.
    pub(super) squeeze: Headings,
}

impl Pushes {
    /// A bit for each fish that flees.
    #[inline(always)]
    pub(super) fn fleers<S: Simd>(&self, simd: S) -> u8 {
        (Directions::load(simd, &self.sum).exist() | Directions::load(simd, &self.squeeze).exist())
            .to_bitmask() as u8
    }
}

impl<S: Simd> Eight<'_, S> {
    /// The pushes on `lanes`. `witness` hears of each threat to the first lane.
    #[inline(always)]
    pub(super) fn pushes(
        &self,
        lanes: u8,
        around: &mut impl Surroundings,
        mut witness: impl FnMut(u32, Threat),
    ) -> Pushes {
        let (rules, mut sums) = (self.senses.rules, [LaneSum::default(); 4]);
        let interest = self.interest(
            lanes,
            self.each(|nature| nature.flee_range),
            self.radius * rules.threat_ratio,
            true,
        );
        around.batches(
            #[inline(always)]
            |batch| self.add_pushes(batch, interest, &mut sums, &mut witness),
        );
        let squeeze =
            if rules.steering { [sums[2].values(), sums[3].values()] } else { Headings::default() };
        Pushes { sum: [sums[0].values(), sums[1].values()], squeeze }
    }

    #[inline(always)]
    fn add_pushes(
        &self,
        batch: Batch<'_>,
        interest: Interest<S>,
        sums: &mut [LaneSum; 4],
        witness: &mut impl FnMut(u32, Threat),
    ) {
        let (simd, range, zero) = (self.simd, interest.range, splat(self.simd, 0.0));
        let range_in_steps = range * Sum::STEP;
        let mut open =
            [sums[0].begin(simd), sums[1].begin(simd), sums[2].begin(simd), sums[3].begin(simd)];
        self.screen(
            batch,
            // All eight unroll, which is faster than only those that look.
            Interest { lanes: u8::MAX, ..interest },
            #[inline(always)]
            |other| {
                let seen = self.sight(other);
                let fears = seen.squared.simd_lt(seen.squared_at(range))
                    & seen.squared.simd_gt(splat(simd, NO_DIRECTION_SQUARED))
                    & interest.radius.simd_lt(splat(simd, other.radius));
                let (fears, length) = (self.victims_of(other, fears), seen.squared.sqrt());
                let distance = at_most(seen.distance(), range);
                let push = fears.select((distance - range) / (length * range_in_steps), zero);
                let (x, y, per_length) = (
                    seen.dx * push,
                    seen.dy * push,
                    fears.select(splat(simd, -1.0) / length, zero),
                );
                let (along_x, along_y) = (seen.dx * per_length, seen.dy * per_length);
                open[0].add(x);
                open[1].add(y);
                open[2].add(x * along_x - y * along_y);
                open[3].add(x * along_y + y * along_x);
                if fears.to_bitmask() & 1 == 1 {
                    witness(
                        other.row,
                        Threat {
                            id: 0,
                            distance: distance[0],
                            push: [x[0] * Sum::STEP, y[0] * Sum::STEP],
                        },
                    );
                }
            },
        );
        for (sum, batch) in sums.iter_mut().zip(open) {
            sum.end(simd, batch);
        }
    }
}
