use super::course::Course;
use super::hit::RayHit;
use super::line::Line;
use crate::convex::Convex;
use crate::limits::{FARTHEST, GROW, MAX_LAPS};
use crate::point::{Point, dot, narrow, step, sub, wide};
use crate::polygon::half_sides;
use crate::shape::{check_point, check_radius, check_reach, is_coordinate, is_radius};
use crate::{Error, Flaw, Polygon, Rect, Shape, Wrap};

/// A ray, a line of sight, or the path of a moving circle or box.
///
/// One that starts on the surface of an item and heads out does not meet that item. One that starts inside meets it at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) origin: [f32; 2],
    /// Its direction if it is endless, or else its end.
    aim: [f32; 2],
    pub(super) is_endless: bool,
    pub(super) max_distance: f32,
    pub(super) radius: f32,
    /// Of the box that it sweeps.
    half: [f32; 2],
    angle: f32,
}

impl Ray {
    /// An endless ray. `direction` may have any length; if it is zero, the ray goes nowhere.
    #[inline]
    pub fn new(origin: impl Into<[f32; 2]>, direction: impl Into<[f32; 2]>) -> Self {
        Self {
            origin: origin.into(),
            aim: direction.into(),
            is_endless: true,
            max_distance: f32::INFINITY,
            radius: 0.0,
            half: [0.0; 2],
            angle: 0.0,
        }
    }

