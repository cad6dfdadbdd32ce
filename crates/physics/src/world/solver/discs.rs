//! Solves the contacts between discs, eight at a time.
//!
//! Contacts are coloured so that no two of one colour share a moving disc, and the colours are solved
//! in turn. Within one the order cannot matter, so neither can the width of the machine's vectors.
//! Processors differ in which zero `min` and `max` pick, so whatever leaves the solver has 0 added.

use super::bodies::BodyVector;
use super::pass::{Pass, Softness};
use crate::narrowphase::collide_core;
use crate::world::contact::ContactPoint;
use crate::world::event::Event;
use crate::world::settings::Settings;
use crate::world::state::State;
use crate::world::tolerances::{FLAT_ENOUGH, SLOP};
use clawfin_simd::*;

type Floats = [f32; LANES];

/// A contact that finds all of these taken gets a wide constraint to itself.
const COLOURS: usize = u32::BITS as usize;
const ASLEEP: u8 = u8::MAX;
const NO_CONTACT: u32 = u32::MAX;
/// The gap of a contact that is left to the sweep. No step can close it.
const FAR: f32 = 1e20;

#[derive(Debug, Default)]
pub(super) struct DiscConstraints {
    constraints: Vec<WideConstraint>,
    origins: Vec<WideOrigin>,
    /// For each body: x, y and radius; friction, rolling resistance and restitution; the colours taken.
    circles: Vec<[f32; 4]>,
    materials: Vec<[f32; 4]>,
    taken: Vec<u32>,
    /// For each pair.
    colours: Vec<u8>,
    /// Whether any body has rolling resistance.
    resists_rolling: bool,
    pub(super) left_to_sweep: Vec<[u32; 2]>,
}

/// Eight contact constraints, one in each lane. A lane with none joins the ground to itself.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct WideConstraint {
    rows: [[u32; LANES]; 2],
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

/// Where the lanes of a wide constraint came from. Only storing the impulses needs it, so it is kept apart.
#[derive(Clone, Copy, Debug, Default)]
struct WideOrigin {
    contacts: [u32; LANES],
    slop: Floats,
}

impl DiscConstraints {
    pub(super) fn prepare(&mut self, state: &State, pairs: &[[u32; 2]], velocities: &[BodyVector]) {
        let counts = self.colour(pairs, velocities);
        self.pack(pairs, &state.pairs, counts, state.bodies.len() as u32);

        let bodies = &state.bodies;
        let circles = bodies.xs().iter().zip(bodies.ys()).zip(bodies.radii());
        self.circles.clear();
        self.circles
            .extend(circles.map(|((&x, &y), &radius)| [x, y, radius, 0.0]).chain([[0.0; 4]]));
        let surfaces = state.dynamics.properties.iter().map(|properties| properties.surface);
        self.materials.clear();
        self.materials.extend(
            surfaces
                .map(|s| [s.friction, s.rolling_resistance, s.restitution, 0.0])
                .chain([[0.0; 4]]),
        );
        self.resists_rolling = self.materials.iter().any(|material| material[1] > 0.0);
        self.left_to_sweep.clear();
        dispatch!(simd => self.collide(simd, state, velocities));
    }

    /// Gives each pair the first colour that neither disc has, and counts them.
    fn colour(&mut self, pairs: &[[u32; 2]], velocities: &[BodyVector]) -> [usize; COLOURS + 1] {
        let mut counts = [0; COLOURS + 1];
        self.taken.clear();
        self.taken.resize(velocities.len(), 0);
        self.colours.clear();
        self.colours.extend(pairs.iter().map(|rows| {
            let [a, b] = rows.map(|row| row as usize);
            let moves = [velocities[a][3] > 0.0, velocities[b][3] > 0.0];
            if moves == [false; 2] {
                return ASLEEP;
            }
            let taken = self.taken[a] | self.taken[b];
            let first_free = !taken & taken.wrapping_add(1);
            self.taken[a] |= if moves[0] { first_free } else { 0 };
            self.taken[b] |= if moves[1] { first_free } else { 0 };
            counts[taken.trailing_ones() as usize] += 1;
            taken.trailing_ones() as u8
        }));
        counts
    }

    fn pack(
        &mut self,
        pairs: &[[u32; 2]],
        contacts: &[ContactPoint],
        counts: [usize; COLOURS + 1],
        ground: u32,
    ) {
        let stride = |colour: usize| if colour == COLOURS { LANES } else { 1 };
        let (mut next, mut lanes) = ([0; COLOURS + 1], 0);
        for (colour, count) in counts.into_iter().enumerate() {
            next[colour] = lanes;
            lanes += (count * stride(colour)).next_multiple_of(LANES);
        }
        self.constraints.resize(lanes / LANES, WideConstraint::default());
        self.origins.resize(lanes / LANES, WideOrigin::default());
        let partly_filled = next[1..].iter().filter_map(|end| (end / LANES).checked_sub(1));
        for nth in partly_filled.chain(next[COLOURS] / LANES..lanes / LANES) {
            self.constraints[nth] =
                WideConstraint { rows: [[ground; LANES]; 2], ..WideConstraint::default() };
            self.origins[nth].contacts = [NO_CONTACT; LANES];
        }
        for (((&[a, b], contact), &colour), nth) in
            pairs.iter().zip(contacts).zip(&self.colours).zip(0..)
        {
            let Some(next) = next.get_mut(usize::from(colour)) else { continue };
            let (at, lane) = (*next / LANES, *next % LANES);
            *next += stride(colour.into());
            let WideConstraint { rows, impulses, .. } = &mut self.constraints[at];
            (rows[0][lane], rows[1][lane]) = (a, b);
            [impulses[0][lane], impulses[1][lane], impulses[2][lane]] = contact.impulses;
            self.origins[at].contacts[lane] = nth;
        }
    }

