//! Spreads the distance from the goal by Sethian's fast marching method, with the untidy queue of Yatziv and others.
//!
//! Each node takes its distance from its nearer neighbour along x and its nearer along y together, so the slope may have any
//! angle. A node is queued once, by an estimate, and is worked out once, when its turn comes.

use super::flow::{Flow, Kind, Node};
use super::plan::Plan;
use super::queue::Queue;
use std::hint::select_unpredictable as select;

/// Nodes are taken this many at a time.
const SLICE: usize = 64;

pub(super) struct Wave {
    queue: Queue,
    /// The bucket whose turn it is, and how many of it are done.
    front: Vec<u32>,
    done: usize,
    /// The neighbours that a slice reaches, with the steps of the nodes that reach them. Noting those without a branch,
    /// and queueing them afterward, saves a misprediction for each.
    found: Box<[[u32; 2]; 4 * SLICE]>,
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
            found: Box::new([[0; 2]; _]),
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
        while self.reached < until {
            if self.done == self.front.len() {
                self.done = 0;
                let Some(steps) =
                    self.queue.take(&mut self.front).filter(|&steps| steps <= self.limit)
                else {
                    return false;
                };
                let last = flow.areas.last().map_or(0, |&[_, count]| count);
                if !self.is_on_islands && self.reached > last + last / 64 {
                    flow.areas.push([steps, self.reached]);
                }
            }
            self.take_slice(&mut flow.nodes, stride);
        }
        true
    }

    #[inline(always)]
    fn take_slice(&mut self, nodes: &mut [Node], stride: usize) {
        let slice = &self.front[self.done..self.front.len().min(self.done + SLICE)];
        let (fresh, kind) = match self.is_on_islands {
            true => (Kind::Flooded, Kind::IslandSlope),
            false => (Kind::Fresh, Kind::Slope),
        };
        let (found, mut len) = (&mut *self.found, 0);
        for at in slice.iter().map(|&at| at as usize) {
            if nodes[at].kind == Kind::Queued {
                nodes[at] = descend(nodes, at, stride, self.unit, kind);
            }
            let steps = nodes[at].steps;
            for next in [at - 1, at + 1, at - stride, at + stride] {
                let is_fresh = nodes[next].kind == fresh;
                nodes[next].kind = select(is_fresh, Kind::Queued, nodes[next].kind);
                found[len % (4 * SLICE)] = [next as u32, steps];
                len += usize::from(is_fresh);
            }
        }
        for &[next, steps] in &found[..len] {
            self.queue.push(next, steps + u32::from(nodes[next as usize].cost) * self.unit);
        }
        self.done += slice.len();
        self.reached += slice.len() as u32;
    }
}

/// A node with its distance and its slope, from those of its neighbours that have theirs.
#[inline(always)]
fn descend(nodes: &[Node], at: usize, stride: usize, unit: u32, kind: Kind) -> Node {
    let nearer = |apart: usize| {
        let (before, after) = (nodes[at - apart].steps, nodes[at + apart].steps);
        (before.min(after), select(before < after, -1, 1))
    };
    let ((along_x, sign_x), (along_y, sign_y)) = (nearer(1), nearer(stride));
    let cost = nodes[at].cost;
    // Two ways that part round the corner of a wall must not be blended.
    let diagonal = at.wrapping_add_signed(sign_x + sign_y * stride as isize);
    let width = u32::from(cost) * unit;
    let lead = select(nodes[diagonal].cost == 0, width, along_x.abs_diff(along_y).min(width));
    let share = lead as i32 as f32 / width as i32 as f32;
    let rise = 0.5 * (share + (2.0 - share * share).sqrt());
    let (major, minor) = (whole(127.0 * rise), whole(127.0 * (rise - share)));
    let (x, y) = select(along_x <= along_y, (major, minor), (minor, major));
    Node {
        steps: along_x.min(along_y) + whole(rise * width as i32 as f32).cast_unsigned(),
        way: [(x * sign_x as i32) as u8, (y * sign_y as i32) as u8],
        cost,
        kind,
    }
}

/// Rounds a number from 0 to 2²³. A cast would also test for overflow and NaN.
#[inline(always)]
fn whole(number: f32) -> i32 {
    const SHIFT: f32 = (1 << 23) as f32;
    ((number + SHIFT).to_bits() - SHIFT.to_bits()).cast_signed()
}
