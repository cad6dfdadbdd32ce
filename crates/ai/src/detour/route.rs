//! The shortest way round a cluster: A* over the visibility graph of its corners.
//!
//! Each step along a shortest way leaves a shorter one, so an agent can search afresh in every tick
//! and keep no state. Agents share the legs between corners. A leg from the start or to the goal is tested
//! only when the search is about to take it.

use super::clusters::Clusters;
use super::corners::{Corners, Reach};
use clawfin_spatial::{Index, Item, Ray, Shape};
use glam::Vec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The share of an agent's radius that looks ahead, so that a wall which it only grazes is not in its way.
pub(super) const PROBE: f32 = 0.98;
/// The most corners that a quick search reaches.
const BUDGET: usize = 96;
/// Stand in for the numbers of corners.
const START: u32 = u32::MAX;
const GOAL: u32 = u32::MAX - 1;

pub(super) struct Trip<'a> {
    pub(super) walls: &'a Index,
    pub(super) clusters: &'a Clusters,
    pub(super) cluster: u32,
    pub(super) from: Vec2,
    pub(super) goal: Vec2,
    pub(super) radius: f32,
    pub(super) layers: u32,
}

/// The last leg of a way. Lengths are held as their bits, which are in the same order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Leg {
    /// Of the whole way, if it went straight on to the goal.
    estimate: u32,
    to: u32,
    from: u32,
    /// From the start to `to`.
    length: u32,
    /// The way's first corner.
    first: u32,
}

/// The searches that an agent tries in turn, until one finds a way.
#[derive(Clone, Copy, PartialEq)]
enum Search {
    /// From each corner to those near it.
    Local,
    /// Keeps to the hull after its first corner. A long, rough wall has many corners, but few of them are on its hull.
    ByHull,
    /// From each corner to any other, with no budget. A maze needs this.
    Thorough,
}

/// The memory for a search.
#[derive(Default)]
pub(super) struct Router {
    open: BinaryHeap<Reverse<Leg>>,
    /// By corner: the last search that found a way there, and its length, or −1 once that is final.
    best: Vec<(u32, f32)>,
    search: u32,
    /// The corners that the start of this trip is known not to see.
    hidden: Vec<u32>,
}

impl Router {
    /// Where the way first turns, unless there is none.
    pub(super) fn first_waypoint(&mut self, mut trip: Trip<'_>) -> Option<Vec2> {
        // Radii within 1.6% of each other share their legs.
        trip.radius = f32::from_bits(trip.radius.abs().to_bits() >> 17 << 17);
        let rooms = [trip.room_at(trip.from)?, trip.room_at(trip.goal)?];
        self.hidden.clear();
        let corners = trip.clusters.corners(trip.cluster, trip.walls);
        // With few corners, the local search has already tried every way.
        let searches: &[Search] = match corners.are_many() {
            true => &[Search::Local, Search::ByHull, Search::Thorough],
            false => &[Search::Local],
        };
        searches.iter().find_map(|&search| self.search(&trip, corners, rooms, search))
    }

