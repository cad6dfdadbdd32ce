//! Runs the stages, and hands out each item's neighbours.

use super::alone::Alone;
use super::task::{MAX_COUNT, NONE, Progress, Rank, Task};
use super::{far, near};
use crate::Item;
use crate::pass::criteria::Criteria;
use crate::pass::reach::Plan;
use clawfin_simd::LANES;

pub(in crate::pass) struct Found<'a> {
    task: Task<'a>,
    /// By block. It is empty if too many neighbours are wanted to rank them in lanes.
    progress: Vec<Progress>,
    /// By block, and then nearest first.
    ranks: Vec<Rank>,
}

impl<'a> Found<'a> {
    pub(in crate::pass) fn search(plan: Plan<'a>, criteria: Criteria<'a>, count: usize) -> Self {
        let task = Task {
            plan: Plan { among: plan.among.pruned_now(), ..plan },
            layers: plan.among.layers,
            criteria,
            count,
        };
        if !(1..=MAX_COUNT).contains(&count) {
            return Self { task, progress: Vec::new(), ranks: Vec::new() };
        }
        let blocks = plan.seekers.block_count();
        let (mut progress, mut ranks) =
            (vec![Progress::default(); blocks], vec![[NONE; LANES]; blocks * count]);
        near::search(&task, &mut progress, &mut ranks);
        far::search(&task, &mut progress, &mut ranks);
        Self { task, progress, ranks }
    }

    /// The slots of the nearest neighbours of `item`, in order.
    #[inline(always)]
    pub(in crate::pass) fn of<'b>(&'b self, item: Item<'a>, alone: &'b mut Alone) -> &'b [u32] {
        let (block, lane, count) = (item.slot() / LANES, item.slot() % LANES, self.task.count);
        if self.progress.get(block).is_none_or(|progress| progress.pending >> lane & 1 == 1) {
            return alone.search(&self.task, item);
        }
        if count == 1 {
            let slot = &self.ranks[block][lane..=lane];
            return &slot[..usize::from(slot[0] != NONE)];
        }
        let mut len = 0;
        for (slot, rank) in alone.few.iter_mut().zip(&self.ranks[block * count..][..count]) {
            *slot = rank[lane];
            len += usize::from(*slot != NONE);
        }
        &alone.few[..len]
    }
}
