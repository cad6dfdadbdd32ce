//! Where the large jobs of a call run.

use crate::Result;

/// A host's threads. Whatever a call does outside [`run`](Self::run) stays on the calling thread.
pub trait Pool {
    /// Runs a job over about so many things, on as many threads as that is worth.
    fn run<T: Send>(&self, things: usize, job: impl FnOnce() -> T + Send) -> Result<T>;
}

/// The calling thread alone.
#[derive(Debug)]
pub struct Alone;

impl Pool for Alone {
    fn run<T: Send>(&self, _: usize, job: impl FnOnce() -> T + Send) -> Result<T> {
        Ok(job())
    }
}