    /// The narrowphase, and all else that stays the same throughout the step.
    #[inline(always)]
    fn collide<S: Simd>(&mut self, simd: S, state: &State, velocities: &[BodyVector]) {
        let Settings { bounce_speed, step_seconds, .. } = state.settings;
        let zero = splat(simd, 0.0);
        for (constraint, origin) in self.constraints.iter_mut().zip(&mut self.origins) {
            let [a, b] = constraint.gather(simd, &self.circles);
            let [x, y, depth] = collide_core([b[0] - a[0], b[1] - a[1]], a[2] + b[2], [0.0, 1.0]);
            constraint.normal = [x.to_array(), y.to_array()];
            constraint.gap = (-depth).to_array();
            let min_radius = at_most(a[2], b[2]);
            let slop = min_radius * SLOP;
            let curve = min_radius * (a[2] + b[2]);
            constraint.total_impulse = [0.0; LANES];
            origin.slop = slop.to_array();

            let [a, b] = constraint.gather(simd, &self.materials);
            constraint.frictions =
                [(a[0] * b[0]).sqrt().to_array(), at_least(a[1], b[1]).to_array()];
            let restitution = at_least(a[2], b[2]);

            let bodies = WideBodies::of(simd, constraint, velocities);
            let inverse_mass = bodies.a[3] + bodies.b[3];
            let approach = -bodies.normal_velocity();
            constraint.mass =
                inverse_mass.simd_gt(zero).select(splat(simd, 1.0) / inverse_mass, zero).to_array();

            let sideways = bodies.sideways_velocity() * step_seconds;
            let passes =
                (-depth).simd_gt(slop) & (sideways * sideways).simd_gt(curve * FLAT_ENOUGH);
            let bounces = restitution.simd_gt(zero) & approach.simd_gt(splat(simd, bounce_speed));
            for lane in set_bits((passes | bounces).to_bitmask()) {
                // Those that have sunk in since they touched are under pressure, which only the solver can bear.
                if constraint.gap[lane] < -origin.slop[lane]
                    && state.pairs[origin.contacts[lane] as usize].touching
                {
                    continue;
                }
                constraint.gap[lane] = FAR;
                constraint.mass[lane] = 0.0;
                constraint.impulses.iter_mut().for_each(|impulses| impulses[lane] = 0.0);
                self.left_to_sweep.push(constraint.rows.map(|rows| rows[lane]));
            }
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [BodyVector]) {
        dispatch!(simd => for constraint in &self.constraints {
            let mut bodies = WideBodies::of(simd, constraint, velocities);
            bodies.apply_normal(load(simd, &constraint.impulses[0], 0));
            bodies.apply_tangent(load(simd, &constraint.impulses[1], 0));
            bodies.apply_rolling(load(simd, &constraint.impulses[2], 0));
            bodies.store(constraint, velocities);
        });
    }

    /// This is [`Pass::solve_inequality`] in lanes.
    pub(super) fn solve_soft(&mut self, pass: Pass, velocities: &mut [BodyVector]) {
        let Softness { bias_rate, mass_scale, impulse_scale } = pass.softness;
        dispatch!(simd => for constraint in &mut self.constraints {
            let mut bodies = WideBodies::of(simd, constraint, velocities);
            let gap = load(simd, &constraint.gap, 0);
            let mass = load(simd, &constraint.mass, 0);
            let old = load(simd, &constraint.impulses[0], 0);
            let velocity = bodies.normal_velocity();
            let bias = fast_max(gap * bias_rate, splat(simd, -pass.push_speed));
            let soft = mass * mass_scale * (velocity + bias) + old * impulse_scale;
            let speculative = mass * (velocity + gap * (1.0 / pass.substep));
            let zero = splat(simd, 0.0);
            let new = fast_max(old - gap.simd_gt(zero).select(speculative, soft), zero);
            bodies.apply_normal(set_impulse(&mut constraint.impulses[0], new));
            bodies.store(constraint, velocities);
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
            let opened = WideBodies::of(simd, constraint, substep_moves).normal_velocity();
            let gap = load(simd, &constraint.gap, 0) + opened;
            constraint.gap = gap.to_array();

            let mut bodies = WideBodies::of(simd, constraint, velocities);
            let mass = load(simd, &constraint.mass, 0);
            let [normal, tangent, rolling] = &mut constraint.impulses;
            let velocity = bodies.normal_velocity() + fast_max(gap, zero) * (1.0 / pass.substep);
            let normal_impulse = fast_max(load(simd, normal, 0) - mass * velocity, zero);
            bodies.apply_normal(set_impulse(normal, normal_impulse));
            let total = load(simd, &constraint.total_impulse, 0) + normal_impulse;
            constraint.total_impulse = total.to_array();

            // A push at the rim also spins a disc, so it meets a third of the mass; a twist meets half.
            let max = normal_impulse * load(simd, &constraint.frictions[0], 0);
            let unclamped = load(simd, tangent, 0) - mass * (1.0 / 3.0) * bodies.tangent_velocity();
            bodies.apply_tangent(set_impulse(tangent, fast_min(fast_max(unclamped, -max), max)));
            if self.resists_rolling {
                let max = normal_impulse * load(simd, &constraint.frictions[1], 0);
                let unclamped = load(simd, rolling, 0) - mass * 0.5 * bodies.rolling_velocity();
                bodies.apply_rolling(set_impulse(rolling, fast_min(fast_max(unclamped, -max), max)));
            }
            bodies.store(constraint, velocities);
        });
    }

    pub(super) fn store_impulses(&self, contacts: &mut [ContactPoint], events: &mut Vec<Event>) {
        for (constraint, origin) in self.constraints.iter().zip(&self.origins) {
            for lane in 0..LANES {
                if let Some(contact) = contacts.get_mut(origin.contacts[lane] as usize) {
                    let impulses = [0, 1, 2].map(|nth| constraint.impulses[nth][lane]);
                    let touched = contact.touching;
                    contact.store_impulses(
                        impulses,
                        constraint.total_impulse[lane],
                        constraint.gap[lane],
                        origin.slop[lane],
                    );
                    if contact.touching != touched {
                        events.push(contact.event());
                    }
                }
            }
        }
    }
}

impl WideConstraint {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, vectors: &[[f32; 4]]) -> [[f32x8<S>; 4]; 2] {
        [
            records::gather(simd, vectors, &self.rows[0]),
            records::gather(simd, vectors, &self.rows[1]),
        ]
    }
}

