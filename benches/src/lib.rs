//! The jobs that the benchmarks time, and who does them.

pub mod casts;
pub mod choice;
pub mod edits;
mod ours;
#[cfg(feature = "peers")]
pub mod peers;
pub mod physics;
pub mod tick;
pub mod units;
mod workload;

pub use clawfin_cli::compare::jobs::Tally;
pub use workload::{PROBES, Probe, Workload};

use clawfin::spatial::Backend;
use rayon::prelude::*;

/// How many neighbours [`Job::Nearest`] asks for.
pub const NEAREST: usize = 10;

/// Something to time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Job {
    /// Build, then find every overlapping pair.
    Pairs,
    /// Build, then find every body's neighbours within sight.
    Neighbours,
    /// For each probe, the centres within sight.
    Radius,
    /// For each probe, the [`NEAREST`] nearest centres.
    Nearest,
    /// For each probe, the first circle that an endless ray meets.
    Ray,
}

impl Job {
    /// Every job.
    pub const ALL: [Self; 5] =
        [Self::Pairs, Self::Neighbours, Self::Radius, Self::Nearest, Self::Ray];

    /// Whether two contenders found the same. Those jobs that sum the bits of distances may differ by a step a hit,
    /// as Clawfin rounds its distances up.
    pub fn agree(self, a: Tally, b: Tally) -> bool {
        let steps = if matches!(self, Self::Nearest | Self::Ray) { a.hits } else { 0 };
        let apart = a.checksum.wrapping_sub(b.checksum).cast_signed().unsigned_abs();
        a.hits == b.hits && u64::from(apart) <= steps
    }
}

/// A job that is ready to run any number of times, in the current pool.
pub type Runner<'a> = Box<dyn FnMut() -> Tally + Send + 'a>;

/// An index, ours or another crate's.
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    /// Its name in reports.
    pub name: &'static str,
    /// Prepares a job, unless it has no such query.
    pub prepare: fn(Job, &Workload) -> Option<Runner<'_>>,
}

/// Our backends, except for brute force.
pub const OURS: [Contender; 3] = [
    Contender { name: "grid", prepare: |job, work| Some(ours::prepare(Backend::Grid, job, work)) },
    Contender {
        name: "grid, closure",
        prepare: |job, work| (job == Job::Neighbours).then(|| ours::closure_form(work)),
    },
    Contender {
        name: "rtree",
        prepare: |job, work| Some(ours::prepare(Backend::RTree, job, work)),
    },
];

/// Brute force, for small scenes.
pub const BRUTE: Contender = Contender {
    name: "brute",
    prepare: |job, work| Some(ours::prepare(Backend::Brute, job, work)),
};

/// [`OURS`], and the peers if they were built.
pub fn contenders() -> Vec<Contender> {
    let all = OURS.into_iter();
    #[cfg(feature = "peers")]
    let all = all.chain(peers::ALL);
    all.collect()
}

/// Shares the probes between the threads. Each has an index of its own, because some peers need
/// `&mut` to search.
fn probing<'a, F: FnMut(&Probe, &mut Tally) + Send + 'a>(
    work: &'a Workload,
    searcher: impl Fn() -> F,
) -> Runner<'a> {
    let mut searchers: Vec<F> = (0..rayon::current_num_threads()).map(|_| searcher()).collect();
    let share = work.probes.len().div_ceil(searchers.len()).max(1);
    Box::new(move || {
        let run_share = |(search, probes): (&mut F, &[Probe])| {
            let mut tally = Tally::default();
            probes.iter().for_each(|probe| search(probe, &mut tally));
            tally
        };
        searchers.par_iter_mut().zip(work.probes.par_chunks(share)).map(run_share).sum()
    })
}
