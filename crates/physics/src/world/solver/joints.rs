//! Solves hinges and cables, one at a time. Their axes turn with the bodies at every substep.

use super::axis::{Axis, on_pair};
use super::bodies::Record;
use super::pass::{Pass, Softness};
use crate::world::joint::{Kind, Link};
use crate::world::settings::MAX_PLACE;
use crate::world::state::State;
use clawfin_core::math;
use glam::Vec2;

#[derive(Debug, Default)]
pub(super) struct Joints(Vec<Active>);

#[derive(Clone, Copy, Debug)]
struct Active {
    /// Its place in [`State::joints`].
    nth: usize,
    link: Link,
    rows: [u32; 2],
    /// At the start of the step: the second position less the first, and the two angles.
    offset: Vec2,
    angles: [f32; 2],
    /// One over each rim, or 0 for a wall.
    per_rim: [f32; 2],
    /// Now: the second anchor less the first, the levers to them in rims, and the relative angle.
    stretch: Vec2,
    levers: [Vec2; 2],
    twist: f32,
}

impl Joints {
    pub(super) fn prepare(&mut self, state: &State) {
        self.0.clear();
        for (nth, &link) in state.joints.iter().enumerate() {
            let rows = link.ends.map(|id| state.sorted_row(id));
            if rows.iter().flatten().all(|&row| state.dynamics.sleep[row].asleep) {
                continue;
            }
            let [from, to] = rows.map(|row| row.map_or(Vec2::ZERO, |row| state.position(row)));
            let mut joint = Active {
                nth,
                link,
                rows: rows.map(|row| row.unwrap_or(state.bodies.len()) as u32),
                offset: to - from,
                angles: rows.map(|row| row.map_or(0.0, |row| state.dynamics.angle[row])),
                per_rim: rows
                    .map(|row| row.map_or(0.0, |row| 1.0 / state.dynamics.properties[row].rim)),
                stretch: Vec2::ZERO,
                levers: [Vec2::ZERO; 2],
                twist: 0.0,
            };
            joint.place([[0.0; 4]; 2]);
            self.0.push(joint);
        }
    }

    /// Catches up with the bodies' moves, and with a substep of each winch.
    pub(super) fn follow(&mut self, substep: f32, moves: &[Record]) {
        for joint in &mut self.0 {
            joint.place(joint.rows.map(|row| moves[row as usize]));
            if let Kind::Cable { length, speed } = &mut joint.link.kind {
                *length = math::clamp(*length + *speed * substep, 0.0, MAX_PLACE);
            }
        }
    }

    pub(super) fn warm_start(&mut self, velocities: &mut [Record], warmths: &mut [Record]) {
        self.each(velocities, warmths, |joint, bodies| {
            let [x, y, motor, lower, upper] = joint.link.impulses;
            match joint.link.kind {
                Kind::Hinge { .. } => {
                    joint
                        .pin()
                        .iter()
                        .zip([x, y])
                        .for_each(|(axis, impulse)| axis.apply(impulse, bodies));
                    joint.turning(1.0).apply(motor + lower - upper, bodies);
                }
                Kind::Cable { .. } => joint.slackening().apply(x, bodies),
            }
        });
    }

    pub(super) fn solve(&mut self, pass: Pass, velocities: &mut [Record], warmths: &mut [Record]) {
        self.each(velocities, warmths, |joint, bodies| match joint.link.kind {
            Kind::Hinge { start, limits, speed, max_torque } => {
                joint.drive(speed, max_torque * pass.substep, bodies);
                if let Some([lower, upper]) = limits {
                    let angle = math::wrap_angle(joint.twist - start);
                    joint.stop(pass, 3, joint.turning(1.0), angle - lower, 0.0, bodies);
                    joint.stop(pass, 4, joint.turning(-1.0), upper - angle, 0.0, bodies);
                }
                joint.hold(pass.softness, bodies);
            }
            Kind::Cable { length, speed } => {
                let speed = if length > 0.0 { speed } else { 0.0 };
                joint.stop(
                    pass,
                    0,
                    joint.slackening(),
                    length - joint.stretch.length(),
                    speed,
                    bodies,
                );
            }
        });
    }

