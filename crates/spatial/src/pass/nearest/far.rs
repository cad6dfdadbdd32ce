//! The second stage, for items that are far from all that they seek.
//!
//! From afar, only the few *sites* at the front can be anyone's nearest. This is Kanungo and Mount's filtering: take the
//! site nearest to the middle of a box of seekers, and drop every site that it beats throughout the box. Then halve the
//! seekers, and filter what is left for each half, until the list is short enough to rank.

use super::rank::{Question, Ranker};
use super::sites::{Rules, SiteList};
use super::task::{Progress, Rank, Task, lanes_of};
use crate::Rect;
use crate::pass::reach::rect;
use clawfin_core::threads::Threads;
use clawfin_simd::*;

/// Filtering this many sites costs about as much as one single query from afar.
const SITES_A_QUERY: usize = 64;
/// Seekers of any further masks make single queries.
const MAX_MASKS: usize = 32;

pub(super) fn search(task: &Task<'_>, progress: &mut [Progress], ranks: &mut [Rank]) {
    // A site outside a cone beats nothing.
    if task.criteria.cones.is_some() {
        return;
    }
    for (mask, lost) in lost_by_mask(progress) {
        let layers = task.criteria.masks.map(|_| mask);
        let sites = task.plan.among.owner.members(layers).min(task.plan.among.searched.len());
        if lost >= sites / SITES_A_QUERY {
            dispatch!(simd => gather(simd, task, layers, progress, ranks)).run(task);
        }
    }
}

/// Each mask that lost lanes seek, with their number.
fn lost_by_mask(progress: &[Progress]) -> Vec<(u32, usize)> {
    let mut counts: Vec<(u32, usize)> = Vec::new();
    for progress in progress {
        let mut left = progress.lost;
        while left != 0 {
            let mask = progress.masks[left.trailing_zeros() as usize % LANES];
            let lanes = left & progress.seeking(mask);
            match counts.iter().position(|&(known, _)| known == mask) {
                Some(nth) => counts[nth].1 += lanes.count_ones() as usize,
                None if counts.len() < MAX_MASKS => {
                    counts.push((mask, lanes.count_ones() as usize))
                }
                None => {}
            }
            left &= !lanes;
        }
    }
    counts
}

/// The lanes of one block that are pending with one mask.
struct Group<'a> {
    area: Rect,
    block: u32,
    lanes: u8,
    ranks: &'a mut [Rank],
}

/// All the groups of one mask, and all that they seek.
struct Job<'a> {
    groups: Vec<Group<'a>>,
    sites: SiteList,
    rules: Rules,
}

/// Takes on the pending lanes that seek these layers.
#[inline(always)]
fn gather<'a, S: Simd>(
    simd: S,
    task: &Task<'_>,
    layers: Option<u32>,
    progress: &mut [Progress],
    ranks: &'a mut [Rank],
) -> Job<'a> {
    let (own, among) = (&task.plan.seekers.columns, task.plan.among);
    let (mut groups, mut range, mut seeks_own) =
        (Vec::with_capacity(progress.len()), splat(simd, 0.0), false);
    for (block, (progress, ranks)) in
        progress.iter_mut().zip(ranks.chunks_exact_mut(task.count)).enumerate()
    {
        let lanes = progress.pending & layers.map_or(u8::MAX, |mask| progress.seeking(mask));
        if lanes == 0 {
            continue;
        }
        let (asks, far) = (lanes_of(simd, lanes), splat(simd, f32::INFINITY));
        let (x, y) = (load(simd, &own.xs, block * LANES), load(simd, &own.ys, block * LANES));
        let sides =
            [asks.select(x, far), asks.select(y, far), asks.select(-x, far), asks.select(-y, far)];
        let [left, top, right, bottom] = records::least_of_each(sides).to_array();
        groups.push(Group {
            area: rect([left, top, -right, -bottom]),
            block: block as u32,
            lanes,
            ranks,
        });
        range = asks.select(fast_max(range, task.ranges(simd, block)), range);
        seeks_own |= layers.is_none_or(|mask| {
            (asks & own.in_layers::<S, u32x8<S>>(simd, block * LANES, mask)).any_true()
        });
        progress.pending &= !lanes;
    }

    let columns = &among.owner.columns;
    let mut sites =
        SiteList::with_room(among.owner.members(layers).min(among.owner.members(task.layers)));
    for at in (0..columns.len()).step_by(native::width::<S>()) {
        let (x, y) = (native::load(simd, &columns.xs, at), native::load(simd, &columns.ys, at));
        let mut is_sought = x.simd_eq(x);
        for mask in [layers, task.layers].into_iter().flatten() {
            is_sought &= columns.in_layers::<S, S::u32s>(simd, at, mask);
        }
        sites.append::<S>([x, y], native::counting_from(simd, at).cast_unsigned(), is_sought);
    }
    let rivals = task.count + usize::from(seeks_own && task.plan.is_in_one_index());
    Job {
        groups,
        sites: sites.finished(),
        rules: Rules { rivals, range: range.reduce_max(), wrap: columns.wrap },
    }
}

impl Job<'_> {
    fn run(mut self, task: &Task<'_>) {
        let threads = Threads::for_rows(self.groups.len() * LANES);
        threads.enter(|| {
            descend(task, &self.rules, &mut self.groups, &self.sites, &mut Ranker::default())
        });
    }
}

fn descend(
    task: &Task<'_>,
    rules: &Rules,
    groups: &mut [Group<'_>],
    sites: &SiteList,
    ranker: &mut Ranker,
) {
    let area = groups.iter().fold(Rect::EMPTY, |area, group| area.union(&group.area));
    let sites = dispatch!(simd => sites.filtered(simd, rules, &area));
    if sites.len <= 12 + 4 * rules.rivals || groups.len() <= 2 {
        return dispatch!(simd => for Group { block, lanes, ranks, .. } in groups {
            let block = *block as usize;
            let ranges = lanes_of(simd, *lanes).select(task.ranges(simd, block), splat(simd, f32::NAN));
            let question = Question { block, ranges, masks: None, seam: rules.wrap.as_ref() };
            ranker.rank(task, question, sites.view(), ranks);
        });
    }
    let (low, high) = halve(groups, &area);
    match Threads::for_rows(low.len().min(high.len()) * LANES) {
        threads if threads.count() > 1 => {
            threads.join(
                || descend(task, rules, low, &sites, ranker),
                || descend(task, rules, high, &sites, &mut Ranker::default()),
            );
        }
        _ => [low, high].into_iter().for_each(|half| descend(task, rules, half, &sites, ranker)),
    }
}

/// Parts `groups` at the middle of the longer side of their `area`, or else by count.
fn halve<'g, 'a>(
    groups: &'g mut [Group<'a>],
    area: &Rect,
) -> (&'g mut [Group<'a>], &'g mut [Group<'a>]) {
    let axis = usize::from(area.size()[1] > area.size()[0]);
    let (place, mut low) = (|area: &Rect| area.min[axis] + area.max[axis], 0);
    for nth in 0..groups.len() {
        let is_low = place(&groups[nth].area) < place(area);
        groups.swap(low, nth);
        low += usize::from(is_low);
    }
    // Strays would otherwise be taken off one at a time.
    if low.min(groups.len() - low) <= groups.len() / 16 {
        low = groups.len() / 2;
        groups.select_nth_unstable_by(low, |a, b| place(&a.area).total_cmp(&place(&b.area)));
    }
    groups.split_at_mut(low)
}
