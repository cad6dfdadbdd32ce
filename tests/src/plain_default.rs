//! Every rule of an ocean with no players, read plainly: one fish at a time, in order of id, each against every
//! other, with no index and no vector code. It takes its random numbers and its newcomers from the engine.

use clawfin::fish::{Fish, Rules, Settings, Species};
use clawfin::spatial::{MAX_COORDINATE, Sum};
use clawfin::{Dice, math};
use glam::{Vec2, vec2};

/// An ocean under any rules.
#[derive(Clone, Debug)]
pub struct PlainOcean {
    /// In order of id.
    pub fish: Vec<Fish>,
    /// The eater and the prey of each meal of the last tick.
    pub meals: Vec<[u64; 2]>,
    /// How often risk has changed a hunter's choice.
    pub second_thoughts: u32,
    settings: Settings,
    tick: u64,
}

/// How another fish looks to one.
struct Seen {
    offset: Vec2,
    /// The part of the two radii that is not distance.
    rims: f32,
}

impl Seen {
    fn distance(&self) -> f32 {
        math::max(self.offset.length() - self.rims, 0.0)
    }

    /// What to compare the squared length of the offset with.
    fn squared_at(&self, range: f32) -> f32 {
        (range + self.rims) * (range + self.rims)
    }
}

impl PlainOcean {
    /// These fish, in order of id, before the first tick.
    pub fn new(fish: Vec<Fish>, settings: Settings) -> Self {
        Self { fish, meals: Vec::new(), second_thoughts: 0, settings, tick: 0 }
    }

    /// One tick, which ends with these newcomers.
    pub fn step(&mut self, newcomers: impl IntoIterator<Item = Fish>) {
        self.tick += 1;
        let before = self.clone();
        for nth in 0..self.fish.len() {
            let me = before.fish[nth];
            let (heading, flees) = before.decide(&me, &mut self.second_thoughts);
            self.fish[nth] = before.swim(me, heading, flees);
        }
        self.eat_and_starve();
        self.fish.extend(newcomers);
    }

    fn rules(&self) -> &Rules {
        &self.settings.rules
    }

    fn species(&self, fish: &Fish) -> &Species {
        &self.rules().species[usize::from(fish.species)]
    }

    fn farthest(&self, me: &Fish) -> f32 {
        self.rules().sight.max(self.rules().flee_range) * self.species(me).sight
    }

    /// The part of a radius that `me` does not count as distance.
    fn rim(&self, me: &Fish, radius: f32) -> f32 {
        if self.rules().rim_sight { math::max(radius - self.farthest(me) * 0.2, 0.0) } else { 0.0 }
    }

    fn see(&self, me: &Fish, other: &Fish) -> Seen {
        let offset = Vec2::from(other.position) - Vec2::from(me.position);
        Seen { offset, rims: self.rim(me, me.radius) + self.rim(me, other.radius) }
    }

    /// Its heading, and whether it flees.
    fn decide(&self, me: &Fish, second_thoughts: &mut u32) -> (Vec2, bool) {
        let rules = self.rules();
        if self.species(me).speed == 0.0 {
            return (Vec2::ZERO, false);
        }
        let last = unit_or_zero(me.heading.into());
        let [sum, squeeze] = self.pushes(me);
        let flees = has_direction(sum) || (rules.steering && has_direction(squeeze));
        let aim = match flees {
            true if rules.steering => sidestep(sum, squeeze, last),
            true => sum,
            false => {
                self.prey(me, second_thoughts).map_or(Vec2::ZERO, |prey| self.see(me, prey).offset)
            }
        };
        let chases = !flees && has_direction(aim);

        let random = Vec2::from(Dice::new(self.settings.seed, self.tick).direction(me.id));
        let turned = last + random * rules.wander_turn;
        let wander = if rules.steering && has_direction(turned) { turned } else { random };
        let way = if has_direction(aim) { aim } else { wander };
        let way = if chases { way } else { self.mind_walls(me, way, last, flees) };
        let share = match (flees, chases) {
            (true, _) => 1.0 - (1.0 - me.stamina) * (1.0 - rules.stamina.spent_share),
            (_, true) => 1.0,
            _ => rules.wander_share,
        };
        (way / way.length() * share, flees)
    }

