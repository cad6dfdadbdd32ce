//! How eight hunters score the smaller fish that they see.

use super::risk::Guards;
use super::senses::{Eight, Other, Surroundings};
use clawfin_simd::*;

/// Below every real score.
const NO_PREY: f32 = f32::NEG_INFINITY;

/// Each hunter's best prey so far.
#[derive(Clone, Copy)]
pub(super) struct Choices<S: Simd> {
    pub(super) row: u32x8<S>,
    /// Its centre, or the hunter's own if it has none.
    pub(super) x: f32x8<S>,
    pub(super) y: f32x8<S>,
    score: f32x8<S>,
    /// The score of the next best.
    runner_up: f32x8<S>,
}

/// How one fish looks to each hunter, risk aside.
pub(super) struct Appeal<S: Simd> {
    pub(super) is_prey: mask32x8<S>,
    pub(super) gain: f32x8<S>,
    pub(super) distance: f32x8<S>,
    pub(super) appeal: f32x8<S>,
}

impl<S: Simd> Eight<'_, S> {
    /// For each of `hunters`, the prey with the best score, and among equals the lowest id.
    ///
    /// Risk only takes away, and seldom enough to matter. So it chooses by appeal first, and weighs the risk
    /// of other prey only where that choice, less its own penalty, no longer beats the runner-up.
    #[inline(always)]
    pub(super) fn choose(&self, hunters: u8, around: &mut impl Surroundings) -> Choices<S> {
        let (simd, none) = (self.simd, splat(self.simd, NO_PREY));
        let mut choices = Choices {
            row: u32x8::splat(simd, 0),
            x: self.x,
            y: self.y,
            score: none,
            runner_up: none,
        };
        self.each_prey(
            hunters,
            around,
            &mut choices,
            #[inline(always)]
            |choices, other, seen| {
                self.offer(choices, other, seen.is_prey.select(seen.appeal, none))
            },
        );
        let mut left = if self.senses.rules.risk_at_prey {
            choices.runner_up.simd_gt(none).to_bitmask() as u8
        } else {
            0
        };
        let (mut lanes, mut guards) = (left, Guards::default());
        while left != 0 {
            let risk = self.find_guards(lanes, [choices.x, choices.y], around, &mut guards);
            if guards.are_listed() {
                self.think_again(lanes, risk, around, &guards, &mut choices);
            }
            // Hunters that see too many guards between them go one by one, so that the limit is each one's own.
            if guards.are_listed() || lanes.is_power_of_two() {
                left &= !lanes;
            }
            lanes = left & left.wrapping_neg();
        }
        choices
    }

    /// Corrects the choices of `lanes`, which were by appeal and bear this `risk`.
    #[inline(always)]
    fn think_again(
        &self,
        lanes: u8,
        risk: f32x8<S>,
        around: &mut impl Surroundings,
        guards: &Guards,
        choices: &mut Choices<S>,
    ) {
        let (simd, none) = (self.simd, splat(self.simd, NO_PREY));
        let penalty = self.penalty(risk);
        choices.score -= penalty;
        let in_doubt = penalty.simd_gt(splat(simd, 0.0)) & choices.runner_up.simd_ge(choices.score);
        self.each_prey(
            lanes & in_doubt.to_bitmask() as u8,
            around,
            choices,
            #[inline(always)]
            |choices, other, seen| {
                let is_held = choices.row.simd_eq(u32x8::splat(simd, other.row));
                let contends = seen.is_prey & seen.appeal.simd_ge(choices.score) & !is_held;
                if contends.any_true() {
                    let penalty = self.penalty(
                        self.risk_at([splat(simd, other.x), splat(simd, other.y)], guards),
                    );
                    self.offer(choices, other, contends.select(seen.appeal - penalty, none));
                }
            },
        );
    }

    #[inline(always)]
    fn offer(&self, choices: &mut Choices<S>, other: Other, score: f32x8<S>) {
        let simd = self.simd;
        let (mut wins, ties) = (
            score.simd_gt(choices.score),
            score.simd_eq(choices.score) & score.simd_gt(splat(simd, NO_PREY)),
        );
        if ties.any_true() {
            wins |= mask32x8::from_bitmask(
                simd,
                self.tie_winners(other, ties.to_bitmask(), choices.row.to_array()),
            );
        }
        *choices = Choices {
            row: wins.select(u32x8::splat(simd, other.row), choices.row),
            x: wins.select(splat(simd, other.x), choices.x),
            y: wins.select(splat(simd, other.y), choices.y),
            // These two are only ever compared, so the sign of a zero cannot matter.
            score: fast_max(choices.score, score),
            runner_up: fast_max(choices.runner_up, fast_min(choices.score, score)),
        };
    }

    /// Visits each fish that any of `lanes` could chase, and perhaps others.
    ///
    /// Each batch works on a copy of `state`, which then stays in registers. In memory, its selects would
    /// become masked stores, which are slow.
    #[inline(always)]
    pub(super) fn each_prey<T: Copy>(
        &self,
        lanes: u8,
        around: &mut impl Surroundings,
        state: &mut T,
        mut visit: impl FnMut(&mut T, Other, Appeal<S>),
    ) {
        if lanes == 0 {
            return;
        }
        let (simd, rules) = (self.simd, self.senses.rules);
        let mut below = self.radius * rules.prey_ratio;
        if rules.only_edible_prey {
            below = at_most(below, self.radius / rules.eat_ratio);
        }
        let interest = self.interest(lanes, self.each(|nature| nature.sight), below, false);
        let (weight, per_falloff) =
            (self.each(|nature| nature.gain), self.each(|nature| nature.per_falloff));
        around.batches(
            #[inline(always)]
            |batch| {
                let mut copy = *state;
                self.screen(
                    batch,
                    interest,
                    #[inline(always)]
                    |other| {
                        let (seen, radius) = (self.sight(other), splat(simd, other.radius));
                        let mut is_prey = seen.squared.simd_le(seen.squared_at(interest.range))
                            & radius.simd_lt(interest.radius);
                        let mut gain = (self.radius - radius) * weight;
                        if !self.senses.by_size {
                            is_prey = mask32x8::from_bitmask(
                                simd,
                                self.eaters_of(other, is_prey.to_bitmask()),
                            );
                            gain *= self.senses.nature(other.row as usize).food_value;
                        }
                        let distance = seen.distance();
                        visit(
                            &mut copy,
                            other,
                            Appeal {
                                is_prey,
                                gain,
                                distance,
                                appeal: gain / (distance * per_falloff + 1.0),
                            },
                        );
                    },
                );
                *state = copy;
            },
        );
    }

    /// Those of `lanes` that would chase `prey`.
    #[inline]
    fn eaters_of(&self, prey: Other, lanes: u64) -> u64 {
        let lanes = if self.senses.nature(prey.row as usize).food_value > 0.0 { lanes } else { 0 };
        set_bits(lanes)
            .filter(|lane| self.senses.would_eat(self.first + lane, prey.row as usize))
            .map(|lane| 1 << lane)
            .sum()
    }

    /// Those of the `tied` lanes in which the challenger has the lower id.
    #[cold]
    fn tie_winners(&self, challenger: Other, tied: u64, holders: [u32; LANES]) -> u64 {
        let id = |row: u32| self.senses.shoal.ids()[row as usize];
        set_bits(tied)
            .filter(|&lane| id(challenger.row) < id(holders[lane]))
            .map(|lane| 1 << lane)
            .sum()
    }
}
