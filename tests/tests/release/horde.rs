//! A horde survival game with no window. Enemies pick a player, keep apart and go around walls. The
//! players hold them off with bullets and a beam.

use clawfin::ai::{Detour, Greedy};
use clawfin::physics::{Bodies, PushApart};
use clawfin::spatial::{Backend, Index, Items, Ray, Shape};
use clawfin::{FixedStep, Random};
use glam::{Vec2, vec2};
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const POSTS: [Vec2; 3] = [vec2(-30.0, 0.0), vec2(30.0, 5.0), vec2(0.0, -40.0)];
const SPEED: f32 = 0.15;
/// The cosine and sine of a beam's turn in a tick. Library sines differ between targets.
const SWEEP: Vec2 = vec2(0.9998, 0.02);

struct Game {
    tick: u64,
    /// Rows are the keys of `crowd`, and index `health`.
    enemies: Bodies,
    health: Vec<f32>,
    crowd: Index,
    walls: Index,
    players: Index,
    wounds: [f32; POSTS.len()],
    beam: Vec2,
    /// Each a position and a velocity.
    bullets: Vec<(Vec2, Vec2)>,
    detour: Detour,
    push: PushApart,
}

impl Game {
    fn new(count: u64, backend: Backend) -> Result<Self> {
        let [crowd, walls, players] = [backend; 3].map(Index::new);
        let mut game = Self {
            tick: 0,
            enemies: Bodies::default(),
            health: Vec::new(),
            crowd,
            walls,
            players,
            wounds: [0.0; POSTS.len()],
            beam: Vec2::X,
            bullets: Vec::new(),
            detour: Detour::new(10.0)?,
            push: PushApart::default(),
        };
        game.players.rebuild(Items::shapes(&POSTS.map(|post| Shape::circle(post, 1.0))))?;
        game.walls.insert(0, Shape::segment([-45.0, -15.0], [-45.0, 15.0]))?;
        game.walls.insert(1, Shape::rect([40.0, -5.0], [46.0, 20.0]))?;
        game.walls.insert(2, Shape::circle([0.0, 25.0], 8.0))?;
        let reach = (count as f32).sqrt();
        for nth in 0..count {
            let mut random = Random::new(1, 0, nth);
            let place = [random.between(-reach, reach), random.between(-reach, reach)];
            game.enemies.spawn(place, random.between(0.4, 0.6), 0)?;
            game.health.push(random.between(2.0, 6.0));
        }
        Ok(game)
    }

    fn step(&mut self) -> Result {
        let enemies = &self.enemies;
        self.crowd.rebuild(Items::circles(enemies.xs(), enemies.ys(), enemies.radii()))?;
        self.crowd.pairs().among(&self.players).for_each(|_, player| {
            self.wounds[player.key() as usize] += 1.0;
        });
        self.shoot()?;
        self.advance()?;
        for row in (0..self.health.len()).rev() {
            if self.health[row] <= 0.0 {
                self.enemies.despawn_row(row);
                self.health.swap_remove(row);
            }
        }
        self.tick += 1;
        Ok(())
    }

    fn shoot(&mut self) -> Result {
        for post in POSTS {
            if let Some(nearest) = self.crowd.nearest(post, 40.0)?.first() {
                let target = self.enemies.at(nearest.key as usize).ok_or("keys are rows")?;
                let aim = (Vec2::from(target.position) - post).normalize_or(Vec2::X);
                self.bullets.push((post, 2.0 * aim));
            }
        }
        // A bullet stops at the first enemy or wall on its way.
        for (position, velocity) in std::mem::take(&mut self.bullets) {
            let path = Ray::between(position, position + velocity).radius(0.1);
            let wall = self.walls.cast(path)?.first().map(|hit| hit.distance);
            if let Some(hit) = self.crowd.cast(path.max_distance(wall.unwrap_or(2.0)))?.first() {
                self.health[hit.key as usize] -= 2.0;
            } else if wall.is_none() && position.length() < 100.0 {
                self.bullets.push((position + velocity, velocity));
            }
        }
        // The beam burns everything up to the first wall.
        self.beam = SWEEP.rotate(self.beam).normalize();
        let beam = Ray::new(POSTS[0], self.beam).radius(0.5).max_distance(80.0);
        let length = self.walls.cast(beam)?.first().map_or(80.0, |hit| hit.distance);
        for hit in self.crowd.cast(beam.max_distance(length))?.all() {
            self.health[hit.key as usize] -= 1.0;
        }
        Ok(())
    }

    /// Each enemy goes for a player who is near and wounded.
    fn advance(&mut self) -> Result {
        let (appeal, mut goals) = (Greedy::new([-1.0, 0.01])?, vec![[0.0; 2]; self.enemies.len()]);
        let players = self.crowd.neighbours(f32::INFINITY)?.among(&self.players);
        players.map(&mut goals, |enemy, players| {
            let place = Vec2::from(enemy.centre());
            let choice = appeal.choose(players.map(|player| {
                let wounds = self.wounds[player.key() as usize];
                (player.key(), [place.distance(player.centre().into()), wounds])
            }));
            choice.map_or(place, |choice| POSTS[choice.key as usize]).into()
        })?;
        let mut headings = goals.clone();
        self.detour.run(&self.crowd, &self.walls, &goals, &mut headings)?;
        let [xs, ys, _] = self.enemies.columns_mut();
        for (row, [x, y]) in headings.into_iter().enumerate() {
            (xs[row], ys[row]) = (xs[row] + SPEED * x, ys[row] + SPEED * y);
        }
        Ok(self.push.run(&self.crowd, &self.walls, None, xs, ys)?)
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

#[test]
fn one_hash_on_every_backend_thread_count_and_frame_rate() {
    let rates = [&[33_333][..], &[6_944], &[900, 41_000, 16_000, 500_000, 0]];
    for (&backend, micros) in Backend::ALL.iter().zip(rates).chain([(&Backend::Grid, rates[2])]) {
        for threads in [1, 3] {
            let frames: Vec<_> = micros.iter().copied().map(Duration::from_micros).collect();
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let game = pool.install(|| Game::new(4_000, backend)?.play(200, &frames)).unwrap();
            assert!(game.health.len() < 3_800 && game.wounds.iter().any(|&wounds| wounds > 0.0));
            assert_eq!(game.enemies.hash(), 0x0ebf_2ceb_1ea6_f9da, "{backend}, {threads} threads");
        }
    }
}
