//! Solves contacts of one or two points between bodies of any shape, eight at a time.
//!
//! The two points lie on one face. So one friction serves for both, and their normal impulses are found together, as
//! the exact answer to a 2 × 2 complementarity problem. A box then neither rocks nor leans from the order of its points.

use super::bodies::{BodyVector, SolverBodies};
use super::colours::Colours;
use super::pass::{Pass, Passes};
use super::wide::{
    Floats, Rows, WideBodies, inverse, one, set_impulse, stored, touching, two, within,
};
use crate::world::detect::{Link, Links};
use crate::world::state::Contact;
use clawfin_simd::*;

/// Two points whose determinant is below this share of its greatest are nearly one, and are solved in turn.
const LEAST_DETERMINANT: f32 = 1e-3;

#[derive(Debug, Default)]
pub(super) struct ManifoldConstraints {
    pub(super) colours: Colours,
    constraints: Vec<WideConstraint>,
    /// For each of those, unless no contact resists rolling.
    rolling: Vec<WideRolling>,
    slops: Vec<Floats>,
}

/// Eight contact constraints, one in each lane. Lever arms are in rims, about the first body and the second.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct WideConstraint {
    rows: Rows,
    normal: [Floats; 2],
    /// These are for each point.
    normal_arms: [[Floats; 2]; 2],
    gaps: [Floats; 2],
    impulses: [Floats; 2],
    /// The effective mass of each by itself. A second point that is not there has none.
    masses: [Floats; 2],
    /// How much a unit impulse at one point opens the other.
    coupling: Floats,
    /// The first point's impulse for a unit velocity at each, if both push.
    block: [Floats; 2],
    total_impulses: [Floats; 2],
    tangent_arms: [Floats; 2],
    tangent_mass: Floats,
    tangent_impulse: Floats,
    friction: Floats,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct WideRolling {
    arms: [Floats; 2],
    mass: Floats,
    impulse: Floats,
    resistance: Floats,
}

