//! Spreads the distance from the goal by Sethian's fast marching method, with the untidy queue of Yatziv and others.
//!
//! Each node takes its distance from its nearer neighbour along x and its nearer along y together, so the slope may have any
//! angle. A node is queued once, by an estimate, and is worked out once, when its turn comes.

use super::flow::Flow;
use super::node::{FLOODED, FRESH, Kind, Node, QUEUED};
use super::plan::Plan;
use super::queue::Queue;
use clawfin_core::lanes::{Floats, Ints, LANES, Simd, dispatch};
use std::hint::select_unpredictable;

/// Nodes are taken this many at a time: a bit of a word for each.
const SLICE: usize = 64;

/// What a slice of nodes reads, as columns.
struct Slice {
    /// To the left, to the right, above and below.
    neighbours: [[i32; SLICE]; 4],
    /// Between the nearer along x and the nearer along y.
    diagonals: [i32; SLICE],
    levels: [i32; SLICE],
    fields: [i32; SLICE],
    /// Nodes to queue, with their estimates. Two of a slice often find the same one, and this takes no branch to tell.
    found: [(u32, u32); 4 * SLICE],
}

pub(super) struct Wave {
    queue: Queue,
    /// The bucket whose turn it is, and how many of it are done.
    front: Vec<u32>,
    done: usize,
    unit: u32,
    /// It stops at these steps.
    limit: u32,
    pub(super) is_on_islands: bool,
    /// How many nodes it has been through.
    pub(super) reached: u32,
}

impl Wave {
    pub(super) fn new(plan: &Plan) -> Self {
        let unit = plan.unit();
        Self {
            queue: Queue::new(unit, if plan.map.has_costs() { u8::MAX.into() } else { 1 }),
            front: Vec::new(),
            done: 0,
            unit,
            limit: plan.reach.map_or(u32::MAX, |tiles| tiles.saturating_mul(unit)),
            is_on_islands: false,
            reached: 0,
        }
    }

    /// Starts from a node that is an end.
    pub(super) fn seed(&mut self, at: usize, steps: u32) {
        self.queue.push(at as u32, steps);
    }

    /// Goes through about so many more nodes. Returns whether there are any left.
    pub(super) fn spread(&mut self, flow: &mut Flow, count: u32) -> bool {
        let (stride, until) = (flow.plan.window.stride(), self.reached.saturating_add(count));
        let mut slice = Slice {
            neighbours: [[0; _]; _],
            diagonals: [0; _],
            levels: [0; _],
            fields: [0; _],
            found: [(0, 0); _],
        };
        dispatch!(simd => {
            while self.reached < until {
                if self.done == self.front.len() && !self.take_bucket(&mut flow.areas) {
                    return false;
                }
                self.take_slice(simd, &mut flow.nodes, stride, &mut slice);
            }
            true
        })
    }

    #[inline(always)]
    fn take_bucket(&mut self, areas: &mut Vec<[u32; 2]>) -> bool {
        self.done = 0;
        let Some(steps) = self.queue.take(&mut self.front).filter(|&steps| steps <= self.limit)
        else {
            return false;
        };
        let last = areas.last().map_or(0, |&[_, count]| count);
        if self.reached > last + last / 64 && !self.is_on_islands {
            areas.push([steps, self.reached]);
        }
        true
    }

