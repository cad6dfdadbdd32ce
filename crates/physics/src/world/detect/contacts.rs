//! Runs the parts of detection in turn, and keeps what they find for the rest of the step.

use super::crush::Crush;
use super::pairs::Pairs;
use super::points::{self, Points};
use super::probes::Probes;
use super::proxies::Reaches;
use crate::world::filter::Filter;
use crate::world::memory::Recall;
use crate::world::state::State;
use clawfin_spatial::Index;

/// What the start of a step knows of who may meet.
#[derive(Debug, Default)]
pub(in crate::world) struct Contacts {
    pub(in crate::world) filter: Filter,
    pub(in crate::world) reaches: Reaches,
    pub(in crate::world) crush: Crush,
    pub(in crate::world) pairs: Pairs,
    pub(in crate::world) points: Points,
    probes: Probes,
    /// Things that are near each other, and can only raise events.
    pub(in crate::world) passing: Vec<[u32; 2]>,
}

impl Contacts {
    /// Fills `index` with each body's reach, and lists the contacts in `state`. `recalls` are of the
    /// last step's pairs and points.
    pub(in crate::world) fn find(
        &mut self,
        state: &mut State,
        index: &mut Index,
        walls: &Index,
        recalls: [Recall<'_>; 2],
    ) {
        let Self { filter, reaches, crush, pairs, points, probes, passing } = self;
        filter.load(state);
        reaches.load(state, index);
        crush.clear();
        let is_whole = pairs.find(index, filter, crush, passing, true);
        crush.find(state, index, filter, reaches, pairs.degrees());
        if !is_whole || !crush.is_empty() {
            pairs.find(index, filter, crush, passing, false);
        }
        probes.run(state, index, filter, crush, reaches, passing);
        let [mut pair_recall, mut point_recall] = recalls;
        pairs.list(state, &mut pair_recall);
        let before = point_recall.remaining();
        points
            .find(&points::Scene { state, filter, crush, reaches, walls, before }, probes.found());
        points.list(state, &mut point_recall);
    }
}