impl ManifoldConstraints {
    pub(super) fn prepare(&mut self, links: &Links, bodies: &SolverBodies) {
        self.colours.pack(bodies, links.contacts.iter().map(|link| Some(link.ends)));
        let count = self.colours.packs.len();
        self.constraints.resize(count, WideConstraint::default());
        self.slops.resize(count, Floats::default());
        let resists =
            |link: &Link| (link.material.rolling_resistance > 0.0) & (link.rolling_radius > 0.0);
        self.rolling.resize(
            if links.contacts.iter().any(resists) { count } else { 0 },
            WideRolling::default(),
        );
        dispatch!(simd => self.load(simd, links, bodies));
    }

    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, links: &Links, all: &SolverBodies) {
        let (no_contact, no_link) = (Contact::default(), Link::default());
        let zero = splat(simd, 0.0);
        for (nth, pack) in self.colours.packs.iter().enumerate() {
            let contacts = pack.items(&links.page.contacts, &no_contact);
            let links = pack.items(&links.contacts, &no_link);
            let [x, y, first_gap, second_gap] = records::gather_with(simd, |lane| {
                let Contact { normal, gaps, .. } = contacts[lane];
                [normal.x, normal.y, gaps[0], gaps[1]]
            });
            let [x0, y0, x1, y1] = records::gather_with(simd, |lane| {
                let [first, second] = contacts[lane].anchors;
                [first.x, first.y, second.x, second.y]
            });
            let [first_impulse, second_impulse, tangent_impulse, rolling_impulse] =
                records::gather_with(simd, |lane| contacts[lane].impulses);
            let [offset_x, offset_y, slop, friction] = records::gather_with(simd, |lane| {
                let Link { offset, slop, material, .. } = links[lane];
                [offset.x, offset.y, *slop, material.friction]
            });
            let counts: Floats = std::array::from_fn(|lane| contacts[lane].len() as f32);
            let has_two_points = one(simd, &counts).simd_gt(splat(simd, 1.0));

            let circles = WideBodies::gather(simd, &all.circles, &pack.rows);
            let bodies = WideBodies::gather(simd, &all.velocities, &pack.rows);
            let levers =
                Levers { offset: [offset_x, offset_y], inverse_rims: [circles.a[3], circles.b[3]] };
            let first = levers.arms([x0, y0], [x, y]);
            let second = levers.arms([x1, y1], [x, y]);
            let tangent = levers.arms([(x0 + x1) * 0.5, (y0 + y1) * 0.5], [-y, x]);
            let linear = bodies.a[3] + bodies.b[3];
            let of_first = linear + angular(&bodies, first, first);
            let of_second = linear + angular(&bodies, second, second);
            let coupling = linear + angular(&bodies, first, second);
            let determinant = of_first * of_second - coupling * coupling;
            let is_block =
                has_two_points & determinant.simd_gt(of_first * of_second * LEAST_DETERMINANT);
            let masses = [inverse(of_first), has_two_points.select(inverse(of_second), zero)];
            let per_determinant = inverse(determinant);

            self.slops[nth] = slop.to_array();
            self.constraints[nth] = WideConstraint {
                rows: pack.rows,
                normal: stored([x, y]),
                normal_arms: [stored(first), stored(second)],
                gaps: stored([first_gap, second_gap]),
                impulses: stored([first_impulse, second_impulse]),
                masses: stored(masses),
                coupling: coupling.to_array(),
                block: stored([
                    is_block.select(of_second * per_determinant, masses[0]),
                    is_block.select(-coupling * per_determinant, zero),
                ]),
                total_impulses: Default::default(),
                tangent_arms: stored(tangent),
                tangent_mass: inverse(linear + angular(&bodies, tangent, tangent)).to_array(),
                tangent_impulse: tangent_impulse.to_array(),
                friction: friction.to_array(),
            };
            if let Some(rolling) = self.rolling.get_mut(nth) {
                let [radius, resistance, ..] = records::gather_with(simd, |lane| {
                    [links[lane].rolling_radius, links[lane].material.rolling_resistance, 0.0, 0.0]
                });
                let arms = [radius * circles.a[3], radius * circles.b[3]];
                *rolling = WideRolling {
                    arms: stored(arms),
                    mass: inverse(angular(&bodies, arms, arms)).to_array(),
                    impulse: rolling_impulse.to_array(),
                    resistance: resistance.to_array(),
                };
            }
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [BodyVector]) {
        dispatch!(simd => for (nth, constraint) in self.constraints.iter().enumerate() {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            constraint.apply_normals(&mut bodies, two(simd, &constraint.impulses));
            constraint.apply_tangent(&mut bodies, one(simd, &constraint.tangent_impulse));
            if let Some(rolling) = self.rolling.get(nth) {
                let ([a, b], impulse) = (two(simd, &rolling.arms), one(simd, &rolling.impulse));
                bodies.twist(a * impulse, b * impulse);
            }
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn solve_soft(&mut self, passes: &Passes, velocities: &mut [BodyVector]) {
        dispatch!(simd => for constraint in &mut self.constraints {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let [first_gap, second_gap] = two(simd, &constraint.gaps);
            let gives = fast_min(bodies.a[3], bodies.b[3]).simd_gt(splat(simd, 0.0));
            let [first_bias, first_scale] = soften(passes, gives, first_gap);
            let [second_bias, second_scale] = soften(passes, gives, second_gap);
            let [first, second] = constraint.solve_normals(&bodies, [first_bias, second_bias]);
            constraint.set_normals(&mut bodies, [first * first_scale, second * second_scale]);
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn relax(
        &mut self,
        pass: Pass,
        substep_moves: &[BodyVector],
        velocities: &mut [BodyVector],
    ) {
        let rate = 1.0 / pass.substep;
        dispatch!(simd => for (nth, constraint) in self.constraints.iter_mut().enumerate() {
            let zero = splat(simd, 0.0);
            let opened = constraint.normal_velocities(&WideBodies::gather(simd, substep_moves, &constraint.rows));
            let gaps = add(two(simd, &constraint.gaps), opened);
            constraint.gaps = stored(gaps);

            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let impulses = constraint.solve_normals(&bodies, [fast_max(gaps[0], zero) * rate, fast_max(gaps[1], zero) * rate]);
            constraint.set_normals(&mut bodies, impulses);
            constraint.total_impulses = stored(add(two(simd, &constraint.total_impulses), impulses));

            let pressure = impulses[0] + impulses[1];
            let sliding = bodies.across(two(simd, &constraint.normal)) + bodies.around(two(simd, &constraint.tangent_arms));
            let unclamped = one(simd, &constraint.tangent_impulse) - one(simd, &constraint.tangent_mass) * sliding;
            let change = set_impulse(&mut constraint.tangent_impulse, within(unclamped, pressure * one(simd, &constraint.friction)));
            constraint.apply_tangent(&mut bodies, change);
            if let Some(rolling) = self.rolling.get_mut(nth) {
                let [a, b] = two(simd, &rolling.arms);
                let unclamped = one(simd, &rolling.impulse) - one(simd, &rolling.mass) * bodies.around([a, b]);
                let change = set_impulse(&mut rolling.impulse, within(unclamped, pressure * one(simd, &rolling.resistance)));
                bodies.twist(a * change, b * change);
            }
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    /// Over the whole step, at each point of the contact in one lane of one pack.
    pub(super) fn total_impulses(&self, pack: usize, lane: usize) -> [f32; 2] {
        self.constraints[pack].total_impulses.map(|impulses| impulses[lane])
    }

    pub(super) fn store_impulses(&self, contacts: &mut [Contact]) {
        dispatch!(simd => for (nth, (constraint, pack)) in self.constraints.iter().zip(&self.colours.packs).enumerate() {
            let [first, second] = two(simd, &constraint.impulses);
            let rolling = match self.rolling.get(nth) {
                Some(rolling) => one(simd, &rolling.impulse),
                None => splat(simd, 0.0),
            };
            let tangent = one(simd, &constraint.tangent_impulse);
            let impulses = records::of_lanes([first + 0.0, second + 0.0, tangent + 0.0, rolling + 0.0]);
            let (totals, gaps) = (two(simd, &constraint.total_impulses), two(simd, &constraint.gaps));
            let rest = records::of_lanes([totals[0] + 0.0, totals[1] + 0.0, gaps[0] + 0.0, gaps[1] + 0.0]);
            let touches = touching(totals[0] + totals[1], fast_min(gaps[0], gaps[1]), one(simd, &self.slops[nth]));
            for lane in 0..LANES {
                if let Some(contact) = contacts.get_mut(pack.places[lane] as usize) {
                    let [first_total, second_total, first_gap, second_gap] = rest[lane];
                    contact.impulses = impulses[lane];
                    contact.total_impulses = [first_total, second_total];
                    contact.gaps = [first_gap, second_gap];
                    contact.touching = touches[usize::from(contact.touching)] >> lane & 1 == 1;
                }
            }
        });
    }
}

impl WideConstraint {
    #[inline(always)]
    fn normal_velocities<S: Simd>(&self, bodies: &WideBodies<S>) -> [f32x8<S>; 2] {
        let simd = bodies.a[0].simd;
        let along = bodies.along(two(simd, &self.normal));
        let [first, second] = &self.normal_arms;
        [along + bodies.around(two(simd, first)), along + bodies.around(two(simd, second))]
    }

    /// The impulses with which neither point closes faster than its bias allows. The first starts from the answer in
    /// which both push. The second answers that, and the first answers again in case the second let go.
    #[inline(always)]
    fn solve_normals<S: Simd>(
        &self,
        bodies: &WideBodies<S>,
        biases: [f32x8<S>; 2],
    ) -> [f32x8<S>; 2] {
        let simd = biases[0].simd;
        let zero = splat(simd, 0.0);
        let errors = add(self.normal_velocities(bodies), biases);
        let (old, masses, block) =
            (two(simd, &self.impulses), two(simd, &self.masses), two(simd, &self.block));
        let coupling = one(simd, &self.coupling);
        let first_change = fast_max(-(block[0] * errors[0] + block[1] * errors[1]), -old[0]);
        let second = fast_max(old[1] - masses[1] * (errors[1] + coupling * first_change), zero);
        [fast_max(old[0] - masses[0] * (errors[0] + coupling * (second - old[1])), zero), second]
    }

    #[inline(always)]
    fn set_normals<S: Simd>(&mut self, bodies: &mut WideBodies<S>, new: [f32x8<S>; 2]) {
        let changes = [
            set_impulse(&mut self.impulses[0], new[0]),
            set_impulse(&mut self.impulses[1], new[1]),
        ];
        self.apply_normals(bodies, changes);
    }

    #[inline(always)]
    fn apply_normals<S: Simd>(&self, bodies: &mut WideBodies<S>, [first, second]: [f32x8<S>; 2]) {
        let simd = first.simd;
        let [x, y] = two(simd, &self.normal);
        let ([a0, b0], [a1, b1]) =
            (two(simd, &self.normal_arms[0]), two(simd, &self.normal_arms[1]));
        bodies.push((first + second) * x, (first + second) * y);
        bodies.twist(first * a0 + second * a1, first * b0 + second * b1);
    }

    #[inline(always)]
    fn apply_tangent<S: Simd>(&self, bodies: &mut WideBodies<S>, impulse: f32x8<S>) {
        let ([x, y], [a, b]) =
            (two(impulse.simd, &self.normal), two(impulse.simd, &self.tangent_arms));
        bodies.push(-impulse * y, impulse * x);
        bodies.twist(impulse * a, impulse * b);
    }
}

/// What turns a point that is given from the second body's centre into lever arms.
struct Levers<S: Simd> {
    /// From the first body's centre to the second's.
    offset: [f32x8<S>; 2],
    inverse_rims: [f32x8<S>; 2],
}

impl<S: Simd> Levers<S> {
    #[inline(always)]
    fn arms(&self, point: [f32x8<S>; 2], [x, y]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let from_first = add(point, self.offset);
        [
            (from_first[0] * y - from_first[1] * x) * self.inverse_rims[0],
            (point[0] * y - point[1] * x) * self.inverse_rims[1],
        ]
    }
}

/// What turning adds to the inverse mass between two directions with these arms.
#[inline(always)]
fn angular<S: Simd>(
    bodies: &WideBodies<S>,
    first: [f32x8<S>; 2],
    second: [f32x8<S>; 2],
) -> f32x8<S> {
    (bodies.a[3] * first[0] * second[0] + bodies.b[3] * first[1] * second[1]) * 2.0
}

/// The bias of a point in a soft pass, and the share of the rigid impulse that it gets. An open gap may just close.
/// A contact `gives` if both of its bodies are dynamic.
#[inline(always)]
fn soften<S: Simd>(passes: &Passes, gives: mask32x8<S>, gap: f32x8<S>) -> [f32x8<S>; 2] {
    let simd = gap.simd;
    let (soft, stiff) = (passes.bodies.softness, passes.walls.softness);
    let bias_rate = gives.select(splat(simd, soft.bias_rate), splat(simd, stiff.bias_rate));
    let mass_scale = gives.select(splat(simd, soft.mass_scale), splat(simd, stiff.mass_scale));
    let is_open = gap.simd_gt(splat(simd, 0.0));
    let push = fast_max(gap * bias_rate, splat(simd, -passes.walls.push_speed));
    [
        is_open.select(gap * (1.0 / passes.substep), push),
        is_open.select(splat(simd, 1.0), mass_scale),
    ]
}

#[inline(always)]
fn add<S: Simd>(a: [f32x8<S>; 2], b: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
