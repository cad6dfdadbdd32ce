//! Runs the parts of detection in turn, and keeps what they find for the rest of the step.

use super::crush::Crush;
use super::pairs::Pairs;
use super::points::{self, Points};
use super::probes::Probes;
use super::proxies::Proxies;
use crate::world::contact::ContactCache;
use crate::world::filter::Filter;
use crate::world::state::State;
use clawfin_spatial::Index;

/// What the start of a step knows of who may meet.
#[derive(Debug, Default)]
pub(in crate::world) struct Contacts {
    pub(in crate::world) filter: Filter,
    pub(in crate::world) proxies: Proxies,
    pub(in crate::world) crush: Crush,
    pub(in crate::world) pairs: Pairs,
    pub(in crate::world) points: Points,
    probes: Probes,
    /// Things that are near each other, and can only raise events.
    pub(in crate::world) passing: Vec<[u32; 2]>,
}

impl Contacts {
    /// Fills `index` with each body's proxy, and lists the contacts in `state`. `caches` are of the
    /// last step's pairs and points.
    pub(in crate::world) fn find(
        &mut self,
        state: &mut State,
        index: &mut Index,
        walls: &Index,
        caches: [ContactCache<'_>; 2],
    ) {
        let Self { filter, proxies, crush, pairs, points, probes, passing } = self;
        filter.load(state);
        proxies.load(state, index);
        crush.clear();
        let is_whole = pairs.find(index, filter, crush, passing, true);
        crush.find(state, index, filter, proxies, pairs.degrees());
        if !is_whole || !crush.is_empty() {
            pairs.find(index, filter, crush, passing, false);
        }
        probes.run(state, index, filter, crush, proxies, passing);
        let [mut pair_cache, mut point_cache] = caches;
        pairs.list(state, &mut pair_cache);
        let before = point_cache.remaining();
        points
            .find(&points::Scene { state, filter, crush, proxies, walls, before }, probes.found());
        points.list(state, &mut point_cache);
    }
}
