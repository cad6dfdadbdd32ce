//! A collider where it stands in the world.

use crate::pose::Pose;
use crate::{Collider, PolygonCollider};
use bevy_math::Vec2;
use clawfin::physics::Part;
use clawfin::spatial::{MAX_CORNERS, Polygon, Shape};

pub(crate) enum Placed {
    Shape(Shape),
    Polygon(Polygon),
    /// Of a polygon that scale or rounding has left with no area.
    Sides(Vec<Shape>),
    Nowhere,
}

impl Placed {
    pub(crate) fn new(
        collider: &Collider,
        polygon: Option<&PolygonCollider>,
        pose: Option<Pose>,
    ) -> Self {
        let Some(pose) = pose else { return Self::Nowhere };
        let (axes, shape) = (pose.axes(), collider.shape);
        let part = match polygon {
            Some(polygon) => Part::from(polygon.0),
            // An impossible shape stays so, to be refused.
            None if shape.check().is_err() => return Self::Shape(shape),
            None => Part::from(shape),
        };
        let part = part.transformed(axes);
        let mut corners = [[0.0; 2]; MAX_CORNERS];
        let corners = &mut corners[..part.corners().len()];
        for (placed, &corner) in corners.iter_mut().zip(part.corners()) {
            *placed = (Vec2::from(corner) + pose.position()).into();
        }
        let is_upright = axes[0][1] == 0.0 && axes[1][0] == 0.0;
        match (&*corners, shape) {
            (&[centre], _) => Self::Shape(Shape::circle(centre, part.radius())),
            (&[from, to], Shape::Segment { .. }) => Self::Shape(Shape::segment(from, to)),
            (&[from, to], _) => Self::Shape(Shape::capsule(from, to, part.radius())),
            _ if polygon.is_none() && is_upright => {
                Self::Shape(Shape::from(part.bounds()).moved(pose.position()))
            }
            _ => Polygon::new(corners).map_or_else(|_| Self::sides(corners), Self::Polygon),
        }
    }

    fn sides(corners: &[[f32; 2]]) -> Self {
        let ends = corners.iter().zip(corners.iter().cycle().skip(1));
        Self::Sides(ends.map(|(&from, &to)| Shape::segment(from, to)).collect())
    }
}
