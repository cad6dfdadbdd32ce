//! Keeps the two anchors of each hinge and weld together, eight at a time. The levers turn with the bodies at every substep.

use super::bodies::{BodyVector, SolverBodies};
use super::colours::Colours;
use super::pass::Softness;
use super::wide::{Floats, Rows, WideBodies, inverse, set_impulse, stored, two, within};
use crate::world::detect::JointLink;
use crate::world::joint::JointKind;
use crate::world::state::State;
use clawfin_simd::*;

#[derive(Debug, Default)]
pub(super) struct PinConstraints {
    colours: Colours,
    constraints: Vec<WideConstraint>,
    /// For each joint: the two levers, and then the second anchor less the first, and the impulse.
    pins: Vec<Option<[[f32; 4]; 2]>>,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct WideConstraint {
    rows: Rows,
    /// From each body's centre to its anchor.
    levers: [[Floats; 2]; 2],
    inverse_rims: [Floats; 2],
    /// The second anchor less the first.
    separation: [Floats; 2],
    impulse: [Floats; 2],
    /// The bodies' warm start repeats the impulse at the levers that it had. This twist makes up for their turn since.
    correction: [Floats; 2],
}

impl PinConstraints {
    pub(super) fn prepare(&mut self, state: &State, links: &[JointLink], bodies: &SolverBodies) {
        self.pins.clear();
        self.pins.extend(links.iter().map(|link| {
            let joint = &state.joints.all[link.place as usize];
            let is_pinned = matches!(joint.kind, JointKind::Hinge { .. } | JointKind::Weld { .. });
            let rows = bodies.rows(link.ends).filter(|_| is_pinned)?;
            let [(from, a), (to, b)] = [0, 1].map(|end| {
                let (position, rotation) = bodies.frame(state, rows[end], link.things[end]);
                (position, rotation.rotate(joint.anchors[end]))
            });
            let separation = (to - from) + (b - a);
            Some([
                [a.x, a.y, b.x, b.y],
                [separation.x, separation.y, joint.impulses[0], joint.impulses[1]],
            ])
        }));
        self.colours
            .pack(bodies, links.iter().zip(&self.pins).map(|(link, pin)| pin.map(|_| link.ends)));
        self.constraints.resize(self.colours.packs.len(), WideConstraint::default());
        dispatch!(simd => for (constraint, pack) in self.constraints.iter_mut().zip(&self.colours.packs) {
            let pins = pack.items(&self.pins, &None);
            let [ax, ay, bx, by] = records::gather_with(simd, |lane| pins[lane].unwrap_or_default()[0]);
            let [x, y, along_x, along_y] = records::gather_with(simd, |lane| pins[lane].unwrap_or_default()[1]);
            let circles = WideBodies::gather(simd, &bodies.circles, &pack.rows);
            *constraint = WideConstraint {
                rows: pack.rows,
                levers: [stored([ax, ay]), stored([bx, by])],
                inverse_rims: stored([circles.a[3], circles.b[3]]),
                separation: stored([x, y]),
                impulse: stored([along_x, along_y]),
                correction: Default::default(),
            };
        });
    }

