//! A test in `f32` that picks the few items to test exactly. It allows for its own rounding.

use crate::lanes::PaddedColumns;
use crate::limits::{GROW, TINY};
use crate::scope::Scope;
use clawfin_simd::*;

/// A stretch of a ray.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub(super) origin: [f32; 2],
    /// A unit vector.
    pub(super) direction: [f32; 2],
    pub(super) width: f32,
    /// The distances along the ray that it is between.
    pub(super) span: [f32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Screen<'a> {
    scope: Scope<'a>,
    columns: PaddedColumns<'a>,
    has_outlines: bool,
}

impl<'a> Screen<'a> {
    #[inline(always)]
    pub(super) fn new(scope: Scope<'a>) -> Self {
        let has_outlines = !scope.searched.has_only_circles();
        Self { scope, columns: PaddedColumns::of(&scope.searched.columns), has_outlines }
    }

    /// Those of the items from slot `at` on, and before `end`, that `stretch` may meet.
    #[inline(always)]
    pub(super) fn near<S: Simd>(
        &self,
        simd: S,
        stretch: &Stretch,
        at: usize,
        end: i32,
    ) -> S::mask32s {
        let Stretch { origin, direction: [x, y], width, span: [from, to] } = *stretch;
        let items = self.columns.load(simd, at, true);
        let [dx, dy] = items.offsets_from(origin, None);
        let (ahead, aside) = (dx * x + dy * y, dx * y - dy * x);
        let (mut along, mut across) = (items.radius, items.radius);
        if self.has_outlines {
            // The box is tighter than the circle for a wall, and the circle for a disc.
            let [half_x, half_y] = self.columns.halves(simd, at);
            let rounding = items.radius * (GROW - 1.0);
            along = along.min(half_x * x.abs() + half_y * y.abs() + rounding);
            across = across.min(half_x * y.abs() + half_y * x.abs() + rounding);
        }
        let slack = (dx.abs() + dy.abs()) * (GROW - 1.0) + (width * GROW + TINY);
        let (along, across) = (along * GROW + slack, across * GROW + slack);
        let near = items.before(end)
            & aside.abs().simd_le(across)
            & (ahead + along).simd_ge(from)
            & (ahead - along).simd_le(to);
        match self.scope.layers {
            Some(layers) => {
                near & self.scope.searched.columns.in_layers::<S, S::u32s>(simd, at, layers)
            }
            None => near,
        }
    }
}
