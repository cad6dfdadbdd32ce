//! Where a field leads.

use crate::Error;
use crate::limits::HUGE;
use clawfin_core::{BadValue, check};
use clawfin_spatial::{self as spatial, Shape};
use glam::Vec2;
use std::sync::Arc;

/// Where a field leads: a point, an area, or the nearest of several. A point or a [`Shape`] converts into one.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal(pub(super) Arc<[Shape]>);

impl Goal {
    /// The most places of one goal.
    pub const MAX_PLACES: usize = u16::MAX as usize;

    /// One point.
    pub fn point(at: impl Into<[f32; 2]>) -> Self {
        Self::area(Shape::point(at))
    }

    /// Anywhere in a shape.
    pub fn area(shape: Shape) -> Self {
        Self([shape].into())
    }

    /// Whichever of these points and areas is nearest, by the way that an agent would walk.
    pub fn nearest_of(places: impl IntoIterator<Item = Shape>) -> Self {
        Self(places.into_iter().take(Self::MAX_PLACES + 1).collect())
    }

    /// Its points and areas.
    pub fn places(&self) -> &[Shape] {
        &self.0
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        check("the goal's number of places", self.0.len(), 1..=Self::MAX_PLACES)?;
        for place in self.places() {
            place.check().map_err(spatial::Error::BadQuery)?;
            let bounds = place.bounds();
            if [bounds.min, bounds.max].as_flattened().iter().any(|at| at.abs() > HUGE) {
                return Err(BadValue::new("goal", place, format!("within ±{HUGE:e}")).into());
            }
        }
        Ok(self)
    }
}

impl From<[f32; 2]> for Goal {
    fn from(point: [f32; 2]) -> Self {
        Self::point(point)
    }
}

impl From<Shape> for Goal {
    fn from(area: Shape) -> Self {
        Self::area(area)
    }
}

/// The point of `place` that is nearest to `from`.
pub(crate) fn nearest_point(place: &Shape, from: Vec2) -> Vec2 {
    match *place {
        Shape::Circle { radius, .. } | Shape::Capsule { radius, .. } => {
            let middle = innermost(place, from);
            middle + (from - middle).clamp_length_max(radius)
        }
        Shape::Rect(rect) => from.max(rect.min.into()).min(rect.max.into()),
        _ => innermost(place, from),
    }
}

/// The nearest of the points that are deepest in `place`. Agents go on to there, so that they do not plug its edge.
pub(crate) fn innermost(place: &Shape, from: Vec2) -> Vec2 {
    let [start, end] = match *place {
        Shape::Segment { from, to } | Shape::Capsule { from, to, .. } => [from, to].map(Vec2::from),
        Shape::Rect(rect) => {
            let depth = 0.5 * Vec2::from(rect.size()).min_element();
            [Vec2::from(rect.min) + depth, Vec2::from(rect.max) - depth]
        }
        _ => return place.centre().into(),
    };
    let share = (from - start).dot(end - start) / (end - start).length_squared();
    start + (end - start) * clawfin_core::math::clamp(share, 0.0, 1.0)
}
