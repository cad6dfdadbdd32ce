//! Finds the ground that is cut off from the goal, and on each island the node that is nearest to it.

use super::flow::Flow;
use super::node::{FLOODED, FRESH, Kind};
use super::plan::Plan;
use super::wave::Wave;
use glam::Vec2;

#[derive(Default)]
pub(super) struct Islands {
    /// Every node before this has been reached or flooded.
    scanned: usize,
    /// Nodes of the island that is being flooded, whose neighbours are still to come.
    stack: Vec<u32>,
    /// Its best node so far, with its distance to the goal.
    nearest: Option<(usize, f32)>,
    /// The last place that was measured, with its distance.
    last: (Vec2, f32),
}

impl Islands {
    /// Looks at about so many nodes, and seeds `wave` with the end of each island. Returns whether there are any left.
    pub(super) fn search(&mut self, flow: &mut Flow, wave: &mut Wave, count: usize) -> bool {
        let (Flow { plan, nodes, .. }, mut left) = (flow, count);
        let stride = plan.window.stride();
        while left > 0 {
            left -= 1;
            if let Some(at) = self.stack.pop().map(|at| at as usize) {
                let mut is_shore = false;
                for next in [at - stride, at + stride, at - 1, at + 1] {
                    is_shore |= !nodes[next].is_open();
                    if nodes[next].level == FRESH {
                        nodes[next].level = FLOODED;
                        self.stack.push(next as u32);
                    }
                }
                if is_shore {
                    self.offer(plan, at);
                }
            } else if let Some((end, _)) = self.nearest.take() {
                nodes[end] = nodes[end].leading_to(0, Kind::IslandEnd, 0);
                wave.seed(end, 0);
            } else if self.scanned == nodes.len() {
                return false;
            } else {
                let run = &nodes[self.scanned..nodes.len().min(self.scanned + 8)];
                let skipped = run.iter().take_while(|node| node.level != FRESH).count();
                self.scanned += skipped;
                if skipped < run.len() {
                    nodes[self.scanned].level = FLOODED;
                    self.stack.push(self.scanned as u32);
                }
            }
        }
        true
    }

    fn offer(&mut self, plan: &Plan, at: usize) {
        let (centre, (before, distance)) = (plan.centre(plan.node_of(at)), self.last);
        // A goal may have thousands of places, and no distance changes by more than the move.
        if self.nearest.is_some_and(|(_, least)| distance - before.distance(centre) > least) {
            return;
        }
        let distances = plan.goal.places().iter().map(|place| place.distance_to(centre));
        self.last = (centre, distances.fold(f32::MAX, f32::min));
        if self.nearest.is_none_or(|(_, least)| self.last.1 < least) {
            self.nearest = Some((at, self.last.1));
        }
    }
}
