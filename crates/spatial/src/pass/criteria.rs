//! What each item asks of its neighbours, beside being in reach.

use crate::Item;
use crate::columns::Columns;
use crate::cone::Cone;
use clawfin_core::lanes::{Floats, LANES, Simd, Vectors};

/// Its columns are by row, and have been checked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Criteria<'a> {
    /// The layers that each seeks.
    pub(super) masks: Option<&'a [u32]>,
    pub(super) cones: Option<(&'a [[f32; 2]], Angles<'a>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Angles<'a> {
    Same(f32),
    Each(&'a [f32]),
}

impl Angles<'_> {
    #[inline(always)]
    pub(super) fn of(self, row: usize) -> f32 {
        match self {
            Self::Same(angle) => angle,
            Self::Each(angles) => angles.get(row).copied().unwrap_or(0.0),
        }
    }
}

impl Criteria<'_> {
    pub(super) fn mask_of(&self, seeker: Item<'_>) -> Option<u32> {
        self.masks.map(|masks| masks[seeker.row()])
    }

    pub(super) fn cone_of(&self, seeker: Item<'_>) -> Option<Cone<f32>> {
        self.cones.map(|(headings, angles)| {
            Cone::unchecked(headings[seeker.row()], angles.of(seeker.row()))
        })
    }

    /// Those of the block of `own` that starts at slot `first`.
    #[inline(always)]
    pub(super) fn masks_of_block(&self, own: &Columns, first: usize) -> Option<[u32; LANES]> {
        self.masks.map(|masks| of_block(own, first, |row| masks.get(row).copied()))
    }

    #[inline(always)]
    pub(super) fn cones_of_block<S: Simd>(
        &self,
        simd: S,
        own: &Columns,
        first: usize,
    ) -> Option<Cone<Floats<S>>> {
        let (headings, angles) = self.cones?;
        let headings = of_block(own, first, |row| headings.get(row).copied());
        let angles = match angles {
            Angles::Same(angle) => [angle; LANES],
            Angles::Each(angles) => of_block(own, first, |row| angles.get(row).copied()),
        };
        Some(Cone::in_lanes(Vectors::load(simd, &headings), Floats::new(simd, angles)))
    }
}

/// A lane with no item gets an arbitrary value.
#[inline(always)]
fn of_block<T: Copy + Default>(
    own: &Columns,
    first: usize,
    value: impl Fn(usize) -> Option<T>,
) -> [T; LANES] {
    let mut lanes = [T::default(); LANES];
    for (lane, slot) in lanes.iter_mut().zip(first..own.len()) {
        *lane = value(own.row(slot)).unwrap_or_default();
    }
    lanes
}
