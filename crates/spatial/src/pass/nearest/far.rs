//! The second stage, for items that are far from all that they seek.
//!
//! From afar, only the few *sites* at the front can be anyone's nearest. This is Kanungo and Mount's filtering: take the
//! site nearest to the middle of a box of seekers, and drop every site that it beats throughout the box. Then halve the
//! seekers, and filter what is left for each half, until the list is short enough to rank.

use super::rank::{Question, Ranker, Sites};
use super::task::{MAX_COUNT, Progress, Rank, Task, lanes_of};
use crate::pass::reach::rect;
use crate::{Rect, Wrap};
use clawfin_core::threads::Threads;
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;

/// Filtering this many sites costs about as much as one single query from afar.
const SITES_A_QUERY: usize = 64;
/// Seekers of any further masks make single queries.
const MAX_MASKS: usize = 32;
/// A site must be beaten by this share of the squares, so that rounding cannot make it tie.
const MARGIN: f32 = 4e-6;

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

#[derive(Clone, Copy)]
struct Rules {
    /// How many must beat a site. That is one more than are wanted, if a seeker may be one of them.
    rivals: usize,
    /// The longest of any seeker.
    range: f32,
    wrap: Option<Wrap>,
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

/// Sites, with a register of NaN after the last x.
struct SiteList {
    xs: Vec<f32>,
    ys: Vec<f32>,
    slots: Vec<u32>,
    len: usize,
}

impl SiteList {
    fn with_room(room: usize) -> Self {
        let room = room + MAX_WIDTH;
        Self { xs: vec![0.0; room], ys: vec![0.0; room], slots: vec![0; room], len: 0 }
    }

    #[inline(always)]
    fn append<S: Simd>(&mut self, [x, y]: [S::f32s; 2], slots: S::u32s, keep: S::mask32s) {
        native::pack(x, keep, &mut self.xs, self.len);
        native::pack(y, keep, &mut self.ys, self.len);
        native::pack(slots, keep, &mut self.slots, self.len);
        self.len += native::count::<S>(keep);
    }

    fn finished(mut self) -> Self {
        self.xs[self.len..][..MAX_WIDTH].fill(f32::NAN);
        self
    }

    #[inline(always)]
    fn view(&self) -> Sites<'_> {
        Sites { xs: &self.xs[..self.len], ys: &self.ys[..self.len], slots: &self.slots[..self.len] }
    }

    /// From `middle` to each of a register of sites.
    #[inline(always)]
    fn offsets<S: Simd>(
        &self,
        simd: S,
        at: usize,
        middle: [f32; 2],
        wrap: &Option<Wrap>,
    ) -> [S::f32s; 2] {
        let offsets = [
            native::load(simd, &self.xs, at) - middle[0],
            native::load(simd, &self.ys, at) - middle[1],
        ];
        match wrap {
            Some(wrap) => wrap.fold(offsets),
            None => offsets,
        }
    }

    /// The offset from `middle` to the nearest site whose square is above `beyond`, and that square.
    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        simd: S,
        middle: [f32; 2],
        wrap: &Option<Wrap>,
        beyond: f32,
    ) -> ([f32; 2], f32) {
        let mut least = S::f32s::splat(simd, f32::INFINITY);
        let (mut best_x, mut best_y) = (least, least);
        for at in (0..self.len).step_by(native::width::<S>()) {
            let [dx, dy] = self.offsets(simd, at, middle, wrap);
            let square = dx * dx + dy * dy;
            let is_nearer = square.simd_lt(least) & square.simd_gt(beyond);
            least = is_nearer.select(square, least);
            (best_x, best_y) = (is_nearer.select(dx, best_x), is_nearer.select(dy, best_y));
        }
        let square = least.reduce_min();
        let lane = least.simd_eq(square).to_bitmask().trailing_zeros() as usize;
        ([best_x[lane], best_y[lane]], square)
    }

    /// Those that may be among the nearest to some place in `area`.
    #[inline(always)]
    fn filtered<S: Simd>(
        &self,
        simd: S,
        Rules { rivals, range, wrap }: &Rules,
        area: &Rect,
    ) -> Self {
        let (middle, slack) = (area.centre(), wrap.map_or([0.0; 2], |wrap| wrap.slack));
        let period = wrap.map_or([0.0; 2], |wrap| wrap.period);
        let half = [0, 1].map(|axis| area.widened(slack[axis]).size()[axis] * 0.5);
        // Folding an offset rounds it by a share of the period, not of itself.
        let folding =
            2.0 * (slack[0] * (period[0] + half[0]) + slack[1] * (period[1] + half[1])) + 1e-30;

        // With too few rivals, the last is infinitely far, and beats nothing.
        let (mut found, mut beyond) = ([([0.0; 2], 0.0); MAX_COUNT + 1], -1.0);
        for (offset, allowance) in &mut found[..*rivals] {
            (*offset, beyond) = self.nearest(simd, middle, wrap, beyond);
            let [x, y] = [0, 1].map(|axis| offset[axis].abs() + half[axis]);
            *allowance = MARGIN * (x * x + y * y) + folding;
        }

        let mut kept = Self::with_room(self.len);
        for at in (0..self.len).step_by(native::width::<S>()) {
            let [dx, dy] = self.offsets(simd, at, middle, wrap);
            let gap_x = native::positive_part::<S>(dx.abs() * (1.0 - MARGIN) - half[0]);
            let gap_y = native::positive_part::<S>(dy.abs() * (1.0 - MARGIN) - half[1]);
            let mut keep = dx.simd_eq(dx)
                & (gap_x * gap_x + gap_y * gap_y).simd_le(range * range * (1.0 + MARGIN) + 1e-30);
            let mut is_beaten = keep;
            for &([x, y], allowance) in &found[..*rivals] {
                let (mut lead_x, mut lead_y) =
                    (lead::<S>(dx, x, half[0]), lead::<S>(dy, y, half[1]));
                if wrap.is_some() {
                    // From one side of the area, the site's next image may be the nearer.
                    lead_x = lead_x.min(lead::<S>(
                        dx - S::f32s::splat(simd, period[0]).copysign(dx),
                        x,
                        half[0],
                    ));
                    lead_y = lead_y.min(lead::<S>(
                        dy - S::f32s::splat(simd, period[1]).copysign(dy),
                        y,
                        half[1],
                    ));
                }
                is_beaten &= (lead_x + lead_y).simd_gt((dx * dx + dy * dy) * MARGIN + allowance);
            }
            keep &= !is_beaten;
            let slots = S::u32s::from_slice(simd, &self.slots[at..at + native::width::<S>()]);
            kept.append::<S>(
                [native::load(simd, &self.xs, at), native::load(simd, &self.ys, at)],
                slots,
                keep,
            );
        }
        kept.finished()
    }
}

/// Along one axis, the least by which the square of the distance to a site exceeds that to its rival, over the places
/// within `half` of zero.
#[inline(always)]
fn lead<S: Simd>(site: S::f32s, rival: f32, half: f32) -> S::f32s {
    let apart = site - rival;
    apart * (site + rival) - apart.abs() * (2.0 * half)
}
