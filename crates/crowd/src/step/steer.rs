//! Gives each agent the velocity that its order asks for, as far as its acceleration lets it.
//!
//! Each agent first finds its aim alone, which for nearly all is one node of a field. The rest is in lanes.

use super::arrival::{Approach, Progress, leash};
use super::avoid::Body;
use super::surroundings::Surroundings;
use crate::field::{Flow, Kind, Way};
use crate::limits::HUGE;
use crate::map::TileMap;
use crate::navigation::{Destination, Navigation};
use crate::state::{Event, Leg, Stance, State, Status};
use clawfin_core::lanes::{Floats, LANES, Mask, Simd, Vectors, dispatch};
use clawfin_core::threads::{Split, Threads};
use clawfin_spatial::Shape;
use glam::Vec2;

const GRAIN: usize = 2048;
/// Aims are found for this many at a time.
const RUN: usize = 128;

/// What is only read. It has every row.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    map: &'a TileMap,
    navigation: &'a Navigation,
    seconds: f32,
    ids: &'a [u64],
    xs: &'a [f32],
    ys: &'a [f32],
    radii: &'a [f32],
    speeds: &'a [f32],
    accelerations: &'a [f32],
    weights: &'a [f32],
    stances: &'a [Stance],
    destinations: &'a [u32],
    legs: &'a [Leg],
    meet_settled: &'a [bool],
    /// It is empty if nobody has a target.
    target_rows: &'a [u32],
}

/// What is written, for the rows from `first` on.
struct Outputs<'a> {
    first: usize,
    velocities: &'a mut [[f32; 2]],
    headings: &'a mut [[f32; 2]],
    previous: &'a mut [[f32; 2]],
    statuses: &'a mut [Status],
    are_settled: &'a mut [bool],
    memories: &'a mut [f32],
    bodies: &'a mut [Body],
}

impl Split for Outputs<'_> {
    fn rows(&self) -> usize {
        self.bodies.len()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let Self { first, velocities, headings, previous, statuses, are_settled, memories, bodies } =
            self;
        let part = |first,
                    (
            (velocities, headings, previous),
            (statuses, are_settled, memories, bodies),
        )| Self {
            first,
            velocities,
            headings,
            previous,
            statuses,
            are_settled,
            memories,
            bodies,
        };
        let (low, high) =
            ((velocities, headings, previous), (statuses, are_settled, memories, bodies)).split(at);
        (part(first, low), part(first + at, high))
    }
}

/// Where a run of agents would go, and what they would face instead of that.
struct Aims {
    xs: [f32; RUN],
    ys: [f32; RUN],
    distances: [f32; RUN],
    facings: [[f32; 2]; RUN],
}

/// Also notes where each agent starts, and fills in its body.
pub(super) fn run(
    state: &mut State,
    target_rows: &[u32],
    bodies: &mut Vec<Body>,
    events: &mut Vec<Event>,
) {
    let (ids, all) = state.agents.ids_and_columns_mut();
    bodies.resize(ids.len(), Body::default());
    let inputs = Inputs {
        map: &state.map,
        navigation: &state.navigation,
        seconds: state.settings.step_seconds,
        ids,
        xs: &all.x,
        ys: &all.y,
        radii: &all.radius,
        speeds: &all.speed,
        accelerations: &all.acceleration,
        weights: &all.weight,
        stances: &all.stance,
        destinations: &all.destination,
        legs: &all.leg,
        meet_settled: &all.meets_settled,
        target_rows,
    };
    let outputs = Outputs {
        first: 0,
        velocities: &mut all.velocity,
        headings: &mut all.heading,
        previous: &mut all.previous,
        statuses: &mut all.status,
        are_settled: &mut all.is_settled,
        memories: &mut all.memory,
        bodies,
    };
    let steer = |mut outputs: Outputs<'_>| {
        let mut changes = Vec::new();
        let mut aims =
            Aims { xs: [0.0; _], ys: [0.0; _], distances: [0.0; _], facings: [[0.0; 2]; _] };
        while outputs.rows() > 0 {
            let len = outputs.rows().min(RUN);
            let (mut run, rest) = outputs.split(len);
            inputs.find_aims(&mut run, &mut aims, &mut changes);
            dispatch!(simd => inputs.accelerate(simd, &mut run, &aims));
            outputs = rest;
        }
        changes
    };
    let mut changes =
        Threads::for_rows(ids.len()).reduce(outputs, GRAIN, &steer, &|a, b| [a, b].concat());
    changes.sort_unstable_by_key(|&(id, _)| id);
    events.extend(changes.into_iter().map(|(agent, status)| match status {
        Status::Arrived => Event::Arrived { agent },
        _ => Event::Unreachable { agent },
    }));
}

