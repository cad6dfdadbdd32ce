//! Phase 4: newcomers bring each species back to its count, and gather around the players.

use crate::arrivals::{Arrival, Quota};
use crate::player::Player;
use crate::spawn_regions::SpawnRegions;
use crate::state::State;
use crate::waters::Waters;
use crate::{Fish, Rules, Settings, Shoal, SizeBand};
use clawfin_core::{Dice, Random, math};
use clawfin_spatial::{Best, Index, Items, MAX_COORDINATE, Rect, Search, Shape};
use glam::Vec2;

/// A newcomer that finds no place in this many tries waits for the next tick.
const TRIES: usize = 64;
/// The radii of the food that a head start brings, as shares of the largest that the player can eat.
const FOOD_SIZES: [f32; 2] = [0.45, 0.95];
const WITHIN_LIMITS: &str = "fish and rules are within the index's limits";

/// What refilling keeps between ticks.
#[derive(Debug)]
pub(crate) struct Spawner {
    regions: SpawnRegions,
    /// The living players, by id, if the rules care where they are.
    players: Index,
    player_columns: [Vec<f32>; 3],
}

impl Spawner {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            regions: SpawnRegions::new(settings),
            players: Index::default(),
            player_columns: Default::default(),
        }
    }

    /// Adds the newcomers. With `index`, which is of the fish before this tick's meals, some of them
    /// arrive around the players.
    pub(crate) fn refill(
        &mut self,
        state: &mut State,
        waters: &Waters,
        index: Option<&Index>,
        mut appeared: impl FnMut(Fish),
    ) {
        self.locate_players(state);
        let (dice, State { settings, shoal, players, ticks, .. }) = (state.dice(), state);
        let (rules, mut counts) = (&settings.rules, census(shoal, &settings.rules));
        let reference = if rules.difficulty.enabled {
            rules.reference_radius
        } else {
            players.reference_radius
        };
        let missing =
            (0..rules.species.len()).map(|nth| settings.count_of(nth).saturating_sub(counts[nth]));
        shoal.reserve(missing.sum());
        let newcomers = Newcomers { spawner: self, rules, waters, reference, dice };
        let mut add = |shoal: &mut Shoal, fish: Option<Fish>| {
            fish.and_then(|fish| shoal.push(fish).ok()).map(&mut appeared).is_some()
        };
        if let Some(index) = index {
            let due = |player: &Player| Quota::of(player, settings);
            let ceiling = settings.count_of(0)
                + players.living().map(|player| due(player).extra()).sum::<f32>() as usize;
            let has_turn = |player: &&Player| {
                (*ticks + player.id.0).is_multiple_of(rules.difficulty.arrival_ticks.into())
            };
            for player in players.living().filter(has_turn) {
                if counts[0] < ceiling
                    && let Some(arrival) = due(player).lacks(player, rules, index)
                {
                    let fish = newcomers.near(player, arrival, shoal.next_id());
                    counts[0] += usize::from(add(shoal, fish));
                }
            }
        }
        for (species, count) in counts.into_iter().take(rules.species.len()).enumerate() {
            for _ in count..settings.count_of(species) {
                if !add(shoal, newcomers.anywhere(species, shoal.next_id())) {
                    break;
                }
            }
        }
    }

    fn locate_players(&mut self, State { settings, players, .. }: &State) {
        let matter = settings.rules.difficulty.enabled || settings.rules.safe_margin > 0.0;
        let [xs, ys, radii] = &mut self.player_columns;
        [&mut *xs, ys, radii].into_iter().for_each(Vec::clear);
        for Player { fish, .. } in players.living().filter(|_| matter) {
            xs.push(fish.position[0]);
            ys.push(fish.position[1]);
            radii.push(fish.radius);
        }
        if !(xs.is_empty() && self.players.is_empty()) {
            self.players.rebuild(Items::circles(xs, ys, radii)).expect(WITHIN_LIMITS);
        }
    }

    /// The players whose rims are within `range` of `place`, if there are any players.
    fn players_near(&self, place: [f32; 2], range: f32) -> Option<Search<'_>> {
        let search = || self.players.touching(Shape::circle(place, range)).expect(WITHIN_LIMITS);
        (!self.players.is_empty()).then(search)
    }
}

/// The number of fish of each species.
fn census(shoal: &Shoal, rules: &Rules) -> [usize; 1 << u8::BITS] {
    let mut counts = [0; _];
    match rules.species.len() {
        1 => counts[0] = shoal.len(),
        _ => shoal.species().iter().for_each(|&species| counts[usize::from(species)] += 1),
    }
    counts
}

/// Draws one tick's newcomers.
struct Newcomers<'a> {
    spawner: &'a Spawner,
    rules: &'a Rules,
    waters: &'a Waters,
    reference: f32,
    dice: Dice,
}