    /// The sum of the pushes, and their sum with doubled angles.
    fn pushes(&self, me: &Fish) -> [Vec2; 2] {
        let range =
            (self.rules().flee_range * self.species(me).flight).min(self.farthest(me)).max(1e-3);
        let threats = self.fish.iter().filter(|other| {
            other.radius > me.radius * self.rules().threat_ratio && self.species(other).eats
        });
        let [x, y, squeeze_x, squeeze_y] = Sum::of(threats.filter_map(|threat| {
            let seen = self.see(me, threat);
            let (length, distance) = (seen.offset.length(), seen.distance().min(range));
            let push = seen.offset * ((distance - range) / (length * range));
            let doubled = push.rotate(seen.offset * (-1.0 / length));
            let counts =
                has_direction(seen.offset) && seen.offset.length_squared() < seen.squared_at(range);
            counts.then_some([push.x, push.y, doubled.x, doubled.y])
        }));
        [vec2(x, y), vec2(squeeze_x, squeeze_y)]
    }

    fn prey(&self, me: &Fish, second_thoughts: &mut u32) -> Option<&Fish> {
        let (rules, species) = (self.rules(), self.species(me));
        let sight = rules.sight * species.sight;
        let is_guard = |other: &&Fish| {
            let seen = self.see(me, other);
            other.radius > me.radius
                && self.species(other).eats
                && seen.offset.length_squared() < seen.squared_at(sight)
        };
        let guards: Vec<&Fish> = self.fish.iter().filter(is_guard).collect();
        let is_prey = |other: &&Fish| {
            let seen = self.see(me, other);
            species.eats
                && self.species(other).food_value > 0.0
                && other.radius < me.radius * rules.prey_ratio
                && (other.radius < me.radius / rules.eat_ratio || !rules.only_edible_prey)
                && seen.offset.length_squared() <= seen.squared_at(sight)
        };
        let appeal = |prey: &Fish| {
            let gain = (me.radius - prey.radius) * species.gain * self.species(prey).food_value;
            gain / (self.see(me, prey).distance() * (species.distance / rules.distance_falloff)
                + 1.0)
        };
        let best = |score: &dyn Fn(&Fish) -> f32| {
            let scored = self.fish.iter().filter(is_prey).map(|prey| (score(prey), prey));
            scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
        };
        let by_appeal = best(&appeal);
        if !rules.risk_at_prey || guards.len() > 32 {
            return by_appeal;
        }
        let by_score = best(&|prey| appeal(prey) - self.penalty(me, prey, &guards));
        *second_thoughts += u32::from(by_score != by_appeal);
        by_score
    }

    fn penalty(&self, me: &Fish, prey: &Fish, guards: &[&Fish]) -> f32 {
        let rules = self.rules();
        let steps = guards.iter().map(|guard| {
            let length = Vec2::from(prey.position).distance(guard.position.into());
            let distance = math::max(length - self.rim(me, guard.radius), 0.0);
            ((guard.radius - me.radius) * (rules.risk_falloff * 65536.0)
                / (distance + rules.risk_falloff)) as i64
        });
        let risk = steps.sum::<i64>().min((1 << 30) - 64) as f32 / 65536.0;
        let panic = if risk > me.radius * rules.panic_ratio { rules.panic_weight } else { 0.0 };
        risk * (rules.risk_weight + panic) * self.species(me).risk
    }

