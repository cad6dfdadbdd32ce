use super::{Disc, for_each_disc, note_if};
use crate::{Job, NEAREST, Probe, Runner, Tally, Workload, probing};
use clawfin_tests::scenes::Scene;
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use std::num::NonZero;

pub(super) type Tree = ImmutableKdTree<f32, 2>;

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let (scene, sight_squared) = (&work.scene, work.scene.sight * work.scene.sight);
    let discs: Vec<Disc> = Disc::points(scene).collect();
    let tree = || build(scene.circles().map(|(at, _)| at));
    Some(match job {
        Job::Pairs | Job::Ray => return None,
        Job::Neighbours => Box::new(move || {
            let tree = tree();
            for_each_disc(&discs, |disc, (): &mut (), tally| {
                within(&tree, disc.at, sight_squared, |row, _| {
                    note_if(tally, row != disc.row, 1, row)
                });
            })
        }),
        Job::Radius => probing(work, || {
            let tree = tree();
            move |probe: &Probe, tally: &mut Tally| {
                within(&tree, probe.at, sight_squared, |row, _| tally.note(row))
            }
        }),
        Job::Nearest => probing(work, || {
            let tree = tree();
            move |probe: &Probe, tally: &mut Tally| {
                let found = tree
                    .query(&probe.at)
                    .nearest_n::<SquaredEuclidean<f32>>(const { NonZero::new(NEAREST).unwrap() })
                    .execute();
                found.iter().for_each(|near| tally.note(near.distance.sqrt().to_bits()));
            }
        }),
    })
}

pub(super) fn build(centres: impl Iterator<Item = [f32; 2]>) -> Tree {
    let centres: Vec<[f32; 2]> = centres.collect();
    let tree = match rayon::current_num_threads() {
        1 => Tree::new_from_slice(&centres),
        _ => Tree::new_from_slice_parallel(&centres),
    };
    tree.expect("the centres are finite")
}

/// Visits the row and the squared distance of each centre in range.
#[inline]
pub(super) fn within(
    tree: &Tree,
    at: [f32; 2],
    range_squared: f32,
    mut visit: impl FnMut(u32, f32),
) {
    tree.query(&at)
        .within::<SquaredEuclidean<f32>>(range_squared)
        .unsorted()
        .visit(|hit| visit(hit.item, hit.distance));
}

/// Each body's nearest `count`. They ask in the tree's own order, which is the fastest.
pub fn all_nearest(scene: &Scene, count: usize) -> Runner<'_> {
    Box::new(move || {
        let (tree, mut tally) = (build(scene.circles().map(|(at, _)| at)), Tally::default());
        for (own, at) in tree.iter() {
            let query = tree
                .query(&at)
                .nearest_n::<SquaredEuclidean<f32>>(NonZero::<usize>::MIN.saturating_add(count));
            let found = query.execute();
            found
                .iter()
                .filter(|near| near.item != own)
                .take(count)
                .for_each(|near| tally.note(near.item));
        }
        tally
    })
}