impl Newcomers<'_> {
    /// A fish somewhere in the ocean, by the densities of the zones.
    fn anywhere(&self, species: usize, id: u64) -> Option<Fish> {
        let mut random = self.dice.random(id);
        (0..TRIES).find_map(|_| {
            let (area, zone) = self.spawner.regions.pick(&mut random)?;
            let factor = self.size_factor(zone, &mut random);
            let radius = self.radius(species, zone, self.reference * factor);
            let place = self.place_in(area, radius, &mut random);
            let radius = self
                .host_radius(place)
                .map_or(radius, |host| self.radius(species, zone, host * factor));
            self.admit(species, zone, self.waters.inside(place, radius), radius)
        })
    }

    /// A fish of the first species in a player's surroundings.
    fn near(&self, player: &Player, arrival: Arrival, id: u64) -> Option<Fish> {
        let (mut random, host) = (self.dice.random(id), player.fish);
        (0..TRIES).find_map(|_| {
            let offset = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0));
            let place =
                Vec2::from(host.position) + offset * (host.radius + self.rules.difficulty.range);
            let (place, zone) = (place.into(), self.waters.zone_at(place.into()));
            let factor = match arrival {
                Arrival::Food => {
                    random.between(FOOD_SIZES[0], FOOD_SIZES[1]) / self.rules.eat_ratio
                }
                Arrival::AnyFish => self.size_factor(zone, &mut random),
            };
            let radius = self.radius(0, zone, host.radius * factor);
            let is_barren = zone.is_some_and(|zone| self.rules.zones[zone].density == 0.0);
            let fits = offset.length_squared() <= 1.0 && self.waters.inside(place, radius) == place;
            if fits && !is_barren { self.admit(0, zone, place, radius) } else { None }
        })
    }

    /// The fish, unless it has ended up in another zone, or too near a player.
    fn admit(
        &self,
        species: usize,
        zone: Option<usize>,
        place: [f32; 2],
        radius: f32,
    ) -> Option<Fish> {
        let margin = self.rules.safe_margin;
        let startles = margin > 0.0
            && self.spawner.players_near(place, radius + margin).is_some_and(Search::any);
        (self.waters.zone_at(place) == zone && !startles)
            .then(|| Fish { species: species as u8, ..Fish::new(place, radius, 0) })
    }

    /// The radius of the nearest player whose level counts at `place`.
    fn host_radius(&self, place: [f32; 2]) -> Option<f32> {
        let (difficulty, mut nearest) = (&self.rules.difficulty, Best::default());
        self.spawner
            .players_near(place, difficulty.range)
            .filter(|_| difficulty.enabled)?
            .for_each(|player| {
                let gap = Vec2::from(player.centre()).distance(place.into()) - player.radius();
                nearest.offer(-gap, player.key(), player.radius());
            });
        nearest.into_value()
    }

    fn size_factor(&self, zone: Option<usize>, random: &mut Random) -> f32 {
        let own = zone.map(|zone| &self.rules.zones[zone].newcomers).filter(|own| !own.is_empty());
        let bands = own.unwrap_or(&self.rules.newcomers);
        let SizeBand { from, to, .. } = bands[pick(bands, random)];
        random.between(from, to)
    }

    fn radius(&self, species: usize, zone: Option<usize>, drawn: f32) -> f32 {
        let own = self.rules.species[species].radius;
        let radius = if own > 0.0 { own } else { math::max(drawn, self.rules.min_newcomer_radius) };
        math::min(radius, zone.map_or(MAX_COORDINATE, |zone| self.rules.zones[zone].cap))
    }

    fn place_in(&self, area: Rect, radius: f32, random: &mut Random) -> [f32; 2] {
        let bounds = self.waters.bounds;
        let place = [0, 1].map(|axis| {
            let low = math::max(area.min[axis], bounds.min[axis] + radius);
            random.between(low, math::min(area.max[axis], bounds.max[axis] - radius))
        });
        self.waters.inside(place, radius)
    }
}

/// One of `bands`, by their shares, of which some are above 0.
fn pick(bands: &[SizeBand], random: &mut Random) -> usize {
    let (mut left, mut picked) =
        (random.unit() * bands.iter().map(|band| band.share).sum::<f32>(), 0);
    for (nth, band) in bands.iter().enumerate().filter(|(_, band)| band.share > 0.0) {
        (left, picked) = (left - band.share, nth);
        if left < 0.0 {
            break;
        }
    }
    picked
}

/// Somewhere in `area` for a player's new fish, out of the way of larger ones if there is such a place.
pub(crate) fn safe_start(
    state: &State,
    waters: &Waters,
    index: &Index,
    area: Rect,
) -> ([f32; 2], f32) {
    let (rules, [min, max]) =
        (&state.settings.rules, [area.min, area.max].map(|corner| waters.inside(corner, 0.0)));
    let (mut random, radius) = (state.dice().random(state.shoal.next_id()), rules.reference_radius);
    let mut safest = Best::default();
    for attempt in 0..TRIES as u64 {
        let place = waters.inside([0, 1].map(|axis| random.between(min[axis], max[axis])), radius);
        let mut clearance = rules.sight;
        index.touching(Shape::circle(place, rules.sight)).expect(WITHIN_LIMITS).for_each(|other| {
            if other.radius() > radius {
                clearance = math::min(
                    clearance,
                    Vec2::from(other.centre()).distance(place.into()) - other.radius(),
                );
            }
        });
        safest.offer(clearance, attempt, place);
        if clearance == rules.sight {
            break;
        }
    }
    let place = safest.into_value().unwrap_or(waters.bounds.centre());
    (place, math::min(radius, waters.cap_at(place)))
}
