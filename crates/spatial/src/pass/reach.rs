//! What a pass searches for.

use crate::columns::Columns;
use crate::limits::{FARTHEST, GROW, TINY};
use crate::scope::Scope;
use crate::{Index, Rect, Wrap};
use clawfin_simd::records::least_of_each;
use clawfin_simd::*;

/// One pass: the items of `seekers` look for the items of `among`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan<'a> {
    pub(super) seekers: &'a Index,
    pub(super) among: Scope<'a>,
    pub(super) reach: Reach<'a>,
    /// Only the seekers in these layers look.
    pub(super) seeker_layers: Option<u32>,
    /// Whether a block looks only at the slots after its own.
    pub(super) later_only: bool,
    /// How many slots share one search: a block, or two.
    pub(super) width: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Reach<'a> {
    /// The centres within one distance.
    Uniform(f32),
    /// The centres within a distance for each key. Every key is in range.
    ByKey(&'a [f32]),
    /// The centres within a multiple of the seeker's radius.
    Scaled(f32),
    /// The centres within a distance for each slot from `first` on.
    Guessed { first: usize, reaches: &'a [f32] },
    /// The boxes that touch the seeker's own.
    Touching,
    /// The boxes that touch a circle around the seeker, with a radius for each slot.
    BySlot(&'a [f32]),
}

/// What a kernel in lanes needs of a [`Plan`].
#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub(super) own: &'a Columns,
    pub(super) among: &'a Columns,
    /// 1 if a reach is to a neighbour's edge, and 0 if it is to the centre.
    pub(super) edge_share: f32,
    /// Added to a lane's slot. In another index, that means nothing, and this makes it negative.
    pub(super) slot_bias: i32,
    /// If the search crosses the seam of a world that wraps.
    pub(super) seam: Option<&'a Wrap>,
}

impl<'a> Sides<'a> {
    #[inline(always)]
    pub(super) fn of(plan: &Plan<'a>, seam: Option<&'a Wrap>) -> Self {
        Self {
            own: &plan.seekers.columns,
            among: &plan.among.owner.columns,
            edge_share: if plan.centres_only() { 0.0 } else { 1.0 },
            slot_bias: if plan.is_in_one_index() { 0 } else { i32::MIN },
            seam,
        }
    }
}

/// The items of one block, and how far along x each looks. That is NaN where there is no item.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookers {
    pub(super) position: [[f32; LANES]; 2],
    pub(super) radii: [f32; LANES],
    pub(super) reaches: [f32; LANES],
}

impl<'a> Plan<'a> {
    #[inline(always)]
    pub(super) fn is_in_one_index(&self) -> bool {
        std::ptr::eq(self.seekers, self.among.owner)
    }

    /// The same pass, in a subset of the layers that it looks for if that pays.
    #[inline]
    pub(super) fn pruned(self) -> Self {
        // A subset has its slots in another order.
        if self.later_only {
            self
        } else {
            Self { among: self.among.pruned(self.seekers.len()), ..self }
        }
    }

