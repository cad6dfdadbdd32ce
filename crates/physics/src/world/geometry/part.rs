//! A convex shape as a game gives it and reads it.

use super::hull::Hull;
use super::manifold::Manifold;
use crate::narrowphase::Contact;
use clawfin_core::math;
use clawfin_spatial::{Flaw, MAX_CORNERS, Polygon, Rect, Shape};
use glam::Vec2;
use std::fmt;

/// One convex piece of a body or a wall: all that is within a [radius](Self::radius) of its [corners](Self::corners). A
/// circle has one corner, and a capsule two. Any [`Shape`] or [`Polygon`] converts to a part.
#[derive(Clone, Copy, PartialEq)]
pub struct Part {
    corners: [[f32; 2]; MAX_CORNERS],
    len: u8,
    radius: f32,
    /// Why it is impossible. Spawning reports that.
    pub(crate) flaw: Option<Flaw>,
}

impl Part {
    /// A convex polygon of 3 to 8 corners, in order either way round. Any other is refused when it is spawned.
    pub fn polygon(corners: &[[f32; 2]]) -> Self {
        Polygon::new(corners).map_or_else(Self::flawed, Self::from)
    }

    /// The same part grown by `radius` all round, which rounds its corners.
    #[must_use]
    pub fn rounded(self, radius: f32) -> Self {
        let flaw = Shape::circle([0.0; 2], radius).check().err();
        Self { radius: self.radius + radius, flaw: self.flaw.or(flaw), ..self }
    }

    /// The same part turned, scaled or mirrored about the origin, so that its x and y run along these two axes. A radius
    /// stays round, and grows by the length of the longer axis.
    #[must_use]
    pub fn transformed(self, axes: [[f32; 2]; 2]) -> Self {
        let [x, y] = axes.map(Vec2::from);
        let mut part = self.with_corners(|at| x * at.x + y * at.y);
        if self.len > 2 && x.perp_dot(y) < 0.0 {
            part.corners[..self.len.into()].reverse();
        }
        Self { radius: self.radius * math::max(x.length(), y.length()), ..part }
    }

    /// They turn from x toward y.
    pub fn corners(&self) -> &[[f32; 2]] {
        &self.corners[..self.len.into()]
    }

    /// How far it reaches beyond its corners and sides.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The least box around it.
    pub fn bounds(&self) -> Rect {
        let around = |&corner| Rect::around(corner, [self.radius; 2]);
        self.corners().iter().fold(Rect::EMPTY, |bounds, corner| bounds.union(&around(corner)))
    }

    /// How each of some circles, a centre and a radius, stands to it, whether or not they touch.
    pub fn contacts(
        &self,
        circles: impl IntoIterator<Item = ([f32; 2], f32)>,
    ) -> impl Iterator<Item = Contact> {
        let hull = self.hull();
        circles.into_iter().map(move |(centre, radius)| {
            let Manifold { normal, distance, .. } =
                Manifold::with_circle(&hull, centre.into(), radius);
            Contact { normal: normal.into(), depth: -distance }
        })
    }

    fn new(corners: impl ExactSizeIterator<Item = [f32; 2]>, radius: f32) -> Self {
        let mut part =
            Self { corners: [[0.0; 2]; _], len: corners.len() as u8, radius, flaw: None };
        part.corners.iter_mut().zip(corners).for_each(|(place, corner)| *place = corner);
        part
    }

    fn flawed(flaw: Flaw) -> Self {
        Self { flaw: Some(flaw), ..Self::new([[0.0; 2]].into_iter(), 0.0) }
    }

    pub(crate) fn of(hull: &Hull) -> Self {
        Self::new(hull.corners().map(Into::into), hull.radius)
    }

    pub(crate) fn with_corners(&self, moved: impl Fn(Vec2) -> Vec2) -> Self {
        let corners = self.corners().iter().map(|&corner| moved(corner.into()).into());
        Self { flaw: self.flaw, ..Self::new(corners, self.radius) }
    }

    pub(crate) fn hull(&self) -> Hull {
        Hull::new(self.corners().iter().copied().map(Vec2::from), self.radius)
    }

    /// Its circle or its capsule, or each side of its polygon: a segment, or a capsule if that is rounded.
    pub(crate) fn shapes(self) -> impl Iterator<Item = Shape> {
        let len = usize::from(self.len);
        (0..if len > 2 { len } else { 1 }).map(move |nth| {
            let [from, to] = [self.corners[nth], self.corners[(nth + 1) % len]];
            match len {
                1 => Shape::circle(from, self.radius),
                _ if self.radius == 0.0 => Shape::segment(from, to),
                _ => Shape::capsule(from, to, self.radius),
            }
        })
    }
}

impl From<Shape> for Part {
    fn from(shape: Shape) -> Self {
        let part = match shape {
            Shape::Circle { centre, radius } => Self::new([centre].into_iter(), radius),
            Shape::Segment { from, to } => Self::new([from, to].into_iter(), 0.0),
            Shape::Capsule { from, to, radius } => Self::new([from, to].into_iter(), radius),
            _ => {
                let Rect { min, max } = shape.bounds();
                Self::new([min, [max[0], min[1]], max, [min[0], max[1]]].into_iter(), 0.0)
            }
        };
        Self { flaw: shape.check().err(), ..part }
    }
}

impl From<Rect> for Part {
    fn from(rect: Rect) -> Self {
        Shape::from(rect).into()
    }
}

impl From<Polygon> for Part {
    fn from(polygon: Polygon) -> Self {
        Self::new(polygon.corners().iter().copied(), 0.0)
    }
}

impl fmt::Debug for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Part")
            .field("corners", &self.corners())
            .field("radius", &self.radius)
            .finish()
    }
}
