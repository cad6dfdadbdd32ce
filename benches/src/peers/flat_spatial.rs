//! Its grid of points, with cells the size of the search. That grid cannot find pairs of mixed sizes.

use super::{Disc, for_each_disc, note_in_sight};
use crate::{Job, Probe, Runner, Tally, Workload, probing};
use clawfin_tests::scenes::Scene;

type Grid = flat_spatial::Grid<u32, [f32; 2]>;

pub(super) fn prepare(job: Job, work: &Workload) -> Option<Runner<'_>> {
    let scene = &work.scene;
    let sights: Vec<Disc> =
        Disc::all(scene).map(|disc| Disc { radius: scene.sight, ..disc }).collect();
    Some(match job {
        Job::Pairs | Job::Nearest | Job::Ray => return None,
        Job::Neighbours => Box::new(move || {
            let grid = build(scene);
            for_each_disc(&sights, |sight, (): &mut (), tally| search(&grid, sight, tally))
        }),
        Job::Radius => probing(work, || {
            let grid = build(scene);
            move |probe: &Probe, tally: &mut Tally| {
                search(&grid, &Disc::around(probe.at, scene.sight), tally)
            }
        }),
    })
}

fn build(scene: &Scene) -> Grid {
    let mut grid = Grid::new((scene.sight as i32).max(1));
    Disc::all(scene).for_each(|disc| _ = grid.insert(disc.at, disc.row));
    grid
}

#[inline]
fn search(grid: &Grid, sight: &Disc, tally: &mut Tally) {
    let [min, max] = sight.corners();
    grid.query_aabb_visitor(min, max, |(handle, at)| {
        if let Some((_, &row)) = grid.get(handle) {
            note_in_sight(tally, sight, &Disc { at, radius: 0.0, row });
        }
    });
}
