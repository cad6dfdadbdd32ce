//! Solves the contacts between discs, eight at a time.
//!
//! Contacts are coloured so that no two of one colour share a moving disc, and the colours are solved
//! in turn. Within one the order cannot matter, so neither can the width of the machine's vectors.
//! Processors differ in which zero `min` and `max` pick, so whatever leaves the solver has 0 added.

use super::bodies::Record;
use super::pass::Pass;
use crate::Settings;
use crate::narrowphase::part;
use crate::world::memory::{Event, Touch};
use crate::world::state::State;
use crate::world::tolerances::{FLAT_ENOUGH, SLACK};
use clawfin_simd::*;

type Floats = [f32; LANES];

/// A contact that finds all of these taken gets a batch to itself.
const COLOURS: usize = u32::BITS as usize;
const ASLEEP: u8 = u8::MAX;
const NO_TOUCH: u32 = u32::MAX;
/// The gap of a contact that is left to the sweep. No step can close it.
const FAR: f32 = 1e20;

#[derive(Debug, Default)]
pub(super) struct Discs {
    batches: Vec<Batch>,
    asides: Vec<Aside>,
    /// For each body: x, y and radius; friction, rolling resistance and restitution; the colours taken.
    circles: Vec<Record>,
    materials: Vec<Record>,
    taken: Vec<u32>,
    /// For each pair.
    colours: Vec<u8>,
    /// Whether any body has rolling resistance.
    resists_rolling: bool,
    pub(super) left_to_sweep: Vec<[u32; 2]>,
}

/// Eight contacts. A lane with none joins the ground to itself.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Batch {
    rows: [[u32; LANES]; 2],
    normal: [Floats; 2],
    gap: Floats,
    mass: Floats,
    /// Along the normal, against sliding and against rolling.
    impulses: [Floats; 3],
    total: Floats,
    /// The most of the second and third impulse for each unit of the first.
    grips: [Floats; 2],
}

/// What a batch needs only at the end, kept out of the passes' way.
#[derive(Clone, Copy, Debug, Default)]
struct Aside {
    touches: [u32; LANES],
    slack: Floats,
}

impl Discs {
    pub(super) fn prepare(&mut self, state: &State, pairs: &[[u32; 2]], velocities: &[Record]) {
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
        dispatch!(simd => self.measure(simd, state, velocities));
    }

    /// Gives each pair the first colour that neither disc has, and counts them.
    fn colour(&mut self, pairs: &[[u32; 2]], velocities: &[Record]) -> [usize; COLOURS + 1] {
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
        touches: &[Touch],
        counts: [usize; COLOURS + 1],
        ground: u32,
    ) {
        let stride = |colour: usize| if colour == COLOURS { LANES } else { 1 };
        let (mut next, mut lanes) = ([0; COLOURS + 1], 0);
        for (colour, count) in counts.into_iter().enumerate() {
            next[colour] = lanes;
            lanes += (count * stride(colour)).next_multiple_of(LANES);
        }
        self.batches.resize(lanes / LANES, Batch::default());
        self.asides.resize(lanes / LANES, Aside::default());
        let part_filled = next[1..].iter().filter_map(|end| (end / LANES).checked_sub(1));
        for nth in part_filled.chain(next[COLOURS] / LANES..lanes / LANES) {
            self.batches[nth] = Batch { rows: [[ground; LANES]; 2], ..Batch::default() };
            self.asides[nth].touches = [NO_TOUCH; LANES];
        }
        for (((&[a, b], touch), &colour), nth) in
            pairs.iter().zip(touches).zip(&self.colours).zip(0..)
        {
            let Some(next) = next.get_mut(usize::from(colour)) else { continue };
            let (at, lane) = (*next / LANES, *next % LANES);
            *next += stride(colour.into());
            let Batch { rows, impulses, .. } = &mut self.batches[at];
            (rows[0][lane], rows[1][lane]) = (a, b);
            [impulses[0][lane], impulses[1][lane], impulses[2][lane]] = touch.impulses;
            self.asides[at].touches[lane] = nth;
        }
    }

