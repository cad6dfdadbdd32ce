//! The items, as a backend sees them.

use super::extent::Extent;
use crate::Rect;
use crate::limits::GROW;

/// The bounding boxes of the items, by row. Every number is finite.
#[derive(Clone, Copy, Debug)]
pub struct Boxes<'a> {
    pub(crate) centres: [&'a [f32]; 2],
    pub(crate) halves: [&'a [f32]; 2],
    /// If it is known already.
    pub(crate) extent: Option<Extent>,
}

impl<'a> Boxes<'a> {
    pub(crate) fn new(centres: [&'a [f32]; 2], halves: [&'a [f32]; 2]) -> Self {
        Self { centres, halves, extent: None }
    }

    pub(crate) fn extent(&self) -> Extent {
        self.extent.unwrap_or_else(|| Extent::of(self.centres, Some(self.halves)))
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