    #[inline(always)]
    fn take_slice<S: Simd>(
        &mut self,
        simd: S,
        nodes: &mut [Node],
        stride: usize,
        slice: &mut Slice,
    ) {
        let front = &self.front[self.done..self.front.len().min(self.done + SLICE)];
        let (fresh, kind) =
            if self.is_on_islands { (FLOODED, Kind::IslandSlope) } else { (FRESH, Kind::Slope) };
        for (nth, &at) in (0..SLICE).zip(front) {
            let at = at as usize;
            let rows = nodes[at - stride - 1..=at + stride + 1].split_at(stride);
            let (Some(up), Some([left, own, right]), Some(down)) =
                (rows.0.first_chunk::<3>(), rows.1.first_chunk(), rows.1.last_chunk::<3>())
            else {
                continue;
            };
            (slice.levels[nth], slice.fields[nth]) = (own.level, own.fields);
            for (column, node) in slice.neighbours.iter_mut().zip([left, right, &up[1], &down[1]]) {
                column[nth] = node.level;
            }
            let row = select_unpredictable(up[1].level < down[1].level, up, down);
            slice.diagonals[nth] = row[2 * usize::from(left.level >= right.level)].level;
        }
        let mut are_fresh = [0_u64; 4];
        for first in (0..front.len()).step_by(LANES) {
            let [left, right, above, below] = &slice.neighbours;
            let neighbours = [
                eight(simd, left, first),
                eight(simd, right, first),
                eight(simd, above, first),
                eight(simd, below, first),
            ];
            for (bits, levels) in are_fresh.iter_mut().zip(neighbours) {
                *bits |= u64::from(levels.eq(fresh).to_bits()) << first;
            }
            let (level, fields) =
                (eight(simd, &slice.levels, first), eight(simd, &slice.fields, first));
            let (found_level, found_fields) =
                descend(neighbours, eight(simd, &slice.diagonals, first), fields, self.unit, kind);
            // An end has its distance already.
            let is_queued = level.eq(QUEUED);
            slice.levels[first..][..LANES]
                .copy_from_slice(&is_queued.select(found_level, level).to_array());
            slice.fields[first..][..LANES]
                .copy_from_slice(&is_queued.select(found_fields, fields).to_array());
        }
        for ((&at, &level), &fields) in front.iter().zip(&slice.levels).zip(&slice.fields) {
            nodes[at as usize] = Node { level, fields };
        }
        let (sides, mut found) =
            ([(0, -1), (0, 1), (1, -(stride as isize)), (1, stride as isize)], 0);
        for (bits, (axis, offset)) in are_fresh.into_iter().zip(sides) {
            let mut bits = bits & (u64::MAX >> (SLICE - front.len()));
            while bits != 0 {
                let nth = bits.trailing_zeros() as usize % SLICE;
                bits &= bits - 1;
                let next = (front[nth] as usize).wrapping_add_signed(offset);
                let node = &mut nodes[next];
                let finder = Node { level: slice.levels[nth], fields: slice.fields[nth] };
                slice.found[found % (4 * SLICE)] =
                    (next as u32, estimate(finder, axis, node.cost() * self.unit));
                found += usize::from(std::mem::replace(&mut node.level, QUEUED) == fresh);
            }
        }
        slice.found[..found].iter().for_each(|&(next, steps)| self.queue.push(next, steps));
        self.done += front.len();
        self.reached += front.len() as u32;
    }
}

/// The steps of a node, if the slope goes on as at the node that finds it. A whole `width` would make late any node that is
/// found from the side, then the next, and so on in stripes.
#[inline(always)]
fn estimate(finder: Node, axis: usize, width: u32) -> u32 {
    /// In 128ths: the least by which a node is past its nearer neighbour, which is on a diagonal slope.
    const LEAST_RISE: u32 = 90;
    let rise = u32::from(finder.fields.to_le_bytes()[axis].cast_signed().unsigned_abs());
    finder.steps() + width * rise.max(LEAST_RISE) / 128
}

#[inline(always)]
fn eight<S: Simd>(simd: S, column: &[i32; SLICE], first: usize) -> Ints<S> {
    Ints::new(simd, column.as_chunks().0[first / LANES % (SLICE / LANES)])
}

/// The level and the fields of each node, from those of its neighbours that have theirs.
#[inline(always)]
fn descend<S: Simd>(
    [left, right, above, below]: [Ints<S>; 4],
    diagonal: Ints<S>,
    fields: Ints<S>,
    unit: u32,
    kind: Kind,
) -> (Ints<S>, Ints<S>) {
    let (goes_left, goes_up) = (left.lt(right), above.lt(below));
    let (along_x, along_y) = (left.min(right), above.min(below));
    let cost = fields & (0xff * Node::COST);
    let width = cost.to_floats() * (unit as f32 / Node::COST as f32);
    let (nearer, farther) = (along_x.min(along_y), along_x.max(along_y));
    let lead = (farther.min(nearer + width.to_ints()) - nearer).to_floats();
    // Two ways that part, at the corner of a wall or on a ridge, must not be blended.
    let share = diagonal.le(farther.min(QUEUED - 1)).select::<Floats<S>>(lead / width, 1.0);
    let rise = (share + (2.0 - share * share).sqrt()) * 0.5;
    let (major, minor, is_along_x) = (rise * 127.0, (rise - share) * 127.0, along_x.le(along_y));
    let (x, y) = (is_along_x.select(major, minor), is_along_x.select(minor, major));
    let (x, y) = (goes_left.select(-x, x).to_ints() & 0xff, goes_up.select(-y, y).to_ints() & 0xff);
    (nearer + (rise * width + 0.5).to_ints(), x + y * 0x100 + cost + kind as i32 * Node::KIND)
}