    /// How the world wraps, if the search of the block starting at `first` crosses its seam.
    #[inline]
    pub(super) fn seam(&self, first: usize) -> Option<&'a Wrap> {
        self.among.searched.columns.wrap.as_ref()?;
        let areas = (first..first + self.width).step_by(LANES).map(
            |first| dispatch!(simd => self.boxes(simd, first, self.reaches(simd, first)).union()),
        );
        self.among
            .searched
            .seam(&areas.map(rect).fold(Rect::EMPTY, |a, b| a.union(&b)), self.centres_only())
    }

    /// Those of the block starting at `first`.
    #[inline(always)]
    pub(super) fn lookers<S: Simd>(&self, first: usize, reach: f32x8<S>) -> Lookers {
        let (simd, Columns { xs, ys, radii, .. }) = (reach.simd, &self.seekers.columns);
        let x = load(simd, xs, first);
        Lookers {
            position: [x.to_array(), load(simd, ys, first).to_array()],
            radii: load(simd, radii, first).to_array(),
            reaches: x.simd_eq(x).select(reach, x).to_array(),
        }
    }

    #[inline(always)]
    pub(super) fn centres_only(&self) -> bool {
        !matches!(self.reach, Reach::Touching | Reach::BySlot(_))
    }

    /// Whether this plan finds every centre within `radius`.
    #[inline(always)]
    pub(super) fn covers(&self, radius: f32) -> bool {
        matches!(self.reach, Reach::Uniform(reach) if (0.0..=reach).contains(&radius))
    }

    pub(super) fn within(self, radius: f32) -> Self {
        Self { reach: Reach::Uniform(radius), ..self }
    }

    /// The first slot that the block starting at `first` can want.
    #[inline(always)]
    pub(super) fn first_wanted(&self, first: usize) -> u32 {
        if self.later_only { (first + self.width) as u32 } else { 0 }
    }

    /// How far along x and along y each lane of the block starting at `first` looks.
    #[inline(always)]
    pub(super) fn reaches<S: Simd>(&self, simd: S, first: usize) -> [f32x8<S>; 2] {
        let columns = &self.seekers.columns;
        let [x, y] = match self.reach {
            Reach::Uniform(reach) => [splat(simd, reach); 2],
            Reach::Scaled(factor) => [load(simd, &columns.radii, first) * factor; 2],
            Reach::BySlot(reaches) => [load_repeating(simd, reaches, first); 2],
            Reach::Guessed { first: start, reaches } => [load(simd, reaches, first - start); 2],
            Reach::ByKey(reaches) => {
                let mut lanes = [0.0; LANES];
                for (lane, slot) in lanes.iter_mut().zip(first..columns.len()) {
                    *lane = reaches.get(columns.row(slot)).copied().unwrap_or(0.0);
                }
                [load(simd, &lanes, 0); 2]
            }
            Reach::Touching => {
                [load(simd, columns.halves()[0], first), load(simd, columns.halves()[1], first)]
            }
        };
        match self.seeker_layers {
            Some(layers) => {
                let seeks = columns.in_layers::<S, u32x8<S>>(simd, first, layers);
                [seeks.select(x, splat(simd, f32::NAN)), y]
            }
            None => [x, y],
        }
    }

    /// How far along x the item in `slot` looks.
    pub(super) fn reach_of(&self, slot: usize) -> f32 {
        dispatch!(simd => self.reaches(simd, slot - slot % LANES)[0].to_array())[slot % LANES]
    }

    /// The box that each lane searches. A lane sits out, with an empty box, if it has no item or
    /// its reach is negative or NaN.
    #[inline(always)]
    pub(super) fn boxes<S: Simd>(
        &self,
        simd: S,
        first: usize,
        reaches: [f32x8<S>; 2],
    ) -> LaneBoxes<S> {
        let columns = &self.seekers.columns;
        let (x, y) = (load(simd, &columns.xs, first), load(simd, &columns.ys, first));
        let active = x.simd_eq(x) & reaches[0].simd_ge(splat(simd, 0.0));
        let reach_x = fast_min(reaches[0], splat(simd, FARTHEST)) * GROW + TINY;
        let reach_y = fast_min(reaches[1], splat(simd, FARTHEST)) * GROW + TINY;
        let (no_min, no_max) = (splat(simd, f32::INFINITY), splat(simd, f32::NEG_INFINITY));
        LaneBoxes {
            min: [active.select(x - reach_x, no_min), active.select(y - reach_y, no_min)],
            max: [active.select(x + reach_x, no_max), active.select(y + reach_y, no_max)],
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct LaneBoxes<S: Simd> {
    min: [f32x8<S>; 2],
    max: [f32x8<S>; 2],
}

impl<S: Simd> LaneBoxes<S> {
    /// In each lane, the box around both.
    #[inline(always)]
    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            min: [fast_min(self.min[0], other.min[0]), fast_min(self.min[1], other.min[1])],
            max: [fast_max(self.max[0], other.max[0]), fast_max(self.max[1], other.max[1])],
        }
    }

    /// The left, top, right and bottom of the box around all lanes.
    #[inline(always)]
    pub(super) fn union(self) -> [f32; 4] {
        let mins = least_of_each([self.min[0], self.min[1], -self.max[0], -self.max[1]]);
        let signs = f32x4::from_slice(mins.simd, &[1.0, 1.0, -1.0, -1.0]);
        (mins * signs).to_array()
    }

    #[inline(always)]
    pub(super) fn each(self) -> [Rect; LANES] {
        std::array::from_fn(|lane| {
            Rect::new(
                [self.min[0][lane], self.min[1][lane]],
                [self.max[0][lane], self.max[1][lane]],
            )
        })
    }
}

#[inline(always)]
pub(super) fn rect([left, top, right, bottom]: [f32; 4]) -> Rect {
    Rect { min: [left, top], max: [right, bottom] }
}
