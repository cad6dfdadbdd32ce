//! Outputs that wait for a reader. Each has a thread to do the waiting, so that a run which is told to stop can
//! write its files whatever the readers do.

use crate::interrupt::{self, POLL_EVERY};
use anyhow::{Context, anyhow};
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// The run waits once it is this many bytes ahead of a reader.
const BACKLOG: usize = 1 << 16;
/// Small, so that a slow reader is seen to make progress.
const CHUNK: usize = 4096;

pub(super) static STDOUT: LazyLock<Pipe> =
    LazyLock::new(|| Pipe::new("standard output".into(), || Ok(io::stdout())));
pub(super) static STDERR: LazyLock<Pipe> =
    LazyLock::new(|| Pipe::new("standard error".into(), || Ok(io::stderr())));

static PIPES: Mutex<Vec<Arc<Shared>>> = Mutex::new(Vec::new());

/// After a signal, neither a write nor a flush waits. What is left is for [`drain`].
pub(super) struct Pipe(Arc<Shared>);

struct Shared {
    name: String,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    queue: VecDeque<u8>,
    /// Whether the thread has nothing to open or write.
    is_idle: bool,
    is_closed: bool,
    chunks_written: u64,
    error: Option<io::Error>,
    /// Whether the run has been told of a failure.
    is_reported: bool,
}

impl Pipe {
    /// The thread calls `open`, as that waits too if a FIFO has no reader.
    pub(super) fn new<W: Write>(
        name: String,
        open: impl FnOnce() -> io::Result<W> + Send + 'static,
    ) -> Self {
        let shared = Arc::new(Shared { name, state: Mutex::default(), changed: Condvar::new() });
        let own = shared.clone();
        let pump = move || {
            let outcome = open().and_then(|sink| own.pump(sink));
            lock(&own.state).error = outcome.err();
            own.changed.notify_all();
        };
        if let Err(error) = thread::Builder::new().spawn(pump) {
            lock(&shared.state).error = Some(error);
        }
        lock(&PIPES).push(shared.clone());
        Self(shared)
    }

    /// Waits until the pipe `is_ready`, it fails, or a signal comes.
    fn wait(&self, is_ready: fn(&State) -> bool) -> io::Result<MutexGuard<'_, State>> {
        let mut state = lock(&self.0.state);
        while state.error.is_none() && !is_ready(&state) && !interrupt::is_raised() {
            state = self.0.nap(state);
        }
        state.check().map(|()| state)
    }
}

impl Write for &Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(BACKLOG)];
        let mut state = self.wait(|state| state.queue.len() < BACKLOG)?;
        state.queue.try_reserve(bytes.len())?;
        state.queue.extend(bytes);
        if std::mem::take(&mut state.is_idle) {
            self.0.changed.notify_all();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.wait(|state| state.is_idle).map(drop)
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        (&*self).flush()
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        lock(&self.0.state).is_closed = true;
        self.0.changed.notify_all();
    }
}

impl Shared {
    fn pump(&self, mut sink: impl Write) -> io::Result<()> {
        let mut chunk = [0; CHUNK];
        loop {
            let mut state = lock(&self.state);
            self.changed.notify_all();
            while state.queue.is_empty() {
                state.is_idle = true;
                if state.is_closed {
                    return Ok(());
                }
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
            let len = state.queue.read(&mut chunk)?;
            drop(state);
            sink.write_all(&chunk[..len]).and_then(|()| sink.flush())?;
            lock(&self.state).chunks_written += 1;
        }
    }

    /// A signal wakes no one, so a wait must be short.
    fn nap<'a>(&self, state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        self.changed.wait_timeout(state, POLL_EVERY).unwrap_or_else(PoisonError::into_inner).0
    }
}

impl State {
    fn check(&mut self) -> io::Result<()> {
        let Some(error) = &self.error else { return Ok(()) };
        self.is_reported = true;
        Err(io::Error::new(error.kind(), error.to_string()))
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets the readers take what is left. After a signal, it gives up once none has taken any for `patience`.
/// Returns how each pipe fared.
pub(crate) fn drain(patience: Duration) -> Vec<anyhow::Result<()>> {
    let pipes = lock(&PIPES).clone();
    let is_busy = |state: &State| !state.is_idle && state.error.is_none() && !state.is_reported;
    let (mut written, mut since) = (0, Instant::now());
    while let Some(pipe) = pipes.iter().find(|pipe| is_busy(&lock(&pipe.state))) {
        let now: u64 = pipes.iter().map(|pipe| lock(&pipe.state).chunks_written).sum();
        if now != written || !interrupt::is_raised() {
            (written, since) = (now, Instant::now());
        } else if since.elapsed() > patience {
            break;
        }
        let state = lock(&pipe.state);
        if is_busy(&state) {
            drop(pipe.nap(state));
        }
    }
    let outcome = |pipe: &Arc<Shared>| {
        let mut state = lock(&pipe.state);
        if state.is_reported {
            Ok(())
        } else if is_busy(&state) {
            state.is_reported = true;
            Err(anyhow!("nothing is reading it, so it was cut short when the run was told to stop"))
        } else {
            Ok(state.check()?)
        }
        .with_context(|| format!("cannot write {}", pipe.name))
    };
    // All are judged before any is reported, as a report makes standard error busy.
    pipes.iter().map(outcome).collect()
}
