//! Asks the backend and the tail which slots to test for a box.

use crate::broadphase::{BATCH, Broadphase, Query, Run, Runs, Union};
use crate::{Index, Rect, Wrap};
use std::ops::{ControlFlow, Range};

type Consume<'c> = &'c mut dyn FnMut(&[Run]) -> ControlFlow<()>;

impl Index {
    /// Hands `consume` batches of runs that hold, once each, every item from `first_slot` on that a box test
    /// against `area` would pass, in any of its images.
    #[inline(always)]
    pub(crate) fn runs(
        &self,
        area: &Rect,
        centres_only: bool,
        first_slot: u32,
        consume: Consume<'_>,
    ) -> ControlFlow<()> {
        let query = self.query(area, centres_only, first_slot);
        if let Some(wrap) = self.seam(area, centres_only) {
            return self.runs_across(wrap, &query, consume);
        }
        let mut runs = Runs::new(consume);
        self.ask(&query, &mut runs);
        runs.flush()
    }

    /// The index's wrap, if a search of `area` could meet an item across the seam.
    #[inline(always)]
    pub(crate) fn seam(&self, area: &Rect, centres_only: bool) -> Option<&Wrap> {
        let margin = || self.overhang(centres_only).map(|overhang| overhang + self.drift);
        self.columns.wrap.as_ref().filter(|wrap| !wrap.is_clear(area, margin()))
    }

    #[inline(always)]
    fn overhang(&self, centres_only: bool) -> [f32; 2] {
        if centres_only { [0.0; 2] } else { self.columns.overhang }
    }

    /// A backend may offer one slot for several pieces of the area.
    #[inline(never)]
    fn runs_across(&self, wrap: &Wrap, query: &Query, consume: Consume<'_>) -> ControlFlow<()> {
        let mut union = Union::new();
        let mut add = |runs: &[Run]| {
            union.extend(runs);
            ControlFlow::Continue(())
        };
        let mut runs = Runs::new(&mut add);
        for area in wrap.pieces(&query.area, self.overhang(query.centres_only)) {
            self.ask(&Query { area, ..*query }, &mut runs);
            runs.flush()?;
        }
        union.disjoint().chunks(BATCH).try_for_each(consume)
    }

    #[inline(always)]
    pub(crate) fn query(&self, area: &Rect, centres_only: bool, first_slot: u32) -> Query {
        Query { area: area.widened(self.drift), centres_only, first_slot }
    }

    /// Fills `runs` with the answers of the backend and the tail, as if the world did not wrap.
    #[inline(always)]
    pub(crate) fn ask(&self, query: &Query, runs: &mut Runs<'_>) {
        runs.begin(Run { start: query.first_slot, end: self.known as u32 });
        self.backend.candidates(query, runs);
        if self.known < self.columns.len() {
            self.ask_tail(query, runs);
        }
    }

    #[inline(never)]
    fn ask_tail(&self, query: &Query, runs: &mut Runs<'_>) {
        runs.admit(self.columns.len() as u32);
        self.tail.grids().iter().for_each(|grid| grid.candidates(query, runs));
        runs.push(self.loose_slots());
    }

    #[inline]
    pub(crate) fn tail_slots(&self) -> Range<u32> {
        self.known as u32..self.columns.len() as u32
    }

    /// The slots that neither the backend nor a grid of the tail knows.
    #[inline]
    pub(crate) fn loose_slots(&self) -> Range<u32> {
        self.tail.loose(self.tail_slots())
    }

    /// Whether a nudge may have taken an item across the seam, far from where the backend saw it.
    #[inline]
    pub(crate) fn may_have_crossed_seam(&self) -> bool {
        self.columns.wrap.is_some() && self.drift > 0.0
    }
}
