//! The library's own threads. It starts none unless it is asked to.

use crate::call::{ClawfinStatus, call};
use clawfin_host::workers::{WORTH_WAKING, Workers};
use clawfin_host::{Pool, Result};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

static THREADS: Mutex<Threads> = Mutex::new(Threads { count: 1, pool: None });

struct Threads {
    count: usize,
    /// `None` for the calling thread alone, and in a forked child until it needs one.
    pool: Option<Arc<Workers>>,
}

fn lock() -> MutexGuard<'static, Threads> {
    THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Sets the number of threads that large jobs run on, for the whole library: up to 256, or 0 for one on
/// each core. No result depends on it.
///
/// It starts at 1, which is the calling thread alone. Set that again to end the library's threads, as you
/// must before you unload it. The child of a `fork` starts as many of its own, when it first needs them.
#[unsafe(no_mangle)]
pub extern "C" fn clawfin_set_threads(threads: u32) -> ClawfinStatus {
    call(|| {
        let count = Workers::count(threads.into())?;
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
fn start(count: usize) -> Result<Arc<Workers>> {
    Workers::start(count).map(Arc::new)
}

/// The library's threads, for the calls that every host shares.
pub(crate) struct Library;

impl Pool for Library {
    fn run<T: Send>(&self, things: usize, job: impl FnOnce() -> T + Send) -> Result<T> {
        Ok(spread(things, job))
    }
}

/// Runs a job over this many things on the library's threads, if it has any and the job is worth them.
pub(crate) fn spread<T: Send>(things: usize, job: impl FnOnce() -> T + Send) -> T {
    match (things >= WORTH_WAKING).then(pool).flatten() {
        Some(shared) => shared.install(job),
        None => job(),
    }
}

fn pool() -> Option<Arc<Workers>> {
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
