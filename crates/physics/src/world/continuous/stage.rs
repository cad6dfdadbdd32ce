//! Sweeps the fast bodies, and takes their impacts in order of time.

use super::impact::Impact;
use super::paths::{PathMode, Paths, Struck};
use super::review::Review;
use super::scene::Scene;
use crate::world::detect::Listing;
use crate::world::event::{Event, Meeting, lower_first};
use crate::world::state::{Response, Thing};
use std::collections::BinaryHeap;

/// A body that no impact can turn queues this many at once. Any other queues only its first.
const QUEUED_UNLESS_FREE: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Continuous {
    paths: Paths,
    queue: BinaryHeap<Impact>,
    swept: Vec<Thing>,
    /// The ids of the things near one body, and those things.
    near: Vec<(u64, Thing)>,
    found: Vec<Impact>,
    hits: Vec<([Thing; 2], Meeting)>,
    /// Things that can only raise events and came near each other, with their ids, lower first.
    passing: Vec<([u64; 2], [Thing; 2])>,
}

impl Continuous {
    pub(crate) fn run(&mut self, scene: &Scene<'_>, listings: &[Listing], reviews: &[Review]) {
        let state = scene.state;
        self.hits.clear();
        self.passing.clear();
        let passing = listings.iter().flat_map(|listing| &listing.pairs.passing);
        self.passing
            .extend(passing.map(|&pair| (lower_first(pair.map(|thing| state.id_of(thing))), pair)));
        self.swept.clear();
        self.swept.extend(reviews.iter().flat_map(|review| &review.swept));
        self.paths.begin(scene, &self.swept);

        for nth in 0..self.swept.len() {
            self.sweep(scene, self.swept[nth], 0.0, true);
        }
        let discs = scene
            .solver
            .left_to_sweep(listings)
            .map(|ids| ids.map(|id| state.thing(id).unwrap_or_default()));
        for pair in discs.chain(reviews.iter().flat_map(|review| &review.suspects).copied()) {
            let is_done = pair.iter().any(|&thing| self.paths.is_swept(thing));
            if !is_done && !self.paths.are_crushed(scene, pair) && self.paths.may_meet(scene, pair)
            {
                self.queue.extend(self.paths.first_impact(scene, pair, 1.0));
            }
        }

        while let Some(impact) = self.queue.pop() {
            let legs = |paths: &Paths| impact.things.map(|thing| paths.leg_number(thing));
            let before = legs(&self.paths);
            if before == impact.legs {
                self.hits.push((impact.things, self.paths.resolve(scene, &impact)));
            }
            let after = legs(&self.paths);
            for (side, thing) in impact.things.into_iter().enumerate() {
                let resumes = impact.resumes == Some(side) && before[side] == impact.legs[side];
                if resumes || after[side] != before[side] {
                    self.sweep(scene, thing, impact.time, false);
                }
            }
        }
    }

    /// The things that met, and how. Two may meet several times.
    pub(crate) fn hits(&self) -> &[([Thing; 2], Meeting)] {
        &self.hits
    }

    /// Each body whose path or velocity an impact has changed.
    pub(crate) fn struck(&self) -> impl Iterator<Item = Struck> {
        self.paths.struck()
    }

    /// Each body whose path an impact has bent, and that was swept again.
    pub(crate) fn bent(&self) -> impl Iterator<Item = Thing> {
        self.paths
            .struck()
            .map(|struck| Thing::body(struck.row))
            .filter(|&body| self.paths.leg_number(body) > 0)
    }

    /// Lists the things that can only raise events, and overlap or passed through each other. Both those that did
    /// `before` and those that do `now` are by ids, lower first.
    pub(crate) fn find_overlaps(
        &mut self,
        scene: &Scene<'_>,
        before: &[[u64; 2]],
        now: &mut Vec<[u64; 2]>,
        events: &mut Vec<Event>,
    ) {
        self.passing.sort_unstable_by_key(|&([lower, higher], _)| {
            u128::from(lower) << 64 | u128::from(higher)
        });
        self.passing.dedup_by_key(|&mut (ids, _)| ids);
        let mut before = before.iter().copied().peekable();
        now.clear();
        for &(ids, pair) in &self.passing {
            events
                .extend(std::iter::from_fn(|| before.next_if(|&old| old < ids)).map(Event::ended));
            let did_overlap = before.next_if_eq(&ids).is_some();
            let things = scene.ordered(pair);
            let overlaps = self.paths.overlap(scene, things, did_overlap);
            now.extend(overlaps.then_some(ids));
            if overlaps != did_overlap {
                let began = || {
                    Event::began(
                        things.map(|thing| scene.state.id_of(thing)),
                        self.paths.first_meeting(scene, things),
                    )
                };
                events.push(if overlaps { began() } else { Event::ended(ids) });
            }
        }
        events.extend(before.map(Event::ended));
    }

    /// Queues the next impacts of one body. At first, two swept bodies are left to the older.
    fn sweep(&mut self, scene: &Scene<'_>, body: Thing, now: f64, is_first: bool) {
        let Self { paths, queue, near, found, hits, passing, .. } = self;
        let role = scene.role(body);
        near.clear();
        paths.for_each_near(scene, paths.bounds(scene, body), role.meets, |other| {
            let pair = [body, other];
            let theirs = scene.role(other);
            let response = scene.state.response(&role, &theirs);
            let is_skipped = other == body
                || response == Response::Ignore
                || (response != Response::Sense && paths.are_crushed(scene, pair))
                || (is_first && theirs.id < role.id && paths.is_swept(other))
                || !paths.may_meet(scene, pair);
            match response {
                _ if is_skipped => {}
                Response::Collide => near.push((theirs.id, other)),
                _ => passing.push((lower_first([role.id, theirs.id]), pair)),
            }
        });
        near.sort_unstable_by_key(|&(id, _)| id);
        found.clear();
        let queued = if paths.mode(scene, body) == PathMode::Free { 1 } else { QUEUED_UNLESS_FREE };
        let mut until = 1.0;
        let mut has_more = false;
        for pair in near.iter().map(|&(_, other)| [body, other]) {
            if paths.can_separate(scene, pair) {
                has_more |= found.len() >= queued;
                if let Some(impact) = (found.is_empty() || until > now)
                    .then(|| paths.first_impact(scene, pair, until))
                    .flatten()
                {
                    found.push(impact);
                    if queued == 1 {
                        until = impact.time;
                    }
                }
            } else {
                let things = scene.ordered(pair);
                hits.extend(paths.touch(scene, things).map(|meeting| (things, meeting)));
            }
        }
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.truncate(queued);
        if has_more {
            let last = &mut found[queued - 1];
            last.resumes = Some(usize::from(last.things[1] == body));
        }
        queue.extend(found.iter().map(|impact| Impact { time: impact.time.max(now), ..*impact }));
    }
}
