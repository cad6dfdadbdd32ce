//! The jobs on Clawfin.

use crate::{Job, NEAREST, Probe, Runner, Tally, Workload, probing};
use clawfin::spatial::{Backend, Index, Ray, Shape};
use clawfin_cli::compare::jobs;
use std::ops::Add;

const VALID: &str = "the workload is valid";

pub(crate) fn prepare(backend: Backend, job: Job, work: &Workload) -> Runner<'_> {
    let (items, sight, mut index) = (work.scene.items(), work.scene.sight, Index::new(backend));
    let built = || {
        let mut index = Index::new(backend);
        index.rebuild(items).expect(VALID);
        index
    };
    match job {
        Job::Pairs => Box::new(move || jobs::pairs(&mut index, items).expect(VALID)),
        Job::Neighbours => {
            Box::new(move || jobs::neighbours(&mut index, items, sight).expect(VALID))
        }
        Job::Radius => probing(work, || {
            let index = built();
            move |probe: &Probe, tally: &mut Tally| {
                index
                    .centred_in(Shape::circle(probe.at, sight))
                    .expect(VALID)
                    .for_each(|item| tally.note(item.key() as u32));
            }
        }),
        Job::Nearest => probing(work, || {
            let (index, mut found) = (built(), Vec::new());
            move |probe: &Probe, tally: &mut Tally| {
                index
                    .nearest(probe.at, f32::INFINITY)
                    .expect(VALID)
                    .by_centres()
                    .take_into(NEAREST, &mut found);
                found.iter().for_each(|near| tally.note(near.distance.to_bits()));
            }
        }),
        Job::Ray => probing(work, || {
            let index = built();
            move |probe: &Probe, tally: &mut Tally| {
                if let Some(hit) =
                    index.cast(Ray::new(probe.at, probe.direction)).expect(VALID).first()
                {
                    tally.note(hit.distance.to_bits());
                }
            }
        }),
    }
}

/// [`Job::Neighbours`] with no kernel: a closure that is handed one neighbour at a time.
pub(crate) fn closure_form(work: &Workload) -> Runner<'_> {
    let mut index = Index::default();
    Box::new(move || {
        index.rebuild(work.scene.items()).expect(VALID);
        let pass = index.neighbours(work.scene.sight).expect(VALID);
        pass.fold(
            Tally::default,
            |tally, _, near| {
                *tally =
                    *tally + near.map(|other| Tally { hits: 1, checksum: other.key() as u32 }).sum()
            },
            Add::add,
        )
    })
}
