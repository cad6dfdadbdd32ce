//! Fills the bins, at the start and as they empty.

use crate::{Doll, Dolls, Rules, Settings};
use clawfin_core::{Dice, Random, hash, math};
use clawfin_physics::{Blueprint, Error, World};

/// New dolls fall in this many ticks apart.
const RESTOCK_TICKS: u64 = 20;
/// Of the corners of a box, in radii.
const BOX_ROUNDING: f32 = 0.15;
const MAX_SETTLING_TICKS: usize = 300;

/// Adds a doll to the world, and returns it with its id.
pub(crate) fn spawn(
    world: &mut World,
    settings: &Settings,
    position: [f32; 2],
    radius: f32,
    weight: f32,
) -> Result<Doll, Error> {
    let rules = &settings.rules;
    // No tick has this number, so the draw is apart from all others.
    let is_box = Dice::new(settings.seed, u64::MAX).random(world.bodies().next_id()).unit()
        < rules.box_share;
    // A doll may have no size or no weight, which a body must.
    let size = math::max(radius, 0.01);
    let body = if is_box {
        // It is made at the origin, where the smallest keeps its shape.
        let half = (Doll::BOX_SIDE / 2.0 - BOX_ROUNDING) * size;
        Blueprint::rect([-half; 2], [half; 2]).rounded(BOX_ROUNDING * size).moved(position)
    } else {
        Blueprint::disc(position, size).rolling_resistance(rules.rolling_resistance)
    };
    let id = world.spawn(body.mass(math::max(weight, 0.01)).friction(rules.friction))?;
    Ok(Doll { id, position, radius, weight, angle: 0.0, is_box })
}

fn random_size(rules: &Rules, random: &mut Random) -> [f32; 2] {
    [rules.doll_radii, rules.doll_weights].map(|[min, max]| random.between(min, max))
}

impl Settings {
    fn stock_of(&self, bin: usize) -> usize {
        (self.dolls + self.bins - 1 - bin) / self.bins
    }

    /// The position, radius and weight of each starting doll, in loose rows that have yet to fall.
    pub(crate) fn loose_dolls(&self) -> impl Iterator<Item = ([f32; 2], f32, f32)> {
        let cell = 2.0 * self.rules.doll_radii[1];
        let columns = ((self.bin.size()[0] / cell - 0.3) as usize).max(1);
        (0..self.bins).flat_map(move |nth| {
            let bin = self.bin_at(nth);
            let mut random = Dice::new(self.seed, 0).random(nth as u64);
            let mut shift = 0.0;
            (0..self.stock_of(nth)).map(move |doll| {
                if doll % columns == 0 {
                    shift = random.unit() * (bin.size()[0] - columns as f32 * cell);
                }
                // A last row that is not full starts anywhere, so that no side is always higher.
                let column = (doll + (shift * 1e3) as usize) % columns;
                let [radius, weight] = random_size(&self.rules, &mut random);
                let x = bin.min[0]
                    + shift
                    + column as f32 * cell
                    + random.between(radius, cell - radius);
                ([x, bin.max[1] - ((doll / columns) as f32 + 0.5) * cell], radius, weight)
            })
        })
    }

    /// Lets the dolls fall and come to rest, behind guards that keep them out of the chutes.
    pub(crate) fn settle(&self, world: &mut World) {
        let top = self.bin.min[1] - 1e5;
        let sides = (0..self.bins)
            .map(|nth| self.bin_at(nth))
            .flat_map(|bin| [self.post(bin.min[0], top, false), self.post(bin.max[0], top, true)]);
        let guards: Vec<u64> = sides
            .filter_map(|side| world.spawn(Blueprint::wall(side).friction(0.0)).ok())
            .collect();
        for tick in 0..MAX_SETTLING_TICKS {
            world.step();
            if tick > 10 && world.velocities().as_flattened().iter().all(|speed| speed.abs() < 0.3)
            {
                break;
            }
        }
        guards
            .into_iter()
            .rev()
            .for_each(|guard| world.despawn(guard).expect("the guard is there"));
    }
}

/// A bin is never topped up past this multiple of its dolls.
const MAX_FILL: f32 = 1.25;

/// What each bin is waiting for.
#[derive(Clone, Debug)]
pub(crate) struct Stock(pub(crate) Vec<Need>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Need {
    Nothing,
    Refill,
    OneMore,
}

impl Stock {
    pub(crate) fn new(bins: usize) -> Self {
        Self(vec![Need::Nothing; bins])
    }

    /// Asks for one more doll in a bin. A pile that has been picked flat then has something to grab.
    pub(crate) fn top_up(&mut self, bin: usize) {
        if self.0[bin] == Need::Nothing {
            self.0[bin] = Need::OneMore;
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        hash::of_words(self.0.iter().map(|&need| need as u64))
    }

    /// Drops a doll into each bin that needs one, away from the claws at `claws`.
    pub(crate) fn restock(
        &mut self,
        settings: &Settings,
        tick: u64,
        world: &mut World,
        dolls: &Dolls,
        claws: impl Iterator<Item = f32> + Clone,
    ) -> Vec<Doll> {
        if !tick.is_multiple_of(RESTOCK_TICKS) {
            return Vec::new();
        }
        let (rules, mut counts, mut new) =
            (&settings.rules, vec![(0, 0.0); settings.bins], Vec::new());
        for doll in dolls.iter() {
            let (count, weight) = &mut counts[settings.bay_of(doll.position[0])];
            (*count, *weight) = (*count + 1, *weight + doll.weight);
        }
        for (nth, (need, (count, total_weight))) in self.0.iter_mut().zip(counts).enumerate() {
            let stock = settings.stock_of(nth);
            let bin = settings.bin_at(nth);
            let share = count as f32 / stock as f32;
            *need = match *need {
                _ if share < rules.restock_below => Need::Refill,
                Need::Refill if count < stock => Need::Refill,
                Need::OneMore if share < MAX_FILL => Need::OneMore,
                _ => Need::Nothing,
            };
            if *need == Need::Nothing {
                continue;
            }
            let mut random = Dice::new(settings.seed, tick).random(nth as u64);
            let [radius, weight] = random_size(rules, &mut random);
            let x = bin.min[0] + random.between(0.2, 0.8) * bin.size()[0];
            // Light dolls are the ones that get won, so a bin would otherwise end up all heavy.
            let [lightest, heaviest] = rules.doll_weights;
            let is_heavy =
                *need == Need::OneMore || total_weight > count as f32 * lightest.midpoint(heaviest);
            let weight = if is_heavy { lightest + (weight - lightest) / 3.0 } else { weight };
            if claws.clone().all(|claw| (claw - x).abs() > rules.claw_spacing / 2.0 + radius) {
                // A world that has run out of room or of ids takes no more dolls.
                new.extend(spawn(world, settings, [x, bin.min[1] - 2.0 * radius], radius, weight));
                if *need == Need::OneMore {
                    *need = Need::Nothing;
                }
            }
        }
        new
    }
}
