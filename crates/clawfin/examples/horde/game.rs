//! The rules of the horde game. A hero walks round a town, and the horde follows. Guards shoot at it, and gates open and shut.

use clawfin::crowd::{
    Agent, Blast, Crowd, Error, Event, Order, Projectile, Settings, Tile, TileMap,
};
use clawfin::{Random, columns};

const HORDE: u8 = 0;
const GUARDS: u8 = 1;
/// The town is a grid of yards this wide, each with a gate in the middle of its north wall and its west one.
const YARD: u32 = 32;
const GATE: std::ops::RangeInclusive<u32> = 13..=18;

columns! {
    #[derive(Clone, Copy, Default)]
    pub struct Life { pub health: f32 }
}

pub struct Game {
    pub crowd: Crowd<Life>,
    pub kills: u64,
    hero: u64,
    guards: Vec<u64>,
    /// The field that leads to the hero.
    trail: u64,
    count: usize,
}

impl Game {
    /// With `count` enemies, a guard for each hundred, and a bullet in the air for each ten.
    pub fn new(count: usize) -> Result<Self, Error> {
        let side = ((count as f32 * 2.6).sqrt() as u32).next_multiple_of(YARD).max(3 * YARD);
        let is_wall = |across: u32, along: u32| {
            across.is_multiple_of(YARD) && across > 0 && !GATE.contains(&(along % YARD))
        };
        let map = TileMap::from_fn(side, side, |[x, y]| {
            if is_wall(x, y) || is_wall(y, x) { Tile::WALL } else { Tile::OPEN }
        })?;
        let is_downtown =
            |at: [f32; 2]| at.iter().all(|part| (part / side as f32 - 0.5).abs() < 0.25);
        let (posts, starts) = (
            map.scatter(count / 100 + 1, 0.5, 1, is_downtown)?,
            map.scatter(count, 0.4, 2, |_| true)?,
        );

        let mut crowd = Crowd::with_columns(map, Settings::default())?;
        let guard = |at| Agent::new(at).team(GUARDS).radius(0.5).weight(f32::INFINITY).range(12.0);
        let mut guards =
            posts.into_iter().map(|at| crowd.spawn(guard(at))).collect::<Result<Vec<_>, _>>()?;
        let hero = guards.swap_remove(0);
        crowd.update(hero, |hero, _| (hero.speed, hero.layers) = (7.0, 0))?;
        let mut game =
            Self { trail: crowd.add_field([0.0; 2])?, crowd, kills: 0, hero, guards, count };
        game.lead_the_horde()?;
        game.spawn_enemies(starts)?;
        game.crowd.finish_planning();
        Ok(game)
    }

    pub fn step(&mut self) -> Result<(), Error> {
        self.lead_the_horde()?;
        self.work_a_gate()?;
        self.shoot()?;
        self.crowd.step()?;
        self.deal_damage()?;
        // Each enemy that fell comes back at the edge of the town.
        let mut random = Random::new(3, self.crowd.ticks(), 0);
        let side = self.crowd.map().size()[0];
        let place = |nth: usize| {
            let along = (random.below((side / YARD) as usize) as u32 * YARD) as f32
                + random.between(2.0, 30.0);
            let across = [0.5, side as f32 - 0.5][nth / 2 % 2];
            if nth.is_multiple_of(2) { [along, across] } else { [across, along] }
        };
        let missing = self.count + self.guards.len() + 1 - self.crowd.agents().len();
        self.spawn_enemies((0..missing).map(place).collect())
    }

    fn spawn_enemies(&mut self, places: Vec<[f32; 2]>) -> Result<(), Error> {
        let spawn = |at| {
            self.crowd.spawn_with(Agent::new(at).team(HORDE).range(3.0), Life { health: 30.0 })
        };
        let ids = places.into_iter().map(spawn).collect::<Result<Vec<_>, _>>()?;
        self.crowd.order(&ids, Order::ChaseOrFollow(self.trail))
    }

    /// The hero picks a new yard every ten seconds, and throws a grenade every second.
    fn lead_the_horde(&mut self) -> Result<(), Error> {
        let (tick, yards) = (self.crowd.ticks(), self.crowd.map().size()[0] / YARD);
        let mut random = Random::new(4, tick / 600, 0);
        let yard = [(); 2].map(|()| {
            ((yards / 4 + random.below(yards as usize / 2) as u32) * YARD + YARD / 2) as f32
        });
        self.crowd.order(&[self.hero], Order::GoTo(yard))?;
        let (hero, _) = self.crowd.get(self.hero).ok_or(Error::UnknownAgent(self.hero))?;
        if tick.is_multiple_of(60) {
            self.crowd
                .blast(Blast::new(hero.position(), 8.0).knock_back(25.0).teams(1 << HORDE))?;
        }
        self.crowd.set_goal(self.trail, hero.position())
    }

    /// Twice a second, one gate shuts, and the one that shut ten seconds ago opens.
    fn work_a_gate(&mut self) -> Result<(), Error> {
        let (tick, yards) = (self.crowd.ticks(), (self.crowd.map().size()[0] / YARD) as usize);
        for (turn, tile) in [(tick, Tile::OPEN), (tick + 600, Tile::WALL)]
            .into_iter()
            .filter(|_| tick.is_multiple_of(30))
        {
            let mut random = Random::new(5, turn, 0);
            let [x, y] =
                [1 + random.below(yards - 1), random.below(yards)].map(|nth| nth as u32 * YARD);
            self.crowd.fill_tiles([x, y + GATE.start()], [x, y + GATE.end()], tile)?;
        }
        Ok(())
    }

    /// A guard faces its target, so it fires straight ahead. The guards take turns while few bullets are missing.
    fn shoot(&mut self) -> Result<(), Error> {
        let missing =
            (self.count / 10).saturating_sub(self.crowd.projectiles().len()).min(self.guards.len());
        self.guards.rotate_left(missing);
        for &id in &self.guards[..missing] {
            let (guard, _) = self.crowd.get(id).ok_or(Error::UnknownAgent(id))?;
            let bullet = Projectile::new(guard.position(), guard.heading.map(|part| 15.0 * part));
            self.crowd
                .fire(bullet.team(GUARDS).radius(0.05).lifetime(1.5).piercing(3).knock_back(2.0))?;
        }
        Ok(())
    }

    fn deal_damage(&mut self) -> Result<(), Error> {
        let wound = |event: &Event| match *event {
            Event::Hit { agent, .. } => Some((agent, 1.0)),
            Event::Blasted { agent, strength, .. } => Some((agent, 40.0 * strength)),
            _ => None,
        };
        let (wounds, mut fallen): (Vec<_>, _) =
            (self.crowd.events().iter().filter_map(wound).collect(), Vec::new());
        let (agents, lives) = self.crowd.agents_and_data_mut();
        for (id, damage) in wounds {
            let Some(health) = agents.row_of(id).map(|row| &mut lives.health[row]) else {
                continue;
            };
            fallen.extend((*health > 0.0 && *health <= damage).then_some(id));
            *health -= damage;
        }
        self.kills += fallen.len() as u64;
        fallen.into_iter().try_for_each(|id| self.crowd.despawn(id).map(drop))
    }
}
