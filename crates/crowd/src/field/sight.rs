//! Marks the nodes that see a round place of the goal, by shadow casting. From those the way is exactly straight.
//!
//! Light goes out row by row, up and then down, as *beams*: ranges of the change in x for each row. Only ground of cost 1
//! lets it through, as nothing else is sure to be the cheapest way.

use super::flow::Flow;
use super::node::{Kind, Node};
use clawfin_spatial::Shape;
use glam::DVec2;

/// In tiles: how much longer than the wave's way a straight one may seem. Where it is more, another place is nearer.
const SLACK: f64 = 1.0;

#[derive(Default)]
pub(super) struct Sight {
    /// Twice the number of the place, plus one once the light goes down.
    turn: usize,
    /// The rows that are done.
    depth: usize,
    beams: Vec<[f64; 2]>,
    next: Vec<[f64; 2]>,
}

/// A round place, in nodes.
#[derive(Clone, Copy)]
struct Lamp {
    centre: DVec2,
    radius: f64,
}

impl Lamp {
    fn of(flow: &Flow, nth: usize) -> Option<Self> {
        let Shape::Circle { centre, radius } = flow.plan.goal.0[nth] else { return None };
        let frame = flow.plan.map.frame;
        let centre = frame.to_tiles(centre.into()) - flow.plan.corner();
        let size = DVec2::from(flow.plan.window.size.map(f64::from));
        let is_inside = centre.cmpge(DVec2::ONE).all() && centre.cmplt(size + 1.0).all();
        is_inside.then(|| Self { centre, radius: frame.length_in_tiles(radius) })
    }

    fn distance(self, [x, y]: [usize; 2]) -> f64 {
        self.centre.distance(DVec2::new(x as f64, y as f64) + 0.5) - self.radius
    }
}

impl Sight {
    /// Lights one more row, and returns the nodes that it looked at. `None` once all is done.
    pub(super) fn advance(&mut self, flow: &mut Flow) -> Option<usize> {
        let nth =
            Some(self.turn / 2).filter(|&nth| flow.plan.is_lit && nth < flow.plan.goal.0.len())?;
        if self.depth == 0 {
            self.beams = vec![[-1e12, 1e12]];
        }
        let looked = Lamp::of(flow, nth).map(|lamp| self.light_row(flow, nth, lamp));
        self.depth += 1;
        if looked.is_none() || self.beams.is_empty() {
            (self.turn, self.depth) = (self.turn + 1, 0);
        }
        Some(looked.unwrap_or(0) + 1)
    }

    fn light_row(&mut self, flow: &mut Flow, nth: usize, lamp: Lamp) -> usize {
        let (is_down, home) = (self.turn % 2 == 1, lamp.centre.y as usize);
        let y = if is_down { home + self.depth } else { home - self.depth };
        // From the lamp to the row's far side, and to its near one.
        let far = if is_down { y as f64 + 1.0 - lamp.centre.y } else { lamp.centre.y - y as f64 };
        let (far, near) = (far.max(1e-6), (far - 1.0).max(1e-6));
        let (stride, unit) = (flow.plan.window.stride(), f64::from(flow.plan.unit()));
        let has_rivals = flow.plan.goal.0.len() > 1;
        let column = |x: f64| ((lamp.centre.x + x) as usize).min(stride - 1);
        let mut looked = 0;
        self.next.clear();
        for &[low, high] in &self.beams {
            let (mut x, last) =
                (column((low * near).min(low * far)), column((high * near).max(high * far)));
            looked += last + 1 - x;
            while x <= last {
                let is_clear = |&(x, node): &(usize, &Node)| {
                    node.cost() == 1
                        && node.is_reached()
                        && (!has_rivals
                            || lamp.distance([x, y])
                                <= f64::from(node.steps()) / unit
                                    + SLACK
                                    + 0.5 * f64::from(flow.plan.size))
                };
                let row = &flow.nodes[y * stride..][x..=last];
                let end = x + (x..).zip(row).take_while(is_clear).count();
                let [left, right] = [x, end].map(|edge| edge as f64 - lamp.centre.x);
                // The light that enters this run of clear nodes.
                let (low, high) = (low.max(left / near), high.min(right / near));
                let is_entered = low < high && (self.depth > 0 || (left..=right).contains(&0.0));
                if x < end && is_entered {
                    let middle = far - 0.5;
                    let lit = match self.depth {
                        0 => x..end,
                        _ => {
                            column(low * middle + 0.5).max(x)..column(high * middle + 0.5).min(end)
                        }
                    };
                    mark(flow, nth, lamp, lit, y);
                    let passed = [low.max(left / far), high.min(right / far)];
                    self.next.extend((passed[0] < passed[1]).then_some(passed));
                }
                x = end + 1;
            }
        }
        std::mem::swap(&mut self.beams, &mut self.next);
        looked
    }
}

/// A node beside a wall keeps its slope. From its edge, the straight way may lead into that wall.
fn mark(flow: &mut Flow, nth: usize, lamp: Lamp, columns: std::ops::Range<usize>, y: usize) {
    if columns.is_empty() {
        return;
    }
    let stride = flow.plan.window.stride();
    let is_open = |nodes: &[Node], at: usize| {
        nodes[at - stride].is_open() & nodes[at].is_open() & nodes[at + stride].is_open()
    };
    let first = y * stride + columns.start;
    let (mut before, mut here) = (is_open(&flow.nodes, first - 1), is_open(&flow.nodes, first));
    for (x, at) in columns.zip(first..) {
        let (node, after) = (flow.nodes[at], is_open(&flow.nodes, at + 1));
        let is_nearer = |other: Lamp| lamp.distance([x, y]) < other.distance([x, y]);
        let is_better = node.kind() == Kind::Slope
            || (node.kind() == Kind::Straight
                && Lamp::of(flow, node.place()).is_some_and(is_nearer));
        if before && here && after && is_better {
            flow.nodes[at] = node.leading_to(nth, Kind::Straight, node.steps());
        }
        (before, here) = (here, after);
    }
}
