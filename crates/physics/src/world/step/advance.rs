//! Gives the bodies their new places and velocities, and runs their sleep timers.

use crate::world::continuous::Struck;
use crate::world::detect::{Strips, update};
use crate::world::geometry::clamp_vector;
use crate::world::settings::{MAX_PLACE, Settings};
use crate::world::solver::{Outcome, Solver};
use crate::world::state::{Home, Sleep, State};
use clawfin_core::math;
use clawfin_core::threads::{Rows, Threads};
use glam::Vec2;

/// Rows in one thread's share.
const GRAIN: usize = 1024;

/// What a step writes: where the bodies are, where they were, and the rest.
type Columns<'a> = (
    (Rows<'a, f32>, Rows<'a, f32>, Rows<'a, f32>, Rows<'a, [f32; 2]>, Rows<'a, f32>),
    (Rows<'a, [f32; 2]>, Rows<'a, f32>),
    (Rows<'a, [f32; 3]>, Rows<'a, bool>, Rows<'a, Sleep>, Rows<'a, Home>),
);

/// Takes the solver's velocities and moves.
pub(super) fn apply_moves(state: &mut State, strips: &Strips, solver: &Solver) {
    let Settings { step_seconds, sleep_speed, .. } = state.settings;
    let (len, awake) = (state.bodies.len(), state.awake.rows());
    let [xs, ys, _] = state.bodies.columns_mut();
    let all = state.dynamics.columns_mut();
    let mut columns: Columns<'_> = (
        (
            Rows::of(xs),
            Rows::of(ys),
            Rows::of(&mut all.angle),
            Rows::of(&mut all.velocity),
            Rows::of(&mut all.spin),
        ),
        (Rows::of(&mut all.previous_position), Rows::of(&mut all.previous_angle)),
        (
            Rows::of(&mut all.load),
            Rows::of(&mut all.is_sliding),
            Rows::of(&mut all.sleep),
            Rows::of(&mut all.home),
        ),
    );
    let mover = Mover { strips, solver, step_seconds, per_second: 1.0 / step_seconds, sleep_speed };
    // The awake rows are in no order, so threads can share them only by going through all the rows.
    if awake.len() < len / 4 {
        return awake.iter().for_each(|&row| mover.advance(&mut columns, row as usize));
    }
    Threads::for_jobs(strips.len()).for_each((0..len, columns), GRAIN, |(rows, mut columns)| {
        for row in rows {
            let (.., (_, _, sleeps, _)) = &columns;
            if !sleeps[row].asleep {
                mover.advance(&mut columns, row);
            }
        }
    });
}

struct Mover<'a> {
    strips: &'a Strips,
    solver: &'a Solver,
    step_seconds: f32,
    per_second: f32,
    sleep_speed: f32,
}

impl Mover<'_> {
    #[inline(always)]
    fn advance(&self, columns: &mut Columns<'_>, row: usize) {
        let (
            (xs, ys, angles, velocities, spins),
            (previous_positions, previous_angles),
            (loads, are_sliding, sleeps, homes),
        ) = columns;
        let slot = self.strips.slot_of_awake(row);
        let bodies = &self.solver.batch(slot.strip()).bodies;
        let Outcome { velocity, spin, travel, turn } = bodies.outcome(slot.nth());
        let (position, angle) = (Vec2::new(xs[row], ys[row]), angles[row]);
        previous_positions[row] = position.into();
        previous_angles[row] = angle;
        [xs[row], ys[row]] = clamp_vector(position + travel, MAX_PLACE).into();
        angles[row] = math::wrap_angle(angle + turn);
        velocities[row] = if are_sliding[row] { [0.0; 2] } else { velocity.into() };
        spins[row] = spin;
        update(&mut are_sliding[row], false);
        update(&mut loads[row], [0.0; 3]);
        update(&mut homes[row], Home::in_strip(slot.strip(), slot.nth()));

        // A body that is being pushed out moves, though its velocity is nothing.
        let speed_squared =
            math::max(velocity.length_squared(), (travel * self.per_second).length_squared());
        let allowed = if bodies.is_dynamic(slot.nth()) { self.sleep_speed } else { 0.0 }
            - spin.abs() * bodies.radius(slot.nth());
        let is_at_rest = (allowed >= 0.0) & (speed_squared <= allowed * allowed);
        let sleep = &mut sleeps[row];
        sleep.seconds =
            std::hint::select_unpredictable(is_at_rest, sleep.seconds + self.step_seconds, 0.0);
    }
}

/// Gives each body that the sweep found an impact for the end of its bent path instead.
pub(super) fn apply_impacts(state: &mut State, struck: impl Iterator<Item = Struck>) {
    for Struck { row, position, angle, velocity, spin } in struck {
        let [xs, ys, _] = state.bodies.columns_mut();
        [xs[row], ys[row]] = clamp_vector(position, MAX_PLACE).into();
        let columns = state.dynamics.columns_mut();
        columns.velocity[row] = (velocity + 0.0).into();
        columns.spin[row] = spin + 0.0;
        columns.angle[row] = math::wrap_angle(angle);
        state.wake(row);
    }
}
