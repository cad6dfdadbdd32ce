//! Gives each agent the velocity that its aim asks for, as far as its acceleration lets it.

use super::aim::{Aims, Orders, Run};
use super::avoid::Bodies;
use super::surroundings::{Ground, RUN, Surroundings};
use crate::limits::HUGE;
use crate::state::{Event, State, Status};
use clawfin_core::lanes::{Floats, LANES, Simd, Vectors, dispatch};
use clawfin_core::threads::{Split, Threads};
use std::ops::Range;

const GRAIN: usize = 2048;

/// Velocities, headings, previous positions and courses.
type Motions<'a> = (&'a mut [[f32; 2]], &'a mut [[f32; 2]], &'a mut [[f32; 2]], &'a mut [[f32; 2]]);
/// Those, and what a [`Run`] changes.
type Rows<'a> =
    (Range<usize>, Motions<'a>, (&'a mut [Status], &'a mut [bool], &'a mut [f32], &'a mut [u32]));

/// Also notes where each agent starts, and fills in its body.
pub(super) fn run(
    state: &mut State,
    target_rows: &[u32],
    bodies: &mut Bodies,
    events: &mut Vec<Event>,
) {
    let (ids, all) = state.agents.ids_and_columns_mut();
    bodies.courses.resize(ids.len(), [0.0; 2]);
    bodies.groups.resize(ids.len(), 0);
    let orders = Orders {
        map: &state.map,
        navigation: &state.navigation,
        seconds: state.settings.step_seconds,
        ids,
        xs: &all.x,
        ys: &all.y,
        radii: &all.radius,
        speeds: &all.speed,
        stances: &all.stance,
        destinations: &all.destination,
        legs: &all.leg,
        meet_settled: &all.meets_settled,
        are_blocked: &all.is_blocked,
        target_rows,
    };
    let rows: Rows<'_> = (
        0..ids.len(),
        (&mut all.velocity, &mut all.heading, &mut all.previous, &mut bodies.courses),
        (&mut all.status, &mut all.is_settled, &mut all.memory, &mut bodies.groups),
    );
    let job = |rows: Rows<'_>| steer(&orders, &all.acceleration, rows);
    let mut changes =
        Threads::for_rows(ids.len()).reduce(rows, GRAIN, &job, &|a, b| [a, b].concat());
    changes.sort_unstable_by_key(|&(id, _)| id);
    events.extend(changes.into_iter().map(|(agent, status)| match status {
        Status::Arrived => Event::Arrived { agent },
        _ => Event::Unreachable { agent },
    }));
}

/// Returns the changes of status.
fn steer(orders: &Orders<'_>, accelerations: &[f32], mut rows: Rows<'_>) -> Vec<(u64, Status)> {
    let (mut ground, mut aims) = (Ground::EMPTY, Aims::EMPTY);
    while rows.rows() > 0 {
        let len = rows.rows().min(RUN);
        let ((span, mut motions, (statuses, are_settled, memories, groups)), rest) =
            rows.split(len);
        let (xs, ys) = (&orders.xs[span.clone()], &orders.ys[span.clone()]);
        let has_walls = dispatch!(simd => ground.survey(simd, orders.map, xs, ys));
        let mut run =
            Run { first: span.start, previous: motions.2, statuses, are_settled, memories, groups };
        orders.find_aims(&mut run, &ground, &mut aims);
        dispatch!(simd => {
            find_directions(simd, orders, span.clone(), has_walls.then_some(&ground), &mut aims, motions.2);
            accelerate(simd, orders, &accelerations[span.clone()], span.start, &aims, &mut motions);
        });
        for &(nth, offset) in &aims.facings {
            motions.1[nth] = offset.try_normalize().map_or(motions.1[nth], Into::into);
        }
        rows = rest;
    }
    aims.changes
}

