//! The way around one convex wall.

use clawfin_core::math;
use clawfin_spatial::{Rect, Shape};
use glam::Vec2;

/// The tangent to `wall`, for a circle that it keeps from going `ahead`.
pub(super) fn around(wall: Shape, from: Vec2, radius: f32, ahead: Vec2) -> Vec2 {
    // Every step to the side away from the wall's middle confirms that side, so an agent never dithers.
    let side = if ahead.perp_dot(Vec2::from(wall.centre()) - from) > 0.0 { -1.0 } else { 1.0 };
    let (corners, rounding) = core(wall);
    let (corners, clearance) = (corners.map(|at| Vec2::from(at) - from), rounding + radius);
    let tangent = |corner: Vec2| {
        let along = math::max(corner.length_squared() - clearance * clearance, 0.0).sqrt();
        unit(unit(corner) * along + unit(corner).perp() * (side * clearance))
    };
    let wider = |a: Vec2, b: Vec2| if side * a.perp_dot(b) > 0.0 { b } else { a };
    // The outermost corner sets the course, unless the clearance around a nearer one reaches farther out.
    let course = tangent(corners.into_iter().fold(corners[0], wider));
    corners.into_iter().map(tangent).filter(|other| other.dot(course) > 0.0).fold(course, wider)
}

pub(super) fn unit(vector: Vec2) -> Vec2 {
    let length = vector.length();
    if length > 0.0 { vector / length } else { Vec2::ZERO }
}

/// The corners of a wall, of which some may repeat, and the radius that rounds them.
pub(super) fn core(wall: Shape) -> ([[f32; 2]; 4], f32) {
    match wall {
        Shape::Circle { centre, radius } => ([centre; 4], radius),
        Shape::Segment { from: a, to: b } => ([a, b, a, b], 0.0),
        Shape::Capsule { from: a, to: b, radius } => ([a, b, a, b], radius),
        _ => {
            let Rect { min, max } = wall.bounds();
            ([min, max, [min[0], max[1]], [max[0], min[1]]], 0.0)
        }
    }
}
