//! Dijkstra's algorithm over tiles, from the `pathfinding` crate.

use clawfin::crowd::TileMap;

/// A map as flat costs with a border of walls, so that a node is one `u32` and needs no test of its bounds.
pub struct Grid {
    costs: Vec<u8>,
    stride: i32,
}

impl Grid {
    /// The same tiles.
    pub fn of(map: &TileMap) -> Self {
        let [width, height] = map.size().map(|side| side + 2);
        let cost =
            |nth: u32| map.get([nth % width, nth / width].map(|at| at.wrapping_sub(1))).cost();
        Self { costs: (0..width * height).map(cost).collect(), stride: width.cast_signed() }
    }

    /// Finds the way from everywhere to a tile, in eight directions. Returns how many tiles have one.
    pub fn field(&self, [x, y]: [u32; 2]) -> usize {
        let row = self.stride;
        let steps =
            [(1, 0), (-1, 0), (0, row), (0, -row), (1, row), (-1, row), (1, -row), (-1, -row)];
        let goal = (y + 1) * row.cast_unsigned() + x + 1;
        let ways = pathfinding::prelude::dijkstra_all(&goal, |&node| {
            let cost =
                move |offset: i32| u32::from(self.costs[node.wrapping_add_signed(offset) as usize]);
            steps.into_iter().filter_map(move |(across, down)| {
                let length = if across != 0 && down != 0 { 141 } else { 100 };
                let is_free = cost(across) > 0 && cost(down) > 0 && cost(across + down) > 0;
                is_free.then(|| {
                    (node.wrapping_add_signed(across + down), cost(across + down) * length)
                })
            })
        });
        ways.len() + 1
    }
}
