use super::{Beam, Disc, note_both_neighbours, note_in_sight, note_pair};
use crate::{Job, NEAREST, Probe, Runner, Tally, Workload, probing};
use broccoli::Tree;
use broccoli::aabb::pin::AabbPin;
use broccoli::aabb::{Aabb, ManySwap};
use broccoli::axgeom::{Axis, CastResult, Ray, Rect, XAXIS, YAXIS, vec2};
use broccoli_rayon::prelude::*;

pub(super) struct Boxed(Rect<f32>, Disc);

impl Aabb for Boxed {
    type Num = f32;

    #[inline(always)]
    fn get(&self) -> &Rect<f32> {
        &self.0
    }
}

impl ManySwap for Boxed {}

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let (scene, mut boxes) = (&work.scene, Vec::new());
    // Its build takes many minutes when every box has the same edge.
    let in_line =
        [&scene.xs, &scene.ys].iter().any(|column| column.iter().all(|&at| at == column[0]));
    if in_line && !matches!(job, Job::Pairs | Job::Ray) {
        return None;
    }
    let merge = |tally: &mut Tally, more| *tally = *tally + more;
    Some(match job {
        Job::Pairs => Box::new(move || fold_pairs(Disc::all(scene), &mut boxes, note_pair, merge)),
        Job::Neighbours => Box::new(move || {
            fold_pairs(Disc::half_sight(scene), &mut boxes, note_both_neighbours, merge)
        }),
        Job::Radius => probing(work, || {
            let mut tree = lasting_tree(Disc::points(scene));
            move |probe: &Probe, tally: &mut Tally| {
                let sight = Disc::around(probe.at, scene.sight);
                tree.find_all_in_rect(AabbPin::new(&mut boxed(sight).0), |_, found| {
                    note_in_sight(tally, &sight, &found.1)
                });
            }
        }),
        Job::Nearest => probing(work, || {
            let mut tree = lasting_tree(Disc::points(scene));
            move |&Probe { at: [x, y], .. }: &Probe, tally: &mut Tally| {
                let found = tree.find_knearest_closure(
                    vec2(x, y),
                    NEAREST,
                    |_, _| None,
                    |_, found| found.1.distance_squared([x, y]),
                    |_, line| (line - x) * (line - x),
                    |_, line| (line - y) * (line - y),
                );
                found
                    .into_vec()
                    .iter()
                    .take(NEAREST)
                    .for_each(|near| tally.note(near.mag.sqrt().to_bits()));
            }
        }),
        Job::Ray => probing(work, || {
            let mut tree = lasting_tree(Disc::all(scene));
            move |probe: &Probe, tally: &mut Tally| {
                let beam = Beam::new(probe);
                let hit = tree.cast_ray_closure(
                    Ray {
                        point: probe.at.into(),
                        dir: beam.direction.map(|part| part as f32).into(),
                    },
                    |_, _| None,
                    |_, found| {
                        beam.distance_to(&found.1).map_or(CastResult::NoHit, CastResult::Hit)
                    },
                    |ray, line| to_line(ray, XAXIS, line),
                    |ray, line| to_line(ray, YAXIS, line),
                );
                if let CastResult::Hit(hit) = hit {
                    tally.note(hit.mag.to_bits());
                }
            }
        }),
    })
}

/// Builds a tree in `boxes`, and folds the pairs of discs whose boxes meet.
pub(super) fn fold_pairs<T: Default + Send>(
    discs: impl Iterator<Item = Disc>,
    boxes: &mut Vec<Boxed>,
    fold: impl Fn(&mut T, &Disc, &Disc) + Send + Copy,
    merge: impl Fn(&mut T, T) + Send + Copy,
) -> T {
    boxes.clear();
    boxes.extend(discs.map(boxed));
    let fold = move |share: &mut T, a: AabbPin<&mut Boxed>, b: AabbPin<&mut Boxed>| {
        fold(share, &a.1, &b.1)
    };
    if rayon::current_num_threads() > 1 {
        return Tree::par_new(boxes).par_find_colliding_pairs_acc_closure(
            T::default(),
            |_| T::default(),
            merge,
            fold,
        );
    }
    let mut all = T::default();
    Tree::new(boxes).find_colliding_pairs(|a, b| fold(&mut all, a, b));
    all
}

fn boxed(disc: Disc) -> Boxed {
    let [min, max] = disc.corners();
    Boxed(broccoli::rect(min[0], max[0], min[1], max[1]), disc)
}

/// A tree borrows its boxes, so a benchmark that keeps one leaks them.
fn lasting_tree(discs: impl Iterator<Item = Disc>) -> Tree<'static, Boxed> {
    Tree::new(discs.map(boxed).collect::<Vec<_>>().leak())
}

/// broccoli's own version misses a line that the ray starts on.
fn to_line(ray: &Ray<f32>, axis: impl Axis, line: f32) -> CastResult<f32> {
    if *ray.point.get_axis(axis) == line {
        CastResult::Hit(0.0)
    } else {
        ray.cast_to_aaline(axis, line)
    }
}