    /// A ray that stops at `to`. In an index that [wraps](Wrap), it takes the shortest way there.
    #[inline]
    pub fn between(from: impl Into<[f32; 2]>, to: impl Into<[f32; 2]>) -> Self {
        Self { is_endless: false, ..Self::new(from, to) }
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

    /// Sweeps a box along the ray. It reaches `half` from the ray along its own axes, and is turned by `angle` radians
    /// from x toward y. A [`radius`](Self::radius) as well grows it and rounds its corners.
    #[inline]
    #[must_use]
    pub fn sweep_box(self, half: impl Into<[f32; 2]>, angle: f32) -> Self {
        Self { half: half.into(), angle, ..self }
    }

    /// Where the ray meets one shape, exactly as a cast would report it for an item with key 0.
    pub fn hit(&self, shape: &Shape) -> Result<Option<RayHit>, Error> {
        self.hit_piece(&(*shape).into())
    }

    /// Like [`hit`](Self::hit), for a polygon.
    pub fn hit_polygon(&self, polygon: &Polygon) -> Result<Option<RayHit>, Error> {
        self.hit_piece(&Convex::Polygon(*polygon))
    }

    /// Checks the ray, and tells where it goes.
    #[inline]
    pub fn course(&self) -> Result<Course, Flaw> {
        self.check(None)?;
        let line = self.line();
        Ok(Course {
            origin: self.origin,
            direction: line.direction,
            length: line.length(),
            radius: self.radius,
            box_reach: line.sides.map_or([0.0; 2], box_reach),
        })
    }

    pub(crate) fn hit_piece(&self, piece: &Convex) -> Result<Option<RayHit>, Error> {
        piece.check().and(self.check(None)).map_err(Error::BadQuery)?;
        Ok(self.line().contact(piece).map(|contact| contact.hit(0, None)))
    }

    #[inline]
    pub(super) fn check(&self, wrap: Option<Wrap>) -> Result<(), Flaw> {
        let is_usual = is_coordinate(self.origin[0])
            & is_coordinate(self.origin[1])
            & is_coordinate(self.aim[0])
            & is_coordinate(self.aim[1])
            & is_radius(self.radius)
            & (self.max_distance >= 0.0)
            & (self.half == [0.0; 2])
            & (self.angle == 0.0);
        if !is_usual {
            self.find_flaw(wrap)?;
        }
        wrap.map_or(Ok(()), |wrap| self.check_laps(&wrap))
    }

    /// A ray that was cut short without a word would miss what is within its limit.
    fn check_laps(&self, wrap: &Wrap) -> Result<(), Flaw> {
        let (aim, limit) = (wide(self.aim), f64::from(self.max_distance));
        let is_too_far = |axis: usize| {
            let longest = f64::from(MAX_LAPS) * f64::from(wrap.period[axis]);
            longest > 0.0
                && limit > longest
                && limit * aim[axis].abs() > longest * dot(aim, aim).sqrt()
        };
        if self.is_endless && self.max_distance < FARTHEST && (is_too_far(0) || is_too_far(1)) {
            return Err(Flaw::TooManyLaps(self.max_distance));
        }
        Ok(())
    }

    fn find_flaw(&self, wrap: Option<Wrap>) -> Result<(), Flaw> {
        check_point(self.origin).and(check_radius(self.radius))?;
        check_reach(self.max_distance)?;
        let swept = Rect::around([0.0; 2], box_reach(half_sides(self.half, self.angle)?));
        wrap.map_or(Ok(()), |wrap| wrap.check_size(&swept))?;
        match self.is_endless {
            true if self.aim.iter().all(|part| part.is_finite()) => Ok(()),
            true => Err(Flaw::Direction(self.aim)),
            false => check_point(self.aim),
        }
    }

    /// Its direction, or the way to its end.
    #[inline(always)]
    pub(super) fn way(&self) -> [f32; 2] {
        let from = if self.is_endless { [0.0; 2] } else { self.origin };
        [self.aim[0] - from[0], self.aim[1] - from[1]]
    }

    /// The radius of a circle around all that it sweeps.
    #[inline(always)]
    pub(super) fn width(&self) -> f32 {
        self.radius + (self.half[0] + self.half[1]) * GROW
    }

    /// Its line, moved by so many periods back. Its end is first taken to the image that is nearest its origin.
    pub(super) fn image(&self, wrap: &Wrap, laps: Point) -> Line {
        let (period, way) = (wide(wrap.period), self.way());
        let back = |point: [f32; 2], laps: Point| {
            narrow(step(wide(point), [0, 1].map(|axis| laps[axis] * period[axis]), -1.0))
        };
        let to_end = [0, 1].map(|axis| laps[axis] + f64::from(wrap.laps(axis, way[axis])));
        let aim = if self.is_endless { self.aim } else { back(self.aim, to_end) };
        let slack = if laps == [0.0; 2] { 0.0 } else { wrap.slack[0] + wrap.slack[1] };
        Line { slack, ..Self { origin: back(self.origin, laps), aim, ..*self }.line() }
    }

    /// How far one image of it goes to meet `piece`.
    pub(crate) fn image_distance(&self, wrap: &Wrap, laps: Point, piece: &Convex) -> Option<f32> {
        Some(self.brought(wrap).image(wrap, laps).contact(piece)?.distance)
    }

    /// Whether any end that it has is inside the world.
    #[inline(always)]
    pub(super) fn is_inside(&self, wrap: &Wrap) -> bool {
        let along =
            |axis: usize| (wrap.bounds.min[axis]..wrap.bounds.max[axis]).contains(&self.aim[axis]);
        self.is_endless || (along(0) && along(1))
    }

    /// The same ray, with its origin and any end inside the world.
    pub(super) fn brought(&self, wrap: &Wrap) -> Self {
        let aim = if self.is_endless { self.aim } else { wrap.point(self.aim) };
        Self { origin: wrap.point(self.origin), aim, ..*self }
    }

    /// It must have been [checked](Self::check).
    #[inline]
    pub(super) fn line(&self) -> Line {
        let origin = wide(self.origin);
        let offset = if self.is_endless { wide(self.aim) } else { sub(wide(self.aim), origin) };
        let length = dot(offset, offset).sqrt();
        let (offset, direction, span) = match length {
            0.0 => ([1.0, 0.0], [1.0, 0.0], 0.0),
            _ => (
                offset,
                [offset[0] / length, offset[1] / length],
                if self.is_endless { FARTHEST } else { length as f32 },
            ),
        };
        Line {
            origin,
            offset,
            direction,
            unit: dot(direction, direction) / dot(offset, direction),
            span,
            max_distance: self.max_distance.min(FARTHEST),
            radius: self.radius,
            sides: if self.half == [0.0; 2] {
                None
            } else {
                half_sides(self.half, self.angle).ok()
            },
            width: self.width(),
            slack: 0.0,
        }
    }
}

/// How far a box with these half sides reaches along each axis.
fn box_reach([along, across]: [Point; 2]) -> [f32; 2] {
    [0, 1].map(|axis| (along[axis].abs() + across[axis].abs()) as f32)
}
