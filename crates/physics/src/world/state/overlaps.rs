//! The things that overlap and only raise events, as with a sensor.

use crate::world::event::lower_first;
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default)]
pub(crate) struct Overlaps {
    /// Those that the next step must find again, or end. Each has the lower id first.
    pub(crate) awake: Vec<[u64; 2]>,
    /// Those of two things at rest, each both ways round.
    resting: BTreeSet<[u64; 2]>,
}

impl Overlaps {
    /// Has the next step look at a thing's overlaps again.
    #[inline]
    pub(crate) fn wake(&mut self, thing: u64) {
        while let Some(&[_, other]) = self.resting.range([thing, 0]..=[thing, u64::MAX]).next() {
            self.resting.remove(&[thing, other]);
            self.resting.remove(&[other, thing]);
            self.awake.push(lower_first([thing, other]));
        }
    }

    /// Puts away those whose things are both at rest.
    pub(crate) fn rest(&mut self, is_at_rest: impl Fn(u64) -> bool) {
        let resting = self.awake.extract_if(.., |ids| ids.iter().all(|&id| is_at_rest(id)));
        self.resting.extend(resting.flat_map(|[a, b]| [[a, b], [b, a]]));
    }

    pub(crate) fn add_resting(&mut self, [a, b]: [u64; 2]) {
        self.resting.extend([[a, b], [b, a]]);
    }

    /// By ids, each with the lower first.
    pub(crate) fn resting(&self) -> impl Iterator<Item = [u64; 2]> {
        self.resting.iter().copied().filter(|[a, b]| a < b)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = [u64; 2]> {
        self.awake.iter().copied().chain(self.resting())
    }
}
