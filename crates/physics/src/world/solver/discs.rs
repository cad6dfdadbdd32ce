//! Solves the contacts between discs, eight at a time. They need no lever arms, as a disc is its own rim.

use super::bodies::{BodyVector, SolverBodies};
use super::colours::Colours;
use super::pass::{Pass, Softness};
use super::wide::{
    Floats, Rows, WideBodies, inverse, one, set_impulse, stored, touching, two, within,
};
use crate::narrowphase::collide_core;
use crate::world::detect::Links;
use crate::world::settings::Settings;
use crate::world::state::DiscContact;
use crate::world::tolerances::{FLAT_ENOUGH, SLOP};
use clawfin_simd::*;

/// The gap of a contact that is left to the sweep. No step can close it.
const FAR: f32 = 1e20;

#[derive(Debug, Default)]
pub(super) struct DiscConstraints {
    pub(super) colours: Colours,
    constraints: Vec<WideConstraint>,
    /// Only storing the impulses needs these, so they are kept apart.
    slops: Vec<Floats>,
    /// Whether any body has rolling resistance.
    resists_rolling: bool,
    /// The places of the contacts that bounce, or pass too fast.
    pub(super) left_to_sweep: Vec<u32>,
}

/// Eight contact constraints, one in each lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct WideConstraint {
    rows: Rows,
    normal: [Floats; 2],
    gap: Floats,
    /// The effective mass along the normal.
    mass: Floats,
    /// Normal, tangent and rolling.
    impulses: [Floats; 3],
    total_impulse: Floats,
    /// The coefficients of friction and of rolling resistance.
    frictions: [Floats; 2],
}

impl DiscConstraints {
    pub(super) fn prepare(&mut self, settings: &Settings, links: &Links, bodies: &SolverBodies) {
        self.colours.pack(bodies, links.discs.iter().copied().map(Some));
        self.constraints.resize(self.colours.packs.len(), WideConstraint::default());
        self.slops.resize(self.colours.packs.len(), Floats::default());
        self.left_to_sweep.clear();
        if !self.constraints.is_empty() {
            self.resists_rolling = bodies.materials.iter().any(|material| material[1] > 0.0);
            dispatch!(simd => self.collide(simd, settings, &links.page.discs, bodies));
        }
    }