    pub(super) fn warm_start(&self, velocities: &mut [BodyVector]) {
        dispatch!(simd => for constraint in &self.constraints {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            apply(&mut bodies, constraint.levers_in_rims(simd), two(simd, &constraint.impulse));
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn solve_soft(&mut self, softness: Softness, velocities: &mut [BodyVector]) {
        dispatch!(simd => for constraint in &mut self.constraints {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let [a, b] = two(simd, &constraint.correction);
            bodies.twist(a, b);
            constraint.solve(softness, &mut bodies);
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    /// Catches up with the bodies' moves, if they have made any, and solves rigidly.
    pub(super) fn relax(
        &mut self,
        substep_moves: Option<&[BodyVector]>,
        velocities: &mut [BodyVector],
    ) {
        dispatch!(simd => for constraint in &mut self.constraints {
            if let Some(moves) = substep_moves {
                constraint.follow(&WideBodies::gather(simd, moves, &constraint.rows));
            }
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            constraint.solve(Softness::RIGID, &mut bodies);
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn store_impulses(&self, state: &mut State, links: &[JointLink]) {
        for (constraint, pack) in self.constraints.iter().zip(&self.colours.packs) {
            for (lane, &place) in pack.places.iter().enumerate() {
                if let Some(link) = links.get(place as usize) {
                    let [x, y, ..] = &mut state.joints.all[link.place as usize].impulses;
                    [*x, *y] =
                        [constraint.impulse[0][lane] + 0.0, constraint.impulse[1][lane] + 0.0];
                }
            }
        }
    }
}

impl WideConstraint {
    #[inline(always)]
    fn levers_in_rims<S: Simd>(&self, simd: S) -> [[f32x8<S>; 2]; 2] {
        let ([ax, ay], [bx, by]) = (two(simd, &self.levers[0]), two(simd, &self.levers[1]));
        let [a, b] = two(simd, &self.inverse_rims);
        [[ax * a, ay * a], [bx * b, by * b]]
    }

    #[inline(always)]
    fn follow<S: Simd>(&mut self, moves: &WideBodies<S>) {
        let simd = moves.a[0].simd;
        let [a, b] = two(simd, &self.inverse_rims);
        let [ax, ay] = turn(&mut self.levers[0], moves.a[2] * a);
        let [bx, by] = turn(&mut self.levers[1], moves.b[2] * b);
        let [x, y] = two(simd, &self.separation);
        self.separation = stored([
            x + (moves.b[0] - moves.a[0]) + (bx - ax),
            y + (moves.b[1] - moves.a[1]) + (by - ay),
        ]);
        let [x, y] = two(simd, &self.impulse);
        self.correction = stored([(ax * y - ay * x) * a, (bx * y - by * x) * b]);
    }

    /// Along both axes at once. The determinant is a sum of terms that are not negative, so it is exact even where a
    /// long lever on a small body makes the two axes nearly the same.
    #[inline(always)]
    fn solve<S: Simd>(&mut self, softness: Softness, bodies: &mut WideBodies<S>) {
        let simd = bodies.a[0].simd;
        let levers @ [[ax, ay], [bx, by]] = self.levers_in_rims(simd);
        let WideBodies { a, b } = &*bodies;
        let [apart_x, apart_y] = two(simd, &self.separation);
        let x = (b[0] - a[0]) - (b[2] * by - a[2] * ay) + apart_x * softness.bias_rate;
        let y = (b[1] - a[1]) + (b[2] * bx - a[2] * ax) + apart_y * softness.bias_rate;

        let (linear, of_a, of_b) = (a[3] + b[3], a[3] + a[3], b[3] + b[3]);
        let crossed = ax * by - ay * bx;
        let turning = of_a * (ax * ax + ay * ay) + of_b * (bx * bx + by * by);
        let mass = inverse(linear * (linear + turning) + of_a * of_b * crossed * crossed);
        let (along_a, along_b) = (of_a * (ax * x + ay * y), of_b * (bx * x + by * y));
        let [old_x, old_y] = two(simd, &self.impulse);
        let new_x =
            (old_x - mass * (linear * x + ax * along_a + bx * along_b)) * softness.mass_scale;
        let new_y =
            (old_y - mass * (linear * y + ay * along_a + by * along_b)) * softness.mass_scale;
        apply(
            bodies,
            levers,
            [set_impulse(&mut self.impulse[0], new_x), set_impulse(&mut self.impulse[1], new_y)],
        );
    }
}

#[inline(always)]
fn apply<S: Simd>(
    bodies: &mut WideBodies<S>,
    [[ax, ay], [bx, by]]: [[f32x8<S>; 2]; 2],
    [x, y]: [f32x8<S>; 2],
) {
    bodies.push(x, y);
    bodies.twist(ax * y - ay * x, bx * y - by * x);
}

/// Turns a lever by a small angle, and returns its change. From the tangent of half the angle, its length stays exact.
#[inline(always)]
fn turn<S: Simd>(lever: &mut [Floats; 2], angle: f32x8<S>) -> [f32x8<S>; 2] {
    let simd = angle.simd;
    let angle = within(angle, splat(simd, 3.0));
    let tangent = angle * (angle * angle * (1.0 / 24.0) + 0.5);
    let sin = (tangent + tangent) / (tangent * tangent + 1.0);
    let [x, y] = two(simd, lever);
    let change = [-(sin * (y + tangent * x)), sin * (x - tangent * y)];
    *lever = stored([x + change[0], y + change[1]]);
    change
}
