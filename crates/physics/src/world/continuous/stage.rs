//! Sweeps the fast bodies, and takes their impacts in order of time.

use super::impact::Impact;
use super::paths::{PathMode, Paths, Struck};
use super::scene::Scene;
use crate::world::filter::Response;
use clawfin_core::sort;
use std::collections::BinaryHeap;

/// A body that no impact can turn queues this many at once. Any other queues only its first.
const QUEUED_UNLESS_FREE: usize = 64;

#[derive(Debug, Default)]
pub(in crate::world) struct Continuous {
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

impl Continuous {
    pub(in crate::world) fn run(&mut self, scene: &Scene<'_>) {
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
    pub(in crate::world) fn hits(&self) -> &[([u32; 2], f32)] {
        &self.hits
    }

    /// Each body whose path or velocity an impact has changed.
    pub(in crate::world) fn struck(&self) -> impl Iterator<Item = Struck> {
        self.paths.struck()
    }

    /// Lists the ids of the things that can only raise events, and overlap or passed through each other.
    pub(in crate::world) fn find_overlaps(
        &mut self,
        scene: &Scene<'_>,
        overlaps: &mut Vec<[u64; 2]>,
    ) {
        let Self { paths, passing, spare, .. } = self;
        let count = (scene.state.bodies.len() + scene.state.walls.len()) as u64;
        sort::sort_by_key(passing, spare, |&[a, b]| u64::from(a) * count + u64::from(b));
        passing.dedup();
        let pairs = passing.iter().filter(|&&pair| paths.overlap(scene, pair));
        overlaps.clear();
        overlaps.extend(pairs.map(|&pair| scene.state.ids_of(pair)));
        overlaps.sort();
    }

    /// Queues the next impacts of one body. At first, two swept bodies are left to the earlier.
    fn sweep(&mut self, scene: &Scene<'_>, row: u32, now: f64, is_first: bool) {
        let Self { paths, queue, near, found, hits, passing, .. } = self;
        let filter = &scene.contacts.filter;
        near.clear();
        paths.for_each_near(scene, paths.bounds(scene, row), filter.role(row).meets, |other| {
            let pair = [row.min(other), row.max(other)];
            let response = filter.response(row, other);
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
        let queued = if paths.mode(scene, row) == PathMode::Free { 1 } else { QUEUED_UNLESS_FREE };
        let mut until = 1.0;
        let mut has_more = false;
        for &pair in near.iter() {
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
