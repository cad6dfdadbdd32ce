//! Lays out a flow's nodes, row by row.

use super::flow::Flow;
use super::node::Node;
use super::plan::Plan;
use crate::map::{Cell, Tile};

#[derive(Default)]
pub(super) struct Layer {
    /// The next row of tiles, from the window's first.
    y: u32,
    /// For each column, how many open tiles end just above that row.
    depths: Vec<u32>,
}

impl Layer {
    /// Takes in a row of tiles, and adds the row of nodes that ends with it. Returns whether there are more.
    pub(super) fn lay_row(&mut self, flow: &mut Flow) -> bool {
        let Flow { plan, nodes, .. } = flow;
        let (window, stride) = (plan.window, plan.window.stride());
        nodes.resize(nodes.len().max(stride), Node::CLOSED);
        if nodes.len() + stride == window.padded_len() {
            nodes.resize(window.padded_len(), Node::CLOSED);
            return false;
        }
        if plan.size == 1 {
            nodes.push(Node::CLOSED);
            nodes.extend(cells(plan, self.y).iter().map(|cell| Node::unreached(cell.tile)));
            nodes.push(Node::CLOSED);
        } else {
            self.lay_squares(plan, nodes);
        }
        self.y += 1;
        true
    }

    fn lay_squares(&mut self, plan: &Plan, nodes: &mut Vec<Node>) {
        let (size, row) = (plan.size, cells(plan, self.y));
        self.depths.resize(row.len(), 0);
        for (depth, cell) in self.depths.iter_mut().zip(row) {
            *depth = if cell.tile.is_wall() { 0 } else { *depth + 1 };
        }
        let Some(top) = (self.y + 1).checked_sub(size) else { return };
        let runs = self.depths.iter().scan(0, |run, &depth| {
            *run = if depth >= size { *run + 1 } else { 0 };
            Some(*run)
        });
        // A node costs what the tile in its middle does.
        let middles = cells(plan, top + size / 2).iter().skip(size as usize / 2);
        let node = |(run, middle): (u32, &Cell)| {
            Node::unreached(if run >= size { middle.tile } else { Tile::WALL })
        };
        nodes.push(Node::CLOSED);
        nodes.extend(runs.skip(size as usize - 1).zip(middles).map(node));
        nodes.push(Node::CLOSED);
    }
}

/// The tiles under the window, in its row `y`.
fn cells(plan: &Plan, y: u32) -> &[Cell] {
    let ([left, top], width) = (plan.window.first, plan.window.size[0] + plan.size - 1);
    let row = plan.map.row((top + y).cast_signed());
    row.get(left as usize..(left + width) as usize).unwrap_or_default()
}
