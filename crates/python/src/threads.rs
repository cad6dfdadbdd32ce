//! Work without the interpreter lock, in a pool of the package's own.

use crate::error::Result;
use crate::values::{Given, whole};
use clawfin::threads::{self, WORTH_SHARING};
use clawfin_host::{Error, Kind, MAX_THREADS};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const BETWEEN_SIGNALS: Duration = Duration::from_millis(50);

/// It is locked only by an attached thread, so a fork never finds it locked.
static POOL: Mutex<Option<Pool>> = Mutex::new(None);

struct Pool {
    /// A fork copies a pool without its threads, so each process makes its own.
    process: u32,
    threads: Arc<ThreadPool>,
}

/// Sets the number of threads that large jobs use. 0, as at first, is one for each core. No result changes.
#[pyfunction]
pub(crate) fn set_threads(count: Given<'_>) -> Result {
    pool(Some(whole("count", &count, MAX_THREADS)? as usize)).map(drop)
}

fn pool(count: Option<usize>) -> Result<Arc<ThreadPool>> {
    let (mut pool, process) =
        (POOL.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    if let Some(own) = pool.as_ref().filter(|pool| pool.process == process && count.is_none()) {
        return Ok(own.threads.clone());
    }
    let count = count.or(pool.as_ref().map(|pool| pool.threads.current_num_threads()));
    let built = ThreadPoolBuilder::new().num_threads(count.unwrap_or(0)).build();
    let threads = Arc::new(
        built.map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))?,
    );
    // A thread that is starting sets up state for the whole process, which a fork must not copy half made.
    threads.broadcast(|_| ());
    let old = pool.replace(Pool { process, threads: threads.clone() });
    // To drop a parent's pool would take locks that its threads may have held.
    std::mem::forget(old.filter(|old| old.process != process));
    Ok(threads)
}

/// A small job stays on its thread, as waking another costs more.
fn pool_for(bodies: usize) -> Result<Option<Arc<ThreadPool>>> {
    let pool = (bodies >= WORTH_SHARING).then(|| pool(None)).transpose()?;
    Ok(pool.filter(|pool| pool.current_num_threads() > 1))
}

fn within<T: Send>(pool: Option<Arc<ThreadPool>>, job: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(job),
        None => threads::alone(job),
    }
}

/// Runs a job over so many bodies.
pub(crate) fn work<T: Send>(
    py: Python<'_>,
    bodies: usize,
    job: impl FnOnce() -> T + Send,
) -> Result<T> {
    pool_for(bodies).map(|pool| py.detach(|| within(pool, job)))
}

/// The package's threads, for the calls that every host shares.
pub(crate) struct Detached<'py>(pub(crate) Python<'py>);

impl clawfin_host::Pool for Detached<'_> {
    fn run<T: Send>(
        &self,
        things: usize,
        job: impl FnOnce() -> T + Send,
    ) -> clawfin_host::Result<T> {
        work(self.0, things, job)
            .map_err(|raised| Error::new(Kind::BadArgument, PyErr::from(raised)))
    }
}

/// Calls `tick` so many times, or until Ctrl-C.
pub(crate) fn repeat(
    py: Python<'_>,
    bodies: usize,
    mut ticks: u64,
    mut tick: impl FnMut() + Send,
) -> Result {
    while ticks > 0 {
        work(py, bodies, || {
            let start = Instant::now();
            while ticks > 0 && start.elapsed() < BETWEEN_SIGNALS {
                tick();
                ticks -= 1;
            }
        })?;
        py.check_signals()?;
    }
    Ok(())
}

/// Like [`work`], for a long job that looks at a flag. Ctrl-C raises the flag, and then its exception.
pub(crate) fn interruptible<T: Send>(
    py: Python<'_>,
    bodies: usize,
    job: impl FnOnce(&AtomicBool) -> T + Send,
) -> Result<T> {
    let (pool, stop) = (pool_for(bodies)?, AtomicBool::new(false));
    let (sender, receiver) = mpsc::channel();
    let receiver = Mutex::new(receiver);
    thread::scope(|scope| {
        let stop = &stop;
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _hangs_up_at_the_end: Sender<()> = sender;
            within(pool, || job(stop))
        });
        let worker = worker.map_err(PyErr::from)?;
        let wait = || {
            receiver.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(BETWEEN_SIGNALS)
        };
        while py.detach(wait) == Err(RecvTimeoutError::Timeout) {
            py.check_signals().inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
        }
        Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
