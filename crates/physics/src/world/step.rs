//! One step: collide once, solve in substeps of soft contacts, then move.

use super::World;
use super::detect::{Pairs, Points, Reaches};
use super::memory::{self, Event, Recall, Touch};
use super::settings::{MAX_PLACE, MAX_SPEED};
use super::sleep::Islands;
use super::solver::Solver;
use super::state::State;
use crate::slide::Slide;
use clawfin_internal::vector::{Vec2, held, most, wrapped};
use clawfin_spatial::{Index, Item, Items};

/// The share of a disc's radius, around its centre, that never enters a wall.
const CORE: f32 = 0.25;

/// Memory that one step leaves for the next.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    reaches: Reaches,
    pairs: Pairs,
    points: Points,
    islands: Islands,
    solver: Solver,
    pairs_before: Vec<Touch>,
    points_before: Vec<Touch>,
    lost: Vec<[u64; 2]>,
}

impl World {
    /// Advances by [`step_seconds`](crate::Settings::step_seconds). It cannot fail: motion stops at the
    /// limits of place and speed.
    pub fn step(&mut self) {
        self.state.steps += 1;
        self.events.clear();
        if self.is_still {
            return;
        }
        // Falling asleep can still change the contacts. Only the step after that repeats for ever.
        let was_asleep = self.state.rests.iter().all(|rest| rest.asleep);
        self.state.sort_rows();
        self.state.forget_moves();
        self.collide();
        let Self { state, scratch, events, .. } = self;
        let any_awake = scratch.islands.wake(state, &scratch.pairs, &scratch.points);
        scratch.solver.run(state, &scratch.pairs, &scratch.points, events);
        // Two things may touch at several points, so their events take all of those together.
        memory::compare(&scratch.points_before, &state.points, events);
        events.sort_unstable_by_key(Event::ids);
        self.advance();
        self.is_still = was_asleep && !any_awake;
    }

    /// Finds this step's contacts, and gives them what they had in the last.
    fn collide(&mut self) {
        let Self { state, scratch, view, events, .. } = self;
        let Scratch { reaches, pairs, points, pairs_before, points_before, lost, .. } = scratch;
        std::mem::swap(&mut state.pairs, pairs_before);
        std::mem::swap(&mut state.points, points_before);
        let index = reaches.index(state, view.forget());
        points.begin(state);
        pairs.find(state, index, points, Recall::new(pairs_before, lost));
        events.extend(lost.iter().map(|&ids| Event::Ended { ids }));
        points.finish(state, index, reaches, Recall::new(points_before, lost));

        // What has lost its support must not sleep on in mid-air.
        let may_sleep = state.settings.sleep;
        for id in lost.drain(..).flatten().filter(|_| may_sleep) {
            if let Some(row) = state.sorted_row(id).filter(|&row| state.rests[row].asleep) {
                state.rests[row].seconds = 0.0;
            }
        }
    }

    /// Takes the solver's velocities and moves.
    fn advance(&mut self) {
        let Self { state, scratch, wall_index, .. } = self;
        let walls = wall_index.get_or_insert_with(|| state.index_walls());
        let (seconds, sleep_speed) = (state.settings.step_seconds, state.settings.sleep_speed);
        let per_second = 1.0 / seconds;
        let legal = |vector: Vec2, limit: f32| vector.map(|part| held(part, -limit, limit));
        for row in 0..state.bodies.len() {
            if state.rests[row].asleep {
                continue;
            }
            let (build, radius) = (state.builds[row], state.bodies.radii()[row]);
            let ([velocity, moved], [spin, turned]) = scratch.solver.outcome(row, build.rim);
            let (from, moved) = (state.position(row), legal(moved, MAX_PLACE));
            let clearance = scratch.points.clearance(row);
            // Soft contacts give way to enough speed or force, so a disc's core has a hard stop too.
            let is_fenced = build.inverse_mass > 0.0 && !build.is_arm && !build.surface.sensor;
            let to = if is_fenced && moved.x.abs() + moved.y.abs() > clearance - CORE * radius {
                let meets = |wall: Item<'_>| {
                    let wall = &state.walls[wall.key() as usize];
                    !wall.surface.sensor
                        && wall.surface.meets(&build.surface)
                        && !scratch.points.are_exempt([wall.id, state.bodies.ids()[row]])
                };
                Slide { walls, meets, radius: most(CORE * radius, 0.95 * clearance) }
                    .run(from, moved)
            } else {
                from + moved
            };
            let [xs, ys, _] = state.bodies.columns_mut();
            [xs[row], ys[row]] = legal(to, MAX_PLACE).into();
            state.velocities[row] = legal(velocity, MAX_SPEED).into();
            state.spins[row] = held(spin, -MAX_SPEED, MAX_SPEED);
            state.angles[row] = wrapped(state.angles[row] + held(turned, -MAX_SPEED, MAX_SPEED));
            state.loads[row] = [0.0; 3];

            // A body that is being pushed out moves, though its velocity is nothing.
            let pace = most(velocity.length_squared(), (moved * per_second).length_squared());
            let allowed =
                if build.inverse_mass > 0.0 { sleep_speed } else { 0.0 } - spin.abs() * radius;
            let rests = (allowed >= 0.0) & (pace <= allowed * allowed);
            let rest = &mut state.rests[row];
            rest.seconds = if rests { rest.seconds + seconds } else { 0.0 };
        }
    }
}

impl State {
    fn index_walls(&self) -> Index {
        let (shapes, mut index) = (self.walls.iter().map(|wall| wall.shape), Index::default());
        index.rebuild(Items::shapes(&shapes.collect::<Vec<_>>())).expect("the walls were checked");
        index
    }
}
