//! All that a flow depends on, and the nodes that it is made of.
//!
//! An agent counts as a square of `size` tiles. A *node* is one place for that square, and has the column and row of its
//! first tile. It is *open* if none of those tiles is a wall. For an agent that is no wider than a tile, nodes are tiles.

use super::goal::Goal;
use crate::map::{Frame, TileMap, tile_of};
use glam::{DVec2, Vec2};

/// How many tiles wide a door must be for this radius, in tiles.
pub(crate) fn size_of_agent(radius: f64) -> u32 {
    ((2.0 * radius * (1.0 - 1e-6)).ceil() as u32).max(1)
}

/// A box of nodes. It may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    pub(super) first: [u32; 2],
    pub(super) size: [u32; 2],
}

impl Window {
    pub(crate) fn whole(frame: Frame, size: u32) -> Self {
        Self { first: [0; 2], size: frame.size.map(|side| (side + 1).saturating_sub(size)) }
    }

    /// The nodes that come within `margin` tiles of a box.
    pub(crate) fn around(frame: Frame, size: u32, [min, max]: [Vec2; 2], margin: f64) -> Self {
        let whole = Self::whole(frame, size).size;
        let low = tile_of(frame.to_tiles(min) - margin - f64::from(size));
        let high = tile_of(frame.to_tiles(max) + margin + 1.0);
        let [first, end] =
            [low, high].map(|at| [0, 1].map(|n| (at[n].max(0) as u32).min(whole[n])));
        Self { first, size: [0, 1].map(|axis| end[axis].saturating_sub(first[axis])) }
    }

    pub(crate) fn nodes(self) -> u32 {
        self.size[0] * self.size[1]
    }

    /// A flow has a closed border, so that no neighbour needs a test.
    #[inline(always)]
    pub(super) fn stride(self) -> usize {
        self.size[0] as usize + 2
    }

    pub(super) fn padded_len(self) -> usize {
        self.stride() * (self.size[1] as usize + 2)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) map: TileMap,
    pub(crate) goal: Goal,
    pub(crate) size: u32,
    pub(crate) window: Window,
    /// The wave stops at this cost, in tiles.
    pub(crate) reach: Option<u32>,
    /// Whether nodes that see the goal are marked. A route has no use for that.
    pub(crate) is_lit: bool,
}

impl Plan {
    /// Whether it covers the whole map. Only then does it lead anywhere from places that are cut off from the goal.
    pub(crate) fn is_whole(&self) -> bool {
        self.reach.is_none() && self.window == Window::whole(self.map.frame, self.size)
    }

    pub(crate) fn is_for(&self, map: &TileMap, goal: &Goal) -> bool {
        self.map.totals == map.totals && self.goal == *goal
    }

    /// In tiles: the low corner of the cell around the first node of the border. Each node has the points nearest to it.
    pub(super) fn corner(&self) -> DVec2 {
        DVec2::from(self.window.first.map(f64::from)) + 0.5 * f64::from(self.size) - 1.5
    }

    /// The middle of a node, by its column and row within the border.
    pub(super) fn centre(&self, node: [usize; 2]) -> Vec2 {
        self.map.frame.to_point(self.corner() + DVec2::from(node.map(|at| at as f64)) + 0.5)
    }

    pub(super) fn node_of(&self, at: usize) -> [usize; 2] {
        [at % self.window.stride(), at / self.window.stride()]
    }

    /// The steps in a tile of cost 1: as many as let the dearest way fit in 32 bits.
    pub(super) fn unit(&self) -> u32 {
        1 << (u32::MAX / self.map.totals.cost.saturating_add(4096)).clamp(1, 1024).ilog2()
    }
}
