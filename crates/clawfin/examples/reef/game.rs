//! Fish that flee the larger, chase the smaller, and eat what they catch.

use clawfin::lanes::{Vectors, kernel};
use clawfin::spatial::{Error, Index, Items, Overlaps};
use clawfin::threads::Rows;
use clawfin::{Dice, Random, Table, columns};

const SIGHT: f32 = 200.0;
const FEAR: f32 = 120.0;

columns! {
    #[derive(Clone, Copy, Default)]
    pub struct Fish { pub x: f32, pub y: f32, pub radius: f32 }
}

#[derive(Default)]
pub struct Reef {
    pub seed: u64,
    pub size: [f32; 2],
    pub count: usize,
    /// The state is this and `fish`. The rest is settings, and memory to work in.
    pub tick: u64,
    pub fish: Table<Fish>,
    pub index: Index,
    pub overlaps: Overlaps,
}

impl Reef {
    pub fn step(&mut self) -> Result<(), Error> {
        self.tick += 1;
        self.index.sort_table(&mut self.fish, |all| Items::circles(&all.x, &all.y, &all.radius))?;
        self.swim()?;
        self.eat()?;
        self.refill();
        Ok(())
    }

    fn swim(&mut self) -> Result<(), Error> {
        let (dice, [width, height]) = (Dice::new(self.seed, self.tick), self.size);
        let swim = kernel!(|me| {
            let (radius, near) = (me.radius(), me.neighbours());
            let mut fear = me.sum::<Vectors<_>>();
            for threat in near.nearer_than(FEAR).larger_than(radius * 1.05) {
                let distance = threat.distance();
                let push = threat.offset() * ((distance - FEAR) / (distance * FEAR));
                fear.add(threat.mask() & distance.gt(0.0), push);
            }
            let (away, flees) = (fear.value(), fear.value().has_direction());
            let prey = near.only(!flees).within(SIGHT).smaller_than(radius * 0.95);
            let best = prey.best(radius, |r, it| (r - it.radius()) / (1.0 + it.distance() * 0.02));
            let way = flees.select(away, best.offset());
            let has_aim = way.has_direction();
            let way = has_aim.select(way, dice.directions(me.simd(), me.keys()));
            let speed = (10.0 / (0.3 * radius + 1.0)).max(1.0);
            let to = me.position() + way / way.length() * has_aim.select(1.0, 0.3) * speed;
            (to.x.clamp(radius, width - radius), to.y.clamp(radius, height - radius))
        });
        let fish = self.fish.columns_mut();
        self.index.neighbours(SIGHT)?.map_lanes((&mut fish.x, &mut fish.y), swim)
    }

    fn eat(&mut self) -> Result<(), Error> {
        // The fish have moved only a little, so the index can follow them without a sort.
        self.index.nudge_slots(&self.fish.x, &self.fish.y)?;
        let mut eaten = vec![false; self.fish.len()];
        let columns = (Rows::of(&mut self.fish.radius), Rows::of(&mut eaten));
        // Who eats first matters, so pairs come in order of id.
        self.overlaps.resolve(&self.index, columns, |(radius, eaten), a, partners| {
            for [eater, prey] in partners.by_key().flat_map(|b| [[a, b], [b, a]]) {
                let [big, small] = [radius[eater], radius[prey]];
                if big > 1.1 * small && !eaten[eater] && !eaten[prey] {
                    radius[eater] = (big * big + 0.15 * (small * small)).sqrt();
                    eaten[prey] = true;
                }
            }
        })?;
        Ok(self.fish.despawn_marked(&eaten)?)
    }

    pub fn refill(&mut self) {
        while self.fish.len() < self.count {
            let mut random = Random::new(self.seed, self.tick, self.fish.next_id());
            let [low, high] = match random.unit() {
                ..0.5 => [0.2, 0.6],
                ..0.8 => [0.8, 1.2],
                _ => [1.3, 2.3],
            };
            let radius = (10.0 * random.between(low, high)).max(3.0);
            let [x, y] = self.size.map(|side| random.between(radius, side - radius));
            self.fish.spawn(Fish { x, y, radius });
        }
    }
}
