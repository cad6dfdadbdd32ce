//! The rules of eating and bouncing.

use super::diners::Diners;
use super::meal_log::{self, MealLog};
use crate::behaviour::Behaviour;
use crate::players::Players;
use crate::waters::Waters;
use crate::{Event, Rules, Shoal, Species};
use clawfin_core::{Dice, math};
use clawfin_spatial::{Index, Overlaps, Partners};
use glam::Vec2;
use std::sync::Mutex;

/// One tick's eating.
pub(crate) struct EatingPhase<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) waters: &'a Waters,
    pub(crate) behaviour: &'a Behaviour,
    pub(crate) players: &'a Players,
    /// Whether any player is in grace, or keeps the truce after it.
    pub(crate) has_grace: bool,
    pub(crate) dice: Dice,
}

enum Meeting {
    Meal { eater: usize, prey: usize },
    Bounce,
}

impl EatingPhase<'_> {
    /// Marks the `eaten`, and fills `events` with the meals. Rows of `shoal` are slots of `index`, which keeps the fish
    /// as they were before the first meal, and so decides who overlaps.
    pub(crate) fn run(
        &self,
        (index, overlaps): (&Index, &mut Overlaps),
        shoal: &mut Shoal,
        eaten: &mut [bool],
        events: &mut Vec<Event>,
    ) {
        let meals = Mutex::new(std::mem::take(events));
        let fish = Diners::new(shoal, eaten, MealLog::new(&meals));
        let turn = |fish: &mut Diners<'_>, first, partners: Partners<'_>| {
            self.take_turn(fish, first, partners)
        };
        // A zone may have shrunk a fish since the index took its radius.
        let outcome = if self.rules.bounce > 0.0 || !self.rules.zones.is_empty() {
            overlaps.resolve(index, fish, turn)
        } else {
            // Fish only grow here, and only by eating. So one that could eat nothing at the start never will.
            let ratio = self.rules.eat_ratio;
            overlaps.resolve_active(
                index,
                |eater, prey| eater.radius() > ratio * prey.radius(),
                fish,
                turn,
            )
        };
        outcome.expect("there is a row for each slot");
        *events = meal_log::in_order(meals);
    }

    #[inline(always)]
    fn take_turn(&self, fish: &mut Diners<'_>, first: usize, mut partners: Partners<'_>) {
        // Where nothing happens, the order does not matter: such a crowd is not worth sorting.
        if fish.eaten[first]
            || partners.unordered().all(|second| self.meeting(fish, first, second).is_none())
        {
            return;
        }
        for second in partners.by_key() {
            match self.meeting(fish, first, second) {
                Some(Meeting::Meal { eater, prey }) if prey == first => {
                    return self.eat(fish, eater, prey);
                }
                Some(Meeting::Meal { eater, prey }) => self.eat(fish, eater, prey),
                Some(Meeting::Bounce) => self.bounce(fish, [first, second]),
                None => {}
            }
        }
    }

    /// What comes of two fish that overlap. `first` is alive.
    #[inline(always)]
    fn meeting(&self, fish: &Diners<'_>, first: usize, second: usize) -> Option<Meeting> {
        let radii = &fish.radius;
        let outsizes =
            |&(eater, prey): &(usize, usize)| radii[eater] > self.rules.eat_ratio * radii[prey];
        match [(first, second), (second, first)].into_iter().find(outsizes) {
            _ if fish.eaten[second] => None,
            Some((eater, prey)) => {
                self.may_eat(fish, eater, prey).then_some(Meeting::Meal { eater, prey })
            }
            None => {
                let both_move =
                    || [first, second].iter().all(|&row| self.species(fish, row).speed > 0.0);
                let is_spared = || self.has_grace && self.grace_stops_push(fish, first, second);
                (self.rules.bounce > 0.0 && both_move() && !is_spared()).then_some(Meeting::Bounce)
            }
        }
    }

    #[inline]
    fn may_eat(&self, fish: &Diners<'_>, eater: usize, prey: usize) -> bool {
        let is_player = |row: usize| self.players.owner(fish.fixed.id[row]).is_some();
        self.species(fish, eater).eats
            && (self.rules.versus || !(is_player(eater) && is_player(prey)))
            && !(self.has_grace && self.grace_stops_meal(fish, eater, prey))
            && self.behaviour.allows(|row| fish.fish(row), eater, prey)
    }

    #[inline(never)]
    fn grace_stops_meal(&self, fish: &Diners<'_>, eater: usize, prey: usize) -> bool {
        let [eater, prey] = [eater, prey].map(|row| self.players.of_fish(fish.fixed.id[row]));
        let holds_back = eater.is_some_and(|eater| eater.grace > 0 || eater.keeps_truce);
        prey.is_some_and(|prey| prey.grace > 0 || holds_back)
    }

    #[inline(never)]
    fn grace_stops_push(&self, fish: &Diners<'_>, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|row| self.players.of_fish(fish.fixed.id[row]));
        first.zip(second).is_some_and(|(first, second)| first.grace > 0 || second.grace > 0)
    }

    #[inline]
    fn species(&self, fish: &Diners<'_>, row: usize) -> &Species {
        &self.rules.species[usize::from(fish.fixed.species[row])]
    }

    fn eat(&self, fish: &mut Diners<'_>, eater: usize, prey: usize) {
        fish.eaten[prey] = true;
        let mut gain = self.rules.growth * self.species(fish, prey).food_value;
        if let Some(player) = self.players.of_fish(fish.fixed.id[eater])
            && self.players.owner(fish.fixed.id[prey]).is_none()
        {
            gain *= player.eased(self.rules, 1.0, self.rules.head_start.growth);
        }
        let (position, radius) = (fish.position(eater), fish.radius[eater]);
        let prey = fish.fish(prey);
        fish.meals.push(Event::Ate { eater: fish.fixed.id[eater], prey });
        let grown = (radius * radius + gain * (prey.radius * prey.radius)).sqrt();
        fish.place(
            eater,
            position,
            math::min(grown, math::max(self.waters.cap_at(position), radius)),
        );
    }

    /// Parts two fish from where they are by now, so that a crowd's pushes cannot add up to a leap.
    #[inline(always)]
    fn bounce(&self, fish: &mut Diners<'_>, rows: [usize; 2]) {
        let places = rows.map(|row| Vec2::from(fish.position(row)));
        let (radii, offset) = (rows.map(|row| fish.radius[row]), places[1] - places[0]);
        let overlap = radii[0] + radii[1] - offset.length();
        if overlap > 0.0 {
            self.part(fish, rows, places, radii, overlap);
        }
    }

    #[inline(never)]
    fn part(
        &self,
        fish: &mut Diners<'_>,
        rows: [usize; 2],
        places: [Vec2; 2],
        radii: [f32; 2],
        overlap: f32,
    ) {
        let offset = places[1] - places[0];
        let any_way = || Vec2::from(self.dice.direction(!fish.fixed.id[rows[1]]));
        let push = offset.try_normalize().unwrap_or_else(any_way) * (overlap * self.rules.bounce);
        // Mass goes with area. Their radii are too alike for this ratio to be extreme.
        let ratio = radii[0] / radii[1];
        let first_share = 1.0 / (1.0 + ratio * ratio);
        for (side, share) in [-first_share, 1.0 - first_share].into_iter().enumerate() {
            let to = self.waters.inside((places[side] + push * share).into(), radii[side]);
            let (place, radius) = self.waters.passage(places[side].into(), to, radii[side]);
            fish.place(rows[side], place, radius);
        }
    }
}
