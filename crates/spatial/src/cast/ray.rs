use super::hit::RayHit;
use super::line::Line;
use crate::limits::FARTHEST;
use crate::overlap::{dot, sub, wide};
use crate::shape::{check_point, check_radius, check_reach};
use crate::{Error, Flaw, Shape};

/// A ray, a line of sight, or the path of a moving circle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: [f32; 2],
    aim: Aim,
    max_distance: f32,
    radius: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    Along([f32; 2]),
    To([f32; 2]),
}

impl Ray {
    /// An endless ray. `direction` may have any length; if it is zero, the ray goes nowhere.
    #[inline]
    pub fn new(origin: impl Into<[f32; 2]>, direction: impl Into<[f32; 2]>) -> Self {
        Self {
            origin: origin.into(),
            aim: Aim::Along(direction.into()),
            max_distance: f32::INFINITY,
            radius: 0.0,
        }
    }

    /// A ray that stops at `to`.
    #[inline]
    pub fn between(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self { aim: Aim::To(to.into()), ..Self::new(from, [0.0; 2]) }
    }

    /// Stops after this distance.
    #[inline]
    #[must_use]
    pub fn max_distance(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }

    /// Sweeps a circle of this radius along the ray.
    #[inline]
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Where the ray meets one shape, exactly as a cast would report it for an item with key 0.
    pub fn hit(&self, shape: &Shape) -> Result<Option<RayHit>, Error> {
        let line = shape.check().and(self.line()).map_err(Error::BadQuery)?;
        Ok(line.hit(0, shape))
    }

    #[inline]
    pub(super) fn line(&self) -> Result<Line, Flaw> {
        check_point(self.origin).and(check_radius(self.radius))?;
        let max_distance = check_reach(self.max_distance)?;
        let origin = wide(self.origin);
        let offset = match self.aim {
            Aim::Along(direction) if direction.iter().all(|part| part.is_finite()) => {
                wide(direction)
            }
            Aim::Along(direction) => return Err(Flaw::Direction(direction)),
            Aim::To(to) => check_point(to).map(|()| sub(wide(to), origin))?,
        };
        let span = dot(offset, offset).sqrt();
        let (direction, length) = match self.aim {
            _ if span == 0.0 => ([1.0, 0.0], 0.0),
            Aim::Along(_) => (offset.map(|part| part / span), FARTHEST),
            Aim::To(_) => (offset.map(|part| part / span), span as f32),
        };
        let offset = if span == 0.0 { direction } else { offset };
        Ok(Line { origin, offset, direction, span: length, max_distance, radius: self.radius })
    }
}
