//! A query for a box, and the runs of slots that answer it.

use crate::Rect;
use std::ops::{ControlFlow, Range};

/// What the index asks a backend for. Only the area is binding; the rest allow less work.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Query {
    /// Where to look. It is finite.
    pub area: Rect,
    /// Whether items whose centre is outside the area may be left out.
    pub centres_only: bool,
    /// Slots before this one may be left out.
    pub first_slot: u32,
}

/// A run of slots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub(crate) start: u32,
    pub(crate) end: u32,
}

impl Run {
    #[inline(always)]
    pub(crate) fn slots(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// Runs are handed on in batches, to cross `dyn` and enter vector code once for many.
pub(crate) const BATCH: usize = 64;

/// Where a backend puts its answer.
pub struct Runs<'a> {
    batch: [Run; BATCH],
    len: usize,
    wanted: Run,
    done: bool,
    /// Takes a batch that has filled up.
    overflow: &'a mut dyn FnMut(&[Run]) -> ControlFlow<()>,
}

impl<'a> Runs<'a> {
    #[inline(always)]
    pub(crate) fn new(overflow: &'a mut dyn FnMut(&[Run]) -> ControlFlow<()>) -> Self {
        Self {
            batch: [Run::default(); BATCH],
            len: 0,
            wanted: Run::default(),
            done: false,
            overflow,
        }
    }

    /// Empties the batch, for an answer that is cut to `wanted`.
    #[inline(always)]
    pub(crate) fn begin(&mut self, wanted: Run) {
        (self.len, self.wanted, self.done) = (0, wanted, false);
    }

    /// Adds a run of slots. It may be empty.
    #[inline(always)]
    pub fn push(&mut self, slots: Range<u32>) {
        if self.len >= BATCH {
            let _ = self.flush();
        }
        let run =
            Run { start: slots.start.max(self.wanted.start), end: slots.end.min(self.wanted.end) };
        self.batch[self.len % BATCH] = run;
        self.len += usize::from(run.start < run.end);
    }

    /// Takes the slots before `end` from now on, for those that the backend does not know.
    pub(crate) fn admit(&mut self, end: u32) {
        self.wanted.end = end;
    }

    /// Whether the caller has seen enough. Later runs are ignored, so the backend may as well stop.
    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.done
    }

    /// The runs that have not been handed on.
    #[inline(always)]
    pub(crate) fn pending(&self) -> &[Run] {
        &self.batch[..self.len]
    }

    #[inline(never)]
    pub(crate) fn flush(&mut self) -> ControlFlow<()> {
        let batch = &self.batch[..std::mem::take(&mut self.len)];
        self.done = self.done || (self.overflow)(batch).is_break();
        if self.done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl std::fmt::Debug for Runs<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Runs").field("done", &self.done).finish_non_exhaustive()
    }
}
