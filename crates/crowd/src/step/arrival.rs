//! When an agent has arrived, and when it stops.
//!
//! The first of a group walks to the goal itself, and settles. Each later one settles when a settled one is in its way, but
//! only within the room that the settled need. Outside that it walks on round them, so the group grows round and not as a queue.
//! In the open, the settled also shift together until the goal is near their middle.

use crate::field::{Kind, Way, innermost};
use crate::navigation::Destination;
use crate::state::Status;
use clawfin_core::math;
use clawfin_spatial::Shape;
use glam::Vec2;

/// In radii. From this near, an agent has reached a goal, even one in the corner of a room.
const REACH: f32 = 1.5;
/// The seconds for which it tries to get on: at the goal, and behind settled agents at the edge of their room. Farther out it
/// tries much longer.
const PATIENCE_AT_GOAL: f32 = 0.25;
const PATIENCE_OUTSIDE: f32 = 1.0;
/// At the goal, it is held up if it moves by less than this share of its stride.
const HELD_UP: f32 = 0.3;

/// From this near, an agent that gets no nearer for a while has arrived all the same.
#[inline(always)]
pub(super) fn nearby(radius: f32, tile_size: f32) -> f32 {
    3.0 * radius + 0.5 * tile_size
}

/// How far from its goal an agent may be pushed before it walks back, if it settled at `distance`. A group presses together as
/// it arrives, and then spreads again.
#[inline(always)]
pub(super) fn leash(to: &Destination, distance: f32, radius: f32, tile_size: f32) -> f32 {
    // A field's distances are those of whole tiles.
    let play = if to.field.is_some() { tile_size } else { 0.0 }
        + if to.tally.members > 1 { 4.0 * radius } else { 0.0 };
    1.4 * math::max(distance, to.room) + play
}

/// Turns the way of a blocked agent that sees the goal, if it is just outside the room. All turn to one side, so a whole jam
/// winds round the group until it finds space.
#[inline(always)]
pub(super) fn circling(to: &Destination, (aim, distance): (Vec2, f32)) -> (Vec2, f32) {
    let circles = (to.room..3.0 * to.room).contains(&distance) && !to.has_moved;
    (if circles { aim.perp() + 0.3 * aim } else { aim }, distance)
}

/// The columns that an agent's arrival changes.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub(super) status: Status,
    pub(super) is_settled: bool,
    pub(super) memory: f32,
}

/// The rest that it depends on.
pub(super) struct Approach<'a> {
    pub(super) destination: &'a Destination,
    pub(super) way: Way,
    /// Whether the way leads to where the goal is now.
    pub(super) is_current: bool,
    pub(super) position: Vec2,
    pub(super) radius: f32,
    pub(super) meets_settled: bool,
    pub(super) is_blocked: bool,
    /// The length of its last move, and of a full one.
    pub(super) moved: f32,
    pub(super) stride: f32,
    pub(super) tile_size: f32,
    pub(super) seconds: f32,
}

impl Approach<'_> {
    /// The place of the goal that the agent is at.
    fn end(&self) -> Option<Shape> {
        self.way.end.filter(|_| self.is_current && self.way.distance <= REACH * self.radius)
    }

    fn is_near(&self) -> bool {
        self.is_current && self.way.distance <= nearby(self.radius, self.tile_size)
    }

    fn meets_group(&self) -> bool {
        self.meets_settled && self.is_current && !self.destination.has_moved
    }
}

impl Progress {
    /// Returns where the agent aims and how far it has to go, unless it stands.
    pub(super) fn advance(&mut self, to: &Approach<'_>) -> Option<(Vec2, f32)> {
        self.start_over_if_need_be(to);
        if self.is_settled {
            let drift = to.destination.drift;
            return (self.status == Status::Arrived).then(|| (drift, drift.length()));
        }
        let way = (to.way.aim, to.way.distance);
        let (settles, onward) = match to.end() {
            Some(place) => {
                let aim = innermost(&place, to.position) - to.position;
                (self.settles_at_goal(to, aim), (aim, aim.length()))
            }
            None if to.is_blocked && to.way.kind == Kind::Straight => {
                (self.settles_short(to), circling(to.destination, way))
            }
            None => (self.settles_short(to), way),
        };
        if settles && self.status == Status::Walking {
            self.status = Status::Arrived;
        }
        if settles && !to.destination.has_moved {
            (self.is_settled, self.memory) = (true, to.way.distance);
            return None;
        }
        Some(onward)
    }

    /// That is when its goal has moved, it has been pushed away, or its way has opened or shut.
    fn start_over_if_need_be(&mut self, to: &Approach<'_>) {
        let is_astray = self.is_settled
            && to.way.distance > leash(to.destination, self.memory, to.radius, to.tile_size);
        if to.destination.has_moved
            || is_astray
            || to.way.is_cut_off() != (self.status == Status::Unreachable)
        {
            let status = match self.status {
                _ if to.way.is_cut_off() => Status::Unreachable,
                Status::Arrived if to.end().is_some() => Status::Arrived,
                _ => Status::Walking,
            };
            *self = Self { status, is_settled: false, memory: 0.0 };
        }
    }

    /// `aim` is the rest of its way into the goal.
    fn settles_at_goal(&mut self, to: &Approach<'_>, aim: Vec2) -> bool {
        if self.status == Status::Walking {
            (self.status, self.memory) = (Status::Arrived, 0.0);
        }
        let is_held_up = to.moved <= HELD_UP * to.stride;
        let waited = self.wait(is_held_up, to.seconds);
        to.meets_group()
            || (is_held_up && (waited > PATIENCE_AT_GOAL || aim.length() <= 1e-3 * to.radius))
    }

    fn settles_short(&mut self, to: &Approach<'_>) -> bool {
        let waited = self.wait(to.is_near() || (to.meets_group() && to.is_blocked), to.seconds);
        if self.status == Status::Arrived {
            // It has been pushed off the goal, or has come out of the far side of an area.
            return to.is_current;
        }
        // Several who get there together can make a ring that lets none of them in.
        let could_have_walked = (waited - PATIENCE_OUTSIDE) * to.stride;
        let is_shut_out =
            to.is_near() && could_have_walked > nearby(to.radius, to.tile_size) * to.seconds;
        let outside = to.way.distance / (to.destination.room + 2.0 * to.radius) - 1.0;
        let is_done_trying = waited > PATIENCE_OUTSIDE * (1.0 + 5.0 * outside * outside);
        // On an island they only go as near as they can.
        is_shut_out
            || (to.meets_group() && (to.way.is_cut_off() || outside <= 0.0 || is_done_trying))
    }

    /// Counts a tick, and returns the seconds so far. Getting on for a moment does not undo them.
    fn wait(&mut self, is_held_up: bool, seconds: f32) -> f32 {
        self.memory = math::max(self.memory + seconds * if is_held_up { 1.0 } else { -0.25 }, 0.0);
        self.memory
    }
}
