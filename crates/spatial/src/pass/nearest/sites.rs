//! The candidates of the second stage, and the filter that drops those that are beaten throughout a box.

use super::rank::Sites;
use super::task::MAX_COUNT;
use crate::{Rect, Wrap};
use clawfin_simd::native::MAX_WIDTH;
use clawfin_simd::*;

/// A site must be beaten by this share of the squares, so that rounding cannot make it tie.
const MARGIN: f32 = 4e-6;

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// How many must beat a site. That is one more than are wanted, if a seeker may be one of them.
    pub(super) rivals: usize,
    /// The longest of any seeker.
    pub(super) range: f32,
    pub(super) wrap: Option<Wrap>,
}

/// Sites, with a register of NaN after the last x.
pub(super) struct SiteList {
    xs: Vec<f32>,
    ys: Vec<f32>,
    slots: Vec<u32>,
    pub(super) len: usize,
}

impl SiteList {
    pub(super) fn with_room(room: usize) -> Self {
        let room = room + MAX_WIDTH;
        Self { xs: vec![0.0; room], ys: vec![0.0; room], slots: vec![0; room], len: 0 }
    }

    #[inline(always)]
    pub(super) fn append<S: Simd>(
        &mut self,
        [x, y]: [S::f32s; 2],
        slots: S::u32s,
        keep: S::mask32s,
    ) {
        native::pack(x, keep, &mut self.xs, self.len);
        native::pack(y, keep, &mut self.ys, self.len);
        native::pack(slots, keep, &mut self.slots, self.len);
        self.len += native::count::<S>(keep);
    }

    pub(super) fn finished(mut self) -> Self {
        self.xs[self.len..][..MAX_WIDTH].fill(f32::NAN);
        self
    }

    #[inline(always)]
    pub(super) fn view(&self) -> Sites<'_> {
        Sites { xs: &self.xs[..self.len], ys: &self.ys[..self.len], slots: &self.slots[..self.len] }
    }

    /// From `middle` to each of a register of sites.
    #[inline(always)]
    fn offsets<S: Simd>(
        &self,
        simd: S,
        at: usize,
        middle: [f32; 2],
        wrap: &Option<Wrap>,
    ) -> [S::f32s; 2] {
        let offsets = [
            native::load(simd, &self.xs, at) - middle[0],
            native::load(simd, &self.ys, at) - middle[1],
        ];
        match wrap {
            Some(wrap) => wrap.fold(offsets),
            None => offsets,
        }
    }

    /// The offset from `middle` to the nearest site whose square is above `beyond`, and that square.
    #[inline(always)]
    fn nearest<S: Simd>(
        &self,
        simd: S,
        middle: [f32; 2],
        wrap: &Option<Wrap>,
        beyond: f32,
    ) -> ([f32; 2], f32) {
        let mut least = S::f32s::splat(simd, f32::INFINITY);
        let (mut best_x, mut best_y) = (least, least);
        for at in (0..self.len).step_by(native::width::<S>()) {
            let [dx, dy] = self.offsets(simd, at, middle, wrap);
            let square = dx * dx + dy * dy;
            let is_nearer = square.simd_lt(least) & square.simd_gt(beyond);
            least = is_nearer.select(square, least);
            (best_x, best_y) = (is_nearer.select(dx, best_x), is_nearer.select(dy, best_y));
        }
        let square = least.reduce_min();
        let lane = least.simd_eq(square).to_bitmask().trailing_zeros() as usize;
        ([best_x[lane], best_y[lane]], square)
    }

    /// Those that may be among the nearest to some place in `area`.
    #[inline(always)]
    pub(super) fn filtered<S: Simd>(
        &self,
        simd: S,
        Rules { rivals, range, wrap }: &Rules,
        area: &Rect,
    ) -> Self {
        let (middle, slack) = (area.centre(), wrap.map_or([0.0; 2], |wrap| wrap.slack));
        let period = wrap.map_or([0.0; 2], |wrap| wrap.period);
        let half = [0, 1].map(|axis| area.widened(slack[axis]).size()[axis] * 0.5);
        // Folding an offset rounds it by a share of the period, not of itself.
        let folding =
            2.0 * (slack[0] * (period[0] + half[0]) + slack[1] * (period[1] + half[1])) + 1e-30;

        // With too few rivals, the last is infinitely far, and beats nothing.
        let (mut found, mut beyond) = ([([0.0; 2], 0.0); MAX_COUNT + 1], -1.0);
        for (offset, allowance) in &mut found[..*rivals] {
            (*offset, beyond) = self.nearest(simd, middle, wrap, beyond);
            let [x, y] = [0, 1].map(|axis| offset[axis].abs() + half[axis]);
            *allowance = MARGIN * (x * x + y * y) + folding;
        }

        let mut kept = Self::with_room(self.len);
        for at in (0..self.len).step_by(native::width::<S>()) {
            let [dx, dy] = self.offsets(simd, at, middle, wrap);
            let gap_x = native::positive_part::<S>(dx.abs() * (1.0 - MARGIN) - half[0]);
            let gap_y = native::positive_part::<S>(dy.abs() * (1.0 - MARGIN) - half[1]);
            let mut keep = dx.simd_eq(dx)
                & (gap_x * gap_x + gap_y * gap_y).simd_le(range * range * (1.0 + MARGIN) + 1e-30);
            let mut is_beaten = keep;
            for &([x, y], allowance) in &found[..*rivals] {
                let (mut lead_x, mut lead_y) =
                    (lead::<S>(dx, x, half[0]), lead::<S>(dy, y, half[1]));
                if wrap.is_some() {
                    // From one side of the area, the site's next image may be the nearer.
                    lead_x = lead_x.min(lead::<S>(
                        dx - S::f32s::splat(simd, period[0]).copysign(dx),
                        x,
                        half[0],
                    ));
                    lead_y = lead_y.min(lead::<S>(
                        dy - S::f32s::splat(simd, period[1]).copysign(dy),
                        y,
                        half[1],
                    ));
                }
                is_beaten &= (lead_x + lead_y).simd_gt((dx * dx + dy * dy) * MARGIN + allowance);
            }
            keep &= !is_beaten;
            let slots = S::u32s::from_slice(simd, &self.slots[at..at + native::width::<S>()]);
            kept.append::<S>(
                [native::load(simd, &self.xs, at), native::load(simd, &self.ys, at)],
                slots,
                keep,
            );
        }
        kept.finished()
    }
}

/// Along one axis, the least by which the square of the distance to a site exceeds that to its rival, over the places
/// within `half` of zero.
#[inline(always)]
fn lead<S: Simd>(site: S::f32s, rival: f32, half: f32) -> S::f32s {
    let apart = site - rival;
    apart * (site + rival) - apart.abs() * (2.0 * half)
}
