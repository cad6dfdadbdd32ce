//! Fields of view.

use crate::shape::check_point;
use crate::wrap::Number;
use crate::{Flaw, Rect};
use clawfin_core::lanes::{Floats, Mask, Simd, Vectors};
use clawfin_core::math;
use clawfin_simd::SimdFloat;
use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::{Add, Mul};

/// Half a cone's angle is widened by this, so that what is on its edge is in it.
const EDGE: f32 = 2e-6;
/// A heading shorter than this is scaled up, or its products could round to zero.
const SHORT: f32 = 1.0 / (1_u64 << 40) as f32;
/// A cone this wide is the whole circle.
const WHOLE: f32 = 2.0 * (PI - 2.0 * EDGE);

/// The directions within some angle of a heading: one cone, or one in each lane.
///
/// An offset at the angle θ from the heading is inside a cone of half-angle α if sin(α − θ) is not negative. That
/// needs no root, and holds of every offset if the heading is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cone<T> {
    pub(crate) heading: [T; 2],
    /// The cosine and the sine of α.
    pub(crate) edge: [T; 2],
}

impl<T: Number + Add<Output = T> + Mul<Output = T>> Cone<T> {
    /// The edge of a cone this wide, up to [`WHOLE`]. Taylor's series about a right angle has the same bits in lanes
    /// and out of them, as the general sines do not.
    #[inline(always)]
    fn edge_of(angle: T) -> [T; 2] {
        let past = angle * 0.5 + (EDGE - FRAC_PI_2);
        let square = past * past;
        let (mut sine, mut cosine) = (square * (-1.0 / 110.0) + 1.0, square * (-1.0 / 132.0) + 1.0);
        for power in [9.0, 7.0, 5.0, 3.0] {
            sine = sine * square * (-1.0 / (power * (power - 1.0))) + 1.0;
            cosine = cosine * square * (-1.0 / (power * (power + 1.0))) + 1.0;
        }
        [sine * past * -1.0, cosine * square * -0.5 + 1.0]
    }

    /// How far an offset is along the heading, and how far to one side.
    #[inline(always)]
    pub(crate) fn parts(&self, [dx, dy]: [T; 2]) -> [T; 2] {
        let [x, y] = self.heading;
        [dx * x + dy * y, dx * y - dy * x]
    }
}

pub(crate) fn check_heading(heading: [f32; 2]) -> Result<(), Flaw> {
    check_point(heading).map_err(|_| Flaw::Heading(heading))
}

pub(crate) fn check_angle(angle: f32) -> Result<(), Flaw> {
    if (0.0..f32::INFINITY).contains(&angle) { Ok(()) } else { Err(Flaw::Angle(angle)) }
}

impl Cone<f32> {
    #[inline]
    pub(crate) fn new(heading: [f32; 2], angle: f32) -> Result<Self, Flaw> {
        check_heading(heading).and(check_angle(angle))?;
        Ok(Self::unchecked(heading, angle))
    }

    #[inline]
    pub(crate) fn unchecked(heading: [f32; 2], angle: f32) -> Self {
        let scale =
            if heading[0].abs() + heading[1].abs() < SHORT { 1.0 / (SHORT * SHORT) } else { 1.0 };
        Self {
            heading: [heading[0] * scale, heading[1] * scale],
            edge: if angle >= WHOLE { [-1.0, 0.0] } else { Self::edge_of(angle) },
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, offset: [f32; 2]) -> bool {
        let [ahead, aside] = self.parts(offset);
        ahead * self.edge[1] >= aside.abs() * self.edge[0]
    }

    /// [`holds`](Self::holds) for a register of offsets.
    #[inline(always)]
    pub(crate) fn holds_each<S: Simd, V: SimdFloat<S, Element = f32>>(
        &self,
        [dx, dy]: [V; 2],
    ) -> V::Mask {
        let [x, y] = self.heading;
        ((dx * x + dy * y) * self.edge[1]).simd_ge((dx * y - dy * x).abs() * self.edge[0])
    }

    /// A box around what it holds within `radius` of `apex`.
    #[inline]
    pub(crate) fn bounds(&self, apex: [f32; 2], radius: f32) -> Rect {
        let ([x, y], [cos, sin]) = (self.heading, self.edge);
        let length = (x * x + y * y).sqrt();
        let per_length = 1.0 / length;
        // How far the cone reaches along an axis, from the heading's parts along that axis and across it.
        let reach = |along: f32, across: f32| {
            let is_whole = length < 1e-15 || along >= cos * length;
            let share = if is_whole {
                1.0
            } else {
                math::max((along * cos + across.abs() * sin) * per_length, 0.0)
            };
            radius * (share + 1e-4) + 1e-18
        };
        let (min, max) = (
            [apex[0] - reach(-x, y), apex[1] - reach(-y, x)],
            [apex[0] + reach(x, y), apex[1] + reach(y, x)],
        );
        Rect::new(min, max)
    }
}

impl<S: Simd> Cone<Floats<S>> {
    /// A lane whose angle is negative or NaN holds nothing.
    #[inline(always)]
    pub(crate) fn in_lanes(heading: Vectors<S>, angle: Floats<S>) -> Self {
        let heading = heading
            * (heading.x.abs() + heading.y.abs())
                .lt(SHORT)
                .select::<Floats<S>>(1.0 / (SHORT * SHORT), 1.0);
        let [cos, sin] = Self::edge_of(angle.ge(0.0).select(angle, f32::NAN));
        let edge = angle.ge(WHOLE).select::<Vectors<S>>([-1.0, 0.0], Vectors::new(cos, sin));
        Self { heading: [heading.x, heading.y], edge: [edge.x, edge.y] }
    }

    #[inline(always)]
    pub(crate) fn holds_in_lanes(&self, offset: Vectors<S>) -> Mask<S> {
        let [ahead, aside] = self.parts([offset.x, offset.y]);
        (ahead * self.edge[1]).ge(aside.abs() * self.edge[0])
    }
}
