//! One horde, and what a visitor can do to it.

use super::town::{self, SIZE};
use super::traffic::Traffic;
use clawfin::crowd::{Agent, Blast, Crowd, Error, Event, Order, Projectile, Settings, Tile};
use clawfin::spatial::Shape;
use clawfin::{Random, math};

pub(super) const AGENT_RADIUS: f32 = 0.4;
const TICKS_BETWEEN_COUNTS: u64 = 20;
const BUILD_RADIUS: f32 = 3.0;
const ERASE_RADIUS: f32 = 7.0;
/// So that no rate of requests can fill the map with bullets.
const RELOAD_TICKS: u64 = 4;
const BULLETS_A_VOLLEY: usize = 16;
/// In radians, to either side.
const SPREAD: f32 = 0.09;
const BOMB_RADIUS: f32 = 22.0;
/// A bomb kills where it is stronger than this, and throws the rest back.
const DEADLY: f32 = 0.4;

pub(super) struct Game {
    /// Nobody ever leaves it, so each agent's tag is its place in a frame.
    pub(super) crowd: Crowd,
    pub(super) field: u64,
    pub(super) goal: [f32; 2],
    pub(super) kills: u32,
    /// Whoever sends the map clears this.
    pub(super) walls_changed: bool,
    traffic: Traffic,
    /// The tick from which the weapons work again.
    loaded: u64,
    random: Random,
}

impl Game {
    pub(super) fn new(agents: usize) -> Result<Self, Error> {
        let (map, mut random) = (town::map()?, Random::seeded(1));
        let (starts, goal) =
            (map.scatter(agents, AGENT_RADIUS, 1, |_| true)?, map.bounds().centre());
        let mut crowd = Crowd::new(map, Settings::default())?;
        crowd.reserve(agents);
        let spawn = |(tag, at)| {
            let speed = random.between(7.0, 10.0);
            crowd.spawn(Agent::new(at).radius(AGENT_RADIUS).speed(speed).tag(tag))
        };
        let ids = (0..).zip(starts).map(spawn).collect::<Result<Vec<_>, _>>()?;
        let field = crowd.add_field(goal)?;
        crowd.order(&ids, Order::Follow(field))?;
        Ok(Self {
            crowd,
            field,
            goal,
            kills: 0,
            walls_changed: true,
            traffic: Traffic::new(),
            loaded: 0,
            random,
        })
    }

    pub(super) fn move_goal(&mut self, at: [f32; 2]) -> Result<(), Error> {
        self.goal = on_map(at);
        self.crowd.set_goal(self.field, self.goal)
    }

    pub(super) fn build(&mut self, from: [f32; 2], to: [f32; 2]) -> Result<(), Error> {
        self.paint([from, to], BUILD_RADIUS, Tile::WALL)
    }

    pub(super) fn erase(&mut self, from: [f32; 2], to: [f32; 2]) -> Result<(), Error> {
        self.paint([from, to], ERASE_RADIUS, Tile::OPEN)
    }

    /// In short pieces, as the box around a long slanted stroke is most of the map.
    fn paint(&mut self, ends: [[f32; 2]; 2], radius: f32, tile: Tile) -> Result<(), Error> {
        self.walls_changed = true;
        let [from, to] = ends.map(on_map);
        let pieces = 1 + ((to[0] - from[0]).hypot(to[1] - from[1]) / (2.0 * radius)) as u32;
        let along = |nth: u32| {
            [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * nth as f32 / pieces as f32)
        };
        (0..pieces)
            .try_for_each(|nth| self.fill(Shape::capsule(along(nth), along(nth + 1), radius), tile))
    }

    fn fill(&mut self, shape: Shape, tile: Tile) -> Result<(), Error> {
        let bounds = shape.bounds();
        let [first, last] = [bounds.min, bounds.max].map(|at| on_map(at).map(|part| part as u32));
        for at in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| [x, y])) {
            if shape.touches(&Shape::point(at.map(|part| part as f32 + 0.5))) {
                self.crowd.set_tile(at, tile)?;
            }
        }
        Ok(())
    }

    /// Shoots a fan of bullets from the goal. Each breaks the tile of wall that stops it.
    pub(super) fn fire(&mut self, at: [f32; 2]) -> Result<(), Error> {
        if !self.use_weapon() {
            return Ok(());
        }
        let [x, y] = on_map(at);
        let aim = (y - self.goal[1]).atan2(x - self.goal[0]);
        for _ in 0..BULLETS_A_VOLLEY {
            let way = math::unit_vector(aim + self.random.between(-SPREAD, SPREAD));
            let speed = self.random.between(130.0, 170.0);
            let bullet = Projectile::new(self.goal, way.map(|part| part * speed));
            self.crowd.fire(bullet.team(1).radius(0.3).piercing(12))?;
        }
        Ok(())
    }

    pub(super) fn bomb(&mut self, at: [f32; 2]) -> Result<(), Error> {
        if self.use_weapon() {
            self.crowd.blast(Blast::new(on_map(at), BOMB_RADIUS).knock_back(60.0))?;
        }
        Ok(())
    }

    fn use_weapon(&mut self) -> bool {
        let is_loaded = self.crowd.ticks() >= self.loaded;
        if is_loaded {
            self.loaded = self.crowd.ticks() + RELOAD_TICKS;
        }
        is_loaded
    }

    pub(super) fn step(&mut self) -> Result<(), Error> {
        self.crowd.step()?;
        if self.crowd.ticks().is_multiple_of(TICKS_BETWEEN_COUNTS) {
            self.traffic.update(&mut self.crowd)?;
        }
        let mut killed = Vec::new();
        for event in self.crowd.events().to_vec() {
            match event {
                Event::Hit { agent, .. } => killed.push(agent),
                Event::Blasted { agent, strength, .. } if strength > DEADLY => killed.push(agent),
                Event::Spent { wall: Some(tile), .. } => {
                    self.walls_changed = true;
                    self.crowd.set_tile(tile, Tile::OPEN)?;
                }
                _ => {}
            }
        }
        killed.sort_unstable();
        killed.dedup();
        killed.into_iter().try_for_each(|id| self.revive(id))
    }

    /// Brings a killed agent back at the edge of the map, or anywhere if the edge is walled up.
    fn revive(&mut self, id: u64) -> Result<(), Error> {
        const TRIES: usize = 32;
        self.kills = self.kills.saturating_add(1);
        for attempt in 0..TRIES {
            let mut at = SIZE.map(|side| self.random.between(0.5, side as f32 - 0.5));
            if attempt < TRIES / 2 {
                let (axis, depth) = (self.random.below(2), self.random.between(0.5, 3.0));
                at[axis] = if 2.0 * at[axis] < SIZE[axis] as f32 {
                    depth
                } else {
                    SIZE[axis] as f32 - depth
                };
            }
            if !self.crowd.map().is_wall_at(at) {
                return self.crowd.update(id, |agent, ()| {
                    ([agent.x, agent.y], agent.velocity) = (at, [0.0; 2]);
                });
            }
        }
        Ok(())
    }
}

/// JSON has no NaN, so this is always a place.
fn on_map(at: [f32; 2]) -> [f32; 2] {
    [0, 1].map(|axis| at[axis].clamp(0.5, SIZE[axis] as f32 - 0.5))
}