    /// The narrowphase, and all else that stays the same throughout the step.
    #[inline(always)]
    fn collide<S: Simd>(
        &mut self,
        simd: S,
        settings: &Settings,
        contacts: &[DiscContact],
        all: &SolverBodies,
    ) {
        let zero = splat(simd, 0.0);
        let empty = DiscContact::default();
        let first = all.materials[0];
        let is_one_material = all.materials[..all.ground() as usize]
            .iter()
            .fold(true, |all, &one| all & (one == first));
        let material = records::gather_with(simd, |_| first);
        for ((constraint, slops), pack) in
            self.constraints.iter_mut().zip(&mut self.slops).zip(&self.colours.packs)
        {
            let contacts = pack.items(contacts, &empty);
            let [normal, tangent, rolling, _] =
                records::gather_with(simd, |lane| contacts[lane].impulses);
            constraint.impulses = [normal.to_array(), tangent.to_array(), rolling.to_array()];
            constraint.total_impulse = [0.0; LANES];
            constraint.rows = pack.rows;

            let WideBodies { a, b } = WideBodies::gather(simd, &all.circles, &pack.rows);
            let [x, y, depth] = collide_core([b[0] - a[0], b[1] - a[1]], a[2] + b[2], [0.0, 1.0]);
            constraint.normal = stored([x, y]);
            constraint.gap = (-depth).to_array();
            let min_radius = at_most(a[2], b[2]);
            let slop = min_radius * SLOP;
            let curve = min_radius * (a[2] + b[2]);
            *slops = slop.to_array();

            let WideBodies { a, b } = match is_one_material {
                true => WideBodies { a: material, b: material },
                false => WideBodies::gather(simd, &all.materials, &pack.rows),
            };
            constraint.frictions = stored([(a[0] * b[0]).sqrt(), at_least(a[1], b[1])]);
            let restitution = at_least(a[2], b[2]);

            let bodies = WideBodies::gather(simd, &all.velocities, &pack.rows);
            constraint.mass = inverse(bodies.a[3] + bodies.b[3]).to_array();
            let sideways = bodies.across([x, y]) * settings.step_seconds;
            let passes =
                (-depth).simd_gt(slop) & (sideways * sideways).simd_gt(curve * FLAT_ENOUGH);
            let bounces = restitution.simd_gt(zero)
                & bodies.along([x, y]).simd_lt(splat(simd, -settings.bounce_speed));
            for lane in set_bits((passes | bounces).to_bitmask()) {
                // Those that have sunk in since they touched are under pressure, which only the solver can bear.
                if constraint.gap[lane] < -slops[lane] && contacts[lane].touching {
                    continue;
                }
                constraint.gap[lane] = FAR;
                constraint.mass[lane] = 0.0;
                constraint.impulses.iter_mut().for_each(|impulses| impulses[lane] = 0.0);
                self.left_to_sweep.push(pack.places[lane]);
            }
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [BodyVector]) {
        dispatch!(simd => for constraint in &self.constraints {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let [x, y] = two(simd, &constraint.normal);
            let [normal, tangent, rolling] = &constraint.impulses;
            let (normal, tangent, rolling) = (one(simd, normal), one(simd, tangent), one(simd, rolling));
            bodies.push(normal * x - tangent * y, normal * y + tangent * x);
            bodies.twist(rolling + tangent, rolling - tangent);
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    /// This is [`Pass::solve_inequality`] in lanes.
    pub(super) fn solve_soft(&mut self, pass: Pass, velocities: &mut [BodyVector]) {
        let Softness { bias_rate, mass_scale, impulse_scale } = pass.softness;
        dispatch!(simd => for constraint in &mut self.constraints {
            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let [x, y] = two(simd, &constraint.normal);
            let gap = one(simd, &constraint.gap);
            let mass = one(simd, &constraint.mass);
            let old = one(simd, &constraint.impulses[0]);
            let velocity = bodies.along([x, y]);
            let bias = fast_max(gap * bias_rate, splat(simd, -pass.push_speed));
            let soft = mass * mass_scale * (velocity + bias) + old * impulse_scale;
            let speculative = mass * (velocity + gap * (1.0 / pass.substep));
            let zero = splat(simd, 0.0);
            let new = fast_max(old - gap.simd_gt(zero).select(speculative, soft), zero);
            let change = set_impulse(&mut constraint.impulses[0], new);
            bodies.push(change * x, change * y);
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn relax(
        &mut self,
        pass: Pass,
        substep_moves: &[BodyVector],
        velocities: &mut [BodyVector],
    ) {
        dispatch!(simd => for constraint in &mut self.constraints {
            let zero = splat(simd, 0.0);
            let [x, y] = two(simd, &constraint.normal);
            let gap = one(simd, &constraint.gap) + WideBodies::gather(simd, substep_moves, &constraint.rows).along([x, y]);
            constraint.gap = gap.to_array();

            let mut bodies = WideBodies::gather(simd, velocities, &constraint.rows);
            let mass = one(simd, &constraint.mass);
            let [normal, tangent, rolling] = &mut constraint.impulses;
            let velocity = bodies.along([x, y]) + fast_max(gap, zero) * (1.0 / pass.substep);
            let pressure = fast_max(one(simd, normal) - mass * velocity, zero);
            let pushed = set_impulse(normal, pressure);
            constraint.total_impulse = (one(simd, &constraint.total_impulse) + pressure).to_array();

            // A push at the rim also spins a disc, so it meets a third of the mass; a twist meets half.
            let sliding = bodies.across([x, y]) - (bodies.a[2] + bodies.b[2]);
            let unclamped = one(simd, tangent) - mass * (1.0 / 3.0) * sliding;
            let dragged = set_impulse(tangent, within(unclamped, pressure * one(simd, &constraint.frictions[0])));
            bodies.push(pushed * x - dragged * y, pushed * y + dragged * x);
            bodies.twist(dragged, -dragged);
            if self.resists_rolling {
                let unclamped = one(simd, rolling) - mass * 0.5 * (bodies.b[2] - bodies.a[2]);
                let change = set_impulse(rolling, within(unclamped, pressure * one(simd, &constraint.frictions[1])));
                bodies.twist(change, change);
            }
            bodies.scatter(velocities, &constraint.rows);
        });
    }

    pub(super) fn store_impulses(&self, contacts: &mut [DiscContact]) {
        dispatch!(simd => for ((constraint, slops), pack) in self.constraints.iter().zip(&self.slops).zip(&self.colours.packs) {
            let [normal, tangent, rolling] = &constraint.impulses;
            let total = one(simd, &constraint.total_impulse) + 0.0;
            // Where nothing resists any more, an old rolling impulse must not last for ever.
            let rolling = if self.resists_rolling { one(simd, rolling) + 0.0 } else { splat(simd, 0.0) };
            let impulses = records::of_lanes([one(simd, normal) + 0.0, one(simd, tangent) + 0.0, rolling, total]);
            let touches = touching(total, one(simd, &constraint.gap), one(simd, slops));
            for (lane, &impulses) in impulses.iter().enumerate() {
                if let Some(contact) = contacts.get_mut(pack.places[lane] as usize) {
                    contact.impulses = impulses;
                    let touching = touches[usize::from(contact.touching)] >> lane & 1 == 1;
                    contact.has_changed = std::mem::replace(&mut contact.touching, touching) != touching;
                }
            }
        });
    }
}
