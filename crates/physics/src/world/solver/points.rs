//! Solves the contacts of walls and arms, one at a time.

use super::axis::{Axis, on_pair};
use super::bodies::Record;
use super::pass::Pass;
use crate::world::detect::Point;
use crate::world::memory::Touch;
use crate::world::state::State;
use crate::world::tolerances::SLACK;
use clawfin_core::math;
use glam::Vec2;

#[derive(Debug, Default)]
pub(super) struct Rows(Vec<Row>);

#[derive(Clone, Copy, Debug)]
struct Row {
    /// Its place in [`State::points`].
    touch: usize,
    rows: [u32; 2],
    /// Along the normal, against sliding and against rolling.
    axes: [Axis; 3],
    masses: [f32; 3],
    impulses: [f32; 3],
    total: f32,
    /// The most of the second and third impulse for each unit of the first.
    grips: [f32; 2],
    gap: f32,
    slack: f32,
    /// The speed to leave at, and the impulse that this has taken so far.
    bounce: f32,
    kick: f32,
}

impl Rows {
    pub(super) fn prepare(&mut self, state: &State, points: &[Point], velocities: &[Record]) {
        self.0.clear();
        for (touch, point) in points.iter().enumerate() {
            let bodies = point.rows.map(|row| velocities[row as usize]);
            if bodies[0][3] + bodies[1][3] == 0.0 {
                continue;
            }
            let rims = point.rows.map(|row| {
                state.dynamics.properties.get(row as usize).map(|properties| properties.rim)
            });
            let levers = [0, 1].map(|side| {
                rims[side].map_or(Vec2::ZERO, |rim| {
                    (point.gap.on_second() - state.position(point.rows[side] as usize)) / rim
                })
            });
            let rolling = Axis {
                along: Vec2::ZERO,
                rims: [rims[0].zip(rims[1]).map_or(0.0, |(a, b)| -b / a), 1.0],
            };
            let axes = [
                Axis::at(point.gap.normal, levers),
                Axis::at(point.gap.normal.perp(), levers),
                rolling,
            ];
            let ([friction, rolling, restitution], approach) =
                (point.material, -axes[0].speed(&bodies));
            self.0.push(Row {
                touch,
                rows: point.rows,
                axes,
                masses: axes.map(|axis| axis.mass(&bodies)),
                impulses: state.points[touch].impulses,
                total: 0.0,
                grips: [friction, rolling],
                gap: point.gap.distance,
                slack: SLACK * point.gap.radius,
                kick: 0.0,
                bounce: if point.is_hinged && approach > state.settings.bounce_speed {
                    restitution * approach
                } else {
                    0.0
                },
            });
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [Record]) {
        for row in &self.0 {
            on_pair(velocities, row.rows, |bodies| {
                row.axes
                    .iter()
                    .zip(row.impulses)
                    .for_each(|(axis, impulse)| axis.apply(impulse, bodies));
            });
        }
    }

    pub(super) fn push(&mut self, pass: Pass, velocities: &mut [Record]) {
        for row in &mut self.0 {
            on_pair(velocities, row.rows, |bodies| row.keep_apart(pass, bodies));
        }
    }

    pub(super) fn relax(&mut self, pass: Pass, strides: &[Record], velocities: &mut [Record]) {
        for row in &mut self.0 {
            row.gap += row.axes[0].speed(&row.rows.map(|row| strides[row as usize]));
        }
        for row in &mut self.0 {
            on_pair(velocities, row.rows, |bodies| {
                row.keep_apart(pass, bodies);
                row.total += row.impulses[0];
                for nth in [1, 2] {
                    let (axis, limit) = (&row.axes[nth], row.grips[nth - 1] * row.impulses[0]);
                    if limit > 0.0 || row.impulses[nth] != 0.0 {
                        let wanted = row.impulses[nth] - row.masses[nth] * axis.speed(bodies);
                        axis.adjust(
                            &mut row.impulses[nth],
                            math::clamp(wanted, -limit, limit),
                            bodies,
                        );
                    }
                }
            });
        }
    }

    /// Brings each bounce up to its speed, and returns whether any was still short of it.
    pub(super) fn bounce(&mut self, velocities: &mut [Record]) -> bool {
        let mut is_short = false;
        for row in self.0.iter_mut().filter(|row| row.bounce > 0.0 && row.total > 0.0) {
            on_pair(velocities, row.rows, |bodies| {
                let kick = math::max(
                    row.kick + row.masses[0] * (row.bounce - row.axes[0].speed(bodies)),
                    0.0,
                );
                is_short |= (kick - row.kick).abs() > 2e-3 * kick;
                row.axes[0].adjust(&mut row.kick, kick, bodies);
            });
        }
        is_short
    }

    pub(super) fn finish(&self, touches: &mut [Touch]) {
        for row in &self.0 {
            touches[row.touch].settle(row.impulses, row.total + row.kick, row.gap, row.slack);
        }
    }
}

impl Row {
    #[inline(always)]
    fn keep_apart(&mut self, pass: Pass, bodies: &mut [Record; 2]) {
        let new =
            pass.keep_apart(self.gap, self.axes[0].speed(bodies), self.masses[0], self.impulses[0]);
        self.axes[0].adjust(&mut self.impulses[0], new, bodies);
    }
}
