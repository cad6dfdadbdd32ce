//! One step: collide once, solve in substeps of soft contacts, sweep what is fast, then move.

use super::continuous::{Continuous, Scene, Struck};
use super::detect::Contacts;
use super::memory::{self, Event, Recall, Touch};
use super::settings::{MAX_PLACE, limited};
use super::sleep::Islands;
use super::solver::{Outcome, Solver};
use super::state::{Rest, State};
use clawfin_core::math;
use clawfin_spatial::Index;

/// Memory that one step leaves for the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    contacts: Contacts,
    islands: Islands,
    solver: Solver,
    continuous: Continuous,
    /// The last step's pairs and points, and those of them that touched and are gone.
    before: [Vec<Touch>; 2],
    lost: [Vec<Touch>; 2],
    overlaps: Vec<[u64; 2]>,
}

impl Scratch {
    /// Runs the stages of one step, and returns whether any body was awake. `reaches` is filled anew.
    pub(super) fn step(
        &mut self,
        state: &mut State,
        reaches: &mut Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) -> bool {
        state.sort_rows();
        state.forget_moves();

        self.collide(state, reaches, walls, events);
        let any_awake = self.islands.wake(state, &self.contacts);
        self.solver.run(state, &self.contacts, events);
        // Two things may touch at several points, so their events take all of those together.
        memory::compare(memory::touching(&self.before[1]), memory::touching(&state.points), events);
        self.sweep(state, reaches, walls, events);
        self.advance(state);

        memory::merge(events);
        any_awake
    }

    /// Finds this step's contacts, and gives them what they had in the last.
    fn collide(
        &mut self,
        state: &mut State,
        reaches: &mut Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) {
        let ([pairs, points], [lost_pairs, lost_points]) = (&mut self.before, &mut self.lost);
        std::mem::swap(&mut state.pairs, pairs);
        std::mem::swap(&mut state.points, points);
        let recalls = [Recall::new(pairs, lost_pairs), Recall::new(points, lost_points)];
        self.contacts.find(state, reaches, walls, recalls);
        events.extend(lost_pairs.iter().map(|lost| Event::Ended { ids: lost.ids }));

        // What has lost its support must not sleep on in mid-air.
        let may_sleep = state.settings.sleep;
        for id in self.lost.iter().flatten().flat_map(|lost| lost.ids).filter(|_| may_sleep) {
            if let Some(row) = state.sorted_row(id).filter(|&row| state.rests[row].asleep) {
                state.rests[row].seconds = 0.0;
            }
        }
    }

    /// Finds the impacts along the solver's moves, and what the sensors see.
    fn sweep(
        &mut self,
        state: &mut State,
        reaches: &Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) {
        let Self { contacts, solver, continuous, overlaps, .. } = self;
        let scene = Scene { state, contacts, solver, reaches, walls };
        continuous.run(&scene);
        continuous.find_overlaps(&scene, overlaps);

        std::mem::swap(&mut state.overlaps, overlaps);
        let [before, now] =
            [&*overlaps, &state.overlaps].map(|list| list.iter().map(|&ids| (ids, 0.0)));
        memory::compare(before, now, events);
        let is_disc =
            |thing: u32| state.builds.get(thing as usize).is_some_and(|build| !build.is_arm);
        let hit = |&(things, impulse): &([u32; 2], f32)| (state.ids_of(things), impulse);
        let mut hits = [Vec::new(), Vec::new()];
        for found in continuous.hits() {
            hits[usize::from(!found.0.into_iter().all(is_disc))].push(hit(found));
        }
        for (list, hits) in [&mut state.pairs, &mut state.points].into_iter().zip(hits) {
            memory::add_hits(list, hits, events);
        }
    }

    /// Takes the new velocities and moves.
    fn advance(&self, state: &mut State) {
        let (seconds, sleep_speed) = (state.settings.step_seconds, state.settings.sleep_speed);
        let per_second = 1.0 / seconds;
        for row in 0..state.bodies.len() {
            if state.rests[row].asleep {
                continue;
            }
            let Outcome { velocity, spin, travel, turn } = self.solver.outcome(state, row);
            let to = limited(state.position(row) + travel, MAX_PLACE);
            let [xs, ys, radii] = state.bodies.columns_mut();
            [xs[row], ys[row]] = to.into();
            (state.velocities[row], state.spins[row]) = (velocity.into(), spin);
            state.angles[row] = math::wrap_angle(state.angles[row] + turn);
            state.loads[row] = [0.0; 3];

            // A body that is being pushed out moves, though its velocity is nothing.
            let pace = math::max(velocity.length_squared(), (travel * per_second).length_squared());
            let is_dynamic = state.builds[row].inverse_mass > 0.0;
            let allowed = if is_dynamic { sleep_speed } else { 0.0 } - spin.abs() * radii[row];
            let rests = (allowed >= 0.0) & (pace <= allowed * allowed);
            let rest = &mut state.rests[row];
            rest.seconds = if rests { rest.seconds + seconds } else { 0.0 };
        }
        for Struck { row, position, angle, velocity, spin } in self.continuous.struck() {
            let [xs, ys, _] = state.bodies.columns_mut();
            [xs[row], ys[row]] = limited(position, MAX_PLACE).into();
            (state.velocities[row], state.spins[row]) = (velocity.into(), spin);
            (state.angles[row], state.rests[row]) = (math::wrap_angle(angle), Rest::default());
        }
    }
}