    /// The narrowphase, and all else that stays the same throughout the step.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, state: &State, velocities: &[Record]) {
        let Settings { bounce_speed, step_seconds, .. } = state.settings;
        let zero = splat(simd, 0.0);
        for (batch, aside) in self.batches.iter_mut().zip(&mut self.asides) {
            let [a, b] = batch.gather(simd, &self.circles);
            let [x, y, depth] = part([b[0] - a[0], b[1] - a[1]], a[2] + b[2], [0.0, 1.0]);
            (batch.normal, batch.gap) = ([x.to_array(), y.to_array()], (-depth).to_array());
            let smaller = at_most(a[2], b[2]);
            let (slack, curve) = (smaller * SLACK, smaller * (a[2] + b[2]));
            (batch.total, aside.slack) = ([0.0; LANES], slack.to_array());

            let [a, b] = batch.gather(simd, &self.materials);
            batch.grips = [(a[0] * b[0]).sqrt().to_array(), at_least(a[1], b[1]).to_array()];
            let restitution = at_least(a[2], b[2]);

            let lanes = Lanes::of(simd, batch, velocities);
            let (mobility, approach) = (lanes.a[3] + lanes.b[3], -lanes.parting());
            batch.mass =
                mobility.simd_gt(zero).select(splat(simd, 1.0) / mobility, zero).to_array();

            let sideways = lanes.sideways() * step_seconds;
            let passes =
                (-depth).simd_gt(slack) & (sideways * sideways).simd_gt(curve * FLAT_ENOUGH);
            let bounces = restitution.simd_gt(zero) & approach.simd_gt(splat(simd, bounce_speed));
            for lane in set_bits((passes | bounces).to_bitmask()) {
                // Those that have sunk in since they touched are under pressure, which only the solver can bear.
                if batch.gap[lane] < -aside.slack[lane]
                    && state.pairs[aside.touches[lane] as usize].touching
                {
                    continue;
                }
                (batch.gap[lane], batch.mass[lane]) = (FAR, 0.0);
                batch.impulses.iter_mut().for_each(|impulses| impulses[lane] = 0.0);
                self.left_to_sweep.push(batch.rows.map(|rows| rows[lane]));
            }
        }
    }

    pub(super) fn warm_start(&self, velocities: &mut [Record]) {
        dispatch!(simd => for batch in &self.batches {
            let mut lanes = Lanes::of(simd, batch, velocities);
            lanes.part(load(simd, &batch.impulses[0], 0));
            lanes.slide(load(simd, &batch.impulses[1], 0));
            lanes.roll(load(simd, &batch.impulses[2], 0));
            lanes.store(batch, velocities);
        });
    }

    pub(super) fn push(&mut self, pass: Pass, velocities: &mut [Record]) {
        dispatch!(simd => for batch in &mut self.batches {
            let mut lanes = Lanes::of(simd, batch, velocities);
            let (gap, mass) = (load(simd, &batch.gap, 0), load(simd, &batch.mass, 0));
            let (old, speed) = (load(simd, &batch.impulses[0], 0), lanes.parting());
            let push = fast_max(gap * pass.softness.rate, splat(simd, -pass.push_speed));
            let soft = mass * pass.softness.mass_scale * (speed + push) + old * pass.softness.impulse_scale;
            let closing = mass * (speed + gap * (1.0 / pass.substep));
            let zero = splat(simd, 0.0);
            let new = fast_max(old - gap.simd_gt(zero).select(closing, soft), zero);
            lanes.part(exchange(&mut batch.impulses[0], new));
            lanes.store(batch, velocities);
        });
    }

    pub(super) fn relax(&mut self, pass: Pass, strides: &[Record], velocities: &mut [Record]) {
        dispatch!(simd => for batch in &mut self.batches {
            let zero = splat(simd, 0.0);
            let gap = load(simd, &batch.gap, 0) + Lanes::of(simd, batch, strides).parting();
            batch.gap = gap.to_array();

            let (mut lanes, mass) = (Lanes::of(simd, batch, velocities), load(simd, &batch.mass, 0));
            let speed = lanes.parting() + fast_max(gap, zero) * (1.0 / pass.substep);
            let pressed = fast_max(load(simd, &batch.impulses[0], 0) - mass * speed, zero);
            lanes.part(exchange(&mut batch.impulses[0], pressed));
            batch.total = (load(simd, &batch.total, 0) + pressed).to_array();

            // A push at the rim also spins a disc, so it meets a third of the mass; a twist meets half.
            let limit = pressed * load(simd, &batch.grips[0], 0);
            let wanted = load(simd, &batch.impulses[1], 0) - mass * (1.0 / 3.0) * lanes.sliding();
            lanes.slide(exchange(&mut batch.impulses[1], fast_min(fast_max(wanted, -limit), limit)));
            let limit = pressed * load(simd, &batch.grips[1], 0);
            if self.resists_rolling {
                let wanted = load(simd, &batch.impulses[2], 0) - mass * 0.5 * lanes.rolling();
                lanes.roll(exchange(&mut batch.impulses[2], fast_min(fast_max(wanted, -limit), limit)));
            }
            lanes.store(batch, velocities);
        });
    }

    pub(super) fn finish(&self, touches: &mut [Touch], events: &mut Vec<Event>) {
        for (batch, aside) in self.batches.iter().zip(&self.asides) {
            for lane in 0..LANES {
                if let Some(touch) = touches.get_mut(aside.touches[lane] as usize) {
                    let impulses = [0, 1, 2].map(|nth| batch.impulses[nth][lane]);
                    let touched = touch.touching;
                    touch.settle(impulses, batch.total[lane], batch.gap[lane], aside.slack[lane]);
                    if touch.touching != touched {
                        events.push(touch.change());
                    }
                }
            }
        }
    }
}

