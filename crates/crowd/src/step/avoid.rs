//! Each agent's move, from its velocity and the agents that it overlaps.
//!
//! Pushing alone cannot hold a crowd's volume, as pressure adds up through the ranks. So an agent that overlaps one ahead
//! also takes less of its stride. It steps aside from those that stand or come the other way, and that is what forms lanes.

use super::rounded_sum::RoundedSum;
use crate::Error;
use crate::state::State;
use clawfin_core::lanes::{Floats, Ints, Mask, Simd, Vectors};
use clawfin_core::{Dice, math};
use clawfin_spatial::{Agents, Index, kernel};

/// What neighbours need to know of each agent, beyond its columns.
#[derive(Default)]
pub(super) struct Bodies {
    /// The unit direction of its velocity, or zero.
    pub(super) courses: Vec<[f32; 2]>,
    /// That of its destination, plus 1 if it has settled or holds.
    pub(super) groups: Vec<u32>,
}

/// An *overlap* is a share of the agent's own diameter. One this deep, straight ahead, stops an agent. With less, a jam would shiver.
const STOPS_AT: f32 = 0.15;
/// In radii: the longest stride for which that holds.
const CREEP: f32 = 0.21;
/// The share of each overlap by which one of two equal agents moves in a tick. With more, a jam would shiver too.
const STIFFNESS: f32 = 0.18;
/// In radii: a smaller push is dropped, so that a group comes to rest; and the longest push.
const PUSHES: [f32; 2] = [0.002, 0.6];
/// While another comes the other way, it is pushed back by at most this share of its stride. So two crowds get past each other,
/// even in a door where they must squeeze through.
const ONCOMING: f32 = 0.7;
/// One that makes way counts this much, unless it is heavier.
const MAKES_WAY: f32 = 0.25;
/// An agent steps aside, by this share of its stride, from one that is within this cosine of its way.
const SIDESTEP: f32 = 0.5;
const IN_THE_WAY: f32 = 0.6;
/// It has no room for that once it is blocked by an overlap this deep.
const WEDGED: f32 = 0.25;
/// Two centres whose distance has a smaller square than this are on one spot.
const STACKED: f32 = 1e-24;

/// The columns that the kernel reads. They have one length, so one test of a row serves them all.
#[derive(Clone, Copy)]
struct Columns<'a> {
    courses: &'a [[f32; 2]],
    groups: &'a [u32],
    weights: &'a [f32],
    layers: &'a [u32],
}

pub(super) fn run(state: &mut State, index: &Index, bodies: &Bodies) -> Result<(), Error> {
    let (seconds, dice) = (state.settings.step_seconds, Dice::new(0, state.ticks));
    let all = state.agents.columns_mut();
    let (velocities, weights, layers) = (&all.velocity[..], &all.weight[..], &all.layers[..]);
    Ok(index.neighbours_touching().map_lanes(
        (&mut all.x, &mut all.y, &mut all.meets_settled, &mut all.is_blocked),
        kernel!(|me| {
            let (first, len) = (me.row(0).unwrap_or(0), weights.len());
            let columns = Columns {
                courses: &bodies.courses[..len],
                groups: &bodies.groups[..len],
                weights,
                layers: &layers[..len],
            };
            let stride = Vectors::load(me.simd(), &velocities[first..]) * seconds;
            let contacts = Contacts::of(me, first, columns);
            let end = me.position()
                + contacts.walk(stride, me.radius())
                + contacts.push(me, stride, dice);
            (end.x, end.y, contacts.meets_settled, contacts.blocked.gt(0.25 * STOPS_AT))
        }),
    )?)
}

/// What eight agents make of all that they overlap.
struct Contacts<S: Simd> {
    /// The sum of the overlaps that each gives way to, toward the others.
    pressure: Vectors<S>,
    /// How much it wants to step aside. The sign tells the side.
    sidestep: Floats<S>,
    /// The deepest overlap, by how much it is in the way.
    blocked: Floats<S>,
    meets_settled: Mask<S>,
    /// Whether one that is not far heavier or larger comes the other way.
    meets_oncoming: Mask<S>,
    /// Whether another is on its very spot, and so shows it no way out.
    is_stacked: Mask<S>,
}

