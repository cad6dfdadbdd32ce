//! Solves the contacts of walls and arms, one at a time.

use super::bodies::BodyVector;
use super::jacobian::{Jacobian, on_pair};
use super::pass::Pass;
use crate::world::contact::ContactPoint;
use crate::world::detect::ManifoldPoint;
use crate::world::state::State;
use crate::world::tolerances::SLOP;
use clawfin_core::math;
use glam::Vec2;

#[derive(Debug, Default)]
pub(super) struct PointConstraints(Vec<PointConstraint>);

#[derive(Clone, Copy, Debug)]
struct PointConstraint {
    /// Its place in [`State::points`].
    contact: usize,
    rows: [u32; 2],
    /// Normal, tangent and rolling.
    jacobians: [Jacobian; 3],
    effective_masses: [f32; 3],
    impulses: [f32; 3],
    total_impulse: f32,
    /// The coefficients of friction and of rolling resistance.
    frictions: [f32; 2],
    gap: f32,
    slop: f32,
    /// The speed to leave at, and the impulse that this has taken so far.
    bounce_speed: f32,
    bounce_impulse: f32,
}

impl PointConstraints {
    pub(super) fn prepare(
        &mut self,
        state: &State,
        points: &[ManifoldPoint],
        velocities: &[BodyVector],
    ) {
        self.0.clear();
        for (contact, point) in points.iter().enumerate() {
            let bodies = point.rows.map(|row| velocities[row as usize]);
            let inverse_mass = bodies[0][3] + bodies[1][3];
            if inverse_mass == 0.0 {
                continue;
            }
            let jacobians = jacobians(state, point);
            let [friction, rolling_resistance, restitution] = point.material;
            let approach = -jacobians[0].velocity(&bodies);
            let bounces = point.is_hinged && approach > state.settings.bounce_speed;
            self.0.push(PointConstraint {
                contact,
                rows: point.rows,
                jacobians,
                effective_masses: jacobians.map(|jacobian| jacobian.effective_mass(&bodies)),
                impulses: state.points[contact].impulses,
                total_impulse: 0.0,
                frictions: [friction, rolling_resistance],
                gap: point.gap.distance,
                slop: SLOP * point.gap.radius,
                bounce_speed: if bounces { restitution * approach } else { 0.0 },
                bounce_impulse: 0.0,
            });
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [BodyVector]) {
        for constraint in &self.0 {
            on_pair(velocities, constraint.rows, |bodies| {
                for (jacobian, impulse) in constraint.jacobians.iter().zip(constraint.impulses) {
                    jacobian.apply(impulse, bodies);
                }
            });
        }
    }

    pub(super) fn solve_soft(&mut self, pass: Pass, velocities: &mut [BodyVector]) {
        for constraint in &mut self.0 {
            on_pair(velocities, constraint.rows, |bodies| constraint.solve_normal(pass, bodies));
        }
    }

    pub(super) fn relax(
        &mut self,
        pass: Pass,
        substep_moves: &[BodyVector],
        velocities: &mut [BodyVector],
    ) {
        for constraint in &mut self.0 {
            let moves = constraint.rows.map(|row| substep_moves[row as usize]);
            constraint.gap += constraint.jacobians[0].velocity(&moves);
        }
        for constraint in &mut self.0 {
            on_pair(velocities, constraint.rows, |bodies| {
                constraint.solve_normal(pass, bodies);
                constraint.total_impulse += constraint.impulses[0];
                constraint.solve_friction(bodies);
            });
        }
    }

    /// Brings each bounce up to its speed, and returns whether any was still short of it.
    pub(super) fn apply_restitution(&mut self, velocities: &mut [BodyVector]) -> bool {
        let mut is_short = false;
        for constraint in &mut self.0 {
            if constraint.bounce_speed > 0.0 && constraint.total_impulse > 0.0 {
                on_pair(velocities, constraint.rows, |bodies| {
                    is_short |= constraint.solve_bounce(bodies)
                });
            }
        }
        is_short
    }

    pub(super) fn store_impulses(&self, contacts: &mut [ContactPoint]) {
        for constraint in &self.0 {
            contacts[constraint.contact].store_impulses(
                constraint.impulses,
                constraint.total_impulse + constraint.bounce_impulse,
                constraint.gap,
                constraint.slop,
            );
        }
    }
}

impl PointConstraint {
    #[inline(always)]
    fn solve_normal(&mut self, pass: Pass, bodies: &mut [BodyVector; 2]) {
        let new = pass.solve_inequality(
            self.gap,
            self.jacobians[0].velocity(bodies),
            self.effective_masses[0],
            self.impulses[0],
        );
        self.jacobians[0].set_impulse(&mut self.impulses[0], new, bodies);
    }

    /// Returns whether the impulse still changed by much.
    #[inline(always)]
    fn solve_bounce(&mut self, bodies: &mut [BodyVector; 2]) -> bool {
        let old = self.bounce_impulse;
        let shortfall = self.bounce_speed - self.jacobians[0].velocity(bodies);
        let new = math::max(old + self.effective_masses[0] * shortfall, 0.0);
        self.jacobians[0].set_impulse(&mut self.bounce_impulse, new, bodies);
        (new - old).abs() > 2e-3 * new
    }

    /// Friction and rolling resistance, each within its share of the normal impulse.
    #[inline(always)]
    fn solve_friction(&mut self, bodies: &mut [BodyVector; 2]) {
        for nth in [1, 2] {
            let jacobian = &self.jacobians[nth];
            let max_impulse = self.frictions[nth - 1] * self.impulses[0];
            if max_impulse > 0.0 || self.impulses[nth] != 0.0 {
                let unclamped =
                    self.impulses[nth] - self.effective_masses[nth] * jacobian.velocity(bodies);
                let new = math::clamp(unclamped, -max_impulse, max_impulse);
                jacobian.set_impulse(&mut self.impulses[nth], new, bodies);
            }
        }
    }
}

/// The normal, tangent and rolling directions at a point.
#[inline(always)]
fn jacobians(state: &State, point: &ManifoldPoint) -> [Jacobian; 3] {
    let rims =
        point.rows.map(|row| state.dynamics.properties.get(row as usize).map(|body| body.rim));
    let levers = [0, 1].map(|side| {
        rims[side].map_or(Vec2::ZERO, |rim| {
            (point.gap.on_second() - state.position(point.rows[side] as usize)) / rim
        })
    });
    let first_rolls = rims[0].zip(rims[1]).map_or(0.0, |(a, b)| -b / a);
    [
        Jacobian::at(point.gap.normal, levers),
        Jacobian::at(point.gap.normal.perp(), levers),
        Jacobian { linear: Vec2::ZERO, angular: [first_rolls, 1.0] },
    ]
}