    pub(super) fn finish(&self, state: &mut State) {
        for &Active { nth, link, .. } in &self.0 {
            state.joints[nth] =
                Link { impulses: link.impulses.map(|impulse| impulse + 0.0), ..link };
        }
    }

    /// Joints warm themselves, so what they do is kept out of the contacts' warm start.
    #[inline(always)]
    fn each(
        &mut self,
        velocities: &mut [Record],
        warmths: &mut [Record],
        job: impl Fn(&mut Active, &mut [Record; 2]),
    ) {
        for joint in &mut self.0 {
            on_pair(velocities, joint.rows, |bodies| {
                let before = *bodies;
                job(joint, bodies);
                for side in 0..2 {
                    let warmth = &mut warmths[joint.rows[side] as usize];
                    *warmth = std::array::from_fn(|nth| {
                        warmth[nth] - (bodies[side][nth] - before[side][nth])
                    });
                }
            });
        }
    }
}

impl Active {
    fn place(&mut self, moves: [Record; 2]) {
        let angles = [0, 1].map(|side| self.angles[side] + moves[side][2] * self.per_rim[side]);
        let arms = [0, 1].map(|side| {
            Vec2::from(math::unit_vector(angles[side])).rotate(self.link.anchors[side])
        });
        let [from, to] = moves.map(|[x, y, ..]| Vec2::new(x, y));
        self.stretch = (self.offset + (arms[1] - arms[0])) + (to - from);
        self.levers = [0, 1].map(|side| arms[side] * self.per_rim[side]);
        self.twist = angles[1] - angles[0];
    }

    fn pin(&self) -> [Axis; 2] {
        [Vec2::X, Vec2::Y].map(|along| Axis::at(along, self.levers))
    }

    fn turning(&self, sign: f32) -> Axis {
        Axis { along: Vec2::ZERO, rims: [-sign * self.per_rim[0], sign * self.per_rim[1]] }
    }

    fn slackening(&self) -> Axis {
        Axis::at(-self.stretch.normalize_or_zero(), self.levers)
    }

    fn drive(&mut self, speed: f32, limit: f32, bodies: &mut [Record; 2]) {
        let (axis, impulse) = (self.turning(1.0), &mut self.link.impulses[2]);
        let wanted = *impulse + axis.mass(bodies) * (speed - axis.speed(bodies));
        axis.adjust(impulse, math::clamp(wanted, -limit, limit), bodies);
    }

    /// Keeps `gap` from going below 0, while something else opens it at `opening`.
    fn stop(
        &mut self,
        pass: Pass,
        nth: usize,
        axis: Axis,
        gap: f32,
        opening: f32,
        bodies: &mut [Record; 2],
    ) {
        let impulse = &mut self.link.impulses[nth];
        let new = pass.keep_apart(gap, axis.speed(bodies) + opening, axis.mass(bodies), *impulse);
        axis.adjust(impulse, new, bodies);
    }

    /// Keeps the two anchors together, along both axes at once.
    fn hold(&mut self, softness: Softness, bodies: &mut [Record; 2]) {
        let [x, y] = self.pin();
        // In `f64`, as a long lever on a small body makes the two axes nearly the same.
        let [xx, xy, yy] = [(x, x), (x, y), (y, y)].map(|(a, b)| f64::from(a.response(&b, bodies)));
        let determinant = xx * yy - xy * xy;
        if determinant <= xx * yy * 1e-6 {
            return;
        }
        let error = Vec2::new(x.speed(bodies), y.speed(bodies)) + self.stretch * softness.rate;
        let [along_x, along_y] = error.to_array().map(f64::from);
        let exact = [yy * along_x - xy * along_y, xx * along_y - xy * along_x];
        for ((axis, exact), impulse) in [x, y].iter().zip(exact).zip(&mut self.link.impulses) {
            let change = softness.mass_scale * (exact / determinant) as f32
                + softness.impulse_scale * *impulse;
            axis.adjust(impulse, *impulse - change, bodies);
        }
    }
}
