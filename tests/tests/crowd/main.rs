//! Tile maps, flow fields and crowds.

mod avoidance;
mod fields;
mod maps;
mod obstacles;
mod orders;
mod state;
mod weapons;

use clawfin::crowd::{Agent, Crowd, Event, Order, Settings, Tile, TileMap};
use glam::Vec2;

/// `#` is a wall, a digit a cost, and anything else open ground.
fn drawn(rows: &[&str]) -> TileMap {
    let tile = |[x, y]: [u32; 2]| match rows[y as usize].as_bytes()[x as usize] {
        b'#' => Tile::WALL,
        digit @ b'1'..=b'9' => Tile::with_cost(digit - b'0'),
        _ => Tile::OPEN,
    };
    TileMap::from_fn(rows[0].len() as u32, rows.len() as u32, tile).unwrap()
}

fn crowd_on(map: TileMap) -> Crowd {
    Crowd::new(map, Settings::default()).unwrap()
}

fn open(width: u32, height: u32) -> Crowd {
    crowd_on(TileMap::new(width, height).unwrap())
}

fn agent(crowd: &Crowd, id: u64) -> Agent {
    crowd.get(id).unwrap().0
}

fn at(crowd: &Crowd, id: u64) -> Vec2 {
    agent(crowd, id).position().into()
}

fn send(crowd: &mut Crowd, agent: Agent, order: Order) -> u64 {
    let id = crowd.spawn(agent).unwrap();
    crowd.order(&[id], order).unwrap();
    id
}

/// Returns the events of all those ticks.
fn run(crowd: &mut Crowd, ticks: u32) -> Vec<Event> {
    let step = |_| crowd.step().map(|()| crowd.events().to_vec()).unwrap();
    (0..ticks).flat_map(step).collect()
}

/// Returns the ticks that it took, and panics if that is over `most`.
#[track_caller]
fn run_until(crowd: &mut Crowd, most: u32, is_done: impl Fn(&Crowd) -> bool) -> u32 {
    let ticks = (1..=most).find(|_| crowd.step().map(|()| is_done(crowd)).unwrap());
    ticks.unwrap_or_else(|| panic!("not done after {most} ticks"))
}

fn are_settled(crowd: &Crowd) -> bool {
    crowd.agents().is_settled.iter().all(|&is_settled| is_settled)
}
