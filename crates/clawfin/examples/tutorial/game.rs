use clawfin::columns;
use clawfin::crowd::{Agent, Blast, Crowd, Error, Event, Order, Settings, Tile, TileMap};

columns! {
    #[derive(Clone, Copy, Default)]
    pub struct Life { health: f32 }
}

/// What the player does in one tick.
#[derive(Clone, Copy)]
pub enum Input {
    Wait,
    MoveGoal([f32; 2]),
    Grenade([f32; 2]),
}

pub struct Game {
    pub crowd: Crowd<Life>,
    field: u64,
}

impl Game {
    pub fn new() -> Result<Self, Error> {
        let map = TileMap::from_fn(512, 512, |[x, y]| {
            if x % 32 >= 24 && y % 32 >= 24 { Tile::WALL } else { Tile::OPEN }
        })?;
        let starts = map.scatter(100_000, 0.4, 1, |_| true)?;
        let mut crowd = Crowd::<Life>::with_columns(map, Settings::default())?;
        let mut ids = Vec::new();
        for start in starts {
            ids.push(crowd.spawn_with(Agent::new(start), Life { health: 100.0 })?);
        }
        let field = crowd.add_field([264.0, 264.0])?;
        crowd.order(&ids, Order::Follow(field))?;
        crowd.finish_planning();
        Ok(Self { crowd, field })
    }

    /// Runs one tick.
    pub fn step(&mut self, input: Input) -> Result<(), Error> {
        match input {
            Input::Wait => {}
            Input::MoveGoal(point) => self.crowd.set_goal(self.field, point)?,
            Input::Grenade(point) => self.crowd.blast(Blast::new(point, 12.0).knock_back(30.0))?,
        }
        self.crowd.step()?;

        for event in self.crowd.events().to_vec() {
            let Event::Blasted { agent, strength, .. } = event else { continue };
            let Some((_, life)) = self.crowd.get(agent) else { continue }; // it may have died already
            let health = life.health - 200.0 * strength;
            if health > 0.0 {
                self.crowd.update(agent, |_, life| life.health = health)?;
            } else {
                self.crowd.despawn(agent)?;
            }
        }
        Ok(())
    }

    pub fn report(&self, label: &str) {
        println!("{label}: {} agents, hash {:016x}", self.crowd.agents().len(), self.crowd.hash());
    }
}
