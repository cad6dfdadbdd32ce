//! What happened in all the ticks of one call to `step`.

use crate::error::Result;
use clawfin_host::{Error, Kind};

/// A long run that nobody asks about must not fill the memory.
const MOST_KEPT: usize = 1 << 22;

pub(crate) struct Events<E> {
    kept: Vec<E>,
    count: u64,
}

impl<E: Clone> Events<E> {
    pub(crate) fn new() -> Self {
        Self { kept: Vec::new(), count: 0 }
    }

    /// Adds one tick's. The first tick's always fit.
    pub(crate) fn add(&mut self, events: &[E]) {
        let is_first = self.count == 0;
        self.count += events.len() as u64;
        if is_first || self.count <= MOST_KEPT as u64 {
            self.kept.extend_from_slice(events);
        } else if !events.is_empty() {
            self.kept = Vec::new();
        }
    }

    pub(crate) fn all(&self) -> Result<&[E]> {
        if self.kept.len() as u64 == self.count {
            return Ok(&self.kept);
        }
        let message = format!(
            "the last step had {} events, but keeps at most {MOST_KEPT}; take fewer ticks at once",
            self.count
        );
        Err(Error::new(Kind::NoRoom, message).into())
    }
}
