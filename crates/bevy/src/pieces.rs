//! A shape that is turned and scaled, as shapes that the engine has.
//!
//! The engine has no slanted box and no ellipse. Either becomes the edges of a convex polygon, with capsules that
//! fill it.

use bevy_math::{Affine2, Vec2};
use clawfin::spatial::Shape;
use std::f32::consts::PI;

/// What rounding leaves of a right angle, or of equal scales.
const TOLERANCE: f32 = 1e-6;
/// The edges in half an ellipse. They lie within 0.2% of the radius.
const HALF_EDGES: u8 = 24;
/// The capsules across a box, and across a curve, where their ends leave larger gaps.
const STRIPS: [u8; 2] = [7, 21];

/// Calls `piece` for each part of `shape` under `to`. Most shapes stay whole.
pub(crate) fn for_each(shape: Shape, to: Affine2, mut piece: impl FnMut(Shape)) {
    // An impossible shape stays so, to be refused.
    if shape.check().is_err() {
        return piece(shape);
    }
    let place = |point: [f32; 2]| to.transform_point2(point.into());
    let (x, y) = (to.matrix2.x_axis, to.matrix2.y_axis);
    let scale = x.length();
    let is_even = (scale - y.length()).abs() <= TOLERANCE * scale
        && x.dot(y).abs() <= TOLERANCE * scale * scale;
    // A turn alone must not change a radius by its rounding.
    let scale = if (scale - 1.0).abs() <= TOLERANCE { 1.0 } else { scale };
    let is_upright = |axis: Vec2| axis.abs().min_element() <= TOLERANCE * axis.length();
    match shape {
        Shape::Segment { from, to } => piece(Shape::segment(place(from), place(to))),
        Shape::Circle { centre, radius } if is_even || radius == 0.0 => {
            piece(Shape::circle(place(centre), radius * scale))
        }
        Shape::Capsule { from, to, radius } if is_even || radius == 0.0 => {
            piece(Shape::capsule(place(from), place(to), radius * scale))
        }
        Shape::Circle { centre, radius } => polygon(&rim([centre; 2], radius, place), piece),
        Shape::Capsule { from, to, radius } => polygon(&rim([from, to], radius, place), piece),
        _ => {
            let (min, max) = (shape.bounds().min, shape.bounds().max);
            let corners = [min, [max[0], min[1]], max, [min[0], max[1]]].map(place);
            match is_upright(x) && is_upright(y) && to.is_finite() {
                true => piece(Shape::rect(corners[0].min(corners[2]), corners[0].max(corners[2]))),
                false => polygon(&corners, piece),
            }
        }
    }
}

/// Points around a capsule, in order.
fn rim(ends: [[f32; 2]; 2], radius: f32, place: impl Fn([f32; 2]) -> Vec2) -> Vec<Vec2> {
    let [from, to] = ends.map(Vec2::from);
    let side = radius * (to - from).normalize_or(Vec2::X).perp();
    let cap = |centre: Vec2, start: Vec2| {
        // The halves of a circle share their ends.
        (0..HALF_EDGES + u8::from(from != to)).map(move |nth| {
            let (sin, cos) = libm::sincosf(PI * f32::from(nth) / f32::from(HALF_EDGES));
            centre + start.rotate(Vec2::new(cos, sin))
        })
    };
    cap(from, side).chain(cap(to, -side)).map(|point| place(point.into())).collect()
}

/// `corners` go either way round, and are symmetric about their middle.
fn polygon(corners: &[Vec2], mut piece: impl FnMut(Shape)) {
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    edges().for_each(|(&from, &to)| piece(Shape::segment(from, to)));

    // Each edge as its outward normal, and its distance from the middle.
    let middle = corners[0].midpoint(corners[corners.len() / 2]);
    let side = |(&from, &to): (&Vec2, &Vec2)| {
        let normal = (to - from).try_normalize()?.perp();
        let distance = normal.dot(from - middle);
        Some((normal * distance.signum(), distance.abs()))
    };
    let sides: Vec<_> = edges().filter_map(side).collect();
    let narrowest = sides.iter().min_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(across, half_width)) = narrowest.filter(|side| side.1 > 0.0) else { return };
    let strips = STRIPS[usize::from(corners.len() > 4)];
    // They overlap a little.
    let (along, radius) = (across.perp(), 1.05 * half_width / f32::from(strips));
    let reach = corners.iter().fold(0.0, |far, corner| corner.distance(middle).max(far));
    for nth in 0..strips {
        // The strips stay a little inside, so that only the edges are touched from outside.
        let clearance = 1.05 * radius;
        let share = 2.0 * f32::from(nth) / f32::from(strips - 1) - 1.0;
        let start = across * share * (half_width - 1.1 * radius);
        let (mut low, mut high) = (-reach, reach);
        for &(normal, distance) in &sides {
            let (room, rate) = (distance - clearance - normal.dot(start), normal.dot(along));
            if rate > TOLERANCE {
                high = high.min(room / rate);
            } else if rate < -TOLERANCE {
                low = low.max(room / rate);
            }
        }
        if low <= high {
            let [from, to] = [low, high].map(|far| middle + start + far * along);
            piece(Shape::capsule(from, to, radius));
        }
    }
}
