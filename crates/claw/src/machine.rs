//! The machine's state, its inputs, and one step.

use crate::claw::TICK;
use crate::stock::{self, Stock};
use crate::{Claw, Dolls, Error, Event, MAX_DOLLS, Phase, Settings, rail};
use clawfin_core::{check, hash, math};
use clawfin_physics::{Blueprint, World};
use clawfin_spatial::Index;
use glam::Vec2;

const CHECKED: &str = "the settings were checked";

/// A claw machine.
///
/// A person or a [`Policy`](crate::Policy) has three inputs: [`aim`](Self::aim), [`drop`](Self::drop)
/// and [`close`](Self::close). The claw does the rest of a try by itself.
///
/// A pile that has been picked flat is hard to grab, so a bin gets an extra doll after five losses in a row, until it
/// has a quarter more than it started with. Extra dolls are light, and so are the replacements in a bin whose dolls
/// have become heavier than average. A doll that falls down a chute goes to the nearest claw that is in the middle of a
/// try.
///
/// Carriages keep their distance, and one whose claw is lowered does not move. Of the others, the one that has waited
/// longest pushes the rest aside. It loses that right of way after 15 s of aiming.
#[derive(Debug)]
pub struct Machine {
    pub(crate) world: World,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
}

/// All that decides a machine's future, besides its world.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) settings: Settings,
    pub(crate) dolls: Dolls,
    pub(crate) claws: Vec<Claw>,
    pub(crate) stock: Stock,
    pub(crate) ticks: u64,
    pub(crate) tries: u64,
    pub(crate) wins: u64,
    pub(crate) prizes: u64,
}

