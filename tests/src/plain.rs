//! The classic rules, read plainly: one fish at a time, in id order, with no index and no vector
//! code. It shares only its random numbers with the engine.
//!
//! The caller supplies the two searches. Tests try everything, and the benchmark uses other crates.

use crate::scenes::Scene;
use clawfin::Dice;
use clawfin::fish::{Ocean, Settings};

/// One fish.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Fish {
    pub id: u64,
    pub at: [f32; 2],
    pub radius: f32,
}

/// The fish of an engine's ocean, in id order.
pub fn fish_of(ocean: &Ocean) -> Vec<Fish> {
    let mut fish: Vec<_> =
        ocean.fish().iter().map(|f| Fish { id: f.id, at: f.position, radius: f.radius }).collect();
    fish.sort_by_key(|fish| fish.id);
    fish
}

/// An ocean with no players.
#[derive(Clone, Debug)]
pub struct PlainOcean {
    /// In id order.
    pub fish: Vec<Fish>,
    /// The eater and the prey of each meal of the last tick.
    pub meals: Vec<[u64; 2]>,
    settings: Settings,
    tick: u64,
    last_id: u64,
}

/// What one fish makes of its neighbours.
pub struct Senses {
    me: Fish,
    /// In units of 2⁻³⁰.
    flight: [i64; 2],
    /// The best score so far, and its prey.
    prey: Option<(f32, Fish)>,
}

const FIXED_ONE: f32 = (1 << 30) as f32;

impl Senses {
    /// A fish that has seen nothing yet.
    pub fn new(me: Fish) -> Self {
        Self { me, flight: [0; 2], prey: None }
    }

    /// Whether what it has seen makes it flee.
    pub fn flees(&self) -> bool {
        self.flight != [0; 2]
    }

    /// Takes in another fish, at any distance.
    #[inline]
    pub fn see(&mut self, other: &Fish) {
        let me = self.me;
        let (dx, dy) = (me.at[0] - other.at[0], me.at[1] - other.at[1]);
        let squared = dx * dx + dy * dy;
        if other.radius > 1.05 * me.radius && squared > 0.0 && squared < 120.0 * 120.0 {
            let distance = squared.sqrt();
            let push = (120.0 - distance) / (distance * 120.0);
            self.flight[0] += (dx * push * FIXED_ONE) as i64;
            self.flight[1] += (dy * push * FIXED_ONE) as i64;
        } else if other.radius < 0.95 * me.radius && squared <= 200.0 * 200.0 {
            let score = (me.radius - other.radius) / (1.0 + squared.sqrt() * (1.0 / 50.0));
            if self
                .prey
                .is_none_or(|(best, prey)| score > best || (score == best && other.id < prey.id))
            {
                self.prey = Some((score, *other));
            }
        }
    }
}

impl PlainOcean {
    /// The fish of `scene`. Only the population, bounds and seed of `settings` count.
    pub fn new(scene: &Scene, settings: Settings) -> Self {
        let fish: Vec<_> =
            scene.circles().zip(1..).map(|((at, radius), id)| Fish { id, at, radius }).collect();
        Self { last_id: fish.len() as u64, fish, meals: Vec::new(), settings, tick: 0 }
    }

    /// One tick, in which every fish looks at every other.
    pub fn step(&mut self) {
        let moved = self.fish.iter().map(|&me| {
            let mut senses = Senses::new(me);
            self.fish.iter().for_each(|other| senses.see(other));
            self.swim(&senses)
        });
        self.fish = moved.collect();
        let all = (0..self.fish.len()).flat_map(|a| (a + 1..self.fish.len()).map(move |b| [a, b]));
        let pairs: Vec<_> = all.filter(|&[a, b]| overlap(&self.fish[a], &self.fish[b])).collect();
        self.eat_and_refill(&pairs);
    }

    /// Phases 1 and 2 for one fish.
    #[inline]
    pub fn swim(&self, &Senses { me, flight, prey }: &Senses) -> Fish {
        let ([x, y], share) = match prey {
            _ if flight != [0; 2] => (flight.map(|sum| sum as f32 / FIXED_ONE), 1.0),
            Some((_, prey)) if prey.at != me.at => {
                ([prey.at[0] - me.at[0], prey.at[1] - me.at[1]], 1.0)
            }
            _ => (self.dice().direction(me.id), 0.3),
        };
        let (length, speed) = ((x * x + y * y).sqrt(), (10.0 / (0.3 * me.radius + 1.0)).max(1.0));
        let at = [0, 1].map(|axis| {
            let moved = me.at[axis] + [x, y][axis] / length * share * speed;
            self.inside(axis, me.radius, |_, _| moved)
        });
        Fish { at, ..me }
    }

    /// Phases 3 and 4, given the rows of the overlapping pairs in order.
    pub fn eat_and_refill(&mut self, pairs: &[[usize; 2]]) {
        self.meals.clear();
        let mut eaten = vec![false; self.fish.len()];
        for &[a, b] in pairs {
            for [eater, prey] in [[a, b], [b, a]] {
                let (big, small) = (self.fish[eater].radius, self.fish[prey].radius);
                if !eaten[a] && !eaten[b] && big > 1.1 * small {
                    self.fish[eater].radius = (big * big + 0.15 * (small * small)).sqrt();
                    self.meals.push([self.fish[eater].id, self.fish[prey].id]);
                    eaten[prey] = true;
                }
            }
        }
        let mut eaten = eaten.into_iter();
        self.fish.retain(|_| eaten.next() == Some(false));

        while self.fish.len() < self.settings.count {
            self.last_id += 1;
            let mut random = self.dice().random(self.last_id);
            let factor = match random.unit() - 0.5 {
                ..0.0 => random.between(0.2, 0.6),
                ..0.3 => random.between(0.8, 1.2),
                _ => random.between(1.3, 2.3),
            };
            let radius = (10.0 * factor).max(3.0);
            let at =
                [0, 1].map(|axis| self.inside(axis, radius, |low, high| random.between(low, high)));
            self.fish.push(Fish { id: self.last_id, at, radius });
        }
        self.tick += 1;
    }

    fn inside(&self, axis: usize, radius: f32, place: impl FnOnce(f32, f32) -> f32) -> f32 {
        let (min, max) = (self.settings.bounds.min[axis], self.settings.bounds.max[axis]);
        let (low, high) = (min + radius, max - radius);
        let place = place(low, high);
        if low <= high { place.clamp(low, high) } else { (min + max) / 2.0 }
    }

    fn dice(&self) -> Dice {
        Dice::new(self.settings.seed, self.tick + 1)
    }
}

fn overlap(a: &Fish, b: &Fish) -> bool {
    let (dx, dy, reach) = (a.at[0] - b.at[0], a.at[1] - b.at[1], a.radius + b.radius);
    dx * dx + dy * dy <= reach * reach
}