    fn mind_walls(&self, me: &Fish, way: Vec2, last: Vec2, flees: bool) -> Vec2 {
        let (rules, bounds) = (self.rules(), self.settings.bounds);
        let range = rules.safe_margin.max(if rules.steering { rules.top_speed } else { 0.0 });
        let (mut is_near, mut inward, mut depth) = (false, Vec2::ZERO, Vec2::ZERO);
        for axis in 0..2 {
            let (low, high) =
                (me.position[axis] - bounds.min[axis], bounds.max[axis] - me.position[axis]);
            let gap = low.min(high) - me.radius;
            is_near |= range > 0.0 && low.min(high) < me.radius + range;
            if gap < range {
                inward[axis] = if low <= high { 1.0 } else { -1.0 };
            }
            if rules.safe_margin > 0.0 {
                depth[axis] = (1.0 - gap / rules.safe_margin).clamp(0.0, 1.0);
            }
        }
        if !is_near {
            return way;
        }
        let way = way.normalize();
        let runs =
            [Vec2::X, vec2(-1.0, -0.0), Vec2::Y, vec2(-0.0, -1.0)].into_iter().zip([1, 1, 0, 0]);
        let open = runs
            .filter(|&(run, across)| -way[across] * inward[across] > 0.5 && run.dot(inward) >= 0.0);
        let liking = |run: Vec2| run.dot(way + last);
        let run = open
            .map(|(run, _)| run)
            .reduce(|best, run| if liking(run) > liking(best) { run } else { best });
        run.filter(|_| flees && rules.steering).unwrap_or(way + inward * depth * 0.5)
    }

    fn swim(&self, mut me: Fish, heading: Vec2, flees: bool) -> Fish {
        let rules = self.rules();
        let speed = (rules.top_speed / (me.radius * rules.drag + 1.0)).max(rules.min_speed);
        let wanted = self.inside(
            Vec2::from(me.position) + heading * (speed * self.species(&me).speed),
            me.radius,
        );
        self.pass(&mut me, wanted);
        me.heading =
            [0, 1].map(|axis| if me.position[axis] == wanted[axis] { heading[axis] } else { 0.0 });
        if rules.stamina.enabled {
            let ticks = if flees {
                -(rules.stamina.flee_ticks as f32)
            } else {
                rules.stamina.rest_ticks as f32
            };
            me.stamina = (me.stamina + 1.0 / ticks).clamp(0.0, 1.0);
        }
        me
    }

    fn inside(&self, place: Vec2, radius: f32) -> [f32; 2] {
        let bounds = self.settings.bounds;
        [0, 1].map(|axis| {
            let (low, high) = (bounds.min[axis] + radius, bounds.max[axis] - radius);
            if low <= high { place[axis].clamp(low, high) } else { bounds.centre()[axis] }
        })
    }

    /// A zone at a wall goes on past it.
    fn cap_at(&self, place: [f32; 2]) -> f32 {
        let zone = self.rules().zones.iter().rev().find(|zone| {
            let area = zone.within(self.settings.bounds);
            (0..2).all(|axis| {
                (zone.area.min[axis] == 0.0 || area.min[axis] <= place[axis])
                    && (zone.area.max[axis] == 1.0 || place[axis] <= area.max[axis])
            })
        });
        zone.map_or(MAX_COORDINATE, |zone| zone.cap)
    }

    /// Moves a fish, or slides it along a zone that is too small for it.
    fn pass(&self, fish: &mut Fish, to: [f32; 2]) {
        let fits = |place: &[f32; 2]| fish.radius <= self.cap_at(*place);
        if fits(&to) || !fits(&fish.position) {
            fish.position = to;
            return;
        }
        let stay = self.inside(fish.position.into(), fish.radius);
        fish.position = [[to[0], stay[1]], [stay[0], to[1]]].into_iter().find(fits).unwrap_or(stay);
        fish.radius = fish.radius.min(self.cap_at(fish.position));
    }