impl Inputs<'_> {
    fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.xs[row], self.ys[row])
    }

    fn find_aims(&self, run: &mut Outputs<'_>, aims: &mut Aims, changes: &mut Vec<(u64, Status)>) {
        let (mut number, mut destination, mut flows) =
            (0, None::<&Destination>, [None::<&Flow>; 3]);
        for nth in 0..run.rows().min(RUN) {
            let row = run.first + nth;
            if self.destinations[row] != number {
                number = self.destinations[row];
                destination = self.navigation.get(number);
                let mut all =
                    destination.iter().flat_map(|to| &to.field).flat_map(|field| field.flows());
                flows = [(); 3].map(|()| all.next());
            }
            let (position, mut facing) = (self.position(row), Vec2::ZERO);
            let target = self
                .target_rows
                .get(row)
                .map(|&other| other as usize)
                .filter(|&other| other < self.xs.len());
            let (aim, distance) =
                match (target.map(|other| (other, self.stances[row])), destination) {
                    (Some((other, Stance::Chase)), _) => {
                        facing = self.position(other) - position;
                        (run.are_settled[nth], run.memories[nth]) = (false, 0.0);
                        (facing, facing.length() - self.radii[row] - self.radii[other])
                    }
                    (Some((other, stance)), None) => {
                        facing = self.position(other) - position;
                        (-facing, if stance == Stance::Flee { HUGE } else { 0.0 })
                    }
                    (_, None) => (Vec2::ZERO, 0.0),
                    (_, Some(to)) => self
                        .usual_aim(run, nth, to, &flows)
                        .unwrap_or_else(|| self.aim_near_end(run, nth, to, changes)),
                };
            (aims.xs[nth], aims.ys[nth], aims.distances[nth], aims.facings[nth]) =
                (aim.x, aim.y, distance, facing.into());
            run.bodies[nth].group =
                destination.map_or(0, |to| to.group | u32::from(run.are_settled[nth]));
        }
    }

    /// For an agent that simply walks on along a field, or stays settled.
    #[inline(always)]
    fn usual_aim(
        &self,
        run: &Outputs<'_>,
        nth: usize,
        to: &Destination,
        flows: &[Option<&Flow>; 3],
    ) -> Option<(Vec2, f32)> {
        let row = run.first + nth;
        let mut ways = flows.iter().map_while(|&flow| Some(flow?.usual_way(self.position(row))));
        let (aim, distance) = ways.find(|way| !way.is_err_and(|kind| kind == Kind::Unreached))?.ok()?;
        match run.statuses[nth] {
            Status::Walking if !self.meet_settled[row] && run.memories[nth] == 0.0 => {
                Some((aim, distance))
            }
            Status::Arrived if run.are_settled[nth] && !to.has_moved => {
                let limit = run.memories[nth] + leash(self.radii[row], self.map.tile_size());
                (distance <= limit).then_some((Vec2::ZERO, 0.0))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn aim_near_end(
        &self,
        run: &mut Outputs<'_>,
        nth: usize,
        destination: &Destination,
        changes: &mut Vec<(u64, Status)>,
    ) -> (Vec2, f32) {
        let row = run.first + nth;
        let (position, before) = (self.position(row), run.statuses[nth]);
        let Some((way, is_current)) = self.way(row, destination) else { return (Vec2::ZERO, 0.0) };
        let mut progress = Progress {
            status: before,
            is_settled: run.are_settled[nth],
            memory: run.memories[nth],
        };
        let aim = progress.advance(&Approach {
            destination,
            way,
            is_current,
            position,
            radius: self.radii[row],
            meets_settled: self.meet_settled[row],
            moved: position.distance(run.previous[nth].into()),
            stride: self.speeds[row] * self.seconds,
            tile_size: self.map.tile_size(),
            seconds: self.seconds,
        });
        (run.statuses[nth], run.are_settled[nth], run.memories[nth]) =
            (progress.status, progress.is_settled, progress.memory);
        if progress.status != before && progress.status != Status::Walking {
            changes.push((self.ids[row], progress.status));
        }
        aim.unwrap_or_default()
    }

    /// An agent's way, and whether that leads to where its goal is now. `None` while it waits for one.
    fn way(&self, row: usize, to: &Destination) -> Option<(Way, bool)> {
        let position = self.position(row);
        let end_at = |point: Vec2, kind: Kind| Way {
            aim: point - position,
            distance: point.distance(position),
            kind,
            end: Some(Shape::point(point)),
        };
        match (&to.field, self.legs[row]) {
            (Some(field), _) => match field.way(position) {
                Some((way, flow)) => Some((way, flow.plan.goal == field.goal)),
                // It is too large for where it stands.
                None => (field.is_up_to_date(self.map) && !self.map.is_wall_at(position))
                    .then(|| (end_at(position, Kind::IslandEnd), true)),
            },
            (None, Leg::Undecided) => None,
            (None, Leg::Straight) => Some((end_at(to.place.as_point()?, Kind::End), true)),
            (None, Leg::Routed) => {
                Some((self.navigation.router.routes.get(&self.ids[row])?.way(position)?, true))
            }
        }
    }

    #[inline(always)]
    fn accelerate<S: Simd>(&self, simd: S, run: &mut Outputs<'_>, aims: &Aims) {
        for at in (0..run.rows()).step_by(LANES) {
            let row = run.first + at;
            let position = Vectors::new(
                Floats::load(simd, &self.xs[row..]),
                Floats::load(simd, &self.ys[row..]),
            );
            let aim = Vectors::new(
                Floats::load(simd, &aims.xs[at..]),
                Floats::load(simd, &aims.ys[at..]),
            );
            let distance = Floats::load(simd, &aims.distances[at..]).max(0.0);
            let direction = self.round_corner(
                position,
                aim.normalize_or_zero(),
                distance,
                Floats::load(simd, &self.radii[row..]),
            );

            // The highest speed from which it can stop within the distance, a tick at a time.
            let acceleration = Floats::load(simd, &self.accelerations[row..]).at_most(HUGE);
            let (change, room) = (acceleration * self.seconds, acceleration * distance * 2.0);
            let braking = room / ((room + change * change * 0.25).sqrt() + change * 0.5);
            let speed = Floats::load(simd, &self.speeds[row..])
                .at_most(braking)
                .at_most(distance * self.seconds.recip());
            let (wish, old) =
                (direction * speed + [0.0; 2], Vectors::load(simd, &run.velocities[at..]));
            let lack = (wish - old).length();
            let velocity = lack.gt(change).select(old + (wish - old) * (change / lack), wish);
            velocity.store(&mut run.velocities[at..]);
            position.store(&mut run.previous[at..]);

            let (course, facing) =
                (velocity.normalize_or_zero(), Vectors::load(simd, &aims.facings[at..]));
            let walks: Mask<S> = speed.gt(0.0) & course.has_direction();
            let mut heading = walks.select(course, Vectors::load(simd, &run.headings[at..]));
            if facing.has_direction().any() {
                heading = facing.normalize_or(heading);
            }
            heading.store(&mut run.headings[at..]);
            let inverse_weights = (1.0 / Floats::load(simd, &self.weights[row..])).to_array();
            for ((body, course), inverse_weight) in
                run.bodies[at..].iter_mut().zip(course.to_array()).zip(inverse_weights)
            {
                (body.course, body.inverse_weight) = (course, inverse_weight);
            }
        }
    }

    /// Turns a direction that would clip the corner of a wall to the tangent that passes it. A field knows only which tile an
    /// agent is in, and one that walked into a corner would lose its speed.
    #[inline(always)]
    fn round_corner<S: Simd>(
        &self,
        position: Vectors<S>,
        direction: Vectors<S>,
        distance: Floats<S>,
        radius: Floats<S>,
    ) -> Vectors<S> {
        let Some(near) = Surroundings::of(self.map, position) else { return direction };
        let per_tile = self.map.tile_size().recip();
        let ((corner, juts), size) = (near.corner(near.within), radius * per_tile);
        let (ahead, aside) = (corner.dot(direction), corner.dot(direction.perp()));
        let clips = juts
            & size.le(0.5)
            & ahead.gt(0.0)
            & aside.abs().lt(size)
            & ahead.lt(distance * per_tile);
        if !clips.any() {
            return direction;
        }
        let along = (corner.length_squared() - size * size).max(0.0).sqrt();
        let tangent = corner.rotate(Vectors::new(along, aside.gt(0.0).select(-size, size)));
        // Leaning into the corner keeps an agent with little acceleration from swinging past a door.
        clips.select((tangent.normalize_or_zero() + direction * 0.5).normalize_or_zero(), direction)
    }
}
