//! A choice in each lane.

use super::neighbour::Neighbour;
use super::screen::spread;
use super::seekers::Seekers;
use crate::columns::Columns;
use crate::item::Item;
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Operand, Simd, Vectors};
use clawfin_simd::{SimdBase, load, unlikely};
use std::fmt;

const NONE: i32 = -1;

/// For each of eight [`Agents`](crate::Agents), the neighbour with the highest score, and among equals the lowest key.
/// It never chooses one that scores NaN or minus infinity.
#[derive(Clone, Copy)]
pub struct LaneBest<'a, S: Simd> {
    score: Floats<S>,
    runner_up: Floats<S>,
    slots: Ints<S>,
    position: Vectors<S>,
    /// The agents' centres.
    own: Vectors<S>,
    among: &'a Columns,
}

impl<'a, S: Simd> LaneBest<'a, S> {
    #[inline(always)]
    pub(super) fn new(seekers: &Seekers<'a, S>) -> Self {
        let (own, among) = (seekers.position, seekers.among);
        let (score, slots) = (Floats::splat(own.simd(), f32::MIN), Ints::splat(own.simd(), NONE));
        Self { score, runner_up: score, slots, position: own, own, among }
    }

    /// Considers a neighbour, in the lanes of its mask. Returns those in which it now leads, so that you can keep
    /// anything else about it: `size = best.offer(&prey, score).select(prey.radius(), size)`.
    #[inline(always)]
    pub fn offer(
        &mut self,
        neighbour: &Neighbour<'a, S>,
        score: impl Operand<S, Lanes = Floats<S>>,
    ) -> Mask<S> {
        let slots = Ints::splat(self.score.simd(), neighbour.slot as i32);
        self.offer_each(neighbour.mask.select(score, f32::NAN), slots, neighbour.others.position)
    }

    /// Like [`offer`](Self::offer), with an item of its own in each lane.
    #[inline(always)]
    pub(super) fn offer_each(
        &mut self,
        score: Floats<S>,
        slots: Ints<S>,
        position: Vectors<S>,
    ) -> Mask<S> {
        let (mut wins, ties) = (score.gt(self.score), score.eq(self.score));
        self.runner_up = self.runner_up.at_least(score.at_most(self.score));
        // The next offer waits only for this one instruction, and not for the masks.
        self.score = self.score.at_least(score);
        if ties.any() {
            unlikely();
            wins |= self.tie_winners(ties, slots);
            // Zeros tie, whatever their signs.
            self.score = wins.select(score, self.score);
        }
        self.slots = wins.select(slots, self.slots);
        self.position = wins.select(position, self.position);
        wins
    }

    /// Those of the `tied` lanes in which the challenger has the lower key, or no rival.
    #[inline(always)]
    fn tie_winners(&self, tied: Mask<S>, challengers: Ints<S>) -> Mask<S> {
        let (leaders, challengers, mut winners) =
            (self.slots.to_array(), challengers.to_array(), 0);
        for lane in tied.lanes() {
            let [leader, challenger] =
                [leaders, challengers].map(|slots| self.key_of(slots[lane % LANES]));
            winners |= u8::from(leader.is_none() || challenger < leader) << lane;
        }
        Mask::from_bits(tied.simd(), winners)
    }

    #[inline(always)]
    fn key_of(&self, slot: i32) -> Option<u64> {
        self.among.keys.get(slot as usize).copied()
    }

    /// Makes the best of all the lanes of `parts` the choice of one lane here.
    #[inline(always)]
    pub(super) fn adopt(&mut self, lane: usize, parts: &Self) {
        let (simd, slots) = (self.score.simd(), parts.slots.to_array());
        let mut leaders = (parts.is_some() & parts.score.eq(greatest(parts.score))).lanes();
        let Some(mut winner) = leaders.next() else { return };
        for rival in leaders {
            if self.key_of(slots[rival % LANES]) < self.key_of(slots[winner % LANES]) {
                winner = rival;
            }
        }
        let seconds = Mask::from_bits(simd, 1 << winner).select(parts.runner_up, parts.score);
        let own = Mask::from_bits(simd, 1 << lane);
        self.score = own.select(spread(parts.score, winner), self.score);
        self.runner_up = own.select(greatest(seconds), self.runner_up);
        self.slots = own.select(slots[winner % LANES], self.slots);
        self.position = own.select(spread(parts.position, winner), self.position);
    }

    /// The lanes that have a choice.
    #[inline(always)]
    pub fn is_some(&self) -> Mask<S> {
        self.slots.gt(NONE)
    }

    /// The lanes whose choice is this neighbour.
    #[inline(always)]
    pub fn is(&self, neighbour: &Neighbour<'a, S>) -> Mask<S> {
        self.slots.eq(neighbour.slot)
    }

    /// The score of each choice, or `f32::MIN` where there is none.
    #[inline(always)]
    pub fn score(&self) -> Floats<S> {
        self.score
    }

    /// The second best score, which may equal the best, or `f32::MIN` where there is none.
    #[inline(always)]
    pub fn runner_up(&self) -> Floats<S> {
        self.runner_up + 0.0
    }

    /// The centre of each choice, or the agent's own where there is none.
    #[inline(always)]
    pub fn position(&self) -> Vectors<S> {
        self.position
    }

    /// From each agent to its choice, or zero where there is none.
    #[inline(always)]
    pub fn offset(&self) -> Vectors<S> {
        self.is_some().select(self.among.shortest(self.position - self.own), [0.0; 2])
    }

    /// Takes `amount` off the best scores so far, as when a term that is dear to work out is added only for the leaders.
    #[inline(always)]
    pub fn penalise(&mut self, amount: Floats<S>) {
        self.score = self.is_some().select(self.score - amount, self.score);
    }

    /// Each lane's choice.
    #[inline(always)]
    pub fn items(&self) -> [Option<Item<'a>>; LANES] {
        self.slots().map(|slot| slot.map(|slot| Item::new(self.among, slot)))
    }

    /// The key of each lane's choice, which in a sorted table is its id.
    #[inline(always)]
    pub fn keys(&self) -> [Option<u64>; LANES] {
        self.items().map(|item| item.map(Item::key))
    }

    /// The slot of each lane's choice, or −1 where there is none.
    #[inline(always)]
    pub fn slot(&self) -> Ints<S> {
        self.slots
    }

    #[inline(always)]
    fn slots(&self) -> [Option<usize>; LANES] {
        self.slots.to_array().map(|slot| usize::try_from(slot).ok())
    }
}

impl<S: Simd> fmt::Debug for LaneBest<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LaneBest").field("keys", &self.keys()).field("score", &self.score).finish()
    }
}

#[inline(always)]
fn greatest<S: Simd>(values: Floats<S>) -> f32 {
    load(values.simd(), &values.to_array(), 0).reduce_max()
}