    fn eat_and_starve(&mut self) {
        let (moved, rules) = (self.fish.clone(), self.rules().clone());
        let mut eaten = vec![false; moved.len()];
        self.meals.clear();
        for (a, b) in (0..moved.len()).flat_map(|a| (a + 1..moved.len()).map(move |b| (a, b))) {
            let reach = moved[a].radius + moved[b].radius;
            let squared = Vec2::from(moved[a].position).distance_squared(moved[b].position.into());
            if squared > reach * reach || eaten[a] || eaten[b] {
                continue;
            }
            let outsizes = |&(eater, prey): &(usize, usize)| {
                self.fish[eater].radius > rules.eat_ratio * self.fish[prey].radius
            };
            match [(a, b), (b, a)].into_iter().find(outsizes) {
                Some((eater, prey)) if self.species(&self.fish[eater]).eats => {
                    let (big, small) = (self.fish[eater], self.fish[prey]);
                    let gain = rules.growth * self.species(&small).food_value;
                    let grown =
                        (big.radius * big.radius + gain * (small.radius * small.radius)).sqrt();
                    self.fish[eater].radius = grown.min(self.cap_at(big.position).max(big.radius));
                    self.meals.push([big.id, small.id]);
                    eaten[prey] = true;
                }
                Some(_) => {}
                None => self.bounce(a, b),
            }
        }
        // The eaten still cover the water in this tick.
        self.starve();
        let mut eaten = eaten.into_iter();
        self.fish.retain(|_| eaten.next() == Some(false));
    }

    fn bounce(&mut self, a: usize, b: usize) {
        let [first, second] = [self.fish[a], self.fish[b]];
        let offset = Vec2::from(second.position) - Vec2::from(first.position);
        let overlap = first.radius + second.radius - offset.length();
        let both_move = self.species(&first).speed > 0.0 && self.species(&second).speed > 0.0;
        if self.rules().bounce == 0.0 || !both_move || overlap <= 0.0 {
            return;
        }
        let any_way = Dice::new(self.settings.seed, self.tick).direction(!second.id);
        let push =
            offset.try_normalize().unwrap_or(any_way.into()) * (overlap * self.rules().bounce);
        let ratio = first.radius / second.radius;
        let first_share = 1.0 / (1.0 + ratio * ratio);
        for (nth, mut fish, share) in [(a, first, -first_share), (b, second, 1.0 - first_share)] {
            let to = self.inside(Vec2::from(fish.position) + push * share, fish.radius);
            self.pass(&mut fish, to);
            self.fish[nth] = fish;
        }
    }

    fn starve(&mut self) {
        let (famine, [width, height]) =
            (self.rules().famine, self.settings.bounds.size().map(f64::from));
        let all_parts = 1024.0 * self.fish.len() as f64;
        let scale = (std::f64::consts::PI * all_parts / (width * height)) as f32;
        let parts =
            self.fish.iter().map(|fish| ((fish.radius * fish.radius * scale) as u64).min(1 << 27));
        let cover = (parts.sum::<u64>() as f64 / all_parts) as f32;
        let loss = famine.rate * (cover - famine.cover).clamp(0.0, 1.0);
        for fish in self.fish.iter_mut().filter(|_| famine.enabled) {
            fish.radius -= (fish.radius - famine.lean_radius).max(0.0) * loss;
        }
    }
}

fn has_direction(vector: Vec2) -> bool {
    vector.length_squared() > 1e-30
}

fn unit_or_zero(vector: Vec2) -> Vec2 {
    vector * if has_direction(vector) { 1.0 / vector.length() } else { 0.0 }
}

/// Adds what cancelled among the pushes, across the line of the threats.
fn sidestep(sum: Vec2, squeeze: Vec2, last: Vec2) -> Vec2 {
    let strength = squeeze.length();
    let across = match squeeze.x > 0.0 {
        true => vec2(-squeeze.y, strength + squeeze.x),
        false => vec2(strength - squeeze.x, -squeeze.y),
    };
    let (across, cancelled) = (unit_or_zero(across), (strength - sum.length()).max(0.0));
    let is_backward = across.dot(sum + last * (strength * 0.25)) < 0.0;
    sum + across * if is_backward { -cancelled } else { cancelled }
}
