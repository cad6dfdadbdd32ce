//! Pairs of bodies whose proxies meet. Those of two solid discs are nearly all of a pile's contacts.

use super::crush::{CAP, Crush};
use crate::world::contact::ContactCache;
use crate::world::filter::{Filter, Response};
use crate::world::state::State;
use clawfin_core::sort::CountingSort;
use clawfin_core::threads::Threads;
use clawfin_spatial::Index;

#[derive(Debug, Default)]
pub(in crate::world) struct Pairs {
    /// For each of [`State::pairs`], lower first.
    rows: Vec<[u32; 2]>,
    spare: Vec<[u32; 2]>,
    starts: Vec<u32>,
    /// For each body, the solid ones that its proxy meets.
    degrees: Vec<u32>,
}

impl Pairs {
    pub(in crate::world) fn rows(&self) -> &[[u32; 2]] {
        &self.rows
    }

    pub(super) fn degrees(&self) -> &[u32] {
        &self.degrees
    }

    /// Finds the discs that collide, and puts the bodies that only raise events in `passing`. With a
    /// budget, it stops keeping solid pairs where only a crush makes so many. Returns whether it kept all.
    pub(super) fn find(
        &mut self,
        index: &Index,
        filter: &Filter,
        crush: &Crush,
        passing: &mut Vec<[u32; 2]>,
        has_budget: bool,
    ) -> bool {
        let Self { rows, degrees, .. } = self;
        rows.clear();
        passing.clear();
        degrees.clear();
        degrees.resize(index.len(), 0);
        let mut budget = if has_budget { (CAP * index.len()) as i64 } else { i64::MAX };
        index.pairs().for_each(|a, b| {
            let (a, b) = (a.key() as u32, b.key() as u32);
            let (pair, response) = ([a.min(b), a.max(b)], filter.response(a, b));
            match response {
                Response::Ignore => {}
                Response::Sense => passing.push(pair),
                _ if crush.drops(pair) => {}
                Response::Pass | Response::Collide => {
                    degrees[a as usize] += 1;
                    degrees[b as usize] += 1;
                    budget -= 1;
                    if budget < 0 {
                    } else if response == Response::Pass {
                        passing.push(pair);
                    } else if !(filter.role(a).is_arm | filter.role(b).is_arm) {
                        rows.push(pair);
                    }
                }
            }
        });
        budget >= 0
    }

    /// Sorts the pairs, and lists them in `state`.
    pub(super) fn list(&mut self, state: &mut State, cache: &mut ContactCache<'_>) {
        self.sort(state.bodies.len());
        let ids = state.bodies.ids();
        let contact = |rows: &[u32; 2]| cache.lookup(rows.map(|row| ids[row as usize]), 0);
        state.pairs.clear();
        state.pairs.extend(self.rows.iter().map(contact));
        cache.finish();
    }

    /// Two counting sorts: by the higher row, and then by the lower.
    fn sort(&mut self, bodies: usize) {
        self.starts.resize(bodies, 0);
        self.sort_by(|&[_, higher]| higher);
        self.sort_by(|&[lower, _]| lower);
    }

    fn sort_by(&mut self, row_of: impl Fn(&[u32; 2]) -> u32 + Sync) {
        CountingSort::count(&self.rows, row_of, &mut self.starts, Threads::ONE)
            .write_items(&mut self.spare)
            .expect("every pair is of two bodies");
        std::mem::swap(&mut self.rows, &mut self.spare);
    }
}
