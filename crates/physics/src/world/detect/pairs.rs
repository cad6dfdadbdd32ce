//! Contacts between two solid discs: nearly all of a pile's.

use super::Points;
use crate::world::memory::Recall;
use crate::world::state::State;
use clawfin_spatial::Index;
use std::ops::ControlFlow;

/// Past this many pairs a body, as on one spot, each keeps only so many partners, so that memory
/// stays linear. They are the next ones by id.
const BUDGET: usize = 24;

#[derive(Debug, Default)]
pub(in crate::world) struct Pairs {
    /// For each of [`State::pairs`], lower first.
    rows: Vec<[u32; 2]>,
    found: Vec<[u32; 2]>,
    starts: Vec<u32>,
}

impl Pairs {
    pub(in crate::world) fn rows(&self) -> &[[u32; 2]] {
        &self.rows
    }

    /// Lists the pairs in `state`. Those with a sensor go to `points`.
    pub(in crate::world) fn find(
        &mut self,
        state: &mut State,
        index: &Index,
        points: &mut Points,
        mut recall: Recall<'_>,
    ) {
        if self.find_all(index).is_break() {
            self.find_some(index);
        }
        self.sort(state.bodies.len());
        let (ids, builds) = (state.bodies.ids(), &state.builds);
        let mut touches = std::mem::take(&mut state.pairs);
        touches.clear();
        self.rows.clear();
        for &rows in &self.found {
            let [a, b] = rows.map(|row| row as usize);
            let (first, second, ids) = (&builds[a], &builds[b], [ids[a], ids[b]]);
            if (first.is_arm | second.is_arm)
                || !first.surface.meets(&second.surface)
                || points.are_exempt(ids)
            {
                continue;
            }
            if first.surface.sensor | second.surface.sensor {
                points.add_discs(state, a, b);
            } else if first.inverse_mass + second.inverse_mass > 0.0 {
                self.rows.push(rows);
                touches.push(recall.touch(ids, 0));
            }
        }
        recall.finish();
        state.pairs = touches;
    }

    fn find_all(&mut self, index: &Index) -> ControlFlow<()> {
        self.found.clear();
        let budget = 4096 + BUDGET * index.len();
        index.pairs().try_for_each(|a, b| {
            let (a, b) = (a.key() as u32, b.key() as u32);
            self.found.push([a.min(b), a.max(b)]);
            if self.found.len() > budget {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    #[cold]
    fn find_some(&mut self, index: &Index) {
        self.found.clear();
        for disc in index.iter() {
            let (first, own) = (self.found.len(), disc.key() as u32);
            if let Ok(others) = index.touching(disc.shape()) {
                others.for_each(|other| {
                    self.found.extend((other.key() > disc.key()).then(|| [own, other.key() as u32]))
                });
            }
            if self.found.len() > first + BUDGET {
                self.found[first..].select_nth_unstable(BUDGET);
                self.found.truncate(first + BUDGET);
            }
        }
    }

    /// Two counting sorts: by the higher row, and then by the lower.
    fn sort(&mut self, bodies: usize) {
        self.rows.resize(self.found.len(), [0; 2]);
        for side in [1, 0] {
            self.starts.clear();
            self.starts.resize(bodies, 0);
            self.found.iter().for_each(|pair| self.starts[pair[side] as usize] += 1);
            self.starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for pair in &self.found {
                let next = &mut self.starts[pair[side] as usize];
                self.rows[*next as usize] = *pair;
                *next += 1;
            }
            std::mem::swap(&mut self.rows, &mut self.found);
        }
    }
}
