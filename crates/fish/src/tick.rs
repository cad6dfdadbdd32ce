//! One tick, phase by phase.
//!
//! Between ticks the fish's rows are the index's slots. The index is the old state that every fish
//! decides from, while the new state is written to the rows.

use crate::decide::Headings;
use crate::eat::Feast;
use crate::refill::refill;
use crate::swim::swim;
use crate::{Event, Ocean};
use bumpalo::Bump;
use clawfin_internal::parallel::Threads;
use clawfin_internal::random::Dice;
use clawfin_spatial::LANES;
use std::sync::PoisonError;

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Every fish picks a heading.
    Decide,
    /// Every fish swims.
    Move,
    /// Overlaps are found, and the big eat the small.
    Eat,
    /// Newcomers appear.
    Refill,
    /// The index is rebuilt, for the game's queries and the next tick's decisions.
    Index,
}

impl Phase {
    /// Every phase, in the order that they run.
    pub const ALL: &[Self] = &[Self::Decide, Self::Move, Self::Eat, Self::Refill, Self::Index];

    /// The phase's name, in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Decide => "decide",
            Self::Move => "move",
            Self::Eat => "eat",
            Self::Refill => "refill",
            Self::Index => "index",
        }
    }
}

impl Ocean {
    /// Advances one tick, a sixtieth of a second, on the threads of the current rayon pool.
    pub fn step(&mut self) {
        self.step_observed(|_| {});
    }

    /// Like [`step`](Self::step), and calls `finished` after each phase: the place to read a clock.
    /// It may be called on one of the pool's threads.
    pub fn step_observed(&mut self, mut finished: impl FnMut(Phase) + Send) {
        let mut scratch =
            std::mem::take(self.scratch.get_mut().unwrap_or_else(PoisonError::into_inner));
        scratch.reset();
        let bump = &mut scratch;
        Threads::for_bodies(self.fish.len()).enter(|| {
            let bump = &mut *bump;
            self.begin_tick();
            let headings = self.decide(bump);
            finished(Phase::Decide);
            swim(&mut self.fish, headings, &self.settings);
            finished(Phase::Move);
            self.eat(bump);
            finished(Phase::Eat);
            self.replace_eaten();
            finished(Phase::Refill);
            self.reindex();
            finished(Phase::Index);
        });
        self.scratch = scratch.into();
    }

    fn begin_tick(&mut self) {
        self.ticks += 1;
        self.events.clear();
        // Room for a busier tick than any but a giant makes, so that a steady game never allocates.
        self.events.reserve(64 + self.fish.len() / 4);
        if self.edited {
            self.reindex();
        }
        // Until the last phase, in case an observer panics.
        self.edited = true;
    }

    fn decide<'a>(&self, scratch: &'a Bump) -> &'a [Headings] {
        let headings = scratch.alloc_slice_fill_default(self.index.block_count());
        self.mind.decide(&self.index, self.dice(), headings);
        for player in self.players.iter() {
            if let Some(row) = self.fish.row_of(player.id) {
                let [xs, ys] = &mut headings[row / LANES];
                [xs[row % LANES], ys[row % LANES]] = player.heading;
            }
        }
        headings
    }

    fn eat(&mut self, scratch: &Bump) {
        // Fish swim only a few units, so the index that they decided from still serves. A fish that
        // a wall threw far would widen every search, and then a rebuild is cheaper.
        let rules = &self.settings.rules;
        let farthest_swim = rules.top_speed.max(rules.min_speed);
        if !self
            .index
            .nudge_slots(self.fish.xs(), self.fish.ys())
            .is_ok_and(|drift| drift <= 3.0 * farthest_swim)
        {
            self.reindex();
            self.edited = true;
        }
        let eaten = scratch.alloc_slice_fill_copy(self.fish.len(), false);
        let feast = Feast {
            rules: &self.settings.rules,
            fish: &mut self.fish,
            eaten,
            events: &mut self.events,
        };
        feast.run(&self.index, &mut self.overlaps);
        self.meals += self.events.len() as u64;
    }

    fn replace_eaten(&mut self) {
        for event in &self.events {
            if let Event::Ate { prey, .. } = event {
                self.players.remove(prey.id, prey.radius);
            }
        }
        self.players.update_reference(&self.fish);
        let dice = self.dice();
        refill(&mut self.fish, &self.settings, self.players.reference_radius, dice, |fish| {
            self.events.push(Event::Appeared { fish });
        });
    }

    pub(crate) fn dice(&self) -> Dice {
        Dice::new(self.settings.seed, self.ticks)
    }

    pub(crate) fn reindex(&mut self) {
        self.fish.sort_into(&mut self.index).expect("motion and growth stop at the index's limits");
        self.edited = false;
    }
}
