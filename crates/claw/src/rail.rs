//! Carriages that share a rail, and never pass each other.

use crate::claw::TICK;
use crate::{Claw, MAX_CLAWS, Phase, Settings};
use clawfin_core::math;

/// A claw that has had its way for this many ticks, and still has not dropped, goes to the back of the
/// queue.
const TURN_TICKS: u32 = 900;
/// How far past the end of its range a carriage can run.
const BUFFER: f32 = 1.0;

/// Sets each carriage's speed for the next step.
pub(crate) fn drive(claws: &mut [Claw], settings: &Settings, tick: u64) {
    for claw in claws.iter_mut().filter(|claw| claw.phase == Phase::Aim) {
        if claw.goal.is_none() || claw.ticks_unhindered > TURN_TICKS {
            (claw.ticket, claw.ticks_unhindered) = (tick, 0);
        }
    }
    let rules = &settings.rules;
    let places = allot(claws, settings);
    let max_change = rules.rail_acceleration * TICK;
    for nth in 0..claws.len() {
        let x = claws[nth].top.x;
        // Slow enough to stop in the room that it has, even if a neighbour comes the other way.
        let safe_speed = |room: f32| {
            let room = math::max(room, 0.0);
            math::min(
                rules.rail_speed,
                math::min((rules.rail_acceleration * room).sqrt(), room / (2.0 * TICK)),
            )
        };
        let room_to = |other: usize| {
            claws.get(other).map_or(f32::MAX, |other| (other.top.x - x).abs() - rules.claw_spacing)
        };
        let [low, high] = settings.range_of(nth);
        let left = safe_speed(math::min(room_to(nth.wrapping_sub(1)), x - low + BUFFER));
        let right = safe_speed(math::min(room_to(nth + 1), high - x + BUFFER));
        let claw = &mut claws[nth];
        claw.ticks_unhindered =
            claw.ticks_unhindered.saturating_add((claw.goal == Some(places[nth])).into());
        let change = claw.pid.update(places[nth], x, TICK).unwrap_or(0.0) * TICK;
        let change = if claw.can_travel() {
            change
        } else {
            math::clamp(-claw.speed, -max_change, max_change)
        };
        claw.speed = math::clamp(claw.speed + change, -left, right);
    }
}

/// Gives each carriage a place to head for, far enough from the others'. Those that cannot travel keep
/// theirs; then the longest wait chooses first, and pushes the rest aside.
fn allot(claws: &[Claw], settings: &Settings) -> [f32; MAX_CLAWS] {
    let (mut turns, mut places): ([usize; MAX_CLAWS], _) =
        (std::array::from_fn(|nth| nth), [0.0; MAX_CLAWS]);
    let turns = &mut turns[..claws.len()];
    turns.sort_unstable_by_key(|&nth| {
        (claws[nth].can_travel(), claws[nth].goal.is_none(), claws[nth].ticket, nth)
    });
    for (turn, &nth) in turns.iter().enumerate() {
        let [mut low, mut high] = settings.range_of(nth);
        for &other in &turns[..turn] {
            let nearest = places[other] + (nth as f32 - other as f32) * settings.claw_pitch();
            (low, high) = if other < nth {
                (math::max(low, nearest), high)
            } else {
                (low, math::min(high, nearest))
            };
        }
        let claw = &claws[nth];
        places[nth] = if claw.can_travel() {
            math::clamp(claw.goal.unwrap_or(claw.top.x), low, high)
        } else {
            claw.top.x
        };
    }
    places
}