/// Turns the aims into unit directions, and copies the positions to `previous`.
#[inline(always)]
fn find_directions<S: Simd>(
    simd: S,
    orders: &Orders<'_>,
    span: Range<usize>,
    ground: Option<&Ground>,
    aims: &mut Aims,
    previous: &mut [[f32; 2]],
) {
    let per_tile = orders.map.tile_size().recip();
    for (at, row) in (0..RUN).step_by(LANES).zip(span.step_by(LANES)) {
        let position = Vectors::new(
            Floats::load(simd, &orders.xs[row..]),
            Floats::load(simd, &orders.ys[row..]),
        );
        let mut direction =
            Vectors::new(Floats::load(simd, &aims.xs[at..]), Floats::load(simd, &aims.ys[at..]))
                .normalize_or_zero();
        if let Some(ground) = ground {
            let (size, distance) = (
                Floats::load(simd, &orders.radii[row..]),
                Floats::load(simd, &aims.distances[at..]),
            );
            direction = round_corner(
                &ground.around(orders.map, at, position),
                direction,
                distance * per_tile,
                size * per_tile,
            );
        }
        direction.x.store(&mut aims.xs[at..]);
        direction.y.store(&mut aims.ys[at..]);
        position.store(&mut previous[at..]);
    }
}

/// Turns a direction that would clip the corner of a wall to the tangent that passes it. A field knows only which tile an agent
/// is in, and one that walked into a corner would lose its speed.
#[inline(always)]
fn round_corner<S: Simd>(
    near: &Surroundings<S>,
    direction: Vectors<S>,
    distance: Floats<S>,
    size: Floats<S>,
) -> Vectors<S> {
    let (corner, juts) = near.corner(near.within);
    let (ahead, aside) = (corner.dot(direction), corner.dot(direction.perp()));
    let clips = juts & size.le(0.5) & ahead.gt(0.0) & aside.abs().lt(size) & ahead.lt(distance);
    let along = (corner.length_squared() - size * size).at_least(0.0).sqrt();
    let tangent = corner.rotate(Vectors::new(along, aside.gt(0.0).select(-size, size)));
    // Leaning into the corner keeps an agent with little acceleration from swinging past a door.
    let leaning = tangent + direction * (corner.length_squared() * 0.5);
    clips.select(leaning.normalize_or_zero(), direction)
}

#[inline(always)]
fn accelerate<S: Simd>(
    simd: S,
    orders: &Orders<'_>,
    accelerations: &[f32],
    first: usize,
    aims: &Aims,
    (velocities, headings, _, courses): &mut Motions<'_>,
) {
    for at in (0..accelerations.len().min(RUN)).step_by(LANES) {
        let direction =
            Vectors::new(Floats::load(simd, &aims.xs[at..]), Floats::load(simd, &aims.ys[at..]));
        let distance = Floats::load(simd, &aims.distances[at..]).max(0.0);
        let acceleration = Floats::load(simd, &accelerations[at..]).at_most(HUGE);
        let (change, room) = (acceleration * orders.seconds, acceleration * distance * 2.0);
        let mut speed = Floats::load(simd, &orders.speeds[first + at..])
            .at_most(distance * orders.seconds.recip());
        let must_brake = room.lt(speed * (speed + change));
        if must_brake.any() {
            // The highest speed from which it can stop within the distance, a tick at a time.
            speed = must_brake
                .select(room / ((room + change * change * 0.25).sqrt() + change * 0.5), speed);
        }
        let (wish, old) = (direction * speed + [0.0; 2], Vectors::load(simd, &velocities[at..]));
        let lack = (wish - old).length();
        let velocity = lack.gt(change).select(old + (wish - old) * (change / lack), wish);
        let course = velocity.normalize_or_zero();
        let walks = speed.gt(0.0) & velocity.has_direction();
        velocity.store(&mut velocities[at..]);
        course.store(&mut courses[at..]);
        walks.select(course, Vectors::load(simd, &headings[at..])).store(&mut headings[at..]);
    }
}
