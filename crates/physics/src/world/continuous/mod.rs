//! Continuous collision: what the solver's contacts cannot foresee, and every bounce.
//!
//! The solver gives each body a straight path through the step. Only a body that goes farther than its
//! contacts vouch for is *swept* along it. Impacts are then taken in order of time, as in event-driven
//! molecular dynamics: each is one impulse between two things, which bends their paths, and those are
//! swept again. So a bounce keeps its energy, loses no time, and passes down a Newton's cradle.

mod impact;
mod manifold;
mod overlap;
mod paths;
mod search;
mod toi;

use super::detect::Contacts;
use super::filter::Response;
use super::gap::Gap;
use super::solver::Solver;
use super::state::State;
use clawfin_spatial::Index;
use paths::{Hold, Paths};
use std::cmp::Ordering;
use std::collections::BinaryHeap;

/// A body that no impact can turn queues this many at once. Any other queues only its first.
const QUEUED_WHEN_HELD: usize = 64;

/// A step as the solver leaves it. The bodies are still where they began.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub(super) state: &'a State,
    pub(super) contacts: &'a Contacts,
    pub(super) solver: &'a Solver,
    /// Each body's reach, keyed by row.
    pub(super) reaches: &'a Index,
    /// Keyed by their place in the list.
    pub(super) walls: &'a Index,
}

#[derive(Debug, Default)]
pub(super) struct Continuous {
    paths: Paths,
    queue: BinaryHeap<Impact>,
    swept: Vec<u32>,
    near: Vec<[u32; 2]>,
    found: Vec<Impact>,
    /// The things that met, and the impulse between them.
    hits: Vec<([u32; 2], f32)>,
    /// Things that can only raise events, and came near each other.
    passing: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
}

/// Two things that will meet, unless either path changes first.
#[derive(Clone, Copy, Debug)]
struct Impact {
    /// As a share of the step.
    time: f64,
    /// The first and the second of `gap`. The second is a body.
    things: [u32; 2],
    gap: Gap,
    /// The number of each path's leg.
    legs: [u32; 2],
    /// A body whose later impacts were not queued, so that it must be swept again after this one.
    resumes: Option<u32>,
}

impl Continuous {
    pub(super) fn run(&mut self, scene: &Scene<'_>) {
        self.hits.clear();
        self.passing.clone_from(&scene.contacts.passing);
        self.paths.begin(scene, &mut self.swept);
        for nth in 0..self.swept.len() {
            self.sweep(scene, self.swept[nth], 0.0, true);
        }
        for &things in
            scene.solver.left_to_sweep().iter().filter(|&&pair| self.paths.may_meet(scene, pair))
        {
            self.queue.extend(self.paths.first_impact(scene, things, 1.0));
        }
        while let Some(impact) = self.queue.pop() {
            let legs = |paths: &Paths| impact.things.map(|thing| paths.leg_number(thing));
            let before = legs(&self.paths);
            if before == impact.legs {
                self.hits.push((impact.things, self.paths.resolve(scene, &impact)));
            }
            let after = legs(&self.paths);
            for (side, thing) in impact.things.into_iter().enumerate() {
                let resumes = impact.resumes == Some(thing) && before[side] == impact.legs[side];
                if resumes || after[side] != before[side] {
                    self.sweep(scene, thing, impact.time, false);
                }
            }
        }
    }

    /// The things that met, and the impulse between them. Two may meet several times.
    pub(super) fn hits(&self) -> &[([u32; 2], f32)] {
        &self.hits
    }

    /// Queues the next impacts of one body. At first, two swept bodies are left to the earlier.
    fn sweep(&mut self, scene: &Scene<'_>, row: u32, now: f64, is_first: bool) {
        let Self { paths, queue, near, found, hits, passing, .. } = self;
        let filter = &scene.contacts.filter;
        near.clear();
        paths.for_each_near(scene, paths.bounds(scene, row), filter.role(row).meets, |other| {
            let (pair, response) = ([row.min(other), row.max(other)], filter.response(row, other));
            let is_skipped = other == row
                || response == Response::Ignore
                || (response != Response::Sense && paths.are_crushed(scene, pair))
                || (is_first && other < row && paths.is_swept(other))
                || !paths.may_meet(scene, pair);
            match response {
                _ if is_skipped => {}
                Response::Collide => near.push(pair),
                _ => passing.push(pair),
            }
        });
        near.sort_unstable();
        found.clear();
        let queued = if paths.hold(scene, row) == Hold::Free { 1 } else { QUEUED_WHEN_HELD };
        let (mut until, mut has_more) = (1.0, false);
        for &pair in near.iter() {
            if paths.can_part(scene, pair) {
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
            } else if paths.touch(scene, pair) {
                hits.push((pair, 0.0));
            }
        }
        found.sort_unstable_by(|a, b| b.cmp(a));
        found.truncate(queued);
        if has_more {
            found[queued - 1].resumes = Some(row);
        }
        queue.extend(found.iter().map(|impact| Impact { time: impact.time.max(now), ..*impact }));
    }
}

/// The earliest is the greatest, and no two that differ tie.
impl Ord for Impact {
    fn cmp(&self, other: &Self) -> Ordering {
        let rest = |impact: &Self| (impact.things, impact.legs, impact.resumes);
        other.time.total_cmp(&self.time).then_with(|| rest(other).cmp(&rest(self)))
    }
}

impl PartialOrd for Impact {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Impact {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Impact {}