/// Stores a new impulse, and returns the change.
#[inline(always)]
fn set_impulse<S: Simd>(impulse: &mut Floats, new: f32x8<S>) -> f32x8<S> {
    new - load(new.simd, &std::mem::replace(impulse, new.to_array()), 0)
}

/// The two discs of each contact of a wide constraint, and the normal from the first to the second.
struct WideBodies<S: Simd> {
    a: [f32x8<S>; 4],
    b: [f32x8<S>; 4],
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> WideBodies<S> {
    #[inline(always)]
    fn of(simd: S, constraint: &WideConstraint, vectors: &[BodyVector]) -> Self {
        let [a, b] = constraint.gather(simd, vectors);
        Self {
            a,
            b,
            x: load(simd, &constraint.normal[0], 0),
            y: load(simd, &constraint.normal[1], 0),
        }
    }

    #[inline(always)]
    fn store(self, constraint: &WideConstraint, vectors: &mut [BodyVector]) {
        records::scatter(vectors, &constraint.rows[0], self.a);
        records::scatter(vectors, &constraint.rows[1], self.b);
    }

    #[inline(always)]
    fn normal_velocity(&self) -> f32x8<S> {
        (self.b[0] - self.a[0]) * self.x + (self.b[1] - self.a[1]) * self.y
    }

    /// Of the centres, along the tangent.
    #[inline(always)]
    fn sideways_velocity(&self) -> f32x8<S> {
        (self.b[1] - self.a[1]) * self.x - (self.b[0] - self.a[0]) * self.y
    }

    /// Of the surfaces where they touch.
    #[inline(always)]
    fn tangent_velocity(&self) -> f32x8<S> {
        self.sideways_velocity() - (self.a[2] + self.b[2])
    }

    #[inline(always)]
    fn rolling_velocity(&self) -> f32x8<S> {
        self.b[2] - self.a[2]
    }

    #[inline(always)]
    fn apply_normal(&mut self, impulse: f32x8<S>) {
        self.apply_linear(impulse * self.x, impulse * self.y);
    }

    #[inline(always)]
    fn apply_tangent(&mut self, impulse: f32x8<S>) {
        self.apply_linear(-impulse * self.y, impulse * self.x);
        self.a[2] -= (impulse + impulse) * self.a[3];
        self.b[2] -= (impulse + impulse) * self.b[3];
    }

    #[inline(always)]
    fn apply_rolling(&mut self, impulse: f32x8<S>) {
        self.a[2] -= (impulse + impulse) * self.a[3];
        self.b[2] += (impulse + impulse) * self.b[3];
    }

    #[inline(always)]
    fn apply_linear(&mut self, x: f32x8<S>, y: f32x8<S>) {
        self.a[0] -= x * self.a[3];
        self.a[1] -= y * self.a[3];
        self.b[0] += x * self.b[3];
        self.b[1] += y * self.b[3];
    }
}