    /// The start and the goal may have less room than the agent's radius, and a leg from there need be no tangent.
    fn search(
        &mut self,
        trip: &Trip<'_>,
        corners: &Corners,
        rooms: [f32; 2],
        search: Search,
    ) -> Option<Vec2> {
        let by_hull = search == Search::ByHull;
        let (first_reach, reach, mut budget) = match search {
            Search::Local => (Reach::Nearest, Reach::NearestAndHull, BUDGET),
            Search::ByHull => (Reach::NearestAndHull, Reach::NearestAndHull, BUDGET),
            Search::Thorough => (Reach::All, Reach::All, usize::MAX),
        };
        let place = |node: u32| match node {
            START => trip.from,
            GOAL => trip.goal,
            _ => corners.all[node as usize].place(trip.radius),
        };
        let leg = |from: u32, so_far: f32, to: u32, first: u32| {
            let length = so_far + place(from).distance(place(to));
            let estimate = (length + place(to).distance(trip.goal)).to_bits();
            Leg { estimate, to, from, length: length.to_bits(), first }
        };
        let [start_is_tight, goal_is_tight] = rooms.map(|room| room < PROBE * trip.radius);
        self.open.clear();
        self.best.resize(self.best.len().max(corners.all.len()), (0, 0.0));
        self.search += 1;
        if !by_hull {
            self.open.push(Reverse(leg(START, 0.0, GOAL, GOAL)));
        }
        corners.near(trip.from, trip.layers, first_reach, |nth, corner| {
            // An agent that stands on a corner goes on from it as from any other place.
            let is_elsewhere = corner.place(trip.radius) != trip.from;
            if is_elsewhere
                && !self.hidden.contains(&nth)
                && (start_is_tight || corner.is_tangent(trip.from, trip.radius))
            {
                self.open.push(Reverse(leg(START, 0.0, nth, nth)));
            }
        });

        while let Some(Reverse(Leg { to, from, length, first, .. })) = self.open.pop() {
            let room = match (from, to) {
                _ if self.best.get(to as usize) == Some(&(self.search, -1.0)) => continue,
                (START, GOAL) => Some(rooms[0].min(rooms[1])),
                (START, _) => Some(rooms[0]),
                (_, GOAL) => Some(rooms[1]),
                _ => None,
            };
            if room.is_some_and(|room| !trip.is_clear(place(from), place(to), room)) {
                self.hidden.extend((from == START).then_some(to));
                continue;
            }
            if to == GOAL {
                return Some(place(first));
            }
            self.best[to as usize] = (self.search, -1.0);
            budget = budget.checked_sub(1)?;
            let length = f32::from_bits(length);
            if goal_is_tight || corners.all[to as usize].is_tangent(trip.goal, trip.radius) {
                self.open.push(Reverse(leg(to, length, GOAL, first)));
            }
            for &next in &*corners
                .legs(to, trip.radius, trip.layers, reach, || trip.legs_from(corners, to, reach))
            {
                let (leg, best) = (leg(to, length, next, first), &mut self.best[next as usize]);
                let length = f32::from_bits(leg.length);
                if (!by_hull || corners.all[next as usize].is_on_hull)
                    && (best.0 != self.search || length < best.1)
                {
                    *best = (self.search, length);
                    self.open.push(Reverse(leg));
                }
            }
        }
        None
    }
}

impl Trip<'_> {
    fn has(&self, piece: Item<'_>) -> bool {
        self.clusters.cluster_of(piece) == Some(self.cluster)
    }

    /// How much of the agent's radius is clear of the cluster at `place`, unless that is inside it.
    fn room_at(&self, place: Vec2) -> Option<f32> {
        let mut room = None;
        self.walls.touching(Shape::circle(place, self.radius)).ok()?.layers(self.layers).for_each(
            |piece| {
                if self.has(piece) {
                    room = Some(piece.shape().distance_to(place).min(room.unwrap_or(self.radius)));
                }
            },
        );
        room.map_or(Some(self.radius), |room| (room > 0.0).then_some(room))
    }

    fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.walls.cast(Ray::between(from, to).radius(PROBE * radius)).is_ok_and(|cast| {
            cast.layers(self.layers).filter(|piece| self.has(piece)).first().is_none()
        })
    }

    /// The corners that a taut way can go on to from one.
    fn legs_from(&self, corners: &Corners, from: u32, reach: Reach) -> Vec<u32> {
        let (own, mut legs) = (&corners.all[from as usize], Vec::new());
        let here = own.place(self.radius);
        corners.near(here, self.layers, reach, |nth, corner| {
            let there = corner.place(self.radius);
            if nth != from
                && own.is_tangent(there, self.radius)
                && corner.is_tangent(here, self.radius)
                && self.is_clear(here, there, self.radius)
            {
                legs.push(nth);
            }
        });
        legs
    }
}
