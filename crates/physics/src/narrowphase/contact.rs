//! One circle against one shape. The tests hold `circles` to the same bits.

use clawfin_core::math;
use clawfin_spatial::{Rect, Shape};

/// Nearer to a shape's core than the root of this, a centre is on it, and shows no direction.
pub(super) const ON_CORE_SQUARED: f32 = 1e-30;

/// How a circle meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The unit vector from the shape toward the circle. For a centre on a segment it is the side to
    /// the +y of one that runs along +x, and for two circles on one spot it is +y.
    pub normal: [f32; 2],
    /// How far the circle must move along the normal to only touch. It is negative if they are apart.
    pub depth: f32,
}

impl Contact {
    /// How one circle stands to `shape`, whether or not they touch.
    #[inline]
    pub fn between(shape: &Shape, centre: impl Into<[f32; 2]>, radius: f32) -> Self {
        let [x, y] = centre.into();
        match *shape {
            Shape::Circle { centre, radius: own } => {
                Self::at_offset([x - centre[0], y - centre[1]], radius + own, [0.0, 1.0])
            }
            Shape::Segment { from, to } => Self::with_segment(from, to, [x, y], radius),
            Shape::Capsule { from, to, radius: own } => {
                Self::with_segment(from, to, [x, y], radius + own)
            }
            _ => Self::with_rect(shape.bounds(), [x, y], radius),
        }
    }

    /// For a centre that is this far from a core, and should be `reach` from it.
    #[inline]
    fn at_offset([dx, dy]: [f32; 2], reach: f32, on_core: [f32; 2]) -> Self {
        let squared = dx * dx + dy * dy;
        let distance = squared.sqrt();
        let normal =
            if squared > ON_CORE_SQUARED { [dx / distance, dy / distance] } else { on_core };
        Self { normal, depth: reach - distance }
    }

    #[inline]
    fn with_segment(from: [f32; 2], to: [f32; 2], [x, y]: [f32; 2], reach: f32) -> Self {
        let ([along_x, along_y], length) = direction_and_length(from, to);
        // Measured along and across the segment, so that beside it the normal is exactly square to it.
        let (dx, dy) = (x - from[0], y - from[1]);
        let (ahead, aside) = (dx * along_x + dy * along_y, dy * along_x - dx * along_y);
        let beyond = ahead - math::min(length, math::max(0.0, ahead));
        let Self { normal: [ahead, aside], depth } =
            Self::at_offset([beyond, aside], reach, [0.0, 1.0]);
        Self {
            normal: [ahead * along_x - aside * along_y, ahead * along_y + aside * along_x],
            depth,
        }
    }

    #[inline]
    fn with_rect(Rect { min, max }: Rect, centre: [f32; 2], radius: f32) -> Self {
        // How far outside the nearer edge the centre is, and −1 or 1 for which edge that is.
        let [(gap_x, side_x), (gap_y, side_y)] = [0, 1].map(|axis| {
            let (below, above) = (min[axis] - centre[axis], centre[axis] - max[axis]);
            if below > above { (below, -1.0) } else { (above, 1.0) }
        });
        let beyond = [math::max(0.0, gap_x), math::max(0.0, gap_y)];
        let Self { normal: [out_x, out_y], depth } = Self::at_offset(beyond, radius, [0.0; 2]);
        if out_x + out_y != 0.0 {
            return Self { normal: [out_x * side_x + 0.0, out_y * side_y + 0.0], depth };
        }
        // From inside, the way out is through the nearest side.
        let normal = if gap_x > gap_y { [side_x, 0.0] } else { [0.0, side_y] };
        Self { normal, depth: radius - math::max(gap_y, gap_x) }
    }
}

/// A segment of no length runs along +x.
#[inline(always)]
pub(super) fn direction_and_length(from: [f32; 2], to: [f32; 2]) -> ([f32; 2], f32) {
    let [run, rise] = [to[0] - from[0], to[1] - from[1]];
    let squared = run * run + rise * rise;
    let length = squared.sqrt();
    (if squared > ON_CORE_SQUARED { [run / length, rise / length] } else { [1.0, 0.0] }, length)
}
