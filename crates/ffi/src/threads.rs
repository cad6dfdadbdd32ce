//! The library's own threads. It starts none unless it is asked to.

use crate::call::{ClawfinStatus, call};
use clawfin_host::{Error, Kind, Result};
use clawfin_internal::value::check;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

const MAX_THREADS: u32 = clawfin_internal::parallel::MAX_THREADS as u32;

static POOL: Mutex<Option<Arc<Pool>>> = Mutex::new(None);

/// Fields drop in order: the pool tells its threads to end, and then they are waited for.
struct Pool {
    pool: ThreadPool,
    _threads: Joined,
}

struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// Sets the number of threads that large jobs run on, for the whole library: up to 256, or 0 for one on
/// each core. No result depends on it.
///
/// It starts at 1, which is the calling thread alone. Set that again to end the library's threads, as you
/// must before you unload it.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_set_threads(threads: u32) -> ClawfinStatus {
    call(|| {
        let threads = match check("threads", threads, 0..=MAX_THREADS)? {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            threads => threads as usize,
        };
        let new = if threads > 1 { Some(Arc::new(start(threads)?)) } else { None };
        let old = std::mem::replace(&mut *POOL.lock().unwrap_or_else(PoisonError::into_inner), new);
        drop(old);
        Ok(())
    })
}

/// New threads inherit this call's standard float mode.
fn start(count: usize) -> Result<Pool> {
    let mut threads = Joined(Vec::new());
    let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
        threads.0.push(thread::Builder::new().name("clawfin".into()).spawn(|| worker.run())?);
        Ok(())
    });
    let pool = builder.build().map_err(|error| {
        Error::new(Kind::BadArgument, format!("cannot start {count} threads: {error}"))
    })?;
    Ok(Pool { pool, _threads: threads })
}

/// Runs a job over this many things on the library's threads, if it has any and the job is worth them.
pub(crate) fn spread<T: Send>(things: usize, job: impl FnOnce() -> T + Send) -> T {
    const WORTH_WAKING: usize = 512;
    let pool = || POOL.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match (things >= WORTH_WAKING).then(pool).flatten() {
        Some(shared) => shared.pool.install(job),
        None => job(),
    }
}
