//! Keeps the fields and the routes up to date.

use crate::navigation::{Need, Route, Tally, Walker, is_still_clear, walks_straight};
use crate::state::{Leg, State, Status};
use glam::Vec2;

/// An agent checks its leg once in so many ticks.
const TICKS_BETWEEN_LOOKS: u64 = 16;
/// About the most agents that try a straight line in one tick.
const DECISIONS: u64 = 4096;

/// Works on about so many nodes. With `u32::MAX`, it finishes all.
pub(crate) fn navigate(state: &mut State, nodes: u32) {
    let State { agents, navigation, map, .. } = state;
    let settled = |row: usize| (Vec2::new(agents.x[row], agents.y[row]), agents.radius[row]);
    // Those on an island are no part of the group at the goal.
    let counts = |row: usize| agents.is_settled[row] && agents.status[row] == Status::Arrived;
    let tallies =
        (0..agents.len()).map(|row| Tally::of(&map.frame, counts(row).then(|| settled(row))));
    let has_routes = navigation.take_tally(agents.destination.iter().copied().zip(tallies), map);
    let is_needed = has_routes || !navigation.router.routes.is_empty();
    let mut waiting = if is_needed { follow_routes(state, nodes == u32::MAX) } else { Vec::new() };
    state.navigation.plan(&state.map, &mut waiting, nodes);
}

/// Returns the agents that wait for a search.
fn follow_routes(state: &mut State, is_unlimited: bool) -> Vec<Walker> {
    let State { agents, navigation, map, ticks, settings, .. } = state;
    let (ids, all) = agents.ids_and_columns_mut();
    // Most rows have the destination of the row before, and no route.
    let (mut rows, mut last) = (Vec::new(), (0, false));
    for (row, (&number, &leg)) in all.destination.iter().zip(&all.leg).enumerate() {
        if number != last.0 {
            last = (number, navigation.get(number).is_some_and(|to| to.field.is_none()));
        }
        if last.1 || leg != Leg::Undecided {
            rows.push(row);
        }
    }
    let undecided = rows.iter().filter(|&&row| all.leg[row] == Leg::Undecided).count() as u64;
    let turns = if is_unlimited { 1 } else { undecided.div_ceil(DECISIONS).max(1) };
    let mut waiting = Vec::new();
    for row in rows {
        let (id, destination, leg) = (ids[row], all.destination[row], &mut all.leg[row]);
        let to = navigation.get(destination).filter(|to| to.field.is_none());
        let Some((point, size)) = to.and_then(|to| Some((to.place.as_point()?, to.size))) else {
            if std::mem::take(leg) == Leg::Routed {
                navigation.router.routes.remove(&id);
            }
            continue;
        };
        let (position, radius) = (Vec2::new(all.x[row], all.y[row]), all.radius[row]);
        let walker = Walker { id, position, radius, point, destination, size };
        let has_turn = |turns: u64| (id + *ticks).is_multiple_of(turns);
        let looks = has_turn(TICKS_BETWEEN_LOOKS);
        let routes = &mut navigation.router.routes;
        let mut decides = match leg {
            Leg::Undecided => has_turn(turns),
            Leg::Straight => looks && !is_still_clear(map, &walker, point),
            Leg::Routed => false,
        };
        if let Some(route) = (*leg == Leg::Routed).then(|| routes.get_mut(&id)).flatten() {
            let before = route.need;
            route.follow(map, &walker, all.speed[row] * settings.step_seconds, looks);
            decides = route.need > before;
            waiting.extend((route.need != Need::None && !decides).then_some(walker));
        }
        if decides && walks_straight(map, &walker) {
            *leg = Leg::Straight;
            routes.remove(&id);
        } else if decides {
            *leg = Leg::Routed;
            routes.entry(id).or_insert_with(|| Route::awaited(point));
            waiting.push(walker);
        }
    }
    waiting
}
