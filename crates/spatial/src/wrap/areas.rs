//! Boxes to search, in a world that wraps.

use super::world::Wrap;
use crate::Rect;

impl Wrap {
    /// Whether `area` is more than `margin` from the seam, along each axis.
    #[inline(always)]
    pub(crate) fn is_clear(&self, area: &Rect, margin: [f32; 2]) -> bool {
        let along = |axis: usize| {
            let margin = margin[axis] + 2.0 * self.slack[axis];
            (area.min[axis] - margin > self.bounds.min[axis])
                & (area.max[axis] + margin < self.bounds.max[axis])
        };
        along(0) & along(1)
    }

    /// `area`, with room for the rounding of its images.
    #[inline]
    pub(crate) fn padded(&self, area: &Rect) -> Rect {
        let Rect { min, max } = *area;
        let pad = |axis: usize| {
            self.slack[axis] + 4.0 * f32::EPSILON * (min[axis].abs() + max[axis].abs())
        };
        Rect::new([min[0] - pad(0), min[1] - pad(1)], [max[0] + pad(0), max[1] + pad(1)])
    }

    /// The images of `area` that reach an item, where items stick out of the world by `overhang`.
    pub(crate) fn pieces(&self, area: &Rect, overhang: [f32; 2]) -> impl Iterator<Item = Rect> {
        let (area, world) = (self.padded(area), self.padded(&self.bounds_within(area)));
        let along = move |axis: usize| {
            let (span, period) = ([area.min[axis], area.max[axis]], self.period[axis]);
            let (low, high) = (world.min[axis], world.max[axis]);
            if span[1] - span[0] >= period {
                return [Some([low, high]), None, None];
            }
            let laps = self.laps(axis, span[0].midpoint(span[1]) - low.midpoint(high));
            [0.0, -1.0, 1.0].map(|more| {
                let [from, to] = span.map(|edge| edge - (laps + more) * period);
                (to >= low - overhang[axis] && from <= high + overhang[axis]).then_some([from, to])
            })
        };
        let (xs, ys) = (along(0), along(1));
        ys.into_iter().flatten().flat_map(move |y| {
            xs.into_iter().flatten().map(move |x| Rect::new([x[0], y[0]], [x[1], y[1]]))
        })
    }

    /// The world's box, with the sides of `area` along an axis that does not wrap.
    fn bounds_within(&self, area: &Rect) -> Rect {
        let side = |axis: usize| if self.period[axis] > 0.0 { &self.bounds } else { area };
        Rect::new([side(0).min[0], side(1).min[1]], [side(0).max[0], side(1).max[1]])
    }
}
