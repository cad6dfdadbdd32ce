//! Finds routes, one search at a time. Agents that have no way come first, and of those the ones with the least far to go.
//!
//! A search is a flow over a box around a point and its agents. If a shorter way could lie outside, it tries a larger box.

use super::route::{Need, Route, Walker};
use crate::field::{Flow, Goal, Job, Plan, Window};
use crate::map::TileMap;
use clawfin_core::threads::Threads;
use glam::DVec2;
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub(super) struct Search {
    pub(super) job: Job,
    /// Sorted.
    pub(super) agents: Vec<u64>,
    pub(super) attempt: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Router {
    pub(crate) routes: BTreeMap<u64, Route>,
    /// The last is under way. It has interrupted the one before, as it is far smaller.
    pub(super) searches: Vec<Search>,
    /// Agents whose routes still serve take turns by id, and this one had the last.
    pub(super) turn: u64,
}

impl Router {
    /// Works on about so many nodes, for `walkers`, whose routes need a search.
    pub(super) fn pay(&mut self, map: &TileMap, walkers: &mut [Walker], mut nodes: u32) {
        walkers.sort_unstable_by_key(|walker| walker.id);
        let find = |id: &u64| {
            walkers.binary_search_by_key(id, |walker| walker.id).ok().map(|nth| walkers[nth])
        };
        self.searches.retain(|search| search.agents.iter().any(|id| find(id).is_some()));
        let is_taken =
            |id: &u64| self.searches.iter().any(|search| search.agents.binary_search(id).is_ok());
        let mut queue: Vec<&Walker> =
            walkers.iter().filter(|walker| !is_taken(&walker.id)).collect();
        queue.sort_by_cached_key(|walker| match self.need_of(walker) {
            Need::Urgent => (0, walker.position.distance(walker.point).to_bits()),
            _ => (1, u32::from(walker.id <= self.turn)),
        });
        let mut queue = queue.into_iter().peekable();
        while nodes > 0 {
            while queue.next_if(|walker| self.need_of(walker) == Need::None).is_some() {}
            if let Some(first) = queue.peek()
                && self.start(map, first, walkers)
            {
                let destination = first.destination;
                while queue.next_if(|walker| walker.destination == destination).is_some() {}
            }
            let Some(mut search) = self.searches.pop() else { return };
            let payment = nodes.min(search.job.owed());
            nodes -= payment;
            let Some(flow) = search.job.pay(payment) else { return self.searches.push(search) };
            let mut left: Vec<Walker> = search
                .agents
                .iter()
                .filter_map(find)
                .filter(|walker| walker.size == flow.plan.size)
                .collect();
            self.routes.extend(serve(&flow, search.attempt, &mut left));
            self.searches.extend(
                (!left.is_empty())
                    .then(|| Search::new(map, &left, search.attempt.saturating_add(1))),
            );
        }
    }

    fn need_of(&self, walker: &Walker) -> Need {
        self.routes.get(&walker.id).map_or(Need::None, |route| route.need)
    }

    /// Starts a search for all of `walkers` that go where `first` does, unless the one under way should go on. Returns
    /// whether it did.
    fn start(&mut self, map: &TileMap, first: &Walker, walkers: &[Walker]) -> bool {
        let group: Vec<Walker> = walkers
            .iter()
            .filter(|other| other.destination == first.destination)
            .copied()
            .collect();
        let (search, is_urgent) =
            (Search::new(map, &group, 0), self.need_of(first) == Need::Urgent);
        let starts = self
            .searches
            .last()
            .is_none_or(|last| is_urgent && search.job.owed() < last.job.owed() / 4);
        if starts {
            self.turn = if is_urgent { self.turn } else { first.id };
            self.searches.push(search);
        }
        starts
    }

    /// Finds the routes of all `walkers` now.
    pub(super) fn finish(&mut self, map: &TileMap, walkers: &mut [Walker]) {
        self.searches.clear();
        walkers.sort_unstable_by_key(|walker| (walker.destination, walker.id));
        let groups: Vec<&[Walker]> =
            walkers.chunk_by(|a, b| a.destination == b.destination).collect();
        let found = Threads::for_jobs(groups.len()).map(&groups, |group| {
            let (mut left, mut routes) = (group.to_vec(), Vec::new());
            let mut attempt = 0;
            while !left.is_empty()
                && let Some(flow) = Search::new(map, &left, attempt).job.pay(u32::MAX)
            {
                routes.extend(serve(&flow, attempt, &mut left));
                attempt += 1;
            }
            routes
        });
        self.routes.extend(found.into_iter().flatten());
    }
}

impl Search {
    /// For some agents, in order of id. It leads to the point of the first.
    fn new(map: &TileMap, group: &[Walker], attempt: u8) -> Self {
        let Walker { point, size, .. } = group[0];
        let corners = group
            .iter()
            .fold([point; 2], |[min, max], one| [min.min(one.position), max.max(one.position)]);
        let span = map.frame.length_in_tiles(corners[0].distance(corners[1]));
        let whole = Window::whole(map.frame, size);
        let window = Some(Window::around(map.frame, size, corners, margin(span, attempt)));
        let window = window.filter(|window| window.nodes() <= whole.nodes() / 2).unwrap_or(whole);
        let plan = Plan {
            map: map.clone(),
            goal: Goal::point(point),
            size,
            window,
            reach: None,
            is_lit: false,
        };
        Self { job: Job::new(plan), agents: group.iter().map(|one| one.id).collect(), attempt }
    }
}

/// In tiles: how far the box reaches past a point and an agent that are `span` apart.
fn margin(span: f64, attempt: u8) -> f64 {
    (8.0 + 0.3 * span) * f64::from(1_u32 << (2 * attempt.min(15)))
}

/// The routes of those of `group` that `flow` is sure to serve best. The rest stay in `group`.
fn serve(flow: &Flow, attempt: u8, group: &mut Vec<Walker>) -> Vec<(u64, Route)> {
    let (frame, mut routes) = (flow.plan.map.frame, Vec::new());
    group.retain(|walker| {
        let span = frame.length_in_tiles(walker.position.distance(walker.point));
        let by_outside = DVec2::new(span, 2.0 * margin(span, attempt)).length();
        let way = flow.way(walker.position).or_else(|| flow.way_from_beside(walker.position));
        let is_best = flow.plan.is_whole()
            || way.is_some_and(|way| frame.length_in_tiles(way.distance) <= by_outside);
        if is_best {
            let mut route = Route::along(flow, walker)
                .unwrap_or_else(|| Route::nowhere(&flow.plan.map, walker));
            if route.point != walker.point {
                route.move_point(walker.point, frame.tile_size);
            }
            routes.push((walker.id, route));
        }
        !is_best
    });
    routes
}
