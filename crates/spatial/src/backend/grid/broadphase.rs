//! The grid as a backend.

use super::build::Scratch;
use super::hierarchy::Hierarchy;
use super::lattice::Lattice;
use crate::broadphase::{Ball, Boxes, Broadphase, Path, Query, Runs};
use crate::{Backend, Rect};

#[derive(Clone, Default)]
pub(crate) struct Grid {
    hierarchy: Hierarchy,
    scratch: Scratch,
}

impl Grid {
    #[inline]
    pub(crate) fn lattice(&self, place: Option<[f32; 2]>) -> Option<Lattice<'_>> {
        Lattice::around(&self.hierarchy, place)
    }

    /// Like [`Broadphase::build`], for the slots from `first` on.
    pub(crate) fn build_from(&mut self, first: u32, boxes: Boxes<'_>, order: &mut [u32]) {
        self.hierarchy.build(first, boxes, order, &mut self.scratch);
    }
}

impl Broadphase for Grid {
    fn build(&mut self, boxes: Boxes<'_>, order: &mut [u32]) {
        self.build_from(0, boxes, order);
    }

    fn insert(&mut self, slot: u32, boxes: Boxes<'_>) -> bool {
        self.hierarchy.hang(slot, boxes)
    }

    fn remove(&mut self, slot: u32) {
        self.hierarchy.chains.remove(slot);
    }

    fn candidates(&self, query: &Query, runs: &mut Runs<'_>) {
        self.hierarchy.candidates(query, runs);
    }

    fn follow(&self, path: &mut Path<'_>) -> bool {
        self.hierarchy.follow(path);
        true
    }

    fn approach(&self, ball: &mut Ball<'_>) -> bool {
        self.hierarchy.approach(ball);
        true
    }

    fn regions(&self, area: &Rect, visit: &mut dyn FnMut(Rect, u32) -> bool) {
        self.hierarchy.levels.iter().for_each(|level| level.cells.regions(area, visit));
    }

    fn radius_holding(&self, point: [f32; 2], count: usize) -> Option<f32> {
        self.hierarchy.radius_holding(point, count)
    }

    fn name(&self) -> &str {
        Backend::Grid.name()
    }
}
