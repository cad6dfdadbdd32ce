use super::{Disc, for_each_disc, note_in_sight, note_pair_once};
use crate::{Job, NEAREST, Probe, Runner, Tally, Workload, probing};
use static_aabb2d_index::{
    Control, NeighborPriorityQueue, StaticAABB2DIndex, StaticAABB2DIndexBuilder,
};

type Tree = StaticAABB2DIndex<f32>;

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let scene = &work.scene;
    let discs: Vec<Disc> =
        if job == Job::Pairs { Disc::all(scene).collect() } else { Disc::points(scene).collect() };
    // Searching in the tree's own order keeps its nodes in cache.
    let in_order = |tree: &Tree, discs: &[Disc]| {
        tree.item_indices().iter().map(|&row| discs[row]).collect::<Vec<_>>()
    };
    Some(match job {
        Job::Ray => return None,
        Job::Pairs => Box::new(move || {
            let tree = build(&discs);
            for_each_disc(&in_order(&tree, &discs), |disc, stack, tally| {
                near(&tree, disc, stack, |row| note_pair_once(tally, disc, &discs[row]));
            })
        }),
        Job::Neighbours => Box::new(move || {
            let tree = build(&discs);
            for_each_disc(&in_order(&tree, &discs), |disc, stack, tally| {
                let sight = Disc { radius: scene.sight, ..*disc };
                near(&tree, &sight, stack, |row| note_in_sight(tally, &sight, &discs[row]));
            })
        }),
        Job::Radius => probing(work, || {
            let (tree, discs, mut stack) = (build(&discs), discs.clone(), Vec::new());
            move |probe: &Probe, tally: &mut Tally| {
                let sight = Disc::around(probe.at, scene.sight);
                near(&tree, &sight, &mut stack, |row| note_in_sight(tally, &sight, &discs[row]));
            }
        }),
        Job::Nearest => probing(work, || {
            let (tree, mut queue) = (build(&discs), NeighborPriorityQueue::new());
            move |&Probe { at: [x, y], .. }: &Probe, tally: &mut Tally| {
                let enough = tally.hits + NEAREST as u64;
                let mut visit = |_, squared: f32| {
                    tally.note(squared.sqrt().to_bits());
                    if tally.hits < enough { Control::Continue } else { Control::Break(()) }
                };
                tree.visit_neighbors_with_queue(x, y, &mut visit, &mut queue);
            }
        }),
    })
}

fn build(discs: &[Disc]) -> Tree {
    let mut builder = StaticAABB2DIndexBuilder::new(discs.len());
    discs
        .iter()
        .map(Disc::corners)
        .for_each(|[min, max]| _ = builder.add(min[0], min[1], max[0], max[1]));
    builder.build().expect("every box was added")
}

#[inline]
fn near(tree: &Tree, disc: &Disc, stack: &mut Vec<usize>, mut visit: impl FnMut(usize)) {
    let [min, max] = disc.corners();
    tree.visit_query_with_stack(min[0], min[1], max[0], max[1], &mut visit, stack);
}