impl Batch {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, records: &[Record]) -> [[f32x8<S>; 4]; 2] {
        [
            records::gather(simd, records, &self.rows[0]),
            records::gather(simd, records, &self.rows[1]),
        ]
    }
}

/// Stores a new impulse, and returns the change.
#[inline(always)]
fn exchange<S: Simd>(impulse: &mut Floats, new: f32x8<S>) -> f32x8<S> {
    new - load(new.simd, &std::mem::replace(impulse, new.to_array()), 0)
}

/// The two discs of each contact of a batch, and the normal from the first to the second.
struct Lanes<S: Simd> {
    a: [f32x8<S>; 4],
    b: [f32x8<S>; 4],
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    fn of(simd: S, batch: &Batch, records: &[Record]) -> Self {
        let [a, b] = batch.gather(simd, records);
        Self { a, b, x: load(simd, &batch.normal[0], 0), y: load(simd, &batch.normal[1], 0) }
    }

    #[inline(always)]
    fn store(self, batch: &Batch, records: &mut [Record]) {
        records::scatter(records, &batch.rows[0], self.a);
        records::scatter(records, &batch.rows[1], self.b);
    }

    #[inline(always)]
    fn parting(&self) -> f32x8<S> {
        (self.b[0] - self.a[0]) * self.x + (self.b[1] - self.a[1]) * self.y
    }

    #[inline(always)]
    fn sideways(&self) -> f32x8<S> {
        (self.b[1] - self.a[1]) * self.x - (self.b[0] - self.a[0]) * self.y
    }

    #[inline(always)]
    fn sliding(&self) -> f32x8<S> {
        self.sideways() - (self.a[2] + self.b[2])
    }

    #[inline(always)]
    fn rolling(&self) -> f32x8<S> {
        self.b[2] - self.a[2]
    }

    #[inline(always)]
    fn part(&mut self, impulse: f32x8<S>) {
        self.push(impulse * self.x, impulse * self.y);
    }

    #[inline(always)]
    fn slide(&mut self, impulse: f32x8<S>) {
        self.push(-impulse * self.y, impulse * self.x);
        self.a[2] -= (impulse + impulse) * self.a[3];
        self.b[2] -= (impulse + impulse) * self.b[3];
    }

    #[inline(always)]
    fn roll(&mut self, impulse: f32x8<S>) {
        self.a[2] -= (impulse + impulse) * self.a[3];
        self.b[2] += (impulse + impulse) * self.b[3];
    }

    #[inline(always)]
    fn push(&mut self, x: f32x8<S>, y: f32x8<S>) {
        self.a[0] -= x * self.a[3];
        self.a[1] -= y * self.a[3];
        self.b[0] += x * self.b[3];
        self.b[1] += y * self.b[3];
    }
}
