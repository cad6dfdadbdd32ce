//! The addon's own threads.

use crate::given::read;
use crate::report;
use clawfin_host::workers::{WORTH_WAKING, Workers};
use clawfin_host::{Pool, Result};
use godot::global::Error;
use godot::prelude::*;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

static THREADS: Mutex<Threads> = Mutex::new(Threads::NotStarted);

enum Threads {
    NotStarted,
    Alone,
    Started(Arc<Workers>),
}

impl Threads {
    /// 0 is one for each core.
    fn start(threads: u64) -> Result<Self> {
        Ok(match Workers::count(threads)? {
            1 => Self::Alone,
            count => Self::Started(Workers::start(count)?.into()),
        })
    }
}

fn lock() -> MutexGuard<'static, Threads> {
    THREADS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// They must end before Godot unloads their code.
pub(crate) fn stop() {
    *lock() = Threads::NotStarted;
}

/// Those threads, for large jobs.
pub(crate) struct Shared;

impl Pool for Shared {
    fn run<T: Send>(&self, things: usize, job: impl FnOnce() -> T + Send) -> Result<T> {
        if things < WORTH_WAKING {
            return Ok(job());
        }
        let mut threads = lock();
        if matches!(*threads, Threads::NotStarted) {
            *threads = Threads::start(0)?;
        }
        let workers =
            if let Threads::Started(workers) = &*threads { Some(workers.clone()) } else { None };
        drop(threads);
        Ok(match workers {
            Some(workers) => workers.install(job),
            None => job(),
        })
    }
}

/// Settings for the whole Clawfin addon.
#[derive(GodotClass)]
#[class(no_init, base = Object)]
struct Clawfin;

#[godot_api]
impl Clawfin {
    /// Sets the number of threads that large jobs use, up to 256. 0, as at first, is one for each core. No result changes.
    #[func]
    fn set_threads(threads: i64) -> Error {
        report::status("Clawfin.set_threads", || {
            Threads::start(read("threads", &threads)?).map(|new| *lock() = new)
        })
    }
}
