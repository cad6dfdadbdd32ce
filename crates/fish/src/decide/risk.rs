//! The risk to eight hunters from the larger fish that they see, their *guards*.

use super::senses::{Eight, Other, Surroundings};
use clawfin_simd::*;

/// To a hunter with more guards than this, all prey is alike in risk. Without a limit, a crowd on one spot
/// would take cubic time.
const MOST_GUARDS: usize = 32;
/// Risks are added as whole numbers of this, so that their order cannot matter.
const STEP: f32 = 1.0 / (1 << 16) as f32;
/// They stop at about 16,000, so that two never overflow.
const MOST_STEPS: i32 = (1 << 30) - 64;

/// The rows of some hunters' guards, each with a bit for those that it is a guard to.
#[derive(Default)]
pub(super) struct Guards {
    rows: [u32; MOST_GUARDS],
    lanes: [u8; MOST_GUARDS],
    /// Those that did not fit count too.
    count: usize,
}

impl Guards {
    /// Whether there was room for all.
    #[inline(always)]
    pub(super) fn are_listed(&self) -> bool {
        self.count <= MOST_GUARDS
    }
}

impl<S: Simd> Eight<'_, S> {
    /// Lists the guards of `lanes`, and returns the risk from all of them at each lane's `place`.
    #[inline(always)]
    pub(super) fn find_guards(
        &self,
        lanes: u8,
        place: [f32x8<S>; 2],
        around: &mut impl Surroundings,
        guards: &mut Guards,
    ) -> f32x8<S> {
        let interest = self.interest(lanes, self.each(|nature| nature.sight), self.radius, true);
        let mut steps = i32x8::splat(self.simd, 0);
        guards.count = 0;
        around.batches(
            #[inline(always)]
            |batch| {
                let (mut sum, mut count) = (steps, guards.count);
                self.screen(
                    batch,
                    interest,
                    #[inline(always)]
                    |other| {
                        let seen = self.sight(other);
                        let larger = interest.radius.simd_lt(splat(self.simd, other.radius));
                        let wary = self.victims_of(
                            other,
                            larger & seen.squared.simd_lt(seen.squared_at(interest.range)),
                        );
                        sum = self.add_risk(sum, other, wary, place);
                        if count < MOST_GUARDS {
                            (guards.rows[count], guards.lanes[count]) =
                                (other.row, wary.to_bitmask() as u8);
                        }
                        count += usize::from(wary.any_true());
                    },
                );
                (steps, guards.count) = (sum, count);
            },
        );
        steps.to_float::<f32x8<S>>() * STEP
    }

    /// The risk from the listed guards at each lane's `place`.
    #[inline(always)]
    pub(super) fn risk_at(&self, place: [f32x8<S>; 2], guards: &Guards) -> f32x8<S> {
        let (shoal, mut steps) = (self.senses.shoal, i32x8::splat(self.simd, 0));
        for (&row, &lanes) in guards.rows.iter().zip(&guards.lanes).take(guards.count) {
            let ([x, y], radius) = (shoal.position(row as usize), shoal.radii()[row as usize]);
            steps = self.add_risk(
                steps,
                Other { x, y, radius, row },
                mask32x8::from_bitmask(self.simd, lanes.into()),
                place,
            );
        }
        steps.to_float::<f32x8<S>>() * STEP
    }

    #[inline(always)]
    fn add_risk(
        &self,
        steps: i32x8<S>,
        guard: Other,
        lanes: mask32x8<S>,
        [x, y]: [f32x8<S>; 2],
    ) -> i32x8<S> {
        let (simd, falloff) = (self.simd, self.senses.rules.risk_falloff);
        let (dx, dy, radius) = (x - guard.x, y - guard.y, splat(simd, guard.radius));
        let distance = positive_part((dx * dx + dy * dy).sqrt() - self.bulk_of(radius));
        let term = fast_min(
            (radius - self.radius) * (falloff / STEP) / (distance + falloff),
            splat(simd, MOST_STEPS as f32),
        );
        (steps + lanes.select(term, splat(simd, 0.0)).to_int::<i32x8<S>>())
            .min(i32x8::splat(simd, MOST_STEPS))
    }

    /// What `risk` takes off a score.
    #[inline(always)]
    pub(super) fn penalty(&self, risk: f32x8<S>) -> f32x8<S> {
        let (simd, rules) = (self.simd, self.senses.rules);
        let panics = risk.simd_gt(self.radius * rules.panic_ratio);
        let weight = panics.select(
            splat(simd, rules.risk_weight + rules.panic_weight),
            splat(simd, rules.risk_weight),
        );
        risk * weight * self.each(|nature| nature.risk)
    }
}
