use super::agent::Agent;
use super::settings::Settings;
use super::weapons::{Blast, Projectile};
use crate::limits::HUGE;
use crate::map::TileMap;
use crate::navigation::Navigation;
use clawfin_table::Table;
use glam::Vec2;

/// All of a crowd but the game's own columns. No result depends on the order of the rows.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) ticks: u64,
    pub(crate) map: TileMap,
    /// As it was in the last tick.
    pub(crate) last_map: TileMap,
    /// Its counter also gives the ids of projectiles and fields.
    pub(crate) agents: Table<Agent>,
    pub(crate) projectiles: Table<Projectile>,
    /// For the next tick.
    pub(crate) blasts: Vec<Blast>,
    /// For each team, a bit for each team that is its enemy.
    pub(crate) enemies: [u32; 32],
    pub(crate) navigation: Navigation,
}

impl State {
    pub(crate) fn new(map: TileMap, settings: Settings) -> Self {
        Self {
            settings,
            ticks: 0,
            last_map: map.clone(),
            map,
            agents: Table::new(),
            projectiles: Table::new(),
            blasts: Vec::new(),
            enemies: std::array::from_fn(|team| !(1 << team)),
            navigation: Navigation::default(),
        }
    }

    /// Changes the velocity of the agent in a row, as an impulse would.
    pub(crate) fn knock(&mut self, row: usize, impulse: Vec2) {
        let velocity = Vec2::from(self.agents.velocity[row]) + impulse / self.agents.weight[row];
        self.agents.velocity[row] = velocity.clamp(Vec2::splat(-HUGE), Vec2::splat(HUGE)).into();
    }
}
