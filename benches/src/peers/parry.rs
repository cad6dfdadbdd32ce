use super::{Beam, Disc, note_both_neighbours, note_in_sight, note_pair};
use crate::casts::{Casts, tally};
use crate::{Job, Probe, Runner, Tally, Workload, probing};
use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use parry2d::query::Ray;
use rayon::prelude::*;

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let scene = &work.scene;
    let discs: Vec<Disc> = match job {
        Job::Neighbours => Disc::half_sight(scene).collect(),
        Job::Radius => Disc::points(scene).collect(),
        _ => Disc::all(scene).collect(),
    };
    Some(match job {
        Job::Nearest => return None,
        Job::Pairs => Box::new(move || tally_pairs(&discs, note_pair)),
        Job::Neighbours => Box::new(move || tally_pairs(&discs, note_both_neighbours)),
        Job::Radius => probing(work, || {
            let (tree, discs) = (build(&discs), discs.clone());
            move |probe: &Probe, tally: &mut Tally| {
                let sight = Disc::around(probe.at, scene.sight);
                tree.intersect_aabb(&aabb(&sight))
                    .for_each(|row| note_in_sight(tally, &sight, &discs[row as usize]));
            }
        }),
        Job::Ray => probing(work, || {
            let (tree, discs) = (build(&discs), discs.clone());
            move |probe: &Probe, tally: &mut Tally| {
                let beam = Beam::new(probe);
                let ray = Ray::new(probe.at.into(), beam.direction.map(|part| part as f32).into());
                if let Some((_, distance)) =
                    tree.cast_ray(&ray, f32::MAX, |row, _| beam.distance_to(&discs[row as usize]))
                {
                    tally.note(distance.to_bits());
                }
            }
        }),
    })
}

/// The same casts. A moving circle is a thin ray among circles that are grown by it.
pub fn casts<'a>(work: &'a Casts<'_>) -> Runner<'a> {
    let discs = Vec::from_iter(
        Disc::all(work.scene).map(|disc| Disc { radius: disc.radius + work.radius, ..disc }),
    );
    let around = |ends: &[[f32; 2]; 2]| Aabb::from_points(ends.map(Into::into)).loosened(0.01);
    Box::new(move || {
        let tree = match work.walls[..] {
            [] => build(&discs),
            _ => Bvh::from_iter(
                BvhBuildStrategy::default(),
                work.walls.iter().map(around).enumerate(),
            ),
        };
        let cast = |&[at, direction]: &[[f32; 2]; 2]| {
            let (beam, length) = (Beam::new(&Probe { at, direction }), work.length.min(f32::MAX));
            let ray = Ray::new(at.into(), direction.into());
            let distance = |row: u32| match work.walls.get(row as usize) {
                Some(&ends) => beam.distance_to_wall(ends),
                None => beam.distance_to(&discs[row as usize]),
            };
            if work.wants_any {
                let mut rows = tree.leaves(|node| node.cast_ray(&ray, length) <= length);
                return tally(
                    rows.any(|row| distance(row).is_some_and(|far| far <= length))
                        .then_some((0, 0.0)),
                );
            }
            tally(tree.cast_ray(&ray, length, |row, _| distance(row)))
        };
        work.lines.iter().map(cast).sum()
    })
}

fn tally_pairs(discs: &[Disc], note: impl Fn(&mut Tally, &Disc, &Disc) + Sync) -> Tally {
    let tree = build(discs);
    let noted = |mut tally: Tally, (a, b): (u32, u32)| {
        note(&mut tally, &discs[a as usize], &discs[b as usize]);
        tally
    };
    if rayon::current_num_threads() > 1 {
        return tree
            .traverse_bvtt_single_tree_parallel::<false>()
            .into_par_iter()
            .fold(Tally::default, noted)
            .sum();
    }
    let mut tally = Tally::default();
    tree.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut |a, b| {
        tally = noted(tally, (a, b))
    });
    tally
}

fn build(discs: &[Disc]) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::default(), discs.iter().map(aabb).enumerate())
}

fn aabb(disc: &Disc) -> Aabb {
    let [min, max] = disc.corners();
    Aabb::new(min.into(), max.into())
}
