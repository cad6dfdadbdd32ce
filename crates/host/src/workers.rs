//! Threads that have ended when they are dropped, so that a library can be unloaded.

use crate::{Error, Kind, MAX_THREADS, Result};
use clawfin::check;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::thread::{self, JoinHandle};

/// A job over fewer things is not worth waking a thread for.
pub const WORTH_WAKING: usize = 512;

/// Fields drop in order: the pool tells its threads to end, and then they are waited for.
#[derive(Debug)]
pub struct Workers {
    pool: ThreadPool,
    _threads: Joined,
}

#[derive(Debug)]
struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

impl Workers {
    /// The number of threads that a caller means, for whom 0 is one on each core.
    pub fn count(threads: u64) -> Result<usize> {
        Ok(match check("threads", threads, 0..=MAX_THREADS)? {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            threads => threads as usize,
        })
    }

    /// The threads inherit the caller's float mode.
    pub fn start(count: usize) -> Result<Self> {
        let mut threads = Joined(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            threads.0.push(thread::Builder::new().name("clawfin".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let pool = builder.build().map_err(|error| {
            Error::new(Kind::BadArgument, format!("cannot start {count} threads: {error}"))
        })?;
        // A thread that is starting sets up state for the whole process, which a fork must not copy half made.
        pool.broadcast(|_| ());
        Ok(Self { pool, _threads: threads })
    }

    /// Runs a job on them.
    pub fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        self.pool.install(job)
    }
}
