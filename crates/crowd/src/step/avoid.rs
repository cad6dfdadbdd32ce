//! Each agent's move, from its velocity and the agents that it overlaps.
//!
//! Pushing alone cannot hold a crowd's volume, as pressure adds up through the ranks. So an agent that overlaps one ahead
//! also takes less of its stride. It steps aside from those that stand or come the other way, and that is what forms lanes.

use crate::Error;
use crate::state::State;
use clawfin_core::Dice;
use clawfin_core::lanes::{Floats, Mask, Simd, Vectors};
use clawfin_spatial::{Agents, Index, kernel};

/// What an agent's neighbours need to know of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    /// The unit direction of its velocity, or zero.
    pub(super) course: [f32; 2],
    pub(super) inverse_weight: f32,
    /// That of its destination, plus 1 if it has settled.
    pub(super) group: u32,
}

pub(super) static TUNE: std::sync::LazyLock<[f32; 12]> = std::sync::LazyLock::new(|| {
    let mut t = [0.02, 0.14, 30.0, 0.3, 0.5, 0.6, 0.03, 0.6, 0.0, 0.0, 0.0, 0.0];
    for (k, v) in t.iter_mut().enumerate() {
        if let Ok(s) = std::env::var(format!("T{k}")) {
            *v = s.parse().unwrap();
        }
    }
    t
});

pub(super) fn run(state: &mut State, index: &Index, bodies: &[Body]) -> Result<(), Error> {
    let (seconds, dice, all) =
        (state.settings.step_seconds, Dice::new(0, state.ticks), state.agents.columns_mut());
    let (velocities, layers, t) = (&all.velocity[..], &all.layers[..], *TUNE);
    Ok(index.neighbours_touching().map_lanes(
        (&mut all.x, &mut all.y, &mut all.meets_settled),
        kernel!(|me| {
            let stride = me.each(|row| velocities[row]) * seconds;
            let (step, meets_settled) = step(me, stride, bodies, layers, dice, &t);
            let end = me.position() + step;
            (end.x, end.y, meets_settled)
        }),
    )?)
}

#[inline(always)]
fn step<S: Simd>(
    me: Agents<'_, S>,
    stride: Vectors<S>,
    bodies: &[Body],
    layers: &[u32],
    dice: Dice,
    t: &[f32; 12],
) -> (Vectors<S>, Mask<S>) {
    let [slows_at, stops_at, oncoming_factor, gain, sidestep, in_way, slop, lighter, ..] = *t;
    let (course, inverse_weight) =
        (me.each(|row| bodies[row].course), me.each(|row| bodies[row].inverse_weight));
    let (settled_group, own_layers) =
        (me.each(|row| bodies[row].group | 1), me.each(|row| layers[row]));
    let (mut push, mut side, mut blocked) = (me.sum(), me.sum(), me.splat(0.0));
    let (mut meets_settled, mut is_stacked) = (me.splat(false), me.splat(false));
    let per_radius = 1.0 / me.radius();
    for other in me.neighbours() {
        let body = bodies[other.slot()];
        let meets = other.mask() & (own_layers & layers[other.slot()].cast_signed()).ne(0);
        let (distance, radii) = (other.distance(), me.radius() + other.radius());
        let normal = other.offset() * (1.0 / distance.at_least(1e-15));
        let overlap = meets.select::<Floats<S>>(1.0 - distance / radii, 0.0);
        let share = inverse_weight / (inverse_weight + (body.inverse_weight + 1e-30));
        is_stacked |= overlap.gt(0.999);
        push.add(
            meets,
            normal * ((overlap - slop).at_least(0.0) * radii * per_radius * share).at_most(1.9),
        );

        let (ahead, alike) = (course.dot(normal), course.dot(body.course));
        let yields = (share * 2.0 + lighter).at_most(1.0) * (share * 2.0 + 0.2).at_most(1.0);
        let resistance = overlap * (ahead * 2.0).at_most(1.0) * yields
            / ((-alike).at_least(0.0) * oncoming_factor + 1.0);
        blocked = blocked.at_least(resistance);
        let is_in_way = meets & ahead.gt(in_way) & alike.le(t[8]);
        side.add(is_in_way, normal.dot(course.perp()).gt(t[9]).select::<Floats<S>>(-share, share));
        meets_settled |= meets & ahead.gt(0.3) & settled_group.eq(body.group.cast_signed());
    }
    let (push, side): (Vectors<S>, Floats<S>) = (push.value(), side.value());
    let mut push = push * (-2.0 * gain);
    if is_stacked.any() {
        let is_stacked = is_stacked & inverse_weight.gt(0.0);
        push = is_stacked.select(push + dice.directions(me.simd(), me.keys()) * 0.25, push);
    }
    let push = push
        .length_squared()
        .gt(t[10] * t[10])
        .select(push.clamp_length_max(0.6) * me.radius(), [0.0; 2]);
    let share = ((stops_at - blocked) * (1.0 / (stops_at - slows_at))).clamp(0.0, 1.0);
    let aside =
        stride.clamp_length_max(me.radius()).perp() * ((side * 2.0).clamp(-1.0, 1.0) * sidestep);
    ((stride * share + aside).clamp_length_max(stride.length()) + push, meets_settled)
}
