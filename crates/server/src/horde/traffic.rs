//! Makes crowded ground costly, as continuum crowds do, so that the flow field leads agents round a jam and into the
//! empty streets.

use super::town::SIZE;
use clawfin::crowd::{Crowd, Error, Tile};

/// Agents are counted in squares of this many tiles a side.
const CELL: u32 = 4;
const COLUMNS: u32 = SIZE[0] / CELL;
/// The share of a new count in a cell's density. With more, the whole horde would swing between two streets.
const SMOOTHING: f32 = 0.15;
/// What a tile costs beyond open ground, for each agent on it.
const COST_OF_AN_AGENT: f32 = 8.0;

/// The agents on each tile of each cell, as a running mean.
pub(super) struct Traffic(Vec<f32>);

impl Traffic {
    pub(super) fn new() -> Self {
        Self(vec![0.0; (COLUMNS * SIZE[1] / CELL) as usize])
    }

    /// Counts the agents, and sets the cost of all ground.
    pub(super) fn update(&mut self, crowd: &mut Crowd) -> Result<(), Error> {
        let cell = |[x, y]: [u32; 2]| (y / CELL * COLUMNS + x / CELL) as usize;
        self.0.iter_mut().for_each(|density| *density *= 1.0 - SMOOTHING);
        for (&x, &y) in crowd.agents().x.iter().zip(crowd.agents().y.iter()) {
            self.0[cell([x as u32, y as u32])] += SMOOTHING / (CELL * CELL) as f32;
        }
        for at in (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y])) {
            let (old, cost) = (crowd.map().get(at), 1.0 + COST_OF_AN_AGENT * self.0[cell(at)]);
            let new = Tile::with_cost(cost as u8);
            if !old.is_wall() && old != new {
                crowd.set_tile(at, new)?;
            }
        }
        Ok(())
    }
}
