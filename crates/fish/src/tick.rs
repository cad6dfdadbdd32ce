//! One tick, phase by phase.
//!
//! Between ticks the fish's rows are the index's slots. The index is the old state that every fish
//! decides from, while the new state is written to the rows.

use crate::decide::Headings;
use crate::eat::EatingPhase;
use crate::famine::starve;
use crate::room::{resized, spare};
use crate::scratch::Scratch;
use crate::state::State;
use crate::swim::swim;
use crate::{Event, Ocean};
use clawfin_core::threads::Threads;

/// A part of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Every fish picks a heading.
    Decide,
    /// Every fish swims.
    Move,
    /// Overlaps are found: the big eat the small, and equals bounce.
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
        let mut scratch = std::mem::take(&mut self.scratch);
        let Scratch { deliberation, player_rows, eaten } = &mut scratch;
        Threads::for_rows(self.fish().len()).enter(|| {
            let player_rows = self.begin_tick(player_rows);
            let headings = self.decider.decide(
                &mut self.state,
                &self.index,
                &self.behaviour,
                player_rows,
                deliberation,
            );
            self.state.ticks += 1;
            finished(Phase::Decide);
            self.swim(headings, player_rows);
            finished(Phase::Move);
            self.eat(player_rows, eaten);
            finished(Phase::Eat);
            self.replace_eaten();
            finished(Phase::Refill);
            self.reindex();
            finished(Phase::Index);
        });
        self.scratch = scratch;
        self.record_step();
    }

    /// Returns the row of each living player.
    fn begin_tick<'a>(&mut self, rows: &'a mut Vec<usize>) -> &'a mut [usize] {
        self.events.clear();
        // Room for a busier tick than any but a giant makes, so that a steady game never allocates.
        self.events.reserve(64 + 2 * spare(self.fish().len()));
        if self.edited {
            self.reindex();
        }
        self.index.use_slots_as_rows();
        // Until the last phase, in case an observer panics.
        self.edited = true;
        let player_rows = resized(rows, self.state.players.living().count());
        self.state.players.find_rows(&self.index, player_rows);
        player_rows
    }

    fn swim(&mut self, headings: &[Headings], player_rows: &[usize]) {
        let State { settings, shoal, players, .. } = &mut self.state;
        swim(shoal, headings, &settings.rules, &self.waters);
        players.follow(shoal, player_rows);
    }

    fn eat(&mut self, player_rows: &mut [usize], eaten: &mut Vec<bool>) {
        let (dice, State { settings, shoal, players, meals, .. }) =
            (self.state.dice(), &mut self.state);
        let rules = &settings.rules;
        // Fish swim only a few units, so the index that they decided from still serves. A fish that
        // a wall threw far would widen every search, and then a rebuild is cheaper.
        let farthest_swim = rules.top_speed.max(rules.min_speed);
        if !self
            .index
            .nudge_slots(shoal.xs(), shoal.ys())
            .is_ok_and(|drift| drift <= 3.0 * farthest_swim)
        {
            shoal.sort_into(&mut self.index);
            players.find_rows(&self.index, player_rows);
        }
        let eaten = resized(eaten, shoal.len());
        eaten.fill(false);
        let (waters, behaviour, events) = (&self.waters, &self.behaviour, &mut self.events);
        let has_grace = players.living().any(|player| player.grace > 0 || player.keeps_truce);
        let phase = EatingPhase { rules, waters, behaviour, players, has_grace, dice };
        phase.run((&self.index, &mut self.overlaps), shoal, eaten, events);
        *meals += events.len() as u64;
        players.follow(shoal, player_rows);
        starve(&mut self.state, player_rows);
        self.state.players.tally(&mut self.events);
        self.state.players.spend_grace(&self.state.settings.rules);
        self.state.shoal.table.despawn_marked(eaten).expect("there is a mark for each fish");
    }

    fn replace_eaten(&mut self) {
        self.spawner.refill(&mut self.state, &self.waters, Some(&self.index), |fish| {
            self.events.push(Event::Appeared { fish });
        });
    }
}
