//! A horde survival game with no window. Enemies pick a player, keep apart and go around walls. The
//! players hold them off with bullets and a beam.
//!
//!     cargo run --release --example horde
//!
//! It plays 3,600 ticks, which is a minute of the game, or as many as its argument says.

use clawfin::ai::Detour;
use clawfin::lanes::kernel;
use clawfin::physics::PushApart;
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use clawfin::{FixedStep, Random, Table, columns, math};
use glam::{Vec2, vec2};
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const POSTS: [Vec2; 3] = [vec2(-30.0, 0.0), vec2(30.0, 5.0), vec2(0.0, -40.0)];
const SPEED: f32 = 0.15;

columns! {
    #[derive(Clone, Copy, Default)]
    struct Enemy { x: f32, y: f32, radius: f32, health: f32, goal: [f32; 2], heading: [f32; 2] }
}

struct Game {
    tick: u64,
    enemies: Table<Enemy>,
    crowd: Index,
    walls: Index,
    players: Index,
    wounds: [f32; POSTS.len()],
    /// Each a position and a velocity.
    bullets: Vec<(Vec2, Vec2)>,
    detour: Detour,
    push: PushApart,
}

impl Game {
    fn new(count: u64, backend: Backend) -> Result<Self> {
        let [crowd, mut walls, mut players] = [backend; 3].map(Index::new);
        players.rebuild(Items::shapes(&POSTS.map(|post| Shape::circle(post, 1.0))))?;
        walls.insert(0, Shape::segment([-45.0, -15.0], [-45.0, 15.0]))?;
        walls.insert(1, Shape::rect([40.0, -5.0], [46.0, 20.0]))?;
        walls.insert(2, Shape::circle([0.0, 25.0], 8.0))?;
        let (mut enemies, reach) = (Table::<Enemy>::new(), (count as f32).sqrt());
        for nth in 0..count {
            let mut random = Random::new(1, 0, nth);
            let [x, y] = [reach; 2].map(|reach| random.between(-reach, reach));
            let (radius, health) = (random.between(0.4, 0.6), random.between(2.0, 6.0));
            enemies.spawn(Enemy { x, y, radius, health, ..Enemy::default() });
        }
        let (tick, wounds, bullets, push) = Default::default();
        Ok(Self {
            tick,
            enemies,
            crowd,
            walls,
            players,
            wounds,
            bullets,
            detour: Detour::new(10.0)?,
            push,
        })
    }

    fn step(&mut self) -> Result {
        self.crowd
            .sort_table(&mut self.enemies, |all| Items::circles(&all.x, &all.y, &all.radius))?;
        self.crowd
            .pairs()
            .among(&self.players)
            .for_each(|_, player| self.wounds[player.row()] += 1.0);
        self.shoot()?;
        self.advance()?;
        self.enemies.retain(|enemy| enemy.health > 0.0);
        self.tick += 1;
        Ok(())
    }

    fn shoot(&mut self) -> Result {
        for post in POSTS {
            let nearest = self.crowd.nearest(post, 40.0)?.first();
            if let Some(target) = nearest.and_then(|nearest| self.enemies.get(nearest.key)) {
                let aim = (vec2(target.x, target.y) - post).normalize_or(Vec2::X);
                self.bullets.push((post, 2.0 * aim));
            }
        }
        // A bullet stops at the first enemy or wall on its way.
        for (position, velocity) in std::mem::take(&mut self.bullets) {
            let path = Ray::between(position, position + velocity).radius(0.1);
            let wall = self.walls.cast(path)?.first().map(|hit| hit.distance);
            if let Some(hit) = self.crowd.cast(path.max_distance(wall.unwrap_or(2.0)))?.first() {
                self.enemies.update(hit.key, |enemy| enemy.health -= 2.0);
            } else if wall.is_none() && position.length() < 100.0 {
                self.bullets.push((position + velocity, velocity));
            }
        }
        // The beam burns everything up to the first wall.
        let aim = math::unit_vector(0.02 * self.tick as f32);
        let beam = Ray::new(POSTS[0], aim).radius(0.5).max_distance(80.0);
        let length = self.walls.cast(beam)?.first().map_or(80.0, |hit| hit.distance);
        for hit in self.crowd.cast(beam.max_distance(length))?.all() {
            self.enemies.update(hit.key, |enemy| enemy.health -= 1.0);
        }
        Ok(())
    }

    /// Each enemy goes for a player who is near and wounded.
    fn advance(&mut self) -> Result {
        let enemies = self.enemies.columns_mut();
        let players = self.crowd.neighbours(f32::INFINITY)?.among(&self.players);
        players.map_lanes(
            &mut enemies.goal,
            kernel!(|me| {
                let (mut best, mut goal) = (me.best(), me.position());
                for player in me.neighbours() {
                    let appeal = 0.01 * self.wounds[player.row()] - player.distance();
                    goal = best.offer(&player, appeal).select(player.position(), goal);
                }
                goal
            }),
        )?;
        self.detour.run(&self.crowd, &self.walls, &enemies.goal, &mut enemies.heading)?;
        for (row, [x, y]) in enemies.heading.iter().enumerate() {
            enemies.x[row] += SPEED * x;
            enemies.y[row] += SPEED * y;
        }
        Ok(self.push.run(&self.crowd, &self.walls, None, &mut enemies.x, &mut enemies.y)?)
    }

    /// Plays up to a tick, through frames of these lengths.
    fn play(mut self, ticks: u64, frames: &[Duration]) -> Result<Self> {
        let (mut clock, mut frames) = (FixedStep::new(60), frames.iter().cycle());
        while let Some(&frame) = frames.next().filter(|_| self.tick < ticks) {
            for _ in 0..u64::from(clock.advance(frame)).min(ticks - self.tick) {
                self.step()?;
            }
        }
        Ok(self)
    }
}

fn main() -> Result {
    let ticks: u64 = match std::env::args().nth(1) {
        Some(text) => text.parse().map_err(|_| format!("`{text}` is not a number of ticks"))?,
        None => 3_600,
    };
    let frames = [7, 31, 16].map(Duration::from_millis);
    let mut game = Game::new(100_000, Backend::Grid)?;
    while game.tick < ticks {
        let (start, count) = (Instant::now(), (ticks - game.tick).min(600));
        let until = game.tick + count;
        game = game.play(until, &frames)?;
        let (left, time) = (game.enemies.len(), start.elapsed() / count as u32);
        println!("tick {until}: {left} enemies are left, at {time:.1?} a tick");
    }
    println!("the players' wounds are {:?}; hash {:016x}", game.wounds, game.enemies.hash());
    Ok(())
}

#[test]
fn one_hash_on_every_backend_thread_count_and_frame_rate() {
    let rates = [&[33_333][..], &[6_944], &[900, 41_000, 16_000, 500_000, 0]];
    for (&backend, micros) in Backend::ALL.iter().zip(rates).chain([(&Backend::Grid, rates[2])]) {
        for threads in [1, 3] {
            let frames: Vec<_> = micros.iter().copied().map(Duration::from_micros).collect();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let game = pool.install(|| Game::new(4_000, backend)?.play(200, &frames)).unwrap();
            assert!(game.enemies.len() < 3_800 && game.wounds.iter().any(|&wounds| wounds > 0.0));
            assert_eq!(game.enemies.hash(), 0xb158_ea85_7459_d556, "{backend}, {threads} threads");
        }
    }
}
