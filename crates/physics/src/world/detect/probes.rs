//! Finds the bodies near each wall and each capsule of an arm.
//!
//! Such a shape is a *probe*. It takes candidates from the index, and the vector narrowphase tests them.

use super::crush::Crush;
use super::proxies::Proxies;
use crate::Circles;
use crate::world::filter::{Filter, Response};
use crate::world::state::State;
use clawfin_spatial::{Index, Rect, Shape};

/// A body that may collide with a probe. Their order is by body first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) row: u32,
    /// The probe's wall or arm.
    pub(super) thing: u32,
    /// Which of its arm's capsules the probe is, and which of all capsules.
    pub(super) part: u32,
    capsule: u32,
}

impl Candidate {
    #[inline]
    pub(super) fn shape(&self, state: &State, proxies: &Proxies) -> Shape {
        let capsule = || proxies.capsules[self.capsule as usize].1.shape();
        state.as_wall(self.thing).map_or_else(capsule, |wall| wall.shape)
    }
}

#[derive(Debug, Default)]
pub(super) struct Probes(Vec<Candidate>);

impl Probes {
    pub(super) fn found(&self) -> &[Candidate] {
        &self.0
    }

    /// Also adds to `passing` each wall with the bodies that can only raise events with it.
    pub(super) fn run(
        &mut self,
        state: &State,
        index: &Index,
        filter: &Filter,
        crush: &Crush,
        proxies: &Proxies,
        passing: &mut Vec<[u32; 2]>,
    ) {
        self.0.clear();
        for (thing, wall) in (state.bodies.len() as u32..).zip(&state.walls) {
            for_each_near(index, wall.shape, |row| match filter.response(thing, row) {
                Response::Ignore => {}
                Response::Sense | Response::Pass => passing.push([row, thing]),
                Response::Collide => self.0.push(Candidate { row, thing, part: 0, capsule: 0 }),
            });
        }
        let mut capsule = 0;
        for arm in proxies.capsules.chunk_by(|a, b| a.0 == b.0) {
            for (part, &(thing, shape)) in (0..).zip(arm) {
                let radius = shape.radius + proxies.margins[thing as usize];
                for_each_near(index, Shape::capsule(shape.ends[0], shape.ends[1], radius), |row| {
                    // Of two arms, a kinematic one is the probe, or else the earlier.
                    let turn = |arm| (filter.role(arm).is_dynamic, arm);
                    if (turn(thing) < turn(row) || !filter.role(row).is_arm)
                        && filter.response(thing, row) == Response::Collide
                        && !crush.drops([thing, row])
                    {
                        self.0.push(Candidate { row, thing, part, capsule });
                    }
                });
                capsule += 1;
            }
        }
        self.0.sort_unstable();
    }
}

/// Visits the row of each body whose proxy touches `area`.
fn for_each_near(index: &Index, area: Shape, mut visit: impl FnMut(u32)) {
    let Some(circles) = Circles::of(index) else { return };
    // Wider than any rounding in the test, or a backend that offers more could find more.
    let Rect { min, max } = area.bounds();
    let pad = (min[0].abs() + min[1].abs() + max[0].abs() + max[1].abs()) * 1e-6;
    let bounds = Shape::rect(min.map(|at| at - pad), max.map(|at| at + pad));
    let mut meet = |slot: usize, _| visit(index.keys()[slot] as u32);
    index
        .candidates(bounds, |run| circles.contacts(run, &area, &mut meet))
        .expect("a world's limits are within an index's");
}
