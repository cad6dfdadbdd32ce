use super::{Disc, for_each_disc, note_in_sight, note_pair_once};
use crate::{Job, NEAREST, Probe, Runner, Tally, Workload, probing};
use rstar::{AABB, PointDistance, RTree, RTreeObject};
use std::ops::ControlFlow;

impl RTreeObject for Disc {
    type Envelope = AABB<[f32; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let [min, max] = self.corners();
        AABB::from_corners(min, max)
    }
}

impl PointDistance for Disc {
    fn distance_2(&self, point: &[f32; 2]) -> f32 {
        self.distance_squared(*point)
    }
}

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let scene = &work.scene;
    let points = || RTree::bulk_load(Disc::points(scene).collect());
    // Searching in the tree's own order keeps its nodes in cache.
    let in_order = |tree: &RTree<Disc>| tree.iter().copied().collect::<Vec<_>>();
    Some(match job {
        Job::Ray => return None,
        Job::Pairs => Box::new(move || {
            let tree = RTree::bulk_load(Disc::all(scene).collect());
            for_each_disc(&in_order(&tree), |disc, (): &mut (), tally| {
                near(&tree, disc, |other| note_pair_once(tally, disc, other))
            })
        }),
        Job::Neighbours => Box::new(move || {
            let tree = points();
            for_each_disc(&in_order(&tree), |disc, (): &mut (), tally| {
                let sight = Disc { radius: scene.sight, ..*disc };
                near(&tree, &sight, |point| note_in_sight(tally, &sight, point));
            })
        }),
        Job::Radius => probing(work, || {
            let tree = points();
            move |probe: &Probe, tally: &mut Tally| {
                let sight = Disc::around(probe.at, scene.sight);
                near(&tree, &sight, |point| note_in_sight(tally, &sight, point));
            }
        }),
        Job::Nearest => probing(work, || {
            let tree = points();
            move |probe: &Probe, tally: &mut Tally| {
                let found = tree.nearest_neighbor_iter_with_distance_2(probe.at).take(NEAREST);
                found.for_each(|(_, squared)| tally.note(squared.sqrt().to_bits()));
            }
        }),
    })
}

#[inline]
fn near(tree: &RTree<Disc>, disc: &Disc, mut visit: impl FnMut(&Disc)) {
    let _ = tree.locate_in_envelope_intersecting_int(disc.envelope(), |other| {
        visit(other);
        ControlFlow::<()>::Continue(())
    });
}
