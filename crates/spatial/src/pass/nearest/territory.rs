//! A rough map of where each layer is, from a sample of the items. It is only a hint: no result depends on it.

use crate::columns::Columns;
use crate::{LANES, Rect};

/// The most cells along a side.
const MAX_SIDE: usize = 48;
/// With this many samples in a cell, a common layer is seldom missed.
const SAMPLES_A_CELL: usize = 12;

pub(super) struct Territory {
    origin: [f32; 2],
    per_unit: [f32; 2],
    side: usize,
    /// The layers seen in each cell, row by row.
    layers: Vec<u32>,
}

impl Territory {
    pub(super) fn of(columns: &Columns) -> Self {
        let slots = (0..columns.len()).step_by(LANES).filter(|&slot| columns.is_live(slot));
        let place = |slot: usize| [columns.xs[slot], columns.ys[slot]];
        let spots = slots.clone().step_by(3).map(|slot| Rect::new(place(slot), place(slot)));
        let bounds = spots.fold(Rect::EMPTY, |bounds, spot| bounds.union(&spot));
        let side = (columns.len() / LANES / SAMPLES_A_CELL).isqrt().clamp(1, MAX_SIDE);
        let per_unit = bounds.size().map(|size| side as f32 / size);
        let mut map = Self { origin: bounds.min, per_unit, side, layers: vec![0; side * side] };
        for slot in slots {
            let cell = map.cell(place(slot));
            map.layers[cell] |= columns.layers(slot);
        }
        map
    }

    /// The layers that were seen near `place`.
    #[inline]
    pub(super) fn near(&self, place: [f32; 2]) -> u32 {
        self.layers[self.cell(place)]
    }

    #[inline]
    fn cell(&self, place: [f32; 2]) -> usize {
        let along = |axis: usize| {
            (((place[axis] - self.origin[axis]) * self.per_unit[axis]) as u32 as usize)
                .min(self.side - 1)
        };
        along(1) * self.side + along(0)
    }
}