impl Machine {
    /// A machine with a settled pile of random dolls in each bin.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let dolls = Dolls::of(settings.loose_dolls(), MAX_DOLLS)?;
        Ok(Self::build(settings, dolls, true))
    }

    /// A machine with these dolls, each a position, a radius and a weight, with ids 1, 2, … in order.
    /// They fall from where they are at the first step. It restocks to `settings.dolls`.
    pub fn with_dolls<P: Into<[f32; 2]>>(
        settings: Settings,
        dolls: impl IntoIterator<Item = (P, f32, f32)>,
    ) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self::build(settings, Dolls::of(dolls, MAX_DOLLS)?, false))
    }

    fn build(settings: Settings, mut dolls: Dolls, settles: bool) -> Self {
        let rules = &settings.rules;
        let mut physics = clawfin_physics::Settings::default();
        // Dolls are ten times the size that the defaults suit.
        (physics.gravity, physics.step_seconds) = ([0.0, rules.gravity], TICK);
        (physics.push_speed, physics.sleep_speed) =
            (10.0 * physics.push_speed, 10.0 * physics.sleep_speed);
        let mut world = World::new(physics).expect(CHECKED);
        for doll in dolls.iter() {
            let body = stock::spawn(&mut world, &settings, doll.position, doll.radius, doll.weight)
                .expect("the doll was checked");
            debug_assert_eq!(
                body.id, doll.id,
                "dolls are spawned first, so that they keep their ids"
            );
        }
        dolls.find_boxes(&world);
        for wall in settings.walls() {
            world.spawn(Blueprint::wall(wall).friction(rules.friction)).expect(CHECKED);
        }
        if settles {
            settings.settle(&mut world);
        }
        // A file takes the dolls' places from their bodies, which may differ in a bit, as with −0.
        dolls.follow(&world);
        let rail = settings.cabinet().min[1];
        let mut last = f32::MIN;
        let hang = |nth| {
            last = math::clamp(settings.home_of(nth), last + settings.claw_pitch(), f32::MAX);
            Claw::new(&mut world, rules, Vec2::new(last, rail)).expect(CHECKED)
        };
        let claws = (0..settings.claws).map(hang).collect();
        let stock = Stock::new(settings.bins);
        let state = State { settings, dolls, claws, stock, ticks: 0, tries: 0, wins: 0, prizes: 0 };
        Self { world, state, events: Vec::new() }
    }

    /// Switches to another backend, at any time. No result changes.
    pub fn set_index(&mut self, index: Index) {
        self.world.set_index(index);
    }

    /// Sends a claw's carriage to `x`, or as near as the rail goes. It waits while another claw has the
    /// right of way. To steer by keys, aim a little to one side of the carriage on every tick.
    pub fn aim(&mut self, claw: usize, x: f32) -> Result<(), Error> {
        check("x", x, f32::MIN..=f32::MAX)?;
        self.claw_in(claw, Phase::Aim)?;
        let [low, high] = self.state.settings.range_of(claw);
        self.state.claws[claw].goal = Some(math::clamp(x, low, high));
        Ok(())
    }

    /// Drops a claw now, however it is swinging. Each arm opens by `opening` radians, up to
    /// [`widest_opening`](crate::Rules::widest_opening).
    pub fn drop(&mut self, claw: usize, opening: f32) -> Result<(), Error> {
        check("opening", opening, 0.0..=self.state.settings.rules.widest_opening)?;
        let claw = self.claw_in(claw, Phase::Aim)?;
        (claw.opening, claw.goal, claw.prizes) = (opening, None, 0);
        claw.enter(Phase::Drop);
        Ok(())
    }

    /// Closes a dropping claw now. Left alone, it closes when it lands.
    pub fn close(&mut self, claw: usize) -> Result<(), Error> {
        self.claw_in(claw, Phase::Drop).map(|claw| claw.enter(Phase::Close))
    }

    fn claw_in(&mut self, claw: usize, needed: Phase) -> Result<&mut Claw, Error> {
        check("claw", claw, 0..=self.state.claws.len() - 1)?;
        match self.state.claws[claw].phase {
            phase if phase == needed => Ok(&mut self.state.claws[claw]),
            phase => Err(Error::Busy { claw, phase, needed }),
        }
    }

    /// Advances one tick, a sixtieth of a second.
    pub fn step(&mut self) {
        self.events.clear();
        let Self { world, state, .. } = self;
        state.ticks += 1;
        rail::drive(&mut state.claws, &state.settings, state.ticks);
        // Only a forged file gives a claw that can lose a part. That claw then stands still.
        for claw in &state.claws {
            let _ = claw.drive(world, &state.settings.rules);
        }
        world.step();
        state.dolls.follow(world);
        self.award_prizes();
        self.end_tries();

        let State { settings, dolls, claws, stock, ticks, .. } = &mut self.state;
        let claws = claws.iter().map(|claw| claw.top.x);
        for doll in stock.restock(settings, *ticks, &mut self.world, dolls, claws) {
            dolls.push(doll).expect("the world has just given it a new id");
            self.events.push(Event::Restocked { doll });
        }
    }

    fn end_tries(&mut self) {
        let State { settings, claws, stock, ticks, tries, wins, .. } = &mut self.state;
        for (number, claw) in claws.iter_mut().enumerate() {
            if claw.follow(&self.world, settings, number) == Ok(true) {
                (claw.ticket, *tries) = (*ticks, *tries + 1);
                *wins += u64::from(claw.prizes > 0);
                claw.losses = if claw.prizes > 0 { 0 } else { claw.losses.saturating_add(1) };
                if claw.losses > 0 && claw.losses.is_multiple_of(settings.rules.top_up_after) {
                    stock.top_up(settings.bay_of(settings.home_of(number)));
                }
                self.events.push(Event::Finished { claw: number, prizes: claw.prizes });
            }
        }
    }

    /// Only a chute leads below the floor.
    fn award_prizes(&mut self) {
        let fallen: Vec<_> = self
            .state
            .dolls
            .iter()
            .filter(|doll| doll.position[1] > self.state.settings.bin.max[1])
            .collect();
        if fallen.is_empty() {
            return;
        }
        self.state.dolls.remove(fallen.iter().map(|doll| doll.id));
        for doll in fallen {
            let distance = |claw: &Claw| (claw.top.x - doll.position[0]).abs();
            let trying = self
                .state
                .claws
                .iter_mut()
                .enumerate()
                .filter(|(_, claw)| claw.phase != Phase::Aim);
            let nearest = trying.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b)));
            let claw = nearest.map(|(number, claw)| {
                claw.prizes = claw.prizes.saturating_add(1);
                number
            });
            self.state.prizes += 1;
            self.world.despawn(doll.id).expect("every doll has a body");
            self.events.push(Event::Prize { doll, claw });
        }
    }

    /// The dolls: columns to draw from, and lookup by id.
    pub fn dolls(&self) -> &Dolls {
        &self.state.dolls
    }

    /// The claws, from the left.
    pub fn claws(&self) -> &[Claw] {
        &self.state.claws
    }

    /// The physics underneath, for the shapes of walls and claws, for contacts and for queries. A
    /// doll's id is its body's.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// What happened in the last tick: prizes by id, then the tries that ended, then new dolls.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The number of ticks so far, not counting those that settled the piles.
    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    /// The number of tries that have ended.
    pub fn tries(&self) -> u64 {
        self.state.tries
    }

    /// The number of those that won anything.
    pub fn wins(&self) -> u64 {
        self.state.wins
    }

    /// The number of dolls that have fallen down a chute.
    pub fn prizes(&self) -> u64 {
        self.state.prizes
    }

    /// A hash of the state: the world's, each doll, each claw's phase and inputs, and the counts.
    pub fn hash(&self) -> u64 {
        let parts = [
            self.world.hash(),
            self.state.dolls.hash(),
            self.state.ticks,
            self.state.tries,
            self.state.wins,
            self.state.prizes,
        ];
        hash::of_words(
            parts
                .into_iter()
                .chain(self.state.claws.iter().map(Claw::hash))
                .chain([self.state.stock.hash()]),
        )
    }
}
