//! Paces a loop at 60 turns a second.

use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// A loop that is further behind than this slows down instead of catching up.
const MOST_BEHIND: Duration = Duration::from_millis(100);

pub(crate) struct Clock {
    due: Instant,
}

impl Clock {
    pub(crate) fn new() -> Self {
        Self { due: Instant::now() }
    }

    pub(crate) fn wait(&mut self) {
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        self.due = if self.due.elapsed() > MOST_BEHIND { Instant::now() } else { self.due } + TICK;
    }
}
