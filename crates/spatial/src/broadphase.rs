//! What a backend has to do: pick a storage order, and answer boxes with runs of that order.
//!
//! The [`Index`](crate::Index) owns the columns, the exact tests and the ties. So a backend can be
//! slow, but short of leaving out a candidate or repeating one it cannot change an answer.

use crate::Rect;
use crate::backend::grid::Lattice;
use crate::limits::GROW;
use std::ops::{ControlFlow, Range};

pub use crate::cast::Path;
pub use crate::nearest::Ball;

/// A way to find the items near a box.
///
/// A *slot* is an item's position in the storage order. Queries are fastest when items that are
/// near each other have neighbouring slots.
pub trait Broadphase: Send + Sync {
    /// Forgets everything, and takes in `boxes`. `order` arrives as 0, 1, 2, …; permute it so that
    /// `order[slot]` is the row of `boxes` to store in `slot`.
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]);

    /// Pushes runs of slots that include every item whose box touches the query's area. They may
    /// include any others, but no slot twice.
    fn candidates(&self, query: &Query, runs: &mut Runs<'_>);

    /// Offers one more item, in the next unused slot: its box is `boxes.get(slot)`. Return `false`, as
    /// the default does, to leave it to the index, which searches such items one by one and builds
    /// again when they mount up.
    fn insert(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        let _ = (slot, boxes);
        false
    }

    /// Says that a slot is now vacant. It does no harm to go on reporting it, as the default does.
    fn remove(&mut self, slot: u32) {
        let _ = slot;
    }

    /// Pushes onto `path` runs of slots that include every item whose box it touches, no slot twice,
    /// and the nearer ones first where that is cheap. Return `false`, as the default does, to have
    /// the index ask for the candidates in the ray's bounding box instead.
    fn follow(&self, path: &mut Path<'_>) -> bool {
        let _ = path;
        false
    }

    /// Pushes onto `ball` runs of slots that include every item whose box it reaches, no slot twice,
    /// and the nearer ones first. Return `false`, as the default does, to have the index ask for the
    /// candidates in ever larger boxes instead.
    fn approach(&self, ball: &mut Ball<'_>) -> bool {
        let _ = ball;
        false
    }

    /// Guesses the radius around `point` that holds `count` items, which a search for the nearest tries
    /// first. A poor guess, or the default of none, costs only time.
    fn radius_holding(&self, point: [f32; 2], count: usize) -> Option<f32> {
        let _ = (point, count);
        None
    }

    /// Shows `visit` the boxes that it divides `area` into, for [`Index::regions`](crate::Index::regions). The
    /// default has none.
    fn regions(&self, area: &Rect, visit: &mut dyn FnMut(Rect, u32) -> bool) {
        let _ = (area, visit);
    }

    /// Only the built-in grid can name this type, or has one.
    #[doc(hidden)]
    fn lattice(&self) -> Option<Lattice<'_>> {
        None
    }

    /// A name for reports.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }
}

/// The bounding boxes of the items, by row. Every number is finite.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<'a> {
    pub(crate) centres: [&'a [f32]; 2],
    pub(crate) halves: [&'a [f32]; 2],
}

impl<'a> Boxes<'a> {
    pub(crate) fn new(centres: [&'a [f32]; 2], halves: [&'a [f32]; 2]) -> Self {
        Self { centres, halves }
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.centres[0].len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The box of the item in `row`, or [`Rect::EMPTY`] if there is no such row.
    #[inline]
    pub fn get(&self, row: u32) -> Rect {
        let row = row as usize;
        if row >= self.len() {
            return Rect::EMPTY;
        }
        Rect::around(
            self.centres.map(|centres| centres[row]),
            self.halves.map(|half| half[row] * HALF_GROW),
        )
    }
}

/// Backends see boxes a little larger than the index's own filter does, so that they report
/// everything that the filter would pass.
pub(crate) const HALF_GROW: f32 = GROW * GROW;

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
const BATCH: usize = 64;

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

    /// Adds the slots that the backend does not know.
    pub(crate) fn push_tail(&mut self, slots: Range<u32>) {
        self.wanted.end = slots.end;
        self.push(slots);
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
