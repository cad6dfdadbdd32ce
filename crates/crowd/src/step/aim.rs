//! Where each agent's order would have it go. For nearly all, that is one node of a field.

use super::arrival::{Approach, Progress, circling, leash, nearby};
use super::surroundings::{Ground, RUN};
use crate::field::{Kind, Node, View, Way};
use crate::map::TileMap;
use crate::navigation::{Destination, Navigation};
use crate::state::{Leg, Stance, Status};
use clawfin_spatial::Shape;
use glam::Vec2;
use std::ops::Range;

/// What is only read. It has every row.
#[derive(Clone, Copy)]
pub(super) struct Orders<'a> {
    pub(super) map: &'a TileMap,
    pub(super) navigation: &'a Navigation,
    pub(super) seconds: f32,
    pub(super) ids: &'a [u64],
    pub(super) xs: &'a [f32],
    pub(super) ys: &'a [f32],
    pub(super) radii: &'a [f32],
    pub(super) speeds: &'a [f32],
    pub(super) stances: &'a [Stance],
    pub(super) destinations: &'a [u32],
    pub(super) legs: &'a [Leg],
    pub(super) meet_settled: &'a [bool],
    pub(super) are_blocked: &'a [bool],
    /// It is empty if nobody has a target.
    pub(super) target_rows: &'a [u32],
}

/// The rows of a run, from `first` on.
pub(super) struct Run<'a> {
    pub(super) first: usize,
    pub(super) previous: &'a [[f32; 2]],
    pub(super) statuses: &'a mut [Status],
    pub(super) are_settled: &'a mut [bool],
    pub(super) memories: &'a mut [f32],
    pub(super) groups: &'a mut [u32],
}

/// Where a run of agents would go.
pub(super) struct Aims {
    /// Of any length.
    pub(super) xs: [f32; RUN],
    pub(super) ys: [f32; RUN],
    pub(super) distances: [f32; RUN],
    nodes: [Node; RUN],
    /// For those that face their targets: a place in the run, and the way to that.
    pub(super) facings: Vec<(usize, Vec2)>,
    /// The agents that have arrived, or have found that they cannot.
    pub(super) changes: Vec<(u64, Status)>,
}

impl Aims {
    pub(super) const EMPTY: Self = Self {
        xs: [0.0; _],
        ys: [0.0; _],
        distances: [0.0; _],
        nodes: [Node::CLOSED; _],
        facings: Vec::new(),
        changes: Vec::new(),
    };

    #[inline(always)]
    pub(super) fn set(&mut self, nth: usize, (aim, distance): (Vec2, f32)) {
        (self.xs[nth % RUN], self.ys[nth % RUN], self.distances[nth % RUN]) =
            (aim.x, aim.y, distance);
    }
}

impl Orders<'_> {
    pub(super) fn find_aims(&self, run: &mut Run<'_>, ground: &Ground, aims: &mut Aims) {
        let rows = run.first..run.first + run.groups.len();
        let (numbers, mut start) = (&self.destinations[rows], 0);
        aims.facings.clear();
        // The usual run has one destination.
        let is_one = numbers.iter().fold(true, |all, &number| all & (number == numbers[0]));
        while start < numbers.len() {
            let len = if is_one {
                numbers.len()
            } else {
                numbers[start..].iter().take_while(|&&number| number == numbers[start]).count()
            };
            let (to, span) = (self.navigation.get(numbers[start]), start..start + len);
            match to {
                Some(to) => self.aim_at(to, run, span, ground, aims),
                None => span.for_each(|nth| {
                    aims.set(nth, (Vec2::ZERO, 0.0));
                    run.groups[nth] = u32::from(self.stances[run.first + nth] == Stance::Ignore);
                }),
            }
            start += len;
        }
        self.mind_targets(run, aims);
    }

    pub(super) fn position(&self, row: usize) -> Vec2 {
        Vec2::new(self.xs[row], self.ys[row])
    }

    /// For some of a run, which all have one destination.
    #[inline(always)]
    fn aim_at(
        &self,
        to: &Destination,
        run: &mut Run<'_>,
        span: Range<usize>,
        ground: &Ground,
        aims: &mut Aims,
    ) {
        // A bit for each agent that has no aim yet, and for each that is not in a usual state.
        let (mut unreached, mut others) = ((u128::MAX >> (RUN - span.len())) << span.start, 0);
        let views = to.field.iter().flat_map(|field| field.flows()).map(|flow| flow.view());
        for view in views.filter(|view| view.meets(ground.bounds)) {
            // Nodes are seldom in the cache, and a short loop fetches many at once.
            let (mut left, [xs, ys]) = (0, &ground.halves);
            for ((node, &x), &y) in
                aims.nodes[span.clone()].iter_mut().zip(&xs[span.clone()]).zip(&ys[span.clone()])
            {
                *node = view.node([x, y]);
            }
            if aims.nodes[span.clone()].iter().fold(false, |any, node| any | node.is_reached()) {
                let is_first = unreached.count_ones() as usize == span.len();
                for nth in span.clone().filter(|nth| is_first || unreached >> nth & 1 == 1) {
                    if !self.take_usual_aim(to, &view, run, nth, aims) {
                        others |= u128::from(aims.nodes[nth].is_reached()) << nth;
                        left |= u128::from(!aims.nodes[nth].is_reached()) << nth;
                    }
                }
                unreached = left;
            }
            if unreached == 0 {
                break;
            }
        }
        others |= unreached;
        while others != 0 {
            let nth = others.trailing_zeros() as usize;
            others &= others - 1;
            let aim = self.aim_near_end(to, run, nth, &mut aims.changes);
            aims.set(nth, aim.unwrap_or_default());
            run.groups[nth] = to.group | u32::from(run.are_settled[nth]);
        }
    }

    /// Returns whether an agent simply walks on from its node, or stays settled.
    #[inline(always)]
    fn take_usual_aim(
        &self,
        to: &Destination,
        view: &View<'_>,
        run: &mut Run<'_>,
        nth: usize,
        aims: &mut Aims,
    ) -> bool {
        let (row, status, memory) = (run.first + nth, run.statuses[nth], run.memories[nth]);
        let Some(way) = view.usual_way(aims.nodes[nth % RUN], self.position(row)) else {
            return false;
        };
        let is_far =
            way.1 > nearby(to.size as f32 * 0.5 * self.map.tile_size(), self.map.tile_size());
        if (status == Status::Walking) & !self.meet_settled[row] & (memory.to_bits() == 0) & is_far
        {
            let circles = aims.nodes[nth % RUN].is(Kind::Straight) && self.are_blocked[row];
            aims.set(nth, if circles { circling(to, way) } else { way });
            run.groups[nth] = to.group;
            return true;
        }
        let stays = status == Status::Arrived && run.are_settled[nth] && !to.has_moved;
        aims.set(nth, (to.drift, to.drift.length()));
        run.groups[nth] = to.group | 1;
        stays && way.1 <= leash(to, memory, self.radii[row], self.map.tile_size())
    }

    /// For any agent that does not simply walk on along a field, or stay settled.
    #[inline(never)]
    fn aim_near_end(
        &self,
        destination: &Destination,
        run: &mut Run<'_>,
        nth: usize,
        changes: &mut Vec<(u64, Status)>,
    ) -> Option<(Vec2, f32)> {
        let row = run.first + nth;
        let (position, before) = (self.position(row), run.statuses[nth]);
        let (way, is_current) = self.way(row, destination).filter(|_| !self.is_chasing(row))?;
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
            is_blocked: self.are_blocked[row],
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
        aim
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
}
