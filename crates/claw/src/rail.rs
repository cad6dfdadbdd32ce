//! Carriages that share a rail, and never pass each other.

use crate::claw::TICK;
use crate::{Claw, MAX_CLAWS, Phase, Settings};
use clawfin_internal::vector::{held, least, most};

/// A claw that idles at its goal gives up its right of way after this many ticks.
const PATIENCE: u64 = 900;

/// Sets each carriage's speed for the next step.
pub(crate) fn drive(claws: &mut [Claw], settings: &Settings, tick: u64) {
    for claw in claws.iter_mut().filter(|claw| claw.phase == Phase::Aim) {
        if claw.goal.is_none() || (claw.has_arrived() && tick - claw.ticket > PATIENCE) {
            claw.ticket = tick;
        }
    }
    let (rules, places) = (&settings.rules, allot(claws, settings));
    let most_change = rules.rail_acceleration * TICK;
    for nth in 0..claws.len() {
        let x = claws[nth].top.x;
        // Slow enough to stop in the room that it has, even if a neighbour comes the other way.
        let safe_speed = |limit: f32, room: f32| {
            let room = most(room, 0.0);
            least(limit, least((rules.rail_acceleration * room).sqrt(), room / (2.0 * TICK)))
        };
        let room_to = |other: Option<&Claw>| {
            other.map_or(1e9, |other| (other.top.x - x).abs() - rules.claw_spacing)
        };
        let [left, right] = [nth.wrapping_sub(1), nth + 1]
            .map(|other| safe_speed(rules.rail_speed, room_to(claws.get(other))));
        let claw = &mut claws[nth];
        let change = claw.pid.update(places[nth], x, TICK).unwrap_or(0.0) * TICK;
        let change =
            if claw.can_travel() { change } else { held(-claw.speed, -most_change, most_change) };
        claw.speed = held(claw.speed + change, -left, right);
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
            (low, high) =
                if other < nth { (most(low, nearest), high) } else { (low, least(high, nearest)) };
        }
        let claw = &claws[nth];
        places[nth] = if claw.can_travel() {
            held(claw.goal.unwrap_or(claw.top.x), low, high)
        } else {
            claw.top.x
        };
    }
    places
}
