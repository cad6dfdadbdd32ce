//! The library's own threads. It starts none unless it is asked to.

use crate::call::{ClawfinStatus, call};
use clawfin::check;
use clawfin_host::{Error, Kind, Result};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

const MAX_THREADS: u32 = clawfin_host::MAX_THREADS as u32;

static THREADS: Mutex<Threads> = Mutex::new(Threads { count: 1, pool: None });

struct Threads {
    count: usize,
    /// `None` for the calling thread alone, and in a forked child until it needs one.
    pool: Option<Arc<Pool>>,
}

fn lock() -> MutexGuard<'static, Threads> {
    THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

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
/// must before you unload it. The child of a `fork` starts as many of its own, when it first needs them.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_set_threads(threads: u32) -> ClawfinStatus {
    call(|| {
        let count = match check("threads", threads, 0..=MAX_THREADS)? {
            0 => thread::available_parallelism().map_or(1, NonZero::get),
            threads => threads as usize,
        };
        #[cfg(unix)]
        fork::watch();
        let mut own = lock();
        let pool = (count > 1).then(|| start(count)).transpose()?;
        let old = std::mem::replace(&mut *own, Threads { count, pool });
        drop(own);
        drop(old);
        Ok(())
    })
}

/// New threads inherit this call's standard float mode.
fn start(count: usize) -> Result<Arc<Pool>> {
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
    Ok(Arc::new(Pool { pool, _threads: threads }))
}

/// Runs a job over this many things on the library's threads, if it has any and the job is worth them.
pub(crate) fn spread<T: Send>(things: usize, job: impl FnOnce() -> T + Send) -> T {
    const WORTH_WAKING: usize = 512;
    match (things >= WORTH_WAKING).then(pool).flatten() {
        Some(shared) => shared.pool.install(job),
        None => job(),
    }
}

fn pool() -> Option<Arc<Pool>> {
    let mut own = lock();
    if own.count > 1 && own.pool.is_none() {
        // A child that may not start threads gets the same results alone.
        own.pool = start(own.count).inspect_err(|_| own.count = 1).ok();
    }
    own.pool.clone()
}

/// A fork copies the pool without its threads, and the lock as it happens to be.
#[cfg(unix)]
mod fork {
    use super::{Threads, lock};
    use std::cell::Cell;
    use std::mem::ManuallyDrop;
    use std::sync::MutexGuard;
    use std::sync::atomic::{AtomicBool, Ordering};

    thread_local! {
        /// Held across a fork. With a destructor, it would keep the library from being unloaded.
        static HELD: Cell<Option<ManuallyDrop<MutexGuard<'static, Threads>>>> = const { Cell::new(None) };
    }

    pub(super) fn watch() {
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if !IS_WATCHING.swap(true, Ordering::Relaxed) {
            // SAFETY: the handlers only take and release the lock, which no thread holds while it runs a host's code.
            unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
        }
    }

    extern "C" fn before() {
        HELD.set(Some(ManuallyDrop::new(lock())));
    }

    extern "C" fn in_parent() {
        drop(HELD.take().map(ManuallyDrop::into_inner));
    }

    extern "C" fn in_child() {
        if let Some(mut own) = HELD.take().map(ManuallyDrop::into_inner) {
            // To drop it would wait for threads that are not there.
            std::mem::forget(own.pool.take());
        }
    }
}