impl<S: Simd> Contacts<S> {
    /// The agents are in the rows from `first` on.
    #[inline(always)]
    fn of(me: Agents<'_, S>, first: usize, all: Columns<'_>) -> Self {
        let (simd, per_diameter) = (me.simd(), 0.5 / me.radius());
        let (course, weight) =
            (Vectors::load(simd, &all.courses[first..]), Floats::load(simd, &all.weights[first..]));
        let (settled_group, layers) =
            (Ints::load(simd, &all.groups[first..]) | 1, Ints::load(simd, &all.layers[first..]));
        let ([mut pressure_x, mut pressure_y, mut sidestep], mut blocked) =
            ([RoundedSum::new(simd); 3], me.splat(0.0));
        let [mut meets_settled, mut meets_oncoming, mut is_stacked] = [me.splat(false); 3];
        for other in me.neighbours() {
            // All that can is worked out from the offset, as the loop is bound by the wait for the root.
            let (row, offset, squared) = (other.slot(), other.offset(), other.distance_squared());
            let meets = other.mask() & (layers & all.layers[row].cast_signed()).ne(0);
            let other_weight = me.splat(math::min(all.weights[row], 1e30));
            let share = meets.select::<Floats<S>>(other_weight / (weight + other_weight), 0.0);
            let yields = meets.select::<Floats<S>>(share.at_most(0.5) + 0.5, 0.0);
            let (ahead, alike) = (course.dot(offset), course.dot(all.courses[row]));
            // In a stream, no neighbour stands in the way or comes the other way.
            let is_in_the_way = meets & ((ahead.gt(0.0) & alike.le(0.0)) | squared.lt(STACKED));
            if is_in_the_way.any() {
                // Exactly head-on, each takes the same hand, so they go opposite ways.
                let side = (offset.y * course.x)
                    .gt(offset.x * course.y)
                    .select::<Floats<S>>(-share, share);
                let is_dead_ahead =
                    is_in_the_way & (ahead * ahead).gt(squared * (IN_THE_WAY * IN_THE_WAY));
                sidestep.add(is_dead_ahead.select(side, 0.0));
                meets_oncoming |= is_in_the_way
                    & alike.lt(-0.3)
                    & share.lt(0.97)
                    & me.radius().gt(0.5 * other.radius());
                is_stacked |= squared.lt(STACKED) & share.gt(0.0);
            }
            // Of two that meet at a door, only the one behind waits. If each waited for the other, they would make an arch.
            let behind = ahead + offset.dot(all.courses[row]).at_most(0.0);

            let distance = other.distance();
            let per_distance = distance * (1.0 / (squared + 1e-30));
            let mut overlap =
                ((me.radius() + other.radius() - distance) * per_diameter).at_most(2.0);
            if all.groups[row] & 1 == 1 {
                let is_of_group = settled_group.eq(all.groups[row].cast_signed());
                overlap =
                    is_of_group.select(overlap, overlap * (share * share).at_least(MAKES_WAY));
                meets_settled |= meets & is_of_group & ahead.gt(distance * 0.3);
            }
            let pressure = offset * share * (overlap * per_distance);
            pressure_x.add(pressure.x);
            pressure_y.add(pressure.y);
            blocked = blocked.at_least(overlap * yields * (behind * per_distance).at_most(0.5));
        }
        let (x, y, sidestep) = (pressure_x.value(), pressure_y.value(), sidestep.value());
        Self {
            pressure: Vectors::new(x, y),
            sidestep,
            blocked: blocked * 2.0,
            meets_settled,
            meets_oncoming,
            is_stacked,
        }
    }

    /// What each makes of its stride.
    #[inline(always)]
    fn walk(&self, stride: Vectors<S>, radius: Floats<S>) -> Vectors<S> {
        let (length, stopped) = (stride.length(), (self.blocked * STOPS_AT.recip()).at_most(1.0));
        // As it comes to a stop, a fast agent must creep like a slow one, or it would overshoot.
        let haste = (length / (radius * CREEP) - 1.0).at_least(0.0);
        let share = (1.0 - stopped) / (stopped * haste + 1.0);
        let room = (2.0 - self.blocked * (2.0 / WEDGED)).clamp(0.0, 1.0);
        let aside = (self.sidestep * 2.0).clamp(-1.0, 1.0) * room * SIDESTEP / (haste * 0.5 + 1.0);
        stride.rotate(Vectors::new(share, aside).clamp_length_max(1.0))
    }

    #[inline(always)]
    fn push(&self, me: Agents<'_, S>, stride: Vectors<S>, dice: Dice) -> Vectors<S> {
        let ([least, most], mut push) = (PUSHES, self.pressure * (-4.0 * STIFFNESS));
        if self.is_stacked.any() {
            push =
                self.is_stacked.select(push + dice.directions(me.simd(), me.keys()) * 0.25, push);
        }
        let length = push.length();
        let push =
            length.gt(least).select(push * (me.radius() * (most / length).at_most(1.0)), [0.0; 2]);
        let excess = -push.dot(stride) / stride.length_squared() - ONCOMING;
        (self.meets_oncoming & excess.gt(0.0) & stride.has_direction())
            .select(push + stride * excess, push)
    }
}
