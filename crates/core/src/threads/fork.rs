//! Fork and join.

use super::split::Split;
use std::cell::Cell;

/// For fewer rows than this, waking a thread costs more than it saves.
pub const WORTH_SHARING: usize = 2048;

thread_local! {
    static ALONE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `job` on this thread alone, as one that holds a lock must: while it waited for a share of its
/// work, rayon could hand it another job that wants the lock.
pub fn alone<R>(job: impl FnOnce() -> R) -> R {
    let before = ALONE.replace(true);
    let result = job();
    ALONE.set(before);
    result
}

/// Whether a job is spread over threads.
#[derive(Clone, Copy, Debug)]
pub struct Threads {
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    many: bool,
}

impl Threads {
    /// The calling thread alone.
    pub const ONE: Self = Self { many: false };

    /// Threads for a job over so many rows.
    #[cfg(feature = "parallel")]
    pub fn for_rows(rows: usize) -> Self {
        Self { many: rows >= WORTH_SHARING && !ALONE.get() && rayon::current_num_threads() > 1 }
    }

    /// Threads for a job over so many rows.
    #[cfg(not(feature = "parallel"))]
    pub fn for_rows(_rows: usize) -> Self {
        Self::ONE
    }

    /// Threads for so many jobs, each of which is worth a thread.
    pub fn for_jobs(jobs: usize) -> Self {
        Self::for_rows(if jobs > 1 { WORTH_SHARING } else { 0 })
    }

    /// How many there are.
    pub fn count(self) -> usize {
        #[cfg(feature = "parallel")]
        if self.many {
            return rayon::current_num_threads();
        }
        1
    }

    /// Runs `job` inside the pool, so that the forks within it need not each enter it.
    pub fn enter<R: Send>(self, job: impl FnOnce() -> R + Send) -> R {
        self.join(job, || ()).0
    }

    /// Runs both jobs, perhaps at once.
    pub fn join<A: Send, B: Send>(
        self,
        first: impl FnOnce() -> A + Send,
        second: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        #[cfg(feature = "parallel")]
        if self.many {
            return rayon::join(first, second);
        }
        (first(), second())
    }

    /// Runs `job` on pieces of `rows` that start at multiples of `grain`.
    pub fn for_each<W: Split>(self, rows: W, grain: usize, job: impl Fn(W) + Sync) {
        self.reduce(rows, grain, &job, &|(), ()| ());
    }

    /// What each of some long jobs gives, in order.
    pub fn map<T: Sync, R: Send>(self, jobs: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
        let share = |jobs: &[T]| jobs.iter().map(&job).collect::<Vec<_>>();
        self.reduce(jobs, 1, &share, &|mut first, rest| {
            first.extend(rest);
            first
        })
    }

    /// Like [`for_each`](Self::for_each), and merges the results of neighbouring pieces.
    pub fn reduce<W: Split, R: Send>(
        self,
        rows: W,
        grain: usize,
        job: &(impl Fn(W) -> R + Sync),
        merge: &(impl Fn(R, R) -> R + Sync),
    ) -> R {
        let pieces = rows.rows().div_ceil(grain);
        if !self.many || pieces < 2 {
            return out_of_line(job, rows);
        }
        let (left, right) = rows.split(pieces / 2 * grain);
        let (left, right) = self.join(
            || self.reduce(left, grain, job, merge),
            || self.reduce(right, grain, job, merge),
        );
        merge(left, right)
    }
}

/// Keeps a job's buffers out of the stack frames of the recursion above it.
#[inline(never)]
fn out_of_line<W, R>(job: &impl Fn(W) -> R, rows: W) -> R {
    job(rows)
}
