//! One step: collide once, solve in substeps of soft contacts, sweep what is fast, then move.

use super::contact::{self, ContactCache, ContactPoint};
use super::continuous::{Continuous, Scene, Struck};
use super::detect::Contacts;
use super::dynamics::Sleep;
use super::event::{self, Event};
use super::settings::{MAX_PLACE, Settings};
use super::sleep::Islands;
use super::solver::{Outcome, Solver};
use super::state::State;
use super::vector::clamp_vector;
use clawfin_core::math;
use clawfin_spatial::Index;
use glam::Vec2;

/// Memory that one step leaves for the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    contacts: Contacts,
    islands: Islands,
    solver: Solver,
    continuous: Continuous,
    /// The last step's pairs and points, and those of them that touched and are gone.
    before: [Vec<ContactPoint>; 2],
    lost: [Vec<ContactPoint>; 2],
    overlaps: Vec<[u64; 2]>,
}

impl Scratch {
    /// Runs the stages of one step, and returns whether any body was awake. `broadphase` is filled anew.
    pub(super) fn step(
        &mut self,
        state: &mut State,
        broadphase: &mut Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) -> bool {
        state.sort_rows();
        state.reset_previous_poses();

        self.collide(state, broadphase, walls, events);
        let any_awake = self.islands.wake(state, &self.contacts);
        self.solver.run(state, &self.contacts, events);
        // Two things may touch at several points, so their events take all of those together.
        event::compare(
            contact::touching(&self.before[1]),
            contact::touching(&state.points),
            events,
        );
        self.sweep(state, broadphase, walls, events);
        self.advance(state);
        self.apply_impacts(state);

        event::merge(events);
        any_awake
    }

    /// Finds this step's contacts, and gives them what they had in the last.
    fn collide(
        &mut self,
        state: &mut State,
        broadphase: &mut Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) {
        let [pairs, points] = &mut self.before;
        let [lost_pairs, lost_points] = &mut self.lost;
        std::mem::swap(&mut state.pairs, pairs);
        std::mem::swap(&mut state.points, points);
        let caches = [ContactCache::new(pairs, lost_pairs), ContactCache::new(points, lost_points)];
        self.contacts.find(state, broadphase, walls, caches);
        events.extend(lost_pairs.iter().map(|lost| Event::Ended { ids: lost.ids }));

        // What has lost its support must not sleep on in mid-air.
        let may_sleep = state.settings.sleep;
        for id in self.lost.iter().flatten().flat_map(|lost| lost.ids).filter(|_| may_sleep) {
            if let Some(row) = state.sorted_row(id).filter(|&row| state.dynamics.sleep[row].asleep)
            {
                state.dynamics.sleep[row].seconds = 0.0;
            }
        }
    }

    /// Finds the impacts along the solver's moves, and what the sensors see.
    fn sweep(
        &mut self,
        state: &mut State,
        broadphase: &Index,
        walls: &Index,
        events: &mut Vec<Event>,
    ) {
        let Self { contacts, solver, continuous, overlaps, .. } = self;
        let scene = Scene { state, contacts, solver, broadphase, walls };
        continuous.run(&scene);
        continuous.find_overlaps(&scene, overlaps);

        std::mem::swap(&mut state.overlaps, overlaps);
        let [before, now] =
            [&*overlaps, &state.overlaps].map(|list| list.iter().map(|&ids| (ids, 0.0)));
        event::compare(before, now, events);
        let is_disc = |thing: u32| {
            state
                .dynamics
                .properties
                .get(thing as usize)
                .is_some_and(|properties| !properties.is_arm)
        };
        let hit = |&(things, impulse): &([u32; 2], f32)| (state.ids_of(things), impulse);
        let mut hits = [Vec::new(), Vec::new()];
        for found in continuous.hits() {
            hits[usize::from(!found.0.into_iter().all(is_disc))].push(hit(found));
        }
        for (list, hits) in [&mut state.pairs, &mut state.points].into_iter().zip(hits) {
            contact::add_hits(list, hits, events);
        }
    }

    /// Takes the solver's velocities and moves, and runs the sleep timers.
    fn advance(&self, state: &mut State) {
        let Settings { step_seconds, sleep_speed, .. } = state.settings;
        let per_second = 1.0 / step_seconds;
        let [xs, ys, radii] = state.bodies.columns_mut();
        let columns = state.dynamics.columns_mut();
        let velocities = &mut columns.velocity[..];
        let angles = &mut columns.angle[..];
        let spins = &mut columns.spin[..];
        let loads = &mut columns.load[..];
        for (row, (sleep, properties)) in
            columns.sleep.iter_mut().zip(&columns.properties).enumerate()
        {
            if sleep.asleep {
                continue;
            }
            let Outcome { velocity, spin, travel, turn } =
                self.solver.bodies().outcome(row, properties.rim);
            [xs[row], ys[row]] =
                clamp_vector(Vec2::new(xs[row], ys[row]) + travel, MAX_PLACE).into();
            velocities[row] = velocity.into();
            spins[row] = spin;
            angles[row] = math::wrap_angle(angles[row] + turn);
            loads[row] = [0.0; 3];

            // A body that is being pushed out moves, though its velocity is nothing.
            let speed_squared =
                math::max(velocity.length_squared(), (travel * per_second).length_squared());
            let is_dynamic = properties.inverse_mass > 0.0;
            let allowed = if is_dynamic { sleep_speed } else { 0.0 } - spin.abs() * radii[row];
            let is_at_rest = (allowed >= 0.0) & (speed_squared <= allowed * allowed);
            sleep.seconds = if is_at_rest { sleep.seconds + step_seconds } else { 0.0 };
        }
    }

    /// Gives each body that the sweep found an impact for the end of its bent path instead.
    fn apply_impacts(&self, state: &mut State) {
        let [xs, ys, _] = state.bodies.columns_mut();
        let columns = state.dynamics.columns_mut();
        for Struck { row, position, angle, velocity, spin } in self.continuous.struck() {
            [xs[row], ys[row]] = clamp_vector(position, MAX_PLACE).into();
            columns.velocity[row] = velocity.into();
            columns.spin[row] = spin;
            columns.angle[row] = math::wrap_angle(angle);
            columns.sleep[row] = Sleep::default();
        }
    }
}
