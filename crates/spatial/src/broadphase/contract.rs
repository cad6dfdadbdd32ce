//! The trait that every backend implements.

use super::ball::Ball;
use super::boxes::Boxes;
use super::path::Path;
use super::runs::{Query, Runs};
use crate::Rect;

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
    /// the default does, to leave it to the index, which keeps such items in grids of its own until the next
    /// build.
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

    /// A copy of itself, for [`Index::clone`](crate::Index). With the default of none, a clone is put on the grid, where
    /// it gives the same answers from other slots.
    fn duplicate(&self) -> Option<Box<dyn Broadphase>> {
        None
    }

    /// A name for reports.
    fn name(&self) -> &str {
        std::any::type_name::<Self>()
    }
}
