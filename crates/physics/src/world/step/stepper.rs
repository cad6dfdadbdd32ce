//! The stages of a step, and the memory that they keep.

use super::{advance, touches};
use crate::world::continuous::{self, Continuous, Review};
use crate::world::detect::{self, Detector, Listing, for_each_strip, strip_count};
use crate::world::event::{self, Event};
use crate::world::solver::{Batch, Solver};
use crate::world::state::{Islands, MAX_STRIPS, Mirror, Resting, State};
use clawfin_core::threads::Threads;
use clawfin_spatial::Index;

/// Islands are looked for once in this many steps, as that is a pass over the contacts which threads cannot share.
const SLEEP_PERIOD: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Stepper {
    pub(crate) resting: Resting,
    detector: Detector,
    solver: Solver,
    continuous: Continuous,
    islands: Islands,
    /// One of each for each strip.
    listings: Box<[Listing; MAX_STRIPS]>,
    reviews: Box<[Review; MAX_STRIPS]>,
    overlaps: Vec<[u64; 2]>,
}

impl Stepper {
    /// Takes the backend of an empty index.
    pub(crate) fn set_backend(&mut self, index: &Index) {
        self.resting =
            Resting { walls: Mirror::on(index.clone()), sleepers: Mirror::on(index.clone()) };
        self.detector.set_backend(index.clone());
    }

    /// Runs one step, and notes in `view` the bodies that it moved.
    pub(crate) fn step(&mut self, state: &mut State, view: &mut Mirror, events: &mut Vec<Event>) {
        state.steps += 1;
        events.clear();
        events.extend(state.parting.drain(..).map(Event::ended));
        self.islands.settle_sleepers(state);
        self.detector.wake(state, &mut self.resting);
        if state.awake.rows().is_empty() {
            state.pages.drop_disturbed();
            events.extend(state.overlaps.awake.drain(..).map(Event::ended));
        } else {
            Threads::for_jobs(strip_count(state.awake.rows().len())).enter(|| {
                self.collide(state);
                self.solve(state, events);
                self.sweep(state, events);
                self.advance(state, events);
            });
            view.note(state.awake.ids().iter().copied());
            view.note(self.continuous.struck().map(|struck| state.bodies.ids()[struck.row]));
            if state.steps.is_multiple_of(SLEEP_PERIOD) {
                self.resting.sleepers.note(self.islands.fall_asleep(state));
            }
        }
        event::merge(events);
    }

    /// Finds this step's contacts, gives them what they had in the last, and hands them to the solver.
    fn collide(&mut self, state: &mut State) {
        let Self { resting, detector, solver, listings, .. } = self;
        let load = |state: &State, strip, proxies: &[_], batch: &mut Batch| {
            batch.load(state, strip, proxies)
        };
        detector.find_pairs(state, resting, listings, &mut solver.batches, load);
        let Detector { strips, crush, .. } = &*detector;
        let scene = detect::Scene { state, resting, strips, crush };
        for_each_strip(
            &mut listings[..strips.len()],
            &mut solver.batches[..],
            |strip, listing, batch| {
                listing.list(&scene, strip);
                batch.begin(scene.state, &listing.links);
            },
        );
        state.pages.drop_disturbed();
    }

    /// Solves, and looks over what came of it.
    fn solve(&mut self, state: &mut State, events: &mut Vec<Event>) {
        let Self { detector: Detector { strips, .. }, solver, listings, reviews, .. } = self;
        let listings = &mut listings[..strips.len()];
        solver.run(state, strips, listings);

        for_each_strip(listings, &mut reviews[..], |strip, listing, review| {
            solver.batch(strip).store_contacts(&mut listing.links.page);
            listing.fused.split(&mut listing.links);
            touches::report(state, strips, solver, listing);
            review.run(strips, solver, strip, &listing.watches);
        });
        events.extend(listings.iter().flat_map(|listing| &listing.events));
    }

    /// Finds the impacts along the solver's moves, and what the sensors see.
    fn sweep(&mut self, state: &mut State, events: &mut Vec<Event>) {
        let Self { resting, detector, solver, continuous, listings, reviews, overlaps, .. } = self;
        let count = detector.strips.len();
        continuous.run(
            &continuous::Scene { state, resting, detector, solver },
            &listings[..count],
            &reviews[..count],
        );

        for body in continuous.bent() {
            state.overlaps.wake(state.id_of(body));
        }
        state.overlaps.awake.sort();
        state.overlaps.awake.dedup();
        let scene = continuous::Scene { state, resting, detector, solver };
        continuous.find_overlaps(&scene, &state.overlaps.awake, overlaps, events);
        std::mem::swap(&mut state.overlaps.awake, overlaps);
    }

    /// Moves the bodies, and keeps their contacts for the next step.
    fn advance(&mut self, state: &mut State, events: &mut Vec<Event>) {
        for (strip, page) in state.pages.strips.iter_mut().enumerate() {
            match self.listings[..self.detector.strips.len()].get_mut(strip) {
                Some(listing) => std::mem::swap(page, &mut listing.links.page),
                None => page.clear(),
            }
        }
        advance::apply_moves(state, &self.detector.strips, &self.solver);
        touches::add_hits(state, self.continuous.hits(), events);
        advance::apply_impacts(state, self.continuous.struck());
    }
}
