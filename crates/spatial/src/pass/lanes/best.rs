//! A choice in each lane.

use super::neighbour::Neighbour;
use crate::columns::Columns;
use crate::item::Item;
use clawfin_core::lanes::{Floats, Ints, LANES, Mask, Operand, Simd};
use clawfin_simd::unlikely;
use std::fmt;

const NONE: i32 = -1;

/// For each of eight [`Agents`](crate::Agents), the neighbour with the highest score, and among equals the lowest key.
/// It never chooses one that scores NaN or minus infinity.
#[derive(Clone, Copy)]
pub struct LaneBest<'a, S: Simd> {
    score: Floats<S>,
    slots: Ints<S>,
    among: &'a Columns,
}

impl<'a, S: Simd> LaneBest<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, among: &'a Columns) -> Self {
        Self { score: Floats::splat(simd, f32::MIN), slots: Ints::splat(simd, NONE), among }
    }

    /// Considers a neighbour, in the lanes of its mask. Returns those in which it now leads, so that you can keep
    /// anything else about it: `way = best.offer(&prey, score).select(prey.offset(), way)`.
    #[inline(always)]
    pub fn offer(
        &mut self,
        neighbour: &Neighbour<'a, S>,
        score: impl Operand<S, Lanes = Floats<S>>,
    ) -> Mask<S> {
        let score = neighbour.mask.select(score, f32::NAN);
        let (mut wins, ties) = (score.gt(self.score), score.eq(self.score));
        // The next offer waits only for this one instruction, and not for the masks.
        self.score = self.score.at_least(score);
        if ties.any() {
            unlikely();
            wins |= self.tie_winners(ties, neighbour.slot());
            // Zeros tie, whatever their signs.
            self.score = wins.select(score, self.score);
        }
        self.slots = wins.select(neighbour.slot, self.slots);
        wins
    }

    /// Those of the `tied` lanes in which the challenger has the lower key, or no rival.
    #[inline(always)]
    fn tie_winners(&self, tied: Mask<S>, challenger: usize) -> Mask<S> {
        let (keys, leaders, mut winners) = (&self.among.keys, self.slots.to_array(), 0);
        for lane in tied.lanes() {
            let leader = keys.get(leaders[lane % LANES] as usize);
            winners |= u8::from(leader.is_none() || keys.get(challenger) < leader) << lane;
        }
        Mask::from_bits(tied.simd(), winners)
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

    /// Takes `amount` off the scores so far, as when a term that is dear to work out is added only for the leaders.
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
