//! A shape that is moved and turned, as shapes that the engine has.
//!
//! The engine has no slanted box, so that becomes four edges, with capsules that fill it.

use bevy_math::{Affine2, Vec2};
use clawfin::spatial::Shape;

/// What rounding leaves of a right angle.
const TOLERANCE: f32 = 1e-6;
/// The capsules across a box.
const STRIPS: u8 = 7;

/// Calls `piece` for each part of `shape` under `to`, which keeps lengths. Most shapes stay whole.
pub(crate) fn for_each(shape: Shape, to: Affine2, mut piece: impl FnMut(Shape)) {
    // An impossible shape stays so, to be refused.
    if shape.check().is_err() {
        return piece(shape);
    }
    let place = |point: [f32; 2]| to.transform_point2(point.into());
    match shape {
        Shape::Segment { from, to } => piece(Shape::segment(place(from), place(to))),
        Shape::Circle { centre, radius } => piece(Shape::circle(place(centre), radius)),
        Shape::Capsule { from, to, radius } => {
            piece(Shape::capsule(place(from), place(to), radius))
        }
        _ => {
            let (min, max) = (shape.bounds().min, shape.bounds().max);
            let corners = [min, [max[0], min[1]], max, [min[0], max[1]]].map(place);
            if to.matrix2.x_axis.abs().min_element() <= TOLERANCE && to.is_finite() {
                return piece(Shape::rect(corners[0].min(corners[2]), corners[0].max(corners[2])));
            }
            (0..4).for_each(|nth| piece(Shape::segment(corners[nth], corners[(nth + 1) % 4])));
            for (ends, radius) in strips(min.into(), max.into()) {
                let [from, to] = ends.map(|end| place(end.into()));
                piece(Shape::capsule(from, to, radius));
            }
        }
    }
}

/// The ends and radii of capsules along a box. They overlap a little, and stay a little inside, so that only the
/// edges are touched from outside.
fn strips(min: Vec2, max: Vec2) -> impl Iterator<Item = ([Vec2; 2], f32)> {
    let (middle, half) = (min.midpoint(max), (max - min) / 2.0);
    let along = if half.x >= half.y { Vec2::X } else { Vec2::Y };
    let radius = 1.05 * half.min_element() / f32::from(STRIPS);
    let reach = along * (half.max_element() - 1.1 * radius);
    let side = along.perp() * (half.min_element() - 1.1 * radius);
    (0..STRIPS).filter(move |_| radius > 0.0).map(move |nth| {
        let centre = middle + side * (2.0 * f32::from(nth) / f32::from(STRIPS - 1) - 1.0);
        ([centre - reach, centre + reach], radius)
    })
}
