//! Phase 3: overlapping pairs are taken in order of (lower id, higher id). The big eat the small, and
//! equals bounce.

use crate::behaviour::Behaviour;
use crate::players::Players;
use crate::waters::Waters;
use crate::{Event, Rules, Shoal, Species};
use clawfin_core::{Dice, math};
use clawfin_spatial::Index;
use clawfin_spatial::Overlaps;
use glam::Vec2;

/// One tick's eating. Rows of `shoal` are slots of the index.
pub(crate) struct EatingPhase<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) waters: &'a Waters,
    pub(crate) behaviour: &'a Behaviour,
    pub(crate) players: &'a Players,
    pub(crate) dice: Dice,
    pub(crate) shoal: &'a mut Shoal,
    pub(crate) eaten: &'a mut [bool],
    pub(crate) events: &'a mut Vec<Event>,
}

enum Meeting {
    Meal { eater: usize, prey: usize },
    Bounce,
}

impl EatingPhase<'_> {
    /// The index keeps the fish as they were before the first meal, which decides who overlaps.
    pub(crate) fn run(mut self, index: &Index, overlaps: &mut Overlaps) {
        overlaps.for_each(index, |first, mut partners| {
            // Where nothing happens, the order does not matter: such a crowd is not worth sorting.
            if self.eaten[first]
                || partners.unordered().all(|second| self.meeting(first, second).is_none())
            {
                return;
            }
            for second in partners.by_key() {
                match self.meeting(first, second) {
                    Some(Meeting::Meal { eater, prey }) if prey == first => {
                        return self.eat(eater, prey);
                    }
                    Some(Meeting::Meal { eater, prey }) => self.eat(eater, prey),
                    Some(Meeting::Bounce) => self.bounce([first, second]),
                    None => {}
                }
            }
        });
    }

    /// What comes of two fish that overlap. `first` is alive.
    #[inline(always)]
    fn meeting(&self, first: usize, second: usize) -> Option<Meeting> {
        let radii = self.shoal.radii();
        let outsizes =
            |&(eater, prey): &(usize, usize)| radii[eater] > self.rules.eat_ratio * radii[prey];
        match [(first, second), (second, first)].into_iter().find(outsizes) {
            _ if self.eaten[second] => None,
            Some((eater, prey)) => {
                self.may_eat(eater, prey).then_some(Meeting::Meal { eater, prey })
            }
            None => {
                let both_move = || [first, second].iter().all(|&row| self.species(row).speed > 0.0);
                (self.rules.bounce > 0.0 && both_move()).then_some(Meeting::Bounce)
            }
        }
    }

    #[inline]
    fn may_eat(&self, eater: usize, prey: usize) -> bool {
        let is_player = |row: usize| self.players.owner(self.shoal.ids()[row]).is_some();
        self.species(eater).eats
            && (self.rules.versus || !(is_player(eater) && is_player(prey)))
            && self.behaviour.allows(self.shoal, eater, prey)
    }

    #[inline]
    fn species(&self, row: usize) -> &Species {
        &self.rules.species[usize::from(self.shoal.species()[row])]
    }

    fn eat(&mut self, eater: usize, prey: usize) {
        self.eaten[prey] = true;
        let gain = self.rules.growth * self.species(prey).food_value;
        let (position, radius) = (self.shoal.position(eater), self.shoal.radii()[eater]);
        let prey = self.shoal.fish(prey);
        self.events.push(Event::Ate { eater: self.shoal.ids()[eater], prey });
        let grown = (radius * radius + gain * (prey.radius * prey.radius)).sqrt();
        self.shoal.place(
            eater,
            position,
            math::min(grown, math::max(self.waters.cap_at(position), radius)),
        );
    }

    /// Parts two fish from where they are by now, so that a crowd's pushes cannot add up to a leap.
    #[inline(always)]
    fn bounce(&mut self, rows: [usize; 2]) {
        let places = rows.map(|row| Vec2::from(self.shoal.position(row)));
        let (radii, offset) = (rows.map(|row| self.shoal.radii()[row]), places[1] - places[0]);
        let overlap = radii[0] + radii[1] - offset.length();
        if overlap > 0.0 {
            self.part(rows, places, radii, overlap);
        }
    }

    #[inline(never)]
    fn part(&mut self, rows: [usize; 2], places: [Vec2; 2], radii: [f32; 2], overlap: f32) {
        let offset = places[1] - places[0];
        let any_way = || Vec2::from(self.dice.direction(!self.shoal.ids()[rows[1]]));
        let push = offset.try_normalize().unwrap_or_else(any_way) * (overlap * self.rules.bounce);
        // Mass goes with area. Their radii are too alike for this ratio to be extreme.
        let ratio = radii[0] / radii[1];
        let first_share = 1.0 / (1.0 + ratio * ratio);
        for (side, share) in [-first_share, 1.0 - first_share].into_iter().enumerate() {
            let to = self.waters.inside((places[side] + push * share).into(), radii[side]);
            let (place, radius) = self.waters.passage(places[side].into(), to, radii[side]);
            self.shoal.place(rows[side], place, radius);
        }
    }
}
